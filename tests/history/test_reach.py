"""Passing over the known reviews that an export cannot reach changes no pair."""

import numpy as np
import pandas as pd
import pytest

from engine.ingest.dataset import REVIEW_TYPES, conform
from engine.ingest.history import matching
from engine.ingest.venue_keys import UNNAMED

TEXTS = [
    "Good",
    *(f"We came for lunch and the {dish} was much better than last time" for dish in ("soup", "pie", "tea")),
]


def some_reviews(random, n):
    """Few values, so that many rows resemble each other. Any column but the venue may be lacking or have gaps."""
    columns = {
        "review_id": random.choice([*"1234", *(f"site-review-{each}x" for each in "abcd")], n),
        "user_id": random.choice([*"abcdef"], n),
        "user_name": random.choice([*"abcXYZ"], n),
        "rating": random.choice([1.0, 5.0], n),
        "text": random.choice(TEXTS, n),
        "date": pd.Timestamp(2024, 1, 1) + pd.to_timedelta(random.integers(0, 3, n), "D"),
    }
    gappy = {
        name: pd.Series(each).mask(random.random(n) < random.choice([0, 0, 0.3, 1])) for name, each in columns.items()
    }
    venues = random.choice(random.choice(["Luna", "Heron", "Ivy", "Oak", UNNAMED], 3), n)
    return conform(pd.DataFrame(gappy).assign(venue_id=venues, date_precision="day"), REVIEW_TYPES)


@pytest.mark.parametrize("seed", range(25))
def test_the_pairs_are_those_of_comparing_with_every_review(seed, monkeypatch):
    random = np.random.default_rng(seed)
    known, new = some_reviews(random, 40).assign(row=range(40)), some_reviews(random, 6)
    found = matching.match(known, new)
    monkeypatch.setattr(matching._Pairing, "_within_reach", lambda pairing: pairing.old["row"] >= 0)
    assert found.tolist() == matching.match(known, new).tolist()
