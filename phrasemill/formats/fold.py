"""Folds a treebank's sentences into deep f-structures, as a user might have typed them.

Auxiliaries, negation and the final stop become features; prepositions, complementisers and
conjunctions become small words; tags, agreement and all other punctuation are left out.
"""

from collections.abc import Callable
from typing import NamedTuple

from phrasemill.errors import InputError
from phrasemill.features import join_features, parse_features
from phrasemill.formats import notation
from phrasemill.formats.sr19_deep import is_predicate
from phrasemill.formats.written_tree import (
    INFINITIVES,
    MODALS,
    SUPPORTS,
    WrittenTree,
    clause_type,
    verb_form,
)
from phrasemill.fstructure import Batch, Reject
from phrasemill.realiser.complete.agreement import VALUES
from phrasemill.realiser.complete.categories import CLAUSAL
from phrasemill.realiser.complete.grammar import HYPHEN
from phrasemill.words import Sentence, Word, pack, unpack

_SPECIFIERS = {"det": "DET", "det:predet": "QUANT", "nummod": "NUMBER", "nmod:poss": "POSS"}
_SPECIFIERS["det:poss"] = "POSS"
_NOMINAL = ("det", "amod", "nmod", "compound", "case", "acl", "nummod", "appos", "conj", "clf")
_RUN_ON = ("parataxis", "list")  # Sentences that follow one another are conjuncts.
_SINGLE = frozenset((*notation.ARGUMENTS, *notation.SPECIFIERS))
_DEGREES = {"Cmp": "comparative", "Sup": "superlative"}


class Folded(NamedTuple):
    """A deep sentence, and for each of its rows the treebank's word that it came from."""

    sentence: Sentence
    sources: list[int]
    outermost: list[bool]  # Whether the row stands for that word's whole phrase.


