"""N-gram training and scoring, beside KenLM's `lmplz` and `build_binary` (on PATH) and module."""

import shutil
import sys
from pathlib import Path

import numpy as np

from benchmarks.harness import (
    ON_BEAM,
    Bench,
    Timing,
    main,
    time_call,
    time_command,
    time_phrasemill,
)
from phrasemill.ngram.model import NgramModel

TOKENS = {"tiny": 10_000, "usual": 1_000_000, "tenfold": 10_000_000}
VOCABULARY = 50_000

_KENLM_SCORE = """
import kenlm, sys
score = kenlm.Model(sys.argv[1]).score
sys.stdout.write("".join([f"{score(line):.6f}\\n" for line in open(sys.argv[2], "rb")]))
"""


def write_zipf(path: Path, tokens: int, seed: int) -> Path:
    """Independent words whose frequency falls as 1 / rank, in sentences of 5 to 35."""
    rng = np.random.default_rng(seed)
    cumulative = np.cumsum(1 / np.arange(1, VOCABULARY + 1))
    words = np.array([f"w{rank}" for rank in range(VOCABULARY)], object)
    with path.open("w") as stream:
        while tokens:
            length = min(int(rng.integers(5, 36)), tokens)
            ranks = cumulative.searchsorted(rng.random(length) * cumulative[-1])
            print(" ".join(words[ranks]), file=stream)
            tokens -= length
    return path


def train_kenlm(text: Path, binary: Path) -> Timing:
    """Both steps. With 1 GB, `lmplz` has about the memory that we use."""
    arpa = binary.with_suffix(".arpa")
    quiet = ("sh", "-c", 'exec "$@" 2>/dev/null', "sh")
    options = ("-o", 3, "-S", "1G", "-T", binary.parent, "--discount_fallback")
    first = time_command(*quiet, "lmplz", *options, "--text", text, "--arpa", arpa)
    second = time_command(*quiet, "build_binary", arpa, binary)
    peak = max(first.megabytes or 0, second.megabytes or 0)
    return Timing(first.seconds + second.seconds, first.cpu_seconds + second.cpu_seconds, peak)


def run(bench: Bench) -> None:
    peers = bench.peers and bool(shutil.which("lmplz") and shutil.which("build_binary"))
    if bench.peers and not peers:
        print("KenLM's lmplz and build_binary are not on PATH: no n-gram peer.", file=sys.stderr)
    warm_up = write_zipf(bench.scratch / "warm-up.txt", 200_000, 0)
    time_phrasemill("train", "ngrams", warm_up, "-o", bench.scratch / "model", "--dev", warm_up)
    # A child's peak memory is never below its parent's, so this process stays small until last.
    for size in bench.sizes:
        _time_commands(bench, size, peers)
    for size in bench.sizes:
        _time_calls(bench, size, peers)


def _time_commands(bench: Bench, size: str, peers: bool) -> None:
    label, model = f"{TOKENS[size]:,} tokens", bench.scratch / size
    train = write_zipf(model.with_suffix(".train"), TOKENS[size], 1)
    test = write_zipf(model.with_suffix(".test"), TOKENS[size], 2)
    training = scoring = None
    if peers:
        training = train_kenlm(train, model.with_suffix(".kenlm"))
        bench.row("train ngrams", "KenLM", label, training)
        scoring = time_command(
            sys.executable, "-c", _KENLM_SCORE, model.with_suffix(".kenlm"), test
        )
        bench.row("score", "KenLM module, whole script", label, scoring)
    ours = time_phrasemill("train", "ngrams", train, "-o", model)
    bench.row("train ngrams", "Beam", label, ours, training)
    ours = time_phrasemill("train", "ngrams", train, "-o", bench.scratch / "ours.arpa")
    bench.row("train ngrams to ARPA", "Beam", label, ours)
    bench.row("score", "command", label, time_phrasemill("score", test, "-m", model), scoring)
    ours = time_phrasemill("score", test, "-m", model, *ON_BEAM)
    bench.row("score", "Beam", label, ours, scoring)


def _time_calls(bench: Bench, size: str, peers: bool) -> None:
    label, path = f"{TOKENS[size]:,} tokens", bench.scratch / size
    lines = path.with_suffix(".test").read_text().splitlines()
    scoring = None
    if peers:
        import kenlm

        peer = kenlm.Model(str(path.with_suffix(".kenlm")))
        scoring = time_call(lambda: list(map(peer.score, lines)))
        bench.row("score", "KenLM module, calls alone", label, scoring)
    model = NgramModel.load(path)
    model.score(lines[0])
    bench.row("score", "API", label, time_call(lambda: list(model.score_many(lines))), scoring)


if __name__ == "__main__":
    main(run)
