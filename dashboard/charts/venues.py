"""Charts that set restaurants against each other."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import grid, intervals
from dashboard.charts.style import BAD_TO_GOOD, CATEGORIES, MUTED, label, rows_figure, tone


def star_gaps(themes: pd.DataFrame, column: str, axis: str) -> go.Figure:
    """Each theme's `column` in stars, with its range `low` to `high`; grey where chance could explain it."""
    return intervals(
        *(themes[name] for name in ("label", column, "low", "high")),
        axis=axis,
        number="+.2f",
        colours=[tone(side) for side in themes["side"]],
        reference=0,
        notes=[f"{row.praised:,} reviews praise it, {row.faulted:,} fault it" for row in themes.itertuples()],
    )


def theme_grid(cells: pd.DataFrame) -> go.Figure:
    """`cells` holds every theme for one `venue`, then for the next."""
    notes = [
        f"<b>{label(cell.venue)}</b><br>{label(cell.label)}: {cell.gap:+.2f} stars against the others"
        f"<br>{cell.praised:,} of {cell.reviews:,} reviews praise it, {cell.faulted:,} fault it"
        for cell in cells.itertuples()
    ]
    return grid(
        cells["venue"].unique().tolist(),
        cells["label"].unique().tolist(),
        cells["gap"],
        notes,
        reach=max(cells["gap"].abs().quantile(0.98), 0.05),
        colorscale=BAD_TO_GOOD,
        colorbar={"title": "Stars", "tickformat": "+.2f"},
    )


def themes_together(cells: pd.DataFrame) -> go.Figure:
    """A row per theme and a colour per `venue`, from `cells` as for `theme_grid`."""
    venues, themes = cells["venue"].unique(), cells["label"].unique().tolist()
    figure = rows_figure(themes, row_height=34, showlegend=True)
    figure.add_vline(0, line={"color": MUTED, "dash": "dot", "width": 1})
    place = cells["venue"].map({venue: index for index, venue in enumerate(venues)})
    symbols = ("circle", "square", "diamond", "triangle-up", "x")
    for index, venue in enumerate(venues):
        figure.add_scatter(  # every trace has all the cells, so that a point's index is its cell's
            x=cells["gap"].where(place == index),
            y=np.tile(np.arange(len(themes)), len(venues)) + 0.12 * (place - place.mean()),
            name=label(venue, width=30),
            mode="markers",
            marker={"size": 11, "color": CATEGORIES[index], "symbol": symbols[index]},
            hovertemplate=label(venue) + ": %{x:+.2f} stars<extra></extra>",
        )
    return figure.update_xaxes(title="Stars against all other restaurants", tickformat="+.2f", showgrid=True)
