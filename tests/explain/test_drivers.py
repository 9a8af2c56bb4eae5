"""The drivers model: plausible directions, no leaks, and parts that add up."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.explain.drivers.features import direction_of, review_features
from engine.explain.drivers.model import Drivers
from engine.explain.drivers.wording import FOLDS, WordingModel
from engine.explain.explainer import Case
from engine.explain.values import attribute
from engine.insights.explanations.cases import explain_many, explain_one
from engine.insights.explanations.effects import steps, worth_of_points
from engine.sentiment.point_corrections import KIND, new_correction
from engine.text.tokens import tokenize

CLAUSES = {
    "The food was delicious": 1,
    "The food was awful": -1,
    "The waiter was friendly": 0.5,
    "The waiter was rude": -1,
    "We came on a weekday": 0,
    "It was overpriced": -0.5,
}
ONLY_THE_DRIVERS = {"skip": ("food", "topics", "personality", "personas", "recommenders"), "split_column": "part"}


def made_up_reviews(n=400):
    rng = np.random.default_rng(0)
    chosen = [rng.choice(list(CLAUSES), 3, replace=False) for _ in range(n)]
    return pd.DataFrame(
        {
            "user_id": [f"u{number}" for number in rng.integers(0, 60, n)],
            "venue_id": [f"v{number}" for number in rng.integers(0, 12, n)],
            "rating": np.clip(np.round([3.6 + sum(map(CLAUSES.get, each)) for each in chosen]), 1, 5),
            "text": [f"{'. '.join(each)}. Table {number}." for number, each in enumerate(chosen)],
            "part": np.where(np.arange(n) % 5, "train", "test"),
        }
    )


@pytest.fixture(scope="module")
def wording():
    reviews = made_up_reviews()
    return WordingModel.fit(tokenize(reviews["text"].tolist()), np.arange(len(reviews)), reviews["rating"].to_numpy())


def test_effects_run_the_plausible_way_even_against_the_data():
    rng = np.random.default_rng(0)
    names = ["wait:quick", "wait:wait_food", "remarks:wording", "food:sub_rating", "guest:length"]
    features = pd.DataFrame(rng.random((2000, 5)), columns=names)
    ratings = 3 + np.sin(8 * features).sum(axis=1).to_numpy() / 2
    model = Drivers.fit(features, ratings, seed=0)
    for column, name in enumerate(names):
        values = features[:20].to_numpy(np.float32).repeat(30, axis=0)
        values[:, column] = np.tile(np.linspace(0, 1, 30), 20)
        for result in (model.output(values), attribute(model, values).effects[:, column]):
            changes = np.diff(result.reshape(20, 30))
            assert np.abs(changes).max() > 1e-3
            if direction := direction_of(name):
                assert (direction * changes).min() > -1e-5
            else:
                assert changes.min() < 0 < changes.max()


def test_no_held_out_rating_reaches_an_estimate(analyse):
    reviews = made_up_reviews()
    flipped = reviews.assign(rating=reviews["rating"].where(reviews["part"] == "train", 6 - reviews["rating"]))
    honest, other = (analyse(each, folder=name, **ONLY_THE_DRIVERS) for name, each in (("a", reviews), ("b", flipped)))
    for table in ("driver_features", "driver_effects"):
        pd.testing.assert_frame_equal(honest.table(table), other.table(table), check_like=True)
    quality = honest.table("driver_quality").iloc[0]
    assert quality["tested"] == 80
    assert quality["rmse"] < 0.5 * quality["baseline_rmse"] < other.table("driver_quality")["rmse"][0]


def test_a_training_reviews_wording_is_scored_without_its_own_rating(wording):
    reviews = made_up_reviews()
    tokens, rows = tokenize(reviews["text"].tolist()), np.arange(len(reviews))
    other = WordingModel.fit(tokens, rows, np.where(rows % FOLDS == 0, 1.0, reviews["rating"]))
    before, after = (model.clause_stars(tokens, rows) for model in (wording, other))
    moved = before["stars"] != after["stars"]
    assert set(before["row"][moved] % FOLDS) == set(range(1, FOLDS))


def test_each_clause_gets_its_own_sign(wording):
    text = "The food was delicious. The waiter was rude."
    clauses = wording.clause_stars(tokenize([text]), np.array([9999]))
    assert [text[each.start : each.stop] for each in clauses.itertuples()] == [
        "The food was delicious.",
        "The waiter was rude.",
    ]
    assert clauses["stars"][0] > 0.3 > -0.3 > clauses["stars"][1]


@given(st.permutations(list(CLAUSES)))
def test_a_clauses_part_does_not_depend_on_its_place(wording, order):
    texts = [". ".join(each) + "." for each in (CLAUSES, order)]
    parts = wording.clause_stars(tokenize(texts), np.array([9998, 9999]))["stars"].to_numpy().reshape(2, -1)
    assert dict(zip(order, parts[1], strict=True)) == pytest.approx(dict(zip(CLAUSES, parts[0], strict=True)), abs=1e-6)


def test_an_explanation_names_points_and_follows_a_correction_without_a_new_fit(analyse):
    analysis = analyse(made_up_reviews(), **ONLY_THE_DRIVERS)
    row = int(analysis.query("SELECT min(row) FROM points WHERE point = 'rude'").iloc[0, 0])

    def rude_staff():
        found = steps(explain_one(analysis, "drivers", Case(row=row)), explain_many(analysis, "drivers"), "name")
        return found.set_index("name").loc["Rude staff"]

    assert rude_staff()["effect"] < -0.1 and not rude_staff()["note"]
    assert explain_many(analysis, "drivers").summed("group").abs().mean().idxmax() in ("Food quality", "Service")
    assert worth_of_points(analysis, "drivers").set_index("name")["effect"]["Rude staff"] == pytest.approx(-1, abs=0.35)
    trees, before = Drivers.load(analysis.folder_of("drivers") / "model").trees, analysis.table("driver_effects")
    correction = new_correction(analysis, row, "rude", None)
    analysis.edits.set(KIND, correction.key, correction._asdict())
    engine.update(analysis.root)
    assert rude_staff()["effect"] > 0 and rude_staff()["note"] == "not mentioned"
    assert Drivers.load(analysis.folder_of("drivers") / "model").trees == trees
    assert before["row"][(analysis.table("driver_effects") != before).any(axis=1)].tolist() == [row]


def test_after_an_addition_the_features_are_those_of_the_reviews_as_they_are(analyse):
    ids = [f"review-{number}-of-400" for number in range(400)]
    analysis = analyse(made_up_reviews().assign(review_id=ids), **ONLY_THE_DRIVERS)
    before = analysis.table("driver_effects").set_index("row")
    later = analysis.table("reviews").drop(columns=["row", "added"])[:10]
    later.loc[3, "text"] = "The waiter was rude. It was overpriced. We left."
    later.loc[9, ["review_id", "user_id", "text"]] = "another-review", "newcomer", "The food was delicious."
    dataset = engine.Dataset(later, analysis.table("venues"))
    engine.add_reviews(dataset, analysis.root, newest=True)
    stored, effects = (analysis.table(name).set_index("row") for name in ("driver_features", "driver_effects"))
    afresh = review_features(analysis).reindex(columns=stored.columns, fill_value=0).astype("float32")
    pd.testing.assert_frame_equal(*(each.drop(columns="guest:generosity") for each in (stored, afresh)))
    assert effects.index[(effects != before.reindex(effects.index)).any(axis=1)].tolist() == [3, 400]
