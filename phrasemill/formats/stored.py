"""Converted sentences, in Avro or JSON Lines: one record of `schemas/sentence.avsc` each."""

import io
import re
from collections.abc import Iterator
from itertools import pairwise
from operator import add
from typing import Annotated, Any

import fastavro
import msgspec
from msgspec.structs import astuple

from phrasemill.chunks import Chunk, Layout
from phrasemill.errors import InputError
from phrasemill.formats.records import read_records
from phrasemill.fstructure import NUMBER_COLUMNS, TEXT_COLUMNS, Batch
from phrasemill.schemas import load_schema
from phrasemill.tree import FAULTS, canonical_rows, find_faults
from phrasemill.words import (
    Sentence,
    Word,
    Written,
    columns_of,
    pack,
    shared_links,
    written_columns,
)

_COLUMNS = TEXT_COLUMNS + NUMBER_COLUMNS
_WRITTEN = Written.__struct_fields__
_SHARED = ("value", "head", "function")
# One marker for every file, so that workers' blocks can be joined and equal runs give equal bytes.
_SYNC_MARKER = bytes.fromhex("9be1c0a7d4f3528ee96ab80f17cd43b5")
_REFERENCE = "phrasemill.v1.Reference"
_AGAIN = "Convert its source again"
_BROKEN = re.compile("[\0\n\r\ud800-\udfff]")

# The schema again, as the types that msgspec checks.
_Number = Annotated[int, msgspec.Meta(gt=-(1 << 30), lt=1 << 30)]
_TYPES: dict[str, Any] = {
    name: list[str] if name in (*TEXT_COLUMNS, "token") else list[_Number]
    for name in (*_COLUMNS, *_WRITTEN)
}
_Link: Any = msgspec.defstruct("Link", list(zip(_SHARED, (int, int, str), strict=True)))
_Reference: Any = msgspec.defstruct("Reference", [(n, _TYPES[n]) for n in _WRITTEN])
_FStructure: Any = msgspec.defstruct(
    "FStructure", [*((n, _TYPES[n]) for n in _COLUMNS), ("shared", list[_Link]), ("deep", bool)]
)


class _Record(msgspec.Struct):
    fstructure: _FStructure
    reference: _Reference | None = None


def to_records(batch: Batch) -> Iterator[dict[str, Any]]:
    batch = batch.take_rows(canonical_rows(batch.fstructures))
    rows, references = batch.fstructures, batch.references
    own = dict(zip(_COLUMNS, columns_of(rows), strict=True))
    written = dict(zip(_WRITTEN, written_columns(references) if references else (), strict=False))
    links = shared_links(rows)
    for number, (start, end) in enumerate(pairwise(rows.starts.tolist())):
        fstructure: dict[str, Any] = {name: column[start:end] for name, column in own.items()}
        fstructure["shared"] = [dict(zip(_SHARED, link, strict=True)) for link in links[number]]
        fstructure["deep"] = bool(rows.deep[number])
        reference = {name: column[start:end] for name, column in written.items()}
        yield {"fstructure": fstructure, "reference": reference or None}


def from_record(record: Any, path: str, line: int | None) -> Sentence:
    """From a record, or from its JSON."""
    try:
        if isinstance(record, str):
            return _sentence(msgspec.json.decode(record, type=_Record))
        return _sentence(msgspec.convert(record, _Record))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(path, line, f"not a converted sentence ({error})", _AGAIN) from None


def checked_record(record: Any, name: str) -> Sentence:
    """One record from a caller of the API, which must be a tree."""
    sentence = from_record(record, name, None)
    alone = pack([sentence])
    for fault in filter(None, find_faults(alone.starts, alone.head).tolist()):
        raise InputError(name, None, *FAULTS[fault])
    return sentence


def _sentence(record: _Record) -> Sentence:
    fstructure, reference = record.fstructure, record.reference
    own, count = astuple(fstructure)[: len(_COLUMNS)], len(fstructure.pred)
    written = astuple(reference) if reference else ()
    shared = list(map(astuple, fstructure.shared))
    if any(len(column) != count for column in own + written):
        raise ValueError("its lists do not all have one entry a word")
    texts = (*own[: len(TEXT_COLUMNS)], *written[:2], [link[2] for link in shared])
    if _BROKEN.search("".join(map("".join, texts))):
        raise ValueError("a text holds a line break or a broken character")
    if count and not (all(own[0]) and min(fstructure.head) >= -1 and max(fstructure.head) < count):
        raise ValueError("a word has no pred, or its head is not in the sentence")
    if not all(0 <= row < count for link in shared for row in link[:2]):
        raise ValueError("a shared value is not in the sentence")
    sentence = Sentence(list(map(Word, *own)), fstructure.deep, shared)
    if reference:
        if sorted(reference.place) != list(range(count)):
            raise ValueError("the places do not count from 0")
        if count and (min(reference.span) < 0 or max(map(add, *written[2:4])) > count):
            raise ValueError("a span runs past the sentence")
        sentence.written = list(map(Written, *written))
    return sentence


def read_jsonl(chunk: Chunk) -> Batch:
    lines = enumerate(chunk.text().split("\n"), chunk.first_line)
    return read_records(chunk, (pair for pair in lines if pair[1].strip()), from_record)


def jsonl_lines(batch: Batch) -> bytes:
    return msgspec.json.Encoder().encode_lines(to_records(batch))


def _avro_file(records: Any) -> bytes:
    stream = io.BytesIO()
    schema = load_schema("sentence")
    fastavro.writer(
        stream,
        schema,
        records,
        "deflate",
        1 << 18,
        sync_marker=_SYNC_MARKER,
        codec_compression_level=3,
    )
    return stream.getvalue()


def avro_header() -> bytes:
    return _avro_file([])


def avro_blocks(batch: Batch) -> bytes:
    """What follows the header in an Avro container file."""
    records = list(to_records(batch))
    for record in records:  # Told its branch of the union, fastavro need not validate it first.
        record["reference"] = record["reference"] and (_REFERENCE, record["reference"])
    return _avro_file(records).partition(_SYNC_MARKER)[2]


def avro_layout(path: str, start: bytes) -> Layout:
    """The header ends with the 16-byte marker that also ends each block."""
    stream = io.BytesIO(start)
    try:
        fastavro.reader(stream)
    except Exception as error:  # fastavro has no one class for bad data.
        raise InputError(path, None, f"not an Avro file ({error})", _AGAIN) from None
    header = start[: stream.tell()]
    return Layout("avro", re.compile(re.escape(header[-16:])), header)


def read_avro(chunk: Chunk) -> Batch:
    try:
        records = list(fastavro.reader(io.BytesIO(chunk.layout.header + chunk.data)))
    except Exception as error:
        cause = f"the Avro data after byte {chunk.offset} is damaged or cut short ({error})"
        raise InputError(chunk.path, None, cause, _AGAIN) from None
    numbered = ((0, record) for record in records)
    return read_records(chunk, numbered, lambda record, path, _: from_record(record, path, None))
