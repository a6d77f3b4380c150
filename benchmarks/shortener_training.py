"""Training shorteners, the paper's whole protocol, and a model's bare decisions."""

import json
from functools import partial
from itertools import cycle, islice

from benchmarks.harness import Bench, main, time_call, time_phrasemill
from phrasemill.formats.procedures import read_procedures
from phrasemill.shortener.model import ShortenerModel

DOCUMENTS = {"tiny": 10, "usual": 695, "tenfold": 6950}


def run(bench: Bench) -> None:
    folder, output = bench.data / "procedures", bench.scratch / "model"
    with (folder / "repair-train.jsonl").open(encoding="utf-8") as stream:
        guides = [json.loads(line) for line in stream]
    model = ShortenerModel.load()
    model.decide(list(read_procedures([json.dumps(guides[0])], "guides")))
    for size in bench.sizes:
        # A title of its own makes each copy of a guide count as another document.
        copies = enumerate(islice(cycle(guides), DOCUMENTS[size]))
        lines = [json.dumps(guide | {"title": f"{guide['title']} {n}"}) for n, guide in copies]
        path = bench.scratch / "guides.jsonl"
        path.write_text("\n".join(lines), encoding="utf-8")
        procedures = list(read_procedures(lines, path.name))
        steps = sum(len(section.steps) for p in procedures for section in p.sections)
        timing = time_call(partial(model.decide, procedures))
        amount = f"{steps:,} steps, {steps / timing.seconds:,.0f} a second"
        bench.row("shortener's features and rules", "API", amount, timing)
        timing = time_phrasemill("train", "shortener", path, "-o", output)
        bench.row("train shortener", "Beam", f"{steps:,} steps", timing)
        timing = time_phrasemill("evaluate", path, "-m", output)
        bench.row("evaluate shortener", "command", f"{steps:,} steps", timing)
    if "usual" in bench.sizes:
        arguments = folder / "gum-train.jsonl", "--protocol", "paper", "-o", output
        timing = time_phrasemill("train", "shortener", *arguments)
        bench.row("train shortener --protocol paper", "Beam", "gum-train", timing)


if __name__ == "__main__":
    main(run)
