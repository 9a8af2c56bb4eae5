"""Sorts the guests into personas, on every kept review, and stores what following a guest live takes."""

import numpy as np
import pandas as pd

from engine.analysis.context import Context
from engine.columns import VENUE_ID
from engine.errors import CannotRun
from engine.evaluation.persona_savings import savings
from engine.recommenders.gather import gather_visits
from engine.recommenders.personas.fitted import FittedPersonas

FEWEST_REGULARS = 20
_VENUES = "SELECT venue_id, name, cuisine, price, city FROM venues ORDER BY venue_id"


def run(context: Context) -> None:
    visits, id_map, _ = gather_visits(context)
    regulars = (np.diff(id_map.visited.indptr) > 1).sum()
    if regulars < FEWEST_REGULARS:
        raise CannotRun(
            f"Personas need at least {FEWEST_REGULARS} guests who reviewed two or more venues; the file has {regulars}."
        )
    context.progress(0.2, "Sorting the guests")
    fitted = FittedPersonas.fit(
        visits, id_map, context.query(_VENUES), context.settings.recommenders, seed=context.settings.seed
    )
    fitted.save(context.folder / "atlas")

    personas, shares = fitted.model.personas, fitted.model.audiences.shares
    numbers = np.arange(1, len(personas) + 1, dtype=np.int16)
    guests = id_map.guests.assign(persona=numbers[personas.of_guest[: len(id_map.guests)]])
    sizes = np.bincount(guests["persona"], minlength=len(numbers) + 1)[1:]
    context.write("personas", pd.DataFrame({"persona": numbers, "name": fitted.persona_names, "guests": sizes}))
    context.write("guest_personas", guests)
    cells = id_map.venues[[VENUE_ID]].merge(pd.DataFrame({"persona": numbers}), how="cross")
    context.write("venue_personas", cells.assign(share=shares.ravel()))
    context.write("persona_savings", savings(fitted.model, n_guests=len(guests)))
