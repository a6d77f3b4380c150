"""Templates and rules as text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tag import brill

from phrasemill import tbl
from phrasemill.errors import InputError, PhrasemillError
from phrasemill.tbl import Condition, Rule, Slot

FEATURES = ["form", "upos"]

values = st.text(max_size=5) | st.sampled_from(["absent", "anything", "and", "#", ".", '"', "“"])
slots = st.builds(
    lambda name, first, width: Slot(name, first, first + width),
    st.sampled_from(["form", "class"]),
    st.integers(-3, 3),
    st.integers(0, 3),
)
conditions = st.lists(st.builds(Condition, slots, st.none() | values), max_size=3).map(tuple)
counts = [st.integers(0, 99)] * 3


@given(st.lists(st.builds(Rule, st.none() | values, values, conditions, *counts), max_size=3))
def test_rules_load_back(rules):
    assert tbl.parse_rules(tbl.format_rules(rules), FEATURES) == rules


def test_a_rule_reads_as_a_sentence():
    tests = Condition(Slot("class", -3, -1), "MD"), Condition(Slot("form", 1, 1), None)
    assert str(Rule("NN", "VB", tests, 9, 2, 1)) == (
        'Change "NN" to "VB" if class anywhere from 3 before to 1 before is "MD" '
        "and form 1 after is absent.  # fixed 9, broke 2, left 1 wrong"
    )


@pytest.mark.parametrize(
    "text",
    [
        'Change "NN" to "VB" if form 1 before is "to".',
        "\r\n# mine\r\n  change NN TO VB If FORM 1 Before is to.  # why not\r\n",
        "Change “NN” to “VB”\tif form\N{NO-BREAK SPACE}1 before is “to”",
    ],
)
def test_rules_as_people_type_them(text):
    expected = Rule("NN", "VB", (Condition(Slot("form", -1, -1), "to"),))
    assert tbl.parse_rules(text, FEATURES) == [expected]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("NN -> VB", "expected 'change' but found 'NN'. Write a rule like"),
        ("Change NN to VB if from is a", "no feature 'from'. Try form"),
        ("Change NN to VB if form 1 left is a", "expected 'before' or 'after'"),
        ("Change NN to VB if form is a or upos is b", "expected 'and' but found 'or'"),
        ('Change NN to VB if form is "a', "between two quotation marks"),
        (r'Change NN to VB if form is "\q"', "stray backslash"),
        ("Change NN to VB if form is", "the end of the line"),
        ("Change NN to VB if form 51 after is a", "within 50 rows"),
        ("Change NNN to VB", 'nothing has the class "NNN". Try "NN"'),
        (r'Change NN to "a\tb"', "unprintable"),
    ],
)
def test_a_wrong_rule_gets_its_line_and_remedy(line, message):
    with pytest.raises(InputError, match=r"^r\.txt:3: ") as error:
        tbl.parse_rules(f"Change NN to NEW\n\n{line}", FEATURES, "r.txt", ["NN", "VB"])
    assert message in str(error.value)


def test_templates_as_people_type_them():
    text = "# mine\r\nForm, CLASS [ \N{MINUS SIGN}3 .. -1 ]  # note\r\n\r\nupos[+1]&form[0]"
    assert tbl.parse_templates(text, FEATURES) == [
        (Slot("form"), Slot("class", -3, -1)),
        (Slot("upos", 1, 1), Slot("form")),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fromm[0]", "Try form"),
        ("word[0]", "no feature 'word'"),
        ("form[1,2]", "can't read 'form[1,2]'. Write it like"),
        ("form[2..1]", "earlier offset first"),
        ("form[-9..9] upos[-9..9] class[-9..9]", "Narrow them"),
        (",", "empty"),
    ],
)
def test_a_wrong_template_gets_its_line_and_remedy(line, message):
    with pytest.raises(InputError, match=r"^t\.txt:2: ") as error:
        tbl.parse_templates(f"form\n{line}\n", FEATURES, "t.txt")
    assert message in str(error.value)


def test_combinations_come_shortest_first_and_are_limited():
    names = [f"f{number}" for number in range(35)]
    sizes = [len(template) for template in tbl.combinations(names, 3)]
    assert sizes == [1] * 35 + [2] * 595 + [3] * 6545
    with pytest.raises(PhrasemillError, match="Combine fewer"):
        tbl.combinations(names, 10)


def test_the_preset_is_nltks():
    names = {"Word": "form", "Pos": "class"}
    theirs = {
        frozenset(
            Slot(names[f.PROPERTY_NAME], f.positions[0], f.positions[-1]) for f in t._features
        )
        for t in brill.fntbl37()
    }
    assert set(map(frozenset, tbl.fntbl37())) == theirs
