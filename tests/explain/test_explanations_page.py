import json

import pandas as pd
import pytest

from dashboard.wording.explanations import VOICES
from engine.insights.explanations.evidence import catalogue
from engine.personality.pseudonyms import pseudonym

OVERALL = ["What counts", "Which way", "One feature"]
TABS = [*OVERALL, "Why this one", "A against B", "What if"]
DRIVERS, FORECAST, RANKER = TITLES = [voice.title for voice in VOICES.values()]


def traces(app):
    return [trace for chart in app.get("plotly_chart") for trace in json.loads(chart.proto.spec)["data"]]


def titles(app):
    return " | ".join(title.value.replace("\\", "") for title in app.subheader)


@pytest.mark.parametrize("model", TITLES)
@pytest.mark.parametrize("tab", TABS)
def test_each_view_draws_each_model(demo, show, model, tab):
    app = show(demo, "explanations", explain=model, tab=tab)
    assert not app.error
    assert traces(app)


@pytest.mark.parametrize("model", TITLES)
def test_one_venue_is_set_against_the_rest(demo, show, model):
    venue = catalogue(demo).iloc[3]
    app = show(demo, "explanations", explain=model, only=venue)
    assert "more than elsewhere" in titles(app)
    assert any(venue in caption.value.replace("\\", "") for caption in app.caption)


def test_the_drivers_open_first_with_their_error_and_as_associations(demo, show):
    captions = " ".join(caption.value for caption in show(demo, "explanations").caption)
    quality = demo.table("driver_quality").iloc[0]
    for stated in (f"{quality['rmse']:.2f} stars", f"{quality['named_share']:.0%}", "associations, not causes"):
        assert stated in captions


def test_a_review_is_found_by_its_words_and_shown(demo, show):
    app = show(demo, "explanations", tab="Why this one", words="waiter")
    assert any("waiter" in each.proto.body.lower() and "<mark" in each.proto.body for each in app.get("html"))
    assert "Too few reviews" in show(demo, "explanations", tab="Why this one", words="zzzz").info[0].value


def test_the_waterfall_is_titled_with_the_forecast_also_for_a_newcomer(demo, show):
    venues = catalogue(demo)
    app = show(demo, "explanations", explain=FORECAST, tab="Why this one", guest="A newcomer", venue=venues.iloc[5])
    stars = demo.predict(pd.DataFrame({"user_id": [None], "venue_id": venues.index[5]}))[0]
    assert f"A newcomer would give {venues.iloc[5]} about {stars:.1f} stars" in titles(app)


def test_any_guest_can_be_named(demo, show):
    guest = demo.query("SELECT user_id FROM kept GROUP BY ALL HAVING count(*) = 2 ORDER BY 1")["user_id"][0]
    second = catalogue(demo)[demo.recommend([guest], model="ranker")["venue_id"][1]]
    for name in (guest, pseudonym(guest)):
        app = show(demo, "explanations", explain=RANKER, tab="Why this one", guest=name, venue=second)
        assert f"{second} is number 2 for {pseudonym(guest)}" in titles(app)
    assert "No guest" in show(demo, "explanations", explain=RANKER, tab="Why this one", guest="nobody").info[0].value


@pytest.mark.parametrize("model", TITLES)
def test_a_slider_changes_the_outcome_until_it_is_put_back(demo, show, model):
    app = show(demo, "explanations", explain=model, tab="What if")
    before, slider = titles(app), app.select_slider[0]
    slider.set_value(next(option for option in slider.options if option != slider.value)).run()
    assert "From " in titles(app) or "Still number" in titles(app)
    next(button for button in app.button if button.label == "Put them back").click().run()
    assert titles(app) == before


@pytest.mark.parametrize("ratings", [[5] * 12, None])
def test_a_thin_file_shows_what_it_can(analyse, show, ratings):
    reviews = pd.DataFrame({"user_id": list("aaabbbccddef"), "venue_id": list("xyzxyzxyxzxy"), "rating": ratings})
    analysis = analyse(
        reviews.dropna(axis=1).assign(text=[f"Visit {n} was fine." for n in range(12)]),
        skip=("tokens", "personas", "evaluation"),
        recommenders={"models": ("hybrid", "ranker")},
    )
    assert analysis.stages["explain"] == "done"
    for model, tab in [(DRIVERS, TABS[0]), *((model, tab) for model in (FORECAST, RANKER) for tab in TABS)]:
        app = show(analysis, "explanations", explain=model, tab=tab)
        assert not app.error
        assert traces(app) or app.info
