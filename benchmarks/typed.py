"""One typed f-structure at a time, beside pyrealb building and realising the same sentence."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice, product
from typing import Any

import phrasemill
from benchmarks.harness import ON_BEAM, Bench, Timing, main, time_call, time_phrasemill

SENTENCES = {"tiny": 1, "usual": 10_000, "tenfold": 100_000}
_NOUNS = ("dog", "mechanic", "child", "company", "teacher", "mouse", "driver", "woman", "valve")
_VERBS = ("chase", "find", "replace", "see", "choose", "watch", "follow", "hide")
_ADJECTIVES = ("old", "small", "honest", "new", "heavy")
# Each kind of clause, in our notation and as pyrealb's tense and options.
_CLAUSES: tuple[tuple[dict[str, Any], str, dict[str, Any]], ...] = (
    ({"TENSE": "pres"}, "p", {}),
    ({"TENSE": "past"}, "ps", {}),
    ({"TENSE": "pres", "PERF": True}, "p", {"perf": True}),
    ({"TENSE": "past", "NEG": True}, "ps", {"neg": True}),
    ({"TENSE": "past", "CLAUSE-TYPE": "int"}, "ps", {"int": "yon"}),
)

Choice = tuple[str, str, str, str, int]


def _choices() -> Iterator[Choice]:
    """Distinct sentences, of which every fourth has an adjective."""
    for n, (subject, verb, item) in enumerate(product(_NOUNS, _VERBS, _NOUNS)):
        yield subject, verb, item, "" if n % 4 else _ADJECTIVES[n % 5], n // 4 % len(_CLAUSES)


def _fstructure(subject: str, verb: str, item: str, adjective: str, kind: int) -> dict[str, Any]:
    thing: dict[str, Any] = {"PRED": item, "NUM": "sg", "SPEC": {"DET": {"PRED": "a"}}}
    if adjective:
        thing["ADJUNCT"] = [{"PRED": adjective}]
    actor = {"PRED": subject, "NUM": "pl", "SPEC": {"DET": {"PRED": "the"}}}
    return {"PRED": verb, "SUBJ": actor, "OBJ": thing, **_CLAUSES[kind][0]}


def _peer(pyrealb: Any, subject: str, verb: str, item: str, adjective: str, kind: int) -> str:
    p, (_, tense, options) = pyrealb, _CLAUSES[kind]
    thing = p.NP(p.D("a"), *([p.A(adjective)] if adjective else []), p.N(item))
    sentence = p.S(p.NP(p.D("the"), p.N(subject).n("p")), p.VP(p.V(verb).t(tense), thing))
    return str((sentence.typ(options) if options else sentence).realize()).strip()


def _time_each(realisers: list[Callable[..., str]], choices: list[Choice]) -> list[Timing]:
    """The best of several rounds, taken in turn so that both meet the same machine."""
    rounds = []
    for _ in range(7):
        timings = []
        for realise in realisers:
            waiting = iter(choices)
            timings.append(time_call(lambda: realise(*next(waiting)), len(choices)))  # noqa: B023
        rounds.append(timings)
    return [
        min(column, key=lambda timing: timing.cpu_seconds) for column in zip(*rounds, strict=True)
    ]


def run(bench: Bench) -> None:
    realiser, choices = phrasemill.load(), list(_choices())
    realisers: list[Callable[..., str]] = [lambda *choice: realiser.realise(_fstructure(*choice))]
    if bench.peers:
        import pyrealb

        pyrealb.loadEn()
        realisers.append(partial(_peer, pyrealb))
        assert all(realisers[0](*choice) == realisers[1](*choice) for choice in choices)
    ours, *peer = _time_each(realisers, choices)
    for timing in peer:
        bench.row("one typed sentence", "pyrealb", f"{len(choices)} in turn", timing)
    bench.row("one typed sentence", "API", f"{len(choices)} in turn", ours, *peer)

    for size in bench.sizes:
        fstructures = [_fstructure(*choice) for choice in islice(cycle(choices), SENTENCES[size])]
        source, name = bench.scratch / f"{size}.jsonl", f"{len(fstructures):,} sentences"
        source.write_text("".join(f"{json.dumps(value)}\n" for value in fstructures))
        bench.row(
            "realise typed", "API", name, time_call(partial(realiser.realise_many, fstructures))
        )
        bench.row("realise typed", "command", name, time_phrasemill("realise", source))
        timing = time_phrasemill("realise", source, *ON_BEAM)
        bench.row("realise typed", "Beam", name, timing)
    waiting = (_fstructure(*choice) for choice in choices)
    realiser.nbest(_fstructure(*choices[0]), 5)
    timing = time_call(lambda: realiser.nbest(next(waiting), 5), len(choices))
    bench.row("the 5 best of one typed sentence", "API", f"{len(choices)} in turn", timing)


if __name__ == "__main__":
    main(run)
