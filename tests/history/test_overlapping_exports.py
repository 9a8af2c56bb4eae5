"""One set of reviews, fed as overlapping exports in any order and changing layouts, gives what one import gives.

AFTERTASTE_SEEDS=200 makes it a longer run.
"""

import os

import numpy as np
import pandas as pd
import pytest

DAYS = 90
WORDS = ["soup", "bread", "waiter", "cold", "warm", "lovely", "slow", "curry", "table", "music", "loud", "fresh"]
SHORT = ["Great!", "Good", None, None]
FIGURES = """
    SELECT name, count(*) AS reviews, sum(rating) AS stars, count(reply) AS replies, count(headline) AS headlines,
        count(DISTINCT user_id) AS guests, list(text ORDER BY text)::VARCHAR AS texts, sum(epoch(date)) AS days
    FROM reviews JOIN venues USING (venue_id) GROUP BY name ORDER BY name
"""
OTHER_HEADERS = {"restaurant": "place name", "reviewer": "author", "rating": "stars", "text": "comment"}


def invent(random, n=70):
    """Reviews, each with the days on which it was written, edited and answered. Nobody visits twice in two days."""
    reviews = pd.DataFrame(
        {
            "review_id": [f"rv{number:08x}" for number in random.choice(16**8, n, replace=False)],
            "restaurant": random.choice(["Olive Tree", "Red Fort", "Luna"], n),
            "guest": random.integers(0, 40, n),
            "rating": random.integers(1, 6, n),
            "title": [f"Visit {number}" for number in range(n)],
            "text": [
                " ".join(random.choice(WORDS, 12)) if random.random() < 0.6 else random.choice(SHORT) for _ in range(n)
            ],
            "day": random.integers(0, DAYS, n),
        }
    )
    reviews = reviews[~reviews.assign(day=reviews["day"] // 15).duplicated(["guest", "restaurant", "day"])]
    n = len(reviews)
    return reviews.assign(
        reviewer=[f"Guest {guest}" for guest in reviews["guest"]],
        reviewer_id=[f"u{guest + 1000}" for guest in reviews["guest"]],
        edited=np.where(random.random(n) < 0.2, reviews["day"] + random.integers(1, 30, n), np.inf),
        answered=np.where(random.random(n) < 0.4, reviews["day"] + random.integers(0, 30, n), np.inf),
    )


def as_on(reviews, today):
    edited = reviews["edited"] <= today
    return reviews.assign(
        restaurant=reviews["restaurant"].replace({"Luna": "Luna Nova"} if today >= DAYS - 1 else {}),
        rating=reviews["rating"].mask(edited, reviews["rating"] % 5 + 1),
        text=reviews["text"].mask(edited, reviews["text"] + " Update: they have since made it right."),
        owner_reply=np.where(reviews["answered"] <= today, "Thank you", None),
        date=pd.Timestamp("2025-01-01") + pd.to_timedelta(reviews["day"], "D"),
    ).drop(columns=["guest", "edited", "answered"])[reviews["day"] <= today]


def in_some_layout(reviews, random, *, whole=False):
    """It keeps the review's id or its writer: without both, an edited "Good" could be anyone's."""
    dropped = ["day", *[[], ["review_id"], ["reviewer_id"], ["review_id", "reviewer_id"]][random.integers(4)]]
    if not whole:
        dropped += ["reviewer", "reviewer_id"] if "review_id" not in dropped and random.random() < 0.3 else []
        dropped += [name for name in ("title", "owner_reply") if random.random() < 0.3]
    reviews = reviews.drop(columns=dropped).sample(frac=1, random_state=random)
    reviews["date"] = reviews["date"].dt.strftime(str(random.choice(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y"])))
    reviews = reviews[random.permutation(reviews.columns)]
    return reviews.rename(columns=OTHER_HEADERS) if random.random() < 0.5 else reviews


@pytest.mark.parametrize("seed", range(int(os.environ.get("AFTERTASTE_SEEDS", 2))))
def test_overlapping_exports_end_with_the_figures_of_one_import(seed, stored):
    random = np.random.default_rng(seed)
    reviews = invent(random)
    final = as_on(reviews, DAYS - 1)
    # Two exports of the last day hold everything between them. Older ones cover a part, as it then was.
    exports = [final[final["day"] >= 30], final[(final["day"] < 60) | (final["day"] == final["day"].max())]]
    exports = [in_some_layout(export, random, whole=True) for export in exports]
    for today in (40, 60, 75):
        then = as_on(reviews, today)
        exports.append(in_some_layout(then[then["day"] >= random.integers(0, 20)], random))
    exports.append(exports[random.integers(len(exports))])

    fed = stored(*(exports[number] for number in random.permutation(len(exports))))
    at_once = stored(final.drop(columns="day"), folder="at once")
    pd.testing.assert_frame_equal(fed.query(FIGURES), at_once.query(FIGURES))
    assert fed.table("reviews")["user_id"].nunique() == at_once.table("reviews")["user_id"].nunique()
