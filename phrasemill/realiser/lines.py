"""What `realise` writes for one chunk of input, in process or on a worker."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from phrasemill.chunks import Chunk
from phrasemill.errors import placing_errors
from phrasemill.formats.sources import read_batch
from phrasemill.processes import process_map
from phrasemill.realiser.model import Realiser
from phrasemill.realiser.settings import Settings
from phrasemill.rejects import Output
from phrasemill.threads import thread_map

_TABLES = ("conllu", "sr19")


def realise_chunk(
    realiser: Realiser, settings: Settings, nbest: int | None, chunk: Chunk
) -> Output:
    """A line a sentence. With `nbest`, a line `score<TAB>sentence` each, then a blank one."""
    batch = read_batch(chunk)
    with placing_errors(chunk.path, batch.lines):
        if nbest is None:
            lines = realiser.realise_batch(batch.fstructures, settings)
        else:
            lists = realiser.nbest_batch(batch.fstructures, nbest, settings)
            lines = [
                "".join(f"{score:.3f}\t{text}\n" for text, score in found if text)
                for found in lists
            ]
    return Output("\n".join([*lines, ""]).encode(), len(lines), batch.rejects)


def on_all_cores(
    step: Callable[[Chunk], Output], chunks: Iterable[Chunk], is_nbest: bool
) -> Iterator[Output]:
    """For the command: threads where kernels do most of the work, and processes where not."""
    for has_kernels, run in groupby(chunks, lambda chunk: chunk.layout.format in _TABLES):
        yield from (thread_map if has_kernels and not is_nbest else process_map)(step, run)
