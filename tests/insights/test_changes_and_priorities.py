from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, false_discovery_control

import engine
from engine.clock import clock
from engine.insights.chance import discoveries, p_values
from engine.insights.dishes.mentions import Selection
from engine.insights.findings import findings
from engine.insights.restaurants import ratings
from engine.insights.restaurants.changes import changes, latest_changes
from engine.insights.restaurants.venues import find_venue
from engine.insights.reviews import search as reviews
from engine.insights.scope import ALL
from engine.insights.shrinkage import shrink
from engine.periods import Period
from sample_data import stories

seeded = settings(derandomize=True, deadline=None)


def test_the_demos_stories_are_its_first_five_findings(demo):
    assert [(each.kind, each.venue_id or each.dish) for each in findings(demo)[:5]] == [
        ("incident", stories.ALLERGY_VENUE.venue_id),
        ("drop", stories.SLOW_VENUE.venue_id),
        ("dish", stories.DISAPPOINTING_DISH),
        ("rise", stories.FIXED_VENUE.venue_id),
        ("fakes", None),
    ]


@pytest.mark.parametrize("only", [engine.Filter(), engine.Filter(cuisines=("Seafood",))])
def test_a_limit_gives_the_first_findings(demo, only):
    analysis = engine.open_analysis(demo.root, only)
    headlines = [finding.headline for finding in findings(analysis)]
    for limit in (1, 3, 5):
        assert [finding.headline for finding in findings(analysis, limit)] == headlines[:limit]


def test_findings_about_a_venue_are_about_the_analysts_own(demo_copy):
    demo_copy.edits.set("group", "My restaurants", [stories.FIXED_VENUE.venue_id, "v07"])
    assert {each.venue_id for each in findings(demo_copy)} <= {None, stories.FIXED_VENUE.venue_id, "v07"}


def test_one_restaurant_gets_its_slow_slide_its_strength_and_quotes_that_agree(analyse):
    dates = pd.date_range("2022-01-01", "2025-12-31", periods=120)
    unhappy = (dates.year >= 2024) & (np.arange(120) % 3 > 0)
    texts = np.where(unhappy, "The waiter was horribly rude.", "The food was delicious.")
    table = pd.DataFrame({"date": dates.date, "rating": np.where(unhappy, 1, 5), "text": texts})
    analysis = analyse(table, skip=("food", "topics", "personality"))
    assert changes(analysis, clock(analysis).compare()).moves.empty
    found = {finding.kind: finding for finding in findings(analysis)}
    assert "1 Jan 2024 to 31 Dec 2025" in found["drop"].evidence and "Rude staff" in found["drop"].evidence
    assert found["praise"].headline == "It is loved for: good food"
    assert unhappy[found["drop"].quotes["row"]].tolist() == [True]
    rows = [row for finding in found.values() for row in finding.quotes["row"]]
    assert len(rows) == len(set(rows))


def test_each_move_names_its_point(demo):
    moves = latest_changes(demo).moves.set_index("venue_id")
    assert moves.loc[stories.SLOW_VENUE.venue_id, ["worse", "point"]].tolist() == [True, "wait_food"]
    around_the_fix = changes(demo, clock(demo).compare(12, stories.FIXED_ON)).moves.set_index("venue_id")
    assert around_the_fix.loc[stories.FIXED_VENUE.venue_id, ["worse", "point"]].tolist() == [False, "noisy"]
    assert len(moves) <= 4


def test_searching_by_words_theme_dish_stars_and_date(demo):
    search = reviews.Search(
        words="the LOBSTER",
        dish=Selection(dish="lobster ravioli"),
        tone=-1,
        stars=(1, 2),
        scope=ALL.during(Period(date(2026, 1, 1), date.max, literal=True)),
    )
    marks = reviews.find(demo, search, limit=1000)
    found = reviews.quoted(demo, marks["row"].unique().tolist())
    assert len(found) == reviews.count_found(demo, search)[0] > 0
    assert found["text"].str.contains("lobster", case=False).all()
    assert (found["rating"].max(), found["date"].min().year) == (2, 2026)
    assert reviews.count_found(demo, reviews.Search(words="\"%' OR 1=1 --(["))[0] == 0


