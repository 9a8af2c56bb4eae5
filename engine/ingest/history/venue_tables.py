"""A table of restaurants that comes after their reviews."""

import pandas as pd

from engine.columns import VENUE_ID
from engine.errors import UserError
from engine.ingest import venues as venue_table
from engine.ingest.dataset import VENUE_TYPES, Dataset, conform, in_one_case
from engine.ingest.layouts import load_upload
from engine.ingest.options import ReadOptions
from engine.ingest.read import Paths, as_paths
from engine.ingest.report import Report
from engine.ingest.reviews import with_types
from engine.ingest.roles.plan import make_plans
from engine.ingest.venue_keys import venue_id_of


def read_venue_table(files: Paths, known: Dataset, encoding: str | None = None) -> tuple[pd.DataFrame, Report]:
    """What the files say about each restaurant, under the id that `known` has for it, and how they were read."""
    paths, told = as_paths(files), ReadOptions.checked(encoding=encoding)
    plans = [plan for plan in make_plans(load_upload([], paths, told.encoding).layouts, told) if plan.kind == "venues"]
    reviewed = known.venues[known.venues[VENUE_ID].isin(known.reviews[VENUE_ID])].set_index(VENUE_ID)
    tables = [venue_table.facts_in_table(plan, reviewed) for plan in plans]
    if not any(reviewed.index.isin(table.index).any() for table in tables):
        raise UserError(
            f"{', '.join(path.name for path in paths)} lists none of this analysis' restaurants. It needs a column "
            f"of their ids or names, such as “{reviewed.index[0]}”."
        )
    facts = pd.concat(in_one_case(tables)).groupby(level=0, sort=False).first()
    facts = with_types(conform(facts.rename_axis(VENUE_ID).reset_index(), VENUE_TYPES), VENUE_TYPES)
    return facts, Report(layouts=[plan.report() for plan in plans])


def find_venue_id(venues: pd.DataFrame, wanted: str) -> str:
    if (found := venue_id_of(venues, wanted)) is None:
        raise UserError(f'There is no restaurant "{wanted}" to merge.')
    return found
