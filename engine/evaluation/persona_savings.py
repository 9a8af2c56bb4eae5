"""What a row for each persona saves over a row for each guest: cells, and the time to make everyone's list."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from engine.recommenders.models.nmf_p import NmfP
from engine.recommenders.stopwatch import processor_seconds

TIMED_GUESTS, REPEATS, LIST_LENGTH = 200, 5, 10


def fastest(work: Callable[[], object], *, repeats: int = REPEATS) -> float:
    """The least processor time, in seconds, that `work` took."""
    times = []
    for _ in range(repeats):
        start = processor_seconds()
        work()
        times.append(processor_seconds() - start)
    return max(min(times), 1e-6)  # some clocks are too coarse to move


def savings(model: NmfP, *, n_guests: int) -> pd.DataFrame:
    """`kind` (guests or personas), rows, cells, and `seconds` to score and rank all the venues for every row.

    Both go through the same arithmetic. The time for guests is that of a sample, scaled up.
    """
    n_personas, n_venues = len(model.personas), model.draw.shape[1]

    def seconds(rows: int) -> float:
        personas = np.arange(min(rows, TIMED_GUESTS)) % n_personas
        ranking = fastest(lambda: np.argpartition(-model.score_personas(personas), min(LIST_LENGTH, n_venues - 1)))
        return ranking * rows / len(personas)

    sizes = {"guests": n_guests, "personas": n_personas}
    return pd.DataFrame(
        {"kind": kind, "rows": rows, "cells": rows * n_venues, "seconds": seconds(rows)} for kind, rows in sizes.items()
    )
