"""Shortening, in steps a second: each format, through the API, the command line and Beam.

The steps are those of the repair guides. One long procedure shows that time grows linearly.
"""

import json
import re
from collections.abc import Callable
from functools import partial
from html import escape
from itertools import cycle, islice
from pathlib import Path

from benchmarks.harness import WAYS, Bench, Timing, main, time_call, time_phrasemill
from phrasemill.formats.parts_list import read_parts
from phrasemill.formats.procedures import Record
from phrasemill.shortener.annotated import steps_of
from phrasemill.shortener.shorten import Shortener

DOCUMENTS = {"tiny": 1, "usual": 1_000, "tenfold": 10_000}
PARTS = 50_000
SIDES = ("left", "right", "upper", "lower", "inner", "outer", "front", "rear", "main", "spare")


def texts(guide: Record) -> list[str]:
    return [" ".join(step["text"].split()) for step in steps_of(guide)]


def markdown(title: str, steps: list[str]) -> str:
    return f"# {title}\n\n" + "".join(f"1. {step}\n" for step in steps) + "\n"


def text(title: str, steps: list[str]) -> str:
    return (
        f"{title}\n=====\n\n" + "".join(f"{n}. {step}\n" for n, step in enumerate(steps, 1)) + "\n"
    )


def dita(title: str, steps: list[str]) -> str:
    body = "".join(f"<step><cmd>{escape(step, False)}</cmd></step>\n" for step in steps)
    return f"<task><title>{escape(title)}</title><taskbody><steps>{body}</steps></taskbody></task>"


def s1000d(title: str, steps: list[str]) -> str:
    body = "".join(
        f"<proceduralStep><para>{escape(s, False)}</para></proceduralStep>\n" for s in steps
    )
    return f"<dmodule><dmTitle>{escape(title)}</dmTitle><content>{body}</content></dmodule>"


WRITERS: dict[str, Callable[[str, list[str]], str]] = {
    "markdown": markdown,
    "text": text,
    "dita": dita,
    "s1000d": s1000d,
}


def write_parts(guides: list[Record], path: Path) -> None:
    """The guides' own names, and as many longer ones as make a list of the usual size."""
    mentions = (m for guide in guides for step in steps_of(guide) for m in step["mentions"])
    names = sorted({" ".join(mention["words"]).lower() for mention in mentions})
    longer = (f"{one} {two} {name}" for one in SIDES for two in SIDES for name in names)
    path.write_text("\n".join([*names, *islice(longer, PARTS - len(names))]), encoding="utf-8")


def sentences(count: int) -> list[str]:
    """One-sentence steps, as a maintenance manual has them, each naming one or two of 200 parts."""
    kinds = ("cooling fan", "fuel supply", "door latch", "trim panel", "drive belt")
    heads = [
        f"{first}{second}" for first in "bcdfglmp" for second in ("ox", "in", "ot", "um", "ar")
    ]
    names = [
        f"{SIDES[n % 10]} {kinds[n % 5]} {heads[n % 40]}{'et' * (n // 40)}" for n in range(200)
    ]
    frames = (
        "Remove the {0} from the {1}.",
        "Inspect the {0} for damage.",
        "Tighten the {0} to 9 N·m.",
    )
    return [frames[n % 3].format(names[n // 4 % 200], names[n // 9 % 200]) for n in range(count)]


def run(bench: Bench) -> None:
    with (bench.data / "procedures/repair-train.jsonl").open(encoding="utf-8") as stream:
        corpus = [json.loads(line) for line in stream]
    listed = bench.scratch / "parts.txt"
    write_parts(corpus, listed)
    shortener = Shortener.load()
    bench.row("read a parts list", "API", f"{PARTS:,} parts", time_call(lambda: read_parts(listed)))
    parts = read_parts(listed)
    shortener.shorten(markdown("Warm", texts(corpus[0])), parts=parts)
    for size in bench.sizes:
        guides = list(islice(cycle(corpus), DOCUMENTS[size]))
        count = sum(len(steps_of(guide)) for guide in guides)
        lines = "".join(json.dumps(guide) + "\n" for guide in guides)

        def row(job: str, through: str, timing: Timing, steps: int = count) -> None:
            amount = f"{steps:,} steps, {steps / timing.seconds:,.0f} a second"
            bench.row(f"shorten {job}", through, amount, timing)

        row("JSON Lines guides", "API", time_call(partial(shortener.shorten, lines)))
        for format, write in WRITERS.items():
            documents = [write(guide["title"], texts(guide)) for guide in guides]
            timing = time_call(partial(shortener.shorten_many, documents, format, parts=parts))
            row(f"{format} guides", "API", timing)
        (bench.scratch / "guides.jsonl").write_text(lines, encoding="utf-8")
        manual = "".join(markdown(guide["title"], texts(guide)) for guide in guides)
        (bench.scratch / "guides.md").write_text(manual, encoding="utf-8")
        for through, runner in WAYS:
            timing = time_phrasemill("shorten", bench.scratch / "guides.jsonl", *runner)
            row("JSON Lines guides", through, timing)
        timing = time_phrasemill("shorten", bench.scratch / "guides.md", "--parts", listed)
        row("markdown guides", "command", timing)
        steps = sentences(10 * DOCUMENTS[size])
        long = markdown("One procedure", steps)
        names = {name for step in steps for name in re.findall(r"the (\w+ \w+ \w+ \w+)", step)}
        timing = time_call(partial(shortener.shorten, long, parts=names))
        row("one long procedure", "API", timing, len(steps))
        timing = time_call(partial(shortener.shorten, long))
        row("one long procedure, no list", "API", timing, len(steps))


if __name__ == "__main__":
    main(run)
