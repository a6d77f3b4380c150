"""Why f-structures are realised as they are."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from phrasemill.chunks import Chunk
from phrasemill.errors import placing_errors
from phrasemill.formats.sources import read_batch
from phrasemill.formats.sr19_deep import is_predicate
from phrasemill.fstructure import Batch
from phrasemill.pictures.excerpt import Extent, excerpt
from phrasemill.pictures.matrix import Matrix, matrix_of
from phrasemill.pictures.orders import MEANINGS, Ordering, ordering_of
from phrasemill.realiser.evaluate import written_tokens
from phrasemill.realiser.model import Realiser
from phrasemill.realiser.predicates.nodes import spoken
from phrasemill.realiser.settings import Settings
from phrasemill.rejects import stop_at_first
from phrasemill.words import Sentence, pack, unpack


class Explained(NamedTuple):
    matrix: Matrix
    ordering: Ordering
    text: str
    reference: str = ""
    number: int = 0
    place: str = ""


class Sentences(NamedTuple):
    shown: list[Explained]
    extent: Extent

    @property
    def factors(self) -> dict[str, str]:
        """The meaning of each factor that is shown."""
        return {name: MEANINGS[name] for each in self.shown for name in each.ordering.factors}


def explain_sentence(realiser: Realiser, sentence: Sentence, settings: Settings) -> Explained:
    given = pack([sentence])
    (text,) = realiser.realise_batch(given, settings)
    if not sentence.words:
        ordering = Ordering([], [])
    elif is_predicate(sentence):  # These are ordered first, and completed afterwards.
        ordering = ordering_of(realiser.predicates.orderer, spoken(sentence)[0])
    else:
        (completed,) = unpack(Batch(realiser.completed(given, settings)))
        ordering = ordering_of(realiser.orderer, completed)
    return Explained(matrix_of(sentence), ordering, text)


def explain_sentences(
    realiser: Realiser, chunks: Iterable[Chunk], settings: Settings, start: int, limit: int
) -> Sentences:
    chosen, extent = excerpt(_places(chunks), "sentence", start, limit)
    shown = []
    for number, (path, batch, index) in chosen:
        stop_at_first(reject for reject in batch.rejects if reject.sentence == index)
        line, single = batch.lines[index], batch.select(np.array([index])).compacted()
        (sentence,) = unpack(single)
        with placing_errors(path, [line]):
            explained = explain_sentence(realiser, sentence, settings)
        reference = ""
        if sentence.written:
            reference = written_tokens(single)[0] if settings.tokens else _as_written(sentence)
        place = f"{path}:{line}" if line else path
        shown.append(explained._replace(reference=reference, number=number, place=place))
    return Sentences(shown, extent)


def _places(chunks: Iterable[Chunk]) -> Iterator[tuple[str, Batch, int]]:
    for chunk in chunks:
        batch = read_batch(chunk)
        yield from ((chunk.path, batch, index) for index in range(len(batch.fstructures)))


def _as_written(sentence: Sentence) -> str:
    words = sorted(sentence.written or (), key=lambda word: word.place)
    pieces = ((w.token or w.form) * (w.span > 0) + " " * w.space_after for w in words)
    return "".join(pieces).strip()
