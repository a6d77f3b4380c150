"""One sentence as a list of words: for readers and stages that build f-structures piecemeal."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import Struct

from phrasemill.fstructure import TEXT_COLUMNS, Batch, FStructures, References


class Word(Struct, gc=False):
    """A row of `FStructures`, which explains the fields. Heads count within the sentence."""

    pred: str
    function: str = ""
    relation: str = ""
    cat: str = ""
    tag: str = ""
    features: str = ""
    form: str = ""
    head: int = -1
    hint: int = 0
    position: int = 0


class Written(Struct, gc=False):
    """A row of `References`."""

    form: str
    token: str
    place: int
    span: int
    space_after: int


@dataclass(slots=True)
class Sentence:
    words: list[Word]
    deep: bool = False
    shared: list[tuple[int, int, str]] = field(default_factory=list)  # (value, head, function)
    written: list[Written] | None = None


class _Codes(dict[str, int]):
    def __missing__(self, text: str) -> int:
        code = self[text] = len(self)
        return code


def pack(sentences: Sequence[Sentence]) -> FStructures:
    code = _Codes({"": 0})
    starts = [0, *accumulate(len(sentence.words) for sentence in sentences)]
    cells: list[int] = []
    shared: list[int] = []
    for start, sentence in zip(starts, sentences, strict=False):
        for word in sentence.words:
            cells += (
                *(code[word.pred], code[word.function], code[word.relation], code[word.cat]),
                *(code[word.tag], code[word.features], code[word.form]),
                *(word.head + start if word.head >= 0 else -1, word.hint, word.position),
            )
        for value, head, function in sentence.shared:
            shared += (start + value, start + head, code[function])
    columns = np.array(cells, np.int32).reshape(-1, 10).T.copy()
    links = np.array(shared, np.int32).reshape(-1, 3)
    deep = np.array([sentence.deep for sentence in sentences], np.int32)
    return FStructures(list(code), np.array(starts, np.int32), *columns, links, deep)  # type: ignore[call-arg]


def pack_references(sentences: Sequence[Sentence]) -> References | None:
    """None unless every sentence that has words has a reference."""
    if any(sentence.words and sentence.written is None for sentence in sentences):
        return None
    code = _Codes({"": 0})
    rows = [row for sentence in sentences for row in sentence.written or ()]
    form, token, *numbers = (map(attrgetter(name), rows) for name in Written.__struct_fields__)
    columns = map(code.__getitem__, form), map(code.__getitem__, token), *numbers
    arrays = [np.fromiter(column, np.int32, len(rows)) for column in columns]
    return References(list(code), *arrays)


def columns_of(fstructures: FStructures) -> list[list[Any]]:
    """A list for each field of `Word`."""
    f, strings = fstructures, np.array(fstructures.strings, object)
    heads = np.maximum(f.head - f.starts[f.sentence_of_rows()], -1)
    columns = [*(strings[getattr(f, name)] for name in TEXT_COLUMNS), heads, f.hint, f.position]
    return [column.tolist() for column in columns]


def written_columns(references: References) -> list[list[Any]]:
    """A list for each field of `Written`."""
    r, strings = references, np.array(references.strings, object)
    columns = (strings[r.form], strings[r.token], r.place, r.span, r.space_after)
    return [column.tolist() for column in columns]


def shared_links(fstructures: FStructures) -> list[list[tuple[int, int, str]]]:
    """The `shared` of each sentence."""
    links: list[list[tuple[int, int, str]]] = [[] for _ in range(len(fstructures))]
    starts = fstructures.starts.tolist()
    for value, head, function in fstructures.shared.tolist():
        owner = bisect_right(starts, value) - 1
        start = starts[owner]
        links[owner].append((value - start, head - start, fstructures.strings[function]))
    return links


def unpack(batch: Batch) -> list[Sentence]:
    f, references = batch.fstructures, batch.references
    words = list(map(Word, *columns_of(f)))
    written = list(map(Written, *written_columns(references))) if references else None
    return [
        Sentence(words[a:b], bool(deep), links, written and written[a:b])
        for (a, b), deep, links in zip(
            pairwise(f.starts.tolist()), f.deep.tolist(), shared_links(f), strict=True
        )
    ]
