import io
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from phrasemill.store.entries import is_sound, read_entry, write_entry
from phrasemill.store.gate import MEASURES, Gate, best_of
from phrasemill.store.pointer import Pointer, Version, parse_pointer


def version(number, **scores):
    return Version(number, f"v{number}", f"model {number}", f"data {number}", "", 1, scores, "")


@pytest.mark.parametrize(
    ("kind", "current", "candidate", "fault"),
    [
        ("realiser", {"bleu": 80}, {"bleu": 79.5}, None),
        ("realiser", {"bleu": 80}, {"bleu": 79.49}, "79.49, against 80.00"),
        ("realiser", {"bleu": 80}, {"bleu": 90, "coverage": 99.9}, "covers only 99.9%"),
        ("realiser", {"bleu": 80}, {"bleu": math.nan}, "BLEU is nan"),
        ("shortener", {"exact": 70, "rms": 0.6}, {"exact": 70, "rms": 0.1}, None),
        ("shortener", {"exact": 70, "rms": 0.6}, {"exact": 75, "rms": 0.64}, "RMS error is 0.640"),
        ("ngrams", {"perplexity": 200}, {"perplexity": 203}, None),
        ("ngrams", {"perplexity": 200}, {"perplexity": 205}, "tolerance is 2%"),
        ("ngrams", {"perplexity": 200}, {"perplexity": 20, "unknown_rate": 40}, "unknown-word"),
    ],
)
def test_each_measure_has_its_direction_and_tolerance(kind, current, candidate, fault):
    rival = version(1, unknown_rate=5, **current)
    faults = list(Gate().faults_of_scores(kind, {"unknown_rate": 5} | candidate, rival, [rival]))
    assert [fault in found for found in faults] == ([True] if fault else [])


@given(st.lists(st.floats(-0.6, 0.3) | st.none(), max_size=40), st.integers(2, 5))
def test_no_history_loses_the_current_version_or_lets_the_score_sink(steps, keep):
    """A step is a candidate's gain on the current version, or a rollback."""
    pointer = Pointer().promoted(version(1, bleu=50), forced=False)
    promoted = [pointer.current]
    for step in steps:
        before = pointer.current
        if step is None:
            pointer = pointer.rolled_back(pointer.previous or before, hold=False)
            promoted = pointer.rivals
            continue
        new = version(pointer.next_number, bleu=before.scores["bleu"] + step)
        if not any(Gate().faults_of_scores("realiser", new.scores, before, pointer.rivals)):
            pointer = pointer.promoted(new, forced=False)
            pointer = pointer.pruned(keep, best_of(pointer.rivals, *MEASURES["realiser"]))
            assert (pointer.current, pointer.previous) == (new, before)
            assert len(pointer.versions) == min(keep, new.number)
            promoted.append(new)
            if keep > 2:
                assert new.scores["bleu"] > max(v.scores["bleu"] for v in promoted) - 0.5001
    assert parse_pointer(pointer.encode(), "") == pointer


@given(
    st.dictionaries(
        st.text(max_size=4),
        arrays.arrays(
            st.sampled_from("?BiQf"), arrays.array_shapes(min_side=0), elements=st.just(1)
        ),
        max_size=4,
    ),
    st.data(),
)
def test_a_cache_entry_comes_back_whole_or_not_at_all(named, data):
    named = {name: np.cumsum(array, 0, array.dtype).T for name, array in named.items()}
    stream = io.BytesIO()
    write_entry(stream, "key", named | {"some text": b"plain"})
    found, packed = read_entry(stream), stream.getvalue()
    assert read_entry(stream, ("some ",)) == {"some text": found.pop("some text")}
    assert found.keys() == named.keys()
    for name, array in named.items():
        np.testing.assert_array_equal(found[name], array, strict=True)
    at = data.draw(st.integers(0, len(packed) - 1))
    assert is_sound(io.BytesIO(packed), "key")
    assert not is_sound(io.BytesIO(packed), "another key")
    for harmed in (packed[:at], packed[:at] + bytes([packed[at] ^ 4]) + packed[at + 1 :]):
        assert not is_sound(io.BytesIO(harmed), "key")
