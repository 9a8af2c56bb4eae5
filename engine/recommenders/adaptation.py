"""How a model fits its few sensitive settings to the data that it is given."""

from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

import numpy as np

from engine.recommenders.settings import Kind, ModelSettings, Section
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits

FEWEST_VISITS = 500
"""With fewer, a validation part would choose by noise, and the defaults stand."""
BUDGET = 8
LEAST_GAIN = 3e-4
"""As a share of the loss. Less is not worth another fit."""

Settings = TypeVar("Settings", bound=ModelSettings)


def adapted(visits: Visits, settings: Settings, *kinds: type[Section], seed: int) -> Settings:
    """The settings with nothing left to choose in these sections.

    A model's `fit` starts here. It costs nothing once the choice is made, so pass the result on to fits of folds.
    """
    for kind in kinds:
        if (options := settings.of(kind)).adapt:
            choose = partial(_chosen, visits, options, settings, seed)
            settings = settings.with_section(visits.memo.get(f"chosen {kind.key}", (options, seed), choose))
    return settings


def can_choose(visits: Visits, kind: type[Section]) -> bool:
    return len(visits.rated() if kind.judged_by_stars else visits) >= FEWEST_VISITS


def _chosen(visits: Visits, options: Section, settings: ModelSettings, seed: int) -> Section:
    if can_choose(visits, type(options)):
        options = options.choose(Validation.of(visits, seed=seed), settings)
    return options.with_values(adapt=())


def climb(options: Kind, loss: Callable[[Kind], float | np.ndarray], *, budget: int = BUDGET) -> Kind:
    """Moves each open setting in turn along its ladder, from its default, for as long as the loss falls.

    `loss` is called at most `budget` times, each on settings next to some that it has seen, so it can start warm from
    its last fit. If it gives the loss of each case, a step must gain a standard error, since a few thousand ratings
    cannot tell close settings apart. The default wins a draw.
    """
    known_loss, best = cache(loss), options.with_values(adapt=())
    for name in options.adapt:
        ladder = list(options.ladders[name])
        start = ladder.index(getattr(best, name)) if getattr(best, name) in ladder else len(ladder) // 2
        before = best
        for rungs in (reversed(ladder[:start]), ladder[start + 1 :]):
            for value in rungs:
                tried = best.with_values(**{name: value})
                if max(known_loss.cache_info().currsize, 1) >= budget or not _gains(
                    known_loss(best), known_loss(tried)
                ):
                    break
                best = tried
            if best != before:
                break
    return best


def _gains(before: float | np.ndarray, after: float | np.ndarray) -> bool:
    falls = np.atleast_1d(before - after)
    return bool(len(falls) and falls.mean() > max(falls.std() / np.sqrt(len(falls)), LEAST_GAIN * abs(np.mean(before))))
