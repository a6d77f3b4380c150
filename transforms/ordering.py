"""The sharded steps of learning to order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import apache_beam as beam
import numpy as np

from phrasemill.arrays import Arrays
from phrasemill.fstructure import BATCH
from phrasemill.ngram.count import Counts, split_counts
from phrasemill.ngram.table import Table
from phrasemill.realiser.order.passes import Network, Pass, mix_networks, train_pass
from phrasemill.transforms.cache import Entry
from phrasemill.transforms.counts import SumCounts
from phrasemill.transforms.ngrams import Run
from phrasemill.transforms.storage import Stashed, stash
from phrasemill.transforms.threaded import threaded_map

_VOCABULARY_SHARDS = 16


def ngram_runs(totals: Entry, factors: Sequence[str]) -> Iterator[tuple[str, Run]]:
    """Where each factor's counts lie. Shards read them from there."""
    spans, bounds = totals.spans(), totals.load("order.bounds.")
    for factor in factors:
        offset, _, (_, width) = spans[f"order.counts.{factor}"]
        yield factor, Run(totals.path, width, offset + bounds[f"order.bounds.{factor}"] * width * 8)


def commonest(counts: Counts, min_count: int, cap: int) -> Counts:
    """The `cap` commonest (key, count) rows that reach the minimum, in a fixed order."""
    counts = counts[counts[:, 1] >= min_count]
    return counts[np.lexsort((counts[:, 0], ~counts[:, 1]))[:cap]]


class CountAttributes(beam.PTransform[Any, Any]):
    """Entry -> (a shard's name, its commonest attribute values)."""

    def __init__(self, min_count: int, cap: int) -> None:
        super().__init__()
        self._keep = partial(commonest, min_count=min_count, cap=cap)

    def expand(self, totals: Any) -> Any:
        keep = self._keep
        return (
            totals
            | beam.FlatMap(_attribute_shards)
            | beam.CombinePerKey(SumCounts())  # type: ignore[no-untyped-call]
            | beam.MapTuple(lambda shard, counts: (f"attributes {shard}", keep(counts)))
        )


def _attribute_shards(totals: Entry) -> Iterator[Any]:
    (counts,) = totals.load("order.attributes").values()
    yield from enumerate(split_counts(counts, _VOCABULARY_SHARDS))


@dataclass(frozen=True)
class NetworkPass:
    """One pass of every network over every shard, with its results kept in `folder`."""

    networks: list[Stashed[Network]]
    vocabulary: Stashed[Table]
    chunks: list[Entry]
    this: Pass
    folder: str

    def build(self, pipeline: Any) -> Any:
        """pipeline -> (member, its network after the pass). Only handles are shuffled."""
        members, shards = range(len(self.networks)), range(self.this.shards)
        return (
            pipeline
            | beam.Create([(member, shard) for member in members for shard in shards])
            | "Train" >> threaded_map(self._train)
            | beam.GroupByKey()
            | "Mix" >> beam.Map(self._mix)
        )

    def _load(self, number: int) -> Arrays:
        return self.chunks[number].load(*BATCH, "hashes", "order.levels")

    def _train(self, task: Any) -> Any:
        member, shard = task
        network, vocabulary = self.networks[member].load(), self.vocabulary.shared()
        trained = train_pass(network, vocabulary, self._load, self.this, member, shard)
        return member, (shard, stash(trained, self.folder))

    def _mix(self, element: Any) -> Any:
        member, grouped = element
        shards = [network for _, network in sorted(grouped, key=lambda pair: pair[0])]
        if len(shards) == 1:
            return member, shards[0]
        mixed = mix_networks(self.networks[member].load(), map(Stashed.load, shards))
        return member, stash(mixed, self.folder)
