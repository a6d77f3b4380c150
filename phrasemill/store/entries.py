"""An entry: named arrays in one file, under a checksum that also covers the entry's key.

After the checksum comes a line of JSON with each array's name, type and shape, then their contents
in the order of their names. So a reader can take just the arrays that it needs.
"""

import json
import math
from collections.abc import Mapping
from typing import IO, Any, NamedTuple

import numpy as np
from xxhash import xxh3_128

from phrasemill.arrays import Array

_SEAL_BYTES = 16


class Span(NamedTuple):
    offset: int
    dtype: str  # Empty for plain bytes.
    shape: list[int]


def write_entry(stream: IO[bytes], key: str, parts: Mapping[str, Array | bytes]) -> None:
    listing, contents = [], []
    for name in sorted(parts):
        part = parts[name]
        array = np.frombuffer(part, np.uint8) if isinstance(part, bytes) else part
        listing.append([name, "" if isinstance(part, bytes) else array.dtype.str, array.shape])
        contents.append(_raw(np.ascontiguousarray(array)))
    pieces = [f"{json.dumps(listing)}\n".encode(), *contents]
    hasher = xxh3_128(key.encode())
    for piece in pieces:
        hasher.update(piece)
    stream.writelines([hasher.digest(), *pieces])


def is_sound(stream: IO[bytes], key: str) -> bool:
    """False if the entry is damaged, or belongs to another key."""
    seal, hasher = stream.read(_SEAL_BYTES), xxh3_128(key.encode())
    while block := stream.read(1 << 18):
        hasher.update(block)
    return seal == hasher.digest()


def read_spans(stream: IO[bytes]) -> dict[str, Span]:
    stream.seek(_SEAL_BYTES)
    line = stream.readline()
    spans, offset = {}, _SEAL_BYTES + len(line)
    for name, dtype, shape in json.loads(line):
        spans[name] = Span(offset, dtype, shape)
        offset += math.prod(shape) * np.dtype(dtype or np.uint8).itemsize
    return spans


def read_entry(stream: Any, prefixes: tuple[str, ...] = ("",)) -> dict[str, Any]:
    """The arrays and bytes whose names begin so."""
    parts = {}
    for name, (offset, dtype, shape) in read_spans(stream).items():
        if name.startswith(prefixes):
            array = np.empty(shape, dtype or np.uint8)
            stream.seek(offset)
            if array.size and stream.readinto(_raw(array)) != array.nbytes:
                raise OSError(f"{name} is cut short in a work file")
            parts[name] = array if dtype else array.tobytes()
    return parts


def _raw(array: Array) -> Any:
    return array.reshape(-1).view(np.uint8).data
