"""`phrasemill explain`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from phrasemill import files, load
from phrasemill.cli.fstructure_options import chunks_of, settings_options, take_settings
from phrasemill.cli.kinds import are_documents
from phrasemill.cli.options import inputs_argument, names_of
from phrasemill.cli.shortener_options import choose_settings, shortener_options
from phrasemill.errors import ModelError
from phrasemill.formats import documents, sources

if TYPE_CHECKING:
    from phrasemill.pictures.names import Names
    from phrasemill.pictures.sentences import Sentences

SENTENCES, NAMES = 20, 200

_FOR_SENTENCES, _FOR_NAMES = names_of(settings_options), names_of(shortener_options)


@click.command("explain")
@inputs_argument
@click.option(
    "-m", "--model", metavar="MODEL", help="A realiser or a shortener.  [default: English]"
)
@click.option("-o", "--output", metavar="OUT.html", help="Write one self-contained page.")
@click.option(
    "--start",
    metavar="N",
    type=click.IntRange(1),
    default=1,
    help="The first sentence or name to show.",
)
@click.option(
    "--limit",
    metavar="N",
    type=click.IntRange(1),
    help=f"How many to show.  [default: {SENTENCES} sentences, {NAMES} names]",
)
@click.option(
    "--format",
    type=click.Choice(list(dict.fromkeys([*sources.FORMATS, *documents.FORMATS])), False),
    help="By default, each file's name and content decide.",
)
@settings_options
@shortener_options
def command(inputs: Sequence[str], output: str | None, **options: Any) -> None:
    """Show why words are ordered, or names shortened, as they are.

    For f-structures it takes the options of `realise`, and for documents those of `shorten`.
    """
    from rich.console import Console

    from phrasemill.pictures.pages import render
    from phrasemill.pictures.terminal import Terminal

    model, format = options["model"], options["format"]
    loaded = load(model) if model else None
    if loaded and not hasattr(loaded, "realise") and not hasattr(loaded, "shorten"):
        raise ModelError(f"{model}: only realisers and shorteners are explained. Name one with -m.")
    if loaded:
        is_names = hasattr(loaded, "shorten")
    elif (format in documents.FORMATS) != (format in sources.FORMATS):
        is_names = format in documents.FORMATS
    else:
        is_names = bool(options["parts"]) or are_documents(inputs)
    _keep_options(options, is_names)

    shown: Any = (_names if is_names else _sentences)(inputs, output, loaded, **options)
    subject = "names" if is_names else "sentences"
    if output:
        text = render(subject, inputs=inputs, model=model, **{subject: shown})
        if not shown.extent.is_whole:
            click.echo(f"phrasemill: {shown.extent.text}", err=True)
    else:
        terminal = Terminal(Console())
        text = terminal.render(getattr(terminal, subject)(shown))
    with files.open_output(output) as stream:
        stream.write(text.encode())


def _keep_options(options: dict[str, Any], is_names: bool) -> None:
    """Remove the other kind of input's options, and refuse any that was given."""
    context = click.get_current_context()
    ours, theirs = ("documents", "f-structures")[:: 1 if is_names else -1]
    wrong = f"is for {theirs}, and the input is taken as {ours}."
    for option in context.command.params:
        if option.name and option.name in (_FOR_SENTENCES if is_names else _FOR_NAMES):
            del options[option.name]
            if context.get_parameter_source(option.name) != ParameterSource.DEFAULT:
                raise click.UsageError(f"{option.opts[0]} {wrong}")
    if options["format"] not in (None, *(documents if is_names else sources).FORMATS):
        raise click.UsageError(f"--format {options['format']} {wrong}")


def _sentences(
    inputs: Sequence[str], output: str | None, realiser: Any, /, **options: Any
) -> "Sentences":
    from phrasemill.pictures.sentences import explain_sentences

    files.refuse_overwriting(output, [options["lexicon"] or ""])
    chunks = chunks_of(inputs, options["format"], output)
    window = options["start"], options["limit"] or SENTENCES
    return explain_sentences(realiser or load().realiser, chunks, take_settings(options), *window)


def _names(inputs: Sequence[str], output: str | None, shortener: Any, /, **given: Any) -> "Names":
    from phrasemill.pictures.names import explain_names
    from phrasemill.shortener.editor import Editor
    from phrasemill.shortener.labelling import manuals_among
    from phrasemill.shortener.shorten import Shortener
    from phrasemill.shortener.work import read_works

    format, window = given.pop("format"), (given.pop("start"), given.pop("limit") or NAMES)
    settings, model, listed = choose_settings(inputs[0], given)
    paths = files.expand(inputs, documents.SUFFIXES)
    files.refuse_overwriting(output, [*paths, listed or ""])
    manuals = manuals_among(paths, [listed] if listed else [])
    works = (work for path in manuals for work in read_works(path, format))
    editor = Editor((shortener or Shortener.load(model)).rules, settings)
    return explain_names(editor, works, *window)
