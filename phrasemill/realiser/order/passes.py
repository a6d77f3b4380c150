"""Training the networks in passes: the schedule, one shard's share of a pass, and mixing."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from phrasemill.arrays import Array, Arrays, Floats, Ints
from phrasemill.fstructure import Batch
from phrasemill.hints import with_hints
from phrasemill.ngram.table import Table
from phrasemill.realiser.order.attributes import Trees, describe
from phrasemill.realiser.order.conjunctions import MAX_ROWS
from phrasemill.realiser.order.counts import is_held_out
from phrasemill.realiser.order.gold import note_gold_edges
from phrasemill.realiser.order.learn import DROPOUT, descend
from phrasemill.realiser.order.lifting import lifted_heads
from phrasemill.realiser.order.network import EMBEDDINGS
from phrasemill.vectors import WIDTH, aligned_rows

# Small treebanks are read many times over; from this many words on, once.
WORDS_TO_READ, MAX_EPOCHS, MIN_PASSES = 1_600_000, 12, 5
CHUNKS_TO_DEAL = 4  # With so many for each shard, shards take whole chunks.
CHUNKS_AT_ONCE = 16  # Their sentences are shuffled together.
_NO_NGRAMS = (np.zeros(0, np.uint32), np.zeros(0, np.int64), np.zeros(0), np.zeros(0), 0, False)


@dataclass(frozen=True)
class Pass:
    number: int
    chunks: list[int]
    rates: tuple[float, float]  # The learning rate at its start and its end.
    holds_out: bool  # From the first network. The combination is fitted after the last such pass.
    shards: int

    def share_of(self, shard: int) -> tuple[list[int], int]:
        """The chunks that a shard reads, and among how many shards their sentences are parted."""
        if len(self.chunks) >= CHUNKS_TO_DEAL * self.shards:
            return self.chunks[shard :: self.shards], 1
        return self.chunks, self.shards


class Network(NamedTuple):
    weights: Floats
    energy: Floats  # Each row's decaying sum of squared gradients.
    is_table: bool = False  # The table of conjunctions is trained and mixed as one more network.


def _random(*seed: int) -> np.random.RandomState:
    """Numpy promises that this generator's stream never changes."""
    return np.random.RandomState(seed)


def schedule(chunks: int, words: int, passes: int | None, shards: int) -> list[Pass]:
    """By default, fewer epochs as the data grows, and one a pass. The rate falls to zero."""
    epochs = passes or max(1, min(round(WORDS_TO_READ / words), MAX_EPOCHS))
    if shards > 1 and not passes:  # Shards learn less in an epoch, as they hear late of each other.
        epochs += epochs // 2
    parts = 1 if passes else min(math.ceil(MIN_PASSES / epochs), chunks)
    shuffled = (_random(epoch).permutation(chunks) for epoch in range(epochs))
    pieces = [piece.tolist() for order in shuffled for piece in np.array_split(order, parts)]
    count = len(pieces)
    return [
        Pass(n, piece, (1 - n / count, 1 - (n + 1) / count), n < 0.7 * count, shards)
        for n, piece in enumerate(pieces)
    ]


def network_count(usual: int, words: int) -> int:
    """Networks come in pairs, for plain and hinted input. More of them make up for scarce data."""
    return 2 * usual if words < 100_000 else usual if words < WORDS_TO_READ else 2


def new_network(member: int, uses: Array) -> Network:
    """Random matrices and common values; a rare value starts by adding nothing."""
    weights = _random(member).uniform(-1, 1, (EMBEDDINGS + len(uses), WIDTH))
    weights[:EMBEDDINGS] *= math.sqrt(3 / WIDTH)
    weights[EMBEDDINGS:] *= 0.09 * (uses > 50)[:, None]
    return Network(weights.astype(np.float32), np.zeros((len(weights), 1), np.float32))


def new_conjunctions(words: int) -> Network:
    shape = min(1 << (8 * words + 1024).bit_length(), MAX_ROWS), 2
    return Network(np.zeros(shape, np.float32), np.zeros(shape, np.float32), is_table=True)


