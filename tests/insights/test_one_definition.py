"""One label means one figure: on the page, in its evidence, and in all that is sent."""

import html
import io
import re
import shutil
from datetime import date

import pandas as pd
import pytest
from pptx import Presentation

import engine
from dashboard.report.deck.slides import deck
from dashboard.report.digest import digest
from dashboard.report.document import document
from dashboard.report.edition import Edition
from dashboard.report.workbook import workbook
from dashboard.widgets import evidence
from engine.insights.reviews.search import count_found
from engine.periods import Period
from engine.venue_groups import GROUP, OWN_GROUP
from sample_data import stories

SLOW, FIXED, DISH_VENUE = stories.SLOW_VENUE, stories.FIXED_VENUE, stories.DISAPPOINTING_VENUE
MINE = [SLOW.venue_id, FIXED.venue_id, DISH_VENUE.venue_id]
YEAR = "1 Jan 2026 to 31 Dec 2026"


@pytest.fixture(scope="module")
def owned(demo, tmp_path_factory):
    analysis = engine.open_analysis(shutil.copytree(demo.root, tmp_path_factory.mktemp("owned") / "owned"))
    analysis.edits.set(GROUP, OWN_GROUP, MINE)
    analysis.record_action(FIXED.venue_id, stories.FIXED_POINT, stories.FIXED_ON)
    return analysis


