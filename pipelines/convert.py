"""Converting treebanks and other sources to f-structures in Avro or JSON Lines."""

from collections.abc import Sequence
from functools import partial

from phrasemill.files import StrPath
from phrasemill.formats.conversion import Conversion
from phrasemill.formats.sources import SUFFIXES, sniff
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.mapping import map_chunks
from phrasemill.rejects import Rejects


def convert(
    job: Job,
    inputs: Sequence[StrPath],
    output: StrPath | None,
    *,
    deep: bool = False,
    hints: bool = False,
    format: str | None = None,
    rejects: Rejects | None = None,
) -> None:
    """Write one record a sentence, in input order; standard output gets JSON Lines."""
    conversion = Conversion.into(output, deep, hints)
    outputs = map_chunks(job, conversion, inputs, SUFFIXES, partial(sniff, format=format), output)
    (rejects or Rejects()).write_outputs(outputs, output, job.open_output, conversion.header)
