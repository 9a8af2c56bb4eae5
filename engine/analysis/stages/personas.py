"""Sorts the guests into personas, and stores what following a guest live takes.

Added reviews are placed among the personas as they were learned, until the reviews have grown by `GROWTH`.
"""

import math
from pathlib import Path

import numpy as np
import pandas as pd

from engine.analysis.context import Context
from engine.columns import VENUE_ID
from engine.errors import CannotRun
from engine.evaluation.persona_savings import savings
from engine.recommenders.gather import gather_visits
from engine.recommenders.models.nmf_p import NmfP
from engine.recommenders.personas.audiences import Audiences
from engine.recommenders.personas.documents import documents_of
from engine.recommenders.personas.fitted import FOLDER, FittedPersonas
from engine.recommenders.personas.learned import LearnedPersonas
from engine.recommenders.personas.model import Personas
from engine.recommenders.personas.names import Group, marks_of, members_of, persona_names, topic_names, venues_of_topics

FEWEST_REGULARS = 20
GROWTH = 1.25
_VENUES = "SELECT venue_id, name, cuisine, price, city, latitude, longitude FROM venues ORDER BY venue_id"
_GROWN = "SELECT count(*) / greatest(count(*) FILTER (added <= $through), 1) FROM reviews"
# A venue is known for a dish that a good part of its reviews name. Not for water or fish, which are no dishes.
_SPECIALITIES = """
    WITH read AS (SELECT row, venue_id FROM kept WHERE row < $rows AND text IS NOT NULL)
    SELECT venue_id, family::VARCHAR AS dish FROM read JOIN dish_mentions USING (row)
        JOIN (SELECT venue_id, count(*) AS texts FROM read GROUP BY ALL) USING (venue_id)
    WHERE role = 'dish' GROUP BY venue_id, family, texts HAVING count(DISTINCT row) >= greatest(3, 0.1 * texts)
    ORDER BY ALL
"""


def run(context: Context) -> None:
    options, seed = context.settings.recommenders.personas, context.settings.seed
    visits, id_map, rows = gather_visits(context)
    regulars = (np.diff(id_map.visited.indptr) > 1).sum()
    if regulars < FEWEST_REGULARS:
        raise CannotRun(
            f"Personas need at least {FEWEST_REGULARS} guests who reviewed two or more venues; the file has {regulars}."
        )
    documents, venues = documents_of(visits), context.query(_VENUES)

    def fit(folder: Path) -> None:
        earlier = LearnedPersonas.load(last) if (last := context.earlier_model()) else None
        known = context.manifest.rows_given
        LearnedPersonas.fit(documents, venues[VENUE_ID], options, seed=seed, rows=known, earlier=earlier).save(folder)

    context.progress(0.2, "Sorting the guests")
    grown = context.query(_GROWN, through=context.fitted_through).iloc[0, 0]
    learned = LearnedPersonas.load(context.fit(fit, math.floor(math.log(grown, GROWTH))))
    personas = learned.apply(documents, venues[VENUE_ID])

    # Names come from the reviews that were learned from, so that no addition tips one over.
    named, as_learned = personas, documents
    if (last := context.before_small_addition()) and last.model == context.output.model:
        before = FittedPersonas.load(context.root / last.folder / FOLDER)
        names = before.persona_names, before.topic_names
    else:
        if (rows >= learned.rows).any():
            as_learned = documents_of(visits.take(rows < learned.rows))
            named = learned.apply(as_learned, venues[VENUE_ID])
        names = _names(context, named, members_of(named, as_learned), venues, int(learned.rows))

    model = NmfP.of(visits, personas, Audiences.fit(visits, personas), options, seed=seed)
    fitted = FittedPersonas(model, id_map, documents, venues, *names)
    fitted.save(context.folder / FOLDER)
    _write_tables(context, fitted)
    context.write("persona_trial", learned.trial)


def _names(
    context: Context, personas: Personas, members: list[Group], venues: pd.DataFrame, rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """Of the personas and of the taste topics."""
    dishes = pd.Series(dtype="str")
    if context.has("dish_mentions"):
        found = context.query(_SPECIALITIES, rows=rows)
        dishes = found["dish"].set_axis(pd.Index(venues[VENUE_ID]).get_indexer(found[VENUE_ID]))
    return (
        np.array(persona_names(marks_of(members, venues, dishes))),
        np.array(topic_names(marks_of(venues_of_topics(personas), venues, dishes))),
    )


def _write_tables(context: Context, fitted: FittedPersonas) -> None:
    personas, id_map = fitted.model.personas, fitted.id_map
    numbers = np.arange(1, len(personas) + 1, dtype=np.int16)
    guests = id_map.guests.assign(persona=numbers[personas.of_guest[: len(id_map.guests)]])
    sizes = np.bincount(guests["persona"], minlength=len(numbers) + 1)[1:]
    context.write("personas", pd.DataFrame({"persona": numbers, "name": fitted.persona_names, "guests": sizes}))
    context.write("guest_personas", guests)
    cells = id_map.venues[[VENUE_ID]].merge(pd.DataFrame({"persona": numbers}), how="cross")
    context.write("venue_personas", cells.assign(share=fitted.model.audiences.shares.ravel()))
    context.write("persona_savings", savings(fitted.model, n_guests=len(guests)))
