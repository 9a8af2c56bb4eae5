"""Sentences that answer a question. Names come as plain text, and the sentences are Markdown."""

import pandas as pd

from dashboard.wording import actions, counted, plain
from engine.insights.reviews.answers import Answer, Gap, Trend


def share(part: float) -> str:
    return "under 0.1%" if 0 < part < 0.001 else actions.share(part)


def how_many(found: Answer) -> str:
    return ("About " if found.by_meaning else "") + counted(found.reviews, "review")


def how_counted(found: Answer) -> str:
    if not found.by_meaning:
        return ""
    held = found.reviews - found.by_meaning
    parts = f"{held:,} found by your very words and {found.by_meaning:,}" if held else "Found"
    return f"{parts} by meaning. That is an estimate: it misses some, and takes in some that do not belong."


def stand_in_note(taken: dict[str, str | None]) -> str:
    swaps = ", ".join(f"“{plain(word)}” as “{plain(other)}”" for word, other in taken.items() if other)
    unknown = ", ".join(f"“{plain(word)}”" for word, other in taken.items() if not other)
    notes = (
        swaps and f"In these reviews' words, it takes {swaps}.",
        unknown and f"No other word is known for {unknown}.",
    )
    return " ".join(filter(None, notes))


def gap_range(gap: Gap) -> str:
    return f"{gap.stars:+.2f} stars, with a 95% range of {gap.low:+.2f} to {gap.high:+.2f}".replace("-", "−")


def stars_verdict(found: Answer) -> str:
    if pd.isna(found.rating):
        return ""
    average = f"They average **{found.rating:.2f} stars**" if found.reviews > 1 else f"It gives {found.rating:g} stars"
    if found.gap is None:
        return f"{average}."
    if not found.gap.side:
        return f"{average}, against {found.rest_rating:.2f} for the rest, which could be chance."
    way = "more" if found.gap.side > 0 else "less"
    return f"{average}, which is **{abs(found.gap.stars):.2f} {way}** than the rest."


def trend_title(trend: Trend) -> str:
    if not trend.side:
        return "Over time"
    return f"It {'rose' if trend.side > 0 else 'fell'} from {share(trend.before)} to {share(trend.after)} of reviews"


def comparison_verdict(first: str, second: str, gap: Gap | None) -> str:
    if gap is None:
        return "Too few reviews differ between the two to compare their stars"
    if not gap.side:
        return f"{plain(first)} and {plain(second)} are too close to call"
    higher, lower = (first, second) if gap.side > 0 else (second, first)
    return f"{plain(higher)} gets {abs(gap.stars):.2f} stars more than {plain(lower)}"
