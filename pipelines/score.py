"""Scoring text with an n-gram model, as a pipeline."""

from collections.abc import Sequence
from functools import partial

from phrasemill.chunks import by_lines
from phrasemill.files import StrPath
from phrasemill.ngram.model import NgramModel
from phrasemill.ngram.score import score_lines
from phrasemill.ngram.text import SUFFIXES
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.mapping import map_chunks
from phrasemill.transforms.stored_chunks import stored_chunks


def score(job: Job, inputs: Sequence[StrPath], model: StrPath, output: StrPath | None) -> None:
    """Write each line's log10 probability, in input order."""
    step = partial(score_lines, NgramModel.load(model, stored_chunks).table)
    scored = map_chunks(job, step, inputs, SUFFIXES, by_lines, output)
    with job.open_output(output) as stream:
        stream.writelines(scored)
