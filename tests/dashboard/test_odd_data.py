"""Every page, and every tab of it, on valid data of an unusual shape."""

import re

import pandas as pd
import pytest

from dashboard.cache import CachedAnalysis
from dashboard.report.deck.slides import deck
from dashboard.report.digest import digest
from dashboard.report.document import default_venues, document
from dashboard.report.edition import Edition
from dashboard.report.workbook import workbook
from dashboard.shell import read_ahead
from dashboard.shell.navigation import VIEWS
from engine.ingest.venue_keys import UNNAMED
from sample_data import city

REVIEWS, VENUES = city.generate(scale=0.05)
HUGE = REVIEWS[60:61].assign(text=" ".join(REVIEWS["text"].dropna())[:45_000])
# Names that the analysis' own tables use.
CLASHING = (
    "row added split trains words score sentiment theme label topic topic_1 dish start stop persona share reviews"
)

ODD = {
    "one review": REVIEWS[:1],
    "one venue, no reviewers": REVIEWS.query("venue_id == 'v01'")[["rating", "text", "date"]],
    "all five stars": REVIEWS.assign(rating=5),
    "no text": REVIEWS.drop(columns="text"),
    "no ratings": REVIEWS[["user_id", "venue_id", "text", "date"]],
    "no dates, and clashing columns": REVIEWS.drop(columns="date").assign(**dict.fromkeys(CLASHING.split(), "x")),
    "only emoji": REVIEWS[:60].assign(text="👍🍕"),
    "one guest at one venue, with one huge review": pd.concat([REVIEWS[:60], HUGE]).assign(
        user_id="u1", user_name="Sam", venue_id="v01"
    ),
}


def visit_everything(analysis, show):
    for view in VIEWS:
        page = show(analysis, view.name)
        labels = [tab.label for tab in page.tabs]
        for each in (page, *(show(analysis, view.name, tab=label) for label in labels[1:])):
            assert not each.error, (view.name, each.error[0].value)


@pytest.mark.parametrize("shape", ODD)
def test_no_stage_fails_and_no_page_breaks(shape, analyse, briefly, show, monkeypatch):
    reviews = ODD[shape]
    venues = (
        VENUES.assign(**dict.fromkeys(["reviews", "rating", "date", "label"], 1)) if "venue_id" in reviews else None
    )
    analysis = analyse(reviews, venues, recommenders=briefly)
    assert not {stage: record.reason for stage, record in analysis.records.items() if record.state == "failed"}
    visit_everything(analysis, show)
    monkeypatch.setattr(read_ahead, "_latest", job := (analysis, ""))
    read_ahead._read_all(read_ahead.Ahead(CachedAnalysis(analysis.root), job))
    edition = Edition.of(analysis)
    sent = document(edition, default_venues(analysis)) + digest(edition)
    assert "</html>" in sent and not re.search(r"\b(nan|None|NaT)\b", sent)
    assert workbook(edition).startswith(b"PK") and deck(edition).startswith(b"PK")


def test_an_only_restaurant_is_neither_chosen_nor_compared(analyse, show):
    analysis = analyse(ODD["one venue, no reviewers"], None)
    for view in ("dishes", "topics", "reviews"):
        page = show(analysis, view)
        assert "By restaurant" not in [tab.label for tab in page.tabs]
        assert "Restaurant" not in [box.label for box in page.selectbox]
    quotes = "".join(each.proto.body for each in page.get("html"))
    assert "★" in quotes and UNNAMED not in quotes


def test_every_page_of_the_demo(demo, show):
    visit_everything(demo, show)


@pytest.mark.parametrize(
    "query",
    [{"period": "Last 3 months", "cuisine": "French"}, {"cuisine": "French", "price": "1"}],
    ids=["few", "none"],
)
def test_filters_that_leave_little(demo, show, query):
    for view in VIEWS:
        if view.filtered:
            page = show(demo, view.name, **query)
            assert any("Filtered" in text.value for text in page.markdown)


def test_a_page_whose_stage_could_not_run_says_what_the_file_lacks(analyse, show):
    analysis = analyse(ODD["no text"][["venue_id", "rating"]].reset_index(names="review_id"))
    assert "no review text" in show(analysis, "topics").info[0].value
    assert "reviewer" in show(analysis, "recommenders").info[0].value
