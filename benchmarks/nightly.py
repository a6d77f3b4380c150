"""Two nights of rebuilding a realiser from 100 million words. It needs 40 GB under TMPDIR."""

import shutil

from benchmarks.harness import Bench, main
from benchmarks.rebuilding import write_corpus
from benchmarks.scaling import RECIPES, time_tree

WORDS = {"tiny": 1_000_000, "usual": 10_000_000, "tenfold": 100_000_000}


def run(bench: Bench) -> None:
    treebanks, store = bench.data / "ud-2.16", bench.scratch / "store"
    options = ("--dev", treebanks / "en_ewt-ud-dev.conllu", "--store", store)
    for size in bench.sizes:
        corpus, words = bench.scratch / size, f"{WORDS[size]:,} words"
        last = write_corpus(treebanks / "en_ewt-ud-train.conllu", corpus, WORDS[size])[-1]
        for recipe in RECIPES:
            command = ("rebuild", "realiser", corpus, "--recipe", recipe, *options)
            aside = last.rename(bench.scratch / last.name)
            bench.row(f"from scratch, {recipe}", "command", words, first := time_tree(*command))
            aside.rename(last)
            timing = time_tree(*command, "--tolerance", 100)
            bench.row(f"one new file, {recipe}", "command", words, timing, first)
            shutil.rmtree(store)


if __name__ == "__main__":
    main(run)
