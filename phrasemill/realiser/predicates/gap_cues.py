"""The cues for a gap among a head's items: as a function word's place, and for its marks."""

from typing import NamedTuple

from phrasemill.features import join_features
from phrasemill.realiser.predicates.nodes import Node
from phrasemill.realiser.predicates.surroundings import (
    NOBODY,
    REACH,
    conjuncts_of,
    edge,
    shape_of,
    size_of,
    subjects_of,
)


class Gap(NamedTuple):
    """Between two words. At either end of the sentence, the missing one is NOBODY."""

    head: Node  # The lowest that spans it.
    at: int  # Among that head's items.
    left: Node
    right: Node


def place_cues(word: Node, head: Node) -> list[list[str]]:
    """Each place that a function word could take."""
    names = ["^", *("*" if item is head else item.relation for item in head.items), "$"]
    items, own = [NOBODY, *head.items, NOBODY], head.items.index(head)
    asks, keys = head.given.get("ClauseType"), (word.relation, f"{word.relation} {word.lemma}")
    places = []
    for at in range(len(head.items) + 1):
        before, after, is_left = items[at], items[at + 1], at <= own
        cues = [
            f"side {is_left}",
            f"side role {is_left} {head.relation} {head.is_left} {asks}",
            f"before {names[at]} {is_left}",
            f"after {names[at + 1]} {is_left}",
            f"between {names[at]} {names[at + 1]}",
            f"asks {names[at]} {names[at + 1]} {asks}",
            f"before lemma {before.lemma.lower()} {is_left}",
            f"after lemma {after.lemma.lower()} {is_left}",
            f"before kind {names[at]} {before.cat} {head.cat} {is_left}",
            f"after kind {names[at + 1]} {after.cat} {head.cat} {is_left}",
            *(f"earlier {name} {is_left}" for name in sorted(set(names[1 : at + 1]))),
            *(f"later {name} {is_left}" for name in sorted(set(names[at + 1 : -1]))),
        ]
        places.append([f"{key} {cue}" for key in keys for cue in cues])
    return places


def mark_cues(gap: Gap, opening: dict[Node, str], unclosed: str) -> list[str]:
    """`opening` has the marks before each earlier word; `unclosed` is the open bracket or quote."""
    head, at, left, right = gap
    before, after = [NOBODY, *head.items, NOBODY][at : at + 2]
    earlier, later = ("*" if item is head else item.relation for item in (before, after))
    starts = [item is not head and item.items[0].lemma.lower() for item in (before, after)]
    is_left, pair = at <= head.items.index(head), f"{earlier} {later}"
    outer, name = (before, earlier) if is_left or after is NOBODY else (after, later)
    kind = f"{name} {is_left}"
    cues = [
        f"pair {pair} {is_left}",
        f"pair head {pair} {head.cat} {head.relation}",
        f"pair cats {pair} {before.cat} {after.cat}",
        f"head {head.lemma.lower()} {kind}",
        f"given {join_features(outer.given)} {kind}",
        f"first {at == 1} {kind} {head.relation}",
        f"conjuncts {min(conjuncts_of(head), 3)} {pair} {right.cat}",
        f"left {left.lemma.lower()}",
        f"right {right.lemma.lower()}",
        f"left kind {left.lemma.lower()} {kind}",
        f"right kind {right.lemma.lower()} {kind}",
        f"words {left.lemma.lower()} {right.lemma.lower()}",
        f"tags {left.tag or left.cat} {right.tag or right.cat} {kind}",
        f"shapes {shape_of(left)} {shape_of(right)} {kind}",
        f"before {earlier} {before.cat} {is_left}",
        f"before lemma {before.lemma.lower()} {pair}",
        f"before start {starts[0]} {earlier} {is_left}",
        f"before size {size_of(before)} {pair}",
        f"after {later} {after.cat} {is_left}",
        f"after lemma {after.lemma.lower()} {later}",
        f"after start {starts[1]} {later} {head.cat}",
        f"after size {size_of(after)} {later} {is_left}",
        f"after relation {after.items[0].relation} {pair} {after.cat}",
        f"after type {after is not head and after.given.get('ClauseType')} {later}",
        f"after subject {bool(subjects_of(after))} {later} {right.cat}",
        f"last {opening.get(head if before is head else edge(before, 0))} {pair}",
        f"unclosed {unclosed}",
        f"unclosed later {unclosed} {later}",
    ]
    if NOBODY in (before, after):
        end = f"{before is NOBODY} {head.given.get('ClauseType')}"
        cues += (
            f"end {end}",
            f"end size {end} {size_of(head)} {head.cat}",
            f"end type unclosed {end} {unclosed}",
            f"end unclosed {before is NOBODY} {unclosed}",
        )
    for phrase in _ending_here(head, before, after):
        marks = opening.get(edge(phrase, 0))
        cues += (
            f"closes {marks}",
            f"closes role {marks} {phrase.relation}",
            f"closes pair {marks} {phrase.relation} {later}",
            f"closes type {phrase.given.get('ClauseType')} {phrase.relation}",
        )
    return cues


def _ending_here(head: Node, phrase: Node, after: Node) -> list[Node]:
    phrases = [head] if after is NOBODY else []
    while phrase not in (head, NOBODY) and len(phrases) < REACH:
        phrases.append(phrase)
        phrase = NOBODY if phrase.items[-1] is phrase else phrase.items[-1]
    return phrases
