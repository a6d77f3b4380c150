"""JSON and JSON Lines files of typed f-structures, read and written."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from phrasemill.chunks import Chunk
from phrasemill.errors import InputError
from phrasemill.features import parse_features
from phrasemill.formats import notation
from phrasemill.formats.notation import MAX_DEPTH, read_fstructure
from phrasemill.formats.records import read_records
from phrasemill.fstructure import FIRST, LAST, Batch
from phrasemill.words import Sentence, unpack

_SPACE = re.compile(r"\s*")


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        seen: set[str] = set()
        repeated = next(name for name, _ in pairs if name in seen or seen.add(name))  # type: ignore[func-returns-value]
        raise KeyError(repeated)
    return value


# Numbers stay text, so that 1.50 keeps its last digit.
_DECODER = json.JSONDecoder(object_pairs_hook=_once_each, parse_float=str, parse_int=str)


def _decode(text: str, start: int, path: str, line: int) -> tuple[Any, int]:
    """The value that begins at `start`, on `line`, and where the space after it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        line += text.count("\n", start, error.pos)
        cause = f"this is not JSON ({error.msg.lower()}, column {error.colno})"
        raise InputError(path, line, cause, "Check the quotes, commas and braces") from None
    except KeyError as error:
        remedy = "Give it once, with a list if it has several values"
        raise InputError(path, line, f"{error} is given twice", remedy) from None
    except RecursionError:
        cause = f"f-structures nest over {MAX_DEPTH} levels deep"
        raise InputError(path, line, cause, "Split the sentence") from None
    return value, _skip_space(text, end)


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    assert space
    return space.end()


def parse_fstructure(text: str, path: str = "f-structure", line: int = 1) -> Sentence:
    """One f-structure from its JSON text."""
    value, end = _decode(text, _skip_space(text, 0), path, line)
    if end < len(text):
        raise InputError(path, line, "text follows the f-structure", "Write one on each line")
    return read_fstructure(value, path, line)


def read_lines(chunk: Chunk) -> Batch:
    lines = enumerate(chunk.text().split("\n"), chunk.first_line)
    return read_records(chunk, ((n, line) for n, line in lines if line.strip()), parse_fstructure)


def read_json(chunk: Chunk) -> Batch:
    """One f-structure, several in a row, or a list of them, laid out in any way."""
    return read_records(chunk, _values(chunk.text(), chunk.path), parse_fstructure)


def _values(text: str, path: str) -> Iterator[tuple[int, str]]:
    text = text.rstrip()
    at = _skip_space(text, 0)
    if listed := text.startswith("[", at) and text.endswith("]"):
        text = text[:-1]
        at = _skip_space(text, at + 1)
    line, counted = 1, 0
    while at < len(text):
        line, counted = line + text.count("\n", counted, at), at
        _, end = _decode(text, at, path, line)
        yield line, text[at:end]
        at = _skip_space(text, end + (listed and text.startswith(",", end)))


def write_fstructure(sentence: Sentence) -> dict[str, Any]:
    """A deep sentence in the notation. Sets are sorted, so that their order tells nothing."""
    words = sentence.words
    below: list[list[int]] = [[] for _ in range(len(words) + 1)]
    for row, word in enumerate(words):
        below[word.head].append(row)
    downward = list(below[-1])
    for row in downward:
        downward += below[row]
    ids = {value: n for n, value in enumerate(sorted({link[0] for link in sentence.shared}), 1)}
    members: list[list[tuple[str, int, Any]]] = [[] for _ in range(len(words) + 1)]
    for value, head, function in sentence.shared:
        members[head].append((function, 0, {"REF": ids[value]}))
    for row in reversed(downward):
        word = words[row]
        written: Any = word.pred
        if word.function not in notation.SMALL_WORDS:
            written = _attributes(sentence, row, members[row])
            written |= {"ID": ids[row]} if row in ids else {}
        members[word.head].append((word.function, word.hint, written))
    return members[-1][0][2] if words else {}


def _attributes(
    sentence: Sentence, row: int, members: list[tuple[str, int, Any]]
) -> dict[str, Any]:
    word = sentence.words[row]
    if word.form and word.form == word.pred:
        value: dict[str, Any] = {"TEXT": word.form, "CAT": word.cat}
    elif word.cat == "ADP" and not word.form and all(name != "PFORM" for name, *_ in members):
        value = {"PFORM": word.pred}
    else:
        value = {"PRED": word.pred, "FORM": word.form, "CAT": word.cat}
    value["POSITION"] = {FIRST: "first", LAST: "last"}.get(word.position, word.position)
    value = {name: item for name, item in value.items() if item}
    for name, text in parse_features(word.features).items():
        value[name] = name in notation.FLAGS or (int(text) if name == "PERS" else text)
    has_ties = len({entry[:2] for entry in members}) < len(members)
    for name, _, member in sorted(members, key=lambda e: (*e[:2], has_ties and str(e[2]))):
        if name in notation.SETS or name in notation.SEQUENCES:
            value.setdefault(name, []).append(member)
        elif name in notation.SPECIFIERS:
            value.setdefault("SPEC", {})[name] = member
        elif name == "SPEC":
            value.setdefault("SPEC", {}).update(member)
        else:
            value[name] = member
    return value


def deep_lines(batch: Batch) -> bytes:
    """JSON Lines, one line for each sentence of a deep batch. A rejected one is `{}`."""
    lines = (msgspec.json.encode(write_fstructure(sentence)) for sentence in unpack(batch))
    return b"".join(msgspec.json.format(line, indent=0) + b"\n" for line in lines)
