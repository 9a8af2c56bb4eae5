"""Whether the personas may be spoken of as kinds of guest."""

from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from engine.insights.chance import LEVEL
from engine.recommenders.personas.fitted import load_fitted
from engine.recommenders.personas.settings import PersonaSettings
from engine.recommenders.personas.trial import Trial, held_out_trial
from engine.recommenders.personas.typed_names import shown_names
from engine.source import Source

SMALLEST_REGULAR_SHARE = 0.1
SMALLEST_KAPPA = 0.1


class Doubt(StrEnum):
    FEW_RETURN = "few return"  # nearly everyone is placed by one review, so a persona is only a list of restaurants
    CHANCE = "chance"  # a guest's persona says next to nothing about where else they eat


def guests_form_groups(source: Source) -> bool:
    """If not, only the Personas page may mention a persona. Filters do not change the answer."""
    return source.has("personas") and doubt_about(trial(source)) is None


def clear_personas(source: Source) -> dict[int, str]:
    """The names, by number, of the personas that any page may offer."""
    return shown_names(source) if guests_form_groups(source) else {}


def trial(source: Source) -> Trial:
    if source.has("persona_trial"):
        return Trial(*next(source.table("persona_trial").itertuples(index=False)))
    return _trial_of_older_analysis(source.folder_of("personas"))


def doubt_about(found: Trial) -> Doubt | None:
    if found.regulars < SMALLEST_REGULAR_SHARE * found.guests:
        return Doubt.FEW_RETURN
    return None if found.kappa >= SMALLEST_KAPPA and found.p <= LEVEL else Doubt.CHANCE


@lru_cache(8)
def _trial_of_older_analysis(folder: Path) -> Trial:
    fitted = load_fitted(folder)
    size = PersonaSettings(topics=max(len(fitted.topic_names), 2), count=max(len(fitted.persona_names), 2))
    return held_out_trial(fitted.documents, size, seed=0)
