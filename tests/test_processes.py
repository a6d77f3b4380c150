import os
import subprocess
import sys

import psutil
import pytest

from phrasemill import processes
from phrasemill.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")

WAITING = """
import os, time
from phrasemill import processes
processes.thread_count = lambda: 2
for _ in processes.process_map(lambda n: n and (print(flush=True), time.sleep(60)), range(9)): pass
"""


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(processes, "thread_count", lambda: 2)


def test_workers_keep_the_order():
    results = list(processes.process_map(lambda n: (n * n, os.getpid()), range(40)))
    assert [square for square, _ in results] == [n * n for n in range(40)]
    assert [pid == os.getpid() for _, pid in results] == [True] + [False] * 39


def test_an_error_arrives_whole_after_the_results_before_it():
    def read(line):
        if line == 7:
            raise InputError("a.mrg", line, "a bracket is open", "Close it")
        return line

    seen = []
    with pytest.raises(InputError, match=r"a\.mrg:7: a bracket is open\. Close it"):
        seen.extend(processes.process_map(read, range(20)))
    assert seen == list(range(7))


def test_workers_end_with_a_killed_command():
    with subprocess.Popen([sys.executable, "-c", WAITING], stdout=subprocess.PIPE) as command:
        command.stdout.readline()
        assert len(psutil.Process(command.pid).children()) == 2
        command.kill()
        command.communicate(timeout=30)  # The pipe stays open while any worker lives.
