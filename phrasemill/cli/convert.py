"""`phrasemill convert`."""

from typing import Any

import click

from phrasemill import files
from phrasemill.cli import fstructure_options as shared
from phrasemill.cli.options import PipelineCommand, inputs_argument, job, runner_chosen


@click.command("convert", cls=PipelineCommand)
@inputs_argument
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    help="A .avro or .jsonl file.  [default: JSON Lines on standard output]",
)
@click.option("--deep", is_flag=True, help="Fold function words into features, as users type them.")
@shared.hints_option
@shared.format_option
@shared.reject_options
def command(**options: Any) -> None:
    """Convert treebanks to f-structures and their references."""
    rejects, inputs, output = shared.take_rejects(options), options["inputs"], options["output"]
    if runner_chosen() or any(map(files.is_remote, (*inputs, output or "", rejects.path or ""))):
        from phrasemill.pipelines.convert import convert

        with job() as started:
            convert(started, **options, rejects=rejects)
        return

    from phrasemill.formats.conversion import Conversion
    from phrasemill.processes import process_map

    conversion = Conversion.into(output, options["deep"], options["hints"])
    outputs = process_map(conversion, shared.chunks_of(inputs, options["format"], output))
    rejects.write_outputs(outputs, output, files.open_output, conversion.header)
