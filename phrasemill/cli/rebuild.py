"""`phrasemill rebuild KIND`, which takes the options of `train KIND`."""

from copy import copy
from functools import partial
from math import isnan
from typing import Any

import click

from phrasemill.cli.main import KINDS, LazyGroup
from phrasemill.cli.options import PipelineCommand, job
from phrasemill.cli.store_options import json_option, open_store
from phrasemill.pipelines.rebuild import KEEP, TURNED_DOWN, rebuild
from phrasemill.store.gate import MEASURES, Gate
from phrasemill.store.request import Request

_NOT_TAKEN = ("output", "dev", "runner")
_WRITTEN = {"rejects"}  # Any other option whose value is a FILE names an input.


class _Kinds(LazyGroup):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        train = super().get_command(ctx, cmd_name)
        return train and _rebuilding(train)


@click.group("rebuild", cls=_Kinds, names=KINDS, prefix="train_", subcommand_metavar="KIND ...")
def command() -> None:
    """Train if inputs changed, and promote the model if no worse."""


def _a_number(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and isnan(value):
        raise click.BadParameter("this is not a number.")
    return value


def _rebuilding(train: click.Command) -> click.Command:
    kind = str(train.name)
    taken = [copy(option) for option in train.params if option.name not in _NOT_TAKEN]
    read = {str(option.name) for option in taken if "FILE" in (option.metavar or "")} - _WRITTEN
    tolerances = ", ".join(f"{m.title} {m.tolerance:g}{'%' * m.relative}" for m in MEASURES[kind])
    share = partial(click.option, metavar="SHARE", type=click.FloatRange(0, 1), callback=_a_number)

    @click.command(
        kind,
        cls=PipelineCommand,
        params=taken,
        help=f"As `train {kind}`, into a store. Exit status 3 means that nothing was promoted.",
    )
    @click.option("--dev", metavar="FILE", required=True, help="Compare the models on this data.")
    @click.option("--store", metavar="STORE", required=True, help="A folder or a bucket's prefix.")
    @click.option(
        "--tolerance",
        metavar="N",
        type=click.FloatRange(0),
        callback=_a_number,
        help=f"How much worse than the best kept version may pass.  [default: {tolerances}]",
    )
    @share("--max-shrink", default=Gate.max_shrink, help="Refuse data that lost more of its words.")
    @share("--max-overlap", default=Gate.max_overlap, help="Refuse dev data with more in training.")
    @click.option("--keep", type=click.IntRange(2), default=KEEP, help="The versions to keep.")
    @click.option("--force", is_flag=True, help="Promote without comparing with earlier versions.")
    @json_option
    def rebuilding(store: str, dev: str, keep: int, as_json: bool, **options: Any) -> None:
        gate = Gate(*map(options.pop, ("tolerance", "max_shrink", "max_overlap", "force")))
        named = [str(options[name]) for name in read]
        opened = open_store(store, [dev, *options["inputs"], *named])
        if "skip_bad" in options:
            from phrasemill.cli.fstructure_options import take_rejects

            options["output"] = opened.path("skipped")
            options["rejects"] = take_rejects(options)
            del options["output"]
        request = Request(kind, options.pop("inputs"), dev, options, sorted(read))
        record = rebuild(request, opened, job, gate, keep)
        if as_json:
            click.echo(record.encode(), nl=False)
        if record.outcome in TURNED_DOWN:
            click.echo(f"phrasemill: {record.message}", err=True)
            raise SystemExit(3)
        if not as_json:
            click.echo(record.message)

    return rebuilding
