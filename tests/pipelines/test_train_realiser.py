import json
import random

import fastavro
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import DEMO, read, table

import phrasemill
from phrasemill.errors import InputError, ModelError, PhrasemillError
from phrasemill.pipelines.convert import convert
from phrasemill.pipelines.realise import realise
from phrasemill.pipelines.train_realiser import train_realiser
from phrasemill.realiser.order.passes import schedule
from phrasemill.realiser.order.recipes import RECIPES
from phrasemill.realiser.settings import Settings
from phrasemill.rejects import Rejects

TREEBANK = (DEMO / "treebank.conllu").read_text("utf-8")
CYCLE = table("1 a a X 2 dep", "2 b b X 1 dep")
CYCLE_LINE = TREEBANK.count("\n") + 1


@pytest.fixture
def flawed(tmp_path):
    path = tmp_path / "flawed.conllu"
    path.write_text(TREEBANK + CYCLE + (DEMO / "unseen.conllu").read_text("utf-8"), "utf-8")
    return path


def test_each_of_the_papers_settings_has_a_name():
    assert sum(recipe.smoothing == "katz" for recipe in RECIPES.values()) == 18
    assert RECIPES["lex+gf+names"].factors == ("basic", "gf", "names", "lex")


def test_sharded_training_is_repeatable_and_learns(job, tmp_path):
    first, second = (
        train_realiser(
            job,
            [DEMO / "treebank.conllu"],
            tmp_path / name,
            shards=3,
            passes=4,
            dev=DEMO / "unseen.conllu",
        )
        for name in "ab"
    )
    assert first.fingerprint == second.fingerprint
    assert first.scores["coverage"] == 100
    assert first.scores["bleu"] > 70


def test_a_converted_treebank_trains_the_same_model(job, tmp_path, demo_model):
    convert(job, [DEMO / "treebank.conllu"], tmp_path / "treebank.avro")
    with (tmp_path / "treebank.avro").open("rb") as stream:
        assert len(list(fastavro.reader(stream))) == TREEBANK.count("# text")
    train_realiser(job, [tmp_path / "treebank.avro"], tmp_path / "model", recipe="ngram")
    for part in ("order.ngrams.npy", "order.settings.json"):
        assert (tmp_path / "model" / part).read_bytes() == (demo_model("ngram") / part).read_bytes()


def test_one_short_sentence_is_enough_to_train_on(job, tmp_path):
    (tmp_path / "one.conllu").write_text(table("1 Stop stop VERB 0 root"))
    train_realiser(job, [tmp_path / "one.conllu"], tmp_path / "model", passes=1)
    assert phrasemill.load(tmp_path / "model").evaluate([DEMO / "unseen.conllu"])["coverage"] == 100


def test_fronting_is_learned(job, tmp_path):
    def question(verb):
        rows = ("1 What what PRON 5 obj", "2 did do AUX 4 aux", "3 he he PRON 4 nsubj")
        return table(*rows, "4 try try VERB 0 root", f"5 {verb} {verb} VERB 4 xcomp")

    def statement(verb):
        rows = ("1 He he PRON 3 nsubj", "2 will will AUX 3 aux", "3 try try VERB 0 root")
        return table(*rows, f"4 {verb} {verb} VERB 3 xcomp", "5 oil oil NOUN 4 obj")

    verbs = ["".join(random.Random(seed).sample("abcdefgh", 5)) for seed in range(30)]
    (tmp_path / "t.conllu").write_text("".join(question(verb) + statement(verb) for verb in verbs))
    train_realiser(job, [tmp_path / "t.conllu"], tmp_path / "model", passes=5)
    fstructures = read(question("sell") + statement("sell")).fstructures
    realised = phrasemill.load(tmp_path / "model").realise_batch(fstructures, Settings(tokens=True))
    assert [text.lower() for text in realised] == ["what did he try sell", "he will try sell oil"]


def test_a_malformed_sentence_stops_training_and_leaves_nothing(job, tmp_path, flawed):
    with pytest.raises(InputError, match=f"flawed.conllu:{CYCLE_LINE}: the heads form a cycle"):
        train_realiser(job, [flawed], tmp_path / "model", recipe="baseline")
    assert list(tmp_path.iterdir()) == [flawed]


