"""`phrasemill train shortener`."""

from typing import Any

import click

from phrasemill.cli.options import NEED_PARTS, PipelineCommand, job, model_output_option

_SYSTEMS = {"keep_all_": "Keep all", "": "Rules", "guarded_": "Rules and guard"}


def _with_parts(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
    if value and not context.params.get("parts"):
        raise click.UsageError(NEED_PARTS)
    return value


@click.command("shortener", cls=PipelineCommand)
@click.argument("inputs", metavar="DOCUMENT...", nargs=-1, required=True)
@model_output_option
@click.option("--dev", metavar="FILE", help="Score the model on these documents.")
@click.option(
    "--parts", metavar="FILE", is_eager=True, help="The manuals' parts list: text, CSV or xlsx."
)
@click.option(
    "--column", metavar="HEADER", callback=_with_parts, help="The parts list's column of names."
)
@click.option(
    "--alias-column", metavar="HEADER", callback=_with_parts, help="Its column of other names."
)
@click.option(
    "--protocol",
    type=click.Choice(["paper"], case_sensitive=False),
    help="Use the paper's recipe: cross-validate its 72 settings, and test on 25% of the input.",
)
@click.option(
    "--licence",
    "--license",
    metavar="PATTERN",
    multiple=True,
    help="Use only the records whose 'license' matches, such as 'CC BY *'. Repeatable.",
)
@click.option("--credit", metavar="TEXT", multiple=True, help="Credit the data in the manifest.")
def command(**options: Any) -> None:
    """Learn how names are shortened, from manuals or labelled data."""
    from phrasemill.pipelines.train_shortener import train_shortener

    with job() as started:
        scores = train_shortener(started, **options).scores
    summary = (
        "Rules: {rules:,}. Documents: {documents:,}. Mentions: {mentions:,}, {shortened:,} short."
    )
    click.echo(summary.format(**scores["training"]))
    if record := scores.get("protocol"):
        _show_protocol(record)
    if "exact" in scores:
        _show("Dev", scores)


def _show_protocol(record: dict[str, Any]) -> None:
    best = record["selected"]
    click.echo(
        f"Best of {len(record['grid'])} settings: num_bins {best['bins']}, "
        f"{'WORD' if best['word'] else 'NO_WORD'}, prune {best['prune'] or 'NA'}."
    )
    click.echo(f"\n{'Five folds':<24}{'Exact %':>14}{'RMS error':>16}")
    for name, row in (("Keep all", record["baseline"]), ("Rules", best)):
        spreads = "{exact:7.1f} ± {exact_sd:4.1f}{rms:8.3f} ± {rms_sd:5.3f}".format(**row)
        click.echo(f"{name:<24}{spreads}")
    _show("Test", record["test"])


def _show(data: str, scores: dict[str, Any]) -> None:
    title = f"{data}, {scores['mentions']:,} mentions"
    click.echo(f"\n{title:<24}{'Exact %':>14}{'RMS error':>16}")
    for prefix, name in _SYSTEMS.items():
        if f"{prefix}rms" in scores:
            click.echo(f"{name:<24}{scores[f'{prefix}exact']:14.1f}{scores[f'{prefix}rms']:16.3f}")
