from dataclasses import replace

import numpy as np
import pytest
import shap

from engine.explain.names import GROUP_NAMES, group_name, name_features
from engine.explain.values import shap_values
from engine.recommenders.visits import UNKNOWN

USERS, VENUES = np.array([*range(60), UNKNOWN, 0, UNKNOWN]), np.array([*np.arange(60) % 40, 0, UNKNOWN, UNKNOWN])


@pytest.mark.parametrize("scale", [(1, 5), (3, 3.8)])
def test_effects_add_up_to_the_forecast_also_where_it_is_cut_off(hybrid, scale):
    model = replace(hybrid, scale=np.array(scale, float))
    found = shap_values(model, model.features(USERS, VENUES))
    np.testing.assert_allclose(found.base + found.effects.sum(axis=1), model.predict(USERS, VENUES), atol=1e-5)


def test_effects_match_the_shap_library(hybrid):
    model = replace(hybrid, scale=np.array([-np.inf, np.inf]))
    values = model.features(USERS, VENUES)
    line = model.start
    trees = shap.TreeExplainer(model.booster)(model.for_trees(values))
    trees.values = np.pad(trees.values, [(0, 0), (0, values.shape[1] - trees.shape[1])])
    linear = shap.LinearExplainer((line.slopes, line.mean - line.centres @ line.slopes), line.centres[None])
    linear = linear(np.where(np.isnan(values), line.centres, values))
    ours = shap_values(model, values)
    assert np.abs(trees.values).max() > 0.01
    np.testing.assert_allclose(ours.effects, trees.values + linear.values, atol=1e-5)
    np.testing.assert_allclose(ours.base, trees.base_values + linear.base_values, atol=1e-5)


def test_the_planted_causes_get_the_credit(hybrid, town):
    found = shap_values(hybrid, hybrid.features(town.users[:400], town.venues[:400]))
    weight = dict.fromkeys(GROUP_NAMES.values(), 0)
    for key, effects in zip(found.features, found.effects.T, strict=True):
        weight[group_name(key)] += effects
    weight = {group: np.abs(effects).mean() for group, effects in weight.items()}
    assert min(weight["Past stars"], weight["Topics"]) > 3 * max(weight["Dishes"], weight["Personality"])


def test_every_feature_has_a_readable_name_of_its_own(hybrid):
    names = name_features(hybrid.columns, {"1": "Long waits", "2+3": "BBQ"})
    assert len(set(names.values())) == len(hybrid.columns)
    assert not any("_" in name or "{" in name for name in names.values())
    assert names["venue:topic:1"] == "Venue: talk of long waits"
    assert names["guest:topic:2+3"] == "Guest: talks about BBQ"
    assert names["venue:dish:fish: [grilled]"] == "Venue: known for fish: [grilled]"


def test_topics_with_one_name_or_none_stay_apart():
    names = name_features(["venue:topic:1", "venue:topic:2", "venue:topic:3"], {"1": "{x}", "2": "{x}"})
    assert list(names.values()) == ["Venue: talk of {x}", "Venue: talk of {x} (2)", "Venue: talk of topic 3"]
