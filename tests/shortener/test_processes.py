from functools import partial

import pytest
from stub_rules import Keep

from phrasemill.shortener import processes, work
from phrasemill.shortener.editor import Editor, check_all
from phrasemill.shortener.settings import Settings

PROCEDURE = """# Job {0}

1. Open the rear panel{0} latch. Lift rear panel{0} latch. Lift the rear panel{0} latch.
2. Wipe the plug. Fit the drain plug.

"""


@pytest.mark.parametrize(
    "act",
    [partial(Editor(Keep()).shorten_all, explain=True), partial(check_all, settings=Settings())],
)
def test_workers_share_a_long_document_and_give_the_same_results(act, tmp_path, monkeypatch):
    paths = [str(tmp_path / f"{number}.md") for number in range(6)]
    for path, size in zip(paths, (40, 2, 2, 2, 2, 40), strict=True):
        with open(path, "w") as stream:
            stream.writelines(map(PROCEDURE.format, range(size)))
    alone = [one for path in paths for one in work.read_works(path)]
    act(alone)
    for module in processes, work:
        monkeypatch.setattr(module, "BATCH_SIZE", 400)
    monkeypatch.setattr("phrasemill.processes.thread_count", lambda: 2)
    assert list(processes.process_files(paths, None, act)) == alone
    assert len(alone[0].hunks + alone[0].findings) == 40
