"""The `phrasemill` command. A subcommand's module is imported only when it is used."""

import atexit
import gc
import os
import sys
from concurrent.futures import BrokenExecutor
from importlib import import_module
from typing import Any

import click

from phrasemill.cli.display import display, plain
from phrasemill.errors import PhrasemillError, interruption

# Each is the `command` of the module of that name; "train x" is in `train_x`.
COMMANDS = (
    *("demo", "convert", "train", "realise", "shorten", "tag", "score", "evaluate", "explain"),
    *("rebuild", "versions", "rollback", "stream"),
)
KINDS = ("realiser", "shortener", "ngrams", "rules")
SPELLINGS = {"realize": "realise", "realizer": "realiser"}


class LazyGroup(click.Group):
    def __init__(self, *arguments: Any, names: tuple[str, ...], prefix: str, **options: Any):
        super().__init__(*arguments, **options)
        self._names, self._prefix = names, prefix

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = SPELLINGS.get(cmd_name, cmd_name)
        if name not in self._names:
            return None
        if name in self.commands:
            return self.commands[name]
        command: click.Command = import_module(f"phrasemill.cli.{self._prefix}{name}").command
        return command


@click.group(
    cls=LazyGroup,
    names=COMMANDS,
    prefix="",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="phrasemill")
def phrasemill() -> None:
    """Realise f-structures as sentences and shorten repeated names, with learned models."""


@phrasemill.group(cls=LazyGroup, names=KINDS, prefix="train_")
def train() -> None:
    """Train a model through Beam."""


def main() -> None:
    """Exit status: 0 done, 1 bad input or failure, 2 usage, 3 rejected or found by a check."""
    # Our threads are our own; idle BLAS threads would only spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and models are large and last to the end, so searching them for cycles is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with display():
            phrasemill(prog_name="phrasemill")
    except PhrasemillError as error:
        sys.exit(plain(f"phrasemill: {error}"))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(plain(f"phrasemill: {place}{error.strerror or error}."))
    except BrokenExecutor:
        sys.exit("phrasemill: a worker process was killed. Check that memory has not run out.")
    except SystemError as error:  # This is what becomes of a signal that arrives in a kernel.
        stop = interruption(error)
        if stop is None:
            raise
        sys.exit(stop.code if isinstance(stop, SystemExit) else "Aborted!")
