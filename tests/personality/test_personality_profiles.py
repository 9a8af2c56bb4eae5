import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.personality.congruence import congruence
from engine.personality.other_guests import other_guest_profiles
from engine.personality.pooling import Grouped
from engine.personality.profiles import find_fans, reviewer_profiles, venue_profiles, with_brand_traits
from engine.personality.pseudonyms import pseudonym
from engine.personality.settings import PersonalitySettings
from engine.personality.traits import POLES, TRAITS

FIRST = TRAITS[0]


def simulated(spread, seed=0, n_groups=600):
    """Reviews by authors whose true levels have this standard deviation."""
    rng = np.random.default_rng(seed)
    group = np.repeat(np.arange(n_groups), rng.integers(2, 12, n_groups))
    words = rng.integers(5, 120, len(group)).astype(float)
    levels = rng.normal(0, spread, (n_groups, 9))
    scores = levels[group] + rng.normal(size=(len(group), 9)) * np.sqrt(100 / words + 0.3)[:, None]
    return Grouped(scores, words, words, group), levels


def frame(rows):
    """Reviews from (user, venue, rating, words, score on every trait)."""
    reviews = pd.DataFrame(rows, columns=["user_id", "venue_id", "rating", "words", "score"])
    reviews = reviews.astype({"user_id": "str", "venue_id": "str", "rating": float, "words": int, "score": float})
    return reviews.assign(**dict.fromkeys(TRAITS, reviews["score"]), date=pd.NaT, helpful=np.nan)


def fan_mean(reviews, **options):
    fans = find_fans(reviews, PersonalitySettings(**options), min_words=100)
    return np.average(fans[FIRST], weights=fans["weight"])


@pytest.mark.parametrize("spread", [0.3, 1.0])
def test_intervals_hold_the_truth_95_times_in_100(spread):
    grouped, levels = simulated(spread)
    estimates, margins = grouped.shrunk()
    assert (np.abs(estimates - levels) < margins).mean() == pytest.approx(0.95, abs=0.02)


def test_pure_noise_makes_nobody_stand_out():
    grouped, _ = simulated(0)
    estimates, margins = grouped.shrunk()
    assert (np.abs(estimates) > margins).mean() < 0.002
    assert grouped.split_half(np.ones(600, bool), seed=0)["reliability"].mean() < 0.08


def test_split_half_reliability_is_the_share_of_true_variance():
    grouped, levels = simulated(0.7)
    true_share = levels.var() / (grouped.shares @ grouped.scores).var()
    assert grouped.split_half(np.ones(600, bool), seed=0)["reliability"].mean() == pytest.approx(true_share, abs=0.08)


def test_no_score_under_the_minimum_of_words():
    reviews = frame([("a", "x", 5, 60, 1), ("a", "y", 5, 60, 1), ("b", "x", 5, 99, 0), (None, "x", 5, 500, 0)])
    table = reviewer_profiles(reviews, min_words=100, seed=0).table.set_index("user_id")
    assert table["words"].to_dict() == {"a": 120, "b": 99}
    assert table[FIRST]["a"] > 0.5
    assert table.loc["b"].drop(["words", "reviews"]).isna().all()


def test_a_venue_is_its_fans_each_once_with_all_their_reviews():
    reviews = frame([("a", "x", 5, 50, 3), ("a", "x", 5, 50, 3), ("a", "y", 2, 200, 0), ("b", "x", 4, 100, 9)])
    fans = find_fans(reviews, PersonalitySettings(), min_words=100)
    assert fans[["venue_id", "user_id", "words", FIRST]].to_numpy().tolist() == [["x", "a", 300, 1]]


def test_without_ids_the_fans_reviews_are_one_text():
    assert fan_mean(frame([(None, "x", 5, 300, 1), (None, "x", 5, 100, -1), (None, "x", 1, 100, 9)])) == 0.5
    assert fan_mean(frame([(None, "x", None, 300, 1), (None, "x", None, 100, -1)])) == 0.5


def test_recent_and_helpful_fans_can_count_more():
    reviews = frame([("a", "x", 5, 100, 1), ("b", "x", 5, 100, 0)])
    assert fan_mean(reviews, half_life_days=30, weigh_helpful=True) == 0.5
    reviews = reviews.assign(date=pd.to_datetime(["2024-01-31", "2024-01-01"]), helpful=[np.e - 1, 0])
    assert fan_mean(reviews) == 0.5
    assert fan_mean(reviews, half_life_days=30) == fan_mean(reviews, weigh_helpful=True) == pytest.approx(2 / 3)


def test_brand_traits():
    brand = pd.DataFrame(with_brand_traits(np.eye(9)), TRAITS, list(POLES)).iloc[:, 9:]
    assert brand["brand_sincerity"][["mbti_thinking", "big5_agreeableness"]].tolist() == [-0.5, 0.5]
    assert not brand.loc["mbti_intuition"].any()


@settings(max_examples=20, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "b", "c", None]),
            st.sampled_from("xy"),
            st.sampled_from([1, 5, None]),
            st.integers(1, 500),
            st.floats(-50, 50),
        ),
        max_size=12,
    )
)
def test_any_reviews_give_ordered_intervals_or_nothing(rows):
    reviews = frame(rows)
    fans = find_fans(reviews, PersonalitySettings(), min_words=100)
    assert congruence(reviews, fans, min_words=100).effect.empty
    assert other_guest_profiles(reviews, min_words=100, seed=0)[FIRST].between(0, 1).all()
    for profiles in (reviewer_profiles(reviews, min_words=100, seed=0), venue_profiles(fans, min_words=100, seed=0)):
        bounds = profiles.table[[f"{FIRST}_low", FIRST, f"{FIRST}_high"]].dropna(how="all").to_numpy()
        assert (np.diff(bounds, prepend=0, append=1) >= 0).all()


def match_effect(stars_for_match, seed):
    rng = np.random.default_rng(seed)
    guests, venues = rng.normal(size=(300, 9)), rng.normal(size=(30, 9))
    guest, venue = np.repeat(np.arange(300), 8), rng.integers(30, size=2400)
    liking = stars_for_match * (guests[guest] * venues[venue]).sum(axis=1) / 3 + rng.normal(size=2400)
    ratings = np.clip(np.round(4 + liking + venues[venue, 0] / 2 + rng.normal(0, 0.5, 300)[guest]), 1, 5)
    reviews = frame(list(zip(map(str, guest), map(str, venue), ratings, [50] * 2400, [0] * 2400, strict=True)))
    reviews[list(TRAITS)] = guests[guest] + rng.normal(size=(2400, 9))
    return congruence(reviews, find_fans(reviews, PersonalitySettings(), min_words=100), min_words=100).effect.iloc[0]


def test_congruence_is_found_only_where_it_is():
    assert match_effect(0.5, seed=0)["low"] > 0.1
    # A guest who counted among the venue's fans would make every one of these positive.
    none = pd.DataFrame([match_effect(0, seed) for seed in range(8)])
    assert abs(none["stars"].mean()) < 0.02
    assert ((none["low"] < 0) & (none["high"] > 0)).sum() >= 7


def test_pseudonyms_differ_and_hide_the_name():
    assert len({pseudonym(f"Ann {n}") for n in range(500)}) == 500
    assert "Ann" not in pseudonym("Ann")
