"""Findings of harm to guests."""

from collections.abc import Iterator

import pandas as pd

from engine.clock import clock
from engine.insights.findings.finding import Finding, dated
from engine.insights.reviews import urgent
from engine.insights.scope import ALL, Scope
from engine.source import Source


def illness(source: Source, venues: pd.DataFrame) -> Iterator[Finding]:
    if "illness" in urgent.available(source):
        period = now.last(days=urgent.RECENT_DAYS) if (now := clock(source)) else None
        reports = urgent.by_venue(source, "illness", ALL.during(period))
        for venue_id, n in reports[reports["venue_id"].isin(venues.index)].head(1).itertuples(index=False):
            if n > 1 or len(venues) <= 20:  # among many venues, some single report is no news
                yield Finding(
                    kind="illness",
                    tone=-1,
                    headline=f"Guests report illness or an allergy problem at {venues.at[venue_id, 'label']}",
                    evidence=f"{n:,} review{'s' * (n > 1)}{dated(period)}.",
                    venue_id=venue_id,
                    quotes=urgent.marks(source, "illness", Scope.of(venue_id, period), limit=1),
                )
