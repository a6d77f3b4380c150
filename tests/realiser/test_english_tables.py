"""Typed input, written by a model that has the English tables and a careless treebank."""

import pytest
from spelled import learn, write

from phrasemill.errors import UnsayableError
from phrasemill.formats.lexicon import parse_lexicon
from phrasemill.sounds import article

PLURAL, PAST = "NOUN:Number=Plur", "VERB:Tense=Past|VerbForm=Fin"
PRESENT = "AUX:Number=Sing|Person={}|Tense=Pres|VerbForm=Fin"
CARELESS = [
    f"i:I:PRON:Case=Nom dont=>do::AUX&nt:not:PART LIKE:like:VERB teh:the:DET dogz:dog:{PLURAL} "
    "or::CCONJ me:I:PRON:Case=Acc"
] * 5


@pytest.fixture(scope="module")
def english():
    return learn(CARELESS, tables="english")


@pytest.fixture
def typed(english):
    return lambda line, **settings: write(english, line, deep=True, **settings)


def test_the_treebanks_habits_stay_out_of_typed_input(english, typed):
    assert typed(CARELESS[0]) == "I do not like the dogs or me"
    assert write(english, CARELESS[0]) == "I dont LIKE teh dogz or me"


@pytest.mark.parametrize(
    ("lemma", "labels", "form"),
    [
        ("rise", "VERB:Tense=Past|VerbForm=Part", "risen"),
        ("freeze", PAST, "froze"),
        ("blorf", PAST, "blorfed"),
        ("pick_up", PAST, "picked up"),
        ("stop", "VERB:VerbForm=Ger", "stopping"),
        ("be", PRESENT.format(1), "am"),
        ("be", PRESENT.format(2), "are"),
        ("can", PRESENT.format(3), "can"),
        ("good", "ADJ:Degree=Cmp", "better"),
        ("snitch", PLURAL, "snitches"),
        ("analysis", PLURAL, "analyses"),
        ("children", PLURAL, "children"),
        ("TV", PLURAL, "TVs"),
        ("free", "ADJ:Degree=Cmp", "freer"),
        ("mimic", PAST, "mimicked"),
        ("run", "VERB:Tense=Past|VerbForm=Part", "run"),
        ("sheep", PLURAL, "sheep"),
        ("field_mouse", PLURAL, "field mice"),
        ("point_of_sale", PLURAL, "points of sale"),
        ("iPhone", "PROPN:Number=Plur", "iPhones"),
        ("DVD", PLURAL, "DVDs"),
        ("CPU", PLURAL, "CPUs"),
        ("Kennedy", "PROPN:Number=Plur", "Kennedys"),
    ],
)
def test_forms(typed, lemma, labels, form):
    assert typed(f"?:{lemma}:{labels}", fragments=True) == form


@pytest.mark.parametrize(
    "text",
    [
        "−3.5_°C",
        "$1.2bn",
        "Bank_of_America",
        "United_States",
        "km",
        "kWh",
        "GB",
        "m/s",
        "1,000",
        "東京",
    ],
)
def test_numbers_units_and_names_survive(typed, text):
    assert typed(f"see::VERB {text}::{PLURAL} .::PUNCT") == f"See {text.replace('_', ' ')}."


@pytest.mark.parametrize(
    "text",
    [
        *("honest", "hour", "heir", "MRI", "8%", "11", "18,000", "80th", "1850s", "$8", "X-ray"),
        *("LED", "M8", "mRNA", "mp3", "HTML", "uninstalled", "unusual", "élan", '"odd"', "URGENT"),
    ],
)
def test_an(text):
    assert article(text) == "an"


@pytest.mark.parametrize(
    "text",
    [
        *("European", "one-off", "useful", "unit", "US", "U-turn", "UNESCO", "NASA", "RAM", "110"),
        *("1.8", "1,100", "−8", "hotel", "Mr.", "year", "unanimous", "xylophone", "", "漢"),
    ],
)
def test_a(text):
    assert article(text) == "a"


def test_articles_look_past_marks_and_at_fixed_forms(typed):
    assert typed('a::DET "::PUNCT honest::ADJ "::PUNCT an::DET unit') == 'An "honest" a unit'
    assert typed("a::DET 8%_rise:x", fixed=[1]) == "An 8% rise"


def test_possessives(typed):
    owners = [f"dog::{PLURAL}", f"child::{PLURAL}", "boss::NOUN:Number=Sing"]
    assert [typed(f"{owner} 's::PART toy") for owner in owners] == [
        *("Dogs' toy", "Children's toy", "Boss's toy")
    ]


@pytest.mark.parametrize(
    ("line", "full", "short"),
    [
        ("we::PRON::nsubj will::AUX not::PART !go", "We will not go", "We won't go"),
        ("we::PRON::nsubj can::AUX not::PART !go", "We cannot go", "We can't go"),
        (f"I::PRON::nsubj be::{PRESENT.format(1)} not::PART !ill", "I am not ill", "I'm not ill"),
        (f"it::PRON::nsubj be::{PRESENT.format(3)} !ill", "It is ill", "It's ill"),
        (f"so::ADV it::PRON::nsubj !be::{PRESENT.format(3)}", "So it is", "So it is"),
        ("we::PRON::nsubj !have::VERB time", "We have time", "We have time"),
    ],
)
def test_contractions(typed, line, full, short):
    assert (typed(line), typed(line, contractions=True)) == (full, short)


def test_marks_are_tidied(typed):
    assert typed(", see::VERB Acme_Inc.::PROPN .") == "See Acme Inc."
    assert typed("go::VERB , , now , .") == "Go, now."
    assert typed("see::VERB Acme_Inc.::PROPN .", fragments=True) == "see Acme Inc."


def test_only_ordinary_words_take_a_sentence_capital(typed):
    firsts = ["adidas::PROPN", "iPhone::NOUN", "air_filter::NOUN", "8::NUM"]
    assert [typed(f"{first} x") for first in firsts] == [
        *("adidas x", "iPhone x", "Air filter x", "8 x")
    ]
    assert typed("see_below::VERB", fixed=[0]) == "see below"


def test_a_lexicon_overrides_the_model(typed):
    lexicon = parse_lexicon(
        "lemma,features,form,sound\nindex,plural,indices\ncolor,,colour\nSQL,,,consonant\n"
        "blorf,past,blarf\n"
    )
    line = f"index::{PLURAL} blorf::{PAST} a::DET SQL color::{PLURAL}"
    assert typed(line) == "Indexes blorfed an SQL colors"
    assert typed(line, lexicon=lexicon, strict=True) == "Indices blarf a SQL colours"
    with pytest.raises(UnsayableError, match="'blorf'"):
        typed(line, strict=True)


def test_without_tables_a_model_knows_only_its_treebank(english):
    line = f"?:mouse:{PLURAL}"
    assert write(english, line) == "mice"
    assert write(learn([f"cats:cat:{PLURAL}"]), line) == "mouses"
