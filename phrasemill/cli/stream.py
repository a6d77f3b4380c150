"""`phrasemill stream`."""

from typing import TYPE_CHECKING, Any

import click

from phrasemill.cli import fstructure_options as shared
from phrasemill.cli.options import PipelineCommand, job, names_of
from phrasemill.cli.shortener_options import choose_settings, shortener_options

if TYPE_CHECKING:
    from phrasemill.pipelines.stream import Task


@click.command("stream", cls=PipelineCommand)
@click.argument("in_dir", metavar="IN_DIR")
@click.option("-o", "--output", metavar="OUT_DIR", required=True, help="Where results appear.")
@click.option("-m", "--model", metavar="MODEL", help="A model or a store.  [default: English]")
@click.option(
    "--settle",
    metavar="SECONDS",
    type=click.FloatRange(0),
    default=2.0,
    help="How long a file must stand unchanged.",
)
@click.option("--once", is_flag=True, help="End when every file there has its result.")
@shared.settings_options
@click.option("--shorten", is_flag=True, help="Shorten documents. So do the options below.")
@shortener_options
def command(in_dir: str, output: str, settle: float, once: bool, **options: Any) -> None:
    """Watch a folder, and realise or shorten each file exactly once.

    A bad file gets a result ending in .error. A newly promoted model is taken up as it runs.
    """
    from phrasemill.pipelines.stream import stream

    with job() as started:
        task, model = _task(**options)
        bad = stream(started, in_dir, output, task, model, settle=settle, once=once)
    click.get_current_context().exit(1 if bad else 0)


def _task(model: str | None, shorten: bool, **options: Any) -> tuple["Task", str | None]:
    from phrasemill.loading import open_folder
    from phrasemill.pipelines.stream import Realising, Shortening

    shortening = {name: options.pop(name) for name in names_of(shortener_options)}
    asked = shorten or any(shortening.values())
    if not asked and not (model and open_folder(model).manifest.kind == Shortening.kind):
        return Realising(shared.take_settings(options)), model
    if given := [name for name, value in options.items() if value]:
        raise click.UsageError(f"--{given[0].replace('_', '-')} is for realising, not shortening.")
    settings, model, _ = choose_settings(".", shortening | {"model": model}, in_job=True)
    return Shortening(settings), model
