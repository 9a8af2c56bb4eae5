"""Sensitive settings are chosen from the data, unless somebody set them."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine import Settings
from engine.analysis.manifest import FILE_NAME, read_manifest
from engine.errors import UserError
from engine.recommenders import validation
from engine.recommenders.adaptation import climb
from engine.recommenders.models.svd import SvdSettings
from engine.recommenders.registry import MODELS, RecommenderSettings, adapt_models


@pytest.mark.parametrize("kind", {entry.settings: None for entry in MODELS.values() if entry.settings})
def test_ladders_rise_through_valid_values_and_hold_the_default(kind):
    for name, ladder in kind.ladders.items():
        numbers = [value for value in ladder if not isinstance(value, str)]
        assert numbers == sorted(numbers) and (not ladder or getattr(kind(), name) in ladder)
        assert [getattr(kind(**{name: value}), name) for value in ladder] == list(ladder)


def test_a_value_that_was_set_stays_set_however_it_came_and_through_storage():
    for settings in (
        Settings(recommenders={"bias": {"guest_damping": 4}}),
        Settings().changed(["recommenders.bias.guest_damping=4"]),
        Settings(recommenders=RecommenderSettings().with_changes("bias", guest_damping=4)),
    ):
        assert Settings.model_validate_json(settings.model_dump_json()).recommenders.bias.adapt == ("venue_damping",)
    assert Settings().changed(["recommenders.bias.adapt="]).recommenders.bias.adapt == ()
    with pytest.raises(UserError, match="sweeps cannot be chosen"):
        Settings().changed(["recommenders.bias.adapt=sweeps"])


def test_climbing_finds_the_bottom_within_its_budget():
    tried = []

    def loss(options):
        tried.append(options)
        return np.log(options.epochs / 80) ** 2 + (options.regularisation - 0.02) ** 2

    assert climb(SvdSettings(), loss, budget=12) == SvdSettings(epochs=80, regularisation=0.02)
    assert len(tried) == len(set(tried))
    tried.clear()
    climb(SvdSettings(), loss, budget=3)
    assert len(tried) == 3
    assert climb(SvdSettings(), lambda options: 1.0) == SvdSettings(adapt=())


def test_a_gain_within_the_noise_moves_nothing():
    luck = np.tile([-1.0, 0.98], 500)
    assert climb(SvdSettings(), lambda options: 2 + luck * (options.epochs == 8)).epochs == 20
    assert climb(SvdSettings(), lambda options: 2 + (luck - 0.1) * (options.epochs == 8)).epochs == 8


@pytest.mark.parametrize("oddity", ["all five stars", "one visit each", "one venue", "few rated", "no levels"])
def test_odd_data_can_be_adapted_to(oddity, town):
    some = replace(town.take(np.arange(len(town)) < 600), n_users=600, tastes=None)
    odd = {
        "all five stars": replace(some, ratings=np.full(600, 5.0)),
        "one visit each": replace(some, users=np.arange(600)),
        "one venue": replace(some, venues=np.zeros(600, int)),
        "few rated": replace(some, ratings=np.where(np.arange(600) < 12, some.ratings, np.nan)),
        "no levels": replace(some, ratings=np.linspace(0.5, 5, 600), dates=np.full(600, "NaT", "datetime64[s]")),
    }[oddity]
    for name in ("bias", "svdpp", "nmf", "bfm", "hr"):
        stars = MODELS[name].model.fit(odd, RecommenderSettings(), seed=0).predict(odd.users, odd.venues)
        assert stars.mean() == pytest.approx(np.nanmean(odd.ratings), abs=0.3), name


def test_the_choice_follows_the_data_and_is_recorded(town):
    rng = np.random.default_rng(0)
    opinionated = replace(town, ratings=3 + rng.normal(0, 1, town.n_users)[town.users] + rng.normal(0, 0.3, len(town)))
    alike = replace(town, ratings=rng.normal(3, 1, len(town)))
    given = RecommenderSettings(bias={"venue_damping": 7})
    assert adapt_models(opinionated, ["bias"], given, seed=0).settings.bias.guest_damping <= 1
    settings, choices = adapt_models(alike, ["popular", "bias", "cb"], given, seed=0)
    assert settings.bias.guest_damping >= 16 and not settings.bias.adapt
    assert choices.to_numpy().tolist() == [
        ["bias", "guest_damping", str(settings.bias.guest_damping), "chosen"],
        ["bias", "venue_damping", "7.0", "set"],
    ]
    few = adapt_models(alike.take(alike.users < 20), ["bias"], given, seed=0)
    assert few.settings.bias.guest_damping == 4 and list(few.choices["source"]) == ["default", "set"]


def test_a_large_file_is_validated_on_whole_histories_of_some_guests(town, monkeypatch):
    monkeypatch.setattr(validation, "MOST_VISITS", 800)
    found = validation.Validation.of(replace(town), seed=0)
    assert list(np.bincount(np.append(found.known.users, found.asked.users))) == [8] * 100


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_analysis_keeps_what_was_changed_and_adapts_the_rest(version, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / f"analysis/stored/format-{version}.aftertaste") as archive:
        stored = json.loads(archive.read(FILE_NAME))
    stored["settings"]["recommenders"]["bias"]["venue_damping"] = 7.0
    (tmp_path / FILE_NAME).write_text(json.dumps(stored))
    assert read_manifest(tmp_path).settings.recommenders == RecommenderSettings(bias={"venue_damping": 7})
