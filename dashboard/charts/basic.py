"""Charts that several pages use."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from dashboard.charts.style import ACCENT, FAINT, MUTED, WIDE, label, rows_figure


def bars(
    names: Iterable[object],
    values: ArrayLike,
    *,
    axis: str = "",
    number: str = ",.0f",
    colours: str | Sequence[str] = ACCENT,
    notes: Iterable[object] | None = None,
) -> go.Figure:
    """Horizontal bars in the given order, each with its value in the d3 format `number`. `notes` go in the hover."""
    rows, lengths = [str(name) for name in names], np.asarray(values, float)
    figure = rows_figure(rows).add_bar(
        x=lengths,
        y=np.arange(len(rows)),
        orientation="h",
        marker_color=colours,
        texttemplate=f"%{{x:{number}}}",
        textposition="outside",
        cliponaxis=False,
        **_hover(rows, notes, number),
    )
    low, high = np.nanmin(lengths, initial=0), np.nanmax(lengths, initial=0)
    room = 0.2 * ((high - low) or 1)  # for the value beside the longest bar
    return figure.update_xaxes(
        title=axis or None, showticklabels=False, showgrid=False, range=[low - room * (low < 0), high + room]
    )


def intervals(
    names: Iterable[object],
    values: ArrayLike,
    low: ArrayLike,
    high: ArrayLike,
    *,
    axis: str = "",
    number: str = ".2f",
    colours: str | Sequence[str] = ACCENT,
    reference: float | None = None,
    notes: Iterable[object] | None = None,
) -> go.Figure:
    """A dot and its interval per row, against a dotted `reference` line."""
    rows, centres = [str(name) for name in names], np.asarray(values, float)
    figure = rows_figure(rows).add_scatter(
        x=centres,
        y=np.arange(len(rows)),
        mode="markers",
        marker={"color": colours, "size": 11},
        error_x={
            "array": np.asarray(high, float) - centres,
            "arrayminus": centres - np.asarray(low, float),
            "color": MUTED,
            "thickness": 1.5,
            "width": 0,
        },
        **_hover(rows, notes, number),
    )
    if reference is not None:
        figure.add_vline(reference, line={"color": MUTED, "dash": "dot", "width": 1})
    return figure.update_xaxes(title=axis or None, tickformat=number, showgrid=True)


def grid(
    rows: list[str], columns: list[str], values: ArrayLike, notes: Sequence[str], *, reach: float, **options: object
) -> go.Figure:
    """A heat map from -reach to reach. `values` and the hover's `notes` run row by row, as do its clickable points."""
    colour_bar = {"thickness": 10, "len": 220, "lenmode": "pixels", "y": 1, "yanchor": "top", "outlinewidth": 0}
    figure = rows_figure(rows).add_heatmap(
        z=np.reshape(values, (len(rows), len(columns))),
        zmin=-reach,
        zmax=reach,
        colorbar=colour_bar,
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    figure.update_traces(**options)
    y, x = np.divmod(np.arange(len(notes)), len(columns))
    figure.add_scatter(  # a heat map's own cells cannot be selected
        x=x,
        y=y,
        mode="markers",
        marker={"opacity": 0, "size": 26},
        hovertext=notes,
        hovertemplate="%{hovertext}<extra></extra>",
    )
    return figure.update_layout(height=150 + 26 * len(rows), meta=WIDE if len(columns) > 4 else None).update_xaxes(
        side="top",
        tickangle=-40,
        showgrid=False,
        range=[-0.5, len(columns) - 0.5],
        tickvals=list(range(len(columns))),
        ticktext=[label(name, width=28) for name in columns],
    )


def _hover(rows: list[str], notes: Iterable[object] | None, number: str) -> dict[str, object]:
    extra = [""] * len(rows) if notes is None else [f"<br>{label(note, width=120)}" for note in notes]
    return {
        "hovertext": [f"<b>{label(row, width=120)}</b>{note}" for row, note in zip(rows, extra, strict=True)],
        "hovertemplate": f"%{{hovertext}}<br>%{{x:{number}}}<extra></extra>",
    }


def add_band(figure: go.Figure, x: pd.Series, low: pd.Series, high: pd.Series, *, across_gaps: bool = False) -> None:
    """A faint range, for a line to be drawn over."""
    edge = {"x": x, "mode": "lines", "line_width": 0, "connectgaps": across_gaps, "hoverinfo": "skip"}
    figure.add_scatter(y=high, **edge)
    figure.add_scatter(y=low, fill="tonexty", fillcolor=FAINT, **edge)
