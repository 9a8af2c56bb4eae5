"""CB, User-CF, HR and Time-HR against a case worked by hand, and against the formulas written as plain loops."""

from dataclasses import replace
from datetime import date
from math import exp, sqrt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from engine.errors import UserError
from engine.evaluation.sentiment_study import f1, study
from engine.recommenders.models.sentiment_hybrid import neighbours
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings
from engine.recommenders.registry import MODELS, RecommenderSettings, models_for
from engine.recommenders.tags import dish_tags
from engine.recommenders.visits import UNKNOWN, Tastes, Visits

FOUR = ["cb", "user_cf", "hr", "time_hr"]
ANN, BOB, CAT, DAN = range(4)
A, B, C, X = range(4)


def visits_of(reviews, tags):
    """`reviews` holds (guest, venue, sentiment, year), oldest first, and has no stars."""
    users, venues, scores, years = (np.array(column) for column in zip(*reviews, strict=True))
    return Visits(
        users=users,
        venues=venues,
        ratings=np.full(len(users), np.nan),
        n_users=users.max() + 1,
        venue_facts=pd.DataFrame({"tags": tags}),
        signals={"tone": pd.DataFrame({"overall": scores.astype(float)})},
        dates=np.array([f"{year}-06-01" for year in years], "datetime64[s]"),
    )


def fit(name, visits, **options):
    return MODELS[name].model.fit(visits, RecommenderSettings(sentiment_hybrid=options), seed=0)


def forecast(name, visits, user=ANN, venue=X, **options):
    return fit(name, visits, **options).sentiment(np.array([user]), np.array([venue]))[0]


# What will Ann make of X? Less each guest's own mean, the scores of A, B and C are:
#   Ann (mean 2): 2, 0, -2      Bob (mean 3): 2, 0, -2      Cat (mean 0): 1, -, 0      Dan (mean 1): -3, -, 3
SMALL = visits_of(
    [
        *[(ANN, A, 4, 2020), (ANN, B, 2, 2020), (ANN, C, 0, 2020)],
        *[(BOB, A, 5, 2020), (BOB, B, 3, 2020), (BOB, C, 1, 2020), (BOB, X, 3, 2021)],
        *[(DAN, A, -2, 2020), (DAN, C, 4, 2020), (DAN, X, 1, 2022)],
        *[(CAT, A, 1, 2020), (CAT, C, 0, 2020), (CAT, X, -1, 2023)],
    ],
    tags=["tea|organic", "tea", "rice", "tea|organic"],
)
T1 = (1 * 4 + 2 / sqrt(2) + 0 * 0) / (1 + 1 / sqrt(2) + 0)  # X's cosines with A, B and C are 1, 1/sqrt(2) and 0
BOB_SIM = (4 + 0 + 4) / sqrt(8 * 8)
CAT_SIM = (2 + 0) / sqrt(8 * 1)  # Dan's is -1, so he is no neighbour
T2 = (3 * BOB_SIM - 1 * CAT_SIM) / (BOB_SIM + CAT_SIM)
T2_TIMED = (3 * exp(-2) * BOB_SIM - 1 * exp(0) * CAT_SIM) / (exp(-2) * BOB_SIM + exp(0) * CAT_SIM)


@pytest.mark.parametrize(
    ("name", "formula", "value"),
    [
        ("cb", T1, 3.172),
        ("user_cf", T2, 1.343),
        ("hr", 0.7 * T1 + 0.3 * T2, 2.623),
        ("time_hr", 0.7 * T1 + 0.3 * T2_TIMED, 2.113),
    ],
)
def test_the_case_worked_by_hand(name, formula, value):
    assert formula == pytest.approx(value, abs=5e-4)
    assert forecast(name, SMALL) == pytest.approx(formula, abs=1e-5)
    assert fit(name, SMALL).score(np.array([ANN]))[0, X] == pytest.approx(formula, abs=1e-5)


def test_k_and_w_are_settings():
    assert forecast("user_cf", SMALL, neighbours=1) == pytest.approx(3)  # Bob alone
    assert forecast("hr", SMALL, content_weight=0.25) == pytest.approx(0.25 * T1 + 0.75 * T2, abs=1e-5)


def test_reviews_after_now_count_as_new_and_a_later_now_cancels_out():
    assert forecast("time_hr", SMALL, content_weight=0, now=date(2021, 1, 1)) == pytest.approx(T2, abs=1e-5)
    assert forecast("time_hr", SMALL, content_weight=0, now=date(2040, 1, 1)) == pytest.approx(T2_TIMED, abs=1e-5)


@pytest.mark.parametrize("dates", [None, np.full(len(SMALL), "NaT", "datetime64[s]")])
def test_without_dates_time_hr_is_hr(dates):
    assert forecast("time_hr", replace(SMALL, dates=dates)) == forecast("hr", SMALL)


def test_a_second_review_of_a_venue_replaces_the_first():
    again = visits_of([(ANN, A, -5, 2020), (ANN, A, 4, 2021)], tags=["tea"] * 4)
    assert forecast("cb", again) == pytest.approx(4)


