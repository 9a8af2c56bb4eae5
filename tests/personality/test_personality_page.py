import numpy as np
import pandas as pd
import pytest

from engine.insights.personality import profiles
from engine.personality.traits import TRAITS

TABS = (
    "Restaurants",
    "One restaurant",
    "Reviewers",
    "Words behind a trait",
    "Does a match matter?",
    "How far to trust this",
)


def words_on(app):
    return " ".join(
        str(element.value) for kind in ("subheader", "info", "markdown", "caption") for element in app.get(kind)
    )


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_draws_the_demo(demo, show, tab):
    assert show(demo, "personality", tab=tab).get("plotly_chart")


def test_reviewers_appear_under_pseudonyms_only(demo, show):
    app = show(demo, "personality", tab="Reviewers")
    assert all(name.startswith("Guest ") for name in app.selectbox(key="control guest 0").options)
    names = demo.query("SELECT DISTINCT unnest([user_name, user_id]) AS name FROM reviews")["name"].dropna()
    shown = words_on(app)
    assert not any(name in shown for name in names)


def test_a_venue_against_its_peers(demo):
    venues = profiles.venue_profiles(demo)
    top = venues["brand_excitement"].idxmax()
    standing = profiles.venue_against_peers(demo, top)
    assert standing.traits.loc["brand_excitement", "above"] == 1
    assert standing.peers == ((venues["cuisine"] == standing.cuisine).sum() if standing.cuisine else len(venues)) - 1
    assert top not in profiles.most_alike(demo, top).index
    assert profiles.venue_against_peers(demo, "no such venue") is None


def test_the_map_rises_with_the_traits_that_name_its_axes(demo):
    places, axes = profiles.venue_map(demo)
    venues = profiles.venue_profiles(demo)
    assert places["x"].corr(venues[axes[0]]) > 0 < places["y"].corr(venues[axes[1]])


def test_histograms_hold_every_profile(demo):
    totals = profiles.distributions(demo, "reviewer", TRAITS).groupby("trait")["profiles"].sum()
    assert set(totals) == {profiles.coverage(demo).scored_reviewers}


def test_held_out_reviews_change_no_other_score(analyse, invented_reviews, only_personality):
    reviews = invented_reviews.head(400).assign(split=["train", "train", "train", "test"] * 100)
    changed = reviews.copy()
    changed.loc[changed["split"] == "test", ["text", "rating"]] = "We were so worried about all of it!!!", 1
    first, second = (
        analyse(own, folder=name, split_column="split", skip=only_personality).query(
            "SELECT p.* FROM review_personality p JOIN splits USING (row) WHERE split = 'train' ORDER BY row"
        )
        for name, own in {"first": reviews, "second": changed}.items()
    )
    assert len(first) > 250
    pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_a_file_without_reviewers_or_stars_still_profiles_venues(analyse, invented_reviews, only_personality, show):
    analysis = analyse(invented_reviews.head(400)[["venue_id", "text"]], skip=only_personality)
    assert analysis.table("user_personality").empty
    assert profiles.coverage(analysis).scored_venues > 5
    said = {tab: words_on(show(analysis, "personality", tab=tab)) for tab in TABS}
    assert "does not say who wrote" in said["Reviewers"]


def test_one_venue_has_no_peers(analyse, invented_reviews, only_personality, show):
    analysis = analyse(invented_reviews.head(40)[["text", "rating"]], skip=only_personality)
    said = {tab: words_on(show(analysis, "personality", tab=tab)) for tab in TABS}
    assert "Add competitors" in said["Restaurants"]


@pytest.mark.parametrize("texts", [["The soup was good."], [f"这家店的菜很好吃，我们来了{n}次" for n in range(200)]])
def test_too_little_english_is_explained(analyse, only_personality, texts):
    analysis = analyse(pd.DataFrame({"text": texts, "rating": np.full(len(texts), 5)}), skip=only_personality)
    assert analysis.stages["personality"] == "skipped"
    assert "English reviews only" in analysis.records["personality"].reason
