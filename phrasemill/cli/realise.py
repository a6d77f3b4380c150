"""`phrasemill realise`."""

from functools import partial
from typing import Any

import click

from phrasemill.cli import fstructure_options as shared
from phrasemill.cli.options import (
    PipelineCommand,
    inputs_argument,
    job,
    output_option,
    runner_chosen,
)


@click.command("realise", cls=PipelineCommand)
@inputs_argument
@click.option("-m", "--model", metavar="MODEL", help="A model or a store.  [default: English]")
@output_option
@click.option(
    "--nbest",
    metavar="K",
    type=click.IntRange(1),
    help="Up to K lines `score<TAB>sentence` for each input, then a blank line.",
)
@shared.settings_options
@shared.format_option
@shared.reject_options
def command(model: str | None, nbest: int | None, format: str | None, **options: Any) -> None:
    """Turn f-structures into sentences, one a line, in input order."""
    from phrasemill.files import open_output
    from phrasemill.loading import open_folder
    from phrasemill.realiser.lines import on_all_cores, realise_chunk
    from phrasemill.realiser.model import KIND, Realiser

    settings, rejects = shared.take_settings(options), shared.take_rejects(options)
    inputs, output = options["inputs"], options["output"]
    if runner_chosen():
        from phrasemill.pipelines.realise import realise

        with job() as started:
            realiser = Realiser(open_folder(model, KIND))
            realise(
                started,
                inputs,
                realiser,
                output,
                settings,
                nbest=nbest,
                format=format,
                rejects=rejects,
            )
        return
    chunks = shared.chunks_of(inputs, format, output)
    step = partial(realise_chunk, Realiser(open_folder(model, KIND)), settings, nbest)
    rejects.write_outputs(on_all_cores(step, chunks, bool(nbest)), output, open_output)
