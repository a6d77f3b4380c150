"""Converting each format, and realising it. For CoNLL-U, the peer is `conllu` merely parsing."""

from itertools import cycle, islice
from pathlib import Path

from benchmarks.harness import ON_BEAM, WAYS, Bench, main, time_phrasemill
from benchmarks.realising import time_parsing, write_inputs

# A pattern, and how many of its files make an input of each size. They repeat where too few.
OTHER_FORMATS = {
    "Penn": ("penn/train/*", {"tiny": 1, "usual": 170, "tenfold": 1_700}),
    "XLE": ("xle/*", {"tiny": 1, "usual": 200, "tenfold": 2_000}),
    "SR'19": ("sr19/shallow/fr*-train*", {"usual": 2, "tenfold": 20}),
}


def run(bench: Bench) -> None:
    avro, converted, deep = (bench.scratch / name for name in ("a.avro", "a.jsonl", "deep.jsonl"))
    for source, size in write_inputs(bench):
        peer = time_parsing(bench, source, size)
        for job, through, options in (
            ("CoNLL-U to Avro", "command", ("-o", avro)),
            ("CoNLL-U to Avro", "Beam", ("-o", avro, *ON_BEAM)),
            ("CoNLL-U to JSON Lines", "command", ("-o", converted)),
            ("CoNLL-U with --deep", "command", ("-o", deep, "--deep")),
        ):
            timing = time_phrasemill("convert", source, *options)
            bench.row(f"convert {job}", through, size, timing, peer)
        for name, path in ("Avro", avro), ("JSON Lines", converted), ("deep input", deep):
            bench.row(f"realise {name}", "command", size, time_phrasemill("realise", path))
    for name, (pattern, counts) in OTHER_FORMATS.items():
        paths = sorted(bench.data.glob(pattern))
        for count in filter(None, map(counts.get, bench.sizes)):
            _time_format(bench, name, list(islice(cycle(paths), count)))


def _time_format(bench: Bench, name: str, paths: list[Path]) -> None:
    source, output = bench.scratch / f"joined{paths[0].suffix}", bench.scratch / "joined.avro"
    source.write_bytes(b"\n".join(path.read_bytes() for path in paths))
    size = f"{source.stat().st_size / 1e6:.2g} MB"
    for through, options in WAYS:
        timing = time_phrasemill("convert", source, "-o", output, *options)
        bench.row(f"convert {name} to Avro", through, size, timing)
    bench.row(f"realise {name}", "command", size, time_phrasemill("realise", source))


if __name__ == "__main__":
    main(run)
