"""The public calls, on the demo city and on thin files."""

import numpy as np
import pandas as pd
import pytest

from engine.errors import UserError
from engine.insights.recommenders.comparison import default_list_model, verdict
from engine.recommenders.features.keys import Feature
from engine.recommenders.registry import MODELS
from engine.topics.edits import TopicEditor
from engine.topics.groups import leading_words

NO_TEXT = {"skip": ("tokens",)}


@pytest.fixture(scope="module")
def pairs(demo):
    known = demo.query("SELECT user_id, venue_id FROM kept ORDER BY row LIMIT 20")
    strangers = pd.DataFrame({"user_id": ["nobody", None, known["user_id"][0]], "venue_id": ["nowhere"] * 3})
    return pd.concat([known, strangers])


def thin_file(n=60):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "user_id": np.arange(n) // 3,
            "venue_id": [f"v{number % 7}" for number in range(n)],
            "rating": rng.integers(1, 6, n),
            "text": [f"Visit number {number} was fine." for number in range(n)],
        }
    )


@pytest.mark.parametrize("model", MODELS)
def test_lists_are_ranked_distinct_and_new_to_the_guest(demo, pairs, model):
    guests = pairs["user_id"].head(5).tolist()
    lists = demo.recommend([*guests, guests[0], "nobody"], k=7, model=model)
    assert lists["user_id"].unique().tolist() == [*dict.fromkeys(guests), "nobody"]
    for _, picks in lists.groupby("user_id"):
        assert picks["rank"].tolist() == [1, 2, 3, 4, 5, 6, 7]
        assert picks["venue_id"].is_unique
    assert lists.merge(demo.table("kept"), on=["user_id", "venue_id"]).empty


def test_a_newcomer_gets_the_popular_list_marked_as_a_fallback(demo):
    picks = demo.recommend("nobody", k=3)
    fans = demo.query("SELECT venue_id, count(DISTINCT user_id) AS n FROM kept WHERE rating >= 4 GROUP BY ALL")
    assert picks["fallback"].all()
    assert fans.set_index("venue_id")["n"][picks["venue_id"]].tolist() == fans["n"].nlargest(3).tolist()


def test_the_default_list_comes_from_the_leader_which_beats_popularity(demo, pairs):
    found = verdict(demo, "lists")
    assert found.beats_baseline
    guests = pairs["user_id"].head(5)
    pd.testing.assert_frame_equal(demo.recommend(guests), demo.recommend(guests, model=default_list_model(demo)))
    assert default_list_model(demo) in (found.best, *found.ties)


def test_the_explanation_adds_up_to_the_forecast_under_readable_names(demo, pairs):
    explanation = demo.explain(pairs)
    np.testing.assert_allclose(explanation.values.sum(axis=1) + explanation.base_values, demo.predict(pairs), atol=1e-5)
    assert explanation.data.shape == explanation.values.shape
    assert not any("_" in name for name in explanation.feature_names)


def test_the_hybrid_draws_on_every_text_stage(demo):
    groups = {Feature.parse(key).group for key in demo.table("shap_values")["feature"].unique()}
    assert groups >= {"ratings", "direct", "themes", "topics", "dishes", "personality"}


def test_a_renamed_topic_renames_its_features(demo_copy, pairs):
    TopicEditor(demo_copy.edits, leading_words(demo_copy)).rename((1,), "Sticky tables")
    assert "Venue: talk of sticky tables" in demo_copy.explain(pairs).feature_names


def test_nothing_asked_gives_nothing(demo, pairs):
    assert demo.predict(pairs.head(0)).shape == (0,)
    assert demo.explain(pairs.head(0)).values.shape[0] == 0
    assert demo.recommend([]).empty


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda demo, pairs: demo.predict(pairs, model="oracle"), "no model “oracle”. It has: popular"),
        (lambda demo, pairs: demo.predict(pairs, model="als"), "forecasts no stars"),
        (lambda demo, pairs: demo.predict(pairs[["user_id"]]), "user_id and venue_id"),
        (lambda demo, pairs: demo.recommend(["a"], k=0), "1 or more"),
    ],
)
def test_a_wrong_call_names_the_cause(demo, pairs, call, message):
    with pytest.raises(UserError, match=message):
        call(demo, pairs)


def test_a_damaged_model_says_so(demo_copy, pairs):
    (demo_copy.folder_of("recommenders") / "bias" / "guest.npy").write_bytes(b"")
    with pytest.raises(UserError, match="missing or damaged"):
        demo_copy.predict(pairs, model="bias")


def test_a_thin_file_serves_with_numbers_for_ids_and_short_lists(analyse):
    analysis = analyse(thin_file(), **NO_TEXT)
    assert [analysis.stages[stage] for stage in ("recommenders", "evaluation", "explain")] == [
        "done",
        "skipped",
        "done",
    ]
    picks = analysis.recommend([0], k=50)
    assert sorted(picks["venue_id"]) == ["v3", "v4", "v5", "v6"]
    as_numbers, as_text = ({"user_id": ids, "venue_id": "v1"} for ids in ([1.0, np.nan], ["1", "nobody"]))
    np.testing.assert_array_equal(analysis.predict(pd.DataFrame(as_numbers)), analysis.predict(pd.DataFrame(as_text)))


def test_a_file_without_ratings_gets_lists_but_no_forecasts(analyse):
    analysis = analyse(thin_file().drop(columns="rating"), **NO_TEXT)
    assert len(analysis.recommend(["0"], k=3)) == 3
    assert analysis.has("ranker_shap")
    assert not analysis.has("shap_values")


@pytest.mark.parametrize(
    ("reviews", "lack"),
    [(thin_file().drop(columns="user_id"), "reviewer ids"), (thin_file().assign(venue_id="only"), "two venues")],
)
def test_a_file_that_cannot_recommend_says_what_it_lacks(analyse, reviews, lack):
    record = analyse(reviews, **NO_TEXT).records["recommenders"]
    assert record.state == "skipped"
    assert lack in record.reason
