"""Summaries of SHAP values, on cases made by hand."""

import numpy as np
import pandas as pd
import pytest
import shap
from hypothesis import given
from hypothesis import strategies as st

from dashboard.wording.explanations import VOICES, against_typical, pushes
from engine.explain.labels import label_features
from engine.explain.names import EMBEDDINGS
from engine.explain.values import interactions
from engine.insights.explanations.cases import Named
from engine.insights.explanations.effects import dots, importance, shortened, steps
from engine.insights.explanations.what_if import notches
from engine.recommenders.models.boosted import Boosted, TreeSettings, grow_trees
from engine.recommenders.models.linear import LinearStart

BIAS = "Venue: stars from other guests"


class NoTables:
    def has(self, table):
        return False


def named(values, effects=None):
    values = pd.DataFrame(values, dtype=np.float32)
    effects = values.fillna(0) if effects is None else pd.DataFrame(effects, dtype=float)
    cases = pd.DataFrame({"venue_id": "v"}, index=values.index)
    return Named(cases, values, effects, 3.0, label_features(NoTables(), "hybrid", list(values)))


def test_the_embeddings_dimensions_are_one_line_whose_effects_cancel():
    sample = named(
        {
            "guest:embedding:1": [0.5, -0.5],
            "guest:embedding:2": [-0.5, 0.5],
            "venue:embedding:1": [0.1, -0.1],
            "pair:embedding:forecast": [0.05, 0.05],
            "venue:stars:bias": [0.3, -0.3],
        }
    )
    table = importance(sample, "name").set_index("name")
    assert list(table.index) == [BIAS, EMBEDDINGS, "Match: the neural network's forecast"]
    assert (table["importance"][EMBEDDINGS], table["features"][EMBEDDINGS]) == (pytest.approx(0.1), 3)
    assert dots(sample, sample, [EMBEDDINGS])["value"].isna().all()
    assert len(steps(sample, sample, "name")) == 3
    assert set(importance(sample, "group")["family"]) == {"collaborative"}


@pytest.mark.parametrize(("value", "note"), [(0, "low"), (50, ""), (99, "high"), (np.nan, "unknown")])
def test_a_step_says_where_its_value_lies(value, note):
    whole = named({"venue:stars:bias": np.arange(100)})
    assert steps(named({"venue:stars:bias": [value]}), whole, "name")["note"][0] == note


@given(st.lists(st.floats(-3, 3), min_size=1, max_size=30))
def test_a_shortened_waterfall_keeps_its_sum(effects):
    table = pd.DataFrame({"name": "x", "effect": sorted(effects, key=abs, reverse=True), "note": ""})
    short = shortened(table)
    assert len(short) <= 10
    assert short["effect"].sum() == pytest.approx(sum(effects), abs=1e-9)


@given(st.lists(st.floats(-1e4, 1e4, width=32) | st.just(np.nan), min_size=2, max_size=40))
def test_a_sliders_positions_rise_and_occur_in_the_data(values):
    one, whole = named({"venue:stars:bias": values[:1]}), named({"venue:stars:bias": values[1:]})
    positions = notches(one, whole, BIAS)
    assert positions.changes.pop(positions.own) == {}
    offered = [changes["venue:stars:bias"] for changes in positions.changes.values()]
    assert offered == sorted(set(offered))
    assert set(offered) <= set(values)


def test_the_strongest_interaction_is_the_shap_librarys_and_not_a_mere_correlate():
    values = np.random.default_rng(0).normal(size=(3000, 4)).astype(np.float32)
    values[:, 1] += values[:, 0]
    targets = np.sign(values[:, 0]) * (1 + (values[:, 2] > 0)) + 2 * (values[:, 3] > 0)
    start = LinearStart(0.0, np.zeros(4), np.array([0, 5.0, 0, 0]))
    options = TreeSettings(trees=40, depth=3, learning_rate=0.3, column_share=1, l2=1)
    trees = grow_trees(values, targets + start.predict(values), start, options, seed=0)
    model = Boosted(np.array(list("abcd")), start, trees)
    moves = np.abs(interactions(model, values[:300], np.arange(4) == 0, seed=0)).mean(axis=0)
    exact = np.abs(shap.TreeExplainer(model.booster).shap_interaction_values(values[:300])[:, 0]).mean(axis=0)
    assert moves.argmax() == 1 + exact[1:].argmax() == 2
    assert moves[2] > 5 * max(moves[1], moves[3])


def test_the_sentence_leads_with_the_stronger_side_and_skips_trifles():
    table = pd.DataFrame({"name": ["Wait", "*Food*", "Value"], "effect": [-1, 0.4, -0.02], "note": ["high", "", ""]})
    assert pushes(table, "Up: {}.", "Down: {}.") == r"Down: **Wait** (high, -1.00). Up: **\*Food\*** (+0.40)."
    assert "0.50 stars below the typical forecast" in against_typical(VOICES["hybrid"], 4, 3.5)
    assert "4.0 times as likely" in against_typical(VOICES["ranker"], 0, 2)
    assert "25% as likely" in against_typical(VOICES["ranker"], 0, -2)
