import json
import random
import shutil
import subprocess
import sys
from dataclasses import asdict

import house_styles
import pytest
from rebuilds import Site, run, scrambled_text, text
from toy_treebank import treebank

import phrasemill
from phrasemill.errors import InputError, ModelError, PhrasemillError
from phrasemill.loading import locate, open_folder
from phrasemill.pipelines import corpus
from phrasemill.store import request
from phrasemill.transforms import cache


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("first"))
    site.put("a.txt", text(300, 0))
    assert site.rebuild()["outcome"] == "promoted"
    return site.store.parent


@pytest.fixture
def site(first_run, tmp_path):
    """A store of one version. That it is a copy shows that a store and its inputs can be moved."""
    return Site(shutil.copytree(first_run, tmp_path / "site"))


def scrambled_treebank(count, seed):
    """The same trees, with their words in random order."""
    chance, blocks = random.Random(seed), []
    for block in treebank(count, seed).strip().split("\n\n"):
        rows = [row.split("\t") for row in block.split("\n")]
        chance.shuffle(rows)
        ids = {"0": "0"} | {row[0]: str(number) for number, row in enumerate(rows, 1)}
        blocks += ["\t".join([ids[r[0]], *r[1:6], ids[r[6]], *r[7:]]) + "\n" for r in rows] + ["\n"]
    return "".join(blocks)


def manuals(style):
    def write(count, seed):
        procedures = house_styles.procedures(style, count // 10, seed)
        return "".join(json.dumps(asdict(one)) + "\n" for one in procedures)

    return write


def mistagged(count, seed):
    return treebank(count, seed).replace("\tJJ\t", "\tNN\t")


# For each kind: its files' suffix, sound data, harmful data, the score's title, and options.
KINDS = {
    "ngrams": ("txt", text, scrambled_text, "perplexity", ["--order", 2]),
    "realiser": ("conllu", treebank, scrambled_treebank, "BLEU", ["--recipe", "ngram"]),
    "rules": ("conllu", treebank, mistagged, "accuracy", ["--target", "xpos"]),
    "shortener": ("jsonl", manuals("head only"), manuals("full twice"), "exact match", []),
}


@pytest.mark.parametrize("kind", KINDS)
def test_an_incremental_model_is_the_one_from_scratch_and_a_harmed_one_is_rejected(kind, tmp_path):
    suffix, sound, harmful, title, options = KINDS[kind]
    site = Site(tmp_path, kind, *options, dev=(f"dev.{suffix}", sound(60, 999)))
    for seed, name in enumerate(("kept", "changed", "removed")):
        site.put(f"{name}.{suffix}", sound(100, seed))
    first = site.rebuild()
    (site.data / f"removed.{suffix}").unlink()
    (site.data / f"kept.{suffix}").rename(site.data / f"moved.{suffix}")
    site.put(f"changed.{suffix}", sound(100, 3))
    site.put(f"added.{suffix}", sound(200, 4))
    second = site.rebuild()
    # A survey and a count of each file; for a realiser, its totals and what its pool teaches.
    computed = 4 + (4 if kind == "realiser" else 0)
    assert second["cache"] == {"reused": 2, "computed": computed}
    assert len(list((site.store / "cache").iterdir())) == 2 + computed + 1
    run("train", kind, site.data, *options, "-o", tmp_path / "scratch")
    assert site.fingerprint() == open_folder(tmp_path / "scratch").manifest.fingerprint
    assert site.fingerprint() != first["fingerprint"]
    evaluated = phrasemill.load(site.store).evaluate([str(site.dev)])
    headline = next(iter(evaluated))
    assert second["scores"][headline] == evaluated[headline]

    for seed, path in enumerate(site.data.iterdir()):
        path.write_text(harmful(130, seed))
    third = site.rebuild(status=3)
    assert (third["outcome"], third["version"]) == ("rejected", 2)
    assert f"{title} is {third['scores'][headline]:.2f}" in third["message"]
    assert f"{evaluated[headline]:.2f} for the current version (2)" in third["message"]
    assert site.fingerprint() == second["fingerprint"]
    assert len(list((site.store / "versions").iterdir())) == 2


def test_what_a_pool_taught_is_reused_until_a_new_file_enters_it(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "QUICK_POOL_WORDS", 1000)
    monkeypatch.setattr(corpus, "GROUP_WORDS", 1500)
    site = Site(tmp_path, "realiser", "--recipe=ngram", dev=("dev.conllu", treebank(60, 999)))
    for seed in range(5):
        site.put(f"{seed}.conllu", treebank(100, seed))
    site.rebuild()
    computed = set()
    for seed in range(5, 8):
        site.put(f"{seed}.conllu", treebank(100, seed))
        computed.add(site.rebuild("--tolerance=100")["cache"]["computed"])
    assert computed == {3, 6}  # Its survey, its counts and its group's totals; and three stages.
    run("train", "realiser", site.data, "--recipe=ngram", "-o", tmp_path / "scratch")
    assert site.fingerprint() == open_folder(tmp_path / "scratch").manifest.fingerprint


def test_with_nothing_changed_no_job_is_started_and_beam_is_not_imported(tmp_path):
    site = Site(tmp_path, "rules", "--target=xpos", dev=("dev.conllu", treebank(20, 9)))
    site.put("a.conllu", treebank(50))
    site.rebuild()
    before = (site.store / "store.json").read_bytes()
    (site.data / "a.conllu").touch()
    command = [*site.command, "--store", site.store, "--runner", "flink"]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "phrasemill", *map(str, command)],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout == "Nothing has changed. Version 1 stays current.\n"
    assert "phrasemill.store" in done.stderr
    assert "apache_beam" not in done.stderr
    assert (site.store / "store.json").read_bytes() == before
    records = [json.loads(path.read_text()) for path in sorted((site.store / "runs").iterdir())]
    assert [record["outcome"] for record in records] == ["promoted", "unchanged"]


