"""Estimating many n-gram models at once, each sharded by its size.

Counts travel through files in the job's work folder, and only their addresses are shuffled:
the in-process runner would hold a shuffle in memory, at several times its size.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import apache_beam as beam
import numpy as np
from apache_beam.transforms.window import GlobalWindows

from phrasemill.arrays import Longs
from phrasemill.ngram.count import Counts, merge_counts, split_counts
from phrasemill.ngram.estimate import (
    ROWS_PER_SHARD,
    Estimation,
    Plan,
    estimate_shard,
    finish,
    make_plan,
)
from phrasemill.ngram.keys import PARTITIONS
from phrasemill.ngram.survey import Survey, merge_surveys, survey_shard
from phrasemill.ngram.table import Table
from phrasemill.threads import thread_map
from phrasemill.transforms.storage import Stashed, create_file, join, open_file, stash
from phrasemill.transforms.threaded import threaded_map

SPILL_BYTES = 64 << 20


@dataclass(frozen=True)
class Run:
    """Some of one model's counts in a file, grouped by partition."""

    path: str
    width: int
    offsets: Longs  # the byte at which each partition begins, then the end


@dataclass(frozen=True)
class Shard:
    """Some neighbouring partitions of one model, wherever they were spilled."""

    number: int
    width: int
    spans: list[tuple[str, int, int]]  # path, offset and size

    def load(self) -> Counts:
        data = np.empty(sum(size for _, _, size in self.spans), np.uint8)
        filled = 0
        for path, offset, size in self.spans:
            with open_file(path) as buffered:
                # A remote file's buffer would fetch megabytes for each small span.
                stream: Any = getattr(buffered, "raw", buffered)
                stream.seek(offset)
                if stream.readinto(data[filled : filled + size].data) != size:
                    raise OSError(f"{path} is truncated")
            filled += size
        return data.view(np.uint64).reshape(-1, self.width)


class ShardCounts(beam.PTransform[Any, Any]):
    """(name, counts) -> (name, Shard), for any number of models and of counts of each.

    A name is a string, an int or a tuple of them. `folder` is the job's work folder.
    Each worker adds up its counts before it spills them, so a hot n-gram is one row a spill.
    """

    def __init__(self, folder: str) -> None:
        super().__init__()
        self._folder = folder

    def expand(self, counts: Any) -> Any:
        return counts | beam.ParDo(_Spill(self._folder)) | CutShards()


class CutShards(beam.PTransform[Any, Any]):
    """(name, Run) -> (name, Shard)."""

    def expand(self, runs: Any) -> Any:
        return runs | beam.GroupByKey() | beam.FlatMapTuple(_cut_shards) | beam.Reshuffle()


@dataclass(frozen=True)
class StoredParts:
    """A finished model, still in pieces in the work folder."""

    plan: Stashed[Plan]
    parts: list[Stashed[Table]]

    def load(self) -> Table:
        return finish(self.plan.load(), thread_map(Stashed.load, self.parts))


class EstimateShards(beam.PTransform[Any, Any]):
    """(name, Shard) -> (name, StoredParts): survey every shard, plan, estimate every shard."""

    def __init__(self, estimation: Estimation, folder: str) -> None:
        super().__init__()
        self._estimation, self._folder = estimation, folder

    def expand(self, shards: Any) -> Any:
        plans = (
            shards
            | "Survey" >> threaded_map(_survey)
            | beam.CombinePerKey(MergeSurveys())  # type: ignore[no-untyped-call]
            | beam.Map(_plan, self._estimation, self._folder)
        )
        return (
            shards
            | "Estimate" >> threaded_map(_estimate, beam.pvalue.AsList(plans), self._folder)
            | "Group parts" >> beam.GroupByKey()
            | beam.MapTuple(_list_parts)
        )


