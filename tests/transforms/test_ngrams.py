import apache_beam as beam
import numpy as np

from phrasemill.ngram.count import count_events
from phrasemill.ngram.estimate import Estimation, estimate
from phrasemill.transforms import ngrams
from phrasemill.transforms.ngrams import EstimateShards, ShardCounts


def events(seed, rows, order):
    return (np.random.default_rng(seed).zipf(1.2, (rows, order)) % 900).astype(np.uint64)


def test_many_models_at_once_equal_those_estimated_in_process(job, monkeypatch):
    monkeypatch.setattr(ngrams, "SPILL_BYTES", 40_000)
    monkeypatch.setattr(ngrams, "ROWS_PER_SHARD", 100)
    models = {("words", order): events(order, 6000, order) for order in (1, 2, 4)}
    models |= {("few", 0): events(0, 5, 3), ("none", 0): events(0, 0, 3)}
    pieces = [
        (name, count_events(piece))
        for name, rows in models.items()
        for piece in np.array_split(rows, 7)
    ]
    estimation = Estimation("katz", max_ngrams=3000)
    tables = job.collect(
        lambda pipeline: (
            pipeline
            | beam.Create(pieces)
            | ShardCounts(job.folder)
            | EstimateShards(estimation, job.folder)
        )
    )
    assert tables.keys() == models.keys()
    for name, rows in models.items():
        assert np.array_equal(tables[name].load(), estimate(count_events(rows), estimation))


def test_a_hot_ngram_does_not_weigh_on_its_shard(job, monkeypatch):
    monkeypatch.setattr(ngrams, "ROWS_PER_SHARD", 100)
    hot = np.ones((500, 2), np.uint64)
    cold = np.arange(4000, dtype=np.uint64).reshape(200, 10, 2) + np.uint64(2)
    pieces = [("model", count_events(np.concatenate([hot, rows]))) for rows in cold]
    sizes = job.collect(
        lambda pipeline: (
            pipeline
            | beam.Create(pieces)
            | ShardCounts(job.folder)
            | beam.MapTuple(lambda _, shard: (shard.number, len(shard.load())))
        )
    )
    assert sum(sizes.values()) == 2001
    assert max(sizes.values()) < 130
