"""An f-structure on one line."""

from phrasemill.features import parse_features
from phrasemill.words import Sentence

_SHOWN = ("Number", "Tense", "Mood", "Voice")


def outline(sentence: Sentence) -> str:
    """Each predicate with its main features, then its functions in alphabetical order.

    The words must come heads first, as `tree.canonical_rows` puts them.
    """
    below: list[list[str]] = [[] for _ in range(len(sentence.words) + 1)]
    for row, word in reversed(list(enumerate(sentence.words))):
        features = parse_features(word.features).items()
        values = [value.lower() for name, value in features if name in _SHOWN]
        text = " ".join([f"'{word.pred}'", *values, *sorted(below[row])])
        below[word.head].append(f"{word.function} [{text}]" if word.head >= 0 else f"[{text}]")
    return "".join(below[-1])
