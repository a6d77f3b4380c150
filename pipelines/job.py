"""A job: several pipelines on one runner, with a private work folder between them."""

import json
import os
import re
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from os import fspath
from pathlib import Path, PurePath
from threading import current_thread, main_thread
from typing import IO, Any, Self, TypeVar
from uuid import uuid4

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from phrasemill import files
from phrasemill.errors import PhrasemillError, causes, interruption
from phrasemill.files import StrPath
from phrasemill.model_folder import Manifest, Parts, check_destination, checksum, write_model
from phrasemill.pipelines.engines import check_options, given_options, is_cluster, start_engine
from phrasemill.progress import warn
from phrasemill.transforms.cache import Shelf
from phrasemill.transforms.remote_models import check_remote_destination, upload_model
from phrasemill.transforms.storage import (
    Copied,
    Stashed,
    check_reachable,
    copy_file,
    create_file,
    expand_remote,
    join,
    list_files,
    open_file,
    remove_folder,
    stash,
)

_Value = TypeVar("_Value")
Build = Callable[[beam.Pipeline], Any]

# A cluster reports a worker's exception only as the text of its traceback.
_OUR_ERROR = re.compile(r"phrasemill\.errors\.\w+: (.+?)(?: \[while running .*)?$", re.MULTILINE)

# Together longer than the 50 seconds that Flink takes to give up a silent machine.
RETRY_SECONDS = (5, 20, 40)
_HEALTHY_SECONDS = 600


class EngineError(PhrasemillError):
    """A pipeline's failure on Flink or Spark, for a reason other than its input."""


class Job:
    """Use as `with Job() as job`. `cache` is a folder whose results outlast the job."""

    def __init__(
        self, runner: str = "direct", beam_arguments: Sequence[str] = (), cache: str | None = None
    ) -> None:
        self.runner, self.cache = runner, cache
        self._beam_arguments = list(beam_arguments)
        self._job_ids: list[str] = []

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            options = given_options(self._beam_arguments)
            check_options(self.runner, options)
            self.on_cluster, self._options = is_cluster(options), options
            stack.enter_context(_exiting_on_sigterm())
            stack.callback(FileSystems.set_options, FileSystems._pipeline_options)
            FileSystems.set_options(PipelineOptions(self._beam_arguments))
            self.folder = _work_folder(options.get("temp_location"))
            stack.callback(remove_folder, self.folder)
            engine = start_engine(self.runner, self._beam_arguments, self.folder)
            self.arguments = stack.enter_context(engine)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def inputs(self, names: Iterable[StrPath], suffixes: Collection[str]) -> list[str]:
        """The files that the arguments name, as paths that workers can open."""
        paths: list[str] = []
        for name in (fspath(given) for given in names):
            if files.is_remote(name):
                paths += expand_remote(name, suffixes)
            else:
                paths += map(self._reachable, files.expand([name], suffixes))
        return paths

    def _reachable(self, path: str) -> str:
        """Copy what can be read only once, and what a cluster's workers can't see."""
        piped = path == "-" or not os.path.isfile(path) or PurePath(path).is_relative_to("/dev/fd")
        if not piped and not self.on_cluster:
            return path
        named = Copied(path)
        if not piped and not files.is_remote(self.folder) and _same_device(path, self.folder):
            named.copy = os.path.abspath(path)
            return named
        named.copy = join(self.folder, uuid4().hex)
        opened = files.open_input(path) if path == "-" else open_file(path)
        with opened as source, create_file(named.copy) as target:
            shutil.copyfileobj(source, target, 1 << 20)
        return named

    @property
    def shelf(self) -> Shelf:
        """Where results that are named by their sources are kept."""
        return Shelf.of_cache(self.cache) if self.cache else Shelf(self.folder)

    def share(self, value: _Value) -> Stashed[_Value]:
        """Hand a large value to the workers, without putting it in the pipeline's graph."""
        return stash(value, self.folder)

    def run(self, build: Build) -> Any:
        """Run one pipeline to its end and return Beam's result. Our errors come out as ours."""
        result = self._run(build, uuid4().hex[:12], [])
        self._job_ids.append(getattr(result, "_job_id", f"local-{len(self._job_ids) + 1}"))
        return result

    def run_streaming(self, build: Build, tag: str) -> None:
        """Run an endless pipeline, which `cancel` finds by its tag."""
        self._run(build, tag, ["--streaming"])

    def _run(self, build: Build, tag: str, arguments: list[str]) -> Any:
        """A cluster may lose a worker, and by default Flink then gives up a batch job."""
        failures = 0
        while True:
            start = time.monotonic()
            name = f"--job_name={self._name(tag)}"
            pipeline = beam.Pipeline(options=PipelineOptions([*self.arguments, *arguments, name]))
            build(pipeline)
            try:
                result = pipeline.run()
                result.wait_until_finish()
                return result
            except BaseException as error:
                self.cancel(tag)
                failure = _unwrapped(error, self.runner)
            if "--streaming" in arguments and time.monotonic() - start > _HEALTHY_SECONDS:
                failures = 0
            may_pass = self.on_cluster and isinstance(failure, EngineError)
            if not may_pass or failures == len(RETRY_SECONDS):
                raise failure from None
            warn(f"{failure} Trying again in {RETRY_SECONDS[failures]} s.")
            time.sleep(RETRY_SECONDS[failures])
            failures += 1

    def _name(self, tag: str) -> str:
        return f"{self._options.get('job_name', 'phrasemill')}-{tag}"

    def cancel(self, tag: str) -> None:
        """End a pipeline on a Flink cluster, where it would outlive this process."""
        if self.on_cluster and "flink_master" in self._options:
            from phrasemill.pipelines.job_servers import cancel_on_flink

            cancel_on_flink(self._options["flink_master"], self._name(tag))

    def gather(self, build: Build) -> Iterator[tuple[Any, Any]]:
        """Run a pipeline that gives (key, value) pairs, and read them back lazily, in key order.

        Keys are unique, short and made of ints, strings and tuples. A pair is stored under its
        key, so that a retried bundle can't give it twice.
        """
        folder = join(self.folder, uuid4().hex)
        self.run(lambda pipeline: build(pipeline) | "Gather" >> beam.Map(_deliver, folder))
        paths = sorted(list_files(folder), key=_delivered_key)
        return (Stashed[tuple[Any, Any]](path).load() for path in paths)

    def collect(self, build: Build) -> dict[Any, Any]:
        """`gather`, as a dictionary in key order."""
        return dict(self.gather(build))

    @contextmanager
    def open_output(self, path: StrPath | None) -> Iterator[IO[bytes]]:
        """An output file, local or remote, that appears only if the block ends well."""
        if path is None or not files.is_remote(path):
            with files.open_output(path) as stream:
                yield stream
            return
        check_reachable(fspath(path))
        scratch = join(self.folder, uuid4().hex)
        with create_file(scratch) as stored, files.compressed(stored, fspath(path)) as stream:
            yield stream
        copy_file(scratch, fspath(path))

    def check_destination(self, path: StrPath) -> None:
        """Refuse, before any work, a local or remote path that a model may not replace."""
        if files.is_remote(path):
            check_remote_destination(fspath(path))
        else:
            check_destination(path)

    def save_model(
        self, path: StrPath, manifest: Manifest, parts: Parts, inputs: Iterable[str]
    ) -> Manifest:
        """Write a model, recording its inputs and how it was run."""
        run = {"runner": self.runner, "jobs": self._job_ids, "passes": len(self._job_ids)}
        manifest = replace(manifest, inputs=describe(inputs), run=run | manifest.run)
        if not files.is_remote(path):
            return write_model(path, manifest, parts)
        with tempfile.TemporaryDirectory(prefix="phrasemill-") as scratch:
            manifest = write_model(Path(scratch, "model"), manifest, parts)
            upload_model(Path(scratch, "model"), fspath(path))
        return manifest


