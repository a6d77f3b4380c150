"""Keeping each result under the hash of what it came from, for a job and for later rebuilds."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from xxhash import xxh3_128_hexdigest

from phrasemill.arrays import Array
from phrasemill.chunks import Chunk
from phrasemill.model_folder import digest
from phrasemill.store.entries import Span, is_sound, read_entry, read_spans, write_entry
from phrasemill.store.medium import medium_of
from phrasemill.store.request import code_version
from phrasemill.transforms.storage import create_file, join, open_file

# Workers report each entry that they use by an empty file in one of these folders.
_REUSED, _COMPUTED = "reused", "computed"
_ACCEPTED = "accepted.txt"  # The entries of the last run whose model was accepted.


@dataclass(frozen=True)
class Entry:
    """The handle of some stored arrays. Equal keys mean equal contents."""

    path: str
    key: str

    def load(self, *prefixes: str) -> dict[str, Any]:
        """The arrays whose names begin so, or all of them."""
        with open_file(self.path) as stream:
            return read_entry(stream, prefixes or ("",))

    def spans(self) -> dict[str, Span]:
        with open_file(self.path) as stream:
            return read_spans(stream)


@dataclass(frozen=True)
class Shelf:
    """Where results are kept: a job's work folder or, given a release, a rebuild's cache."""

    folder: str
    release: str = ""

    @classmethod
    def of_cache(cls, folder: str) -> "Shelf":
        return cls(folder, code_version())

    def keep(self, source: object, compute: Callable[[], Mapping[str, Array | bytes]]) -> Entry:
        """`source` names all that the result depends on. A sound entry isn't computed again."""
        key = digest([self.release, source])
        entry, use = Entry(join(self.folder, key), key), _REUSED
        if not (self.release and _is_sound(entry)):
            parts, use = compute(), _COMPUTED
            with create_file(entry.path) as stream:
                write_entry(stream, key, parts)
        if self.release:
            with create_file(join(self.folder, use, key)):
                pass
        return entry


def _is_sound(entry: Entry) -> bool:
    with suppress(FileNotFoundError), open_file(entry.path) as stream:
        return is_sound(stream, entry.key)
    return False


def content_of(chunk: Chunk) -> list[str]:
    """Names a chunk by what it holds, wherever that stands."""
    return [*map(xxh3_128_hexdigest, (chunk.layout.header, chunk.data)), chunk.layout.format]


class Cache:
    """The driver's view of the folder during one run."""

    def __init__(self, folder: str) -> None:
        self.folder, self._medium = folder, medium_of(folder)
        for use in (_REUSED, _COMPUTED):
            self._medium.remove(join(folder, use))

    def clear_unused(self, accepted: bool) -> dict[str, int]:
        """Keep what this run and the last accepted one used. Gives this run's tally of entries."""
        computed, reused = (
            {*self._medium.names(join(self.folder, use))} for use in (_COMPUTED, _REUSED)
        )
        used, listing = computed | reused, join(self.folder, _ACCEPTED)
        if accepted:
            self._medium.write(listing, "\n".join(sorted(used)).encode())
        kept = used | {*(self._medium.read(listing) or b"").decode(errors="replace").split()}
        for name in {*self._medium.names(self.folder)} - kept - {_ACCEPTED}:
            self._medium.remove(join(self.folder, name))
        return {_REUSED: len(reused - computed), _COMPUTED: len(computed)}
