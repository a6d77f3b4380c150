"""Training a realiser on treebanks."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from phrasemill.chunks import Chunk
from phrasemill.errors import InputError
from phrasemill.files import StrPath
from phrasemill.formats.sources import SUFFIXES, sniff
from phrasemill.fstructure import Reject
from phrasemill.model_folder import Manifest, Parts
from phrasemill.pipelines.corpus import Corpus, Piece, gather_corpus
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.learn_completion import learn_completion
from phrasemill.pipelines.learn_ordering import learn_ordering
from phrasemill.pipelines.learn_predicates import learn_predicates
from phrasemill.pipelines.learn_wording import learn_wording
from phrasemill.progress import Stages
from phrasemill.realiser.evaluate import evaluate, read_references
from phrasemill.realiser.inflect.tables import table_credits
from phrasemill.realiser.model import KIND, Realiser
from phrasemill.realiser.order.counts import count_ordering
from phrasemill.realiser.order.recipes import Recipe, recipe_named
from phrasemill.realiser.write.count import count_wording
from phrasemill.rejects import Rejects, stop_at_first
from phrasemill.transforms.cache import Shelf, content_of
from phrasemill.transforms.read import ReadChunks
from phrasemill.transforms.stored_chunks import stored_chunks
from phrasemill.transforms.threaded import threaded_map


def train_realiser(
    job: Job,
    inputs: Sequence[StrPath],
    output: StrPath,
    *,
    dev: StrPath | None = None,
    deep_inputs: StrPath | None = None,
    recipe: str = "default",
    order: int | None = None,
    smoothing: str | None = None,
    shards: int = 1,
    min_count: int = 1,
    passes: int | None = None,
    tables: str | None = None,
    credits: Sequence[str] = (),
    format: str | None = None,
    rejects: Rejects | None = None,
) -> Manifest:
    """`order` and `smoothing` override the recipe's. `dev` is only scored, never learned from."""
    job.check_destination(output)
    chosen = recipe_named(recipe)
    chosen = replace(chosen, order=order or chosen.order, smoothing=smoothing or chosen.smoothing)
    paths, dev_paths = job.inputs(inputs, SUFFIXES), job.inputs([dev] if dev else [], SUFFIXES)
    deep_paths = job.inputs([deep_inputs] if deep_inputs else [], SUFFIXES)
    stages = Stages(2 + (2 + bool(chosen.networks)) * (1 + bool(deep_paths)) + bool(dev))

    stages.begin("Converting and counting")
    rejects = rejects or Rejects()
    corpus = prepare_corpus(job, paths, chosen, format, rejects)

    def learn_order(trees: Corpus) -> Parts:
        return learn_ordering(
            job, trees, chosen, stages, shards=shards, min_count=min_count, pass_count=passes
        )

    parts = (
        learn_predicates(job, corpus, deep_paths, chosen, stages, learn_order) if deep_paths else {}
    )
    parts |= learn_order(corpus)
    stages.begin("Learning forms and spelling")
    parts |= learn_wording(
        job, corpus, min_count=min_count, tables=tables, quick=not chosen.networks
    )
    stages.begin("Learning to complete deep input")
    parts |= learn_completion(corpus.pool, tables=tables)

    scores: dict[str, float] = {}
    if dev:
        stages.begin("Scoring the dev sentences")
        scores = evaluate(Realiser(parts), stored_chunks(dev_paths, sniff))
    options = {"order": chosen.order, "smoothing": chosen.smoothing, "shards": shards}
    options |= {"min_count": min_count, "passes": passes, "tables": tables}
    run = {"sentences": rejects.sentences - len(rejects.found), "words": corpus.words}
    manifest = Manifest(
        KIND, recipe, options, scores=scores, credits=[*credits, *table_credits(tables)], run=run
    )
    return job.save_model(output, manifest, parts, paths + deep_paths)


def prepare_corpus(
    job: Job, paths: list[str], recipe: Recipe, format: str | None, rejects: Rejects
) -> Corpus:
    """Convert and count every chunk, and leave the results on the job's shelf."""
    step = threaded_map(partial(_prepare, job.shelf, recipe, rejects.path is not None))
    read = ReadChunks(paths, partial(sniff, format=format))
    pieces: list[Piece] = []
    for _, (piece, sentences, found) in job.gather(lambda pipeline: pipeline | read | step):
        rejects.add(sentences, found)
        pieces += filter(None, [piece])
    rejects.finish(job.open_output)
    if not pieces:
        raise InputError(", ".join(paths[:3]), None, "there are no sentences", "Give a treebank")
    return gather_corpus(job, pieces, quick=not recipe.networks)


def _prepare(shelf: Shelf, recipe: Recipe, skips: bool, element: Any) -> Any:
    key, chunk = element
    place = [chunk.path, chunk.first_line] if skips else None  # Rejects cite it.
    source = ["realiser", recipe.factors, recipe.order, bool(recipe.networks), place]
    entry = shelf.keep([*source, content_of(chunk)], partial(_count, recipe, skips, chunk))
    outline = entry.load("rejects", "fstructures.starts")
    starts, listed = outline["fstructures.starts"], json.loads(outline["rejects"])
    rejects = [Reject(0, InputError(*error), text.encode()) for *error, text in listed]
    return key, (Piece.of(entry) if starts[-1] else None, len(starts) - 1, rejects)


def _count(recipe: Recipe, skips: bool, chunk: Chunk) -> Parts:
    batch = read_references(chunk)
    if not skips:
        stop_at_first(batch.rejects)
    rejects = [[*reject.error.args, reject.data.decode()] for reject in batch.rejects]
    arrays = batch.to_arrays()
    if len(batch.fstructures.head):
        arrays |= count_ordering(batch, recipe) | count_wording(batch)
    return {**arrays, "rejects": json.dumps(rejects).encode()}
