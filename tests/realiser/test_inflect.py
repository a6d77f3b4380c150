import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spelled import learn, write

from phrasemill.errors import UnsayableError
from phrasemill.realiser.inflect.edits import apply_edit, derive_edit, split_edit

WORDS = st.text("abä*>% ", min_size=1, max_size=8)


@given(WORDS, WORDS)
def test_an_edit_makes_its_source_into_its_target(source, target):
    edit = derive_edit(source, target)
    assert apply_edit(edit, source) == target


@pytest.mark.parametrize(
    ("source", "target", "other", "expected"),
    [
        ("machen", "gemacht", "lachen", "gelacht"),
        ("abfertigen", "abgefertigt", "abholen", "abgeholt"),
        ("baum", "bäume", "traum", "träume"),
        ("try", "tried", "walk", None),
        ("go", "went", "forgo", None),
    ],
)
def test_edits_carry_over_to_other_words(source, target, other, expected):
    assert apply_edit(derive_edit(source, target), other) == expected


def test_an_edit_splits_into_its_prefix_and_the_rest():
    assert split_edit("*en>ge*t") == ("*>ge*", "*en>*t")


def paradigm(pairs, labels="NOUN:Number=Plur"):
    return [f"{form}:{lemma}:{labels}" for lemma, form in (p.split(">") for p in pairs.split())]


def forms(wording, lemmas, labels="NOUN:Number=Plur"):
    return " ".join(write(wording, f"?:{lemma}:{labels}") for lemma in lemmas.split())


PLURALS = paradigm("city>cities lady>ladies boy>boys toy>toys cat>cats dog>dogs man>men box>boxes")


def test_new_words_follow_those_that_end_like_them():
    wording = learn(PLURALS)
    assert forms(wording, "party joy wug fireman iPad") == "parties joys wugs firemen iPads"


def test_prefixes_follow_the_words_that_start_alike():
    labels = "VERB:VerbForm=Part"
    pairs = (
        "lahmen>gelahmt machen>gemacht sagen>gesagt loben>gelobt kochen>gekocht verkaufen>verkauft "
    )
    wording = learn(
        paradigm(pairs + "versagen>versagt abholen>abgeholt abfragen>abgefragt", labels)
    )
    assert forms(wording, "lachen verloben abkochen", labels) == "gelacht verlobt abgekocht"


def test_a_changed_stem_carries_over_from_the_lemmas_other_forms():
    one, many = "VERB:Number=Sing", "VERB:Number=Plur"
    singular = paradigm("comer>comió beber>bebió vender>vendió poder>pudió", one)
    plural = paradigm("comer>comieron beber>bebieron vender>vendieron", many)
    third = paradigm("hacer>hizió", one) + paradigm("hacer>hizieron", many)
    assert forms(learn(singular + plural + third), "poder", many) == "pudieron"


def test_endings_take_the_harmony_of_a_new_stem():
    stems = ["".join(letters) for letters in itertools.product("bdkmst", "aeio", "lmnrz")]
    lines = []
    for stem in stems:
        vowel = "a" if stem[1] in "ao" else "e"
        lines += [
            f"{stem}l{vowel}r:{stem}:NOUN:Number=Plur",
            f"{stem}d{vowel}:{stem}:NOUN:Case=Loc",
        ]
    # The ablative is seen after back vowels only.
    wording = learn(lines + paradigm("bal>baldan kor>kordan", "NOUN:Case=Abl"))
    assert forms(wording, "gel yol", "NOUN:Case=Abl") == "gelden yoldan"


def test_lemmas_of_joined_morphemes():
    nouns = ["학교", "나라", "친구", "바다", "나무", "노래", "머리"]
    lines = [f"{noun}{ending}:{noun}+{ending}:NOUN" for noun in nouns for ending in "가는를"]
    lines += paradigm(
        "말+하+았+다>말했다 일+하+았+고>일했고 가+ㄴ>간 자+ㄴ>잔 먹+었+다>먹었다", "VERB"
    )
    wording = learn(lines)
    assert forms(wording, "공부+하+았+지만 사+ㄴ+다 책+을", "VERB") == "공부했지만 산다 책을"


def test_marks_that_only_lemmas_have_are_left_out():
    lines = [f"{a}{b}ب:{a}َ{b}َب:VERB" for a in "كدسل" for b in "تره"]
    assert write(learn(lines), "?:نَصَر:VERB") == "نصر"


def test_a_word_with_no_lemma_takes_only_a_form_that_its_labels_predict():
    wording = learn(["le:le:DET:Gender=Masc"] * 3 + PLURALS)
    assert write(wording, "?:_:DET:Gender=Masc ?:_:NOUN:Number=Plur") == "le _"


def test_a_lemma_for_a_class_of_words_is_never_given_one_members_form():
    wording = learn([f"{number}:@card@:NUM" for number in [*range(20), 7]])
    assert write(wording, "?:@card@:NUM") == "@card@"


def test_a_misspelling_seen_once_is_not_repeated():
    lines = [f"{a}{b}x::NOUN" for a in "abcdef" for b in "aeiou"] + ["recieve:receive:NOUN"]
    assert write(learn(lines), "?:receive:NOUN") == "receive"


def test_capitals_of_a_language_with_two_kinds_of_i():
    firsts = ["İki:iki", "İyi:iyi", "İçin:için", "Bir:bir", "Işık:ışık"]
    wording = learn([f"{first}:X ev::NOUN" for first in firsts])
    assert [write(wording, f"{word}::X") for word in ("ince", "ılık")] == ["İnce", "Ilık"]


def test_rare_macros_are_dropped_by_min_count():
    lines = PLURALS * 2 + paradigm("goose>geese")
    assert forms(learn(lines), "goose") == "geese"
    assert forms(learn(lines, min_count=2), "goose") == "gooses"


def test_strict_refuses_to_guess():
    wording = learn(PLURALS)
    assert write(wording, "?:cat:NOUN:Number=Plur 12::NUM", strict=True) == "cats 12"
    with pytest.raises(UnsayableError, match=r"'wug' with Number=Plur .* 'wugs' would be a guess"):
        write(wording, "?:wug:NOUN:Number=Plur", strict=True)
