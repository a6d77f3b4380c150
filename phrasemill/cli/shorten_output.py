"""Where `phrasemill shorten` writes each document, and what it reports."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from difflib import get_close_matches
from itertools import chain, groupby
from operator import attrgetter
from typing import IO

import click

from phrasemill import files
from phrasemill.errors import PhrasemillError
from phrasemill.formats.documents import ForeignXml
from phrasemill.progress import log, warn
from phrasemill.shortener.changes import unified_diff
from phrasemill.shortener.names import key_of
from phrasemill.shortener.settings import Settings
from phrasemill.shortener.work import Work

_NAMES_SHOWN = 10
_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


def targets_in(output: str, inputs: Sequence[str], paths: list[str]) -> dict[str, str | None]:
    """One named file goes to ``output`` itself; anything more is mirrored inside it."""
    is_folder = os.path.isdir(output) or output.endswith("/")
    is_one = len(inputs) == len(paths) == 1 and not os.path.isdir(inputs[0])
    if output == "-" or (is_one and not is_folder):
        return dict.fromkeys(paths, output)
    if os.path.isfile(output) or "-" in inputs:
        raise click.UsageError(
            "-o is a folder for several documents, and a file for standard input."
        )
    places = {path: _steps(path) for path in paths}
    folders = [steps[:-1] for steps in places.values()]
    folders += [_steps(name) for name in inputs if os.path.isdir(name)]
    depth = len(os.path.commonprefix(folders))  # noqa: RUF071 (of lists, not of letters)
    targets = {path: "/".join([output.rstrip("/"), *places[path][depth:]]) for path in paths}
    sources = set(map(os.path.realpath, paths))
    if clash := next((path for path in targets.values() if os.path.realpath(path) in sources), ""):
        raise PhrasemillError(f"{clash}: this is also an input. Use --in-place, or another folder.")
    return dict(targets)


def _steps(path: str) -> list[str]:
    return path.split("/") if files.is_remote(path) else os.path.abspath(path).split(os.sep)


class Output:
    """Writes each file whole or not at all, and keeps the tally that decides the exit status."""

    def __init__(self, opener: Callable[[str | None], AbstractContextManager[IO[bytes]]]) -> None:
        self._open = opener
        self.failures = self.findings = 0
        self.rules: set[int] = set()
        self._files = self._mentions = self._protected = self._shortened = 0
        self._matched: set[str] = set()
        self._mid_line = False

    def fail(self, error: object) -> None:
        self.failures += 1
        log.error("%s", error)

    def write(self, works: Iterable[Work], targets: dict[str, str | None], named: set[str]) -> None:
        """A target of None is standard output; a file with no target is only reported on."""
        for path, group in groupby(works, attrgetter("path")):
            try:
                self._write_file(path, self._tallied(group), targets)
                self._files += 1
            except PhrasemillError as error:
                if isinstance(error, ForeignXml) and path not in named:
                    warn(f"{path}: skipped: {error.cause}.")
                else:
                    self.fail(error)
            except BrokenPipeError:
                raise
            except OSError as error:
                self.fail(f"{targets.get(path) or path}: cannot write it ({error.strerror}).")

    def _write_file(self, path: str, works: Iterator[Work], targets: dict[str, str | None]) -> None:
        first = next(works)
        target = targets.get(path)
        is_same = target == path and first.format != "jsonl" and not first.is_changed
        if path not in targets or is_same:
            for _ in works:
                pass
            return
        with self._open(target) as stream:
            if target in (None, "-") and self._mid_line:
                stream.write(b"\n")
            for work in chain([first], works):
                stream.write(work.encode())
                self._mid_line = not work.text.endswith("\n")

    def _tallied(self, works: Iterable[Work]) -> Iterator[Work]:
        for work in works:
            if work.error:
                raise work.error
            self._mentions += work.mentions
            self._protected += work.protected
            self._shortened += work.shortened
            self._matched |= work.matched
            self.findings += len(work.findings)
            for finding in work.findings:
                click.echo(finding)
            for line in unified_diff(work.path, work.hunks):
                click.secho(line, nl=False, fg=_COLOURS[line[0]])
            self.rules.update(change.rule for hunk in work.hunks for change in hunk.changes)
            yield work

    def summarise(self, settings: Settings, unmatched_file: str | None) -> None:
        """Say how much was done, and which listed or pinned names were never found."""
        parts = settings.parts
        if not self._files:
            return
        locked = f"; {self._protected} are in protected text" if self._protected > 1 else ""
        log.info("Shortened %d of %d mentions%s.", self._shortened, self._mentions, locked)
        if self._mentions == self._protected and (self._mentions or parts is None):
            warn(
                "found no name outside protected text. List the names with --parts; "
                "for DITA whose ids are not for reuse, add --shorten-ids."
            )
        known = self._matched.union(parts.listings if parts else ())
        for pin in (pin for pin in settings.pin if key_of(pin) not in known):
            near = get_close_matches(key_of(pin), sorted(self._matched), 1)
            warn(f'no name is the pinned "{pin}".' + "".join(f' Is it "{name}"?' for name in near))
        if parts is None:
            return
        names = parts.unmatched(self._matched)
        if unmatched_file:
            with self._open(unmatched_file) as stream:
                stream.write("".join(f"{' '.join(name.split())}\n" for name in names).encode())
        if names:
            shown = ", ".join(f'"{name}"' for name in names[:_NAMES_SHOWN])
            more = " and more (--unmatched FILE lists all)" * (len(names) > _NAMES_SHOWN)
            warn(f"unmatched in the parts list ({len(names)}): {shown}{more}.")
