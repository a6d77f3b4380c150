"""The cues for a word's relation and function words, its form, and its agreement."""

from phrasemill.features import join_features
from phrasemill.realiser.predicates.nodes import Node
from phrasemill.realiser.predicates.surroundings import (
    NOBODY,
    REACH,
    conjuncts_of,
    controller,
    edge,
    kind_of,
    lemmas_of,
    neighbours,
    shape_of,
    size_of,
    subjects_of,
)


def word_cues(node: Node) -> list[str]:
    """Once its head has its function words."""
    role = f"{kind_of(node)} {node.is_left}"
    setting = f"{role} {(node.head or NOBODY).cat}"
    return _own(node, role, setting) + _above(node, role, setting) + _below(node, role, setting)


def _own(node: Node, role: str, setting: str) -> list[str]:
    lemma, given = node.lemma.lower(), join_features(node.given)
    return [
        f"role {role}",
        f"setting {setting}",
        f"lemma {lemma}",
        f"lemma role {lemma} {role}",
        f"lemma setting {lemma} {setting}",
        f"lemma given {lemma} {given} {node.label}",
        f"ending {lemma[-3:]} {node.cat}",
        f"short ending {lemma[-2:]} {role}",
        f"shape {shape_of(node)} {setting}",
        f"size {size_of(node)} {setting}",
        f"given {given} {node.cat}",
        f"given setting {given} {setting}",
        f"implied {node.implied} {role}",
        *(f"feature {name} {value} {node.cat}" for name, value in sorted(node.given.items())),
    ]


def _above(node: Node, role: str, setting: str) -> list[str]:
    head, (before, after) = node.head or NOBODY, neighbours(node)
    lemma, governor, shape = node.lemma.lower(), head.lemma.lower(), shape_of(node)
    definite, marker = node.given.get("Definite"), head.added.get("marker")
    names = {head: "*", node: "@"}
    frame = " ".join(names.get(item, item.label) for item in head.items if not item.is_added)
    follows = before is head
    twin = head if node.label == "list" else NOBODY if follows else before
    particle = next((item.lemma for item in head.dependents() if item.label == "name"), "")
    return [
        f"governor {governor}",
        f"governor role {governor} {role}",
        f"governor label {governor} {node.label} {node.is_left} {follows}",
        f"governor definite {governor} {role} {definite}",
        f"governor shape {governor} {kind_of(node)} {shape}",
        f"governor frame {governor} {frame}",
        f"governor stem {governor[:5]} {node.label} {node.is_left}",
        f"governor ending {governor[-3:]} {setting}",
        f"governor short ending {governor[-2:]} {setting} {follows}",
        f"both {governor} {lemma}",
        f"head given {join_features(head.given)} {setting}",
        f"head role {kind_of(head)} {head.is_left} {role}",
        f"head shape {shape_of(head)} {shape} {role}",
        f"head marker {marker} {setting}",
        f"head marker word {marker} {governor} {node.label}",
        f"head auxiliaries {head.added.get('auxiliaries')} {setting}",
        f"head particle {particle} {setting}",
        f"head frame {frame} {node.cat} {head.cat}",
        f"above {(head.head or NOBODY).lemma.lower()} {head.label} {node.label}",
        f"before {names.get(before, kind_of(before))} {setting}",
        f"after {names.get(after, kind_of(after))} {setting}",
        f"previous {(head if follows else edge(before, -1)).lemma.lower()} {node.label}",
        f"twin {twin.added.get('marker')} {twin.label} {twin.cat == node.cat} {node.label}",
        f"lemma definite {lemma} {definite} {head.cat} {follows}",
    ]


def _below(node: Node, role: str, setting: str) -> list[str]:
    below = node.dependents()
    frame = " ".join("*" if item is node else item.label for item in node.items)
    clause = f"{[node.given.get(n) for n in ('Tense', 'Aspect', 'Mood')]} {node.cat == 'VERB'}"
    fronted = [item.label for item in below if item.is_left and item.label[-1:].isdigit()]
    name = next((item.lemma.lower() for item in reversed(below) if item.label == "name"), "")
    cues = [
        f"frame {frame} {node.cat}",
        f"frame role {frame} {role}",
        f"lemma frame {node.lemma.lower()} {frame}",
        f"first {edge(node, 0).lemma.lower()} {node.label}",
        f"first kind {node.items[0] is not node and kind_of(node.items[0])} {setting}",
        f"name {name} {shape_of(node)} {(node.head or NOBODY).cat}",
        f"clause {clause}",
        f"clause fronted {clause} {fronted}",
        f"clause role {clause} {role} {fronted}",
    ]
    for item in below:
        cues += (
            f"below {kind_of(item)} {item.is_left} {node.cat}",
            f"below setting {kind_of(item)} {item.is_left} {setting}",
            f"below lemma {item.lemma.lower()} {item.label} {item.is_left}",
        )
        if item.size == 1 and item.label.endswith("inv"):
            cues.append(f"below lemma role {item.lemma.lower()} {role}")
    return cues