def test_a_venue_is_found_by_id_or_name(demo):
    assert find_venue(demo, "the salt loft ") == find_venue(demo, "v01") == "v01"
    with pytest.raises(engine.UserError, match="closest are: The Salt Loft"):
        find_venue(demo, "Salt Lofts")


def unchanging(n_venues, each, seed):
    """Skewed ratings, as real ones are, that have nothing to do with their dates."""
    random = np.random.default_rng(seed)
    n = n_venues * each
    return pd.DataFrame(
        {
            "restaurant": np.repeat([f"Place {number}" for number in range(n_venues)], each),
            "review_id": np.arange(n),
            "stars": random.choice([1, 2, 3, 4, 5], n, p=[0.07, 0.03, 0.06, 0.17, 0.67]),
            "date": pd.Timestamp("2026-12-31") - pd.to_timedelta(random.integers(0, 730, n), "D"),
        }
    )


def test_chance_alone_raises_almost_no_alert(analyse):
    runs = [latest_changes(analyse(unchanging(400, 30, seed), folder=f"a{seed}")) for seed in range(8)]
    assert min(len(run.compared) for run in runs) > 380
    assert sum(len(run.moves) for run in runs) <= 1


def test_a_bad_week_is_set_against_the_year_before_and_a_thin_one_is_only_watched(analyse):
    week = pd.DataFrame(
        {"restaurant": ["Place 0"] * 9 + ["Place 1"] * 3, "stars": 1, "date": pd.Timestamp("2026-12-30")}
    )
    usual = unchanging(3, 120, 0).query("date < '2026-12-25'")
    analysis = analyse(pd.concat([usual, week], ignore_index=True).assign(review_id=lambda frame: frame.index))
    periods = clock(analysis).compare(days=7)
    assert str(periods) == "24 Dec 2026 to 30 Dec 2026, against 24 Dec 2025 to 23 Dec 2026"
    found = changes(analysis, periods)
    assert [each["venue_id"].tolist() for each in (found.moves, found.watch)] == [
        [find_venue(analysis, f"Place {n}")] for n in (0, 1)
    ]


def test_dates_known_only_to_the_year_raise_no_alert_about_months(analyse):
    old = pd.DataFrame({"stars": 5, "date": ["a year ago", "2 years ago"] * 40})
    new = pd.DataFrame({"stars": 1, "date": [f"{months} months ago" for months in range(2, 11)] * 12 + ["a day ago"]})
    analysis = analyse(pd.concat([old, new], ignore_index=True).reset_index(names="review_id"))
    assert ratings.time_grain(analysis) == "year"
    assert [len(changes(analysis, clock(analysis).compare(months)).moves) for months in (3, 6, 12)] == [0, 0, 1]


@seeded
@given(st.lists(st.integers(1, 200), min_size=4, max_size=4))
def test_p_values_of_shares_are_the_g_test(counts):
    a, b, c, d = (pd.Series([count]) for count in counts)
    expected = chi2_contingency(np.reshape(counts, (2, 2)), correction=False, lambda_="log-likelihood").pvalue
    assert p_values(a + b, a / (a + b), c + d, c / (c + d))[0] == pytest.approx(expected, abs=1e-5)


@seeded
@given(st.lists(st.floats(0, 1).map(lambda p: p**4), min_size=1, max_size=30))
def test_discoveries_are_benjamini_hochbergs(p):
    assert discoveries(pd.Series(p), 0.0513).tolist() == (false_discovery_control(p) <= 0.0513).tolist()


@seeded
@given(st.lists(st.lists(st.integers(1, 5), min_size=1, max_size=9), min_size=1, max_size=8))
def test_a_shrunk_mean_lies_between_its_own_and_the_overall_one(groups):
    values = pd.Series(groups).explode().astype(float)
    n, mean, variance = (values.groupby(level=0).agg(name) for name in ("count", "mean", "var"))
    estimate = shrink(n, mean, variance)["estimate"]
    assert estimate.notna().all()
    assert ((estimate - mean) * (estimate - values.mean()) <= 1e-9).all()
