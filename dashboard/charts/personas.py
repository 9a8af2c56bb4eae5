"""Figures of the personas, and of the sentiment hybrid's settings."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import bars
from dashboard.charts.style import ACCENT, CATEGORIES, GOOD, MUTED, label, new_figure, rows_figure


def audience(table: pd.DataFrame) -> go.Figure:
    """Each persona's `share` of a venue's guests, over a thin bar of its `usual` share."""
    notes = [f"{lift:.1f} times its usual share" for lift in table["lift"]]
    figure = bars(table["name"], table["share"], number=".0%", notes=notes).update_traces(width=0.5, offset=-0.4)
    thin = {"orientation": "h", "width": 0.16, "offset": 0.14, "marker_color": MUTED, "hoverinfo": "skip"}
    figure.add_bar(x=table["usual"], y=np.arange(len(table)), **thin)
    figure.update_xaxes(range=[0, 1.2 * max(table["share"].max(), table["usual"].max())])
    return figure.update_layout(height=50 + 34 * len(table))


def timeline(names: list[str], notes: list[str]) -> go.Figure:
    """The guest's persona after each step, from the start. `notes` says what happened at each."""
    rows = list(dict.fromkeys(names))
    places = [rows.index(name) for name in names]
    changed = np.diff(places, prepend=places[0]) != 0
    figure = rows_figure([name if len(name) <= 26 else name[:25] + "…" for name in rows]).add_scatter(
        x=np.arange(len(names)),
        y=places,
        mode="lines+markers",
        line={"shape": "hv", "color": MUTED, "width": 1.5},
        marker={"color": np.where(changed, ACCENT, MUTED), "size": np.where(changed, 13, 7)},
        hovertext=[f"<b>{label(name)}</b><br>{label(note, width=90)}" for name, note in zip(names, notes, strict=True)],
        hovertemplate="%{hovertext}<extra></extra>",
    )
    return figure.update_xaxes(title="Answers and ratings given", dtick=max(len(names) // 8, 1), showgrid=False)


def search_curve(curve: pd.DataFrame, *, axis: str, number: str) -> go.Figure:
    """`value` by `count`, with the `best` count marked and a dotted line at the one `in_use`."""
    marker = {"color": np.where(curve["best"], GOOD, ACCENT), "size": np.where(curve["best"], 14, 7)}
    figure = new_figure(height=260).add_scatter(
        x=curve["count"],
        y=curve["value"],
        mode="lines+markers",
        line_color=ACCENT,
        marker=marker,
        hovertemplate=f"%{{x}}: %{{y:{number}}}<extra></extra>",
    )
    for count in curve["count"][curve["in_use"]]:
        _mark_in_use(figure, count)
    return figure.update_xaxes(title=axis).update_yaxes(tickformat=number)


def error_curves(curves: pd.DataFrame, titles: Mapping[str, str], *, axis: str, in_use: float) -> go.Figure:
    """Each model's `mae` by the `value` of one setting."""
    figure = new_figure(height=300, showlegend=True, hovermode="x unified")
    for (model, curve), colour in zip(curves.groupby("model", sort=False), CATEGORIES, strict=False):
        figure.add_scatter(
            x=curve["value"],
            y=curve["mae"],
            name=titles[model],
            mode="lines+markers",
            line_color=colour,
            hovertemplate=f"{titles[model]}: %{{y:.3f}}<extra></extra>",
        )
    return _mark_in_use(figure, in_use).update_xaxes(title=axis).update_yaxes(title="Mean error, in points")


def _mark_in_use(figure: go.Figure, value: float) -> go.Figure:
    return figure.add_vline(value, line={"color": MUTED, "dash": "dot", "width": 1}, annotation_text=" in use")
