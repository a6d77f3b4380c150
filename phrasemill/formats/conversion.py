"""What `convert` writes for one chunk of input, in process or on a worker."""

from dataclasses import dataclass, replace

from phrasemill.chunks import Chunk
from phrasemill.errors import InputError, PhrasemillError
from phrasemill.files import StrPath, suffix
from phrasemill.formats import stored
from phrasemill.formats.sources import read_batch
from phrasemill.formats.sr19_deep import PREDICATE, is_predicate
from phrasemill.hints import with_hints
from phrasemill.rejects import Output
from phrasemill.words import unpack


@dataclass(frozen=True)
class Conversion:
    is_avro: bool
    deep: bool
    hints: bool

    @classmethod
    def into(cls, output: StrPath | None, deep: bool, hints: bool) -> "Conversion":
        """The output's name gives its format; standard output gets JSON Lines."""
        kind = ".jsonl" if output in (None, "-") else suffix(output or "")
        if kind not in (".avro", ".jsonl"):
            remedy = "End the name in .avro or .jsonl"
            raise PhrasemillError(f"{output}: its format is not known. {remedy}.")
        return cls(kind == ".avro", deep, hints)

    @property
    def header(self) -> bytes:
        return stored.avro_header() if self.is_avro else b""

    def __call__(self, chunk: Chunk) -> Output:
        batch, write = read_batch(chunk), stored.jsonl_lines
        if self.hints and batch.references:
            batch = replace(batch, fstructures=with_hints(batch, sr19=True))
        if self.deep:
            from phrasemill.formats.fold import fold
            from phrasemill.formats.typed import deep_lines

            if PREDICATE in batch.fstructures.strings and any(map(is_predicate, unpack(batch))):
                cause = "the typed notation has no labels for SR'19's deep inputs"
                raise InputError(chunk.path, None, cause, "Leave out --deep")
            batch, write = fold(batch, chunk.path), deep_lines
        data = (stored.avro_blocks if self.is_avro else write)(batch)
        return Output(data, len(batch.fstructures), batch.rejects)
