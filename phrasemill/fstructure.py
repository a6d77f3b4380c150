"""F-structures in bulk, as flat parallel arrays, and the references that training reads.

There is one row a word. Content words head and function words depend, as in UD. The order of the
rows means nothing. A column of text holds indices into `strings`, where 0 is "", an absent value.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np

from phrasemill.arrays import Array, Arrays, Ints, pack_strings, unpack_strings
from phrasemill.errors import InputError

TEXT_COLUMNS = ("pred", "function", "relation", "cat", "tag", "features", "form")
NUMBER_COLUMNS = ("head", "hint", "position")
BATCH = ("fstructures.", "references.")  # How the names of a batch's arrays begin.

# A position up to FIRST precedes the head and every sibling without one; from LAST, it follows.
FIRST, LAST = -(1 << 20), 1 << 20


@dataclass(frozen=True, slots=True)
class FStructures:
    strings: list[str]
    starts: Ints  # Sentence s is rows starts[s]:starts[s + 1]. A rejected sentence has none.
    pred: Ints  # The lemma.
    function: Ints  # The LFG function: ADJUNCT.
    relation: Ints  # The treebank's finer label: amod.
    cat: Ints  # The universal part of speech.
    tag: Ints  # The treebank's own tag.
    features: Ints  # Sorted by name: "Number=Sing|Person=3".
    form: Ints  # A spelling that the user fixed.
    head: Ints  # A row of this batch; -1 for the root.
    hint: Ints  # Siblings with a hint keep its order, around the head at 0. 0 is no hint.
    position: Ints  # Siblings with a position keep its order; it overrides a hint. 0 is none.
    shared: Ints  # (value's row, a further head's row, function): it is realised only once.
    deep: Ints  # For each sentence, 1 if it is still to be completed.

    def __len__(self) -> int:
        return len(self.starts) - 1

    def sentence_of_rows(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))


@dataclass(frozen=True, slots=True)
class References:
    """How each row was written. Training and scoring read this; realising never receives it."""

    strings: list[str]
    form: Ints
    token: Ints  # At the first word of a multiword token, the token as written: "du".
    place: Ints  # In its sentence, from 0.
    span: Ints  # How many words the token that starts here covers: 1, or more; 0 inside one.
    space_after: Ints  # 1 or 0. After a multiword token, its last word says.


@dataclass(frozen=True)
class Reject:
    """A malformed sentence: its number in the batch, what is wrong, and its text."""

    sentence: int
    error: InputError
    data: bytes


@dataclass(frozen=True)
class Batch:
    """What a reader makes of one chunk."""

    fstructures: FStructures
    references: References | None = None
    rejects: list[Reject] = field(default_factory=list)
    lines: Sequence[int] = ()  # Where each sentence starts in its file.

    def gold_order(self) -> Ints:
        """The rows in the order in which they were written, sentence after sentence."""
        assert self.references is not None
        starts = self.fstructures.starts
        order = np.empty(starts[-1], np.int32)
        order[np.repeat(starts[:-1], np.diff(starts)) + self.references.place] = range(len(order))
        return order

    def select(self, sentences: Array) -> Self:
        """These sentences, given as a mask or as numbers, which may repeat."""
        starts = self.fstructures.starts
        chosen = np.arange(len(self.fstructures))[sentences]
        lengths = np.diff(starts)[chosen]
        new_starts = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
        shifts = np.repeat(starts[chosen] - new_starts[:-1], lengths)
        rows = shifts + np.arange(new_starts[-1])
        taken, deep = self.take_rows(rows), self.fstructures.deep[chosen]
        head = self.fstructures.head[rows]
        head = np.where(head < 0, head, head - shifts)
        new = replace(taken.fstructures, starts=new_starts, head=head, deep=deep)
        return type(self)(new, taken.references)

    def take_rows(self, rows: Array) -> Self:
        """These rows in this order, with their heads renumbered; `starts` is left as it is."""
        old, references = self.fstructures, self.references
        moved = np.full(len(old.head) + 1, -1, np.int32)  # The last entry takes the root's -1.
        moved[rows] = np.arange(len(rows))
        columns = {name: getattr(old, name)[rows] for name in TEXT_COLUMNS + NUMBER_COLUMNS}
        columns["head"] = moved[columns["head"]]
        shared = old.shared[moved[old.shared[:, 0]] >= 0]
        shared[:, :2] = moved[shared[:, :2]]
        if references:
            taken = {
                part.name: getattr(references, part.name)[rows] for part in fields(References)[1:]
            }
            references = References(references.strings, **taken)
        new = replace(old, shared=shared, **columns)
        return replace(self, fstructures=new, references=references)

    def compacted(self) -> Self:
        """The same, without the strings that a selection no longer uses."""
        old, references = self.fstructures, self.references
        texts = [getattr(old, name) for name in TEXT_COLUMNS]
        strings, (*texts, functions) = recode([*texts, old.shared[:, 2]], old.strings)
        columns: dict[str, Any] = dict(zip(TEXT_COLUMNS, texts, strict=True))
        shared = np.column_stack([old.shared[:, :2], functions])
        if references:
            forms, (form, token) = recode([references.form, references.token], references.strings)
            references = replace(references, strings=forms, form=form, token=token)
        new = replace(old, strings=strings, shared=shared, **columns)
        return replace(self, fstructures=new, references=references)

    def to_arrays(self) -> Arrays:
        """The f-structures and references, for a cache or a shuffle."""
        arrays: Arrays = {}
        for prefix, record in (("fstructures", self.fstructures), ("references", self.references)):
            for column in fields(record) if record is not None else ():
                value = getattr(record, column.name)
                is_text = column.name == "strings"
                arrays[f"{prefix}.{column.name}"] = pack_strings(value) if is_text else value
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        def restore(kind: Any, prefix: str) -> Any:
            if f"{prefix}.strings" not in arrays:
                return None
            strings, *columns = (arrays[f"{prefix}.{column.name}"] for column in fields(kind))
            return kind(unpack_strings(strings), *columns)

        return cls(restore(FStructures, "fstructures"), restore(References, "references"))


def recode(columns: Sequence[Array], strings: Sequence[str]) -> tuple[list[str], list[Ints]]:
    """The same columns over a table of just their own strings, each once, with "" first."""
    used = np.zeros(len(strings), bool)
    for column in columns:
        used[column] = True
    table = {"": 0}
    codes = np.zeros(len(strings), np.int32)
    codes[used] = [table.setdefault(strings[i], len(table)) for i in np.flatnonzero(used).tolist()]
    return list(table), [codes[column] for column in columns]
