"""Tagging CoNLL-U, as a pipeline."""

from collections.abc import Sequence

from phrasemill.chunks import by_blocks
from phrasemill.files import StrPath
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.mapping import map_chunks
from phrasemill.tagger.model import Tagger
from phrasemill.tagger.treebank import SUFFIXES


def tag(job: Job, inputs: Sequence[StrPath], tagger: Tagger, output: StrPath | None) -> None:
    """Write the inputs with the target column filled, in order."""
    tagged = map_chunks(job, tagger.tag_chunk, inputs, SUFFIXES, by_blocks, output)
    with job.open_output(output) as stream:
        stream.writelines(tagged)
