"""A complaint before and after an action."""

import plotly.graph_objects as go

from dashboard.charts.basic import bars
from dashboard.charts.style import ACCENT, BAD, GOOD, MUTED
from engine.insights.actions.verdicts import Verdict

_COLOURS = {"worked": GOOD, "worse": BAD}


def before_and_after(verdict: Verdict) -> go.Figure:
    """The share of reviews that make it, here and at the other restaurants."""
    rows = [
        ("Before", verdict.own.before, ACCENT),
        ("After", verdict.own.after, _COLOURS.get(verdict.effect.outcome, ACCENT)),
        ("Elsewhere, before", verdict.others.before, MUTED),
        ("Elsewhere, after", verdict.others.after, MUTED),
    ]
    names, counts, colours = zip(
        *(row for row in (rows if verdict.own.after.reviews else rows[::2]) if row[1].reviews), strict=True
    )
    notes = [f"{count.complaints:,.0f} of {count.reviews:,} reviews" for count in counts]
    figure = bars(names, [count.share for count in counts], number=".1%", colours=colours, notes=notes)
    return figure.update_layout(height=20 + 30 * len(names))