class Folder(WrittenTree):
    """Folds one sentence."""

    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        self.folded = Folded(Sentence([], True), [], [])
        self.deep = self.folded.sentence.words

    def fold(self) -> Folded:
        root = self.below[-1][0]
        self._phrase(root, "ROOT", -1, 1)
        stops = [row for row in self.below[root] if self.kind[row] == "punct"]
        kinds = {clause_type(self.words[row].pred) for row in stops[-2:]} - {"decl"}
        marked = self.deep[0]
        if kinds and not marked.pred:  # The stop speaks of the last of several sentences.
            members = [word for word in self.deep if word.head == 0 and word.function == "COORD"]
            marked = members[-1] if "TENSE" in members[-1].features else marked
        says = parse_features(marked.features)
        if kinds and "CLAUSE-TYPE" not in says:
            marked.features = join_features(says | {"CLAUSE-TYPE": max(kinds)})
        return self.folded

    def _add(self, source: int, pred: str, function: str, head: int, cat: str = "") -> int:
        self.deep.append(Word(pred, function, "", cat, "", "", "", head))
        self.folded.sources.append(source)
        self.folded.outermost.append(False)
        return len(self.deep) - 1

    def _split(self, rows: list[int], test: Callable[[int], bool]) -> tuple[list[int], list[int]]:
        chosen = [row for row in rows if test(row)]
        return chosen, [row for row in rows if row not in chosen] if chosen else rows

    def _phrase(self, row: int, function: str, head: int, depth: int) -> int:
        at = self._layer(row, self.dependents(row), function, head, depth)
        self.folded.outermost[at] = True
        return at

    def _layer(self, row: int, rest: list[int], function: str, head: int, depth: int) -> int:
        """Peel a coordination, a copula or a preposition off a word, from the outside in."""
        if depth >= notation.MAX_DEPTH or len(rest) > notation.MAX_MEMBERS:
            raise RecursionError
        kinds = {self.kind[below] for below in rest}
        if not kinds.isdisjoint(_RUN_ON):
            last = max(
                self.place[r] for r in (row, *rest) if r == row or self.kind[r] not in _RUN_ON
            )
            members, own = self._split(rest, lambda below: self.place[below] > last)
            if members and function == "ROOT":
                return self._coordination(row, own, members, function, head, depth + 1)
        if "conj" in kinds:
            members, own = self._split(rest, lambda below: self.kind[below] == "conj")
            if "cop" in kinds:
                whole = any(self._is_clause(member) for member in members)
            else:
                whole = "case" not in kinds or any(self.has(member, "case") for member in members)
            if whole:
                return self._coordination(row, own, members, function, head, depth + 1)
        if "cop" in kinds:
            return self._copula(row, rest, function, head, depth + 1)
        if "case" in kinds:
            side = next(self.place[r] < self.place[row] for r in rest if self.kind[r] == "case")
            markers, rest = self._split(
                rest, lambda r: self.kind[r] == "case" and (self.place[r] < self.place[row]) == side
            )
            if function in ("POSS", "OBL-AG"):  # These functions imply their marker.
                return self._layer(row, rest, function, head, depth)
            at = self._add(row, self.lemma(*markers), function, head, "ADP")
            outside, rest = self._split(rest, lambda below: self._precedes(below, markers[0], row))
            self._layer(row, rest, "OBJ", at, depth + 1)
            outside += [below for marker in markers for below in self.dependents(marker)]
            self._fill(at, row, outside, {}, depth + 1)
            return at
        return self._word(row, rest, function, head, depth + 1)

    def _is_clause(self, row: int) -> bool:
        return self.words[row].cat in ("VERB", "AUX") or self.has(row, "cop", "nsubj")

    def _precedes(self, row: int, marker: int, word: int) -> bool:
        """Whether a modifier has scope over the marker of its word: just before noon."""
        return self.place[row] < self.place[marker] < self.place[word]

    def _coordination(
        self, row: int, own: list[int], members: list[int], function: str, head: int, depth: int
    ) -> int:
        at = self._add(row, "", function, head)
        opening, own = self._split(own, lambda r: self.words[r].relation == "cc:preconj")
        if opening:
            self._add(opening[0], self.lemma(*opening), "PRECOORD-FORM", at)
        first, last = self.place[row], self.place[members[0]]
        shared, own = self._split(own, lambda r: self.place[r] > last and self.kind[r] != "cc")
        links, own = self._split(own, lambda r: self.kind[r] == "cc" and self.place[r] > first)
        self.deep[self._layer(row, own, "COORD", at, depth)].hint = 1
        for number, member in enumerate(members, 2):
            rest = self.dependents(member)
            if member == members[-1]:
                final, rest = self._split(rest, lambda below: self.kind[below] == "cc")
                final = final or links[-1:]
                pred = self.lemma(*final) if final else ""
                self._add(final[0] if final else member, pred, "COORD-FORM", at)
            inner = self._layer(member, rest, "COORD", at, depth)
            self.deep[inner].hint, self.folded.outermost[inner] = number, True
        self._fill(at, row, shared, {}, depth)
        return at

    def _copula(self, row: int, rest: list[int], function: str, head: int, depth: int) -> int:
        copula, *others = [below for below in rest if self.kind[below] == "cop"]
        nested = bool(others) or self.words[row].cat == "VERB"
        gradable = self.words[row].cat in ("ADJ", "ADV")
        middle, own = self.place[copula], self.place[row]

        def in_predicate(below: int) -> bool:
            kind, place = self.kind[below], self.place[below]
            if nested or kind in _NOMINAL:
                return kind in _NOMINAL or place > middle
            if kind == "advmod" and (middle < place < own or own == place + 1):
                return not self.negates(below) and (gradable or self.has(row, "case"))
            return gradable and kind in ("obl", "xcomp", "ccomp") and place > max(middle, own)

        inner, outer = self._split(rest, in_predicate)
        at = self._add(copula, self.words[copula].pred, function, head)
        self._layer(row, inner, "PREDLINK", at, depth)
        self._verb(at, copula, [below for below in outer if below != copula], depth)
        return at

    def _word(self, row: int, rest: list[int], function: str, head: int, depth: int) -> int:
        word, features = self.words[row], parse_features(self.words[row].features)
        at = self._add(row, self.lemma(row), function, head)
        is_compound = word.pred != self.deep[at].pred and HYPHEN in self.deep[at].pred
        if word.cat in ("VERB", "AUX") and not is_compound:
            self._verb(at, row, rest, depth)
            return at
        says = {}
        if word.cat == "PRON" and _is_personal(features, function):
            self.deep[at].pred = "pro"
            says = _person(features)
        elif word.cat in ("NOUN", "PROPN", "PRON") and features.get("Number") == "Plur":
            says = {} if "Abbr" in features or "." in word.pred else {"NUM": "pl"}
        elif word.cat in ("NOUN", "PROPN") and self.has(row, "nummod"):
            says = {"NUM": "sg"}
        elif features.get("Degree") in _DEGREES and not is_compound:
            says = {"DEGREE": _DEGREES[features["Degree"]]}
        taken = self._fill(at, row, rest, says, depth)
        if self.deep[at].function == "XCOMP":
            self.deep[at].function = "PREDLINK"
        elif word.pred == "pro" or not CLAUSAL.isdisjoint(taken) or "COMP-FORM" in taken:
            self.deep[at].cat = word.cat if word.cat in notation.CATEGORIES else "X"
        return at

    def _verb(self, at: int, row: int, rest: list[int], depth: int) -> None:
        auxiliaries, rest = self._split(rest, lambda below: self.kind[below].startswith("aux"))
        chain = [*auxiliaries, row]
        forms = [verb_form(self.words[link]) for link in chain]
        says, modals = {}, []
        if forms[0] == "imp":
            says["CLAUSE-TYPE"] = "imp"
        elif forms[0] in ("pres", "past", "fut"):
            says["TENSE"] = forms[0]
        elif forms[0] in ("ing", "part", "pass"):
            says["PROG" if forms[0] == "ing" else "PASSIVE"] = "true"
        for link, governed in zip(auxiliaries, forms[1:], strict=True):
            word = self.words[link]
            if word.relation.endswith("pass") or governed == "pass":
                says["PASSIVE"] = "true"
            elif self.is_future(link):
                says["TENSE"] = "fut"
            elif governed in ("part", "ing") and word.pred not in MODALS:
                says["PERF" if governed == "part" else "PROG"] = "true"
            elif word.pred not in SUPPORTS:
                modals.append(word.pred)
        if modals:
            self._add(auxiliaries[0], " ".join(modals), "MODAL", at)
            says = {name: value for name, value in says.items() if value not in ("pres", "imp")}
        if "TENSE" in says:
            says.pop("CLAUSE-TYPE", None)
        if parse_features(self.words[row].features).get("Polarity") == "Neg":
            says["NEG"] = "true"
        subjects = [self.place[below] for below in rest if self.words[below].function == "SUBJ"]
        function = self.deep[at].function
        if "TENSE" in says and not subjects and self.kind[row] != "conj" and function != "RELMOD":
            says |= _person(parse_features(self.words[chain[0]].features))
        last = self.words[row].head if self.kind[row] == "cop" else row
        is_main = function == "ROOT" or (function == "COORD" and self.deep[at].head == 0)
        if is_main and subjects and self.place[chain[0]] < subjects[0] < self.place[last]:
            says.setdefault("CLAUSE-TYPE", "int")  # An inverted clause asks, whatever its stop.
        taken = self._fill(at, row, rest, says, depth)
        evident = says.keys() - {"NEG"} or modals or not CLAUSAL.isdisjoint(taken)
        if not evident and self.deep[at].function != "XCOMP":
            self.deep[at].cat = "VERB"
        if self.words[row].cat == "AUX" and self.kind[row] != "cop":
            self.deep[at].cat = "AUX"  # It stands for a verb that is left unsaid.

    def _fill(
        self, at: int, row: int, rest: list[int], says: dict[str, str], depth: int
    ) -> set[str]:
        """Give a deep word its features and dependents. Returns the functions that they took."""
        functions = [self.words[below].function for below in rest]
        small: dict[str, list[int]] = {}
        taken: set[str] = set()
        compound = 0
        for below, function in zip(rest, functions, strict=True):
            if function in notation.SMALL_WORDS and not self.dependents(below):
                if function == "COMP-FORM" and self._is_preposition(below, says):
                    function = "PFORM"
                small.setdefault(function, []).append(below)
            elif "NEG" not in says and self.negates(below):
                says["NEG"] = "true"
            else:
                function = self._function(below, function, functions, rest)
                function = "ADJUNCT" if function in taken and function in _SINGLE else function
                if function == "XCOMP" and "PREDLINK" in taken:
                    function = "XCOMP" if self._is_clause(below) else "ADJUNCT"
                added = self.deep[self._phrase(below, function, at, depth)]
                if function == "MOD":
                    added.hint = compound = compound + 1
                taken.add(added.function)
        for function, rows in small.items():
            if function == "COMP-FORM":
                rows = self._complementisers(rows, self.deep[at].function, "SUBJ" in taken)
            if rows and (self.deep[at].pred or function != "COORD-FORM"):
                self._add(rows[0], self.lemma(*rows), function, at)
                taken.add(function)
        self.deep[at].features = join_features(says) if says else ""
        return taken

    def _is_preposition(self, marker: int, says: dict[str, str]) -> bool:
        """Whether a clause's marker only looks like an infinitive's: prior to leaving."""
        last = self.lemma(marker).rpartition(" ")[2]
        return "PROG" in says and last in INFINITIVES and self.words[marker].cat != "PART"

    def _complementisers(self, rows: list[int], function: str, has_subject: bool) -> list[int]:
        """An infinitive's own marker is implied in an XCOMP, and after "for him"."""
        implied = function == "XCOMP" if len(rows) == 1 else has_subject
        return [row for row in rows if not (implied and self.words[row].cat == "PART")]

    def _function(self, row: int, function: str, functions: list[str], rest: list[int]) -> str:
        kind, relation = self.kind[row], self.words[row].relation
        if function == "SPEC":
            return _SPECIFIERS.get(relation) or _SPECIFIERS.get(kind, "ADJUNCT")
        if function == "SUBJ" and kind != "expl" and any(self.kind[r] == "expl" for r in rest):
            return "COMP" if kind == "csubj" else "OBJ"
        if function == "COMP" and self.place[row] < self.place[self.words[row].head]:
            return "TOPIC"  # It is late, he said.
        if function == "OBJ2" or (function == "OBJ" and "OBJ2" in functions):
            return "OBJ" if function == "OBJ2" else "OBJ2"  # OBJ is the first object.
        if function in ("MOD", "RELMOD", "APP") or function in notation.ARGUMENTS:
            return function
        return "RELMOD" if relation == "advcl:relcl" else "ADJUNCT"


