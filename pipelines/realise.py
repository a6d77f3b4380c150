"""Realising files of f-structures, as a pipeline."""

from collections.abc import Sequence
from functools import partial

from phrasemill.files import StrPath
from phrasemill.formats.sources import SUFFIXES, sniff
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.mapping import map_chunks
from phrasemill.realiser.lines import realise_chunk
from phrasemill.realiser.model import Realiser
from phrasemill.realiser.settings import Settings
from phrasemill.rejects import Rejects


def realise(
    job: Job,
    inputs: Sequence[StrPath],
    realiser: Realiser,
    output: StrPath | None,
    settings: Settings,
    *,
    nbest: int | None = None,
    format: str | None = None,
    rejects: Rejects | None = None,
) -> None:
    """Write a sentence a line, in input order."""
    step = partial(realise_chunk, realiser, settings, nbest)
    outputs = map_chunks(job, step, inputs, SUFFIXES, partial(sniff, format=format), output)
    (rejects or Rejects()).write_outputs(outputs, output, job.open_output)
