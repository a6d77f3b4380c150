"""A trained realiser: complete, order, inflect, write."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from phrasemill.chunks import Chunk, read_chunks
from phrasemill.errors import PhrasemillError, UnsayableError, placing_errors
from phrasemill.files import StrPath, expand
from phrasemill.formats.notation import read_fstructure
from phrasemill.formats.sources import SUFFIXES, read_batch, sniff
from phrasemill.formats.sr19_deep import is_predicate
from phrasemill.formats.typed import parse_fstructure
from phrasemill.fstructure import Batch, FStructures
from phrasemill.model_folder import ModelFolder, Parts
from phrasemill.realiser.compiling import compile_side_by_side
from phrasemill.realiser.complete import Completer
from phrasemill.realiser.complete.forced import forced_order
from phrasemill.realiser.order.orderer import Orderer
from phrasemill.realiser.settings import Settings
from phrasemill.realiser.wording import Wording
from phrasemill.rejects import stop_at_first
from phrasemill.threads import thread_map
from phrasemill.words import Sentence, pack, unpack

if TYPE_CHECKING:
    from phrasemill.realiser.predicates.model import PredicateModel

KIND = "realiser"
MAX_NBEST = 1000
BATCH_SENTENCES = 1000
_DEFAULTS = Settings()

# The typed notation, as a dictionary or as JSON text, or a record that `convert` wrote.
FStructure = Mapping[str, Any] | str


class Alternative(NamedTuple):
    text: str
    score: float  # The natural logarithm of its order's probability.


class Realiser:
    """It never changes once opened, so threads and forked processes may share it.

    Each method takes the fields of `Settings` as keywords.
    """

    def __init__(self, model: ModelFolder | Parts) -> None:
        self.parts = model.parts if isinstance(model, ModelFolder) else model
        self.orderer = Orderer(self.parts)
        self.wording = Wording(self.parts)
        compile_side_by_side(self.wording)

    @cached_property
    def completer(self) -> Completer:
        return Completer(self.parts)

    @cached_property
    def predicates(self) -> "PredicateModel":
        from phrasemill.realiser.predicates.model import PredicateModel

        return PredicateModel(self.parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.parts,)

    def realise(self, fstructure: FStructure, **settings: Any) -> str:
        sentence = read_sentence(fstructure)
        chosen = Settings(**settings) if settings else _DEFAULTS
        if not sentence.deep or is_predicate(sentence):
            return self._realise([sentence], chosen)[0]
        sentence = self.completer.complete(sentence, chosen)
        rows, forced = pack([sentence]), forced_order(sentence.words)
        order = np.array(forced, np.int32) if forced else self.orderer.order(rows)
        return self.wording.sentences(rows, order, chosen)[0]

    def realise_many(self, fstructures: Iterable[FStructure], **settings: Any) -> list[str]:
        chosen, sentences, results = Settings(**settings), [], []
        for number, fstructure in enumerate(fstructures, 1):
            sentences.append(read_sentence(fstructure, f"f-structure {number}"))
            if len(sentences) == BATCH_SENTENCES:
                results += self._realise(sentences, chosen)
                sentences.clear()
        return results + self._realise(sentences, chosen)

    def nbest(self, fstructure: FStructure, count: int, **settings: Any) -> list[Alternative]:
        """Up to `count` distinct sentences, best first."""
        return self.nbest_batch(pack([read_sentence(fstructure)]), count, Settings(**settings))[0]

    def realise_files(self, *inputs: StrPath, **settings: Any) -> Iterator[str]:
        """A sentence for each f-structure in files of any format, as they are read."""
        realise = partial(self.realise_sound_chunk, settings=Settings(**settings))
        for sentences in thread_map(realise, read_chunks(expand(inputs, SUFFIXES), sniff)):
            yield from sentences

    def evaluate(
        self, paths: Iterable[StrPath], *, hints: bool = False, inputs: Iterable[StrPath] = ()
    ) -> dict[str, float]:
        """BLEU, exact match, simple string accuracy and coverage on treebanks.

        Any `inputs` hold an f-structure for each sentence, to be realised in place of its own.
        """
        from phrasemill.realiser.evaluate import compare_files, summarise

        return summarise(each.statistics for each in compare_files(self, paths, hints, inputs))

    realize, realize_many = realise, realise_many

    def realise_sound_chunk(self, chunk: Chunk, settings: Settings) -> list[str]:
        """The first malformed or unsayable sentence is an error that names its line."""
        batch = read_batch(chunk)
        stop_at_first(batch.rejects)
        with placing_errors(chunk.path, batch.lines):
            return self.realise_batch(batch.fstructures, settings)

    def realise_batch(self, fstructures: FStructures, settings: Settings) -> list[str]:
        return self._write(self.completed(fstructures, settings), settings)

    def nbest_batch(
        self, fstructures: FStructures, count: int, settings: Settings
    ) -> list[list[Alternative]]:
        from phrasemill.realiser.order.alternatives import best_orders

        if not 1 <= count <= MAX_NBEST:
            raise PhrasemillError(f"Cannot list {count} sentences. Ask for 1 to {MAX_NBEST:,}.")
        batch, results = Batch(self.completed(fstructures, settings)), []
        tried = count + count // 2 + 1  # Different orders can read the same.
        step = max(1, 10_000 // tried)
        for start in range(0, len(fstructures), step):
            some = batch.select(np.arange(start, min(start + step, len(fstructures))))
            starts = some.fstructures.starts
            rivals = self.orderer.rivals(some.fstructures, max(tried, 8))
            found = list(best_orders(rivals, starts, tried))
            owners = np.repeat(np.arange(len(found)), list(map(len, found)))
            copies = some.select(owners).fstructures
            order = np.concatenate([rows for orders in found for _, rows in orders])
            order += np.repeat(copies.starts[:-1] - starts[owners], np.diff(copies.starts))
            try:
                texts = iter(self.wording.sentences(copies, order, settings))
            except UnsayableError as error:
                error.sentence = start + int(owners[error.sentence])
                raise
            for orders in found:
                distinct: dict[str, float] = {}
                for score, _ in orders:
                    distinct.setdefault(next(texts), score)
                results.append([Alternative(*pair) for pair in distinct.items()][:count])
        return results

    def completed(self, fstructures: FStructures, settings: Settings) -> FStructures:
        """Shallow input passes through."""
        if not fstructures.deep.any():
            return fstructures
        return self._complete(unpack(Batch(fstructures)), settings)

    def _complete(self, sentences: list[Sentence], settings: Settings) -> FStructures:
        if any(map(is_predicate, sentences)):
            sentences = self.predicates.complete(sentences)
        completed: list[Sentence] = []
        try:
            for each in sentences:
                completed.append(self.completer.complete(each, settings) if each.deep else each)
        except UnsayableError as error:
            error.sentence = len(completed)
            raise
        return pack(completed)

    def _realise(self, sentences: list[Sentence], settings: Settings) -> list[str]:
        return self._write(self._complete(sentences, settings), settings)

    def _write(self, fstructures: FStructures, settings: Settings) -> list[str]:
        return self.wording.sentences(fstructures, self.orderer.order(fstructures), settings)


def read_sentence(fstructure: FStructure, name: str = "f-structure") -> Sentence:
    if isinstance(fstructure, str):
        return parse_fstructure(fstructure, name)
    if isinstance(fstructure, Mapping) and "fstructure" in fstructure:
        from phrasemill.formats.stored import checked_record

        return checked_record(fstructure, name)
    return read_fstructure(fstructure, name)
