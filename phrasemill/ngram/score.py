"""Scoring text in bulk."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from phrasemill.arrays import Hashes, Longs
from phrasemill.chunks import Chunk
from phrasemill.hashing import mix
from phrasemill.kernels import inner_kernel, kernel
from phrasemill.ngram.keys import BOS, EMPTY_CONTEXT, EOS, UNKNOWN, ngram_key, partition_of
from phrasemill.ngram.query import log_probability
from phrasemill.ngram.table import ORDER, WINDOW, Table, find_word, home_of
from phrasemill.ngram.text import no_words, read_sentences

_LOOK_AHEAD = 8


class LineScores(NamedTuple):
    """For each line: its log10 probability with EOS, its words, and how many are unknown."""

    log_probabilities: NDArray[np.float64]
    words: Longs
    unknown: Longs


def score_text(chunk: Chunk, table: Table) -> LineScores:
    stream = read_sentences(chunk)
    lines = np.count_nonzero(stream == EOS)
    scores = LineScores(np.zeros(lines), np.zeros(lines, np.int64), np.zeros(lines, np.int64))
    _score(table, 0, stream, *scores)
    return scores


def score_lines(table: Table, chunk: Chunk) -> bytes:
    """What `score` writes for a chunk."""
    scores = score_text(chunk, table).log_probabilities.tolist()
    return b"%.6f\n" * len(scores) % tuple(scores)


def summarise(scores: Iterable[LineScores], paths: Sequence[str]) -> dict[str, float]:
    """Totals over the lines that hold a word. Perplexity counts EOS and unknown words."""
    sums, sentences, words, unknown = [], 0, 0, 0
    for batch in scores:
        sums.append(math.fsum(batch.log_probabilities[batch.words > 0].tolist()))
        sentences += int(np.count_nonzero(batch.words))
        words += int(batch.words.sum())
        unknown += int(batch.unknown.sum())
    if not words:
        raise no_words(paths)
    total = math.fsum(sums)
    return {
        "perplexity": 10 ** min(-total / (words + sentences), 300),
        "log10_probability": total,
        "sentences": sentences,
        "words": words,
        "unknown_words": unknown,
    }


def _type_prefetch(typing_context: Any, table: Any, index: Any) -> Any:
    """Ask the processor to start loading `table[index]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(table)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        options = [cgutils.int32_t(value) for value in (0, 3, 1)]  # read, keep, data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, *options])

    return types.void(table, types.int64), generate


_prefetch: Any = intrinsic(_type_prefetch)


@kernel
def _score(
    table: Table,
    start: int,
    stream: Hashes,
    totals: NDArray[np.float64],
    words: Longs,
    unknown: Longs,
) -> None:
    """Replace unknown words by UNKNOWN, then add up each line's log probabilities."""
    line = 0
    for index in range(len(stream)):
        if stream[index] == EOS:
            line += 1
        elif stream[index] != BOS:
            if not find_word(table, start, stream[index]):
                stream[index] = UNKNOWN
            words[line] += 1
            unknown[line] += stream[index] == UNKNOWN
    _add_up(table, start, stream, totals)


@inner_kernel
def _add_up(table: Table, start: int, stream: Hashes, totals: NDArray[np.float64]) -> None:
    """A large table lies far outside the cache, so each word's slots are requested ahead."""
    line = first = 0
    for index in range(len(stream)):
        ahead = min(index + _LOOK_AHEAD, len(stream) - 1)
        context, partition = EMPTY_CONTEXT, partition_of(stream[ahead - 1])
        for back in range(1, min(int(table[start + ORDER]) - 1, ahead) + 1):
            context = mix(context, stream[ahead - back])
            for key in (context, ngram_key(context, stream[ahead])):
                home = home_of(table, start, partition, key)
                _prefetch(table, home)
                _prefetch(table, home + 3 * WINDOW)
        if stream[index] == BOS:
            first = index
        else:
            totals[line] += log_probability(table, start, stream[first:index], stream[index])
            line += stream[index] == EOS
