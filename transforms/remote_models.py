"""Models on an object store: written with the manifest last, read through a local cache."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from apache_beam.io.filesystem import BeamIOError
from apache_beam.io.filesystems import FileSystems
from platformdirs import user_cache_path

from phrasemill.errors import ModelError
from phrasemill.files import scratch_beside
from phrasemill.model_folder import MANIFEST, Manifest, ModelFolder, parse_manifest
from phrasemill.transforms.storage import (
    copy_file,
    create_file,
    join,
    list_files,
    read_file,
    remove_folder,
)

# An object store can't rename a folder. While a model replaces another, a second copy of its
# parts stands here, under its fingerprint, so that the manifest always names a whole model.
_SPARE = ".incoming"
KEPT_SECONDS = 7 * 24 * 3600  # How long a copy stays in the cache, unopened.


def read_manifest(location: str) -> Manifest:
    path = join(location, MANIFEST)
    with _model_errors(location):
        return parse_manifest(read_file(path), path)


@contextmanager
def _model_errors(location: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        remedy = "Name a folder written by `phrasemill train`"
        raise ModelError(f"{location}: there is no whole model here. {remedy}.") from None


def check_remote_destination(location: str) -> list[str]:
    """Refuse to replace anything but a model, or an interrupted upload. Gives the files there."""
    prefix = join(location, "")
    names = [path.removeprefix(prefix) for path in list_files(location)]
    spare = [name for name in names if name.startswith(f"{_SPARE}/")]
    ours = {*spare, *(name.rpartition("/")[2] for name in spare)}
    if MANIFEST in names:
        ours |= {MANIFEST, *read_manifest(location).checksums}
    if not ours.issuperset(names):
        remedy = "Move it, or choose another name"
        raise ModelError(f"{location}: this exists and is not just a model. {remedy}.")
    return names


def upload_model(folder: Path, location: str) -> None:
    """Copy a local model there. Stopped at any moment, it leaves the old model or the new."""
    manifest = read_manifest(str(folder))
    spare = join(location, _SPARE, manifest.fingerprint)
    stale = set(check_remote_destination(location)) - {MANIFEST, *manifest.checksums}
    for name in manifest.checksums:
        copy_file(str(folder / name), join(spare, name))
    for name in stale:  # Marks the old model's parts as ours, for after its manifest has gone.
        if "/" not in name:
            with create_file(join(spare, name)):
                pass
    copy_file(str(folder / MANIFEST), join(location, MANIFEST))
    for name in manifest.checksums:
        copy_file(str(folder / name), join(location, name))
    FileSystems.delete([join(location, name) for name in stale])
    remove_folder(join(location, _SPARE))


def fetch_model(location: str) -> str:
    """The local copy of a remote model, which is downloaded once for each fingerprint."""
    path = join(location, MANIFEST)
    with _model_errors(location):
        listing = read_file(path)
        manifest = parse_manifest(listing, path)
        cached = user_cache_path("phrasemill") / "models" / manifest.fingerprint
        if not (cached / MANIFEST).exists():
            _download(location, manifest, listing, cached)
            _forget_unused(cached.parent)
    with suppress(OSError):  # The cache may be read-only.
        os.utime(cached)
    return str(cached)


def _forget_unused(cache: Path) -> None:
    """A nightly rebuild would otherwise fill each reader's disk. Open models stay usable."""
    for folder in cache.iterdir():
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(folder.rename(scratch_beside(folder)))


def _download(location: str, manifest: Manifest, listing: bytes, cached: Path) -> None:
    scratch = scratch_beside(cached)
    scratch.mkdir()
    try:
        (scratch / MANIFEST).write_bytes(listing)
        for name in (Path(name).name for name in manifest.checksums):
            try:
                copy_file(join(location, _SPARE, manifest.fingerprint, name), str(scratch / name))
            except (FileNotFoundError, BeamIOError):
                copy_file(join(location, name), str(scratch / name))
        ModelFolder(scratch)
        scratch.rename(cached)
    except ModelError as error:
        raise ModelError(str(error).replace(str(scratch), location.rstrip("/"))) from None
    except OSError:
        if not (cached / MANIFEST).exists():  # Otherwise another process got there first.
            raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