def plain_user_cf(table, user, venue, similarity, k):
    """T2 from a guest-by-venue table with NaN for no review; None where no neighbour reviewed the venue."""
    seen, votes = ~np.isnan(table), []
    for other in np.flatnonzero(seen[:, venue] & (seen.sum(axis=1) > 1) & seen[user].any()):
        both = seen[user] & seen[other]
        ours, theirs = np.nan_to_num(table[user]), np.nan_to_num(table[other])
        if similarity == "pearson":
            ours, theirs = ((table[each] - np.nanmean(table[each]))[both] * (both.sum() > 1) for each in (user, other))
        value = ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) or 1)
        value = round(both.sum() / (seen[user] | seen[other]).sum() if similarity == "jaccard" else value, 6)
        if value > 0 and other != user:
            votes.append((-value, other))
    nearest = sorted(votes)[:k]
    return sum(w * table[other, venue] for w, other in nearest) / sum(w for w, _ in nearest) if nearest else None


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.sampled_from(["pearson", "cosine", "jaccard"]), st.integers(1, 4))
def test_the_sparse_search_agrees_with_plain_loops(seed, similarity, k):
    rng = np.random.default_rng(seed)
    table = np.where(rng.random((9, 6)) < 0.6, rng.integers(-2, 6, (9, 6)), np.nan)
    table[-1, 0] = 0
    visits = visits_of([(u, v, table[u, v], 2020) for u, v in np.argwhere(~np.isnan(table))], tags=[None] * 6)
    model = fit("user_cf", visits, similarity=similarity, neighbours=k)
    users, venues = np.indices(table.shape).reshape(2, -1)
    expected = [plain_user_cf(table, u, v, similarity, k) for u, v in zip(users, venues, strict=True)]
    expected = [model.scores.of_venue[v] if value is None else value for v, value in zip(venues, expected, strict=True)]
    np.testing.assert_allclose(model.sentiment(users, venues), expected, atol=1e-4)
    np.testing.assert_allclose(model.score(np.arange(9)).ravel(), expected, atol=1e-4)


@pytest.fixture(scope="module")
def fickle():
    """Venues that turn from good to bad, or back, every three years. Guests all agree."""
    rng = np.random.default_rng(0)
    reviews = [(user, venue, rng.integers(2015, 2021)) for user in range(120) for venue in rng.permutation(12)[:8]]
    felt = [(u, v, 4 * (-1) ** (v + (year > 2017)) + rng.normal(0, 0.3), year) for u, v, year in reviews]
    recent = [review for review in felt if review[3] > 2017 or rng.random() < 0.4]
    return visits_of(sorted(recent, key=lambda review: review[3]), tags=["tea"] * 12)


def test_the_size_of_a_block_changes_nothing(fickle, monkeypatch):
    users = np.array([5, UNKNOWN, 3, 5, 100, 7])
    whole = fit("time_hr", fickle).score(users), fit("time_hr", fickle).sentiment(users, np.arange(-1, 5))
    monkeypatch.setattr(neighbours, "GUESTS_AT_ONCE", 2)
    np.testing.assert_array_equal(fit("time_hr", fickle).score(users), whole[0])
    np.testing.assert_array_equal(fit("time_hr", fickle).sentiment(users, np.arange(-1, 5)), whole[1])


def test_a_fitted_decay_is_short_where_venues_change(fickle):
    table, curves = study(fickle, SentimentHybridSettings(decay="fitted", content_weight=0, neighbours=5), seed=0)
    table = table.set_index("model")
    assert table.loc["time_hr", "half_life"] <= 1
    assert table.loc["time_hr", "mae"] < 0.9 * table.loc["hr", "mae"]
    assert 5 in curves.query("setting == 'neighbours'")["value"].to_numpy()
    assert curves.query("setting == 'content_weight' and value == 1")["mae"].nunique() == 1  # both are CB there


def test_f1():
    assert f1(np.array([1, 1, 1, 0], bool), np.array([1, 0, 0, 1], bool)) == pytest.approx(2 / 5)


def test_sentiment_is_mapped_to_the_training_stars(fickle):
    rated = replace(fickle, ratings=np.where(fickle.signals["tone"]["overall"] > 0, 5.0, 2.0))
    model, pairs = fit("user_cf", rated), (np.arange(12), np.arange(12))
    stars, sentiment = model.predict(*pairs), model.sentiment(*pairs)
    assert stars.min() >= 2 and stars.max() <= 5
    assert np.corrcoef(stars, sentiment)[0, 1] > 0.99


def test_they_need_text_but_no_stars():
    assert set(FOUR) <= set(models_for(SMALL, RecommenderSettings()))
    assert not set(FOUR) & set(models_for(replace(SMALL, signals={}), RecommenderSettings()))
    with pytest.raises(UserError, match="no ratings"):
        fit("hr", SMALL).predict(np.array([ANN]), np.array([X]))


def test_a_dish_that_reviews_keep_naming_becomes_a_tag():
    named = np.column_stack([np.isin(SMALL.venues, [A, X]), np.arange(len(SMALL)) == 1]).astype(float)
    visits = replace(
        SMALL, tastes=Tastes(("pho", "pie"), sparse.csr_array(named)), venue_facts=pd.DataFrame(index=range(4))
    )
    assert dish_tags(visits).to_dict() == {A: "dish:pho", X: "dish:pho"}
    assert forecast("cb", visits) == pytest.approx(4)  # Ann's score of A
