"""Stochastic gradient descent for the ordering weights, one local f-structure at a time."""

from typing import Any

import numpy as np

from phrasemill.arrays import Floats, Ints
from phrasemill.hashing import mix
from phrasemill.kernels import as_int, inner_kernel, kernel
from phrasemill.ngram.table import Table
from phrasemill.realiser.order import attributes as a
from phrasemill.realiser.order import conjunctions
from phrasemill.realiser.order import network as n
from phrasemill.realiser.order.attributes import Trees
from phrasemill.realiser.order.factors import Models
from phrasemill.realiser.order.gradient import backward, transpose
from phrasemill.realiser.order.search import Beam, Local, new_beam, new_local, open_local, search
from phrasemill.vectors import WIDTH, filled, fused, load, store, total

RIVALS = 12
MARGIN = 1.5  # By which the written order should win, for each pair of neighbours that differs.
SETTLED = 0.02  # Nothing is learned from rivals that together are less likely than this.
DROPOUT = 0.125  # Of attributes. It also teaches the network to do without an absent one.
BATCH = 32  # Local f-structures between two steps of the matrices.
# (rate, how much of its energy a row keeps at each step, the floor under that energy)
MATRIX_STEPS, VALUE_STEPS = (0.005, 0.99, 0.001), (0.1, 0.9999, 30.0)


@inner_kernel
def _exp(value: float) -> float:
    """For values up to 0, by squaring: a system's own exp may round its last bit otherwise."""
    power = max(1 + value / 1024, 0.0)
    for _ in range(10):
        power *= power
    return power


@inner_kernel
def _add_order(slopes: Floats, order: Ints, count: int, amount: float) -> None:
    last = 0
    for step in range(count):
        slopes[1, last, order[step]] += amount
        last = order[step]
        for later in range(step + 1, count - 1):
            slopes[0, last, order[later]] += amount


@inner_kernel
def _loss_slopes(
    models: Models, local: Local, count: int, beam: Beam, written: Ints, slopes: Floats
) -> bool:
    """The slopes of -log softmax(written order among its best rivals), if they matter."""
    for step in range(count):
        local.after[written[step - 1] if step else 0, written[step]] -= MARGIN
    found = search(models, local, count, models[4] > 0, beam, as_int(RIVALS), as_int(RIVALS))
    gold = 0.0
    for step in range(count):
        gold += local.after[written[step - 1] if step else 0, written[step]]
        for later in range(step + 1, count - 1):
            gold += local.before[written[step], written[later]]
    top, rivals = max(gold, beam.scores[0]), 0.0
    for rival in range(found):
        is_gold = True
        for step in range(count):
            is_gold &= beam.orders[rival, step] == written[step]
        beam.scores[rival] = 0 if is_gold else _exp(beam.scores[rival] - top)
        rivals += beam.scores[rival]
    whole = rivals + _exp(gold - top)
    if rivals < SETTLED * whole:
        return False
    for one in range(count):
        for other in range(count):
            slopes[0, one, other] = slopes[1, one, other] = 0
    _add_order(slopes, written, count, -rivals / whole)
    for rival in range(found):
        _add_order(slopes, beam.orders[rival], count, beam.scores[rival] / whole)
    return True


@inner_kernel
def _step(
    weights: Floats,
    energy: Floats,
    row: int,
    slopes: Floats,
    at: int,
    rate: float,
    steps: tuple[float, float, float],
) -> None:
    """Move a row against its slope, scaled by the size of its recent slopes (RMSProp)."""
    slope = load(slopes, at)
    energy[row, 0] = steps[1] * energy[row, 0] + total(slope * slope) / WIDTH
    size = -rate * steps[0] / np.sqrt(energy[row, 0] + steps[2])
    store(weights, row, fused(filled(size), slope, load(weights, row)))


@kernel
def descend(
    network: tuple[Any, ...],
    scratch: tuple[Floats, Floats],
    no_ngrams: Models,
    vocabulary: Table,
    trees: Trees,
    place: Ints,
    heads: Ints,
    rates: tuple[float, float, float],
    seed: int,
) -> None:
    """Learn from the local f-structures of these heads in turn.

    The rate falls linearly from the first of `rates` to the second; the third scales the matrices'.
    `network` has the fields of `passes.Network`.
    """
    (weights, energy, is_table), (transposed, gradient) = network, scratch
    size = a.widest(trees)
    local, beam = new_local(size, as_int(0)), new_beam(size, as_int(RIVALS))
    written, inputs = np.zeros(size, np.int32), np.zeros((size, a.ATTRIBUTES), np.int32)
    active = np.zeros((n.ITEMS + n.LAYERS * size, WIDTH), np.float32)
    slope = np.zeros((n.ITEMS + n.LAYERS * size, WIDTH), np.float32)
    slopes = np.zeros((2, size, size), np.float32)
    halves = np.zeros((2, size, len(conjunctions.TEMPLATES)), np.uint64)
    if not is_table:
        transpose(weights, transposed)
    pending, chance = 0, np.uint64(seed)
    for number in range(len(heads)):
        count, is_free = open_local(trees, as_int(heads[number]), local)
        if not is_free:
            continue
        a.gold_items(place, local.rows, count, written)
        for step in range(count - 1):  # Of identical dependents, either may be written first.
            for later in range(step + 1, count - 1):
                local.fixed[written[later], written[step]] = 0
        rate = rates[0] + (rates[1] - rates[0]) * number / len(heads)
        if is_table:
            conjunctions.hash_halves(local.items, count, halves)
            conjunctions.add_scores(weights, (1.0, 1.0), halves, local, count)
            if _loss_slopes(no_ngrams, local, count, beam, written, slopes):
                conjunctions.step(weights, energy, halves, slopes, count, rate)
            continue
        n.look_up(vocabulary, local.items, count, inputs)
        for item in range(count):
            for attribute in range(a.ATTRIBUTES):
                chance = mix(chance, np.uint64(attribute))
                if (chance & np.uint64(1023)) < DROPOUT * 1024:
                    inputs[item, attribute] = -1
        n.embed(weights, inputs, count, active)
        n.add_scores(weights, active, local, count)
        if not _loss_slopes(no_ngrams, local, count, beam, written, slopes):
            continue
        backward(weights, (active, slope, transposed, gradient), slopes, count)
        for item in range(count):
            for row in inputs[item]:
                if row >= 0:
                    at = n.ITEMS + n.LAYERS * item + n.ITEM
                    _step(weights, energy, as_int(row), slope, at, rate, VALUE_STEPS)
        pending += 1
        if pending % BATCH == 0:
            for row in range(n.EMBEDDINGS):
                _step(weights, energy, row, gradient, row, rate * rates[2], MATRIX_STEPS)
                store(gradient, row, filled(0))
            transpose(weights, transposed)
