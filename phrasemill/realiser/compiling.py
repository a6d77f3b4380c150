"""The first use of a realiser: a second process compiles the search, and this one all the rest."""

import os
import subprocess
import sys

import numpy as np

from phrasemill.kernels import announce, is_compiled
from phrasemill.realiser.order.attributes import ATTRIBUTES, Trees, describe
from phrasemill.realiser.order.decode import linearise
from phrasemill.realiser.order.orderer import Combination, Orderer, orderer_parts
from phrasemill.realiser.settings import Settings
from phrasemill.realiser.wording import Wording
from phrasemill.threads import thread_count

_ONE_WORD = b"1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n"


def compile_side_by_side(wording: Wording) -> None:
    """The processes meet in numba's cache. If the other one fails, the search is compiled here."""
    if thread_count() == 1 or not sys.executable or is_compiled(_search_nothing):
        return
    announce()
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment):
        _run_the_rest(wording)


def _search_nothing() -> None:
    none, words = np.zeros(0, np.int32), np.zeros((0, ATTRIBUTES), np.uint64)
    trees = Trees(none, none, none, words[:, 0].copy(), none, none, none, words)
    Orderer(orderer_parts(Combination(2, False, {}, {}), {}, {})).search(trees, 0)


def _run_the_rest(wording: Wording) -> None:
    from phrasemill.chunks import Chunk, by_blocks
    from phrasemill.formats.treebank import read_treebank

    rows = read_treebank(Chunk("", by_blocks("", b""), 0, 1, _ONE_WORD)).fstructures
    trees = describe(rows)
    order = linearise(trees.first, trees.downward, rows.starts, np.zeros(2, np.int32))
    wording.sentences(rows, order, Settings())


if __name__ == "__main__":
    _search_nothing()
