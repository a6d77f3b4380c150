"""`phrasemill score`."""

from functools import partial

import click

from phrasemill.chunks import by_lines, read_chunks
from phrasemill.cli.options import PipelineCommand, job, output_option, runner_chosen
from phrasemill.files import expand, open_output, refuse_overwriting
from phrasemill.threads import thread_map


@click.command("score", cls=PipelineCommand)
@click.argument("inputs", metavar="TEXT...", nargs=-1, required=True)
@click.option(
    "-m", "--model", metavar="MODEL", required=True, help="An n-gram model, or an .arpa file."
)
@output_option
def command(inputs: tuple[str, ...], model: str, output: str | None) -> None:
    """Give the log10 probability of each line of text."""
    from phrasemill.ngram.model import NgramModel
    from phrasemill.ngram.score import score_lines
    from phrasemill.ngram.text import SUFFIXES

    refuse_overwriting(output, [model])
    if runner_chosen():
        from phrasemill.pipelines.score import score

        with job() as started:
            score(started, inputs, model, output)
        return
    paths = expand(inputs, SUFFIXES)
    refuse_overwriting(output, paths)
    step = partial(score_lines, NgramModel.load(model).table)
    with open_output(output) as stream:
        stream.writelines(thread_map(step, read_chunks(paths, by_lines)))