@contextmanager
def _exiting_on_sigterm() -> Iterator[None]:
    """Being told to stop then clears up, as Ctrl-C does. A program's own handler is left alone."""
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _work_folder(temp_location: str | None) -> str:
    if temp_location and files.is_remote(temp_location):
        return join(temp_location, f"phrasemill-{uuid4().hex}")
    if temp_location is None:
        return tempfile.mkdtemp(prefix="phrasemill-")
    folder = Path(temp_location).absolute() / f"phrasemill-{uuid4().hex}"
    folder.mkdir(parents=True)
    return str(folder)


def _same_device(first: str, second: str) -> bool:
    return os.stat(first).st_dev == os.stat(second).st_dev


def describe(paths: Iterable[str]) -> list[dict[str, Any]]:
    """Each file's name and the hash of its content."""
    records = []
    for path in paths:
        with open_file(path) as stream:
            records.append({"name": PurePath(path).name, "checksum": checksum(stream)})
    return records


def _deliver(pair: tuple[Any, Any], folder: str) -> None:
    stash(pair, folder, json.dumps(pair[0]).encode().hex())


def _delivered_key(path: str) -> Any:
    return json.loads(bytes.fromhex(PurePath(path).name))


def _unwrapped(error: BaseException, runner: str) -> BaseException:
    """The error that stopped a worker, without Beam's wrapping; otherwise Beam's own."""
    if stop := interruption(error):
        return stop
    found = error
    for cause in causes(error):
        if isinstance(cause, PhrasemillError):
            found = cause
        elif getattr(cause, "errno", None) and not isinstance(found, PhrasemillError):
            found = cause  # The system's own, such as a full disk.
    if not isinstance(found, PhrasemillError) and (match := _OUR_ERROR.search(str(error))):
        return PhrasemillError(match[1])
    if found is error and not isinstance(found, PhrasemillError) and runner != "direct":
        lines = [line for line in str(error).splitlines() if line.strip()]
        said = lines[-1].rpartition("failed in state FAILED: ")[2] if lines else repr(error)
        return EngineError(f"The pipeline failed on {runner.title()}: {said}")
    return found
