"""Where the restaurants are: on a plan that needs no network, or on streets that come from OpenStreetMap."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.style import BAD, FAINT, GOOD, MUTED, label, new_figure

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
_HEIGHT = 400
_KM_A_DEGREE = 111.2
_MOST_PLACES, _MOST_NAMES, _MOST_DOTS = 10, 30, 1000
_FINEST_SQUARE = 0.002  # degrees, about 200 m
_LINE, _LETTER = 17 / _HEIGHT, 6.5 / _HEIGHT  # of a label, as shares of the plan's height


class _Label(NamedTuple):
    x: float
    y: float
    text: str
    is_place: bool


def street_map(venues: pd.DataFrame, average: float) -> go.Figure:
    """A dot per venue: its size is the number of reviews, and its colour the fair rating against `average`.

    The browser fetches the tiles, which tells their server where the venues are.
    """
    south, north = venues["latitude"].quantile([0.01, 0.99])
    west, east = venues["longitude"].quantile([0.01, 0.99])
    stretch = 1 / np.cos(np.radians((south + north) / 2))
    degrees = max((north - south) * stretch, (east - west) / 2, 0.01)  # that the map's height must span
    figure = new_figure(height=_HEIGHT, dragmode="pan", margin={"l": 0, "r": 0, "t": 0, "b": 0})
    figure.add_scattermap(lat=venues["latitude"], lon=venues["longitude"], **_dots(venues.assign(behind=0), average))
    return figure.update_layout(
        map={
            "style": _STREETS,
            "center": {"lat": (south + north) / 2, "lon": (west + east) / 2},
            "zoom": max(np.log2(360 / degrees * _HEIGHT / 512) - 0.4, 0),
        }
    )


def fronts(venues: pd.DataFrame) -> pd.Series:
    """The index of the venue whose dot stands for each on the plan.

    That is its own, unless there are more than a browser draws in a moment: then the first in its square of a grid.
    """
    own = venues.index.to_series()
    squares, side = own, _FINEST_SQUARE
    while squares.nunique() > _MOST_DOTS:
        squares = own.groupby([venues["latitude"] // side, venues["longitude"] // side]).transform("first")
        side *= 1.5
    return squares


def plan(venues: pd.DataFrame, average: float) -> go.Figure:
    """The dots of `fronts` on a grid of kilometres from their middle, with names where there is room."""
    middle = venues[["latitude", "longitude"]].median()
    degrees_east = (venues["longitude"] - middle["longitude"] + 180) % 360 - 180
    venues = venues.assign(
        x=degrees_east * _KM_A_DEGREE * np.cos(np.radians(middle["latitude"])),
        y=(venues["latitude"] - middle["latitude"]) * _KM_A_DEGREE,
    )
    low, high = (  # a few wrong coordinates must not shrink the rest to a point
        venues[["x", "y"]].quantile(share, interpolation="nearest") for share in (0.01, 0.99)
    )
    centre, span = (low + high) / 2, 1.3 * max(high["y"] - low["y"], (high["x"] - low["x"]) / 2, 1)

    figure = new_figure(height=_HEIGHT, dragmode="pan")
    in_front = fronts(venues)
    drawn = venues.assign(behind=in_front.value_counts() - 1).loc[in_front.unique()]
    figure.add_scatter(x=drawn["x"], y=drawn["y"], mode="markers", **_dots(drawn, average))
    for x, y, text, is_place in _labels(venues, span):
        figure.add_annotation(
            x=x,
            y=y,
            text=f"<b>{label(text)}</b>" if is_place else label(text),
            showarrow=False,
            yshift=20,
            font={"size": 12},
        )
    grid = {"showgrid": True, "gridcolor": FAINT, "ticksuffix": " km", "tickfont": {"size": 10}}
    reach = 0.65 * max(high["x"] - low["x"], 1)  # Plotly widens this to fill the screen
    figure.update_xaxes(range=[centre["x"] - reach, centre["x"] + reach], **grid)
    return figure.update_yaxes(range=[centre["y"] - span / 2, centre["y"] + span / 2], scaleanchor="x", **grid)


def _labels(venues: pd.DataFrame, span: float) -> list[_Label]:
    """Places, then venues that stand alone, the most reviewed first; less any label that would cover an earlier one."""
    by_place = venues.groupby("city")
    places = by_place.agg(x=("x", "median"), reviews=("reviews", "sum"))
    places["y"] = by_place["y"].quantile(0.95, interpolation="higher")
    places = places[by_place.size() > 1].nlargest(_MOST_PLACES if len(places) > 1 else 0, "reviews")
    wanted = [_Label(x, y, str(name).upper(), True) for name, x, y in places[["x", "y"]].itertuples()]
    for x, y, name in venues.nlargest(_MOST_NAMES, "reviews")[["x", "y", "label"]].itertuples(index=False):
        if (np.hypot(venues["x"] - x, venues["y"] - y) < 2 * _LINE * span).sum() == 1:
            wanted.append(_Label(x, y, name, False))
    kept: list[_Label] = []
    for one in wanted:
        if not any(
            abs(one.y - other.y) < _LINE * span
            and abs(one.x - other.x) < (len(one.text) + len(other.text) + 6) / 2 * _LETTER * span
            for other in kept
        ):
            kept.append(one)
    return kept


def _dots(venues: pd.DataFrame, average: float) -> dict[str, Any]:
    largest = 26 if len(venues) < 200 else 14
    rated = {
        "size": 6 + (largest - 6) * np.sqrt(venues["reviews"] / venues["reviews"].max()),
        "color": venues["estimate"].fillna(0),
        "colorscale": ((0, BAD), (0.5, MUTED), (1, GOOD)),
        "cmin": average - 0.6,
        "cmax": average + 0.6,
        "colorbar": {"title": "Fair rating", "thickness": 10, "len": 0.7, "outlinewidth": 0, "tickformat": ".1f"},
    }
    return {
        "marker": rated if pd.notna(average) else {"size": 12},
        "hovertext": [
            f"<b>{label(name)}</b><br>{reviews:,} reviews"
            + (f", fair rating {stars:.2f}" if pd.notna(stars) else "")
            + (f"<br>and {behind:,.0f} more nearby" if behind else "")
            for name, reviews, stars, behind in venues[["label", "reviews", "estimate", "behind"]].to_numpy()
        ],
        "hovertemplate": "%{hovertext}<extra></extra>",
    }
