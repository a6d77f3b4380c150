"""Learns the complete stage by folding a treebank's sentences and noting what folding lost."""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from phrasemill.arrays import Arrays
from phrasemill.formats.fold import Folded, Folder
from phrasemill.formats.notation import SMALL_WORDS
from phrasemill.fstructure import Batch
from phrasemill.model_folder import Parts
from phrasemill.realiser import classifier
from phrasemill.realiser.complete import predictor
from phrasemill.realiser.complete.completer import KNOWLEDGE, WEIGHTS
from phrasemill.realiser.complete.grammar import VERB_FORMS, read_table
from phrasemill.realiser.complete.induce import Evidence, count_analyses, ranked
from phrasemill.realiser.complete.phrase import Phrase, grow
from phrasemill.realiser.inflect.tables import table_forms
from phrasemill.words import Sentence, unpack

_EPOCHS = (3, 3, 6)
_MOST_BYTES = (1 << 19, 1 << 19, 1 << 20)  # For the weights of each task.
_MOST_CLASSES = 64
_NOTHING = ("", "", "\t\t")
_GRADES = {"JJR": "ADJ", "RBR": "ADV"}


def draw_sentences(chunks: Iterable[Arrays], share: float) -> list[Sentence]:
    """About that share of the sentences, chosen and ordered by their hashes."""
    keyed: list[tuple[int, Sentence]] = []
    for arrays in chunks:
        batch, hashes = Batch.from_arrays(arrays), arrays["hashes"]
        chosen = (hashes / 2.0**64 <= share) & (np.diff(batch.fstructures.starts) > 0)
        keyed += zip(hashes[chosen].tolist(), unpack(batch.select(chosen)), strict=True)
    return [sentence for _, sentence in sorted(keyed, key=lambda pair: pair[0])]


