"""Learning to order: n-gram models, the networks' passes, lifting rules, and their combination."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple
from uuid import uuid4

import apache_beam as beam
import numpy as np

from phrasemill.model_folder import Parts, text_part
from phrasemill.ngram.count import Counts
from phrasemill.ngram.settings import Estimation
from phrasemill.ngram.table import Table, number_words
from phrasemill.pipelines.corpus import Corpus, Pool
from phrasemill.pipelines.job import Job
from phrasemill.progress import Stages
from phrasemill.realiser.order import passes
from phrasemill.realiser.order.counts import LABELS, ORDERING, relations_by_function
from phrasemill.realiser.order.network import BEFORE, EMBEDDINGS
from phrasemill.realiser.order.orderer import Combination, orderer_parts
from phrasemill.realiser.order.recipes import Recipe
from phrasemill.realiser.order.trial import lifting_rules, prepare_trial
from phrasemill.transforms.ngrams import CutShards, EstimateShards
from phrasemill.transforms.ordering import CountAttributes, NetworkPass, commonest, ngram_runs
from phrasemill.transforms.storage import Stashed, join, remove_folder

# What bounds a model's size.
MAX_NGRAMS, MAX_ATTRIBUTE_VALUES, MIN_ATTRIBUTE_COUNT = 2_000_000, 100_000, 3


class Estimates(NamedTuple):
    """What one pipeline over all the counts gives."""

    tables: dict[str, Table]
    labels: dict[str, list[str]]
    attributes: Counts  # The networks' vocabulary, as (key, count) rows.


def learn_ordering(
    job: Job,
    corpus: Corpus,
    recipe: Recipe,
    stages: Stages,
    *,
    shards: int = 1,
    min_count: int = 1,
    pass_count: int | None = None,
) -> Parts:
    """Two stages, or one for a recipe without networks."""
    stages.begin("Estimating n-gram models")
    estimation = estimation_of(recipe, min_count)
    if not recipe.networks:
        combination = _fitted(corpus.pool, recipe, estimation)
        factors = [factor for factor in recipe.factors if factor in combination.weights]
        tables, labels, _ = estimate(job, corpus, factors, estimation)
        return orderer_parts(combination, tables, labels)

    least = min_count * MIN_ATTRIBUTE_COUNT
    tables, labels, attributes = estimate(job, corpus, recipe.factors, estimation, least)
    pool = corpus.pool.chunks(ORDERING)
    trial, lifting = prepare_trial(pool, recipe, estimation), lifting_rules(pool)
    del pool

    stages.begin("Learning precedence and adjacency")
    vocabulary = number_words(np.ascontiguousarray(attributes[:, 0]))
    shared = job.share(vocabulary)
    members = range(passes.network_count(recipe.networks, corpus.words))
    networks = [job.share(passes.new_network(n, attributes[:, 1])) for n in members]
    networks.append(job.share(passes.new_conjunctions(corpus.words)))
    schedule = passes.schedule(len(corpus.chunks), corpus.words, pass_count, shards)
    last_held_out = max(this.number for this in schedule if this.holds_out)
    folders = [join(job.folder, uuid4().hex) for _ in schedule]
    for this in schedule:
        stages.report(this.number, len(schedule))
        step = NetworkPass(networks, shared, corpus.chunks, this, folders[this.number])
        networks = list(job.collect(step.build).values())
        if this.number:
            remove_folder(folders[this.number - 1])
        if this.number == last_held_out:
            weights = passes.finished([networks[0].load()] * 2)
            combination = trial.fit(recipe, vocabulary, weights, lifting)
    weights = passes.finished(map(Stashed.load, networks[:-1]))
    # The mean of those that score a sentence stands in for the one network that was fitted.
    voters = len(weights) // 2 + 1
    weights[:, BEFORE:EMBEDDINGS] /= voters
    table = networks[-1].load().weights / np.float32(voters)
    return orderer_parts(combination, tables, labels, vocabulary, weights, lifting, table)


def estimation_of(recipe: Recipe, min_count: int = 1) -> Estimation:
    return Estimation(recipe.smoothing, max(min_count, recipe.min_count), MAX_NGRAMS)


def _fitted(pool: Pool, recipe: Recipe, estimation: Estimation) -> Combination:
    def fit() -> Parts:
        combination = prepare_trial(pool.chunks(ORDERING), recipe, estimation).fit(recipe)
        return {"combination": json.dumps(asdict(combination)).encode()}

    parts = pool.learned(["combination", asdict(recipe), asdict(estimation)], fit)
    return Combination(**json.loads(text_part(parts, "combination")))


def estimate(
    job: Job, corpus: Corpus, factors: Sequence[str], estimation: Estimation, least: int = 0
) -> Estimates:
    """Given `least`, also the attribute values that occur so often."""

    def build(pipeline: beam.Pipeline) -> Any:
        totals = pipeline | beam.Create(corpus.totals)
        shards = totals | beam.FlatMap(ngram_runs, factors) | CutShards()
        models = shards | EstimateShards(estimation, job.folder)
        if not least:
            return models
        return (models, totals | CountAttributes(least, MAX_ATTRIBUTE_VALUES)) | beam.Flatten()

    results = job.collect(build)
    tables = {factor: results.pop(factor).load() for factor in factors}
    attributes = np.concatenate([np.zeros((0, 2), np.uint64), *results.values()])
    labels = relations_by_function(entry.load(*LABELS) for entry in corpus.totals)
    return Estimates(tables, labels, commonest(attributes, least, MAX_ATTRIBUTE_VALUES))
