"""The errors that reach users. Each says, on one line, what is wrong and what to do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class PhrasemillError(Exception):
    """A failure that the user can put right."""


class InputError(PhrasemillError, ValueError):
    """Bad input, at a line of a file; the line is None where the whole file is at fault."""

    def __init__(self, path: str, line: int | None, cause: str, remedy: str) -> None:
        super().__init__(path, line, cause, remedy)
        self.path, self.line, self.cause, self.remedy = str(path), line, cause, remedy

    def __str__(self) -> str:
        name = "standard input" if self.path == "-" else self.path
        place = name if self.line is None else f"{name}:{self.line}"
        return f"{place}: {self.cause}. {self.remedy}."


class ModelError(PhrasemillError):
    """A model that is missing, damaged, too new or of the wrong kind."""


class UnsayableError(PhrasemillError):
    """What a model can't say, or under `strict` would guess. `sentence` counts within its batch."""

    def __init__(self, message: str, sentence: int = 0) -> None:
        super().__init__(message)
        self.sentence = sentence


@contextmanager
def placing_errors(path: str, lines: Sequence[int]) -> Iterator[None]:
    """Name the file and line of an unsayable sentence."""
    try:
        yield
    except UnsayableError as error:
        cause, _, remedy = str(error).removesuffix(".").rpartition(". ")
        raise InputError(path, lines[error.sentence] or None, cause, remedy) from None


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """An error, and then each that led to it."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def interruption(error: BaseException) -> BaseException | None:
    """The request to stop that lies behind an error, if any does."""
    return next((e for e in causes(error) if isinstance(e, KeyboardInterrupt | SystemExit)), None)