def _person(features: dict[str, str]) -> dict[str, str]:
    named = {"PERS": "Person", "NUM": "Number", "GEND": "Gender"}
    says = {name: features.get(named[name], "") for name in named}
    says = {name: VALUES.get(value, value) for name, value in says.items()}
    return {name: value for name, value in says.items() if value in notation.FEATURES[name]}


def _is_personal(features: dict[str, str], function: str) -> bool:
    """Whether person, number and gender say all that there is to say of a pronoun."""
    if features.get("PronType") != "Prs" or "Reflex" in features or "Person" not in features:
        return False
    told = features["Person"] != "3" or "Gender" in features or features.get("Number") == "Plur"
    return told and ("Poss" in features) == (function == "POSS")


def fold(batch: Batch, path: str = "the treebank") -> Batch:
    """Every sentence as a deep one, with no references. Those already deep stay as they are."""
    sentences, rejects = unpack(batch), list(batch.rejects)
    for number, sentence in enumerate(sentences):
        if sentence.words and (is_predicate(sentence) or not (sentence.deep or sentence.written)):
            cause = "only sentences with their word order can be folded"
            raise InputError(path, None, cause, "Give the treebank itself")
        try:
            if sentence.words and not sentence.deep:
                sentences[number] = Folder(sentence).fold().sentence
        except RecursionError:
            line = batch.lines[number] if batch.lines else None
            cause = "this sentence is too deep or too wide for the notation"
            text = " ".join(word.pred for word in sentence.words) + "\n"
            rejects.append(Reject(number, InputError(path, line, cause, "Split it"), text.encode()))
            sentences[number] = Sentence([])
    return Batch(pack(sentences), None, sorted(rejects, key=lambda r: r.sentence), batch.lines)