def test_training_can_set_it_aside(job, tmp_path, flawed):
    rejects = Rejects(str(tmp_path / "rejects"))
    manifest = train_realiser(job, [flawed], tmp_path / "model", recipe="baseline", rejects=rejects)
    assert manifest.run["sentences"] == flawed.read_text("utf-8").count("# text")
    assert (tmp_path / "rejects").read_text().endswith(CYCLE)


def test_training_never_replaces_what_is_not_a_model(job, tmp_path, flawed):
    with pytest.raises(ModelError, match="not just a model"):
        train_realiser(job, [DEMO / "treebank.conllu"], tmp_path)
    assert flawed.exists()


def test_skipped_sentences_leave_lines_aligned(job, cli, tmp_path, flawed, demo_model):
    model, output = demo_model("ngram"), tmp_path / "out.txt"
    failed = cli("realise", flawed, "-m", model, "-o", output, status=1)
    assert f"flawed.conllu:{CYCLE_LINE}: " in failed.stderr
    assert list(tmp_path.iterdir()) == [flawed]

    assert "1 of 100" in cli("realize", flawed, "-m", model, "-o", output, "--skip-bad").stderr
    realiser = phrasemill.load(model)
    before, after = (
        realiser.realise_files(DEMO / name) for name in ("treebank.conllu", "unseen.conllu")
    )
    assert output.read_text("utf-8").split("\n") == [*before, "", *after, ""]
    assert (tmp_path / "out.txt.rejects").read_text().startswith(f"# {flawed}:{CYCLE_LINE}: ")

    rejects = Rejects(str(tmp_path / "rejects"))
    realise(job, [flawed], realiser, tmp_path / "beam.txt", Settings(), rejects=rejects)
    assert (tmp_path / "beam.txt").read_bytes() == output.read_bytes()


def test_too_many_malformed_sentences_fail(job, tmp_path):
    (tmp_path / "bad.conllu").write_text(TREEBANK + CYCLE * 9, "utf-8")
    with pytest.raises(PhrasemillError, match=r"9 of 100 .* over 5%"):
        convert(
            job,
            [tmp_path / "bad.conllu"],
            tmp_path / "out.jsonl",
            rejects=Rejects(str(tmp_path / "r")),
        )
    assert not (tmp_path / "out.jsonl").exists()


def test_the_commands_end_to_end(cli, tmp_path):
    model = tmp_path / "model"
    trained = cli(
        "train", "realiser", "-", "-o", model, "--recipe", "LEX+gf", "--order", 4, stdin=TREEBANK
    )
    assert trained.stderr == ""
    unseen = (DEMO / "unseen.conllu").read_text("utf-8")
    lists = cli("realise", "-", "-m", model, "--nbest", 3, stdin=unseen).stdout.split("\n\n")
    assert [len(lines.splitlines()) for lines in lists] == [3] * 8 + [0]
    scores = json.loads(cli("evaluate", DEMO / "unseen.conllu", "-m", model, "--json").stdout)
    assert (scores["sentences"], scores["coverage"]) == (8, 100)
    assert "--recipe" in cli("train", "realiser", "x", "-o", "y", "--recipie", "z", status=2).stderr


@given(st.integers(1, 60), st.integers(1, 9))
def test_the_shards_of_a_pass_read_each_sentence_once_and_few_chunks_twice(chunks, shards):
    for this in schedule(chunks, 10**7, None, shards):
        shares = [this.share_of(shard) for shard in range(shards)]
        read = [(n, shard % parts) for shard, (own, parts) in enumerate(shares) for n in own]
        assert sorted(read) == [(n, p) for n in sorted(this.chunks) for p in range(shares[0][1])]
        assert max(len(own) for own, _ in shares) <= max(4 * shards, -(-chunks // shards))


def test_converted_records_are_recognised_with_their_keys_in_any_order(job, tmp_path):
    path, english = tmp_path / "records.jsonl", phrasemill.load()
    convert(job, [DEMO / "unseen.conllu"], path)
    expected = list(english.realise_files(path))
    records = map(json.loads, path.read_text("utf-8").splitlines())
    path.write_text("\n".join(json.dumps(dict(reversed(record.items()))) for record in records))
    assert list(english.realise_files(path)) == expected