@pytest.fixture(scope="module")
def report(owned):
    """The text of the summary, and of The Salt Loft's page."""
    sections = re.findall(r"<section[^>]*>(.*?)</section>", document(Edition.of(owned), [SLOW.venue_id]), re.DOTALL)
    return [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", section)).split()) for section in sections]


@pytest.fixture(scope="module")
def sheets(owned):
    return pd.read_excel(io.BytesIO(workbook(Edition.of(owned))), sheet_name=None, engine="calamine")


@pytest.fixture(scope="module")
def reviews(owned):
    """The right values are counted from these, without the code under test."""
    return owned.table("kept")


@pytest.fixture
def charts(monkeypatch):
    """By its alternative text, each clickable chart that was drawn, and the evidence behind its traces."""
    drawn, clickable = {}, evidence.clickable

    def record(figure, alt, *behind):
        drawn[alt] = figure, behind
        clickable(figure, alt, *behind)

    monkeypatch.setattr(evidence, "clickable", record)
    return drawn


def text_of(page):
    shown = (*page.markdown, *page.subheader, *page.caption)
    return " ".join(element.value for element in shown).replace("\\", "").replace("\u2060", "")


def in_order(page):
    return " ".join(element.value for element in page.main if element.type in ("markdown", "caption"))


def opened(analysis, behind):
    return [count_found(analysis, each.search)[0] for each in behind]


def test_the_overview_the_report_and_the_workbook_are_about_my_restaurants(owned, show, report, sheets, reviews):
    mine = reviews["venue_id"].isin(MINE)
    n, stars, market = mine.sum(), reviews["rating"][mine].mean(), reviews["rating"][~mine].mean()
    page = show(owned, "overview")
    cards = {card.label: (card.value, card.delta) for card in page.metric}
    assert (cards["Reviews"][0], cards["Average stars"]) == (f"{n:,}", (f"{stars:.2f}", f"Market: {market:.2f}"))
    assert f"Over all dates: {n:,} reviews, {stars:.2f} stars" in report[0]
    assert sheets["Restaurants"].query("Mine")["Reviews"].sum() == n
    assert f"{len(reviews):,} reviews of 80 restaurants" in [caption.value for caption in page.sidebar.caption]
    assert len(reviews) < owned.manifest.n_reviews
    for finding, proof in sheets["Findings"].head(5).to_numpy():
        assert f"{finding} {proof}" in report[0]
        assert finding in text_of(page) and proof in text_of(page)


def test_a_restaurants_figures_agree_everywhere(owned, show, charts, report, sheets, reviews):
    page = show(owned, "venue", venue=SLOW.venue_id)
    here = reviews[reviews["venue_id"] == SLOW.venue_id]
    row = sheets["Restaurants"].set_index("Restaurant").loc[SLOW.name]
    assert (row["Reviews"], row["Average stars"]) == (len(here), round(here["rating"].mean(), 3))
    assert f"**{here['rating'].mean():.2f} stars** in {len(here)} ratings" in text_of(page)
    assert f"Over all dates: {len(here)} reviews, {here['rating'].mean():.2f} stars" in report[1]

    before, after = here.groupby(here["date"].dt.year)["rating"].mean()[[2025, 2026]]
    change = sheets["Changes"].set_index("Restaurant")["Change"][SLOW.name]
    assert re.match(rf"Stars went from {before:.2f} in \d+ ratings to {after:.2f} .* {YEAR}", change)
    assert f"Stars fell from {before:.2f} to {after:.2f}" in text_of(page)

    points = sheets["Points by restaurant"].query("Restaurant == @SLOW.name").set_index("Point")
    n = points["Reviews"][row["Fix first"]]
    written = here[here["date"].dt.year == 2026]["text"].count()
    for sentence in (change, f"{n} of {written} reviews", f"ranked {row['Rank']:.0f} of 80"):
        assert sentence in text_of(page) and sentence in report[1]
    assert f"{row['Fix first']} &nbsp;:orange-badge[Fix first]" in text_of(page)
    assert f"**{row['Fix first']}** {n} of {written} reviews" in in_order(show(owned, "overview"))

    figure, (evidences,) = next(chart for alt, chart in charts.items() if alt.startswith("Stars and reviews"))
    assert figure.data[3].y.tolist() == opened(owned, evidences)

    next(button for button in page.button if f"Read the {n}]" in button.label).click().run()
    assert re.search(rf"\*\*{n} reviews\*\*, averaging [\d.]+ stars, {YEAR}", text_of(page))


def slides_of(edition):
    """By its title, each slide's text, and each series of its charts as {category: value}."""
    slides = {}
    for slide in Presentation(io.BytesIO(deck(edition))).slides:
        plots = [shape.chart.plots[0] for shape in slide.shapes if shape.has_chart]
        series = {
            each.name: dict(zip(plot.categories, each.values, strict=True)) for plot in plots for each in plot.series
        }
        slides[slide.shapes.title.text] = " ".join(slide.element.xpath("//a:t/text()")), series
    return slides


def test_the_deck_has_the_figures_of_the_pages(owned, show, sheets):
    slides, overview = slides_of(Edition.of(owned)), text_of(show(owned, "overview"))
    (firsts,) = [text for text, _ in slides.values() if "Fix first How often" in text]
    for name, mine in sheets["Restaurants"].query("Mine").set_index("Restaurant").iterrows():
        point = (
            sheets["Points by restaurant"].set_index(["Restaurant", "Point"]).sort_index().loc[name, mine["Fix first"]]
        )
        figure = f"{point['Reviews']} of {point['Of']} reviews"
        assert f"{name} {mine['Fix first']} {figure}" in firsts and figure in overview
    (action,) = sheets["Actions"].to_dict("records")
    counts = action["Evidence"].partition(" after.")[0]
    text, _ = slides[f"{action['Verdict']}: “Too loud” at {FIXED.name}"]
    assert counts in text and counts in text_of(show(owned, "venue", venue=FIXED.venue_id))


def test_a_chosen_period_is_the_same_in_all_that_is_sent_and_on_the_filtered_page(owned, show, reviews):
    edition = Edition.of(owned, period=Period(date(2026, 7, 1), date(2026, 9, 30)), venue_ids=(SLOW.venue_id,))
    here = reviews[reviews["venue_id"] == SLOW.venue_id]
    quarters = here.groupby(here["date"].dt.to_period("Q"))["rating"].agg(["size", "mean"])
    page = " ".join(re.sub(r"<[^>]*>", " ", document(edition, [SLOW.venue_id], summary=False)).split())
    _, (headline, series), (problems, shares), *_ = (
        each for title, each in slides_of(edition).items() if "slipped" not in title
    )
    text, sheet = digest(edition), pd.read_excel(io.BytesIO(workbook(edition)), "Periods", engine="calamine")
    sheet = sheet[sheet["Restaurant"] == SLOW.name].set_index("Dates")
    for quarter, dates in {
        "2026Q3": "1 Jul 2026 to 30 Sep 2026",
        "2026Q2": "1 Apr 2026 to 30 Jun 2026",
        "2025Q3": "1 Jul 2025 to 30 Sep 2025",
    }.items():
        n, stars = int(quarters.at[quarter, "size"]), quarters.at[quarter, "mean"]
        assert f"{dates} {stars:.2f} {n} " in page and f"({dates}): {n} reviews, {stars:.2f} stars" in text
        assert f"{stars:.2f} ★ {n} reviews" in headline
        assert series["Stars per quarter"][f"Q{quarter[-1]} {quarter[:4]}"] == round(stars, 2)
        assert sheet.loc[dates, ["Reviews", "Average stars"]].tolist() == [n, round(stars, 3)]
    filtered = text_of(
        show(owned, "venue", venue=SLOW.venue_id, period="dates", since="2026-07-01", until="2026-09-30")
    )
    figure, n, read = re.search(r"\*\*((\d+) of (\d+)) reviews", filtered).groups()
    assert figure in page and figure in problems and f"slow food or drinks ({figure})" in text
    assert shares["This period"]["Slow food or drinks"] == round(int(n) / int(read), 2)


def test_an_incident_is_counted_alike_on_the_page_and_in_what_is_sent(owned, show, sheets):
    venue = stories.ALLERGY_VENUE
    listed = sheets["Incidents"].query("Restaurant == @venue.name and `Clearly reported`")
    headline = f"{listed['Date'].str.endswith('Nov 2026').sum()} incidents not yet handled"
    assert headline in text_of(show(owned, "venue", venue=venue.venue_id))
    assert headline in document(Edition.of(owned), [venue.venue_id], summary=False)
    assert headline in digest(
        Edition.of(owned, period=Period(date(2026, 11, 1), date(2026, 11, 30)), venue_ids=(venue.venue_id,))
    )


def every_dish(page):
    page.session_state["every dish"] = True
    return page.run().dataframe[0].value.set_index("dish")


@pytest.mark.parametrize("grouped", ["false", "true"])
def test_a_dish_opens_the_reviews_that_it_counts(owned, show, charts, grouped):
    page = show(owned, "dishes", grouped=grouped)
    listed = every_dish(page)
    for end in ("highest", "lowest"):
        figure, (behind,) = charts[f"The {end} ranked dishes"]
        rows = listed.loc[[each.search.dish.dish for each in behind]]
        assert opened(owned, behind) == rows["reviews"].tolist()
        assert figure.data[0].x == pytest.approx(rows["estimate"].tolist(), abs=0.001)
        assert figure.layout.xaxis.title.text.startswith("Fair share")
    for button in [button for button in page.button if "Read all" in button.label]:
        n = re.search(r"[\d,]+", button.label)[0]
        assert f"**{n} reviews**" in text_of(page.button(key=button.key).click().run())


def test_a_dishs_share_is_the_same_on_the_page_in_the_finding_and_in_the_workbook(owned, show, sheets):
    page = show(owned, "dishes", group=OWN_GROUP)
    sheet = sheets["Dishes"].query("Restaurants == 'Mine'").set_index("Dish")
    listed = every_dish(page)
    for column, label in {"liked": "Liked it", "estimate": "Fair share", "opinions": "Opinions"}.items():
        assert listed[column].tolist() == pytest.approx(sheet[label].tolist(), nan_ok=True)
    dish = sheet.loc[stories.DISAPPOINTING_DISH]
    assert sheets["Findings"]["Evidence"].str.startswith(f"{dish['Liked it']:.0%} of {dish['Opinions']} opinions").any()
    assert f"{dish['Liked it']:.0%} liked the {stories.DISAPPOINTING_DISH}" in text_of(page)
