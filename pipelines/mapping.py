"""The pipeline that `convert`, `realise`, `score` and `tag` share: a result for each chunk."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar

from phrasemill.chunks import Chunk, Sniffer
from phrasemill.files import StrPath, refuse_overwriting
from phrasemill.pipelines.job import Job
from phrasemill.transforms.read import ReadChunks
from phrasemill.transforms.storage import Stashed
from phrasemill.transforms.threaded import threaded_map

_Result = TypeVar("_Result")


def map_chunks(
    job: Job,
    step: Callable[[Chunk], _Result],
    inputs: Sequence[StrPath],
    suffixes: Collection[str],
    sniff: Sniffer,
    output: StrPath | None,
) -> Iterator[_Result]:
    """The results in input order. `step` holds any model, and is loaded once a worker."""
    paths = job.inputs(inputs, suffixes)
    refuse_overwriting(output, paths)
    apply = threaded_map(_apply, job.share(step))
    pairs = job.gather(lambda pipeline: pipeline | ReadChunks(paths, sniff) | apply)
    return (result for _, result in pairs)


def _apply(element: Any, step: Stashed[Callable[[Chunk], Any]]) -> Any:
    key, chunk = element
    return key, step.shared()(chunk)
