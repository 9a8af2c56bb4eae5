"""The counts of points by restaurant and day, which pages read in place of millions of mentions."""

from engine.analysis.context import Context
from engine.insights.problems.tallies import TABLE, TALLIES


def run(context: Context) -> None:
    context.write_query(TABLE, f"{TALLIES} ORDER BY venue_id, point, date, date_precision")
