"""Reading input files on workers, as chunks of whole records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import apache_beam as beam

from phrasemill.arrays import Arrays
from phrasemill.chunks import CHUNK_BYTES, Chunk, Sniffer, cut
from phrasemill.files import decompressed
from phrasemill.transforms.cache import Shelf, content_of
from phrasemill.transforms.storage import open_file
from phrasemill.transforms.threaded import threaded_map

# The file's number and the chunk's: sorting by it gives the order of the input.
ChunkId = tuple[int, int]


class ReadChunks(beam.PTransform[Any, Any]):
    """pipeline -> (ChunkId, Chunk), spread over the workers.

    One worker skims each file for boundaries and line numbers; only those are shuffled, and the
    worker that parses a chunk reads its bytes. A gzip file can't seek, so its bytes are shuffled.
    """

    def __init__(self, paths: Sequence[str], sniff: Sniffer, size: int = CHUNK_BYTES) -> None:
        super().__init__()
        self._paths, self._sniff, self._size = paths, sniff, size

    def expand(self, pipeline: Any) -> Any:
        return (
            pipeline
            | beam.Create(list(enumerate(self._paths)))
            | beam.FlatMap(_skim, self._sniff, self._size)
            | beam.Reshuffle()
            | beam.MapTuple(_fetch)
        )


def _skim(file: tuple[int, str], sniff: Sniffer, size: int) -> Iterator[Any]:
    number, path = file
    with open_file(path) as stored, decompressed(stored, path) as stream:
        for index, chunk in enumerate(cut(stream, path, sniff, size)):
            outline = replace(chunk, data=b"") if stream is stored else chunk
            yield (number, index), (outline, len(chunk.data))


def _fetch(key: ChunkId, outline: tuple[Any, int]) -> Any:
    chunk, length = outline
    if chunk.data:
        return key, chunk
    with open_file(chunk.path) as stream:
        stream.seek(chunk.offset)
        return key, replace(chunk, data=stream.read(length))


class Prepare(beam.PTransform[Any, Any]):
    """(ChunkId, Chunk) -> (ChunkId, Arrays): the part of training that reads one chunk alone.

    `step` converts and counts. `signature` names it and every option that it depends on, so that
    a rebuild can keep its results in `cache` and reuse them for unchanged content, wherever
    that moves.
    """

    def __init__(self, step: Callable[[Chunk], Arrays], signature: str, cache: str | None) -> None:
        super().__init__()
        self._step = partial(_cached, Shelf.of_cache(cache), signature, step) if cache else step

    def expand(self, chunks: Any) -> Any:
        return chunks | threaded_map(_prepare, self._step)


def _cached(shelf: Shelf, signature: str, step: Callable[[Chunk], Arrays], chunk: Chunk) -> Arrays:
    return shelf.keep([signature, content_of(chunk)], partial(step, chunk)).load()


def _prepare(element: tuple[ChunkId, Chunk], step: Callable[[Chunk], Arrays]) -> Any:
    return element[0], step(element[1])
