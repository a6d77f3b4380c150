"""A treebank's sentence as a tree in written order, with what folding asks about its words."""

import unicodedata

from phrasemill.features import parse_features
from phrasemill.realiser.complete.grammar import HYPHEN, read_table
from phrasemill.sounds import TABLES
from phrasemill.words import Sentence, Word

_JOINED = ("flat", "fixed", "name", "mwe")
_NAME_PARTS = ("nmod:unmarked", "nmod:desc", "nummod")
_TENSES = {"Past": "past", "Imp": "past", "Pqp": "past", "Fut": "fut"}

# Features cannot tell these auxiliaries and negators from modals and adverbs; the tables can.
_GRAMMARS = [read_table(path.parent.name) for path in sorted(TABLES.glob("*/grammar.toml"))]
_FUTURES = {table["auxiliaries"]["FUT"][0] for table in _GRAMMARS}
SUPPORTS = {table["support"] for table in _GRAMMARS}
INFINITIVES = {table["infinitive"] for table in _GRAMMARS}
MODALS = {word for table in _GRAMMARS for word in table["modals"]}
_NEGATIONS = {word for table in _GRAMMARS for word in table["negation"]}


def verb_form(word: Word) -> str:
    """A key of `VERB_FORMS`, or "" where the features do not tell."""
    features = parse_features(word.features)
    kind, tense = features.get("VerbForm"), features.get("Tense", "")
    if features.get("Mood") == "Imp":
        return "imp"
    if kind == "Ger" or (kind == "Part" and tense == "Pres"):
        return "ing"
    if kind == "Part":
        return "pass" if features.get("Voice") == "Pass" else "part"
    if kind == "Fin" or tense:
        return _TENSES.get(tense, "pres")
    return "inf" if kind else ""


def clause_type(mark: str) -> str:
    names = " ".join(unicodedata.name(character, "") for character in mark)
    return "int" if "QUESTION" in names else "excl" if "EXCLAMATION" in names else "decl"


class WrittenTree:
    """Words are named by their rows, and lists of them keep written order."""

    def __init__(self, sentence: Sentence) -> None:
        assert sentence.written is not None
        self.words, self.written = sentence.words, sentence.written
        rows = range(len(self.words))
        self.place = [written.place for written in self.written]
        self.below: list[list[int]] = [[] for _ in range(len(rows) + 1)]
        for row in sorted(rows, key=self.place.__getitem__):
            self.below[self.words[row].head].append(row)
        self.kind = [word.relation.partition(":")[0] for word in self.words]
        self.hyphenated: set[int] = set()  # The parts that a hyphen follows.
        self._join_hyphenated()
        self._join_names()

    def _join_hyphenated(self) -> None:
        """Make one word of parts that a treebank splits at an unspaced hyphen: well-known."""
        if all(word.pred != HYPHEN for word in self.words):
            return
        rows = sorted(range(len(self.words)), key=self.place.__getitem__)
        for left, hyphen, right in zip(rows, rows[1:], rows[2:], strict=False):
            spaced = self.written[left].space_after or self.written[hyphen].space_after
            if self.words[hyphen].pred != HYPHEN or self.kind[hyphen] != "punct" or spaced:
                continue
            part, whole = (left, right) if self.words[left].head == right else (right, left)
            takes_verb = self.words[whole].cat == "VERB" and self.kind[whole] != "amod"
            if self.words[part].head == whole and not takes_verb and self.kind[part] != "punct":
                self.kind[part] = "fixed"
                self.hyphenated.add(left)

    def _join_names(self) -> None:
        """Make one word of a name or date whose parts the treebank labels as modifiers: May 1."""
        for row, word in enumerate(self.words):
            head = self.words[word.head]
            is_part = word.relation in _NAME_PARTS and not self.below[row]
            if is_part and word.head >= 0 and abs(self.place[row] - self.place[word.head]) == 1:
                is_named = {word.cat, head.cat} <= {"PROPN", "NUM"} and word.cat != head.cat
                if is_named or (head.cat == "PROPN" and word.relation == "nmod:desc"):
                    self.kind[row] = "flat"

    def has(self, row: int, *kinds: str) -> bool:
        return any(self.kind[below] in kinds for below in self.below[row])

    def dependents(self, row: int) -> list[int]:
        """Without punctuation, and with the dependents of a word's own further parts."""
        found = []
        for below in self.below[row]:
            if self.kind[below] in _JOINED or self.kind[below] in ("punct", "goeswith"):
                found += self.dependents(below)
            else:
                found.append(below)
        return found

    def lemma(self, *rows: int) -> str:
        """Names, numbers, abbreviations and fixed phrases are cited as they are written."""
        parts = list(rows)
        for part in parts:
            parts += [row for row in self.below[part] if self.kind[row] in _JOINED]
        word = self.words[rows[0]]
        as_written = word.cat in ("PROPN", "NUM") or (word.function, word.cat) == ("PFORM", "VERB")
        is_short = "Abbr=Yes" in word.features or "." in word.pred
        as_written |= is_short and word.cat not in ("VERB", "AUX", "PRON")
        if len(parts) == 1 and not as_written:
            return word.pred
        texts = []
        for part in sorted(parts, key=self.place.__getitem__):
            form = self.written[part].form
            pred = self.words[part].pred
            is_cited = part == rows[0] and word.cat == "NOUN" and not is_short
            texts.append(pred if is_cited else form.lower() if pred.islower() else form)
            texts.append(HYPHEN if part in self.hyphenated else " ")
        return "".join(texts[:-1])

    def is_future(self, row: int) -> bool:
        return self.words[row].pred in _FUTURES

    def negates(self, row: int) -> bool:
        word = self.words[row]
        if self.kind[row] not in ("advmod", "neg") or self.below[row]:
            return False
        return word.pred in _NEGATIONS or (word.cat == "PART" and "Polarity=Neg" in word.features)
