"""Learning to complete deep f-structures, from a sample."""

from phrasemill.model_folder import Parts
from phrasemill.pipelines.corpus import Pool
from phrasemill.realiser.complete.learn import draw_sentences, learn_parts

SAMPLE_WORDS = 300_000  # With 40,000, deep English input scores a point of BLEU less.


def learn_completion(pool: Pool, *, tables: str | None) -> Parts:
    share = SAMPLE_WORDS / pool.words
    return pool.learned(
        ["completion", tables, share],
        lambda: learn_parts(draw_sentences(pool.chunks(), share), tables),
    )
