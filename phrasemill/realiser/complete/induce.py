"""Counts a treebank's analyses and closed systems: what `Analyses` and `Grammar` hold."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from phrasemill.features import join_features, parse_features
from phrasemill.formats.written_tree import WrittenTree, clause_type, verb_form
from phrasemill.realiser.complete.agreement import VALUES
from phrasemill.realiser.complete.grammar import HYPHEN, VERB_FORMS
from phrasemill.words import Word

_UNUSUAL = ("Typo=", "Abbr=", "Style=", "Foreign=", "ExtPos=")
_OF_VERB_FORM = ("VerbForm", "Tense", "Mood")
_INFLECTIONS = {"Polarity=Neg": "NEG", "Aspect=Perf": "PERF", "Aspect=Prog": "PROG"}
_INFLECTIONS["Voice=Pass"] = "PASSIVE"
_COMPLEMENTS = ("to", "inf", "ing", "pass")
_USUAL_SHARE = 0.002  # A category's bundle stands in for unseen words only if it is this common.


def ranked(counts: Counter[Any]) -> list[Any]:
    """The commonest first, with ties broken by content."""
    return sorted(counts, key=lambda key: (-counts[key], key))


def count_analyses(words: Iterable[Word]) -> dict[str, Any]:
    """The arguments of `Analyses`."""
    seen = Counter((word.cat, word.pred, word.tag, word.features) for word in words)
    lemmas: dict[str, dict[str, list[int]]] = {}
    bundles: dict[tuple[str, str], int] = {}
    usual: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for entry in ranked(seen):
        cat, lemma, tag, features = entry
        if not any(name in features for name in _UNUSUAL):
            number = bundles.setdefault((tag, features), len(bundles))
            lemmas.setdefault(cat, {}).setdefault(lemma, []).append(number)
            usual[cat][number] += seen[entry]
    common = {
        cat: [n for n in ranked(counts) if counts[n] >= _USUAL_SHARE * counts.total()]
        for cat, counts in usual.items()
    }
    return {"bundles": list(bundles), "lemmas": lemmas, "usual": common}


class Evidence:
    """votes[question][answer]: how often the treebank answers each question of grammar so."""

    def __init__(self) -> None:
        self._votes: defaultdict[tuple[str, str], Counter[Any]] = defaultdict(Counter)

    def add(self, tree: WrittenTree) -> None:
        votes, words = self._votes, tree.words
        for row, word in enumerate(words):
            kind, cat, features = tree.kind[row], word.cat, parse_features(word.features)
            head = words[word.head]
            if row in tree.hyphenated or HYPHEN in word.pred[1:-1]:
                votes["prefixes", word.pred.lower().partition(HYPHEN)[0]][
                    row not in tree.hyphenated
                ] += 1
            if cat in ("VERB", "AUX"):
                self._verb(tree, row, features)
            elif cat in ("PRON", "DET") and features.get("PronType") == "Prs":
                self._pronoun(word, features)
            if features.get("Case") == "Gen" and cat == "NOUN":
                votes["cases", "POSS"]["Gen"] += 1
            if "Case" in features and cat != "DET":
                function = "PFORM" if tree.has(row, "case") else word.function
                votes["cases", "POSS" if "poss" in word.relation else function][
                    features["Case"]
                ] += 1
            if features.get("Degree") in ("Cmp", "Sup"):
                votes["gradable", ""][f"{word.pred} {cat}"] += 1
                if kind == "advmod" and head.cat == "ADJ":
                    degree = "comparative" if features["Degree"] == "Cmp" else "superlative"
                    votes["degrees", degree][word.pred] += 1
            if kind in ("cop", "cc"):
                votes["copula" if kind == "cop" else "conjunction", ""][word.pred] += 1
            elif kind == "case":
                self._marker(word, head)
            elif kind == "nummod":
                votes["one", word.pred]["Number=Sing" in head.features] += 1
            elif kind == "punct":
                if tree.place[row] == len(words) - 1:
                    votes["stops", clause_type(word.pred)][word.pred] += 1
                elif tree.kind[word.head] == "conj" and unicodedata.category(word.pred[0]) == "Po":
                    votes["comma", ""][word.pred] += 1
            elif kind == "nsubj" and features.get("PronType") == "Rel":
                votes["relative", ""][word.pred] += 1

    def _marker(self, word: Word, head: Word) -> None:
        self._votes["prepositions", ""][word.pred] += word.cat == "ADP"
        if head.function == "OBL-AG":
            self._votes["agent", ""][word.pred] += 1
        elif head.relation == "nmod:poss":
            self._votes["possessive", ""][word.pred] += 1
        elif head.relation == "nmod":
            self._votes["genitive", ""][word.pred] += 1

    def _pronoun(self, word: Word, features: dict[str, str]) -> None:
        use = 1 if "Poss" in features else 2 if "Reflex" in features else 0
        owner = "[psor]" if "Number[psor]" in features or (use == 1 and word.cat == "DET") else ""
        pers = features.get(f"Person{owner}") or features.get("Person")
        num, gend = (VALUES.get(features.get(name + owner, "")) for name in ("Number", "Gender"))
        for number in [num] if num else ["sg", "pl"]:
            for key in (
                {f"{pers} {number}", f"{pers} {number} {gend or ''}".strip()} if pers else ()
            ):
                weight = 10 if use or word.function == "SUBJ" else 1
                self._votes["pronouns", f"{key}\t{use}"][word.pred] += weight

    def _verb(self, tree: WrittenTree, row: int, features: dict[str, str]) -> None:
        votes, words, word = self._votes, tree.words, tree.words[row]
        form, below = verb_form(word), tree.below[row]
        shown = {name: features[name] for name in _OF_VERB_FORM if name in features}
        votes["verb_forms", form][join_features(shown)] += "Tense" in shown or form != "pres"
        if word.relation.startswith("aux"):
            votes["modals", word.pred]["Tense" not in features and form == "pres"] += 1
            return
        negators = tuple(
            words[other].pred
            for other in below
            if tree.kind[other] == "neg"
            or (tree.kind[other] == "advmod" and "Polarity=Neg" in words[other].features)
            or tree.negates(other)
        )
        if negators:
            votes["negation", ""][negators] += 1
        auxiliaries = [other for other in below if tree.kind[other].startswith("aux")]
        if auxiliaries and (
            form in ("part", "pass", "ing") or tree.words[auxiliaries[-1]].relation.endswith("pass")
        ):
            last = words[auxiliaries[-1]]
            passive = last.relation.endswith("pass") or form == "pass"
            name = "PASSIVE" if passive else "PERF" if form == "part" else "PROG"
            votes["auxiliaries", name][last.pred, "pass" if passive else form] += 1
        elif auxiliaries and form == "inf" and tree.is_future(auxiliaries[-1]):
            votes["auxiliaries", "FUT"][words[auxiliaries[-1]].pred, form] += 1
        elif not auxiliaries and not negators:
            for pair in _INFLECTIONS.keys() & word.features.split("|"):
                votes["inflects_for", ""][_INFLECTIONS[pair]] += 1
        if tree.kind[row] == "xcomp" and not auxiliaries and form:
            marks = [words[other].pred for other in below if tree.kind[other] == "mark"]
            taken = "to" if marks and form == "inf" else "pass" if form == "part" else form
            votes["complements", words[word.head].pred][taken] += taken in _COMPLEMENTS
            votes["infinitive", ""].update(marks if form == "inf" else ())

    def _answers(self, question: str) -> dict[str, list[Any]]:
        """For each thing asked about, the answers that are not rare, the commonest first."""
        found = {}
        for (asked, about), counts in sorted(self._votes.items()):
            if asked == question and (most := max(counts.values(), default=0)):
                found[about] = [key for key in ranked(counts) if 20 * counts[key] > most]
        return found

    def _best(self, question: str) -> dict[str, Any]:
        return {about: answers[0] for about, answers in self._answers(question).items()}

    def _majority(self, question: str, about: str = "") -> str:
        """An answer that is clear enough to put in a user's mouth, or ""."""
        counts = self._votes[question, about]
        return next((key for key in counts if 2 * counts[key] > counts.total() >= 5), "")

    def grammar(self) -> dict[str, Any]:
        """The fields of `Grammar` that a treebank can teach."""
        found: dict[str, Any] = {}
        for name in (
            "copula",
            "negation",
            "infinitive",
            "agent",
            "conjunction",
            "comma",
            "relative",
        ):
            if best := self._best(name):
                found[name] = best[""]
        found |= {name: self._best(name) for name in ("stops", "cases", "auxiliaries")}
        for name in ("prepositions", "gradable", "inflects_for"):
            found[name] = sorted(+self._votes[name, ""])
        if "negation" in found:
            found["inflects_for"] = [name for name in found["inflects_for"] if name != "NEG"]
        if stop := found["stops"].get("decl"):
            found["stops"] = {"imp": stop, "excl": stop} | found["stops"]
        found["possessive"] = self._best("possessive").get("") or self._majority("genitive")
        degrees = {degree: self._majority("degrees", degree) for degree in self._best("degrees")}
        found["degrees"] = {degree: word for degree, word in degrees.items() if word}
        found["graded"] = sorted(found["degrees"].values())
        singular = [word for word, is_one in self._best("one").items() if is_one and word.isalpha()]
        found["one"] = ["1", *singular]
        found["modals"] = {
            word: ["", ""] for word, is_one in self._best("modals").items() if is_one
        }
        found["complements"] = self._answers("complements")
        joined = self._best("prefixes")
        if 2 * sum(joined.values()) < len(joined):  # Most hyphens part words.
            found["prefixes"] = ["", *(word for word in joined if joined[word])]
        found["pronouns"] = {}
        for about, lemma in self._best("pronouns").items():
            key, use = about.split("\t")
            found["pronouns"].setdefault(key, ["", "", ""])[int(use)] = lemma
        return found | {"verb_forms": self._verb_forms()}

    def _verb_forms(self) -> dict[str, str]:
        """A past or future that the treebank never shows is left out, so that it is refused."""
        seen = {form: text for form, text in self._best("verb_forms").items() if form}
        usual = {
            form: VERB_FORMS[form] * bool(seen) for form in VERB_FORMS.keys() - {"past", "fut"}
        }
        return usual | {"pass": seen.get("part", usual["pass"])} | seen