def test_options_and_code_count_as_changes(site, monkeypatch):
    other = site.rebuild("--order=2", "--force")
    assert (other["outcome"], other["cache"]) == ("promoted", {"reused": 1, "computed": 1})
    for module in (request, cache):
        monkeypatch.setattr(module, "code_version", lambda: "a later release")
    later = site.rebuild("--order=2")
    assert (later["outcome"], later["cache"]) == ("unchanged", {"reused": 0, "computed": 2})


def test_a_file_named_by_an_option_is_an_input(tmp_path):
    templates = tmp_path / "templates.txt"
    options = "--target=xpos", "--start-class=NN", "--templates", templates
    site = Site(tmp_path, "rules", *options, dev=("dev.conllu", treebank(20, 9)))
    site.put("a.conllu", treebank(50))
    templates.write_text("class[-1]\n")
    site.rebuild()
    templates.write_text("form[0]\n")
    assert site.rebuild()["version"] == 2
    with pytest.raises(PhrasemillError, match="is for rules xpos, not rules upos"):
        site.rebuild("--target=upos")


def test_a_folder_of_manuals_may_hold_their_parts_list_and_the_store(tmp_path):
    *training, dev = procedures = house_styles.procedures("head only", 12)
    parts = tmp_path / "data" / "parts.txt"
    dev = "dev.md", house_styles.as_manual(dev)
    site = Site(tmp_path, "shortener", "--parts", parts, dev=dev, store=tmp_path / "data" / "store")
    parts.write_text("\n".join({" ".join(m.words) for p in procedures for m in p.mentions()}))
    for procedure in training:
        site.put(f"{procedure.id}.md", house_styles.as_manual(procedure))
    assert len(site.rebuild()["inputs"]) == 11
    assert "cache" not in site.rebuild()
    parts.write_text(parts.read_text() + "\nspare wheel")
    assert site.rebuild()["cache"]["reused"] == 0


def test_skipped_sentences_are_cited_where_they_now_stand(tmp_path):
    options = "--recipe=baseline", "--skip-bad"
    site = Site(tmp_path, "realiser", *options, dev=("dev.conllu", treebank(20, 9)))
    site.put("a.conllu", treebank(50) + "1\tbroken\n\n")
    site.rebuild()
    (site.data / "a.conllu").rename(site.data / "b.conllu")
    site.rebuild()
    assert "b.conllu:" in (site.store / "skipped.rejects").read_text()


def test_a_damaged_cache_entry_is_computed_again(site, tmp_path):
    first, second = (path for path in (site.store / "cache").iterdir() if not path.suffix)
    second.write_bytes(first.read_bytes())
    first.write_bytes(first.read_bytes()[:-9] + b"\xff" * 9)
    record = site.grow(1)
    assert record["cache"] == {"reused": 0, "computed": 4}
    assert site.rebuild(store=tmp_path / "scratch")["fingerprint"] == record["fingerprint"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("\n", "The training data is empty"),
        (text(100, 0), "has shrunk to"),
        (text(300, 0) + text(40, 999).replace("\n", " \r\n"), "of the 60 dev sentences are in"),
    ],
    ids=["empty", "shrunken", "leaked"],
)
def test_unfit_data_is_refused_before_training_and_costs_no_cached_counts(site, content, said):
    site.put("a.txt", content)
    record = site.rebuild(status=3)
    assert (record["outcome"], record["version"]) == ("refused", 1)
    assert said in record["message"]
    assert "fingerprint" not in record
    again = site.rebuild(status=3)
    assert (again["repeated"], again["message"]) == (True, record["message"])
    site.put("a.txt", text(300, 0))
    assert site.grow(1)["cache"] == {"reused": 2, "computed": 2}


def test_every_rival_is_scored_on_the_new_dev_data(site):
    site.dev.write_text(scrambled_text(60, 5))
    site.put("a.txt", scrambled_text(300, 0))
    expected = phrasemill.load(site.store).evaluate(site.dev)["perplexity"]
    record = site.rebuild()
    assert (
        record["rivals"]["1"]["perplexity"]
        == expected
        == site.versions()[0]["scores"]["perplexity"]
    )


