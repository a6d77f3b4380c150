"""Shortening on all cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any

from phrasemill.processes import process_map
from phrasemill.shortener.work import BATCH_SIZE, Action, Work, in_batches, read_works


def process_files(paths: Iterable[str], format: str | None, act: Action) -> Iterator[Work]:
    """The works of the files, in order, after ``act``.

    Workers take whole batches of works or, from a long document, batches of its procedures.
    """
    batches = in_batches(chain.from_iterable(read_works(path, format) for path in paths))
    for is_long, run in groupby(batches, _has_long_document):
        if is_long:
            for batch in run:
                act(batch, mapper=_map_in_place)
                yield from batch
        else:
            yield from chain.from_iterable(process_map(partial(_acted_on, act), run))


def _has_long_document(batch: list[Work]) -> bool:
    return batch[-1].format != "jsonl" and batch[-1].size > 2 * BATCH_SIZE


def _acted_on(act: Action, batch: list[Work]) -> list[Work]:
    act(batch)
    return batch


def _map_in_place(function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    """Workers inherit the items too, so only the results are copied."""
    return iter(list(process_map(lambda number: function(items[number]), range(len(items)))))
