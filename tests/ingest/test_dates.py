"""Dates: their forms, their order, their precision."""

import os
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.ingest.read import read_reviews
from engine.ingest.values.date_piles import true_precision
from engine.ingest.values.dates import AmbiguousDates, parse_dates

EXPORTED = date(2024, 6, 15)


def dates_of(cells, *, files=None, order=None):
    files = pd.Series(files or ["a.csv"] * len(cells))
    exported = dict.fromkeys(files, EXPORTED)
    return parse_dates(pd.Series(list(cells), dtype="str"), files=files, export_dates=exported, order=order)


def days(cells, **options):
    return list(dates_of(cells, **options).values.dt.strftime("%Y-%m-%d"))


def test_every_form_and_its_precision():
    cases = {
        "2023-03-04T23:30:00-02:00": "2023-03-05 01:30 day",
        "2023-03-04 19:05:00 UTC": "2023-03-04 19:05 day",
        "2023/3/4 7:05 PM": "2023-03-04 19:05 day",
        "Sat, 04 Mar 2023 00:30:00 +0100": "2023-03-03 23:30 day",
        "1677956700": "2023-03-04 19:05 day",
        "1677956700000": "2023-03-04 19:05 day",
        "44989.5": "2023-03-04 12:00 day",
        **dict.fromkeys(["20230304", "2023年3月4日", "04.03.23", "4-Mar-23", "4. März 2023"], "2023-03-04 00:00 day"),
        **dict.fromkeys(["Dined on March 4th, 2023", "Escrita el 4 de marzo de 2023"], "2023-03-04 00:00 day"),
        **dict.fromkeys(["2023-03", "Date of visit: March 2023", "Mar-23", "03/2023"], "2023-03-01 00:00 month"),
        "2023": "2023-01-01 00:00 year",
        **dict.fromkeys(["7 hours ago", "today"], "2024-06-15 00:00 day"),
        **dict.fromkeys(["Dined 2 days ago", "vor 2 Tagen", "2天前"], "2024-06-13 00:00 day"),
        **dict.fromkeys(["Edited a week ago", "hace una semana"], "2024-06-08 00:00 week"),
        "3 months ago on Google": "2024-03-15 00:00 month",
        "il y a 2 ans": "2022-06-15 00:00 year",
        "December 24": "2023-12-24 00:00 day",
    }
    dates = dates_of(cases)
    assert dict(zip(cases, dates.values.dt.strftime("%Y-%m-%d %H:%M ") + dates.precision, strict=True)) == cases


def test_what_is_no_date_is_null():
    cells = ["17:42.8", "soon", "5", "2023-02-30", "0001-01-01", "1970-01-01", "31/31/2024", "9999 years ago", None]
    assert dates_of(cells).values.isna().all()


@settings(max_examples=10, deadline=None, derandomize=True)
@given(
    st.lists(st.dates(date(1995, 1, 1), date(2024, 12, 31)), max_size=8),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%m-%d-%Y %H:%M", "%d.%m.%Y", "%b %d, %Y", "%A %d %B %Y", "%Y/%m/%d"]),
)
def test_dates_survive_any_format_once_one_settles_the_order(some, form):
    some = [*some, date(2024, 3, 25)]
    assert days([day.strftime(form) for day in some]) == [day.isoformat() for day in some]


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.text("0123456789-/.: TZe+mar", max_size=22), min_size=1, max_size=30))
def test_no_cell_breaks_the_parser(cells):
    assert dates_of(cells, order="day-first").values.dropna().between("1990", "2100").all()


def test_an_open_order_is_asked_for_with_the_option_named():
    with pytest.raises(AmbiguousDates, match=r"03/04/2024.*3 April 2024 or 4 March 2024.*--date-order day-first"):
        dates_of(["05/05/2024", "03/04/2024"])
    assert days(["03/04/2024"], order="month-first") == ["2024-03-04"]
    assert days(["05/05/2024"]) == ["2024-05-05"]


def test_the_dates_themselves_outrank_the_option():
    assert days(["03/04/2024", "25/04/2024"], order="month-first") == ["2024-04-03", "2024-04-25"]


def test_dashes_and_two_digits_may_start_with_the_year():
    with pytest.raises(AmbiguousDates, match="year-first"):
        dates_of(["19-05-12"])
    assert days(["19-05-12"], order="year-first") == ["2019-05-12"]


def test_files_that_contradict_each_other_are_decided_one_by_one():
    cells = ["25/04/2024", "03/04/2024", "04/25/2024", "03/04/2024"]
    assert days(cells, files=["uk", "uk", "us", "us"]) == ["2024-04-25", "2024-04-03", "2024-04-25", "2024-03-04"]
    with pytest.raises(AmbiguousDates):
        dates_of(cells)


@pytest.mark.parametrize(
    ("name", "scraped", "options", "expected"),
    [
        ("reviews.csv", "", {}, date(2024, 2, 10)),
        ("reviews_2024-03-10.csv", "", {}, date(2024, 3, 10)),
        ("reviews_2024-03-10.csv", "2024-04-10T09:00:00Z", {}, date(2024, 4, 10)),
        ("reviews_2024-03-10.csv", "2024-04-10T09:00:00Z", {"export_date": "2024-05-10"}, date(2024, 5, 10)),
    ],
)
def test_where_the_export_date_comes_from(save, name, scraped, options, expected):
    path = save(name, f"stars,date,scraped_at\n5,2 days ago,{scraped}\n")
    os.utime(path, (datetime(2024, 2, 10, 12).timestamp(),) * 2)
    dataset = read_reviews(path, **options)
    assert (dataset.report.export_date, dataset.report.relative_dates) == (expected, 1)
    assert dataset.reviews["date"][0].date() == expected.replace(day=8)


def scraped_dates(n=400):
    """Dates as a scraper computes them over three days, and the precision of each."""
    random = np.random.default_rng(0)
    units = random.choice(["day", "week", "month", "year"], n)
    most = {"day": 3, "week": 3, "month": 11, "year": 5}
    ages = [pd.DateOffset(**{f"{unit}s": int(random.integers(1, most[unit] + 1))}) for unit in units]
    return pd.Series([pd.Timestamp(2021, 10, random.integers(7, 10)) - age for age in ages]), pd.Series(units)


def test_computed_dates_get_the_precision_of_their_words(read):
    dates, units = scraped_dates()
    dataset = read(pd.DataFrame({"rating": 4, "date": dates}).to_csv(index=False))
    rough = units.isin(["month", "year"])
    assert list(dataset.reviews["date_precision"][rough]) == list(units[rough])
    assert "pile up" in dataset.report.notes[0]


@pytest.mark.parametrize("days", [pd.date_range("2019", "2024"), pd.date_range("2019", "2024", freq="W-SAT")])
def test_real_dates_are_left_alone(days):
    assert true_precision(pd.Series(np.random.default_rng(0).choice(days, 60))) is None


def test_firsts_of_the_month_are_months():
    assert set(true_precision(pd.Series(pd.date_range("2020", periods=40, freq="MS")))) == {"month"}
