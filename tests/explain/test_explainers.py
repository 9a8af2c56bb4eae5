"""The three explainers on the demo city, against the served models and the shap library."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shap

from engine.errors import UserError
from engine.explain.explainer import Case, Explained
from engine.explain.labels import RANKER_LABELS
from engine.explain.registry import TABLES, explainer
from engine.explain.segments import EVERYONE, Segment, named_segments
from engine.insights.explanations.cases import explain_many, explain_one
from engine.insights.explanations.effects import differences, importance, shortened, steps
from engine.insights.explanations.evidence import visits_behind
from engine.insights.explanations.what_if import notches
from engine.insights.recommenders.comparison import frequent_guests, guest_history
from engine.topics.edits import TopicEditor
from engine.topics.groups import leading_words

each_model = pytest.mark.parametrize("model", TABLES)


def by_the_library(model, values):
    """SHAP values and base values of a line with trees on top."""
    line = model.start
    trees = shap.TreeExplainer(model.booster)(model.for_trees(values))
    trees.values = np.pad(trees.values, [(0, 0), (0, values.shape[1] - trees.shape[1])])
    linear = shap.LinearExplainer((line.slopes, line.mean - line.centres @ line.slopes), line.centres[None])
    linear = linear(np.where(np.isnan(values), line.centres, values))
    assert np.abs(trees.values).max() > 0.005
    return trees.values + linear.values, trees.base_values + linear.base_values


@pytest.fixture(scope="module")
def guest(demo):
    return frequent_guests(demo)["user_id"][20]


@pytest.fixture(scope="module")
def ranked(demo, guest):
    """The guest's whole shortlist as it is served, and each candidate explained."""
    ranking = explainer(demo, "ranker")
    picks = demo.recommend([guest], k=ranking.ranker.n_candidates, model="ranker").query("not fallback")
    return picks, [ranking.explain(Case(guest, venue), {}) for venue in picks["venue_id"]]


@pytest.mark.parametrize("model", ["drivers", "hybrid"])
def test_stars_match_the_shap_library(demo, model):
    sample = explain_many(demo, model)
    effects, base = by_the_library(explainer(demo, model).model, sample.values.to_numpy()[:200])
    inside = (np.abs(base + effects.sum(axis=1) - 3) < 2) | (model == "drivers")  # a forecast is cut off at 1 and 5
    assert inside.sum() > 100
    np.testing.assert_allclose(sample.effects[:200][inside], effects[inside], atol=1e-5)
    np.testing.assert_allclose(sample.base, base, atol=1e-5)


def test_the_forecasts_effects_add_up_to_what_is_served(demo):
    sample = explain_many(demo, "hybrid")
    np.testing.assert_allclose(sample.outputs, demo.predict(sample.cases), atol=1e-4)
    assert sample.cases.merge(demo.query("SELECT user_id, venue_id FROM kept")).empty


def test_the_drivers_effects_add_up_to_the_estimate_and_to_the_themes_stars(demo):
    sample = explain_many(demo, "drivers")
    estimates = explainer(demo, "drivers").model.output(sample.values.to_numpy())
    np.testing.assert_allclose(sample.outputs, estimates, atol=1e-4)
    by_theme = demo.table("driver_effects").set_index("row").loc[sample.cases["row"]]
    np.testing.assert_allclose(sample.summed("group")["Service"], by_theme["service"], atol=1e-5)


def test_the_rankers_points_match_the_shap_library(demo, ranked):
    values, points = (np.vstack([getattr(one, part) for one in ranked[1]]) for part in ("values", "effects"))
    effects, _ = by_the_library(explainer(demo, "ranker").model, values)
    np.testing.assert_allclose(points * np.log(2), effects - effects.mean(axis=0), atol=1e-4)


def test_the_rankers_points_add_up_to_the_served_chances_and_places(ranked):
    picks, explained = ranked
    odds = 2 ** np.array([one.outputs[0] for one in explained])
    np.testing.assert_allclose(odds / odds.sum(), picks["score"], rtol=1e-3)
    assert [one.cases["place"][0] for one in explained[:10]] == list(range(1, 11))


@each_model
def test_a_case_alone_is_explained_as_in_the_sample(demo, model):
    sample = explain_many(demo, model)
    np.testing.assert_allclose(
        explain_one(demo, model, sample.case(7)).effects.iloc[0], sample.effects.iloc[7], atol=1e-4
    )


def test_the_ranker_explains_venues_off_its_list_but_not_a_newcomers_list(demo, guest, ranked):
    ranking, passed_over = explainer(demo, "ranker"), ranked[0]["venue_id"].iloc[-1]
    choosier = replace(ranking, ranker=replace(ranking.ranker, n_candidates=3))
    one = choosier.explain(Case(guest, passed_over), {})
    assert not one.cases["shortlisted"][0]
    pd.testing.assert_frame_equal(one.values, ranked[1][-1].values)
    assert ranking.explain(Case(guest, guest_history(demo, guest)["venue_id"][0]), {}).cases["visited"][0]
    with pytest.raises(UserError, match="most popular"):
        explain_one(demo, "ranker", Case(None, passed_over))


