"""Cuts a file into pieces of whole records, which threads and Beam workers parse separately."""

import codecs
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

import numpy as np

from phrasemill.errors import InputError
from phrasemill.files import decode, open_input
from phrasemill.progress import report_reading

CHUNK_BYTES = 1 << 20
MAX_RECORD_BYTES = 64 << 20

LINE_END = re.compile(rb"\n")
BLANK_LINE = re.compile(rb"\n[ \t\r]*\n")


@dataclass(frozen=True)
class Layout:
    """A file's format, and where its records end."""

    format: str
    boundary: re.Pattern[bytes] | None  # A cut may follow any match; None keeps the file whole.
    header: bytes = b""  # What a binary format needs before any of its records.


@dataclass(frozen=True)
class Chunk:
    path: str
    layout: Layout
    offset: int
    first_line: int
    data: bytes

    def text(self) -> str:
        return decode(self.data, self.path, self.first_line)


# Decides a file's layout, once, from its name and its first bytes.
Sniffer = Callable[[str, bytes], Layout]


def by_lines(path: str, start: bytes) -> Layout:
    return Layout("text", LINE_END)


def by_blocks(path: str, start: bytes) -> Layout:
    return Layout("conllu", BLANK_LINE)


def count_lines(data: bytes, end: int = -1) -> int:
    """The line ends among so many bytes, or all. `bytes.count` takes six times as long."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8, end) == ord("\n")))


def cut(stream: IO[bytes], path: str, sniff: Sniffer, size: int = CHUNK_BYTES) -> Iterator[Chunk]:
    """Chunks that end at the first boundary past `size` bytes. A byte-order mark is skipped."""
    start = stream.read(max(size, CHUNK_BYTES))
    data = start.removeprefix(codecs.BOM_UTF8)
    layout = sniff(path, data)
    data = data.removeprefix(layout.header)
    offset, line, ended = len(start) - len(data), 1, False
    while data or not ended:
        match = layout.boundary.search(data, size) if layout.boundary else None
        if match or ended:
            end = match.end() if match else len(data)
            yield Chunk(path, layout, offset, line, data[:end])
            offset, line, data = offset + end, line + count_lines(data, end), data[end:]
        elif len(data) > size + MAX_RECORD_BYTES:
            cause = f"no {layout.format} record ends within {MAX_RECORD_BYTES >> 20} MB of here"
            raise InputError(path, line, cause, "Check the file's format and line ends")
        else:
            more = stream.read(max(size + 4096 - len(data), len(data) // 4))
            data, ended = data + more, not more


def read_chunks(paths: Iterable[str], sniff: Sniffer, size: int = CHUNK_BYTES) -> Iterator[Chunk]:
    paths, done = list(paths), 0
    is_measurable = all(os.path.isfile(path) and not path.lower().endswith(".gz") for path in paths)
    total = sum(map(os.path.getsize, paths)) if is_measurable else None
    for path in paths:
        with open_input(path) as stream:
            for chunk in cut(stream, path, sniff, size):
                report_reading(done, total)
                done += len(chunk.data)
                yield chunk
