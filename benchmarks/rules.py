"""Learning and applying XPOS rules on English EWT, beside NLTK's Brill trainer."""

import json
import random
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks import nltk_tagger
from benchmarks.harness import (
    WAYS,
    Bench,
    Timing,
    main,
    time_call,
    time_command,
    time_phrasemill,
)
from benchmarks.nltk_tagger import read_tagged

SOURCES = {"tiny": "20 sentences", "usual": "EWT", "tenfold": "EWT, varied ten times"}


def write_tenfold(path: Path, source: Path) -> Path:
    """Ten versions of a treebank, so that there is more to learn and little to merge.

    In each, a third of the words are redrawn from those with the same tag, and a few are new.
    """
    rng = random.Random(0)
    rows = [line.split("\t") for line in source.read_text("utf-8").split("\n")]
    forms = defaultdict(list)
    for cells in rows:
        if cells[0].isdigit():
            forms[cells[4]].append(cells[1])
    with path.open("w", encoding="utf-8") as stream:
        for version in range(10):
            for cells in rows:
                if cells[0].isdigit() and (draw := rng.random()) < 1 / 3:
                    form = rng.choice(forms[cells[4]]) + (str(version) if draw < 0.03 else "")
                    cells = [cells[0], form, *cells[2:]]
                stream.write("\t".join(cells) + "\n")
    return path


def run_nltk(bench: Bench, train: Path, dev: Path) -> tuple[Timing, Timing]:
    """Its times to train, as a whole command, and to tag the dev sentences."""
    result = bench.scratch / "nltk.json"
    whole = time_command(sys.executable, nltk_tagger.__file__, train, dev, result)
    rules, accuracy, seconds = json.loads(result.read_text())
    training = Timing(whole.seconds - seconds, whole.cpu_seconds - seconds, whole.megabytes)
    bench.row(f"train rules ({rules:,} rules, {accuracy:.2f}%)", "NLTK", "EWT", training)
    bench.row("tag dev", "NLTK", "EWT", tagging := Timing(seconds, seconds))
    return training, tagging


def run(bench: Bench) -> None:
    from phrasemill.model_folder import ModelFolder
    from phrasemill.tagger.model import Tagger

    train, dev = (bench.data / f"ud-2.16/en_ewt-ud-{part}.conllu" for part in ("train", "dev"))
    held_out = read_tagged(dev)
    forms = [[form for form, _ in sentence] for sentence in held_out]
    tiny = bench.scratch / "tiny.conllu"
    tiny.write_text("\n\n".join(train.read_text("utf-8").split("\n\n")[:20]), "utf-8")
    model = bench.scratch / "model"
    learn = ("train", "rules", "-o", model, "--target", "xpos")
    for warm_up in ((*learn, tiny, "--shards", 2), (*learn, tiny), ("tag", tiny, "-m", model)):
        time_phrasemill(*warm_up)

    for size in bench.sizes:
        source = tiny if size == "tiny" else train
        if size == "tenfold":
            source = write_tenfold(bench.scratch / "tenfold.conllu", train)
        name = SOURCES[size]
        peers = run_nltk(bench, train, dev) if bench.peers and size == "usual" else (None, None)
        for through, options, peer in ("4 shards", ["--shards", "4"], None), ("Beam", [], peers[0]):
            timing = time_phrasemill(*learn, source, *options)
            tagger = Tagger(ModelFolder(model))
            scores = tagger.evaluate([dev])
            job = "train rules ({rules:,} rules, {accuracy:.2f}%)".format(**scores)
            bench.row(job, through, name, timing, peer)
        if size == "usual":
            timing = time_call(partial(tagger.tag_many, forms), 10)
            bench.row("tag dev", "API", name, timing, peers[1])
            bench.row("tag a sentence", "API", name, time_call(partial(tagger.tag, forms[1]), 1000))
        for through, runner in WAYS:
            bench.row("tag", through, name, time_phrasemill("tag", source, "-m", model, *runner))
        timing = time_call(partial(tagger.evaluate, [source]))
        bench.row("evaluate rules", "API", name, timing)


if __name__ == "__main__":
    main(run)