class MergeSurveys(beam.CombineFn):
    """Adds surveys up several at a time, since each merge goes over the whole vocabulary."""

    def create_accumulator(self) -> list[Survey]:
        return []

    def add_input(self, surveys: list[Survey], survey: Survey) -> list[Survey]:
        return self.merge_accumulators([surveys, [survey]])

    def merge_accumulators(self, accumulators: Iterable[list[Survey]]) -> list[Survey]:
        merged: list[Survey] = []
        for surveys in accumulators:
            merged = self.compact(merged + surveys) if len(merged) >= 32 else merged + surveys
        return merged

    def compact(self, surveys: list[Survey]) -> list[Survey]:
        return [merge_surveys(surveys)] if len(surveys) > 1 else surveys

    def extract_output(self, surveys: list[Survey]) -> Survey:
        return self.compact(surveys)[0]


class _Spill(beam.DoFn):
    def __init__(self, folder: str) -> None:
        self._folder = folder

    def start_bundle(self) -> None:
        self._held: defaultdict[Any, list[Counts]] = defaultdict(list)
        self._bytes = 0

    def process(self, element: Any) -> Iterator[Any]:
        name, counts = element
        self._held[name].append(counts)
        self._bytes += counts.nbytes
        if self._bytes >= SPILL_BYTES:
            yield from self._flush()

    def finish_bundle(self) -> Iterator[Any]:
        if self._held:
            yield from map(GlobalWindows.windowed_value, self._flush())

    def _flush(self) -> list[tuple[Any, Run]]:
        path, offset, runs = join(self._folder, uuid4().hex), 0, []
        with create_file(path) as stream:
            for name, held in self._held.items():
                partitions = _merged_partitions(held)
                for counts in partitions:
                    stream.write(counts.reshape(-1).view(np.uint8).data)
                offsets = np.cumsum([offset, *(counts.nbytes for counts in partitions)])
                runs.append((name, Run(path, held[0].shape[1], offsets)))
                offset = int(offsets[-1])
        self.start_bundle()
        return runs


def _merged_partitions(held: list[Counts]) -> list[Counts]:
    """Many rows are partitioned before they are merged, so that each merge fits the cache."""
    if sum(map(len, held)) < len(held) * ROWS_PER_SHARD:
        return split_counts(merge_counts(held), PARTITIONS)
    pieces = thread_map(lambda counts: split_counts(counts, PARTITIONS), held)
    return list(thread_map(merge_counts, zip(*pieces, strict=True)))


def _cut_shards(name: Any, grouped: Iterable[Run]) -> Iterator[tuple[Any, Shard]]:
    """Close a shard as soon as it has enough rows, so that a large partition has little company."""
    runs = list(grouped)
    width = runs[0].width
    totals = np.sum([run.offsets for run in runs], axis=0)
    first = 0
    for end in range(1, PARTITIONS + 1):
        if totals[end] - totals[first] >= ROWS_PER_SHARD * width * 8 or end == PARTITIONS:
            spans = [(run.path, int(run.offsets[first]), int(run.offsets[end])) for run in runs]
            filled = [(path, start, stop - start) for path, start, stop in spans if stop > start]
            yield name, Shard(first, width, filled)
            first = end


def _survey(element: tuple[Any, Shard]) -> tuple[Any, Survey]:
    name, shard = element
    return name, survey_shard(shard.load())


def _plan(element: Any, estimation: Estimation, folder: str) -> Any:
    name, survey = element
    return name, stash(make_plan(survey, estimation), folder)


def _estimate(
    element: tuple[Any, Shard], plans: list[tuple[Any, Stashed[Plan]]], folder: str
) -> tuple[Any, tuple[int, Stashed[Plan], Stashed[Table]]]:
    name, shard = element
    plan = dict(plans)[name]
    return name, (shard.number, plan, stash(estimate_shard(shard.load(), plan.shared()), folder))


def _list_parts(
    name: Any, grouped: Iterable[tuple[int, Stashed[Plan], Stashed[Table]]]
) -> tuple[Any, StoredParts]:
    _, plans, parts = zip(*sorted(grouped, key=lambda part: part[0]), strict=True)
    return name, StoredParts(plans[0], list(parts))
