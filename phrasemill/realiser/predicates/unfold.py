"""The decisions that turn an ordered predicate-argument structure into a sentence.

Training and realising take the same steps. Each asks a `Judge`, with the treebank's answers if
there are any. Sentences advance together, so that the judge is asked in bulk.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

from phrasemill.features import join_features, parse_features
from phrasemill.formats.notation import CATEGORIES
from phrasemill.realiser.predicates.gap_cues import Gap, mark_cues, place_cues
from phrasemill.realiser.predicates.nodes import Node, Truth, in_order, levels
from phrasemill.realiser.predicates.surroundings import NOBODY
from phrasemill.realiser.predicates.word_cues import (
    added_cues,
    agreement_cues,
    form_cues,
    word_cues,
)
from phrasemill.words import Word

# The step that adds the words of each function; "others" adds the rest.
_STEPS = {"PFORM": "marker", "COMP-FORM": "marker", "AUX": "auxiliaries", "COP": "auxiliaries"}
_STEPS |= {"SPEC": "determiner"}
_ADDING = ("auxiliaries", "marker", "determiner", "others")
_AGREEMENT = ("Number", "Person", "Gender")
_AGREES = "?"  # In a form's label, a value that agreement will give.

Cues = list[list[str]]


class Judge(Protocol):
    def classify(self, step: str, cases: Cues, answers: list[str]) -> list[str]:
        """A label for each case."""

    def choose(self, step: str, choices: list[Cues], answers: list[int]) -> list[int]:
        """The best case of each choice."""


def unfold(roots: list[Node], judge: Judge) -> None:
    for level in levels(roots):
        _add_words(level, judge)
    for level in levels(roots):
        _give_forms(level, judge)
    _punctuate(roots, judge)


def _label(words: Iterable[Word], *, tagged: bool = False) -> str:
    return "\n".join(f"{w.pred}\t{w.cat}\t{w.relation}\t{w.tag * tagged}" for w in words)


def _nodes(label: str, head: Node) -> list[Node]:
    nodes = []
    for line in filter(None, label.split("\n")):
        lemma, cat, relation, tag = line.split("\t")
        nodes.append(
            Node(lemma, cat, relation, head=head, is_added=True, relation=relation, tag=tag)
        )
        nodes[-1].items.append(nodes[-1])
    return nodes


def _add_words(level: list[Node], judge: Judge) -> None:
    """Each word's relation and function words, and then their places."""
    level = [node for node in level if not node.is_added]
    cases = [word_cues(node) for node in level]
    relations = judge.classify("relation", cases, [node.truth.word.relation for node in level])
    waiting: list[list[Node]] = [[] for _ in level]
    for node, relation in zip(level, relations, strict=True):
        node.relation = relation
    for step in _ADDING:
        wanted = [_dropped(node, step) for node in level]
        labels = judge.classify(step, cases, [_label(t.word for t in some) for some in wanted])
        for node, case, label, truths, queue in zip(
            level, cases, labels, wanted, waiting, strict=True
        ):
            added = _nodes(label, node)
            for word, truth in zip(added, truths, strict=False):
                word.truth = truth
            queue += added
            node.added[step] = " ".join(word.lemma for word in added)
            case += added_cues(node, step)
    for turn in range(max(map(len, waiting), default=0)):
        _place(
            [
                (n, queue[turn])
                for n, queue in zip(level, waiting, strict=True)
                if turn < len(queue)
            ],
            judge,
        )


def _dropped(node: Node, step: str) -> list[Truth]:
    return [t for t in node.truth.dropped if _STEPS.get(t.word.function, "others") == step]


def _place(pairs: list[tuple[Node, Node]], judge: Judge) -> None:
    choices = [place_cues(word, head) for head, word in pairs]
    answers = [sum(i.truth.place < word.truth.place for i in head.items) for head, word in pairs]
    for (head, word), gap in zip(pairs, judge.choose("place", choices, answers), strict=True):
        word.is_left = gap <= head.items.index(head)
        head.items.insert(gap, word)


def _give_forms(level: list[Node], judge: Judge) -> None:
    """Each word's tag and features, and then the values of those in which it agrees."""
    by_category = defaultdict(list)
    for node in level:
        by_category[node.cat].append(node)
    for cat, nodes in by_category.items():
        cases = [form_cues(node) for node in nodes]
        labels = judge.classify(
            f"form-{cat if cat in CATEGORIES else 'X'}", cases, [_form(node) for node in nodes]
        )
        for node, label in zip(nodes, labels, strict=True):
            node.tag, _, features = label.partition("\t")
            node.features = dict(parse_features(features) if label else node.given)
            node.features |= {name: node.given[name] for name in _AGREEMENT if name in node.given}
    for name in _AGREEMENT:
        nodes = [node for node in level if node.features.get(name) == _AGREES]
        answers = [parse_features(node.truth.word.features).get(name, "") for node in nodes]
        values = judge.classify(name, [agreement_cues(node, name) for node in nodes], answers)
        for node, value in zip(nodes, values, strict=True):
            node.features[name] = value
            if not value:
                del node.features[name]


def _form(node: Node) -> str:
    features = dict(parse_features(node.truth.word.features))
    features |= {name: _AGREES for name in _AGREEMENT if name in features}
    return f"{node.truth.word.tag}\t{join_features(features)}"


def _gaps(root: Node) -> Iterator[Gap]:
    words = in_order(root)
    yield Gap(root, 0, NOBODY, words[0])
    pending, passed = [(root, 0)], 0
    while pending:
        head, at = pending.pop()
        if at:
            yield Gap(head, at, words[passed - 1], words[passed])
        if at + 1 < len(head.items):
            pending.append((head, at + 1))
        if head.items[at] is head:
            passed += 1
        else:
            pending.append((head.items[at], 0))
    yield Gap(root, len(root.items), words[-1], NOBODY)


def _punctuate(roots: list[Node], judge: Judge) -> None:
    """The marks in each gap, from left to right, so that a phrase can end as it began."""
    sentences = [list(_gaps(root)) for root in roots]
    opening: dict[Node, str] = {}  # The marks before each word.
    unclosed: dict[Node, list[str]] = {root: [""] for root in roots}
    chosen: list[tuple[Node, int, str]] = []
    for turn in range(max(map(len, sentences), default=0)):
        sentences = [gaps for gaps in sentences if turn < len(gaps)]
        gaps = [gaps[turn] for gaps in sentences]
        stacks = [unclosed[gaps[0].head] for gaps in sentences]
        cases = [
            mark_cues(gap, opening, stack[-1]) for gap, stack in zip(gaps, stacks, strict=True)
        ]
        wanted = [h.truth.last_marks if r is NOBODY else r.truth.marks for h, _, _, r in gaps]
        labels = judge.classify("marks", cases, [_label(marks, tagged=True) for marks in wanted])
        for (head, at, _, right), label, stack in zip(gaps, labels, stacks, strict=True):
            _note_pairs(label, stack)
            opening[right] = label
            chosen.append((head, at, label))
    for head, at, label in reversed(chosen):
        head.items[at:at] = _nodes(label, head)


def _note_pairs(label: str, unclosed: list[str]) -> None:
    """Keep the stack of brackets and quotes that are still open."""
    for line in filter(None, label.split("\n")):
        mark = line[0]
        category = unicodedata.category(mark)
        if category in ("Pe", "Pf") or mark == unclosed[-1]:
            del unclosed[max(1, len(unclosed) - 1) :]
        elif category in ("Ps", "Pi") or mark == '"':
            unclosed.append(mark)
