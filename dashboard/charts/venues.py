"""Charts that set restaurants against each other."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import grid, intervals
from dashboard.charts.style import BAD, BAD_TO_GOOD, CATEGORIES, GOOD, MUTED, label, new_figure, rows_figure, tone

# Street tiles are the one thing a page asks the network for. Without them the dots stand on the plain page.
_STREETS = {
    "version": 8,
    "sources": {
        "streets": {
            "type": "raster",
            "tiles": ["https://tile.openstreetmap.org/{z}/{x}/{y}.png"],
            "tileSize": 256,
            "attribution": "© OpenStreetMap contributors",
        }
    },
    "layers": [
        {
            "id": "streets",
            "type": "raster",
            "source": "streets",
            "paint": {"raster-opacity": 0.5, "raster-saturation": -1},
        }
    ],
}
_MAP_HEIGHT = 400


def venue_map(venues: pd.DataFrame, average: float, *, streets: bool) -> go.Figure:
    """A dot per venue: its size is the number of reviews, and its colour the fair rating against `average`."""
    south, north = venues["latitude"].quantile([0.01, 0.99])
    west, east = venues["longitude"].quantile([0.01, 0.99])
    stretch = 1 / np.cos(np.radians((south + north) / 2))
    degrees = max((north - south) * stretch, (east - west) / 2, 0.01)  # that the map's height must span
    largest = 26 if len(venues) < 200 else 14
    figure = new_figure(height=_MAP_HEIGHT, dragmode="pan", margin={"l": 0, "r": 0, "t": 0, "b": 0})
    figure.add_scattermap(
        lat=venues["latitude"],
        lon=venues["longitude"],
        marker={
            "size": 6 + (largest - 6) * np.sqrt(venues["reviews"] / venues["reviews"].max()),
            "color": venues["estimate"].fillna(0),
            "colorscale": ((0, BAD), (0.5, MUTED), (1, GOOD)),
            "cmin": average - 0.6,
            "cmax": average + 0.6,
            "colorbar": {"title": "Fair rating", "thickness": 10, "len": 0.7, "outlinewidth": 0, "tickformat": ".1f"},
        }
        if pd.notna(average)
        else {"size": 12},
        hovertext=[
            f"<b>{label(name)}</b><br>{reviews:,} reviews" + (f", fair rating {stars:.2f}" if pd.notna(stars) else "")
            for name, reviews, stars in zip(venues["label"], venues["reviews"], venues["estimate"], strict=True)
        ],
        hovertemplate="%{hovertext}<extra></extra>",
    )
    return figure.update_layout(
        map={
            "style": _STREETS if streets else {"version": 8, "sources": {}, "layers": []},
            "center": {"lat": (south + north) / 2, "lon": (west + east) / 2},
            "zoom": max(np.log2(360 / degrees * _MAP_HEIGHT / 512) - 0.4, 0),
        }
    )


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
