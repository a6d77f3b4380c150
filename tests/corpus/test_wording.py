"""The inflect and write stages on public treebanks. `pytest -s` prints the figures."""

import importlib.util

import pytest

import phrasemill
from phrasemill.chunks import read_chunks
from phrasemill.formats.sources import read_batch, sniff
from phrasemill.pipelines.learn_wording import learn_wording
from phrasemill.pipelines.train_realiser import prepare_corpus, train_realiser
from phrasemill.realiser.order.recipes import RECIPES
from phrasemill.realiser.settings import Settings
from phrasemill.realiser.wording import Wording
from phrasemill.rejects import Rejects


@pytest.fixture(scope="module")
def scorer(shared):
    spec = importlib.util.spec_from_file_location("score", shared / "tools/score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def batches(path):
    return [read_batch(chunk) for chunk in read_chunks([str(path)], sniff)]


def scores(scorer, reference, tokens, texts):
    """BLEU, and how many of the sentences whose tokens are right are also right as text."""
    blocks = scorer.blocks(reference)
    pairs = [
        (scorer.written_tokens(block), line.lower().split())
        for block, line in zip(blocks, tokens, strict=True)
    ]
    right = [
        scorer.written_text(block) == text
        for block, text, (wanted, got) in zip(blocks, texts, pairs, strict=True)
        if wanted == got
    ]
    bleu, share = scorer.bleu(pairs), 100 * sum(right) / len(right)
    print(f"\n{reference.name}: BLEU {bleu:.1f}; text {share:.1f}% of {len(right)}")
    return bleu, share


@pytest.mark.parametrize(
    ("train", "test", "floor"),
    [
        ("ud-2.3/en_ewt-ud-train", "ud-2.3/en_ewt-ud-test", 95.5),
        ("ud-2.3/fr_sequoia-ud-train", "ud-2.3/fr_sequoia-ud-test", 96),
        ("ud-2.16/de_gsd-ud-dev", "ud-2.16/de_gsd-ud-test", 85),
        ("ud-2.16/zh_gsdsimp-ud-dev", "ud-2.16/zh_gsdsimp-ud-test", 99),
        ("ud-2.16/ar_pud-ud-test", None, 75),
    ],
)
def test_bleu_with_the_true_order(shared, scorer, job, tmp_path, train, test, floor):
    train, test = (shared / f"data/{name or train}.conllu" for name in (train, test))
    if train == test:
        blocks = train.read_text("utf-8").split("\n\n")
        train, test = tmp_path / "first-900.conllu", tmp_path / "last-100.conllu"
        train.write_text("\n\n".join(blocks[:900]) + "\n\n", "utf-8")
        test.write_text("\n\n".join(blocks[900:]), "utf-8")
    corpus = prepare_corpus(job, [str(train)], RECIPES["baseline"], None, Rejects())
    wording = Wording(learn_wording(job, corpus, min_count=1, tables=None))
    tokens, texts = (
        [
            line
            for batch in batches(test)
            for line in wording.sentences(batch.fstructures, batch.gold_order(), settings)
        ]
        for settings in (Settings(tokens=True), Settings())
    )
    assert scores(scorer, test, tokens, texts)[0] >= floor


@pytest.mark.parametrize(
    ("treebank", "source"),
    [("fr_sequoia", "sr19/shallow/fr_sequoia-test"), ("en_gum", "ud-2.3/en_gum-ud-test")],
)
def test_case_and_spacing_of_sentences_whose_tokens_are_right(
    shared, scorer, job, tmp_path, treebank, source
):
    data = shared / "data"
    train_realiser(job, [data / f"ud-2.3/{treebank}-ud-train.conllu"], tmp_path / "model")
    realiser = phrasemill.load(tmp_path / "model")
    tokens, texts = (
        list(realiser.realise_files(data / f"{source}.conllu", tokens=as_tokens))
        for as_tokens in (True, False)
    )
    assert scores(scorer, data / f"ud-2.3/{treebank}-ud-test.conllu", tokens, texts)[1] >= 88
