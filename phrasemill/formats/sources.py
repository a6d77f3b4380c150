"""Every format that f-structures come from: how it is recognised, cut and read."""

import re
from collections.abc import Callable
from pkgutil import resolve_name
from typing import NamedTuple

from phrasemill.chunks import BLANK_LINE, LINE_END, Chunk, Layout
from phrasemill.errors import InputError
from phrasemill.files import suffix
from phrasemill.fstructure import Batch


class Format(NamedTuple):
    reader: str  # "module:function" in this package, imported on use: Chunk -> Batch.
    suffixes: tuple[str, ...]
    sign: bytes  # A pattern found near the start of such a file.
    boundary: re.Pattern[bytes] | None


_CONLLU = (".conllu", ".conll")
_JSON = (".json", ".jsonl", ".ndjson")
_BRACKETS = (".mrg", ".ptb", ".fid", ".ctb")
_SIGN_BYTES = 1 << 17
# Every treebank is searched in vain for SR'19's signs, which is faster from a plain first byte.
_SR19_MARK = rb"=(?:(?<=[\t|]lin=)|(?<=[\t|]original_id=))"
_DEEP_LABEL = rb"\tA(?<=[0-9]\tA)(?:[1-6](?:INV)?|M)(?:\t[^\t\n]*){2}\s*(?:\n|\Z)"
_CONVERTED = rb'\A\s*\{\s*"(?:fstructure|reference)"'
_TREE_START = re.compile(rb"\n(?=\()")

# The first format whose sign is found wins; a known suffix narrows the choice.
FORMATS = {
    "avro": Format("stored:read_avro", (".avro",), rb"\AObj\x01", None),
    "converted": Format("stored:read_jsonl", (".jsonl",), _CONVERTED, LINE_END),
    "json": Format("typed:read_json", _JSON, rb"\A\s*(?:\[|\{(?:.*[{\[,])?\s*\n)", None),
    "jsonl": Format("typed:read_lines", _JSON, rb"\A\s*\{", LINE_END),
    "xle": Format(
        "xle:read_xle", (".pl",), rb"(?:\A|[\r\n])fstructure\(", re.compile(rb"\n(?=fstructure\()")
    ),
    "chinese": Format("penn:read_chinese", _BRACKETS, rb"\((?:IP|PU|NR|VV)[ -]", _TREE_START),
    "penn": Format("penn:read_penn", _BRACKETS, rb"(?m)^\s*\(\s*[A-Z]*\s*\(", _TREE_START),
    "sr19-deep": Format("sr19_deep:read_deep", _CONLLU, _DEEP_LABEL, BLANK_LINE),
    "sr19": Format("treebank:read_sr19", _CONLLU, _SR19_MARK, BLANK_LINE),
    "conllu": Format("treebank:read_treebank", _CONLLU, rb"(?m)^[0-9]+\t", BLANK_LINE),
}
SUFFIXES = frozenset(name for entry in FORMATS.values() for name in entry.suffixes)


def sniff(path: str, start: bytes, format: str | None = None) -> Layout:
    name = format or _recognise(path, start[:_SIGN_BYTES])
    if name == "avro":
        from phrasemill.formats.stored import avro_layout

        return avro_layout(path, start)
    return Layout(name, FORMATS[name].boundary)


def _recognise(path: str, start: bytes) -> str:
    fitting = [name for name, entry in FORMATS.items() if suffix(path) in entry.suffixes]
    for name in fitting or FORMATS:
        if re.search(FORMATS[name].sign, start):
            return name
    if fitting or not start.strip():  # Its reader can best say what is wrong with it.
        return (fitting or ["conllu"])[-1]
    raise InputError(path, None, "its format is not known", f"Give --format {'|'.join(FORMATS)}")


def read_batch(chunk: Chunk) -> Batch:
    reader = FORMATS[chunk.layout.format].reader
    read: Callable[[Chunk], Batch] = resolve_name(f"phrasemill.formats.{reader}")
    return read(chunk)