def learn_parts(sentences: Sequence[Sentence], tables: str | None) -> Parts:
    table = read_table(tables) if tables else {}
    evidence, cells = Evidence(), bytearray()
    answers: list[tuple[str, str, str]] = []
    relations: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        tree = Folder(sentence)
        evidence.add(tree)
        try:
            folded = tree.fold()
        except RecursionError:
            continue  # Too deep for the notation: no user can ask for the like.
        root, by_row = grow(folded.sentence)
        phrases, rows = root.downward(), {phrase: row for row, phrase in enumerate(by_row)}
        marks = _marks(tree, table.get("marks", ()))
        for phrase in phrases:
            answers.append(_answers(phrase, rows[phrase], tree, folded, marks))
            relations[predictor.place_of(phrase)][answers[-1][1]] += 1
        cells += predictor.observe(phrases, lambda phrase, place: (0, 0, 0))
    weights, settings = _train(cells, answers)
    settings["relations"] = {
        place: [name for name in ranked(counts) if 200 * counts[name] > counts.total()]
        for place, counts in sorted(relations.items())
    }
    grammar = evidence.grammar()
    analyses = count_analyses(word for sentence in sentences for word in sentence.words)
    if tables:
        cells_of_table = sorted(table_forms(tables))
        graded = [f"{word} {_GRADES[slot]}" for word, slot in cells_of_table if slot in _GRADES]
        complements = grammar["complements"] | table["complements"]
        grammar |= table | {"complements": complements, "gradable": graded, "inflects_for": []}
        grammar["verb_forms"] = VERB_FORMS | {f: t for f, t in grammar["verb_forms"].items() if t}
        lemmas = analyses["lemmas"]
        for word, slot in cells_of_table:  # A word seen only as an adjective may be a verb too.
            if slot == "VBD" and word in lemmas.get("ADJ", ()):
                lemmas.setdefault("VERB", {}).setdefault(word, [])
    knowledge = {"grammar": grammar, "analyses": analyses, "predictor": settings}
    text = json.dumps(knowledge, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return {KNOWLEDGE: text.encode(), WEIGHTS: weights}


def _answers(
    phrase: Phrase, at: int, tree: Folder, folded: Folded, marks: dict[tuple[int, int], str]
) -> tuple[str, str, str]:
    """A phrase's category, its relation, and its side with its marks."""
    if phrase.function in SMALL_WORDS:
        return _NOTHING
    row = folded.sources[at]
    cat = "CCONJ" if not phrase.pred else phrase.cat or tree.words[row].cat or "X"
    cat = "VERB" if cat == "AUX" else cat
    if not folded.outermost[at] or not phrase.above:
        return cat, "", "\t\t"
    if tree.kind[row] == "cop":
        row = tree.words[row].head
    if phrase.function not in predictor.PUNCTUATED:
        return cat, tree.words[row].relation, "\t\t"
    before, after = marks.get((row, -1), ""), marks.get((row, 1), "")
    brackets = [unicodedata.category(mark[0]) if mark else "" for mark in (before, after)]
    if {"Ps", "Pe"} & {*brackets} and brackets != ["Ps", "Pe"]:
        before, after = (
            "" if k in ("Ps", "Pe") else m for k, m in zip(brackets, (before, after), strict=True)
        )
    return cat, tree.words[row].relation, f"{_side(tree, row)}\t{before}\t{after}"


def _side(tree: Folder, row: int) -> str:
    """R(ight) of its head; F(ront) of a clause, before its subject and verbs; or L(eft)."""
    head = tree.words[row].head
    if tree.place[row] > tree.place[head]:
        return "R"
    kinds = ("nsubj", "csubj", "expl", "aux", "cop", "nsubjpass")
    opening = [tree.place[other] for other in tree.below[head] if tree.kind[other] in kinds]
    if opening:
        return "F" if tree.place[row] < min(opening) else "L"
    is_imperative = "Mood=Imp" in tree.words[head].features
    return "F" if is_imperative else "L"


def _marks(tree: Folder, allowed: Collection[str]) -> dict[tuple[int, int], str]:
    """(row, -1 or 1) -> the mark just before or after that word's phrase."""
    marks: dict[tuple[int, int], str] = {}
    for row, word in enumerate(tree.words):
        if tree.kind[row] != "punct" or word.head < 0 or (allowed and word.pred not in allowed):
            continue
        kind = unicodedata.category(word.pred[0])
        is_stop = tree.place[row] == len(tree.words) - 1 and kind != "Pe"
        if is_stop or kind in ("Pi", "Pf") or word.pred[0] in "\"'`":  # Nothing foretells a quote.
            continue
        place = tree.place[row]
        outward = 1 if place > tree.place[word.head] else -1
        beyond = [
            other
            for other in tree.below[word.head]
            if (tree.place[other] - place) * outward > 0 and tree.kind[other] != "punct"
        ]
        if beyond:
            marks.setdefault((beyond[0 if outward > 0 else -1], -outward), word.pred)
        else:
            marks[word.head, outward] = word.pred
    return marks


def _train(cells: bytearray, answers: list[tuple[str, str, str]]) -> tuple[Any, dict[str, Any]]:
    """The weights of all the tasks, and the arguments of `Predictor` that describe them."""
    classes, labels = [], np.zeros((len(answers), 3), np.int32)
    for task, nothing in enumerate(_NOTHING):
        column = [answer[task] for answer in answers]
        counts = Counter(column)
        names = [name for name in ranked(counts) if name != nothing]
        if task == 2:  # A rare pair of marks counts as none.
            plain = [f"{side}\t\t" for side in "RLF"]
            names = plain + [name for name in names if name not in plain and counts[name] >= 20]
        classes.append([nothing, *names[:_MOST_CLASSES]])
        number = {name: at for at, name in enumerate(classes[-1])}
        fallback = {n: number.get(f"{n[:1]}\t\t", 0) for n in counts if n not in number}
        labels[:, task] = list(map((number | fallback).__getitem__, column))
    rows, tables = predictor.as_rows(cells), []
    unasked = [classes[0].index(cat) for cat in ("VERB", "ADP", "CCONJ") if cat in classes[0]]
    for task, names in enumerate(classes):
        asked = (labels[:, task] > 0) & (task > 0 or ~np.isin(labels[:, 0], unasked))
        chosen = np.flatnonzero(asked)
        features, starts = predictor.features_of(task, rows, labels, chosen)
        gold = labels[chosen, task]
        tables.append(
            classifier.train(features, starts, gold, len(names), _EPOCHS[task], _MOST_BYTES[task])
        )
    bounds = np.cumsum([0, *map(len, tables)]).tolist()
    return np.concatenate(tables), {"bounds": bounds, "classes": classes}
