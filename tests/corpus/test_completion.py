"""Floors for treebanks folded into the typed notation and realised again."""

import json
import subprocess
import sys

import phrasemill
from phrasemill.pipelines.train_realiser import train_realiser


def round_trip(cli, shared, folder, treebank, model):
    reference = shared / f"data/ud-2.16/{treebank}-ud-test.conllu"
    cli("convert", reference, "--deep", "-o", folder / "deep.jsonl")
    lines = phrasemill.load(model).realise_files(folder / "deep.jsonl", tokens=True)
    (folder / "out.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    command = [sys.executable, shared / "tools/score.py", reference, folder / "out.txt"]
    return json.loads(subprocess.check_output(command))["bleu"]


def test_english_with_the_bundled_model(cli, shared, tmp_path):
    assert round_trip(cli, shared, tmp_path, "en_ewt", None) >= 75


def test_french_with_no_tables(cli, shared, job, tmp_path):
    source = shared / "data/ud-2.16/fr_sequoia-ud-train.conllu"
    train_realiser(job, [source], tmp_path / "model", recipe="ngram")
    assert round_trip(cli, shared, tmp_path, "fr_sequoia", tmp_path / "model") >= 57.5
