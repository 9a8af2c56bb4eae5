"""A made-up town with known causes, small enough to fit every model in a moment."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from engine.recommenders.models.hybrid import Hybrid
from engine.recommenders.registry import RecommenderSettings
from engine.recommenders.visits import Tastes, Visits


@pytest.fixture(scope="session")
def town():
    """Guests keep to their half of town (even or odd venues), and like the venues that share their topic.

    The last guest and the last venue have no visits.
    """
    rng = np.random.default_rng(0)
    n_users, n_venues, each = 300, 40, 8
    users = np.arange(n_users - 1).repeat(each)
    halves = [np.arange(side, n_venues - 1, 2) for side in (0, 1)]
    venues = np.concatenate([rng.choice(halves[user % 2], each, replace=False) for user in range(n_users - 1)])
    guest_topic, venue_topic = rng.choice([-1, 1], n_users), rng.choice([-1, 1], n_venues)
    generosity, quality = rng.normal(0, 0.5, n_users), rng.normal(0, 0.5, n_venues)
    liking = generosity[users] + quality[venues] + 0.5 * guest_topic[users] * venue_topic[venues]
    n = len(users)
    talk = 0.5 + 0.2 * (guest_topic[users] + venue_topic[venues]) + rng.normal(0, 0.03, n)
    return Visits(
        users=users,
        venues=venues,
        ratings=np.clip(np.round(3.4 + liking + rng.normal(0, 0.4, n)), 1, 5),
        n_users=n_users,
        venue_facts=pd.DataFrame(
            {
                "name": [f"Venue {number % 30}" for number in range(n_venues)],
                "cuisine": rng.choice(["Thai", "Greek", None], n_venues),
                "price": rng.choice([1, 2, 3, np.nan], n_venues),
                "latitude": 50 + 0.2 * (np.arange(n_venues) % 2),
                "longitude": rng.normal(0, 0.01, n_venues),
            }
        ),
        signals={
            "length": pd.DataFrame({"length": rng.uniform(3, 6, n)}),
            "sub_rating": pd.DataFrame({"rating_food": 3 + quality[venues] + rng.normal(0, 1, n)}),
            "tone": pd.DataFrame({"overall": liking + rng.normal(0, 1, n)}),
            "theme": pd.DataFrame({"service": np.where(rng.random(n) < 0.3, liking, np.nan)}),
            "topic": pd.DataFrame({"1": talk, "2+3": 1 - talk}),
            "point": pd.DataFrame({"rude": liking < -1, "food_good": liking > 0.5}, dtype=float),
            "dish_tone": pd.DataFrame({"dishes": rng.normal(0, 1, n)}),
            "trait": pd.DataFrame(rng.normal(0, 1, (n, 2)), columns=["big5_openness", "mbti_judging"]),
        },
        tastes=Tastes(("pho", "fish: [grilled]"), sparse.random_array((n, 2), density=0.3, rng=rng, format="csr")),
    )


@pytest.fixture(scope="session")
def held_out(town):
    """A mask of a fifth of the town's visits."""
    return np.random.default_rng(1).random(len(town)) < 0.2


@pytest.fixture(scope="session")
def hybrid(town):
    return Hybrid.fit(town, RecommenderSettings(hybrid={"trees": 30}, bfm={"adapt": ()}), seed=0)
