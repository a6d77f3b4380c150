"""A training treebank, converted and counted once, for the later stages of a job to read."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import apache_beam as beam
from xxhash import xxh3_64_intdigest

from phrasemill.arrays import Arrays
from phrasemill.fstructure import BATCH, Batch
from phrasemill.model_folder import Parts
from phrasemill.pipelines.job import Job
from phrasemill.realiser.order.counts import ORDERING, total_ordering
from phrasemill.realiser.write.count import FORMS, form_counts, pack_forms
from phrasemill.transforms.cache import Entry, Shelf
from phrasemill.transforms.threaded import threaded_map

GROUP_WORDS = 400_000  # The most, on average, whose counts one task adds up.
# The smaller a pool, the more rarely a new file changes it. The n-gram recipes are for speed.
POOL_WORDS, QUICK_POOL_WORDS = 1_200_000, 240_000


class Piece(NamedTuple):
    """One chunk. Its entry holds its batch, and each stage's counts under that stage's prefix."""

    entry: Entry
    words: int
    draw: int  # A hash of its sentences, which chooses its group and its turn for the pool.

    @classmethod
    def of(cls, entry: Entry) -> Self:
        arrays = entry.load("hashes", "fstructures.starts")
        draw = xxh3_64_intdigest(arrays["hashes"].tobytes())
        return cls(entry, int(arrays["fstructures.starts"][-1]), draw)


@dataclass(frozen=True)
class Pool:
    """The chunks from which samples are drawn, for what one process learns."""

    entries: list[Entry]
    words: int
    shelf: Shelf

    def chunks(self, *prefixes: str) -> list[Arrays]:
        """Each chunk's batch and hashes, and the arrays whose names begin so."""
        return [entry.load(*BATCH, "hashes", *prefixes) for entry in self.entries]

    def learned(self, signature: object, learn: Callable[[], Parts]) -> Parts:
        """What `learn` gives. A rebuild that leaves the pool as it was does not learn it again."""
        if not self.shelf.release:
            return learn()
        return self.shelf.keep([signature, [entry.key for entry in self.entries]], learn).load()


@dataclass(frozen=True)
class Corpus:
    chunks: list[Entry]
    totals: list[Entry]  # The counts of groups of chunks. A new chunk changes one group.
    pool: Pool
    words: int

    def batches(self) -> Iterator[Batch]:
        """One batch at a time, in this process."""
        return (Batch.from_arrays(chunk.load(*BATCH)) for chunk in self.chunks)


def gather_corpus(job: Job, pieces: Sequence[Piece], quick: bool) -> Corpus:
    """One pipeline, which adds up the counts of each group."""
    words = sum(piece.words for piece in pieces)
    count = 1 << (words // GROUP_WORDS).bit_length()  # It changes only when the corpus doubles.
    groups = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: piece.entry.key):
        groups[piece.draw % count].append(piece.entry)
    step = threaded_map(partial(_total, job.shelf))
    totals = job.collect(lambda pipeline: pipeline | beam.Create(groups) | step)
    pool = _pool(pieces, QUICK_POOL_WORDS if quick else POOL_WORDS, job.shelf)
    return Corpus([piece.entry for piece in pieces], list(totals.values()), pool, words)


def _total(shelf: Shelf, group: Any) -> Any:
    number, entries = group

    def add_up() -> Arrays:
        chunks = [entry.load(ORDERING, *FORMS) for entry in entries]
        return total_ordering(chunks) | pack_forms(form_counts(*chunks))

    return number, shelf.keep(["totals", [entry.key for entry in entries]], add_up)


def _pool(pieces: Sequence[Piece], enough: int, shelf: Shelf) -> Pool:
    """The first chunks by their hashes. Each word is as likely to be in it as any other."""
    chosen, words = set(), 0
    for number in sorted(range(len(pieces)), key=lambda number: pieces[number].draw):
        if words < enough:
            chosen.add(number)
            words += pieces[number].words
    return Pool([pieces[number].entry for number in sorted(chosen)], words, shelf)
