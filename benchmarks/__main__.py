"""Every benchmark but those of clusters, which take longer: `python -m benchmarks DATA`."""

from benchmarks import (
    converting,
    ngrams,
    realising,
    rebuilding,
    rules,
    shortener_training,
    shortening,
    typed,
)
from benchmarks.harness import main

TOPICS = realising, converting, typed, ngrams, rules, shortener_training, shortening, rebuilding

main(*(topic.run for topic in TOPICS))
