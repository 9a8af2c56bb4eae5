"""The finding of harm to guests."""

from collections.abc import Iterator

import pandas as pd

from engine.ingest.venue_keys import UNNAMED
from engine.insights.findings.finding import Finding, dated
from engine.insights.inbox.lists import incident_quotes, recent_incidents
from engine.source import Source

_REPORTED = {
    "allergen": "being served an allergen",
    "violence": "violence or harassment",
    "illness": "falling ill",
    "injury": "an injury",
    "unsafe_food": "raw or spoiled food",
    "foreign_object": "a foreign object in the food",
    "discrimination": "discrimination",
    "pests": "pests",
    "theft": "theft or fraud",
}


def gravest_incident(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
    """Of the gravest kind that is recent, sure and open: the restaurant with the most reports, then the latest."""
    found, period = recent_incidents(source)
    found = found[found["venue_id"].isin(venues.index)]
    if found.empty:
        return
    gravest = found[found["point"] == found["point"].iloc[0]]
    venue_id = gravest.groupby("venue_id", sort=False).size().idxmax()
    reports = gravest[gravest["venue_id"] == venue_id]
    n, others = len(reports), len(found) - len(reports)
    who = f"{n:,} reviews report" if n > 1 else "A guest reports"
    where = "" if venue_id == UNNAMED else f" at {venues.at[venue_id, 'label']}"
    yield Finding(
        kind="incident",
        tone=-1,
        headline=f"{who} {_REPORTED[reports['point'].iloc[0]]}{where}",
        evidence=f"In all, {len(found):,} incidents{dated(period)} are not yet handled."
        if others
        else f"No other clear incident{dated(period)} waits to be handled.",
        venue_id=str(venue_id),
        quotes=incident_quotes(source, reports.head(1)),
    )