def added_cues(node: Node, step: str) -> list[str]:
    """What one step added to a word, for the later steps."""
    words = f"{step} {node.added[step]}"
    return [
        f"added {words} {kind_of(node)} {node.is_left}",
        f"added given {words} {join_features(node.given)}",
    ]


def form_cues(node: Node) -> list[str]:
    """Once every word is in place, and its head has its form."""
    head, after = node.head or NOBODY, neighbours(node)[1]
    lemma, governor, role = node.lemma.lower(), head.lemma.lower(), f"{node.relation} {node.cat}"
    given, head_given = join_features(node.given), join_features(head.given)
    form = f"{head.tag} {[head.features.get(name) for name in ('VerbForm', 'Tense', 'Mood')]}"
    number, helpers = head.features.get("Number"), node.added.get("auxiliaries")
    markers = lemmas_of(node.dependents(), "mark", "case")
    clause = f"{head.relation} {lemmas_of(head.dependents(), 'mark')}"
    verbs = [item for item in head.items if item.relation.startswith(("aux", "cop"))]
    chain = " ".join("@" if item is node else item.lemma for item in verbs)
    predicate = head if node.is_added else node
    subject, tense = controller(predicate), predicate.given.get("Tense")
    person = f"{subject.given.get('Number')} {subject.given.get('Person')} {subject is NOBODY}"
    person += f" {conjuncts_of(subject) > 0}"
    above = (head.head or NOBODY).lemma.lower()
    following = head if after is head else edge(after, 0)
    cues = [
        f"lemma {lemma}",
        f"role {role} {node.is_left}",
        f"lemma role {lemma} {role}",
        f"given {given}",
        f"given role {given} {role}",
        f"lemma given {lemma} {given}",
        f"ending {lemma[-3:]}",
        f"shape {shape_of(node)}",
        f"markers {markers} {given}",
        f"markers role {markers} {role}",
        f"markers lemma {markers} {lemma}",
        f"helpers {helpers}",
        f"helpers given {helpers} {given}",
        f"helpers chain {helpers} {chain} {given}",
        f"head form {form} {role}",
        f"head form given {form} {role} {given} {helpers}",
        f"head number {lemma} {number}",
        f"next letter {following.lemma[:1].lower()} {lemma} {number}",
        f"governor {governor} {role}",
        f"governor markers {governor} {role} {markers}",
        f"subject {person} {tense} {helpers}",
        f"subject lemma {subject.lemma.lower()} {tense}",
        f"subject given {person} {given}",
        f"has subject {bool(subjects_of(node))} {tense} {helpers}",
        f"clause {clause} {above} {node.is_added}",
        *(f"below {item.relation} {item.is_left} {tense}" for item in node.dependents()),
    ]
    if node.is_added:
        cues += (
            f"chain {chain}",
            f"chain given {chain} {head_given}",
            f"chain tense {chain} {tense}",
            f"chain subject {chain} {tense} {person}",
            f"chain clause {chain} {clause}",
            f"head given {lemma} {head_given}",
            f"above {above} {head.relation}",
        )
    return cues


def agreement_cues(node: Node, name: str) -> list[str]:
    """The value of one feature on each word that this one might agree with."""

    def value(other: Node) -> str | None:
        return other.given.get(name) or other.features.get(name)

    head = node.head or NOBODY
    subject = controller(head if node.relation.startswith(("aux", "cop")) else node)
    role = f"{node.relation} {node.cat} {node.features.get('VerbForm')}"
    counters = [i for i in head.dependents() if i.cat in ("NUM", "DET") and i is not node]
    return [
        f"role {role}",
        f"lemma {node.lemma.lower()}",
        f"given {join_features(node.given)} {role}",
        f"head {value(head)}",
        f"head role {value(head)} {role}",
        f"head cat {value(head)} {head.cat} {node.relation}",
        f"governor {head.lemma.lower()} {value(head)}",
        f"subject {value(subject)} {role}",
        f"subject lemma {value(subject)} {subject.lemma.lower()}",
        f"subject helpers {value(subject)} {node.added.get('auxiliaries')} {node.cat}",
        f"subject joined {value(subject)} {conjuncts_of(subject) > 0} {role}",
        f"subject cat {value(subject)} {subject.cat} {role}",
        f"both {value(head)} {value(subject)} {role}",
        f"above {value(head.head or NOBODY)} {head.relation} {value(head)} {role}",
        *(f"below {i.relation} {value(i) or i.lemma.lower()}" for i in node.dependents()),
        *(f"beside {i.relation} {value(i) or i.lemma.lower()}" for i in counters[:REACH]),
    ]
