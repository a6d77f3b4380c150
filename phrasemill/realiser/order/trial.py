"""What one process takes from a pool of chunks: a trial for the weights, and lifting rules."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from phrasemill.arrays import Array, Arrays
from phrasemill.fstructure import Batch
from phrasemill.hints import with_hints
from phrasemill.ngram.estimate import Estimation, estimate
from phrasemill.ngram.table import Table
from phrasemill.realiser.order.attributes import describe
from phrasemill.realiser.order.combine import fit_combination
from phrasemill.realiser.order.counts import HELD_OUT_ONE_IN, is_held_out, relations_by_function
from phrasemill.realiser.order.lifting import learn_lifting, lifting_examples
from phrasemill.realiser.order.orderer import Combination, Orderer, orderer_parts
from phrasemill.realiser.order.recipes import Recipe
from phrasemill.threads import thread_map

HELD_OUT_WORDS, LIFTING_WORDS = 20_000, 500_000


class Trial(NamedTuple):
    """Held-out sentences, and n-gram models that have not seen them."""

    held_out: list[Batch]
    tables: dict[str, Table]
    labels: dict[str, list[str]]

    def fit(self, recipe: Recipe, *learned: Any) -> Combination:
        """`learned` are the last arguments of `orderer_parts`."""
        tables = {factor: self.tables[factor] for factor in recipe.factors}

        def orderer(combination: Combination) -> Orderer:
            return Orderer(orderer_parts(combination, tables, self.labels, *learned))

        return fit_combination(recipe, tables, self.held_out, orderer)


def prepare_trial(chunks: Sequence[Arrays], recipe: Recipe, estimation: Estimation) -> Trial:
    def without_held_out(factor: str) -> Table:
        return estimate(np.concatenate([c[f"order.{factor}.rest"] for c in chunks]), estimation)

    held_out = []
    for arrays, draws in zip(chunks, _draws(chunks), strict=True):
        chosen = is_held_out(arrays["hashes"]) & (draws < HELD_OUT_WORDS * HELD_OUT_ONE_IN)
        if len((batch := Batch.from_arrays(arrays).select(chosen)).fstructures.head):
            hinted = with_hints(batch, sr19=not recipe.networks)
            held_out.append(Batch(hinted, batch.references).compacted())
    tables = dict(zip(recipe.factors, thread_map(without_held_out, recipe.factors), strict=True))
    return Trial(held_out, tables, relations_by_function(chunks))


def lifting_rules(chunks: Sequence[Arrays]) -> str:
    examples = []
    for arrays, draws in zip(chunks, _draws(chunks), strict=True):
        batch, chosen = Batch.from_arrays(arrays), draws < LIFTING_WORDS
        levels = arrays["order.levels"][np.repeat(chosen, np.diff(batch.fstructures.starts))]
        sampled = batch.select(chosen).fstructures
        examples.append(lifting_examples(sampled, describe(sampled), levels))
    return learn_lifting(np.concatenate(examples))


def _draws(chunks: Sequence[Arrays]) -> list[Array]:
    """A number for each sentence, from its hash. Those under n have about n words."""
    words = sum(len(arrays["fstructures.head"]) for arrays in chunks)
    bits = (arrays["hashes"] >> np.uint64(8) & np.uint64(0xFFFFFF) for arrays in chunks)
    return [drawn * (words / 0x1000000) for drawn in bits]
