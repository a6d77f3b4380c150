"""Every benchmark but those of clusters, which take longer: `python -m benchmarks DATA`."""

from importlib import import_module

from benchmarks.harness import main

TOPICS = (
    *("realising", "converting", "typed", "ngrams", "rules"),
    *("shortener_training", "shortening", "rebuilding"),
)

main(*(import_module(f"benchmarks.{topic}").run for topic in TOPICS))
