"""Training a realiser, realising, evaluating and explaining, beside `conllu` merely parsing."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import phrasemill
from benchmarks.harness import (
    WAYS,
    Bench,
    Timing,
    main,
    time_call,
    time_command,
    time_phrasemill,
)
from benchmarks.treebanks import varied_sentences

SENTENCES = {"tiny": 10, "usual": 10_000, "tenfold": 100_000}
_PARSE = "import conllu, sys\nfor _ in conllu.parse_incr(open(sys.argv[1], encoding='utf-8')): pass"


def write_inputs(bench: Bench) -> Iterator[tuple[Path, str]]:
    """A file of each size, and its name. Its trees have other words than the models saw."""
    sentences = varied_sentences(bench.data / "ud-2.16/en_ewt-ud-train.conllu")
    for size in bench.sizes:
        source = bench.scratch / f"{size}.conllu"
        source.write_text("".join(islice(sentences, SENTENCES[size])), "utf-8")
        yield source, f"{SENTENCES[size]:,} sentences"


def time_parsing(bench: Bench, source: Path, size: str) -> Timing | None:
    if not bench.peers:
        return None
    peer = time_command(sys.executable, "-c", _PARSE, source)
    bench.row("parse only", "`conllu`", size, peer)
    return peer


def run(bench: Bench) -> None:
    treebank = bench.data / "ud-2.3/en_ewt-ud-train.conllu"
    demo = Path(phrasemill.__file__).parent / "demo/treebank.conllu"
    time_phrasemill("train", "realiser", demo, "-o", bench.scratch / "warm")  # Compiles.
    time_phrasemill("realise", demo, "-m", bench.scratch / "warm", "--nbest", 2)
    for recipe in ("ngram", "default"):
        for name, source in (("the demo's", demo), ("EWT", treebank)):
            timing = time_phrasemill(
                "train", "realiser", source, "--recipe", recipe, "-o", bench.scratch / recipe
            )
            bench.row(f"train realiser, {recipe}", "Beam", name, timing)
    for source, size in write_inputs(bench):
        _time_input(bench, source, size)


def _time_input(bench: Bench, source: Path, size: str) -> None:
    peer, model = time_parsing(bench, source, size), bench.scratch / "default"
    timing = time_phrasemill("realise", source, "-m", bench.scratch / "ngram")
    bench.row("realise, ngram", "command", size, timing, peer)
    for through, options in WAYS:
        timing = time_phrasemill("realise", source, "-m", model, *options)
        bench.row("realise", through, size, timing, peer)
    timing = time_call(lambda: list(phrasemill.load(model).realise_files(source)))
    bench.row("realise", "API", size, timing, peer)
    for through, options in WAYS:
        timing = time_phrasemill("realise", source, "-m", model, "--nbest", 5, *options)
        bench.row("realise --nbest 5", through, size, timing)
    bench.row("evaluate", "command", size, time_phrasemill("evaluate", source, "-m", model))
    bench.row("evaluate", "API", size, time_call(lambda: phrasemill.load(model).evaluate([source])))
    page = bench.scratch / "page.html"
    timing = time_phrasemill("explain", source, "-m", model, "-o", page)
    bench.row("explain the first 20", "command", size, timing)


if __name__ == "__main__":
    main(run)
