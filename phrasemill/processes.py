"""Using the cores for work that is Python's, and so holds the GIL."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, islice
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any, TypeVar

from phrasemill.threads import thread_count, thread_map

_In = TypeVar("_In")
_Out = TypeVar("_Out")
_inherited: list[Callable[[Any], Any]] = []


def process_map(function: Callable[[_In], _Out], items: Iterable[_In]) -> Iterator[_Out]:
    """`thread_map` on forked processes. It is for commands: a caller's program may not fork safely.

    The first item is done here, so that workers are forked with the model warm. Only Linux forks
    safely; elsewhere everything is done here.
    """
    items = iter(items)
    yield from map(function, islice(items, 1))
    waiting = list(islice(items, 2))
    if len(waiting) < 2 or sys.platform != "linux" or thread_count() == 1:
        yield from map(function, chain(waiting, items))
        return
    with ProcessPoolExecutor(thread_count(), get_context("fork"), _begin, (function,)) as pool:
        pool.submit(int).result()  # Fork before the threads below exist.
        yield from thread_map(lambda item: pool.submit(_call, item).result(), chain(waiting, items))


def _begin(function: Callable[[Any], Any]) -> None:
    """A worker leaves Ctrl-C to the command, and never outlives it."""
    _inherited.append(function)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _call(item: Any) -> Any:
    return _inherited[0](item)
