"""A word's features as they are stored: `Name=Value` pairs, sorted, between bars."""

from collections.abc import Mapping
from functools import lru_cache


@lru_cache(maxsize=1 << 14)
def parse_features(features: str) -> dict[str, str]:
    """The result is shared: never change it."""
    return dict(pair.partition("=")[::2] for pair in features.split("|") if pair)


def join_features(features: Mapping[str, str]) -> str:
    return "|".join(sorted(f"{name}={value}" for name, value in features.items()))
