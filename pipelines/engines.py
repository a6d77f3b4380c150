"""Where pipelines run: in this process, on an engine started for the job, or on a cluster."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from apache_beam.options.pipeline_options import PipelineOptions

from phrasemill.errors import PhrasemillError
from phrasemill.files import is_remote

Options = dict[str, Any]

_ENGINE_OPTIONS = {
    "flink_master": "flink",
    "flink_job_server_jar": "flink",
    "spark_master_url": "spark",
    "spark_job_server_jar": "spark",
}


def given_options(beam_arguments: Sequence[str]) -> Options:
    """The Beam options that differ from their defaults."""
    options = PipelineOptions(list(beam_arguments))
    return options.get_all_options(drop_default=True, retain_unknown_options=True)


def is_cluster(options: Options) -> bool:
    """Whether workers may be on other machines."""
    return (
        "job_endpoint" in options
        or options.get("flink_master", "[local]") != "[local]"
        or not re.fullmatch(r"local(\[.*\])?", options.get("spark_master_url", "local"))
    )


def check_options(runner: str, options: Options) -> None:
    """Refuse what would quietly run somewhere other than where the user meant."""
    if runner not in ("direct", "flink", "spark"):
        raise PhrasemillError(f"The runner {runner!r} is unknown. Choose direct, flink or spark.")
    for name, engine in _ENGINE_OPTIONS.items():
        if name in options and runner != engine:
            raise PhrasemillError(f"--{name} is for another runner. Add --runner {engine}.")
    if "job_endpoint" in options and runner == "direct":
        raise PhrasemillError("--job_endpoint is for an engine. Add --runner flink or spark.")
    if is_cluster(options) and "temp_location" not in options:
        raise PhrasemillError(
            "A cluster's workers can't see this machine's disk. Add --temp_location, naming a "
            "bucket's folder or one that every machine has mounted."
        )


@contextmanager
def start_engine(runner: str, beam_arguments: Sequence[str], folder: str) -> Iterator[list[str]]:
    """Start what the runner needs for a whole job, and give the Beam arguments that reach it."""
    if runner == "direct":
        # Beam's DirectRunner first tries to download Prism; this is its in-process engine.
        yield ["--runner=FnApiRunner", *beam_arguments]
        return
    from phrasemill.pipelines.job_servers import check_names, flink_server, spark_server
    from phrasemill.pipelines.workers import worker_pool

    options = given_options(beam_arguments)
    on_cluster = is_cluster(options)
    # Without this experiment, Beam runs `pip freeze` for every pipeline.
    defaults = ["--experiments=disable_logging_submission_environment"]
    decided = ["--runner=PortableRunner"]
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="phrasemill-")))
        # Beam leaves a temporary folder behind for each portable pipeline.
        stack.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        tempfile.tempdir = str(scratch)
        artifacts = str(scratch / "artifacts")
        if options.get("environment_type", "" if on_cluster else "LOOPBACK") == "LOOPBACK":
            address = stack.enter_context(worker_pool())
            decided += ["--environment_type=EXTERNAL", f"--environment_config={address}"]
        elif options.get("sdk_location") != "container":
            defaults.append(_ship_package(options, scratch, folder))
            artifacts = os.path.join(folder, "artifacts")
        if "job_endpoint" not in options:
            server = flink_server if runner == "flink" else spark_server
            options.setdefault("artifacts_dir", artifacts)
            decided += stack.enter_context(server(options, scratch, on_cluster))
        check_names([*beam_arguments, *decided], runner)
        yield [*defaults, *beam_arguments, *decided]


def _ship_package(options: Options, scratch: Path, folder: str) -> str:
    from phrasemill.pipelines.wheel import pack_wheel

    if is_remote(folder) and not options.keys() & {"artifacts_dir", "job_endpoint"}:
        raise PhrasemillError(
            "The engine hands phrasemill to workers through a folder that its Java side can read. "
            "Name one with --artifacts_dir, or, if the workers' image has phrasemill, add "
            "--sdk_location=container."
        )
    return f"--extra_package={pack_wheel(scratch)}"
