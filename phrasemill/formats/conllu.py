"""CoNLL-U as a table of words, with each distinct cell decoded once."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from phrasemill.arrays import Array, Bytes, Ints
from phrasemill.chunks import Chunk, count_lines
from phrasemill.errors import InputError
from phrasemill.fstructure import Reject
from phrasemill.kernels import inner_kernel, kernel

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
# After its ten cells, a row has its place in the file.
LINE, OFFSET, END, SENTENCE, _WIDTH = range(10, 15)

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_BAD, _WORD, _MULTIWORD, _EMPTY_NODE = range(4)
_TAB, _NEWLINE, _RETURN, _SPACE, _HASH = b"\t\n\r #"


@dataclass(frozen=True)
class Table:
    """`words[FORM]` is a column of indices into `strings`; an empty cell is 0, "".

    Empty nodes are left out, and so are the words of a sentence that is in `rejects`.
    """

    chunk: Chunk
    strings: list[str]  # In composed form (NFC).
    starts: Ints  # Sentence s is words starts[s]:starts[s + 1], in the file's order.
    words: Ints  # [ID..SENTENCE, word]; OFFSET and END bound its line in chunk.data.
    numbers: Ints  # Each word's ID: those of a sentence are 1 to n, in any order.
    multiwords: Ints  # Like `words`, for the rows of multiword tokens.
    ranges: Ints  # [multiword token, (first ID, last ID)]
    lines: Ints  # Where each sentence's first row is.
    rejects: list[Reject]


def parse(chunk: Chunk) -> Table:
    chunk.text()  # Refuses what is not UTF-8, naming the line.
    if re.search(rb"\r[^\r\n]", chunk.data[:4096]) and b"\n" not in chunk.data[:4096]:
        cause = "lines end in a bare carriage return"
        raise InputError(chunk.path, chunk.first_line, cause, "Save it with LF or CRLF line ends")
    data = np.frombuffer(bytearray(chunk.data) + b"\n", np.uint8)
    line_count = count_lines(chunk.data) + 1
    slots = np.zeros(2 << (int(np.count_nonzero(data == _TAB)) + line_count).bit_length(), np.int32)
    scanned, cells = _scan(data, line_count, slots)
    strings = unicodedata.normalize("NFC", cells.tobytes().decode()).split("\n")[:-1]
    rows = np.ascontiguousarray(scanned.T)
    rows[LINE] += chunk.first_line
    kind, number, last = per_string(rows[ID], strings, _read_id).reshape(-1, 3).T
    count = int(rows[SENTENCE, -1]) + 1 if len(kind) else 0
    lengths = np.bincount(rows[SENTENCE, kind == _WORD], minlength=count)

    faults = Faults(chunk, rows)
    cause = "expected 10 columns but found {}"
    faults.note(
        rows[_WIDTH] != 10, cause, "Separate them with tabs; write _ for none", rows[_WIDTH]
    )
    faults.note(kind == _BAD, "the ID is not like 3, 3-4 or 3.1", "Number the words from 1")
    length = lengths[rows[SENTENCE]]
    faults.note(length == 0, "the sentence has no words", "Remove it")
    remedy = "Number each sentence's words from 1, with a blank line between sentences"
    outside = (kind != _EMPTY_NODE) & ((number < 1) | (last > length) | (last < number))
    faults.note(outside, "the ID does not fit a sentence of {} words", remedy, length)
    slot = np.cumsum(lengths)[rows[SENTENCE]] - number
    repeated = (kind == _WORD) & ~outside
    words = np.flatnonzero(repeated)
    first_use = np.zeros(len(kind), np.int64)
    first_use[slot[words[::-1]]] = words[::-1]
    repeated[first_use[slot[words]]] = False
    faults.note(repeated, "ID {} is used twice", remedy, number)

    sound = faults.sound_rows()
    is_word, is_multiword = sound & (kind == _WORD), sound & (kind == _MULTIWORD)
    bounds = np.arange(count + 1)
    return Table(
        chunk,
        strings,
        np.searchsorted(rows[SENTENCE, is_word], bounds).astype(np.int32),
        rows if is_word.all() else np.ascontiguousarray(rows[:, is_word]),
        number[is_word],
        rows[:, is_multiword],
        np.stack([number[is_multiword], last[is_multiword]], axis=1),
        rows[LINE, np.searchsorted(rows[SENTENCE], bounds[:-1])],
        faults.rejects(),
    )


def per_string(column: Ints, strings: list[str], read: Callable[[str], object]) -> Ints:
    """`read` of each cell, an int or a tuple of them, called once for each distinct string."""
    used = np.zeros(len(strings), bool)
    used[column] = True
    values = np.array([read(strings[code]) for code in np.flatnonzero(used).tolist()], np.int32)
    return np.asarray(values[(np.cumsum(used) - 1)[column]])


def _read_id(text: str) -> tuple[int, int, int]:
    if not (match := _ID.fullmatch(text.strip())):
        return _BAD, 0, 0
    kind = {None: _WORD, "-": _MULTIWORD, ".": _EMPTY_NODE}[match[2]]
    return kind, int(match[1]), int(match[3] or match[1])


class Faults:
    """The first fault noted in each sentence of some rows."""

    def __init__(self, chunk: Chunk, rows: Ints) -> None:
        self._chunk, self._rows = chunk, rows
        self._errors: dict[int, InputError] = {}

    def note(self, at: Array, cause: str, remedy: str, detail: Array | None = None) -> None:
        """Note a fault at each row of a mask; `detail` fills the cause's {}."""
        for row in np.flatnonzero(at).tolist():
            sentence, line = self._rows[[SENTENCE, LINE], row].tolist()
            if sentence not in self._errors:
                filled = cause if detail is None else cause.format(detail[row])
                self._errors[sentence] = InputError(self._chunk.path, line, filled, remedy)

    def sound_rows(self) -> Array:
        return ~np.isin(self._rows[SENTENCE], list(self._errors))

    def rejects(self) -> list[Reject]:
        data, rejects = self._chunk.data, []
        for sentence, error in sorted(self._errors.items()):
            first, end = np.searchsorted(self._rows[SENTENCE], [sentence, sentence + 1])
            start = int(self._rows[OFFSET, first])
            while start and data[(above := data.rfind(b"\n", 0, start - 1) + 1)] == _HASH:
                start = above
            rejects.append(
                Reject(sentence, error, data[start : self._rows[END, end - 1]] + b"\n\n")
            )
        return rejects


