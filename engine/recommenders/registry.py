"""Every model by name. A new model is a file in models/, and its name and section in the settings."""

import importlib
from typing import get_args

import numpy as np

from engine.recommenders.protocol import Entry
from engine.recommenders.settings import ModelName, RecommenderSettings
from engine.recommenders.visits import MIN_RATINGS, Visits

FALLBACK = "popular"
MODELS: dict[str, Entry] = {
    name: importlib.import_module(f"engine.recommenders.models.{name}").ENTRY for name in get_args(ModelName)
}


def models_for(visits: Visits, settings: RecommenderSettings) -> list[str]:
    """The models that the settings ask for and the data allows, in the registry's order."""
    has_ratings = np.isfinite(visits.ratings).sum() >= MIN_RATINGS
    wanted = {FALLBACK, settings.list_model, *settings.models}
    if "tone" not in visits.signals:
        wanted -= {name for name, entry in MODELS.items() if entry.needs_text}
    return [name for name, entry in MODELS.items() if name in wanted and (has_ratings or not entry.model.needs_ratings)]
