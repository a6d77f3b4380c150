"""Fuzzes the CoNLL-U, SR'19 and converted readers: `python tests/fuzz/fuzz_treebanks.py`."""

import contextlib
import io
import os
import sys
import tempfile
from functools import partial
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("NUMBA_CACHE_DIR", os.path.expanduser("~/.cache/phrasemill/fuzz"))

import atheris

import phrasemill.formats.records  # Its kernels cannot be compiled once instrumented.
import phrasemill.formats.treebank  # noqa: F401

with atheris.instrument_imports(
    include=["phrasemill.formats.stored", "phrasemill.formats.sources"]
):
    from phrasemill.formats.sources import read_batch, sniff
    from phrasemill.formats.stored import avro_blocks, avro_header, jsonl_lines

from phrasemill.chunks import cut
from phrasemill.errors import PhrasemillError

SEED = (
    b"# text = Du pain.\n1-2\tDu\t_\t_\t_\t_\t_\t_\t_\t_\n1\tDe\tde\tADP\t_\t_\t3\tcase\t_\t_\n"
    b"2\tle\tle\tDET\t_\tlin=+1|Number=Sing\t3\tdet\t_\t_\n"
    b"3\tpain\tpain\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No\n3.1\t_\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
)


def batches(data, format):
    return map(read_batch, cut(io.BytesIO(data), "fuzz", partial(sniff, format=format)))


def read(data):
    for format in ("conllu", "sr19", "converted", "avro"):
        with contextlib.suppress(PhrasemillError):
            for batch in batches(data, format):
                jsonl_lines(batch)
                avro_blocks(batch)


if __name__ == "__main__":
    (batch,) = batches(SEED, "conllu")
    with tempfile.TemporaryDirectory() as folder:
        for n, seed in enumerate((SEED, jsonl_lines(batch), avro_header() + avro_blocks(batch))):
            read(seed)
            Path(folder, str(n)).write_bytes(seed)
        atheris.Setup([*sys.argv, "-timeout=20", "-rss_limit_mb=1500", folder], read)
        atheris.Fuzz()
