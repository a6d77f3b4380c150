import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spelled import batch, learn, parts_of, sentence, write

from phrasemill.fstructure import Batch
from phrasemill.realiser.settings import Settings
from phrasemill.realiser.wording import Wording
from phrasemill.words import Sentence, pack

LE, DE = "le::DET", "de::ADP"
CONSONANTS, VOWELS = ["chat", "pain", "mur", "bois", "sel"], ["ami", "oncle", "été", "ours"]
FRENCH = [
    *(f"Le:le:DET {noun}::NOUN dort::VERB~ .::PUNCT" for noun in CONSONANTS),
    *(f"L':le:DET~ {noun}::NOUN dort::VERB~ .::PUNCT" for noun in VOWELS),
    *(f"Il:il:PRON parle::VERB du=>{DE}&{LE} {noun}::NOUN~ .::PUNCT" for noun in CONSONANTS),
    *(f"Il:il:PRON parle::VERB {DE} l':le:DET~ {noun}::NOUN~ .::PUNCT" for noun in VOWELS),
    *(f'Il:il:PRON dit::VERB~ ,::PUNCT "::PUNCT~ {n}::NOUN~ "::PUNCT là::ADV' for n in CONSONANTS),
]


@pytest.fixture(scope="module")
def french():
    return learn(FRENCH)


def test_elision_and_multiword_tokens(french):
    line = f"{LE} avion::NOUN parle::VERB {DE} {LE} lac::NOUN .::PUNCT"
    assert write(french, line) == "L'avion parle du lac."
    assert write(french, line, tokens=True) == "L' avion parle du lac ."
    assert write(french, f"{DE} {LE} lac::NOUN {DE} {LE} île::NOUN") == "Du lac de l'île"


def test_quotes_hug_what_they_enclose(french):
    quoted = '"::PUNCT sel::NOUN "::PUNCT'
    assert write(french, f"il::PRON dit::VERB {quoted} là::ADV {quoted}") == 'Il dit "sel" là "sel"'


def test_finished_text_has_no_doubled_comma(french):
    line = "il::PRON dit::VERB ,::PUNCT ,::PUNCT ,::PUNCT là::ADV"
    assert write(french, line) == "Il dit, là"
    assert write(french, line, tokens=True) == "Il dit , , , là"


@pytest.mark.parametrize("name", ["iPhone", "McCoy", "NASA", "Paris"])
def test_names_stay_as_given(french, name):
    assert write(french, f"{name}::PROPN dit::VERB {name}::PROPN") == f"{name} dit {name}"


def test_a_fixed_form_is_never_changed(french):
    assert write(french, f"{LE} ami::NOUN {DE} {LE} lac::NOUN", fixed=[0, 3]) == "le ami de le lac"


def test_fragments(french):
    assert write(french, f"{LE} lac::NOUN .::PUNCT", fragments=True) == "le lac"


def test_a_verb_agrees_with_its_subject_where_features_do_not_say():
    lines = [
        f"{subject}::PRON::nsubj {adverb}::ADV {verb}:be:AUX !here::ADV"
        for subject, verb in [("i", "am"), ("we", "are"), ("you", "are")]
        for adverb in ("still", "now", "also", "just")
    ]
    assert write(learn(lines), "i::PRON::nsubj never::ADV ?:be:AUX !here::ADV") == "i never am here"


def test_clitics_fuse_with_new_hosts():
    verbs = ["fazer", "dizer", "trazer", "vender"]
    lines = [f"{verb[:-2]}ê-lo=>{verb}::VERB&lo::PRON agora::ADV" for verb in verbs]
    assert write(learn(lines), "comer::VERB lo::PRON agora::ADV") == "comê-lo agora"


@pytest.mark.parametrize("mark", ["~", ""], ids=["recorded", "unrecorded"])
def test_chinese_has_no_spaces(mark):
    words = ["我们", "喜欢", "音乐", "学习", "。"]
    wording = learn([" ".join(w + mark for w in some) for some in itertools.permutations(words, 3)])
    assert write(wording, "他 看 书 。") == "他看书。"
    assert write(wording, "他 看 书 。", tokens=True) == "他 看 书 。"


def test_plain_spacing_where_the_treebank_records_none():
    wording = learn(["a b c", "b c d"])
    assert write(wording, 'a , b ( c ) "::PUNCT d "::PUNCT $ 5 .') == 'a, b (c) "d" $5.'


@given(st.lists(st.sampled_from([*FRENCH, ""]), max_size=5), st.randoms())
def test_neither_row_order_nor_the_other_sentences_matter(french, lines, random):
    sentences = [sentence(line, deep=random.random() < 0.5) for line in lines]
    expected = [write(french, line, one.deep) for line, one in zip(lines, sentences, strict=True)]
    rows = pack(sentences)
    spans = itertools.pairwise(rows.starts.tolist())
    moved = np.array([row for a, b in spans for row in random.sample(range(a, b), b - a)], int)
    shuffled = Batch(rows).take_rows(moved).fstructures
    assert french.sentences(shuffled, np.argsort(moved).astype(np.int32), Settings()) == expected


@given(st.lists(st.text(st.characters(codec="utf-8"), min_size=1, max_size=5), max_size=6))
def test_any_fixed_text_survives(french, texts):
    read = sentence(" ".join(["x"] * len(texts)), deep=True)
    for word, text in zip(read.words, texts, strict=True):
        word.pred = word.form = text
    order = np.arange(len(texts), dtype=np.int32)
    assert french.sentences(pack([read]), order, Settings(tokens=True)) == [" ".join(texts)]


def test_threads_may_share_a_cold_model():
    wording, rows = learn(FRENCH), batch(FRENCH * 20)
    arguments = (rows.fstructures, rows.gold_order(), Settings())
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: wording.sentences(*arguments), range(8)))
    assert results == [learn(FRENCH).sentences(*arguments)] * 8


def test_the_order_of_the_treebank_does_not_change_the_model():
    first, second = parts_of(FRENCH), parts_of(FRENCH[::-1])
    assert {name: bytes(part) for name, part in first.items()} == {
        name: bytes(part) for name, part in second.items()
    }


def test_an_empty_treebank_gives_lemmas():
    wording = Wording(parts_of([""]))
    assert write(wording, "dog::NOUN:Number=Plur bark::VERB") == "dog bark"
    assert wording.sentences(pack([Sentence([])]), np.zeros(0, np.int32), Settings()) == [""]


def test_a_possessive_follows_whoever_speaks_in_the_sentence():
    people = [("je", "Number=Sing|Person=1", "mon"), ("vous", "Number=Plur|Person=2", "votre")]
    lines = [
        f"!voici {form}:son:DET {noun} {noun} pour {pronoun}::PRON:{features} là"
        for pronoun, features, form in [*people, *[("il", "Person=3", "son")] * 2]
        for noun in CONSONANTS
    ]
    line = "vous::PRON:Number=Plur|Person=2 !avez son::DET lac"
    assert write(learn(lines), line) == "vous avez votre lac"


def test_a_letter_that_is_a_name_is_not_respelled():
    english = learn(
        [f"a::DET {noun}::NOUN" for noun in CONSONANTS * 2]
        + [f"an:a:DET {noun}::NOUN" for noun in VOWELS * 2]
    )
    assert write(english, "a::DET ours::NOUN") == "an ours"
    assert write(english, "A::NOUN ours::NOUN") == "A ours"
