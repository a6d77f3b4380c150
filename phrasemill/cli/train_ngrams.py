"""`phrasemill train ngrams`."""

from typing import Any

import click

from phrasemill.cli.options import PipelineCommand, job
from phrasemill.ngram.settings import MAX_ORDER, SMOOTHINGS


@click.command("ngrams", cls=PipelineCommand)
@click.argument("inputs", metavar="TEXT...", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="MODEL", required=True, help="A folder, or a file ending in .arpa."
)
@click.option("--dev", metavar="FILE", help="Report the perplexity of this text.")
@click.option("--order", type=click.IntRange(1, MAX_ORDER), default=3, help="The longest n-grams.")
@click.option(
    "--smoothing", type=click.Choice(list(SMOOTHINGS), case_sensitive=False), default="kneser-ney"
)
@click.option(
    "--min-count", type=click.IntRange(1), default=1, help="Drop rarer n-grams and words."
)
@click.option(
    "--max-ngrams", type=click.IntRange(2), help="Raise --min-count until no more are left."
)
def command(**options: Any) -> None:
    """Train a back-off language model on text, a sentence a line."""
    from phrasemill.pipelines.train_ngrams import train_ngrams

    with job() as started:
        scores = train_ngrams(started, **options).scores
    if scores:
        summary = "Dev perplexity {perplexity:.2f}; {unknown_words:,} of {words:,} words unknown."
        click.echo(summary.format(**scores))
