"""The real Flink and Spark, each started by the job."""

import json
import os
import signal
import time

import apache_beam as beam
import psutil
import pytest
from apache_beam.metrics import MetricsFilter
from streaming import results, running, wait_until
from toy_treebank import sentences, train_toy_realiser, treebank

from phrasemill.errors import PhrasemillError
from phrasemill.loading import open_folder
from phrasemill.pipelines.convert import convert
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.realise import realise
from phrasemill.pipelines.train_realiser import train_realiser
from phrasemill.pipelines.train_rules import train_rules
from phrasemill.realiser.model import Realiser
from phrasemill.realiser.settings import Settings
from phrasemill.transforms.realise import Realise

pytestmark = pytest.mark.usefixtures("java")


def converted(job, corpus, folder):
    convert(job, [corpus], folder / "converted.avro")
    return (folder / "converted.avro").read_bytes()


def trained_and_realised(job, corpus, folder):
    manifest = train_realiser(job, [corpus], folder / "realiser", shards=2, passes=2)
    assert manifest.run["runner"] == job.runner
    realise(job, [corpus], Realiser(open_folder(folder / "realiser")), folder / "text", Settings())
    assert (folder / "text").read_text().count("\n") == 320
    return manifest.fingerprint, (folder / "text").read_text()


def rules_in_passes(job, corpus, folder):
    options = {"target": "xpos", "start_class": "NN", "shards": 2, "max_rules": 2}
    manifest = train_rules(job, [corpus], folder / "rules", rules_per_pass=1, **options)
    assert manifest.run["passes"] >= 4
    return manifest.fingerprint


@pytest.fixture(scope="class", params=["flink", "spark"])
def engine(request, tmp_path_factory):
    before, scratch = psutil.Process().children(), tmp_path_factory.mktemp("scratch")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tempfile.tempdir", str(scratch))
        with Job(request.param, ["--parallelism=2"]) as job:
            yield job
    assert psutil.Process().children() == before
    assert list(scratch.iterdir()) == []


class TestEachEngine:
    """A class, so that each engine starts once and has stopped before the next test."""

    @pytest.mark.parametrize("work", [converted, trained_and_realised, rules_in_passes])
    def test_the_result_is_that_of_the_direct_runner(self, engine, job, work, corpus, tmp_path):
        assert work(engine, corpus, tmp_path / "engine") == work(job, corpus, tmp_path / "direct")

    def test_a_job_server_that_is_already_running_is_used(self, engine, job, corpus, tmp_path):
        reach = [a for a in engine.arguments if a.startswith(("--job_endpoint", "--flink_master"))]
        options = [*reach, "--environment_type=LOOPBACK", f"--temp_location={tmp_path}"]
        servers = psutil.Process().children()
        with Job(engine.runner, options) as guest:
            assert psutil.Process().children() == servers
            assert converted(guest, corpus, tmp_path / "a") == converted(job, corpus, tmp_path)

    def test_nothing_listens_beyond_loopback_while_a_pipeline_runs(self, engine):
        def look(key):
            members = [psutil.Process(), *psutil.Process().children()]
            sockets = [c for member in members for c in member.net_connections()]
            return key, [c.laddr.ip for c in sockets if c.status == "LISTEN"]

        (addresses,) = engine.collect(
            lambda root: root | beam.Create([0]) | beam.Map(look)
        ).values()
        assert len(addresses) > 5  # The job server, the pool, and the services for workers.
        assert {address.removeprefix("::ffff:") for address in addresses} == {"127.0.0.1"}

    def test_bad_input_is_reported_with_its_place(self, engine, tmp_path):
        (tmp_path / "bad.conllu").write_text("\n1\ttoo few columns\n")
        with pytest.raises(PhrasemillError, match=r"^\S+bad.conllu:2: [^\n]+\.$"):
            train_realiser(engine, [tmp_path / "bad.conllu"], tmp_path / "model")
        assert not (tmp_path / "model").exists()

    def test_the_public_transform_loads_its_model_once(self, engine, job, tmp_path):
        model = train_toy_realiser(tmp_path / "model")
        convert(job, [model.with_suffix(".conllu")], tmp_path / "records.jsonl")
        records = list(map(json.loads, (tmp_path / "records.jsonl").read_text().splitlines()))
        result = engine.run(lambda root: root | beam.Create([*records, "{"]) | Realise(model))
        counters = result.metrics().query(MetricsFilter().with_namespace("phrasemill"))["counters"]
        counts = {counter.key.metric.name: counter.attempted for counter in counters}
        assert counts == {"realiser_results": 300, "realiser_rejected": 1, "models_loaded": 1}


def test_a_streaming_job_on_flink_survives_a_kill_and_stops_on_ctrl_c(tmp_path):
    inbox, out, model = tmp_path / "in", tmp_path / "out", train_toy_realiser(tmp_path / "model")
    inbox.mkdir()
    conllu = treebank(4, seed=1)
    command = ("stream", inbox, "-o", out, "-m", model, "--tokens", "--settle", 0.2)
    options = {"env": os.environ | {"TMPDIR": str(tmp_path)}}

    def take(name):
        (inbox / name).write_text(conllu)
        text = wait_until(lambda: results(out).get(f"{name}.txt"), process)
        (out / f"{name}.txt").unlink()
        return text.splitlines()

    with running(*command, "--runner", "flink", **options) as process:
        (inbox / "bad.conllu").write_text("1\ttoo few columns\n")
        assert take("first.conllu") == sentences(conllu)
        wait_until(lambda: results(out).get("bad.conllu.error"), process)
        (engine,) = psutil.Process(process.pid).children()
    wait_until(lambda: not engine.is_running() or engine.status() == psutil.STATUS_ZOMBIE)

    with running(*command, "--runner", "flink", **options) as process:
        assert take("second.conllu") == sentences(conllu)
        train_toy_realiser(model, verb_last=True)
        assert take("third.conllu") == sentences(treebank(4, seed=1, verb_last=True))
        (engine,) = psutil.Process(process.pid).children()
        members = (psutil.Process(process.pid), engine)
        busy = sum(sum(member.cpu_times()[:2]) for member in members)
        time.sleep(4)
        assert sum(sum(member.cpu_times()[:2]) for member in members) - busy < 2
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 1
        assert "Traceback" not in process.stderr.read()
    assert not engine.is_running()
    assert list(results(out)) == ["bad.conllu.error"]
