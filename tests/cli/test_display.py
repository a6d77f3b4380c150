"""Standard error on a real terminal, and in a log."""

import contextlib
import os
import re
import subprocess
import sys

import pytest
from pages import ESCAPE, SPELLED

pty = pytest.importorskip("pty")

AT_ONCE = "from phrasemill.cli import display, main; display.SLOW_SECONDS = 0; main.main()"


def on_terminal(program, *arguments):
    """All that a program writes to its terminal, less the escapes."""
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", program, *map(str, arguments)]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": terminal, "stderr": terminal}
    with subprocess.Popen(command, env=environment, **streams) as process:
        os.close(terminal)
        written = b""
        with contextlib.suppress(OSError):  # Linux reports the closed end as an error.
            while data := os.read(screen, 1 << 16):
                written += data
    os.close(screen)
    assert process.returncode == 0, written
    return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", written.decode())


def test_stages_show_on_a_terminal_and_a_log_gets_nothing(cli, tmp_path):
    (tmp_path / "in.txt").write_text("".join(f"{n % 7} {n % 11} {n // 9}\n" for n in range(400)))
    arguments = ("train", "ngrams", tmp_path / "in.txt", "-o", tmp_path / "model")
    logged = cli(*arguments).stderr.splitlines()
    assert all(line.startswith("phrasemill: ") for line in logged)
    shown = on_terminal(AT_ONCE, *arguments)
    assert re.search(r"(?s)\[1/2\] Counting.*━.*\[2/2\] Writing", shown)
    assert not re.search("(?i)apitools|beam|WARNING:", shown)


def test_a_slow_job_has_a_bar_unless_its_results_go_to_the_screen(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"PRED": "stop", "CLAUSE-TYPE": "imp"}\n')
    arguments = ("realise", tmp_path / "in.jsonl")
    assert "[1/1] Realising ━" in on_terminal(AT_ONCE, *arguments, "-o", tmp_path / "out.txt")
    shown = on_terminal(AT_ONCE, *arguments)
    assert "Stop" in shown
    assert "Realising" not in shown


def test_only_our_compiling_is_announced_once_and_other_libraries_are_not_heard(tmp_path):
    (tmp_path / "program.py").write_text(
        "import logging, warnings\n"
        "from phrasemill.cli.display import display\n"
        "from phrasemill.kernels import kernel\n"
        "@kernel\n"
        "def twice(n): return 2 * n\n"
        "with display():\n"
        "    logging.warning('noise'); warnings.warn('noise'); twice(True); print('Ours:')\n"
        "    twice.py_func.__module__ = 'phrasemill.kernels'; twice(1); twice(1.5)\n"
    )
    program = f"import sys; sys.path.append({str(tmp_path)!r}); import program"
    assert on_terminal(program) == "Ours:\r\nCompiling for this machine; later runs skip this.\r\n"
    assert on_terminal(program) == "Ours:\r\n"


def test_messages_spell_out_terminal_escapes(cli):
    assert f"{SPELLED}: no such file" in cli("realise", ESCAPE, status=1).stderr
