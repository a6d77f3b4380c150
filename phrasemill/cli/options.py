"""What the commands share: the choice of runner, and passing Beam's own options on."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from phrasemill.cli.display import end_progress, is_output_a_file, shown_if_slow

if TYPE_CHECKING:
    from phrasemill.pipelines.job import Job

NEED_PARTS = "--column and --alias-column need --parts."
_Function = TypeVar("_Function", bound=Callable[..., Any])

# The commands that have no stages of their own to show.
_ACTIVITIES = {
    "convert": "Converting",
    "realise": "Realising",
    "score": "Scoring",
    "shorten": "Shortening",
    "tag": "Tagging",
}

inputs_argument = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
model_output_option = click.option(
    "-o", "--output", metavar="MODEL", required=True, help="The model's folder."
)
output_option = click.option(
    "-o", "--output", metavar="FILE", help="Write here, not to standard output."
)


def together(*options: Callable[[Any], Any]) -> Callable[[_Function], _Function]:
    """Several options as one decorator."""

    def decorate(function: _Function) -> _Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def names_of(options: Callable[[Any], Any]) -> set[str]:
    """The keywords under which a command receives these options."""
    return {str(option.name) for option in click.command()(options(lambda: None)).params}


class PipelineCommand(click.Command):
    """A command that takes --runner and Beam's options. Its function opens `job()` to use them."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options.setdefault("epilog", "Beam's own options, such as --parallelism=2, are passed on.")
        super().__init__(*arguments, **options)
        runner = click.Option(
            ["--runner"],
            type=click.Choice(["direct", "flink", "spark"], case_sensitive=False),
            expose_value=False,
            callback=lambda context, _, value: context.meta.update(runner=value),
            help="Run as a Beam pipeline, in this process or on that engine.",
        )
        self.params.append(runner)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ours = {name for option in self.get_params(ctx) for name in option.opts}
        ours |= {name for option in self.params for name in option.secondary_opts}
        kept: list[str] = []
        passed = ctx.meta.setdefault("beam_arguments", [])
        on_engine = any(
            word.lower().removeprefix("--runner=") in ("flink", "spark") for word in args
        )
        remaining = iter(args)
        for argument in remaining:
            name = argument.partition("=")[0]
            if argument == "--":
                kept += [argument, *remaining]
            elif not name.startswith("--") or name in ours:
                kept.append(argument)
            elif action := _beam_options().get(name):
                needs_value = action.nargs != 0 and "=" not in argument
                passed.append(f"{name}={next(remaining, '')}" if needs_value else argument)
            elif on_engine and "_" in name and "=" in argument:  # Its job server will judge.
                passed.append(argument)
            else:
                kept.append(argument)
        return super().parse_args(ctx, kept)

    def invoke(self, ctx: click.Context) -> Any:
        if self.name in _ACTIVITIES and sys.stderr.isatty() and _leaves_screen_free(ctx.params):
            ctx.with_resource(shown_if_slow(_ACTIVITIES[self.name]))
        return super().invoke(ctx)


def _leaves_screen_free(given: dict[str, Any]) -> bool:
    """Whether no result will be printed, and no input typed, where a progress bar would be."""
    if "-" in given["inputs"] and sys.stdin.isatty():
        return False
    is_saved = given.get("in_place") or given.get("output") not in (None, "-")
    return bool(is_saved and not given.get("diff")) or is_output_a_file()


def _beam_options() -> dict[str, argparse.Action]:
    from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser

    parser = _BeamArgumentParser(conflict_handler="resolve", add_help=False)
    for view in PipelineOptions.__subclasses__():
        view._add_argparse_args(parser)
    return parser._option_string_actions


def runner_chosen() -> bool:
    """Whether the user asked for a pipeline, in a command that otherwise runs in process."""
    meta = click.get_current_context().meta
    return bool(meta.get("runner") or meta["beam_arguments"])


@contextmanager
def job(cache: str | None = None) -> Iterator["Job"]:
    """A job on the runner that the command line names."""
    from phrasemill.pipelines.job import Job

    meta = click.get_current_context().meta
    try:
        with Job(meta.get("runner") or "direct", meta["beam_arguments"], cache) as started:
            yield started
    finally:
        end_progress()
