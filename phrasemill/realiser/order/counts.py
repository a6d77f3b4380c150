"""What ordering counts in one chunk of a treebank. A rebuild reuses these for unchanged input."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from phrasemill.arrays import Array, Arrays, Hashes, pack_strings, unpack_strings
from phrasemill.fstructure import Batch
from phrasemill.hints import with_hints
from phrasemill.ngram.count import count_events, merge_counts, split_counts
from phrasemill.ngram.keys import PARTITIONS
from phrasemill.realiser.order.attributes import describe
from phrasemill.realiser.order.factors import events
from phrasemill.realiser.order.gold import attribute_values
from phrasemill.realiser.order.lifting import gold_levels, lifted_heads
from phrasemill.realiser.order.recipes import FACTORS, Recipe
from phrasemill.tree import sentence_hashes

HELD_OUT_ONE_IN = 12
ORDERING, LABELS = "order.", ("order.labels", "order.uses")  # How arrays' names begin.


def is_held_out(hashes: Hashes) -> Array:
    return (hashes >> np.uint64(32)) % np.uint64(HELD_OUT_ONE_IN) == 1  # type: ignore[no-any-return]


def count_ordering(batch: Batch, recipe: Recipe) -> Arrays:
    assert batch.references is not None
    f, place = batch.fstructures, batch.references.place
    hashes, trees = sentence_hashes(f), describe(f)
    pairs, counts = np.unique(f.function.astype(np.int64) << 32 | f.relation, return_counts=True)
    labels = (f"{f.strings[pair >> 32]}\t{f.strings[pair & 0xFFFFFFFF]}" for pair in pairs.tolist())
    arrays: Arrays = {"hashes": hashes, "order.labels": pack_strings(labels), "order.uses": counts}
    if recipe.networks:
        arrays["order.levels"] = gold_levels(batch, trees)
        trees = describe(with_hints(batch, sr19=True), lifted_heads(f.head, arrays["order.levels"]))
        arrays["order.attributes"] = count_events(attribute_values(trees, place)[:, None])
    held_out = np.repeat(is_held_out(hashes), np.diff(f.starts))
    for name in recipe.factors:
        steps, heads = events(trees, place, FACTORS.index(name), recipe.order)
        arrays[f"order.{name}.held"] = count_events(steps[held_out[heads]])
        arrays[f"order.{name}.rest"] = count_events(steps[~held_out[heads]])
    return arrays


def total_ordering(chunks: Sequence[Arrays]) -> Arrays:
    """The counts of several chunks, held out or not. N-grams are grouped by their partitions."""
    labels = _label_counts(chunks)
    totals: Arrays = {"order.labels": pack_strings(labels)}
    totals["order.uses"] = np.fromiter(labels.values(), np.int64)
    if "order.attributes" in chunks[0]:
        totals["order.attributes"] = merge_counts([c["order.attributes"] for c in chunks])
    for name in FACTORS:
        if f"order.{name}.rest" in chunks[0]:
            parts = [c[f"order.{name}.{fold}"] for c in chunks for fold in ("held", "rest")]
            partitions = split_counts(merge_counts(parts), PARTITIONS)
            totals[f"order.counts.{name}"] = np.concatenate(partitions)
            totals[f"order.bounds.{name}"] = np.cumsum([0, *map(len, partitions)])
    return totals


def _label_counts(chunks: Iterable[Arrays]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for arrays in chunks:
        labels = unpack_strings(arrays["order.labels"])
        counts.update(dict(zip(labels, arrays["order.uses"].tolist(), strict=True)))
    return counts


def relations_by_function(chunks: Iterable[Arrays]) -> dict[str, list[str]]:
    """Each function's relations, the commonest first."""
    counts = _label_counts(chunks)
    relations: dict[str, list[str]] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        function, _, relation = label.partition("\t")
        relations.setdefault(function, []).append(relation)
    return relations
