import numpy as np
import pandas as pd
import pytest

from engine.food.telling import cuisine_importance, select_telling


def chosen(counts, *, n_reviews, n_dishes):
    importance = cuisine_importance(counts, n_reviews=n_reviews, seed=0)
    return select_telling(counts, importance, n_reviews=n_reviews, n_dishes=n_dishes)


@pytest.fixture
def counts():
    """Twelve venues of two cuisines. All serve bread; each cuisine has its own dish."""
    random = np.random.default_rng(0)
    venue = np.arange(600) % 12
    own = np.where(venue < 6, "ramen", "tacos")
    dish = np.where(random.random(600) < 0.6, "bread", own)
    cuisine = np.where(venue < 6, "Japanese", "Mexican")
    return pd.DataFrame({"row": np.arange(600), "dish": dish, "venue_id": venue.astype(str), "cuisine": cuisine})


def test_forests_choose_the_dishes_that_give_a_cuisine_away(counts):
    telling = chosen(counts, n_reviews=600, n_dishes=2)
    assert dict(zip(telling["dish"], telling["cuisine"], strict=True)) == {"ramen": "Japanese", "tacos": "Mexican"}
    assert set(telling["method"]) == {"forests"}


def test_without_cuisines_the_spread_across_venues_decides(counts):
    telling = chosen(counts.assign(cuisine=None), n_reviews=600, n_dishes=3).set_index("dish")
    assert telling.index[-1] == "bread"
    assert set(telling["method"]) == {"spread"}
    assert telling.loc["bread", "idf"] == pytest.approx(np.log(601 / (1 + (counts["dish"] == "bread").sum())) + 1)


def test_one_venue_keeps_its_most_named_dishes(counts):
    telling = chosen(counts.assign(cuisine="Any", venue_id="a"), n_reviews=600, n_dishes=1)
    assert telling["dish"].tolist() == ["bread"]


def test_no_dishes_give_an_empty_table(counts):
    assert chosen(counts.iloc[:0], n_reviews=0, n_dishes=5).empty
