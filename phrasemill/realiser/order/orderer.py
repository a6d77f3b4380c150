"""A trained ordering model."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from phrasemill.arrays import Array, Floats, Ints
from phrasemill.fstructure import FStructures
from phrasemill.model_folder import Parts, array_part, text_part
from phrasemill.ngram.table import Table, join_tables
from phrasemill.realiser.order.attributes import Trees, describe
from phrasemill.realiser.order.decode import Learned, decode, linearise
from phrasemill.realiser.order.factors import Models
from phrasemill.realiser.order.network import AFTER, BEFORE, EMBEDDINGS
from phrasemill.realiser.order.recipes import FACTORS
from phrasemill.vectors import WIDTH, aligned_rows

if TYPE_CHECKING:
    from phrasemill.realiser.order.lifting import Lifter


@dataclass(frozen=True)
class Combination:
    """How scores are put together; `factors.score_event` has the formulae."""

    order: int
    linear: bool
    smoothing: dict[str, float]  # Each factor's share against the basic model.
    weights: dict[str, float]  # By factor, and for "precedence" and "adjacency".


class Rivals(NamedTuple):
    """Every local f-structure's best order and some rivals, as `decode` gives them."""

    trees: Trees
    orders: Ints
    shares: Array

    def slots(self, row: int) -> slice:
        return slice(self.trees.first[row] + row, self.trees.first[row + 1] + row + 1)

    def of(self, row: int) -> list[tuple[list[int], Array]]:
        """A word's distinct local orders with the parts of their scores, the chosen one first."""
        orders = map(tuple, self.orders[:, self.slots(row)].tolist())
        found: dict[tuple[int, ...], Array] = {}
        for order, shares in zip(orders, self.shares[:, row], strict=True):
            found.setdefault(order, shares)
        return [(list(order), shares) for order, shares in found.items() if order[0] >= 0]


def orderer_parts(
    combination: Combination,
    tables: dict[str, Table],
    labels: dict[str, list[str]],
    vocabulary: Table | None = None,
    networks: Floats | None = None,
    lifting: str = "",
    conjunctions: Floats | None = None,
) -> Parts:
    """`labels` lists each function's relations, the commonest first."""
    tables = {name: table for name, table in tables.items() if name in combination.weights}
    joined, starts = join_tables(list(tables.values()))
    conjunctions = np.zeros((1, 2), np.float32) if conjunctions is None else conjunctions
    unit = float(np.abs(conjunctions).max(initial=1e-9)) / 127
    settings = {
        "unit": unit,
        "combination": asdict(combination),
        "starts": dict(zip(tables, starts.tolist(), strict=True)),
        "labels": labels,
    }
    networks = np.zeros((0, EMBEDDINGS, WIDTH), np.float32) if networks is None else networks
    # A byte a weight, with a scale for each row, costs no accuracy.
    scales = np.maximum(np.abs(networks).max(axis=2, keepdims=True), 1e-9) / np.float32(127)
    return {
        "order.settings.json": json.dumps(settings, indent=1, sort_keys=True).encode(),
        "order.lifting.txt": lifting.encode(),
        "order.ngrams": joined,
        "order.vocabulary": np.zeros(0, np.uint32) if vocabulary is None else vocabulary,
        "order.networks": np.rint(networks / scales).astype(np.int8),
        "order.scales": scales,
        "order.conjunctions": np.rint(conjunctions / unit).astype(np.int8),
    }


class Orderer:
    def __init__(self, parts: Parts) -> None:
        settings = json.loads(text_part(parts, "order.settings.json"))
        self.combination = combination = Combination(**settings["combination"])
        self._labels: dict[str, list[str]] = settings["labels"]
        self._relations = {relation for known in self._labels.values() for relation in known}
        self._lifting = text_part(parts, "order.lifting.txt")
        self._models: Models = (
            array_part(parts, "order.ngrams"),
            np.array([settings["starts"].get(factor, -1) for factor in FACTORS], np.int64),
            np.array([combination.weights.get(factor, 0) for factor in FACTORS], np.float64),
            np.array([combination.smoothing.get(factor, 1) for factor in FACTORS], np.float64),
            combination.order,
            combination.linear,
        )
        stored = array_part(parts, "order.networks")
        networks = aligned_rows(stored.size // WIDTH).reshape(stored.shape)
        np.multiply(stored, array_part(parts, "order.scales"), out=networks)
        before, after = (combination.weights.get(name, 1) for name in ("precedence", "adjacency"))
        networks[:, BEFORE] *= before
        networks[:, AFTER] *= after
        self._learned: Learned = (
            array_part(parts, "order.vocabulary"),
            networks,
            array_part(parts, "order.conjunctions"),
            (settings["unit"] * before, settings["unit"] * after),
        )

    @cached_property
    def _lifter(self) -> "Lifter":
        from phrasemill.realiser.order.lifting import Lifter

        return Lifter(self._lifting)

    def order(self, fstructures: FStructures) -> Ints:
        """The rows in their best order, sentence after sentence."""
        trees, orders, _ = self.rivals(fstructures, 0)
        return linearise(trees.first, trees.downward, fstructures.starts, orders[0])

    def rivals(self, fstructures: FStructures, count: int) -> Rivals:
        if fstructures.deep.all():  # Completing it gave it known labels and fronted its words.
            trees = describe(fstructures)
        else:
            fstructures = self._with_known_labels(fstructures)
            trees = describe(fstructures)
            if self._lifting and (lifted := self._lifter.lift(fstructures, trees)) is not None:
                trees = describe(fstructures, lifted)
        return self.search(trees, count)

    def search(self, trees: Trees, count: int) -> Rivals:
        found = decode(self._models, self._learned, tuple(trees), count)  # type: ignore[arg-type]
        return Rivals(trees, *found)

    def _with_known_labels(self, fstructures: FStructures) -> FStructures:
        """An absent or unseen relation backs off to its base, or to its function's commonest."""
        f = fstructures
        used = np.flatnonzero(np.bincount(f.relation)).tolist()
        unknown = [code for code in used if f.strings[code] not in self._relations]
        if not unknown:
            return f
        strings, relations = list(f.strings), f.relation.copy()
        for row in np.flatnonzero(np.isin(f.relation, unknown)).tolist():
            base = strings[relations[row]].partition(":")[0]
            known = self._labels.get(strings[f.function[row]], [base])
            relations[row] = len(strings)
            strings.append(base if base in known else known[0])
        return replace(f, strings=strings, relation=relations)