def test_the_visit_behind_a_pick_takes_away_the_stated_share(demo, guest, ranked):
    case, ranking = Case(guest, ranked[0]["venue_id"].iloc[0]), explainer(demo, "ranker")
    first = visits_behind(demo, case).iloc[0]
    (user,), (dropped, picked) = (
        ranking.id_map.user_numbers([guest]),
        ranking.id_map.venue_numbers([first.venue_id, case.venue_id]),
    )
    history = ranking.ranker.visited[[user]]
    others = history.indices != dropped
    chances = ranking.ranker.score_history(user, history.indices[others], history.data[others]).clip(min=0)
    without = chances[picked] / (1 - chances[dropped])
    assert 1 - without / ranked[0]["score"].iloc[0] == pytest.approx(first.share, abs=0.03)


def test_a_changed_history_changes_the_rankers_explanation(demo, guest, ranked):
    case, visits = Case(guest, ranked[0]["venue_id"].iloc[0]), guest_history(demo, guest).drop_duplicates("venue_id")
    history = tuple(zip(visits["venue_id"], visits["rating"], strict=True))
    same, fewer = (explain_one(demo, "ranker", replace(case, history=part)) for part in (history, history[:1]))
    assert same.outputs[0] == pytest.approx(ranked[1][0].outputs[0], abs=1e-3)
    assert abs(fewer.outputs[0] - same.outputs[0]) > 0.01


@each_model
def test_a_segments_sample_stays_within_it(demo, model):
    segments = named_segments(demo, {1: "First"})
    cuisine = next(segment for name, segment in segments.items() if name.startswith("Cuisine"))
    cases = explain_many(demo, model, replace(cuisine, persona=1)).cases
    assert len(cases) > 10
    assert set(cases["venue_id"]) <= set(cuisine.venue_ids)
    if "row" in cases:
        cases = cases[["row"]].merge(demo.query("SELECT row, user_id FROM kept"))
    assert set(cases.merge(demo.table("guest_personas"))["persona"]) == {1}


@each_model
def test_an_empty_sample_can_be_stored(demo, model):
    empty = explainer(demo, model).sample(Segment(("nowhere",)), 50, seed=0)
    assert len(Explained.from_table(empty.to_table())) == 0


@each_model
def test_a_seed_gives_one_sample(demo, model):
    first, again, other = (explainer(demo, model).sample(EVERYONE, 20, seed=seed).cases for seed in (1, 1, 2))
    pd.testing.assert_frame_equal(first, again)
    assert not first.equals(other)


@each_model
@pytest.mark.parametrize("level", ["name", "group"])
def test_waterfalls_end_where_they_should(demo, model, level):
    whole = explain_many(demo, model)
    first, second = (explain_one(demo, model, whole.case(position)) for position in (0, 1))
    assert first.base + shortened(steps(first, whole, level))["effect"].sum() == pytest.approx(
        first.outputs[0], abs=1e-4
    )
    gap = first.outputs[0] - second.outputs[0]
    assert shortened(differences(first, second, level))["effect"].sum() == pytest.approx(gap, abs=1e-4)


@pytest.mark.parametrize(
    ("model", "name", "sign"),
    [
        ("drivers", "Good food", 1),
        ("hybrid", "Venue: stars from other guests", 1),
        ("ranker", "Kilometres from their places", -1),
    ],
)
def test_a_slider_moves_the_output_the_plausible_way(demo, model, name, sign):
    whole = explain_many(demo, model)
    case = whole.case(0)
    positions = notches(explain_one(demo, model, case), whole, name)
    assert positions.changes.pop(positions.own) == {}
    low, *_, high = positions.changes.values()
    assert sign * (explain_one(demo, model, case, high).outputs - explain_one(demo, model, case, low).outputs)[0] > 0.3
    assert sign * importance(whole, "name").set_index("name")["direction"][name] > 0.5


@each_model
def test_every_line_has_a_readable_name_and_one_value(demo, model):
    sample = explain_many(demo, model)
    assert not sample.labels["name"].str.contains(r"[_{]").any()
    assert sorted(sample.keys.index) == sorted(set(sample.labels["name"]))
    assert model != "ranker" or set(sample.labels.index) <= set(RANKER_LABELS)


def test_names_follow_the_analysts_topic_names(demo_copy):
    TopicEditor(demo_copy.edits, leading_words(demo_copy)).rename((1,), "Sticky tables")
    assert "Venue: talk of sticky tables" in explain_many(demo_copy, "hybrid").keys
