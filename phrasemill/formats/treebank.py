"""Dependency treebanks (UD v1 and v2) and SR'19 files, as f-structures and references."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from phrasemill.arrays import Ints
from phrasemill.chunks import Chunk
from phrasemill.features import parse_features
from phrasemill.formats import conllu
from phrasemill.formats.conllu import Faults, Table, per_string
from phrasemill.formats.functions import function_of, has_meaningful_order
from phrasemill.fstructure import Batch, FStructures, References, recode
from phrasemill.hints import derive_hints
from phrasemill.tree import FAULTS, find_faults

# What SR'19 adds to FEATS: it tells of order, so it is no feature.
_BOOKKEEPING = re.compile(r"(lin|original_id|id[0-9]+)=.*")


def read_treebank(chunk: Chunk) -> Batch:
    table = conllu.parse(chunk)
    words, strings = table.words, table.strings
    faults = Faults(chunk, words)
    head = _heads(table, faults)
    place = table.numbers - 1
    faults.note(words[conllu.FORM] == 0, "the word is empty", "Fill the second column")
    pred = _mapped(table, conllu.LEMMA, _unless_absent)
    has_lemmas = pred.any()
    # The form stands in for a lemma, without a capital that might mark the start of the sentence.
    for row in np.flatnonzero(pred == 0).tolist():
        form, cat = strings[words[conllu.FORM, row]], strings[words[conllu.UPOS, row]]
        pred[row] = len(strings)
        strings.append(form.lower() if form.istitle() and cat.upper() != "PROPN" else form)

    deprel = words[conllu.DEPREL]
    hinted = per_string(deprel, strings, lambda name: has_meaningful_order(name.lower())) > 0
    hint = derive_hints(head, place, hinted & faults.sound_rows())
    if not has_lemmas:
        # This may be an SR'19 input too short to hold a `lin`, whose IDs say nothing of order.
        is_conjunct = per_string(deprel, strings, lambda name: name == "conj") > 0
        hint[is_conjunct] = np.abs(hint[is_conjunct])
    return _batch(table, faults, _fstructures(table, pred, head, hint), _references(table, place))


def read_sr19(chunk: Chunk) -> Batch:
    """Column 2 is the lemma. Training files also have the form, in column 3, and its place."""
    table = conllu.parse(chunk)
    words, strings = table.words, table.strings
    faults = Faults(chunk, words)
    head = _heads(table, faults)
    faults.note(words[conllu.FORM] == 0, "the word is empty", "Fill the second column")
    hint, original = per_string(words[conllu.FEATS], strings, _order_marks).reshape(-1, 2).T.copy()
    faults.note(original < 0, "lin or original_id is not a number", "Write it as in lin=+1")

    # SR'19 leaves out the number of a conjunct that is alone on the right of its head.
    is_conjunct = per_string(words[conllu.DEPREL], strings, lambda name: name == "conj") > 0
    attached = faults.sound_rows() & (head >= 0)
    on_right = np.bincount(head[attached & (is_conjunct | (hint > 0))], minlength=len(head))
    lone = np.flatnonzero(attached & is_conjunct & (hint == 0))
    hint[lone[on_right[head[lone]] == 1]] = 1

    references = None
    if original.any() and _mapped(table, conllu.LEMMA, _unless_absent).any():
        sentence = words[conllu.SENTENCE]
        place = np.empty(len(head), np.int32)
        place[np.lexsort((original, sentence))] = np.arange(len(head)) - table.starts[sentence]
        faults.note(original == 0, "original_id is missing", "Give it for every word, or for none")
        references = _references(table, place, conllu.LEMMA)
    return _batch(table, faults, _fstructures(table, words[conllu.FORM], head, hint), references)


def _heads(table: Table, faults: Faults) -> Ints:
    """Each word's head as a row. Sentences that are no tree are noted."""
    start = table.starts[table.words[conllu.SENTENCE]]
    length = np.diff(table.starts)[table.words[conllu.SENTENCE]]
    number = per_string(table.words[conllu.HEAD], table.strings, _head_number)
    row_of = np.empty(len(start), np.int32)
    row_of[start + table.numbers - 1] = np.arange(len(start))
    inside = (number > 0) & (number <= length)
    head = np.where(number == 0, -1, -2).astype(np.int32)
    head[inside] = row_of[(start + number - 1)[inside]]
    found = find_faults(table.starts, head)
    for fault in np.unique(found[found > 0]).tolist():
        faults.note(found == fault, *FAULTS[fault])
    return head


