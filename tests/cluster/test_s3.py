"""Inputs, outputs, models and the work folder on a real S3 server."""

import os
from itertools import count

import pytest
from toy_treebank import sentences, train_toy_realiser, treebank

from phrasemill.errors import InputError, ModelError, PhrasemillError
from phrasemill.loading import open_folder
from phrasemill.model_folder import Manifest
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.stream import Realising, stream
from phrasemill.pipelines.train_realiser import train_realiser
from phrasemill.realiser.settings import Settings
from phrasemill.transforms import remote_models
from phrasemill.transforms.storage import create_file, list_files, read_file


@pytest.fixture
def s3(s3_server, tmp_path, monkeypatch):
    """A job whose work folder is remote, and a new remote folder."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folder = f"s3://bucket/{tmp_path.name}"
    with Job("direct", [*s3_server, f"--temp_location={folder}/work"]) as job:
        yield job, folder
    with Job("direct", s3_server):
        assert list_files(f"{folder}/work") == []


def put(path, text):
    with create_file(path) as stream:
        stream.write(text.encode())


def test_training_and_realising_need_no_local_file(s3, s3_server, cli, tmp_path):
    job, folder = s3
    local = open_folder(train_toy_realiser(tmp_path / "model")).manifest
    conllu = (tmp_path / "model.conllu").read_text()
    put(f"{folder}/treebank/a.conllu", conllu)
    trained = train_realiser(job, [f"{folder}/treebank"], f"{folder}/m", recipe="ngram")
    with pytest.raises(InputError, match="no such file"):
        job.inputs([f"{folder}/treebank/*.mrg"], [])
    assert (trained.checksums, trained.fingerprint) == (local.checksums, local.fingerprint)

    inputs, output = f"{folder}/treebank/*.conllu", f"{folder}/out.txt"
    cli("realise", inputs, "-m", f"{folder}/m", "-o", output, "--tokens", *s3_server)
    assert read_file(output).decode().splitlines() == sentences(conllu)
    assert (tmp_path / "cache" / "phrasemill" / "models" / local.fingerprint).is_dir()


def test_a_replacement_stopped_at_any_step_leaves_a_whole_model(s3, monkeypatch, tmp_path):
    job, folder = s3
    old, new = {"kept": b"old", "dropped": b"old"}, {"kept": b"new", "added": b""}
    copy, seen = remote_models.copy_file, []

    def copy_and_look(source, target):
        copy(source, target)
        if target.startswith(folder):
            monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache {next(caches)}"))
            seen.append(open_folder(f"{folder}/m").parts)
            job.check_destination(f"{folder}/m")

    caches = count()
    job.save_model(f"{folder}/m", Manifest("test"), old, [])
    monkeypatch.setattr(remote_models, "copy_file", copy_and_look)
    job.save_model(f"{folder}/m", Manifest("test"), new, [])
    assert seen == [old, old, new, new, new]
    assert list_files(f"{folder}/m") == [
        f"{folder}/m/{n}" for n in ("added", "kept", "manifest.json")
    ]


def test_what_is_not_a_whole_model_is_neither_read_nor_replaced(s3):
    job, folder = s3
    job.save_model(f"{folder}/m", Manifest("test"), {"part": b"right"}, [])
    put(f"{folder}/m/part", "wrong")
    with pytest.raises(ModelError, match=f"{folder}/m/part: this file is truncated or altered"):
        open_folder(f"{folder}/m")
    with pytest.raises(ModelError, match="no whole model"):
        open_folder(f"{folder}/nothing")
    with pytest.raises(ModelError, match="not just a model"):
        job.check_destination(folder)


def test_wrong_credentials_and_schemes_fail_at_once(s3_server):
    with Job("direct", [*s3_server, "--s3_secret_access_key=wrong"]) as job:
        with pytest.raises(PhrasemillError, match=r"cannot reach it .*403"):
            job.inputs(["s3://bucket/ready"], [])
        with pytest.raises(PhrasemillError, match="no such file system"):
            job.check_destination("s4://bucket/model")


def test_stream_between_remote_folders(s3, s3_server, tmp_path):
    _, folder = s3
    model, conllu = train_toy_realiser(tmp_path / "model"), treebank(3, seed=1)
    with Job("direct", s3_server) as job:
        put(f"{folder}/in/good.conllu", conllu)
        put(f"{folder}/in/bad.conllu", "1\ttoo few columns\n")
        task = Realising(Settings(tokens=True))
        drains = (
            stream(job, f"{folder}/in", f"{folder}/out", task, model, settle=0, once=True)
            for _ in range(2)
        )
        assert list(drains) == [1, 0]
    assert read_file(f"{folder}/out/good.conllu.txt").decode().splitlines() == sentences(conllu)
    assert read_file(f"{folder}/out/bad.conllu.error").startswith(f"{folder}/in/bad".encode())


def test_cached_models_go_when_long_unopened(s3, tmp_path):
    job, folder = s3
    cache, copies = tmp_path / "cache" / "phrasemill" / "models", {}
    for name in ("unused", "used", "new"):
        manifest = job.save_model(f"{folder}/{name}", Manifest("test"), {"part": name.encode()}, [])
        copies[name] = cache / manifest.fingerprint
    still_open = open_folder(f"{folder}/unused")
    open_folder(f"{folder}/used")
    for name in ("unused", "used"):
        os.utime(copies[name], (0, 0))
    open_folder(f"{folder}/used")
    open_folder(f"{folder}/new")
    assert set(cache.iterdir()) == {copies["used"], copies["new"]}
    assert still_open.parts == {"part": b"unused"}
