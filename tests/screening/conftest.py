import numpy as np
import pandas as pd
import pytest

from engine.ingest.screening.screen import Screen


@pytest.fixture
def screened():
    """screened(reviews, names=None, cities=None): the evidence for a list of dicts, with what they omit filled in."""

    def run(reviews, *, names=None, cities=None):
        defaults = {"venue_id": "a", "rating": 5.0, "text": None, "date": None, "date_precision": "day"}
        frame = pd.DataFrame([defaults | review for review in reviews]).astype({"text": "str", "rating": float})
        frame["date"] = pd.to_datetime(frame["date"])
        venues = frame[["venue_id"]].drop_duplicates()
        venues["name"] = venues["venue_id"].replace(names or {})
        venues["city"] = venues["venue_id"].map(cities or {})
        return Screen(frame, venues).evidence()

    return run


@pytest.fixture
def trickle():
    """trickle(venue, n): reviews by one-review accounts, spread at random over three years."""

    def make(venue="a", n=200, *, seed=0):
        random = np.random.default_rng(seed)
        days = pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, 1095, n), "D")
        stars = random.choice([1, 2, 3, 4, 5], n, p=[0.08, 0.07, 0.15, 0.3, 0.4])
        return [
            {"user_id": f"{venue}-{i}", "venue_id": venue, "rating": rating, "date": day}
            for i, (rating, day) in enumerate(zip(stars, days, strict=True))
        ]

    return make