def _head_number(text: str) -> int:
    return int(text) if re.fullmatch(r" *[0-9]{1,9} *", text) else -1


@lru_cache(maxsize=1 << 14)
def _order_marks(features: str) -> tuple[int, int]:
    """(lin, original_id), each 0 if absent; (0, -1) if one is no number."""
    marks = parse_features(features)
    values = marks.get("lin", "0"), marks.get("original_id", "0")
    if all(re.fullmatch(r"[-+]?[0-9]{1,6}", value) for value in values):
        return int(values[0]), int(values[1])
    return 0, -1


def _unless_absent(text: str) -> str:
    return "" if text == "_" else text


@lru_cache(maxsize=1 << 14)
def _features(text: str) -> str:
    pairs = _unless_absent(text).split("|")
    return "|".join(sorted(pair for pair in pairs if pair and not _BOOKKEEPING.fullmatch(pair)))


def _mapped(table: Table, column: int, change: Callable[[str], str]) -> Ints:
    """A column with its strings changed. The new ones join the table's; "" is still 0."""

    def code(text: str) -> int:
        table.strings.append(change(text))
        return len(table.strings) - 1 if table.strings[-1] else 0

    return per_string(table.words[column], table.strings, code)


def _fstructures(table: Table, pred: Ints, head: Ints, hint: Ints) -> FStructures:
    columns = [
        pred,
        _mapped(table, conllu.DEPREL, lambda relation: function_of(relation.lower())),
        _mapped(table, conllu.DEPREL, lambda relation: _unless_absent(relation.lower())),
        _mapped(table, conllu.UPOS, lambda cat: _unless_absent(cat.upper())),
        _mapped(table, conllu.XPOS, _unless_absent),
        _mapped(table, conllu.FEATS, _features),
    ]
    strings, (pred, function, relation, cat, tag, features) = recode(columns, table.strings)
    none = np.zeros_like(head)
    texts = (pred, function, relation, cat, tag, features, none)
    shared, deep = np.zeros((0, 3), np.int32), np.zeros(len(table.lines), np.int32)
    return FStructures(strings, table.starts, *texts, head, hint, none, shared, deep)


def _references(table: Table, place: Ints, forms: int = conllu.FORM) -> References:
    def is_spaced(misc: Ints) -> Ints:
        return per_string(misc, table.strings, lambda text: "spaceafter=no" not in text.lower())

    words, multiwords = table.words, table.multiwords
    token, span, space_after = (
        np.zeros_like(place),
        np.ones_like(place),
        is_spaced(words[conllu.MISC]),
    )
    row_of = np.argsort(table.starts[words[conllu.SENTENCE]] + place, kind="stable")
    bounds = (table.ranges + table.starts[multiwords[conllu.SENTENCE], None] - 1).tolist()
    spaced = is_spaced(multiwords[conllu.MISC])
    for (first, last), text, space in zip(bounds, multiwords[conllu.FORM], spaced, strict=True):
        rows = row_of[first : last + 1]
        span[rows] = space_after[rows] = 0
        token[rows[0]], span[rows[0]], space_after[rows[-1]] = text, len(rows), space
    strings, (form, token) = recode([words[forms], token], table.strings)
    return References(strings, form, token, place, span, space_after)


def _batch(
    table: Table, faults: Faults, fstructures: FStructures, references: References | None
) -> Batch:
    """Leaves each rejected sentence empty, so that the others keep their numbers."""
    rejects = sorted(table.rejects + faults.rejects(), key=lambda reject: reject.sentence)
    batch = Batch(fstructures, references, rejects, table.lines.tolist())
    sound = np.flatnonzero(faults.sound_rows())
    if len(sound) == len(fstructures.head):
        return batch
    batch = batch.take_rows(sound)
    starts = np.searchsorted(sound, table.starts).astype(np.int32)
    return replace(batch, fstructures=replace(batch.fstructures, starts=starts))
