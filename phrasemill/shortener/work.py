"""The unit that the editor works on, and its passage from and to a file's bytes."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import IO, Any, Protocol, TypeVar

from phrasemill.chunks import LINE_END, Chunk, Layout, Sniffer, cut
from phrasemill.errors import PhrasemillError
from phrasemill.files import open_input
from phrasemill.formats.documents import decode_document, format_of
from phrasemill.shortener.changes import Hunk
from phrasemill.shortener.check import Finding
from phrasemill.shortener.find import Passage

#: Characters in one call to the model: enough to spread its fixed cost over many steps.
BATCH_SIZE = 1 << 19


@dataclass
class Work:
    """A document, or some lines of a JSON Lines file, and what became of it."""

    text: str
    format: str
    path: str = "<document>"
    first_line: int = 1
    encoding: str = "utf-8"
    error: PhrasemillError | None = None
    is_changed: bool = False
    mentions: int = 0
    protected: int = 0
    shortened: int = 0
    hunks: list[Hunk] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    #: The keys of the names that it mentions, and the entities of those that are listed.
    matched: set[str] = field(default_factory=set)

    @property
    def size(self) -> int:
        return len(self.text) + 1

    def encode(self) -> bytes:
        """The text as the file had it. What its encoding lacks is escaped as its format would."""
        escape = "backslashreplace" if self.format == "jsonl" else "xmlcharrefreplace"
        return self.text.encode(self.encoding, escape)


#: `map`, or its like.
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


class Action(Protocol):
    """Shortens or checks some works, in place."""

    def __call__(self, works: Sequence[Work], *, mapper: Mapper = map) -> None: ...


_Sized = TypeVar("_Sized", Work, Passage)


def sniffer(format: str | None = None) -> Sniffer:
    """JSON Lines is cut between lines; a document in any other format stays whole."""

    def sniff(path: str, start: bytes) -> Layout:
        chosen = format or format_of(path, start[:200].decode(errors="ignore"))
        return Layout(chosen, LINE_END if chosen == "jsonl" else None)

    return sniff


def work_of(chunk: Chunk) -> Work:
    """Decode a chunk. The byte-order mark that cutting skipped is put back, to be written again."""
    format, path = chunk.layout.format, chunk.path
    mark = "\ufeff" * (chunk.first_line == 1 and chunk.offset == len(codecs.BOM_UTF8))
    if format == "jsonl":
        return Work(mark + chunk.text(), format, path, chunk.first_line)
    text, encoding = decode_document(mark.encode() + chunk.data, path)
    return Work(text, format, path, encoding=encoding)


def read_works(
    path: str,
    format: str | None = None,
    opener: Callable[[str], AbstractContextManager[IO[bytes]]] = open_input,
) -> Iterator[Work]:
    """A file's works. A file that cannot be read ends with a work that holds the error."""
    try:
        with opener(path) as stream:
            works = map(work_of, cut(stream, path, sniffer(format), BATCH_SIZE))
            yield next(works, None) or Work("", format or format_of(path, ""), path)  # if empty
            yield from works
    except PhrasemillError as error:
        yield Work("", "", path, error=error)


def in_batches(items: Iterable[_Sized]) -> Iterator[list[_Sized]]:
    """Gather small documents or procedures, so that the model is called on many at once."""
    batch: list[_Sized] = []
    size = 0
    for item in items:
        batch.append(item)
        size += item.size
        if size >= BATCH_SIZE // 2:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
