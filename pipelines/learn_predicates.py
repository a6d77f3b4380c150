"""Learning SR'19's deep inputs: how to order them, and what to put between their words."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

import apache_beam as beam
from xxhash import xxh3_128_hexdigest

from phrasemill.chunks import Chunk
from phrasemill.errors import InputError
from phrasemill.formats import conllu
from phrasemill.formats.sources import sniff
from phrasemill.fstructure import Batch
from phrasemill.model_folder import Parts
from phrasemill.pipelines.corpus import Corpus, Piece, gather_corpus
from phrasemill.pipelines.job import Job
from phrasemill.progress import Stages
from phrasemill.realiser.order.counts import count_ordering
from phrasemill.realiser.order.recipes import Recipe
from phrasemill.realiser.predicates.judges import Collector, Examples, learn_step
from phrasemill.realiser.predicates.model import PREFIX
from phrasemill.realiser.predicates.pairs import pair_up
from phrasemill.realiser.predicates.unfold import unfold
from phrasemill.transforms.cache import Shelf
from phrasemill.transforms.storage import Stashed, stash
from phrasemill.transforms.stored_chunks import stored_chunks
from phrasemill.transforms.threaded import threaded_map
from phrasemill.words import Sentence, pack, pack_references, unpack


def learn_predicates(
    job: Job,
    corpus: Corpus,
    paths: list[str],
    recipe: Recipe,
    stages: Stages,
    learn_order: Callable[[Corpus], Parts],
) -> Parts:
    """One stage, and then those of `learn_order`. The files follow the corpus's order."""
    stages.begin("Learning what deep inputs leave out")
    pieces = list(enumerate(map(job.share, _beside_treebank(corpus, paths))))
    collect = threaded_map(partial(_collect, recipe, job.folder))
    collected = job.collect(lambda pipeline: pipeline | beam.Create(pieces) | collect)
    chunks, examples = zip(*collected.values(), strict=True)
    steps = defaultdict(list)
    for step, handle in chain.from_iterable(examples):
        steps[step].append(handle)
    learned = job.collect(lambda pipeline: pipeline | beam.Create(steps) | threaded_map(_learn))
    ordering = learn_order(gather_corpus(job, chunks, quick=not recipe.networks))
    return {
        PREFIX + name: part
        for parts in (*learned.values(), ordering)
        for name, part in parts.items()
    }


def _beside_treebank(corpus: Corpus, paths: list[str]) -> Iterator[tuple[Chunk, list[Sentence]]]:
    """Each chunk of inputs, with as many of the treebank's sentences."""
    treebank = chain.from_iterable(map(unpack, corpus.batches()))
    inputs = sentences = 0
    for chunk in stored_chunks(paths, sniff):
        count = len(conllu.parse(chunk).lines)
        full = list(islice(treebank, count))
        inputs, sentences = inputs + count, sentences + len(full)
        if len(full) == count and any(sentence.words for sentence in full):
            yield chunk, full
    sentences += sum(1 for _ in treebank)
    if inputs != sentences:
        cause = f"there are {inputs:,} inputs for the treebank's {sentences:,} sentences"
        raise InputError(paths[0], None, cause, "Give one for each sentence, in the same order")


def _collect(recipe: Recipe, folder: str, element: tuple[int, Stashed[Any]]) -> Any:
    number, handle = element
    sentences, roots = pair_up(*handle.load())
    batch, collector = Batch(pack(sentences), pack_references(sentences)), Collector()
    unfold(roots, collector)
    arrays = batch.to_arrays() | count_ordering(batch, recipe)
    content = [xxh3_128_hexdigest(arrays[name].tobytes()) for name in sorted(arrays)]
    examples = [(step, stash(found, folder)) for step, found in collector.examples.items()]
    return number, (Piece.of(Shelf(folder).keep(content, arrays.copy)), examples)


def _learn(element: tuple[str, list[Stashed[list[Examples]]]]) -> tuple[str, Parts]:
    step, handles = element
    return step, learn_step(step, [piece for handle in handles for piece in handle.load()])
