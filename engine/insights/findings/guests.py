"""Findings of who wrote the reviews."""

from collections.abc import Iterator

from engine.insights.findings.finding import Finding
from engine.insights.personas.portraits import sizes
from engine.insights.personas.structure import guests_form_groups
from engine.insights.reviews import screening
from engine.insights.scope import Scope
from engine.source import Source


def fakes(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if source.ran("screening") and (left := screening.totals(source, scope)).suspects:
        n = left.suspect_reviews
        yield Finding(
            kind="fakes",
            tone=0,
            headline=f"{left.suspects:,} reviewer{' looks' if left.suspects == 1 else 's look'} fake",
            evidence=f"Their {n:,} review{'s' * (n > 1)}{where} {'are' if n > 1 else 'is'} left out of every figure. "
            "Nothing is deleted.",
        )


def personas(source: Source, scope: Scope, where: str) -> Iterator[Finding]:
    if guests_form_groups(source) and len(groups := sizes(source, scope)) > 1:
        largest = "; ".join(f"{group.name} ({group.share:.0%})" for group in groups.head(3).itertuples())
        yield Finding(
            kind="personas",
            tone=0,
            headline=f"Guests{where} fall into {len(groups)} groups by where they eat",
            evidence=f"The largest, of {groups['guests'].sum():,} guests: {largest}.",
        )
