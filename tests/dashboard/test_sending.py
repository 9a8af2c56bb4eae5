"""The page, the deck and the digest. tests/insights/test_one_definition.py holds their figures to the pages'."""

import io
import re
import zipfile
from datetime import date

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx import Presentation
from rich.cells import cell_len

import engine
from dashboard.report.deck.canvas import BODY, Deck
from dashboard.report.deck.slides import deck
from dashboard.report.digest import digest
from dashboard.report.document import document
from dashboard.report.edition import Edition
from dashboard.report.periods import offered_periods, period_named
from dashboard.report.quotes import excerpt
from dashboard.wording.periods import stars_headline
from engine.analysis.sharing.choices import change_sharing
from engine.clock import Clock, clock
from engine.insights.restaurants.earlier import BEFORE, YEAR_EARLIER, earlier_periods
from engine.periods import Period
from sample_data import stories

NOW = Clock(date(2024, 1, 1), date(2026, 11, 18))
HOSTILE = "=1+1 <b>&amp;\x00\x0b\x1b\ufffe"


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("week", "12 Nov 2026 to 18 Nov 2026"),
        ("Quarter ", "19 Aug 2026 to 18 Nov 2026"),
        ("2025", "1 Jan 2025 to 31 Dec 2025"),
        ("2026-Q3", "1 Jul 2026 to 30 Sep 2026"),
        ("2026-11", "1 Nov 2026 to 18 Nov 2026"),
        ("2026-02-03..2026-02-09", "3 Feb 2026 to 9 Feb 2026"),
    ],
)
def test_a_period_is_read_from_its_name(name, dates):
    assert str(period_named(name, NOW)) == dates


@pytest.mark.parametrize(
    ("name", "message"),
    [("2026-13", "not a period"), ("", "not a period"), ("2019", "They run from"), ("2026-03-02..2026-03-01", "ends")],
)
def test_a_wrong_period_is_refused(name, message):
    with pytest.raises(engine.UserError, match=message):
        period_named(name, NOW)


def test_no_period_is_set_against_itself_or_twice_against_one():
    offered = offered_periods(NOW)
    assert list(offered)[-3:] == ["October 2026", "Q3 2026", "2025"]
    assert {name: str(each) for name, each in earlier_periods(offered["Q3 2026"]).items()} == {
        BEFORE: "1 Apr 2026 to 30 Jun 2026",
        YEAR_EARLIER: "1 Jul 2025 to 30 Sep 2025",
    }
    assert list(earlier_periods(offered["2025"])) == [YEAR_EARLIER]
    assert list(earlier_periods(NOW.last(months=18))) == [BEFORE]


def test_stars_are_called_unchanged_only_if_there_were_enough_to_tell(demo):
    def headline(venue, name):
        edition = Edition.of(demo, period=period_named(name, clock(demo)), venue_ids=(venue.venue_id,))
        return stars_headline(edition.totals, edition.earlier)

    assert re.fullmatch(r"Stars fell to [\d.]+, from [\d.]+ a year earlier", headline(stories.SLOW_VENUE, "year"))
    assert headline(stories.GLASS_VENUE, "year").endswith("with no clear change from a year earlier")
    assert re.fullmatch(r"Guests gave [\d.]+ stars in \d ratings?", headline(stories.GLASS_VENUE, "week"))


def test_a_quote_is_its_sentence_cut_around_the_mark():
    text = "We came at eight. The room was nice, but the soup was cold, which was a pity. Never again."
    start, stop = text.index("the soup"), text.index(", which")
    assert excerpt(text, start, stop, 100) == ("The room was nice, but ", "the soup was cold", ", which was a pity.")
    assert "".join(excerpt(text, start, stop, 42)) == "…nice, but the soup was cold, which was…"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("ab .!\n\x00漢", max_size=120), st.integers(0, 120), st.integers(0, 120), st.integers(10, 60))
def test_a_quote_keeps_its_width_and_is_one_printable_line(text, one, other, width):
    quote = "".join(excerpt(text, *sorted((min(one, len(text)), min(other, len(text)))), width))
    assert cell_len(quote) <= width + 1 and quote.isprintable()


def test_a_name_stays_text_in_a_slide_and_in_its_charts_workbook():
    slides = Deck(HOSTILE, [HOSTILE])
    slide = slides.slide(HOSTILE, HOSTILE)
    slide.bars(BODY, pd.DataFrame({HOSTILE: [0.125]}, [HOSTILE]), ["#000000"], number="0%")
    slide.table(BODY, {"Name": 1}, [[HOSTILE]])
    title, *_, chart, _ = Presentation(io.BytesIO(slides.saved())).slides[1].shapes
    assert title.text == chart.chart.plots[0].categories[0] == "=1+1 <b>&amp;"
    workbook = chart.chart.part.chart_workbook.xlsx_part.blob
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")
    assert pd.read_excel(io.BytesIO(workbook), engine="calamine").to_numpy().tolist() == [["=1+1 <b>&amp;", 0.12]]


def test_a_restaurants_page_names_no_other_and_nothing_after_its_period(demo):
    page = document(Edition.of(demo, period=Period(date(2025, 1, 1), date(2025, 12, 31))), ["v08"], summary=False)
    assert [name for name in demo.table("venues")["name"] if name in page] == [stories.NEGLECTING_VENUE.name]
    assert "Fix first: guests ignored or forgotten" in page
    assert "2026" not in page and "<script" not in page and page.count("<section") == 1


def test_the_deck_of_a_whole_city_tells_its_stories(demo):
    slides = Presentation(io.BytesIO(deck(Edition.of(demo)))).slides
    titles = " | ".join(slide.shapes.title.text for slide in slides)
    assert f"{stories.SLOW_VENUE.name} slipped, and {stories.FIXED_VENUE.name} improved" in titles
    assert f"fault the {stories.DISAPPOINTING_DISH}" in titles
    assert re.search(r"\d incidents not yet handled", titles)
    assert all(any(shape.has_chart or shape.has_table for shape in slide.shapes) for slide in list(slides)[1:-1])


def test_staff_names_and_notes_go_out_only_if_they_are_shared(demo_copy):
    venue_id = stories.WAITERS_VENUE.venue_id
    demo_copy.record_action(venue_id, "rude", "2026-06-01", f"Warned Kim {HOSTILE}")

    def sent():
        edition = Edition.of(demo_copy, period=Period(date(2026, 1, 1), date(2026, 12, 31)), venue_ids=(venue_id,))
        parts = zipfile.ZipFile(io.BytesIO(deck(edition)))
        slides = "".join(parts.read(name).decode() for name in parts.namelist() if name.endswith(".xml"))
        return document(edition, [venue_id], summary=False), slides, digest(edition)

    assert not [text for text in sent() if stories.WAITER in text or "Warned Kim" in text]
    change_sharing(demo_copy.root, staff_names=True, notes=True)
    page, slides, text = sent()
    assert all(stories.WAITER in each and "Warned Kim =1+1" in each for each in (page, slides, text))
    assert "<b>&amp;" not in page + slides and "\x1b" not in page + text


def test_the_digest_is_on_the_overview(demo, show):
    page = show(demo, "overview")
    page.session_state["report"] = True
    (forms,) = [each for each in page.run().segmented_control if each.label == "What"]
    page.session_state["report"] = True
    (text,) = forms.set_value("Digest").run().code
    assert f"- {stories.GLASS_VENUE.name}. Foreign object in food: “I did find a piece of broken glass" in text.value
