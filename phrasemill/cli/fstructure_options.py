"""The options of the commands that read f-structures."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from phrasemill.chunks import Chunk, read_chunks
from phrasemill.cli.options import together
from phrasemill.files import expand, refuse_overwriting
from phrasemill.formats.sources import FORMATS, SUFFIXES, sniff
from phrasemill.rejects import MAX_BAD_RATE, Rejects

if TYPE_CHECKING:
    from phrasemill.realiser.settings import Settings

format_option = click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="By default, each file's name and content decide.",
)
hints_option = click.option(
    "--hints", is_flag=True, help="Keep the order of punctuation and particles, as SR'19 does."
)
reject_options = together(
    click.option("--skip-bad", is_flag=True, help="Set malformed sentences aside, and go on."),
    click.option(
        "--rejects",
        metavar="FILE",
        help="Where --skip-bad writes them.  [default: the output's name + .rejects]",
    ),
    click.option(
        "--max-bad-rate",
        type=click.FloatRange(0, 1),
        default=MAX_BAD_RATE,
        help="The share of malformed sentences past which --skip-bad fails.",
    ),
)
settings_options = together(
    click.option(
        "--tokens", is_flag=True, help="Tokens as the treebank has them, not finished text."
    ),
    click.option("--lexicon", metavar="FILE", help="Your own forms, which override the model's."),
    click.option("--strict", is_flag=True, help="Fail instead of guessing a form."),
    click.option("--contractions", is_flag=True, help="In typed input, write don't and she's."),
    click.option("--serial-comma", is_flag=True, help="In typed input, write a, b, and c."),
    click.option("--fragments", is_flag=True, help="No sentence capital and no final stop."),
)


def chunks_of(inputs: Iterable[str], format: str | None, output: str | None) -> Iterator[Chunk]:
    paths = expand(inputs, SUFFIXES)
    refuse_overwriting(output, paths)
    return read_chunks(paths, partial(sniff, format=format))


def take_rejects(options: dict[str, Any]) -> Rejects:
    """Remove `reject_options` from a command's options."""
    skips, path, rate = (options.pop(name) for name in ("skip_bad", "rejects", "max_bad_rate"))
    if not skips and path is None:
        return Rejects()
    output = options.get("output")
    path = path or f"{'phrasemill' if output in (None, '-') else str(output).rstrip('/')}.rejects"
    refuse_overwriting(path, options["inputs"])
    return Rejects(path, rate)


def take_settings(options: dict[str, Any]) -> "Settings":
    """Remove `settings_options` from a command's options."""
    from phrasemill.formats.lexicon import read_lexicon
    from phrasemill.realiser.settings import Settings

    flags = ("tokens", "strict", "contractions", "serial_comma", "fragments")
    lexicon = options.pop("lexicon")
    chosen = {name: options.pop(name) for name in flags}
    return Settings(**chosen, lexicon=read_lexicon(lexicon) if lexicon else None)
