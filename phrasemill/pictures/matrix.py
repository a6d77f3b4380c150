"""An f-structure as the rows of an attribute-value matrix."""

from collections import defaultdict
from typing import NamedTuple

from phrasemill.features import parse_features
from phrasemill.formats.notation import SEQUENCES, SMALL_WORDS, SPECIFIERS
from phrasemill.fstructure import FIRST, LAST
from phrasemill.words import Sentence, Word

MAX_DEPTH = 20

# Functions stand in this order, which tells nothing of the sentence's. Others follow them.
_FUNCTIONS = (
    *("SPEC", *SPECIFIERS, "MOD", "FOCUS", "TOPIC", "SUBJ", "OBJ", "OBJ2", "OBL", "OBL-AG"),
    *("PREDLINK", "COMP", "XCOMP", "COORD", "ADJUNCT", "APP", "RELMOD"),
)
_RANKS = {function: rank for rank, function in enumerate(_FUNCTIONS)}


class Atom(NamedTuple):
    text: str
    notes: str = ""
    is_word: bool = False
    label: int = 0  # Alone, it stands for the matrix that has the same label.


class Row(NamedTuple):
    attribute: str
    values: "list[Atom | Matrix]"  # Several are a set, or a list if their order is given.
    is_ordered: bool = False


class Matrix(NamedTuple):
    rows: list[Row]
    label: int = 0  # From 1, if the value is shared.


def matrix_of(sentence: Sentence) -> Matrix:
    return _Builder(sentence).build()


class _Builder:
    def __init__(self, sentence: Sentence) -> None:
        self._words, self._shared = sentence.words, defaultdict(list)
        self._labels: dict[int, int] = {}
        for value, head, function in sentence.shared:
            label = self._labels.setdefault(value, len(self._labels) + 1)
            self._shared[head].append((function, label))
        self._below = defaultdict(list)
        for row, word in sorted(enumerate(self._words), key=lambda entry: _by_content(entry[1])):
            self._below[word.head].append(row)

    def build(self) -> Matrix:
        return self._matrix(self._below[-1][0], 1) if self._words else Matrix([])

    def _matrix(self, row: int, depth: int) -> Matrix:
        members: dict[str, list[Atom | Matrix]] = defaultdict(list)
        for dependent in self._below[row]:
            members[self._words[dependent].function].append(self._value(dependent, depth + 1))
        for function, label in self._shared[row]:
            members[function].append(Atom("", label=label))
        functions = sorted(members, key=lambda name: (_RANKS.get(name, len(_RANKS)), name))
        rows = [Row(name, members[name], name in SEQUENCES) for name in functions]
        return Matrix(_own_rows(self._words[row]) + rows, self._labels.get(row, 0))

    def _value(self, row: int, depth: int) -> Atom | Matrix:
        word = self._words[row]
        is_alone = not (self._below[row] or row in self._shared or row in self._labels)
        if is_alone and word.function in (*SMALL_WORDS, "AUX", "COP", "PUNCT"):
            return Atom(word.pred, _notes(word), is_word=True)
        if depth <= MAX_DEPTH:
            return self._matrix(row, depth)
        hidden = [row]
        for each in hidden:
            hidden += self._below[each]
        return Atom("…", f"{len(hidden):,} more past {MAX_DEPTH} levels")


def _by_content(word: Word) -> tuple[int | str, ...]:
    return word.hint, word.position, word.relation, word.pred, word.features


def _own_rows(word: Word) -> list[Row]:
    """A treebank's labels are many, and trail the PRED. The notation's each have a row."""
    is_typed = not word.relation
    if word.form and word.form == word.pred:
        rows = [Row("TEXT", [Atom(word.form, is_word=True)])]
    else:
        name = "PFORM" if is_typed and word.cat == "ADP" else "PRED"
        rows = [Row(name, [Atom(word.pred, _notes(word), is_word=True)])] * bool(word.pred)
        rows += [Row("FORM", [Atom(word.form, is_word=True)])] * bool(word.form)
    if is_typed:
        pairs = list(parse_features(word.features).items())
        pairs += [("CAT", word.cat)] * (word.cat not in ("", "ADP"))
        rows += [Row(name, [Atom(value)]) for name, value in pairs]
    if word.position:
        place = {FIRST: "first", LAST: "last"}.get(word.position, str(word.position))
        rows.append(Row("POSITION", [Atom(place)]))
    return rows


def _notes(word: Word) -> str:
    if not word.relation:
        return ""
    labels = dict.fromkeys([word.relation, word.cat, word.tag, *word.features.split("|")])
    return " ".join(filter(None, labels))
