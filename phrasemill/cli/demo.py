"""`phrasemill demo`."""

import json
import tempfile
from pathlib import Path

import click

import phrasemill
from phrasemill.cli.options import PipelineCommand, job

_FILES = Path(phrasemill.__file__).parent / "demo"


@click.command("demo", cls=PipelineCommand)
def command() -> None:
    """Train a small realiser, then try it and the bundled models."""
    from phrasemill.chunks import read_chunks
    from phrasemill.formats.sources import read_batch, sniff
    from phrasemill.pipelines.train_realiser import train_realiser
    from phrasemill.realiser.outline import outline
    from phrasemill.tree import canonical_rows
    from phrasemill.words import unpack

    _heading("Training on a small treebank. The first run compiles code, which takes a minute.")
    with tempfile.TemporaryDirectory() as folder, job() as started:
        trained = train_realiser(started, [_FILES / "treebank.conllu"], Path(folder, "model"))
        realiser = phrasemill.load(Path(folder, "model"))

    _heading(f"F-structures that were not among its {trained.run['sentences']} sentences")
    unseen = _FILES / "unseen.conllu"
    (batch,) = map(read_batch, read_chunks([str(unseen)], sniff))
    unordered = unpack(batch.take_rows(canonical_rows(batch.fstructures)))
    for sentence, text in zip(unordered, realiser.realise_files(unseen), strict=True):
        _show(outline(sentence), text)

    english = phrasemill.load()
    _heading("Typed f-structures, with the bundled English model")
    for line in (_FILES / "typed.jsonl").read_text("utf-8").splitlines():
        _show(line, english.realise(json.loads(line)))

    _heading("Repeated names, shortened")
    procedure = (_FILES / "procedure.md").read_text("utf-8")
    for before, after in zip(
        procedure.splitlines(), english.shorten(procedure).splitlines(), strict=True
    ):
        if before == after:
            click.echo(f"  {before}".rstrip())
        else:
            click.secho(f"- {before}", dim=True)
            click.secho(f"+ {after}", fg="green")


def _heading(text: str) -> None:
    click.secho(f"\n{text}\n", bold=True)


def _show(given: str, sentence: str) -> None:
    click.secho(f"  {given}", dim=True)
    click.secho(f"  -> {sentence}\n", fg="green")
