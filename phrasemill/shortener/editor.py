"""The shortener as a tool: documents in, the same documents out with their names shortened."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple, Protocol

from phrasemill.arrays import Longs
from phrasemill.errors import PhrasemillError
from phrasemill.formats.documents import read_document
from phrasemill.formats.json_lines import JsonLine
from phrasemill.formats.procedures import parse_record
from phrasemill.shortener.annotated import Annotated, read_annotated
from phrasemill.shortener.changes import Change, describe, hunks
from phrasemill.shortener.check import Finding, check
from phrasemill.shortener.document import Edit, apply_edits
from phrasemill.shortener.find import Passage, passages_of
from phrasemill.shortener.guard import guard
from phrasemill.shortener.procedure import Procedure
from phrasemill.shortener.reading import Occurrence, Reading
from phrasemill.shortener.realised import realise_steps
from phrasemill.shortener.rewrite import rewrite
from phrasemill.shortener.settings import Settings
from phrasemill.shortener.work import Mapper, Work, in_batches


class Rules(Protocol):
    """A model: for each mention of some procedures, the words to keep and the rule behind that."""

    def decide(self, procedures: Sequence[Procedure]) -> tuple[Longs, Longs]: ...

    def explain(self, rule: int) -> str: ...


class _Question(NamedTuple):
    procedure: Procedure
    mentions: list[Occurrence]
    reading: Reading


class _Tally(NamedTuple):
    mentions: int
    protected: int
    matched: set[str]

    @classmethod
    def of(cls, reading: Reading) -> "_Tally":
        mentions, names = len(reading.occurrences), {each.name.key for each in reading.occurrences}
        return cls(mentions, mentions - len(reading.unlocked()), reading.matched | names)

    def add_to(self, work: Work) -> None:
        work.mentions += self.mentions
        work.protected += self.protected
        work.matched |= self.matched


class _Revision(NamedTuple):
    """What became of a procedure: the edits to the source, and the change, for each name."""

    tally: _Tally
    edits: list[list[Edit]]
    changes: list[Change]
    shortened: int
    is_settled: bool


@contextmanager
def without_collection() -> Iterator[None]:
    """Editing makes millions of objects and no cycles; the collector would only rescan them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@without_collection()
def check_all(works: Sequence[Work], settings: Settings, mapper: Mapper = map) -> None:
    """Set each work's findings, or its error. Checking needs no model."""
    for work in works:
        if work.format == "jsonl":
            for item, _ in _records(work, settings):
                _Tally.of(item.reading).add_to(work)
                item.recall()
                faults = check(item.reading, settings.reset, strays=False)
                work.findings += [Finding(work.path, item.line, *fault[1:]) for fault in faults]
        else:
            batches = list(in_batches(_passages(work, settings)))
            checked = mapper(partial(_check, path=work.path, reset=settings.reset), batches)
            for tally, findings in chain.from_iterable(checked):
                tally.add_to(work)
                work.findings += findings


def _check(passages: list[Passage], path: str, reset: str) -> list[tuple[_Tally, list[Finding]]]:
    checked = []
    for reading in map(Passage.read, passages):
        line, faults = reading.document.line, check(reading, reset)
        findings = [Finding(path, line(offset), kind, text) for offset, kind, text in faults]
        checked.append((_Tally.of(reading), findings))
    return checked


