"""The stage, the statistics and the page."""

import pandas as pd
import pytest

import engine
from engine.analysis.api import update
from engine.analysis.stage_list import STAGES
from engine.food import edits
from engine.food.model import dish_words
from engine.insights.dishes import mentions, tastes, trends
from engine.insights.dishes.mentions import Selection
from sample_data import stories

TEXT_ONLY = {"skip": [name for name in STAGES if name not in ("screening", "tokens", "reader", "food")]}
TABS = [
    "Loved and let down",
    "One dish",
    "By restaurant",
    "Trends",
    "By cuisine",
    "A guest's tastes",
    "Try a sentence",
    "Edit the dishes",
]


def reviews_of(*groups):
    """A frame from (how many, venue, date, text)."""
    rows = [(venue, date, f"{text} Visit {i}.") for count, venue, date, text in groups for i in range(count)]
    return pd.DataFrame(rows, columns=["venue_id", "date", "text"]).assign(rating=4)


@pytest.fixture
def town(analyse):
    frame = reviews_of(
        (30, "a", "2025-06-01", "The pepperoni pizza was delicious."),
        (30, "a", "2026-06-01", "The pepperoni pizza was awful."),
        (40, "b", "2025-06-01", "Wonderful pizza and lovely wine."),
        (38, "b", "2026-06-01", "We ordered the sheftalia and it was excellent."),
        (2, "b", "2026-06-01", "The sheftalia was terrible."),
        (3, "b", "2026-06-01", "Superb oysters."),
    )
    return analyse(frame, **TEXT_ONLY)


def titles(app):
    return [header.value for header in app.subheader]


def test_the_statistics_of_a_small_town(town):
    best, worst = mentions.ends(mentions.scores(town, Selection()), limit=5)
    assert best["dish"].tolist() == ["pizza", "sheftalia"]  # three perfect opinions of the oysters top nothing
    assert worst["dish"].tolist() == ["pepperoni pizza"]

    pizza = Selection(dish="pizza", rolled_up=True)
    assert mentions.totals(town, pizza)[["reviews", "liked"]].tolist() == [100, 0.7]
    assert mentions.where_to_eat(town, pizza).set_index("venue_id")["liked"].to_dict() == {"a": 0.5, "b": 1}
    assert (mentions.said(town, pizza, praise=False)["sentiment"] < 0).tolist() == [True] * 3
    assert mentions.scores(town, Selection(group="drinks"))["dish"].tolist() == ["wine"]
    fell = trends.movers(town, Selection()).query("measure == 'liked'")
    assert fell[["dish", "before", "after"]].to_numpy().tolist() == [["pepperoni pizza", 1, 0]]
    assert {"sheftalia", "pizza"} <= dish_words(town.model("food")) and "delicious" not in dish_words(
        town.model("food")
    )

    # find_foods takes the same path
    ours = engine.find_foods(town.table("reviews")["text"])[["text_index", "start", "end", "food"]]
    assert ours.to_numpy().tolist() == town.table("dish_mentions")[["row", "start", "stop", "dish"]].to_numpy().tolist()


def test_held_out_reviews_teach_nothing(analyse):
    frame = reviews_of((40, "a", None, "Good pizza."), (40, "b", None, "Good ramen."))
    frame["split"] = ["train", "test"] * 40
    changed = frame.assign(text=frame["text"].mask(frame["split"] == "test", "We ordered the sheftalia and a salad."))
    first, second = (
        analyse(reviews, folder=name, split_column="split", **TEXT_ONLY)
        for name, reviews in (("1", frame), ("2", changed))
    )
    pd.testing.assert_frame_equal(first.table("telling_dishes"), second.table("telling_dishes"))
    assert "sheftalia" not in set(second.table("dishes")["dish"])


def test_the_demos_disappointing_dish_heads_the_page(demo, show):
    headline = titles(show(demo, "dishes"))[0]
    assert "disappointing" in headline and stories.DISAPPOINTING_DISH in headline


def test_a_restaurants_dishes_lean_on_how_dishes_differ_at_all_restaurants(demo):
    every = mentions._shrunk(demo, mentions.FOOD, "venue_id, dish")
    for venue_id, expected in list(every.groupby("venue_id"))[::10]:
        found = mentions.scores(demo, mentions.FOOD.at(venue_id))
        pd.testing.assert_frame_equal(found[every.columns], expected.reset_index(drop=True))


def test_a_guests_taste_points_to_venues_they_have_not_reviewed(demo):
    guest = demo.query("SELECT mode(user_id) AS guest FROM kept")["guest"].item()
    assert tastes.guest_taste(demo, guest)["share"].sum() == pytest.approx(1)
    venues = tastes.venues_to_taste(demo, guest)
    visited = demo.query("SELECT venue_id FROM kept WHERE user_id = $guest", guest=guest)["venue_id"]
    assert len(venues) and venues["match"].between(0, 1).all() and not venues["venue_id"].isin(visited).any()


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_answers_on_the_demo(demo, show, tab):
    assert titles(show(demo, "dishes", tab=tab))


@pytest.mark.parametrize("text", ["🙂", "毛肚很新鲜"])
def test_every_tab_copes_with_one_review(analyse, show, text):
    analysis = analyse(pd.DataFrame({"text": [text], "rating": [5]}), **TEXT_ONLY)
    for tab in TABS:
        app = show(analysis, "dishes", tab=tab)
        assert titles(app) or app.info


def test_a_merge_changes_the_dishes_and_fits_nothing_again(demo_copy, monkeypatch):
    monkeypatch.delattr("engine.analysis.stages.food.cuisine_importance")
    before, (first, second) = demo_copy.manifest.outputs(), demo_copy.table("dishes")["dish"][:2]
    demo_copy.edits.set(edits.KIND, *edits.merger(second, first, {}))
    update(demo_copy.root)
    after = demo_copy.manifest.outputs()
    assert [name for name in before if after[name] != before[name]] == ["food"]
    assert (after["food"].model, after["food"].batches) == (before["food"].model, before["food"].batches)
    assert second not in {*demo_copy.table("dishes")["dish"], *demo_copy.table("telling_dishes")["dish"]}
    assert set(demo_copy.table("telling_dishes")["method"]) == {"forests"}


def test_edits_made_on_the_page_persist_and_apply_without_refitting(town, show, monkeypatch):
    monkeypatch.setattr("dashboard.session.rerun_analysis", lambda: None)
    model, app = town.model("food"), show(town, "dishes", tab="Edit the dishes")

    def press(label):
        app.query_params["tab"] = "Edit the dishes"
        next(button for button in app.button if button.label == label).click().run()

    press("Add")
    assert "at least one letter" in app.error[0].value
    next(box for box in app.multiselect if box.label == "Stop counting").select("wine")
    press("Reject")
    town.edits.set(edits.KIND, *edits.merger("pepperoni pizza", "pizza", {}))
    update(town.root)
    reopened = engine.open_analysis(town.root)
    assert set(reopened.table("dishes")["dish"]) == {"pizza", "sheftalia", "oysters"}
    assert reopened.model("food") == model


def test_a_dishs_complaints_open_on_those_that_agree_with_the_stars(demo):
    rows = mentions.said(demo, Selection(), praise=False, limit=10_000)["row"].unique()
    unhappy = (demo.table("reviews").set_index("row")["rating"][rows] <= 3).to_numpy(bool)
    assert unhappy[:100].all() and not unhappy.all()
