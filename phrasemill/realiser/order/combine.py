"""Fitting the weights of the combination on held-out sentences."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from phrasemill.arrays import Array, Ints
from phrasemill.fstructure import Batch
from phrasemill.ngram.query import score_events
from phrasemill.ngram.table import Table
from phrasemill.realiser.order.attributes import describe
from phrasemill.realiser.order.decode import SHARES
from phrasemill.realiser.order.factors import events
from phrasemill.realiser.order.orderer import Combination, Orderer, Rivals
from phrasemill.realiser.order.recipes import FACTORS, Recipe
from phrasemill.threads import thread_map

RIVALS = 16
# Weights are rounded, so that the last bits of a machine's arithmetic can't reach the fingerprint.
DIGITS = 2
NEGLIGIBLE = 0.1  # A factor of less weight is not worth its time and space.


def fit_combination(
    recipe: Recipe,
    tables: dict[str, Table],
    held_out: Sequence[Batch],
    orderer: Callable[[Combination], Orderer],
) -> Combination:
    """`tables`, and the models that `orderer` combines, must not have seen these sentences."""
    ratios = {name: _ratios(table, name, recipe.order, held_out) for name, table in tables.items()}
    smoothing = {name: _mixture([ratios[name], ratios["basic"]])[0] for name in tables}
    if recipe.linear:
        mixed = [
            share * ratios[name] + (1 - share) * ratios["basic"]
            for name, share in smoothing.items()
        ]
        weights = dict(zip(tables, _mixture(mixed), strict=True))
        return Combination(recipe.order, True, smoothing, weights)

    weights = dict.fromkeys(tables, 0.05 if recipe.networks else 1 / len(tables))
    weights |= dict.fromkeys(SHARES[:2] if recipe.networks else (), 0.3)
    combination = Combination(recipe.order, False, smoothing, weights)
    columns, start = [SHARES.index(name) for name in weights], np.array(list(weights.values()))
    model = orderer(combination)

    def against_gold(batch: Batch) -> Array:
        assert batch.references is not None
        rivals = model.rivals(batch.fstructures, RIVALS)
        return np.asarray(_against_gold(rivals, batch.references.place)[..., columns] / start)

    choices = [np.zeros((0, RIVALS, len(columns))), *thread_map(against_gold, held_out)]
    fitted = np.round(_softmax_weights(np.concatenate(choices), start), DIGITS) + 0.0
    weights = dict(zip(weights, fitted.tolist(), strict=True))
    for name in tables:
        if name != "basic" and abs(weights[name]) < NEGLIGIBLE and not recipe.networks:
            del weights[name], smoothing[name]
    return replace(combination, smoothing=smoothing, weights=weights)


def _ratios(table: Table, name: str, order: int, batches: Sequence[Batch]) -> Array:
    """p(symbol | history) / p(symbol) at each written step."""
    ratios = [np.zeros(0)]
    for batch in batches:
        assert batch.references is not None
        trees = describe(batch.fstructures)
        steps, _ = events(trees, batch.references.place, FACTORS.index(name), order)
        alone = np.ascontiguousarray(steps[:, -1:])
        ratios.append(10 ** (score_events(table, 0, steps) - score_events(table, 0, alone)))
    return np.concatenate(ratios)


def _mixture(likelihoods: Sequence[Array]) -> list[float]:
    """Expectation maximisation, with one imagined event for each component."""
    components = np.array(likelihoods)
    weights = np.full(len(components), 1 / len(components))
    for _ in range(40):
        expected = weights * (components @ (1 / (weights @ components))) + 1
        weights = expected / expected.sum()
    return [max(round(weight, DIGITS), 0.01) for weight in weights.tolist()]


def _against_gold(rivals: Rivals, place: Ints) -> Array:
    """[local f-structure, rival, share]: less the written order's shares, where that is a rival.

    A rival that doesn't exist is NaN.
    """
    slots = rivals.trees.first[: len(place)] + np.arange(len(place))
    orders, shares = rivals.orders[1:], rivals.shares[1:]
    ascends = np.diff(place[orders], axis=1, prepend=-1) > 0
    ascends[:, slots] = True
    exists = orders[:, slots] >= 0
    is_gold = np.logical_and.reduceat(ascends, slots, axis=1) & exists
    rows = rivals.trees.downward[(is_gold.any(axis=0) & exists[1])[rivals.trees.downward]]
    margins = shares[:, rows] - shares[is_gold[:, rows].argmax(axis=0), rows]
    return np.where(exists[:, rows, None], margins, np.nan).swapaxes(0, 1)


def _softmax_weights(margins: Array, start: Array) -> Array:
    """The weights that make the written orders likeliest, drawn a little toward `start`.

    Newton's method, halving any step that does not help.
    """
    absent, margins, prior = np.isnan(margins[..., 0]), np.nan_to_num(margins), 10.0

    def assess(weights: Array) -> tuple[float, Array]:
        scores = np.where(absent, -np.inf, margins @ weights)
        totals = np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return totals.sum() + prior * np.sum((weights - start) ** 2) / 2, np.exp(scores - totals)

    weights = start
    for _ in range(8):
        loss, chances = assess(weights)
        weighted = chances[..., None] * margins
        means = weighted.sum(axis=1)
        curvature = np.tensordot(weighted, margins, ((0, 1), (0, 1))) - means.T @ means
        slope = means.sum(axis=0) + prior * (weights - start)
        step = np.linalg.solve(curvature + prior * np.eye(len(start)), slope)
        while assess(weights - step)[0] > loss + 1e-6:
            step /= 2
        weights = weights - step
    return weights
