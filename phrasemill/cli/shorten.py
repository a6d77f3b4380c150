"""`phrasemill shorten`"""

import gc
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import click

from phrasemill import files
from phrasemill.cli.options import PipelineCommand, job, runner_chosen
from phrasemill.cli.shorten_output import Output, targets_in
from phrasemill.cli.shortener_options import choose_settings, shortener_options
from phrasemill.errors import PhrasemillError
from phrasemill.formats.documents import FORMATS, SUFFIXES
from phrasemill.shortener.editor import Editor, Rules, check_all, without_collection
from phrasemill.shortener.processes import process_files
from phrasemill.shortener.work import Action


@click.command("shorten", cls=PipelineCommand)
@click.argument("inputs", metavar="DOCUMENT...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="OUT", help="A file; for several documents, a folder.")
@click.option("--in-place", is_flag=True, help="Replace each document that changes.")
@click.option("--diff", is_flag=True, help="Print the changes, each with its rule.")
@click.option("--check", is_flag=True, help="Report ambiguous and unintroduced short forms.")
@click.option("--unmatched", metavar="FILE", help="List here every part that is never mentioned.")
@shortener_options
@click.option("-m", "--model", metavar="MODEL", help="A model or a store.  [default: bundled]")
@click.option("--format", type=click.Choice(FORMATS), help="In place of the file's extension.")
def command(
    inputs: Sequence[str],
    output: str | None,
    in_place: bool,
    diff: bool,
    check: bool,
    unmatched: str | None,
    format: str | None,
    **given: Any,
) -> None:
    """Shorten names in Markdown, text, DITA, S1000D or JSON Lines.

    A DOCUMENT is a file, a folder, a glob, or - for standard input. It comes out in its own format.
    """
    if bool(output) + in_place + check > 1 or (check and diff):
        raise click.UsageError(
            "Give only one of -o, --in-place and --check; --check has no --diff."
        )
    if in_place and "-" in inputs:
        raise click.UsageError("Standard input cannot be changed in place.")
    with ExitStack() as stack:
        started = stack.enter_context(job()) if runner_chosen() else None
        with without_collection():
            chosen, model, listed = choose_settings(inputs[0], given, bool(started))
            if unmatched and not listed:
                raise click.UsageError("--unmatched needs --parts.")
            editor = None if check else Editor(_load(model), chosen)
            gc.freeze()  # These last the whole run, and forked workers can share their pages.
        act: Action = partial(check_all, settings=chosen)
        if editor:
            act = partial(editor.shorten_all, explain=diff)
        report = Output(started.open_output if started else files.open_output)
        expand = started.inputs if started else files.expand
        paths = _documents(inputs, expand, [listed, output, unmatched], report)
        for written in filter(None, (output, unmatched)):
            files.refuse_overwriting(written, [*paths, listed or ""])
        if started:
            from phrasemill.pipelines.shorten import shorten_files

            works = shorten_files(started, paths, format, act)
        else:
            works = process_files(paths, format, act)
        if in_place:
            targets: dict[str, str | None] = {path: path for path in paths}
        elif output:
            targets = targets_in(output, inputs, paths)
        else:
            targets = {} if check or diff else dict.fromkeys(paths)
        report.write(works, targets, named=set(inputs))
        if unmatched or not check:
            report.summarise(chosen, unmatched)
    if editor:
        for rule in sorted(report.rules - {-1}):
            click.echo(f"rule {rule + 1}: {editor.rules.explain(rule)}")
    click.get_current_context().exit(1 if report.failures else 3 if report.findings else 0)


def _load(model: str | None) -> Rules:
    from phrasemill.shortener.model import ShortenerModel

    return ShortenerModel.load(model)


def _documents(
    inputs: Sequence[str],
    expand: Callable[[list[str], Any], list[str]],
    ours: list[str | None],
    report: Output,
) -> list[str]:
    """Each file once. A folder's parts list and earlier output are not documents."""
    excluded = {os.path.realpath(path) for path in ours if path}
    paths: dict[str, str] = {}
    for name in inputs:
        try:
            found = expand([name], SUFFIXES)
        except PhrasemillError as error:
            report.fail(error)
            continue
        inside = tuple(path + os.sep for path in excluded if not _is_within(name, path))
        for path in found:
            real = os.path.realpath(path)
            if path == name or not (real in excluded or real.startswith(inside)):
                paths.setdefault(real, path)
    return list(paths.values())


def _is_within(path: str, folder: str) -> bool:
    return (os.path.realpath(path) + os.sep).startswith(folder + os.sep)
