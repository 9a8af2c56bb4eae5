from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.clock import clock, inactive, last_usual
from engine.insights.choices import choices
from engine.insights.scope import ALL, Scope, of_cuisine
from engine.periods import Period

seeded = settings(derandomize=True, deadline=None)


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """Open has a review a week to the end of 2025, Early to September 2025, Shut to 2021. One date is mistyped."""
    folder = tmp_path_factory.mktemp("clock")
    ends = {"Open": "2025-12-31", "Early": "2025-09-30", "Shut": "2021-06-30"}
    weeks = [
        pd.DataFrame({"restaurant": name, "date": pd.date_range(end=end, periods=150, freq="7D")})
        for name, end in ends.items()
    ]
    reviews = pd.concat([*weeks, pd.DataFrame({"restaurant": ["Shut"], "date": [pd.Timestamp("2062-06-01")]})])
    reviews.assign(stars=4, review_id=range(len(reviews))).to_csv(folder / "reviews.csv", index=False)
    venues = pd.DataFrame({"name": list(ends), "cuisine": ["Bar, British", "Turkish", "British"]})
    venues.to_csv(folder / "venues.csv", index=False)
    return engine.analyze(engine.read_reviews([folder / "reviews.csv"], venues=folder / "venues.csv"), folder / "out")


def count(analysis, scope=ALL):
    return scope.query(analysis, "WITH all_rows AS (FROM kept) SELECT count(*) FROM all_rows").iloc[0, 0]


def ids(analysis, *names):
    return tuple(analysis.table("venues").set_index("name")["venue_id"][list(names)])


def test_today_is_the_latest_date_that_is_no_stray_whatever_the_filter(town):
    for only in (engine.Filter(), engine.Filter(cuisines=("Turkish",)), engine.Filter(last_day="2020-01-01")):
        assert clock(engine.open_analysis(town.root, only)).today == date(2025, 12, 31)
    assert str(clock(town).compare()) == "1 Jan 2025 to 31 Dec 2025, against 1 Jan 2024 to 31 Dec 2024"


def test_a_date_filter_cuts_periods_short_and_never_shifts_them(town):
    cut = clock(engine.open_analysis(town.root, engine.Filter(first_day="2024-07-01", last_day="2025-03-31")))
    assert str(cut.compare()) == "1 Jan 2025 to 31 Mar 2025, against 1 Jul 2024 to 31 Dec 2024"
    assert (str(cut.recent), cut.compare(3)) == ("1 Jul 2024 to 31 Mar 2025", None)


def test_a_restaurant_without_a_review_for_a_year_is_inactive_despite_a_stray(town):
    assert tuple(inactive(town)) == ids(town, "Shut")


def test_a_scope_narrows_to_restaurants_and_a_period(town):
    own = Scope(ids(town, "Open"), clock(town).recent)
    assert [count(town, scope) for scope in (ALL, own, own.rest, own.everywhere, ALL.rest)] == [451, 53, 39, 92, 0]
    assert own.rest.rest == own


def test_the_filter_sees_every_cuisine_of_a_restaurant(town):
    assert choices(town).cuisines == ["British", "Bar", "Turkish"]
    assert count(engine.open_analysis(town.root, engine.Filter(cuisines=("british",)))) == 301
    assert set(of_cuisine(town, "British").venue_ids) == set(ids(town, "Open", "Shut"))


def test_a_filter_takes_a_day_as_text_and_one_value_without_a_tuple():
    expected = engine.Filter(first_day=date(2019, 1, 1), cuisines=("Thai",))
    assert engine.Filter(first_day="2019-01-01", cuisines="Thai") == expected
    assert engine.Filter(first_day=datetime(2019, 1, 1, 12), cuisines=["Thai"]) == expected
    with pytest.raises(engine.UserError, match="is not a date"):
        engine.Filter(last_day="01/02/2019")


@pytest.mark.parametrize(
    ("usual", "later", "today"),
    [
        (range(400), [440], 440),  # a quiet spell
        (range(400), [765], 399),  # the wrong year
        (range(400), [765, 14000], 399),
        (range(400), range(600, 610), 609),  # an export after a pause
        (range(400), range(14000, 14020), 399),  # a misread century
        (range(0, 2000, 100), [2300], 2300),  # a place that is seldom reviewed
        ([0], [9000], 9000),
    ],
)
def test_strays(usual, later, today):
    days = np.array([*usual, *later])
    assert days[last_usual(days, np.ones(len(days), int))] == today


@seeded
@given(st.dates(date(2000, 1, 1), date(2030, 1, 1)), st.integers(0, 24), st.integers(1, 90))
def test_the_previous_period_adjoins_and_is_about_as_long(last, months, days):
    period = Period.ending(last, months=months, days=0 if months else days)
    assert period.previous.last + timedelta(1) == period.first
    assert abs(period.previous.days - period.days) <= 4
