import pytest
from spelled import batch, write

from phrasemill.pipelines import corpus as corpora
from phrasemill.pipelines import learn_wording as pipeline
from phrasemill.realiser.order.counts import count_ordering
from phrasemill.realiser.order.recipes import RECIPES
from phrasemill.realiser.wording import Wording
from phrasemill.realiser.write.count import count_wording

VOWELS, CONSONANTS = ("apple", "egg", "oven"), ("pear", "cat", "dog", "mat")


def lines(nouns, times=30):
    return [
        f"{'an' if noun in VOWELS else 'a'}:a:DET {noun}s:{noun}:NOUN:Number=Plur~ {n}::NUM"
        for n in range(times)
        for noun in nouns
    ]


def learn(job, *chunks):
    """The chunks enter the pool in the order given."""
    pieces = []
    for draw, chunk in enumerate(chunks):
        rows = batch(chunk)
        arrays = rows.to_arrays() | count_ordering(rows, RECIPES["baseline"]) | count_wording(rows)
        pieces.append(corpora.Piece(job.shelf.keep(chunk, arrays.copy), 3 * len(chunk), draw))
    corpus = corpora.gather_corpus(job, pieces, quick=False)
    return pipeline.learn_wording(job, corpus, min_count=1, tables=None)


@pytest.mark.parametrize("pool_words", [10_000, 630])
def test_a_model_does_not_depend_on_how_the_pool_or_the_rest_is_cut(job, monkeypatch, pool_words):
    monkeypatch.setattr(corpora, "POOL_WORDS", pool_words)
    monkeypatch.setattr(corpora, "GROUP_WORDS", 200)
    monkeypatch.setattr(pipeline, "SAMPLE_WORDS", 400)
    monkeypatch.setattr(pipeline, "_SHARD_WORDS", 250)
    first, rest = lines(VOWELS + CONSONANTS), lines(("rat", "bat"))
    whole = learn(job, first, rest)
    cut = learn(job, first[100:], first[:100], *(rest[start::7] for start in range(7)))
    assert {name: bytes(part) for name, part in whole.items()} == {
        name: bytes(part) for name, part in cut.items()
    }
    assert write(Wording(whole), "a::DET ?:ant:NOUN:Number=Plur", tokens=True) == "an ants"


def test_words_beyond_the_pool_are_learned_and_leave_its_rules_sound(job, monkeypatch):
    monkeypatch.setattr(corpora, "POOL_WORDS", 1)
    # The rules turn the pool's usual "a" into "an". In the rest, "an" is the usual form.
    rest = [*lines(VOWELS, 200), "mice:mouse:NOUN:Number=Plur"]
    wording = Wording(learn(job, lines(VOWELS + CONSONANTS), rest))
    assert write(wording, "a::DET ?:mouse:NOUN:Number=Plur", tokens=True) == "a mice"
    assert write(wording, "a::DET ?:ant:NOUN:Number=Plur", tokens=True) == "an ants"


def test_the_forms_beyond_the_pool_are_capped(job, monkeypatch):
    monkeypatch.setattr(corpora, "POOL_WORDS", 1)
    monkeypatch.setattr(pipeline, "MOST_FORMS", 24)
    parts = learn(job, lines(CONSONANTS), lines(VOWELS, 100))
    assert parts["wording.macros.codes"].shape[1] <= 24
