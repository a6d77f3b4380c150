"""Models with no tables: all that they know comes from a small treebank."""

import json
from pathlib import Path

import pytest
from shorthand import expand

import phrasemill
from phrasemill.errors import PhrasemillError
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.train_realiser import train_realiser

TREEBANK = Path(phrasemill.__file__).parent / "demo/treebank.conllu"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("untabled") / "model"
    with Job() as job:
        train_realiser(job, [TREEBANK], path, recipe="ngram")
    return path


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("wash pres PERF S(crew the) O(tank pl the)", "the crew has washed the tanks ."),
        (
            "test past PASSIVE S(valve pl the) OBL-AG(@by crew the)",
            "the valves were tested by the crew .",
        ),
        ("be pres NEG S(tank the) P(empty)", "the tank is not empty ."),
        ("want pres S(pro 3 sg fem) X(test O(pump the))", "she wants to test the pump ."),
        ("test fut S(pro 1 pl) O(COORD(bolt pl) COORD(nut pl))", "we will test bolts and nuts ."),
    ],
)
def test_function_words_and_agreement_are_induced(folder, text, words):
    assert phrasemill.load(folder).realise(expand(text), tokens=True).lower() == words


def test_negation_is_kept_with_no_table_of_auxiliaries(folder):
    assert "not" in phrasemill.load(folder).realise(expand("work past NEG S(pump the)")).split()


@pytest.mark.parametrize(
    ("text", "lacking"),
    [("work pres PROG S(pump the)", "PROG"), ("pump A(old comparative)", "the comparative")],
)
def test_what_the_treebank_never_showed_is_refused(folder, text, lacking):
    with pytest.raises(PhrasemillError, match=f"no way to say {lacking}"):
        phrasemill.load(folder).realise(expand(text))


def test_a_treebank_comes_back_through_the_notation(cli, folder, tmp_path):
    cli("convert", TREEBANK, "--deep", "-o", tmp_path / "deep.jsonl")
    lines = TREEBANK.read_text("utf-8").splitlines()
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    for model, share in ((folder, 0.7), (None, 0.85)):
        found = list(phrasemill.load(model).realise_files(tmp_path / "deep.jsonl"))
        assert sum(a == b for a, b in zip(found, texts, strict=True)) >= share * len(texts)


@pytest.mark.parametrize("options", [(), ("--nbest", 2)])
def test_a_refusal_names_the_line(cli, folder, tmp_path, options):
    lines = map(expand, ["work pres S(pump the)", "work pres PROG S(pump the)"])
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    done = cli("realise", tmp_path / "in.jsonl", "-m", folder, *options, status=1)
    assert "in.jsonl:2: this model has no way to say PROG" in done.stderr
