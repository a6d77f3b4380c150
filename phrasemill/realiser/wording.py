"""From ordered rows to text: the inflect and write stages."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from phrasemill.arrays import Ints, Longs
from phrasemill.errors import UnsayableError
from phrasemill.fstructure import FStructures
from phrasemill.model_folder import Parts, text_part
from phrasemill.realiser.inflect.edits import apply_edit
from phrasemill.realiser.inflect.forms import Form, Forms
from phrasemill.realiser.inflect.joins import Joins
from phrasemill.realiser.inflect.letters import LOWER, case_of
from phrasemill.realiser.lexicon import Lexicon
from phrasemill.realiser.settings import Settings
from phrasemill.realiser.write.context import CASING, SPELLING, distinct_words, run_rules
from phrasemill.realiser.write.cues import SOUNDS, WIDTH, Cues, initial_sounds, mark_of, word_cues
from phrasemill.realiser.write.rules import FUSE, SPACE, TOKENS, Rules

_NAMING = ("NOUN", "PROPN", "SYM", "X")
_CACHED_WORDS = 100_000  # About 60 MB when full.


class _Word(NamedTuple):
    text: str
    codes: bytes
    is_guessed: bool
    is_open_to: tuple[bool, bool, bool, bool]  # Which lists of rules may change it.


class Wording:
    """Threads and forked processes may share it."""

    def __init__(self, parts: Parts) -> None:
        forms = Forms(parts)
        self._writer = cache(lambda is_typed: _Writer(parts, forms, is_typed))

    def sentences(self, fstructures: FStructures, order: Ints, settings: Settings) -> list[str]:
        """`order` holds the rows in the order of the output, sentence after sentence."""
        starts, deep = fstructures.starts.astype(np.int64), fstructures.deep.tolist()
        if len(set(deep)) < 2:
            return self._writer(any(deep)).write(fstructures, order, starts, settings)
        texts, lengths = [], np.diff(starts)
        for is_typed in (False, True):  # Each writer sees the other's sentences as empty.
            chosen = fstructures.deep == is_typed
            rows, bounds = order[np.repeat(chosen, lengths)], np.cumsum([0, *(lengths * chosen)])
            texts.append(self._writer(is_typed).write(fstructures, rows, bounds, settings))
        return list(map(str.__add__, *texts))


class _Writer:
    """Writes treebank input as the treebank would, or typed input as clean text."""

    def __init__(self, parts: Parts, forms: Forms, is_typed: bool) -> None:
        self._forms, self._letters, self._is_typed = forms, forms.letters, is_typed
        self._inflect = forms.as_typed if is_typed else forms.as_in_treebank
        self._sound = initial_sounds(text_part(parts, SOUNDS) if SOUNDS in parts else "")
        self._rules = rules = Rules(parts, is_typed)
        # A language's written rules fuse only words that stay whole.
        self._tokens = None if rules.is_written else Joins(json.loads(text_part(parts, TOKENS)))
        self._no_word = rules.encode_role("", "") + rules.encode_form(Cues(), 0)
        self._fuse = rules.classes.index(FUSE)
        self._separators = (
            [" " if name in (SPACE, FUSE) else "" for name in rules.classes],
            [" " if name else "" for name in rules.classes],
        )
        self._word = lru_cache(_CACHED_WORDS)(self._make_word)
        self._role = lru_cache(1 << 10)(rules.encode_role)
        self._changed = lru_cache(1 << 13)(self._change)
        self._fused = lru_cache(1 << 13)(self._fuse_words)

    def write(self, rows: FStructures, order: Ints, starts: Longs, settings: Settings) -> list[str]:
        columns = (rows.pred, rows.cat, rows.tag, rows.features, rows.form)
        kinds, values = distinct_words(order, (*columns, rows.relation, rows.function))
        texts = [rows.strings[code] for code in values.ravel().tolist()]
        keys = texts[::7], texts[1::7], texts[2::7], texts[3::7], texts[4::7]
        words = list(map(self._word, *keys, repeat(settings.lexicon)))
        kind_of, bounds = kinds.tolist(), starts.tolist()
        if settings.strict and any(word.is_guessed for word in words):
            place = next(place for place, kind in enumerate(kind_of) if words[kind].is_guessed)
            raise _unknown(rows, order[place], words[kind_of[place]].text)

        roles = map(self._role, texts[5::7], texts[6::7])
        encoded = [role + word.codes for role, word in zip(roles, words, strict=True)]
        table = bytearray().join([*encoded, self._no_word])
        codes = np.ndarray((len(words) + 1, WIDTH), np.int32, table)
        program = self._rules.program(settings.tokens, settings.contractions, settings.fragments)
        gaps, changes = run_rules(codes, kinds, order, rows.head, starts, *program)

        # Word `place` is piece `2 * place`, and the gap after it is the next.
        gap_of, separators = gaps.tolist(), self._separators[settings.tokens]
        pieces = [""] * (2 * len(kind_of))
        pieces[::2] = [words[kind].text for kind in kind_of]
        pieces[1::2] = [separators[gap] for gap in gap_of]
        dropped = []
        for stage, place, change in changes.tolist():
            if not words[kind_of[place]].is_open_to[stage]:
                continue
            if stage in (SPELLING, CASING):
                pieces[2 * place] = self._changed(pieces[2 * place], stage, change)
            else:
                dropped.append(place)
        if self._fuse in gap_of:
            self._fuse_tokens(pieces, gap_of, words, kind_of)
        for place in dropped:
            _drop(pieces, place, gap_of)
        return ["".join(pieces[2 * first : 2 * end]) for first, end in pairwise(bounds)]

    def _make_word(
        self, lemma: str, cat: str, tag: str, features: str, fixed: str, lexicon: Lexicon | None
    ) -> _Word:
        listed = sound = ""
        if lexicon and not fixed:
            lemma, listed, _, _, sound = lexicon.look_up(lemma, cat, features)
        given = fixed or listed
        form = Form(given) if given or not lemma else self._inflect(lemma, cat, tag, features)
        sound = sound or self._sound(form.text)
        cues = word_cues(self._forms, form.text, lemma, cat, tag, features, sound)
        cues = cues._replace(word="") if fixed else cues
        codes = self._rules.encode_form(cues, mark_of(form.text))
        # A typed number, a letter that is a name, and a capital that is given, stay as they are.
        is_letter = len(lemma) == 1 and lemma.isupper() and cat in _NAMING
        is_number = self._is_typed and any(map(str.isdigit, lemma))
        may_respell = not (given or is_letter or is_number)
        may_recase = not fixed and (cues.case == LOWER or case_of(given or lemma) == LOWER)
        return _Word(form.text, codes, form.is_guessed, (may_respell, may_recase, True, not fixed))

    def _change(self, text: str, stage: int, change: int) -> str:
        letters, name = self._letters, self._rules.classes[change]
        if stage == CASING:
            return letters.recase(text, name)
        form = apply_edit(name, letters.fold(text))
        return letters.unfold(form, text) if form else text

    def _fuse_tokens(
        self, pieces: list[str], gaps: list[int], words: list[_Word], kinds: list[int]
    ) -> None:
        last, padded = -1, [*gaps, self._fuse]
        while (first := padded.index(self._fuse, last + 1)) < len(gaps):
            last = first
            while gaps[last] == self._fuse:
                last += 1
            texts = tuple(pieces[2 * first : 2 * last + 1 : 2])
            token = self._fused(texts)
            may_change = all(words[kind].is_open_to[SPELLING] for kind in kinds[first : last + 1])
            if token and (may_change or token == "".join(texts)):
                pieces[2 * first : 2 * last + 1] = [token] + [""] * (2 * (last - first))

    def _fuse_words(self, words: Sequence[str]) -> str | None:
        if not self._tokens:
            return "".join(words)
        token = self._tokens.join([self._letters.fold(word) for word in words])
        return token and self._letters.unfold(token, "".join(words))


def _drop(pieces: list[str], place: int, gaps: list[int]) -> None:
    """Take out a mark with the gap before it, or at the start of a sentence with the gap after."""
    before = place - 1
    while before >= 0 and gaps[before] and not pieces[2 * before]:
        before -= 1
    is_first = before < 0 or not gaps[before]
    pieces[2 * place] = pieces[2 * place + (1 if is_first else -1)] = ""


def _unknown(rows: FStructures, row: int, guess: str) -> UnsayableError:
    lemma, features = rows.strings[rows.pred[row]], rows.strings[rows.features[row]]
    return UnsayableError(
        f"the form of {lemma!r}{f' with {features}' if features else ''} is not known, and "
        f"{guess!r} would be a guess. Give its FORM, or add it to a lexicon.",
        int(np.searchsorted(rows.starts, row, "right")) - 1,
    )
