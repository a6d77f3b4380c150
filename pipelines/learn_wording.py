"""Learning how words are inflected and written."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam

from phrasemill.hashing import hash_strings, hash_text
from phrasemill.model_folder import Parts, array_part
from phrasemill.pipelines.corpus import Corpus
from phrasemill.pipelines.job import Job
from phrasemill.realiser.inflect.learn import learn_inflection
from phrasemill.realiser.write.count import (
    FORMS,
    common_forms,
    draw_sample,
    form_counts,
    merge_samples,
    occurrences,
    overlaid,
    pack_forms,
)
from phrasemill.realiser.write.learn import learn_parts
from phrasemill.transforms.cache import Entry

SAMPLE_WORDS, QUICK_SAMPLE_WORDS = 220_000, 80_000  # For rules; macros are learned from all.
MOST_FORMS = 500_000
_SHARD_WORDS = 5_000_000
# Rules correct the forms that the pool gave, so a word that is this common there keeps its form.
_SETTLED = 20


def learn_wording(
    job: Job, corpus: Corpus, *, min_count: int, tables: str | None, quick: bool = False
) -> Parts:
    """Rules and macros from the pool. If there is more, one pipeline counts the macros again."""
    pool = corpus.pool
    share = (QUICK_SAMPLE_WORDS if quick else SAMPLE_WORDS) / pool.words

    def learn() -> Parts:
        chunks = pool.chunks("wording.")
        counts = form_counts(*chunks)
        sample = merge_samples([draw_sample(arrays, share) for arrays in chunks])
        parts = learn_parts(occurrences(counts), sample, min_count, tables)
        return {**parts, **pack_forms(common_forms(counts, max(_SETTLED, min_count)))}

    parts = pool.learned(["wording", min_count, tables, share], learn)
    settled = form_counts({name: array_part(parts, name) for name in FORMS})
    parts = {name: part for name, part in parts.items() if name not in FORMS}
    if pool.words == corpus.words:
        return parts
    counts = overlaid(_count_forms(job, corpus), settled)
    return parts | learn_inflection(occurrences(counts), min_count)[0]


def _count_forms(job: Job, corpus: Corpus) -> Counter[str]:
    shards = corpus.words // _SHARD_WORDS + 1
    sums = job.collect(
        lambda pipeline: (
            pipeline
            | beam.Create(corpus.totals)
            | beam.FlatMap(_shard_counts, shards)
            | beam.CombinePerKey(_add)
            | beam.Map(_commonest, MOST_FORMS // shards)
        )
    )
    return form_counts(*sums.values())


def _shard_counts(totals: Entry, shards: int) -> Iterator[tuple[int, Any]]:
    arrays = totals.load(*FORMS)
    if shards == 1:
        yield 0, arrays
        return
    counts = form_counts(arrays)
    pieces: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for key, shard in zip(counts, (hash_strings(list(counts)) % shards).tolist(), strict=True):
        pieces[shard][key] = counts[key]
    yield from ((shard, pack_forms(piece)) for shard, piece in pieces.items())


def _add(pieces: Iterable[Any]) -> Any:
    first, *others = pieces
    return pack_forms(form_counts(first, *others)) if others else first


def _commonest(shard: Any, most: int) -> Any:
    number, arrays = shard
    if len(arrays[FORMS[1]]) <= most:
        return shard
    counts = form_counts(arrays)
    kept = heapq.nlargest(most, counts, key=lambda key: (counts[key], hash_text(key)))
    return number, pack_forms({key: counts[key] for key in kept})