def test_a_forced_version_sets_the_bar_from_then_on(site):
    site.put("a.txt", scrambled_text(300, 0))
    site.rebuild(status=3)
    assert site.rebuild("--force")["version"] == 2
    site.put("b.txt", text(100, 1))
    assert list(site.rebuild()["rivals"]) == ["2"]


def test_a_candidate_that_does_not_load_is_rejected(site, monkeypatch):
    from phrasemill.pipelines.candidate import Workshop

    def train_badly(self, output, train=Workshop.train):
        manifest = train(self, output)
        with open(f"{output}/table.npy", "ab") as part:
            part.write(b"!")
        return manifest

    monkeypatch.setattr(Workshop, "train", train_badly)
    site.put("b.txt", text(100, 1))
    assert "does not load" in site.rebuild("--force", status=3)["message"]


def test_a_rollback_outlasts_scheduled_runs_and_upgrades(site, monkeypatch):
    first = site.fingerprint()
    site.grow(1)
    run("rollback", site.store)
    assert [version["status"] for version in site.versions()] == ["current", "rolled back"]
    assert site.rebuild()["outcome"] == "withheld"
    with monkeypatch.context() as patch:
        patch.setattr(request, "code_version", lambda: "a later release")
        assert site.rebuild()["outcome"] == "withheld"
    (site.data / "1.txt").rename(site.data / "renamed.txt")
    assert site.rebuild()["outcome"] == "withheld"
    assert site.fingerprint() == first
    with pytest.raises(PhrasemillError, match="no earlier version"):
        run("rollback", site.store)

    run("rollback", site.store, "--to", 1, "--hold")
    site.put("2.txt", text(100, 2))
    assert site.rebuild()["outcome"] == "held"
    run("rollback", site.store, "--to", 1)
    assert list(site.grow(2)["rivals"]) == ["1"]
    run("rollback", site.store)
    assert site.fingerprint() == first


def test_pruning_keeps_the_stated_number_and_versions_says_what_changed(site):
    site.grow(1)
    (site.data / "1.txt").unlink()
    site.put("a.txt", text(400, 0))
    site.grow(2, "--keep", 2)
    assert [version["version"] for version in site.versions()] == [2, 3]
    assert len(list((site.store / "versions").iterdir())) == 2
    header, _, last = run("versions", site.store).stdout.splitlines()
    assert "Perplexity" in header
    assert last.endswith("2 files: added 2.txt; changed a.txt; removed 1.txt")


@pytest.mark.parametrize("name", ["table.npy", "manifest.json"])
def test_a_damaged_version_is_refused_by_name_and_then_replaced(site, name):
    fingerprint, path = site.fingerprint(), site.store / locate(site.store) / name
    whole = path.read_bytes()
    at = whole.index(b"kneser") if name == "manifest.json" else len(whole) // 2
    for damaged in (whole[:-20], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
        path.write_bytes(damaged)
        with pytest.raises(ModelError, match=f"{name}: this file is truncated or altered"):
            phrasemill.load(site.store)
    assert site.rebuild()["version"] == 2
    assert site.fingerprint() == fingerprint
    with pytest.raises(ModelError, match=name):
        run("rollback", site.store, "--to", 1)


def test_a_newer_format_or_an_altered_pointer_is_refused_by_name(site):
    pointer, manifest = site.store / "store.json", site.store / locate(site.store) / "manifest.json"
    for path in (manifest, pointer):
        whole = json.loads(path.read_text())
        path.write_text(json.dumps(whole | {"format": 99}))
        with pytest.raises(ModelError, match=rf"{path.name}: .* format 99"):
            phrasemill.load(site.store)
    with pytest.raises(ModelError, match="format 99"):
        site.rebuild()
    pointer.write_text(json.dumps(whole | {"versions": []}))
    with pytest.raises(ModelError, match=r"store\.json: this file is truncated or altered"):
        site.rebuild()
    assert manifest.exists()


def test_a_failure_leaves_its_record(site):
    (site.data / "b.txt").write_bytes(b"fine\n\xff\n")
    with pytest.raises(InputError, match=r"b\.txt:2"):
        site.rebuild()
    record = json.loads(max((site.store / "runs").iterdir()).read_text())
    assert (record["outcome"], record["version"]) == ("failed", 1)
    assert "b.txt:2" in record["message"]


def test_a_folder_of_other_things_is_not_made_a_store(tmp_path):
    site = Site(tmp_path)
    site.put("a.txt", text(10, 0))
    for command in ([*site.command, "--store"], ["rollback"], ["versions"]):
        with pytest.raises(ModelError, match="no store"):
            run(*command, site.data)
    assert [path.name for path in site.data.iterdir()] == ["a.txt"]


def test_a_column_without_a_parts_list_is_refused(tmp_path):
    command = "rebuild", "shortener", tmp_path, "--dev", "dev.md", "--store", tmp_path / "store"
    assert "need --parts" in run(*command, "--column", "Name", status=2).output
