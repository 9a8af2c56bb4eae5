"""Charts of the points that guests make about restaurants."""

from html import escape

import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import grid
from dashboard.charts.style import BAD, FAINT, GOOD, label
from engine.insights.problems.shares import percent


def history_html(steps: pd.DataFrame) -> str:
    """Small bars of a point's `history`. They are HTML, which a page draws at once where Plotly takes a while."""
    top = steps["share"].max() or 1
    notes = [f"{step['period']}: {step['reviews']:,} of {step['read']:,}" for step in steps.to_dict("records")]
    colours = [BAD if share > 0 else FAINT if share == 0 else "none" for share in steps["share"]]
    bars = "".join(
        f'<span title="{escape(note)}" style="height: {share / top:.0%}; background: {colour}"></span>'
        for note, share, colour in zip(notes, steps["share"].fillna(0), colours, strict=True)
    )
    first, last = steps["period"].iloc[0].first, steps["period"].iloc[-1].last
    return (
        f'<figure class="history" role="img" aria-label="Its share of reviews. {escape("; ".join(notes))}">'
        f"<div>{bars}</div><figcaption><span>{first:%b %Y}</span><span>{last:%b %Y}</span></figcaption></figure>"
    )


def points_by_venue(cells: pd.DataFrame) -> go.Figure:
    """`cells` holds every `venue` for one point, then for the next. Complaints and praise have a scale each."""
    notes = [
        f"<b>{label(cell['venue'])}</b><br>{cell['label']}: {cell['reviews']:,} of {cell['read']:,} reviews"
        for cell in cells.to_dict("records")
    ]
    points, venues = cells["label"].unique().tolist(), cells["venue"].unique().tolist()
    strength = cells["share"] / cells.groupby("praise")["share"].transform("max")
    shares = [
        f"<b>{percent(share)} {'▲' if side > 0 else '▼'}</b>" if side else percent(share)
        for share, side in zip(cells["share"], cells["side"], strict=True)
    ]
    figure = grid(
        points,
        venues,
        strength.where(cells["praise"], -strength),
        notes,
        reach=1.3,
        colorscale=((0, BAD), (0.5, "rgba(154, 148, 160, 0.08)"), (1, GOOD)),
        showscale=False,
    )
    figure.update_traces(mode="markers+text", text=shares, selector={"type": "scatter"})  # in the theme's own colour
    return figure.update_xaxes(
        tickangle=0 if len(venues) <= 5 else -30, ticktext=[label(venue, width=20) for venue in venues]
    )