@inner_kernel
def _intern(data: Bytes, start: int, end: int, slots: Ints, cells: Bytes, bounds: Ints) -> int:
    """The index of data[start:end] among the distinct cells. bounds[-1] is how many there are."""
    if start == end:
        return 0
    hashed = np.uint64(0)
    for at in range(start, end):
        hashed = (hashed + np.uint64(data[at])) * np.uint64(0x9E3779B97F4A7C15)
    slot = np.int64(hashed >> np.uint64(33)) & (len(slots) - 1)
    while slots[slot]:
        code = slots[slot]
        same = bounds[code + 1] - bounds[code] - 1 == end - start
        for at in range(end - start if same else 0):
            same &= cells[bounds[code] + at] == data[start + at]
        if same:
            return int(code)
        slot = (slot + 1) & (len(slots) - 1)
    code = slots[slot] = bounds[-1]
    bounds[-1] += 1
    for at in range(end - start):
        cells[bounds[code] + at] = data[start + at]
    bounds[code + 1] = bounds[code] + end - start + 1
    cells[bounds[code + 1] - 1] = _NEWLINE
    return int(code)


@kernel
def _scan(data: Bytes, line_count: int, slots: Ints) -> tuple[Ints, Bytes]:
    """A row for each line that is not blank or a comment, and the distinct cells, one a line."""
    rows = np.zeros((line_count, _WIDTH + 1), np.int32)
    cells = np.zeros(len(data) + 1, np.uint8)
    bounds = np.zeros(len(slots) + 3, np.int32)
    cells[0], bounds[1], bounds[-1] = _NEWLINE, 1, 1
    count, sentence, inside, after = 0, -1, False, 0
    for line in range(line_count):
        start = after
        while data[after] != _NEWLINE:
            after += 1
        end, after = after, after + 1
        if end - start > 2 and data[start] == 0xEF and data[start + 1] == 0xBB:
            start += 3  # The byte-order mark of a file that was joined to another.
        while end > start and (data[end - 1] == _RETURN or data[end - 1] == _SPACE):
            end -= 1
        while start < end and (data[start] == _SPACE or data[start] == _TAB):
            start += 1
        if start == end:
            inside = False
        elif data[start] != _HASH:
            sentence, inside = sentence + (not inside), True
            rows[count, LINE], rows[count, SENTENCE] = line, sentence
            rows[count, OFFSET], rows[count, END] = start, end
            column = 0
            for at in range(start, end + 1):
                if at == end or data[at] == _TAB:
                    if column < 10:
                        rows[count, column] = _intern(data, start, at, slots, cells, bounds)
                    if column < 10 or at > start:
                        rows[count, _WIDTH] = column + 1
                    column, start = column + 1, at + 1
            count += 1
    return rows[:count], cells[: bounds[bounds[-1]]]
