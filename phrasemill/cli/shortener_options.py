"""The options that decide how names are shortened, and the settings file behind them."""

import os
from typing import Any, NamedTuple

import click

from phrasemill.cli.options import NEED_PARTS, together
from phrasemill.files import is_remote
from phrasemill.shortener.parts import Parts
from phrasemill.shortener.settings import FILE_NAME, RESETS, Settings, find_settings, read_settings

_COLUMNS = ("column", "alias_column")

shortener_options = together(
    click.option("--parts", metavar="FILE", help="The parts list: text, CSV or xlsx."),
    click.option("--column", metavar="HEADER", help="The parts list's column of names."),
    click.option("--alias-column", metavar="HEADER", help="Its column of other names."),
    click.option(
        "--pin", metavar="NAME", multiple=True, help="Never shorten this name. Repeatable."
    ),
    click.option(
        "--reset",
        type=click.Choice(RESETS),
        help="Where names start in full again.  [default: procedure]",
    ),
    click.option("--one-form/--any-form", default=None, help="Give each part one short form."),
    click.option("--shorten-ids/--keep-ids", default=None, help="Change DITA elements with an id."),
    click.option(
        "--raw", is_flag=True, help="The rules' bare decision, with no guard: for research."
    ),
    click.option("--realiser", metavar="MODEL", help="For steps given as f-structures."),
    click.option("--settings", metavar="FILE", help=f"[default: the nearest {FILE_NAME}]"),
)


class Chosen(NamedTuple):
    settings: Settings
    model: str | None
    parts_path: str | None


def choose_settings(first_input: str, given: dict[str, Any], in_job: bool = False) -> Chosen:
    """The settings file, overridden by `shortener_options` and `model`. Pins add up."""
    folder = first_input if os.path.isdir(first_input) else os.path.dirname(first_input)
    path = given.pop("settings")
    found = path or (os.path.isdir(folder) and find_settings(folder)) or find_settings(".")
    options = read_settings(found) if found else {}
    if given["parts"]:  # The file's columns describe the file's list.
        options.pop("column", None)
        options.pop("alias_column", None)
    given["pin"] = (*options.get("pin", ()), *given["pin"])
    options |= {key: value for key, value in given.items() if value is not None}
    model, listed, *columns = (options.pop(key, None) for key in ("model", "parts", *_COLUMNS))
    if any(columns) and not listed:
        raise click.UsageError(NEED_PARTS)
    parts = _parts(listed, columns, in_job) if listed else None
    return Chosen(Settings(parts, **options), model, listed)


def _parts(path: str, columns: list[str | None], in_job: bool) -> Parts:
    from phrasemill.formats.parts_list import parse_parts, read_parts

    if in_job and is_remote(path):
        from phrasemill.transforms.storage import read_file

        return parse_parts(read_file(path), path, *columns)
    return read_parts(path, *columns)
