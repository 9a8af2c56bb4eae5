"""Every model by name, and the settings that follow from them. A new model is a file in models/ and a name here."""

import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from pydantic import create_model

from engine.recommenders.adaptation import adapted, can_choose
from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import MIN_RATINGS, Visits

_NAMES = (
    *("popular", "bias", "svd", "svdpp", "nmf", "bfm", "als", "ease", "item_knn", "ncf", "hybrid", "two_tower"),
    *("ranker", "cb", "user_cf", "hr", "time_hr", "nmf_p", "dl", "dl_p"),
)
FALLBACK = "popular"
MODELS: dict[str, Entry] = {
    name: importlib.import_module(f"engine.recommenders.models.{name}").ENTRY for name in _NAMES
}

if TYPE_CHECKING:
    ModelName = str

    class _Sections(ModelSettings, frozen=True):
        def __getattr__(self, key: str) -> Any: ...

else:
    ModelName = Literal[_NAMES]
    _Sections = create_model(
        "Sections",
        __base__=ModelSettings,
        **{kind.key: (kind, kind()) for entry in MODELS.values() if (kind := entry.settings)},
    )


class RecommenderSettings(_Sections, frozen=True):
    """Besides these, a field for each model's section."""

    models: tuple[ModelName, ...] = _NAMES
    """The models to fit. `popular` is always fitted, as the fallback and the baseline."""
    list_model: ModelName | None = None
    """The model behind the default list; None takes the leader of the list leaderboard."""


def models_for(visits: Visits, settings: RecommenderSettings) -> list[str]:
    """The models that the settings ask for and the data allows, in the registry's order."""
    has_ratings = np.isfinite(visits.ratings).sum() >= MIN_RATINGS
    wanted = {FALLBACK, settings.list_model, *settings.models}
    if "tone" not in visits.signals:
        wanted -= {name for name, entry in MODELS.items() if entry.needs_text}
    return [name for name, entry in MODELS.items() if name in wanted and (has_ratings or not entry.model.needs_ratings)]


class Adapted(NamedTuple):
    """`choices` has a row for each sensitive setting of each model: model, setting, value (as text) and source.

    The source is "chosen" (from the data), "set" (by the analyst or by tuning) or "default" (too few reviews).
    """

    settings: RecommenderSettings
    choices: pd.DataFrame


def adapt_models(training: Visits, names: Sequence[str], given: RecommenderSettings, *, seed: int) -> Adapted:
    """Makes the choices that each model's own fit would, so that a fit on `training` finds them and their parts cached.

    Fits with the result, on any visits, choose nothing again.
    """
    settings, found = given, {}
    for name in names:
        kinds = [kind for kind in (*MODELS[name].parts, MODELS[name].settings) if kind]
        own = adapted(training, given, *kinds, seed=seed)
        for part in kinds:
            settings = settings.with_section(own.of(part))
            found[part] = "chosen" if can_choose(training, part) else "default"
    rows = [
        (
            name,
            setting,
            str(getattr(settings.of(kind), setting)),
            found[kind] if setting in given.of(kind).adapt else "set",
        )
        for name in names
        if (kind := MODELS[name].settings)
        for setting in kind.ladders
        if setting not in MODELS[name].unused
    ]
    return Adapted(settings, pd.DataFrame(rows, columns=["model", "setting", "value", "source"], dtype="str"))
