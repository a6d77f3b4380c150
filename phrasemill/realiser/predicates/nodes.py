"""A predicate-argument structure as an ordered tree, which grows into a shallow f-structure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from phrasemill.features import join_features, parse_features
from phrasemill.formats.functions import function_of
from phrasemill.fstructure import FIRST, LAST
from phrasemill.words import Sentence, Word


class Truth(NamedTuple):
    """For training: a word of the treebank, with what the input left out around it."""

    word: Word
    place: int = 0
    dropped: Sequence["Truth"] = ()  # Its function words.
    marks: Sequence[Word] = ()  # The punctuation just before it.
    last_marks: Sequence[Word] = ()  # Of a root: the punctuation that ends the sentence.


UNKNOWN = Truth(Word(""))
_MARKERS = {"ADP": "PFORM", "SCONJ": "COMP-FORM", "PART": "COMP-FORM", "CCONJ": "COORD-FORM"}


@dataclass(eq=False, slots=True)
class Node:
    lemma: str
    cat: str
    label: str  # The input's label, or the relation of a word that was added.
    given: dict[str, str] = field(default_factory=dict)  # The input's features.
    head: "Node | None" = None
    items: list["Node"] = field(default_factory=list)  # Itself and its dependents, in order.
    is_added: bool = False
    is_left: bool = False  # Of its head.
    size: int = 1  # In input words.
    implied: str = ""  # The label of any argument that no word expresses.
    added: dict[str, str] = field(default_factory=dict)  # Lemmas, by the step that chose them.
    relation: str = ""
    tag: str = ""
    features: dict[str, str] = field(default_factory=dict)
    truth: Truth = UNKNOWN

    def dependents(self) -> list["Node"]:
        return [item for item in self.items if item is not self]


def is_implied(word: Word) -> bool:
    return word.pred == "_" and word.cat == "PRON" and word.head >= 0


def spoken(sentence: Sentence) -> tuple[Sentence, list[int]]:
    """The sentence as it is ordered, and the rows that it keeps.

    An argument that no word expresses becomes its head's tag, and a function word that the input
    kept has its usual function.
    """
    heads = {word.head for word in sentence.words}
    words = [replace(word, tag="") for word in sentence.words]
    rows = []
    for row, word in enumerate(words):
        if is_implied(word) and row not in heads:
            words[word.head].tag = word.relation
        else:
            rows.append(row)
    moved = {-1: -1} | {row: number for number, row in enumerate(rows)}
    for word in words:
        word.head = moved[word.head]
        if word.relation == "a2inv":
            word.function = _MARKERS.get(word.cat, word.function)
        elif word.relation == "a1inv" and word.cat == "DET":
            word.function = "SPEC"
    return Sentence([words[row] for row in rows]), rows


def grow(words: list[Word], places: Sequence[int], truths: Sequence[Truth] = ()) -> Node:
    """The root of a sentence whose words come in the order of these places."""
    nodes = [Node(w.pred, w.cat, w.relation, dict(parse_features(w.features))) for w in words]
    for row in sorted(range(len(words)), key=places.__getitem__):
        node, word = nodes[row], words[row]
        node.truth = truths[row] if truths else UNKNOWN
        node.implied = word.tag
        node.items.append(node)
        if word.head < 0:
            root = node
        else:
            node.head, node.is_left = nodes[word.head], places[row] < places[word.head]
            node.head.items.append(node)
    for level in reversed(levels([root])):
        for node in level:
            node.size += sum(dependent.size for dependent in node.dependents())
    return root


def levels(roots: list[Node]) -> list[list[Node]]:
    """The nodes at each depth."""
    found = [roots]
    while below := [dependent for node in found[-1] for dependent in node.dependents()]:
        found.append(below)
    return found


def in_order(root: Node) -> list[Node]:
    words, pending = [], [(root, False)]
    while pending:
        node, is_word = pending.pop()
        if is_word:
            words.append(node)
        else:
            pending += [(item, item is node) for item in reversed(node.items)]
    return words


def to_sentence(root: Node) -> Sentence:
    """A shallow f-structure, with every word's position fixed."""
    rows = {node: row for row, node in enumerate(in_order(root))}
    words = []
    for node, row in rows.items():
        head = -1 if node.head is None else rows[node.head]
        position = 0 if head < 0 else row - head + (FIRST if row < head else LAST)
        texts = (node.relation, node.cat, node.tag, join_features(node.features), "")
        words.append(Word(node.lemma, function_of(node.relation), *texts, head, 0, position))
    return Sentence(words)