@dataclass(frozen=True)
class Editor:
    """A model with a writer's settings. It holds no state, so threads can share one."""

    rules: Rules
    settings: Settings = field(default_factory=Settings)

    @without_collection()
    def shorten_all(
        self, works: Sequence[Work], explain: bool = False, mapper: Mapper = map
    ) -> None:
        """Replace each work's text, or set its error. Many at once are faster than one by one.

        ``mapper`` may share the procedures of a long document among processes.
        """
        self._shorten_records([work for work in works if work.format == "jsonl"], explain)
        self._shorten_markup([work for work in works if work.format != "jsonl"], explain, mapper)

    def _shorten_records(self, works: list[Work], explain: bool) -> None:
        read = [_records(work, self.settings) for work in works]
        items = (item for documents in read for item, _ in documents)
        self._decide([_Question(i.procedure, i.reading.occurrences, i.reading) for i in items])
        for work, documents in zip(works, read, strict=True):
            _write_records(work, documents, explain)

    def _shorten_markup(self, works: list[Work], explain: bool, mapper: Mapper) -> None:
        """A changed procedure is read again until it has settled, unless that is known at once."""
        due = [(work, dict(enumerate(_passages(work, self.settings)))) for work in works]
        is_first_pass = True
        while due:
            batches = list(in_batches(p for _, passages in due for p in passages.values()))
            results = chain.from_iterable(mapper(partial(self._revise, explain=explain), batches))
            read, due = due, []
            for work, passages in read:
                revisions = {number: next(results) for number in passages}
                for revision in revisions.values() if is_first_pass else ():
                    revision.tally.add_to(work)
                _write_markup(work, list(revisions.values()))
                if unsettled := {n for n, revision in revisions.items() if not revision.is_settled}:
                    again = enumerate(_passages(work, self.settings))
                    due.append((work, {n: passage for n, passage in again if n in unsettled}))
            is_first_pass = False

    def _revise(self, passages: list[Passage], explain: bool) -> list[_Revision]:
        readings = [passage.read() for passage in passages]
        self._decide([_Question(r.in_full(), r.unlocked(), r) for r in readings if r.occurrences])
        return [self._revision(reading, explain) for reading in readings]

    def _decide(self, questions: list[_Question]) -> None:
        asked = [question for question in questions if question.mentions]
        if asked:
            keeps, rules = self.rules.decide([question.procedure for question in asked])
            mentions = (found for question in asked for found in question.mentions)
            for found, keep, rule in zip(mentions, keeps.tolist(), rules.tolist(), strict=True):
                found.keep, found.rule = keep, rule
        for question in asked:
            guard(question.reading, self.settings)

    def _revision(self, reading: Reading, explain: bool) -> _Revision:
        document = reading.document
        changed = [(f, edits) for f in reading.unlocked() if (edits := rewrite(reading, f))]
        return _Revision(
            _Tally.of(reading),
            [document.to_source(edits) for _, edits in changed],
            [describe(document.text, found, edits) for found, edits in changed if explain],
            sum(found.keep < found.written for found, _ in changed),
            self.settings.raw
            or all(not document.is_fluid and reading.reads_back(found) for found, _ in changed),
        )


@contextmanager
def _keeping_error(work: Work) -> Iterator[None]:
    try:
        yield
    except PhrasemillError as error:
        work.error = error


def _passages(work: Work, settings: Settings) -> list[Passage]:
    if not work.error:
        with _keeping_error(work):
            source = work.text.removeprefix("\ufeff")
            document = read_document(source, work.format, work.path, settings.shorten_ids)
            return list(passages_of(document, settings))
    return []


def _records(work: Work, settings: Settings) -> list[tuple[Annotated, JsonLine]]:
    with _keeping_error(work):
        lines = {
            number: JsonLine(line, parse_record(bare, work.path, number))
            for number, line in enumerate(work.text.split("\n"), work.first_line)
            if (bare := line.removeprefix("\ufeff")).strip()
        }
        if '"fstructure"' in work.text:
            realise_steps([(n, line.record) for n, line in lines.items()], work.path, settings)
        return [(read_annotated(j.record, work.path, n, settings), j) for n, j in lines.items()]
    return []


def _write_markup(work: Work, revisions: list[_Revision]) -> None:
    if edits := [edits for revision in revisions for edits in revision.edits]:
        source = work.text.removeprefix("\ufeff")
        if changes := [change for revision in revisions for change in revision.changes]:
            work.hunks += hunks(source, zip(edits, changes, strict=True))
        work.text = work.text[: -len(source)] + apply_edits(source, chain.from_iterable(edits))
        work.is_changed = True
        work.shortened += sum(revision.shortened for revision in revisions)


def _write_records(work: Work, documents: list[tuple[Annotated, JsonLine]], explain: bool) -> None:
    lines = work.text.split("\n")
    for document, line in documents:
        _Tally.of(document.reading).add_to(work)
        work.hunks += document.write(explain)
        work.shortened += sum(found.keep < found.written for found in document.reading.occurrences)
        lines[document.line - work.first_line] = str(line)
    work.text = "\n".join(lines)
