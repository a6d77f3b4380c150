"""Scheduled rebuilds of a realiser: from scratch, with one new file among 100, and unchanged."""

import shutil
from pathlib import Path

from benchmarks.harness import Bench, main, time_phrasemill
from benchmarks.treebanks import varied_sentences
from phrasemill.loading import open_folder

FILES, NIGHTS = 100, 5  # The last few files arrive one at a time.
WORDS = {"tiny": 20_000, "usual": 200_000, "tenfold": 2_000_000}


def write_corpus(treebank: Path, folder: Path, words: int) -> list[Path]:
    folder.mkdir()
    sentences = varied_sentences(treebank)
    paths = [folder / f"{number:03}.conllu" for number in range(FILES)]
    for path in paths:
        with path.open("w", encoding="utf-8") as stream:
            written = 0
            while written < words / FILES:
                stream.write(sentence := next(sentences))
                written += sentence.count("\n") - 1
    return paths


def run(bench: Bench) -> None:
    treebanks = bench.data / "ud-2.16"
    for size in bench.sizes:
        corpus, store = bench.scratch / size, bench.scratch / f"{size}-store"
        paths = write_corpus(treebanks / "en_ewt-ud-train.conllu", corpus, WORDS[size])
        dev = treebanks / "en_ewt-ud-dev.conllu"
        command = ("rebuild", "realiser", corpus, "--recipe", "ngram", "--dev", dev, "--store")
        aside = [path.rename(bench.scratch / path.name) for path in paths[-NIGHTS:]]
        time_phrasemill(*command, store)
        pairs = []
        for path in aside:
            path.rename(corpus / path.name)
            fresh = bench.scratch / "fresh"
            incremental = time_phrasemill(*command, store, "--tolerance", 100)
            pairs.append((incremental, time_phrasemill(*command, fresh)))
            assert len({open_folder(each).manifest.fingerprint for each in (store, fresh)}) == 1
            shutil.rmtree(fresh)
        pairs.sort(key=lambda pair: pair[0].seconds / pair[1].seconds)
        words, median = f"{WORDS[size]:,} words", pairs[NIGHTS // 2]
        bench.row("rebuild realiser, from scratch", "command", words, median[1])
        bench.row(f"one new file, the median of {NIGHTS}", "command", words, *median)
        bench.row(f"one new file, the worst of {NIGHTS}", "command", words, *pairs[-1])
        bench.row("nothing changed", "command", words, time_phrasemill(*command, store))


if __name__ == "__main__":
    main(run)
