"""What wording takes from one chunk of a treebank: counts of forms, and a sample of sentences."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from phrasemill.arrays import Array, Arrays, Ints, Longs, pack_strings, unpack_strings
from phrasemill.fstructure import Batch, recode
from phrasemill.hashing import hash_strings
from phrasemill.realiser.inflect.bundles import SEPARATOR
from phrasemill.realiser.inflect.learn import Occurrence
from phrasemill.realiser.write.context import distinct_words

FORMS = ("wording.forms", "wording.counts")  # The arrays that hold counts of forms.
_TEXTS = ("pred", "cat", "tag", "features", "relation", "function")


class Sample(NamedTuple):
    """Sentences with their words in the order in which they were written."""

    strings: list[str]
    texts: Ints  # [column, word]: the lemma and its five labels, the form, the multiword token.
    numbers: Ints  # [column, word]: the distance to the head or 0, the span, the space after.
    lengths: Longs
    draws: Array  # From 0 to 255 for each sentence, by which the sample can be thinned again.


def count_wording(batch: Batch) -> Arrays:
    """Counts of forms, and a hash of each sentence by which a sample of any size is drawn."""
    rows, references = batch.fstructures, batch.references
    assert references is not None
    order, owners = batch.gold_order(), rows.sentence_of_rows()
    is_word = np.array([any(map(str.isalnum, text)) for text in references.strings])
    earlier = np.concatenate(([0], np.cumsum(is_word[references.form[order]])))
    is_first = np.empty(len(order), np.int32)
    is_first[order] = earlier[:-1] == earlier[rows.starts[owners]]

    columns = (rows.pred, rows.cat, rows.tag, rows.features, references.form, is_first)
    kinds, values = distinct_words(order, (*(np.array(c) for c in columns), is_first))
    strings, forms = np.array(rows.strings, object), np.array(references.strings, object)
    fields = [
        *strings[values.T[:4]],
        np.array(["", "1"], object)[values[:, 5]],
        forms[values[:, 4]],
    ]

    mixed = hash_strings(references.strings)[references.form]
    mixed *= 2 * references.place.astype(np.uint64) + np.uint64(1)
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(mixed, dtype=np.uint64)))
    return {
        "wording.forms": pack_strings(map(SEPARATOR.join, zip(*fields, strict=True))),
        "wording.counts": np.bincount(kinds, minlength=len(values)).astype(np.int32),
        "wording.draws": (np.diff(sums[rows.starts]) >> np.uint64(32)).astype(np.uint32),
    }


def form_counts(*chunks: Arrays) -> Counter[str]:
    total: Counter[str] = Counter()
    for arrays in chunks:
        keys, counts = (arrays.get(name, np.zeros(0, np.uint8)) for name in FORMS)
        total.update(dict(zip(unpack_strings(keys), counts.tolist(), strict=True)))
    return total


def pack_forms(counts: Mapping[str, int]) -> Arrays:
    arrays = pack_strings(counts), np.fromiter(counts.values(), np.int64)
    return dict(zip(FORMS, arrays, strict=True))


def common_forms(counts: Mapping[str, int], least: int) -> dict[str, int]:
    """The counts of the words that occur so often, in all their forms together."""
    totals: Counter[str] = Counter()
    for key, times in counts.items():
        totals[_word_of(key)] += times
    return {key: times for key, times in counts.items() if totals[_word_of(key)] >= least}


def overlaid(counts: Mapping[str, int], settled: Mapping[str, int]) -> dict[str, int]:
    """The counts, with those of the words in `settled` taken from there."""
    words = set(map(_word_of, settled))
    return {**{key: n for key, n in counts.items() if _word_of(key) not in words}, **settled}


def _word_of(key: str) -> str:
    """A counted form's lemma and bundle."""
    return key.rsplit(SEPARATOR, 2)[0].lower()


def occurrences(counts: Mapping[str, int]) -> list[Occurrence]:
    """The counts that `form_counts` gives, taken apart. Words that hold the separator are left."""
    found = []
    for key, times in sorted(counts.items()):
        if key.count(SEPARATOR) == 5:
            lemma, rest = key.split(SEPARATOR, 1)
            bundle, is_first, form = rest.rsplit(SEPARATOR, 2)
            if lemma and form:
                found.append(Occurrence(lemma, bundle, form, bool(is_first), times))
    return found


def draw_sample(arrays: Arrays, share: float) -> Sample:
    """About that share of a chunk's sentences. How the corpus was cut makes no difference."""
    is_drawn = arrays["wording.draws"] < np.float64(share * 2**32)
    batch = Batch.from_arrays(arrays).select(is_drawn)
    rows, references = batch.fstructures, batch.references
    assert references is not None
    order, shift = batch.gold_order(), len(rows.strings)
    texts = [getattr(rows, name) for name in _TEXTS]
    texts += [references.form + shift, references.token + shift]
    strings, texts = recode(texts, rows.strings + references.strings)
    distance = np.where(rows.head < 0, 0, references.place[rows.head] - references.place)
    numbers = np.array([distance, references.span, references.space_after], np.int32)
    lengths, draws = np.diff(rows.starts), arrays["wording.draws"][is_drawn] & 0xFF
    return Sample(strings, np.array(texts)[:, order], numbers[:, order], lengths, draws)


def merge_samples(samples: list[Sample]) -> Sample:
    shifts = np.cumsum([0, *(len(sample.strings) for sample in samples)], dtype=np.int32)
    texts = np.hstack([sample.texts + shifts[n] for n, sample in enumerate(samples)])
    strings, columns = recode(list(texts), [text for sample in samples for text in sample.strings])
    numbers = np.hstack([sample.numbers for sample in samples])
    lengths = np.concatenate([sample.lengths for sample in samples])
    draws = np.concatenate([sample.draws for sample in samples])
    return Sample(strings, np.array(columns), numbers, lengths, draws)