def train_pass(
    network: Network,
    vocabulary: Table,
    load: Callable[[int], Arrays],
    this: Pass,
    member: int,
    shard: int,
) -> Network:
    """One network after one shard's sentences of the pass. `load` gives a chunk's arrays."""
    weights = aligned_rows(network.weights.size // WIDTH).reshape(network.weights.shape)
    weights[:] = network.weights
    trained = Network(weights, network.energy.copy(), network.is_table)
    # The even networks learn plain input and the odd ones hinted; the conjunctions learn both.
    hinted = (this.number if network.is_table else member) % 2 == 1
    holds_out = this.holds_out and member == 0
    random = _random(this.number, member, shard)
    scratch = aligned_rows(EMBEDDINGS), aligned_rows(EMBEDDINGS)
    boost = min(math.sqrt(this.shards), 3.0)  # Averaging shortens the matrices' steps.
    own, parts = this.share_of(shard)
    groups = np.array_split(own, math.ceil(len(own) / CHUNKS_AT_ONCE))
    rates = np.linspace(*this.rates, len(groups) + 1).tolist()
    for number, group in enumerate(groups):
        chunks = map(load, group.tolist())
        trees, place = _joined(
            [_examples(chunk, holds_out, hinted, shard % parts, parts) for chunk in chunks]
        )
        heads = random.permutation(np.flatnonzero(np.diff(trees.first)).astype(np.int32))
        seed = int(random.randint(1 << 30))
        span = rates[number], rates[number + 1], boost
        descend(tuple(trained), scratch, _NO_NGRAMS, vocabulary, trees, place, heads, span, seed)
    return trained


def _examples(
    arrays: Arrays, holds_out: bool, hinted: bool, shard: int, shards: int
) -> tuple[Trees, Ints]:
    batch, hashes = Batch.from_arrays(arrays), arrays["hashes"]
    chosen = (hashes % np.uint64(shards) == shard) & ~(is_held_out(hashes) & holds_out)
    levels = arrays["order.levels"][np.repeat(chosen, np.diff(batch.fstructures.starts))]
    batch = batch.select(chosen)
    assert batch.references is not None
    fstructures = with_hints(batch, sr19=hinted)
    trees = describe(fstructures, lifted_heads(fstructures.head, levels))
    note_gold_edges(trees, batch.references.place, np.empty(0, np.uint64))
    return trees, batch.references.place


def _joined(examples: Sequence[tuple[Trees, Ints]]) -> tuple[Trees, Ints]:
    moved, slots = [], 0
    offsets = accumulate((len(place) for _, place in examples), initial=0)
    for (trees, place), offset in zip(examples, offsets, strict=False):
        used = int(trees.first[len(place)])
        renumbered = trees._replace(
            downward=trees.downward + offset,
            first=trees.first[: len(place)] + slots,
            children=trees.children[:used] + offset,
            head=np.where(trees.head >= 0, trees.head + offset, trees.head),
        )
        moved.append(renumbered)
        slots += used
    joined = Trees(*map(np.concatenate, zip(*moved, strict=True)))
    joined = joined._replace(first=np.append(joined.first, np.int32(slots)))
    return joined, np.concatenate([place for _, place in examples])


def mix_networks(start: Network, trained: Iterable[Network]) -> Network:
    """The shards' networks, in shard order, as one.

    The matrices are averaged. Any other row takes the sum of its changes, scaled down
    as far as they agree: a mean would all but discard what one shard learned of a rare word, and a
    sum would overshoot on what they all learned.
    """
    change, energy = np.zeros_like(start.weights), np.zeros_like(start.energy)
    separate, shards = np.zeros(len(change), np.float32), 0
    for network in trained:
        own = network.weights - start.weights
        change += own
        separate += np.square(own).sum(axis=1)
        energy += network.energy
        shards += 1
    scale = np.clip(separate / (np.square(change).sum(axis=1) + 1e-12), 1 / shards, 1)
    if not start.is_table:
        scale[:EMBEDDINGS] = 1 / shards
    weights = start.weights + change * scale[:, None]
    return Network(weights, energy / np.float32(shards), start.is_table)


def finished(networks: Iterable[Network]) -> Floats:
    """The weights for predicting, when no attribute is dropped."""
    weights = np.stack([network.weights for network in networks])
    weights[:, EMBEDDINGS:] *= np.float32(1 - DROPOUT)
    return weights
