"""Realising a treebank's own f-structures, and comparing the results with what was written."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from phrasemill import metrics
from phrasemill.arrays import Longs
from phrasemill.chunks import Chunk, read_chunks
from phrasemill.errors import InputError, PhrasemillError
from phrasemill.files import StrPath, expand
from phrasemill.formats.sources import SUFFIXES, read_batch, sniff
from phrasemill.fstructure import Batch
from phrasemill.hints import with_hints
from phrasemill.realiser.settings import Settings
from phrasemill.rejects import stop_at_first
from phrasemill.threads import thread_map

if TYPE_CHECKING:
    from phrasemill.realiser.model import Realiser

_TOKENS = Settings(tokens=True)


class Comparison(NamedTuple):
    batch: Batch | None  # As it was realised; None if other inputs were realised in its place.
    references: list[str]
    outputs: list[str]
    statistics: Longs


def read_references(chunk: Chunk) -> Batch:
    """A batch that can be trained on or scored against."""
    batch = read_batch(chunk)
    if batch.references is None:
        cause = "these f-structures come without their sentences"
        raise InputError(chunk.path, None, cause, "Use a treebank, or what `convert` made of one")
    return batch


def written_tokens(batch: Batch) -> list[str]:
    """Each reference's tokens between spaces; a multiword token counts as written."""
    assert batch.references is not None
    references, order = batch.references, batch.gold_order()
    order = order[references.span[order] > 0]
    codes = np.where(references.token > 0, references.token, references.form)[order]
    tokens = np.array(references.strings, object)[codes].tolist()
    bounds = np.searchsorted(
        batch.fstructures.sentence_of_rows()[order], range(len(batch.fstructures) + 1)
    )
    return [" ".join(tokens[start:end]) for start, end in pairwise(bounds.tolist())]


def compare(realiser: "Realiser", chunk: Chunk, *, hints: bool = False) -> Comparison:
    """With `hints`, the input has the order hints that SR'19 would give it."""
    batch = read_references(chunk)
    stop_at_first(batch.rejects)
    if hints:
        batch = replace(batch, fstructures=with_hints(batch, sr19=True))
    references, outputs = written_tokens(batch), realiser.realise_batch(batch.fstructures, _TOKENS)
    return Comparison(batch, references, outputs, metrics.sentence_statistics(references, outputs))


def summarise(statistics: Iterable[Longs]) -> dict[str, float]:
    totals = sum((part.sum(axis=0) for part in statistics), np.zeros(metrics.STATISTICS, np.int64))
    if not totals[metrics.SENTENCES]:
        raise PhrasemillError("There are no sentences to score. Check that the files aren't empty.")
    return metrics.summarise(totals)


def evaluate(
    realiser: "Realiser", chunks: Iterable[Chunk], hints: bool = False
) -> dict[str, float]:
    return summarise(thread_map(lambda c: compare(realiser, c, hints=hints).statistics, chunks))


def compare_files(
    realiser: "Realiser", paths: Iterable[StrPath], hints: bool, inputs: Iterable[StrPath]
) -> Iterable[Comparison]:
    chunks = read_chunks(expand(paths, SUFFIXES), sniff)
    if not inputs:
        return thread_map(lambda chunk: compare(realiser, chunk, hints=hints), chunks)
    if hints:
        raise PhrasemillError("Inputs carry their own hints. Ask for one or the other.")
    return [_compare_inputs(realiser, chunks, read_chunks(expand(inputs, SUFFIXES), sniff))]


def _compare_inputs(
    realiser: "Realiser", chunks: Iterable[Chunk], inputs: Iterable[Chunk]
) -> Comparison:
    """Realise other inputs, such as SR'19's, in place of the treebank's own f-structures."""
    references: list[str] = []
    outputs: list[str] = []
    for batch in map(read_references, chunks):
        stop_at_first(batch.rejects)
        references += written_tokens(batch)
    for chunk in inputs:
        outputs += realiser.realise_sound_chunk(chunk, _TOKENS)
    if len(outputs) != len(references):
        raise PhrasemillError(
            f"There are {len(outputs):,} inputs for the treebank's {len(references):,} sentences. "
            "Give one for each sentence, in the same order."
        )
    return Comparison(None, references, outputs, metrics.sentence_statistics(references, outputs))
