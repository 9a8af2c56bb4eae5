"""Charts of dishes."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import bars, grid, intervals
from dashboard.charts.ratings import period_axis
from dashboard.charts.style import (
    ACCENT,
    BAD,
    FAINT,
    GOOD,
    LOW_TO_HIGH,
    MUTED,
    WIDE,
    label,
    new_figure,
    rows_figure,
    tone,
)

_VERDICTS = {"loved": GOOD, "disappointing": BAD, "": MUTED}
_FEWEST_A_PERIOD = 3  # opinions
_MAP_WIDTH, _MAP_HEIGHT = 900, 470  # pixels of the plotting area, assumed when placing names


def popularity_map(dishes: pd.DataFrame, average: float) -> go.Figure:
    """Reviews against the share who liked each dish, with the popular but disappointing corner shaded."""
    x, y = np.log10(dishes["reviews"].to_numpy(float)), dishes["estimate"].to_numpy(float)
    left, right = x.min() - 0.04 * (np.ptp(x) or 1), x.max() + 0.1 * (np.ptp(x) or 1)
    bottom, top = min(y.min(), average) - 0.05, max(y.max(), average) + 0.03
    first = np.argsort(-(dishes["surplus"].abs() + 1000 * (dishes["verdict"] != "")).to_numpy(), kind="stable")
    names = [label(name, width=24) for name in dishes["dish"]]
    sides = _free_sides(
        (x - left) / (right - left) * _MAP_WIDTH, (y - bottom) / (top - bottom) * _MAP_HEIGHT, names, first
    )

    figure = new_figure(height=_MAP_HEIGHT + 60, meta=WIDE).add_scatter(
        x=dishes["reviews"],
        y=y,
        mode="markers+text",
        text=[name if side else "" for name, side in zip(names, sides, strict=True)],
        textposition=[side or "top center" for side in sides],
        marker={"color": dishes["verdict"].map(_VERDICTS), "size": np.where(dishes["verdict"] == "", 10, 13)},
        unselected={"marker": {"opacity": 0.55}, "textfont": {"color": MUTED}},
        cliponaxis=False,
        hovertext=[f"<b>{label(row.dish)}</b><br>{_evidence(row)}" for row in dishes.itertuples()],
        hovertemplate="%{hovertext}<extra></extra>",
    )
    popular_from = dishes.loc[dishes["popular"], "reviews"].min()
    corner = {"x0": popular_from, "x1": 10**right, "y0": bottom, "y1": average}
    figure.add_shape(type="rect", fillcolor=BAD, opacity=0.08, line_width=0, layer="below", **corner)
    figure.add_hline(average, line={"color": MUTED, "dash": "dot", "width": 1})
    note = {"xref": "paper", "x": 1, "xanchor": "right", "yanchor": "bottom", "showarrow": False}
    figure.add_annotation(text="<b>Popular but disappointing</b>", y=bottom, font_color=BAD, **note)
    figure.add_annotation(text=f"Average {average:.0%}", y=average, font_color=MUTED, **note)
    ticks = [step * 10**power for power in range(7) for step in (1, 2, 3, 5, 7)]
    figure.update_xaxes(type="log", range=[left, right], tickvals=ticks, tickformat=",", title="Reviews that name it")
    return figure.update_yaxes(range=[bottom, top], tickformat=".0%", title="Fair share who liked it")


def liked_ranges(rows: pd.DataFrame, names: pd.Series, average: float) -> go.Figure:
    return intervals(
        names,
        rows["estimate"],
        rows["low"],
        rows["high"],
        axis="Fair share who liked it",
        number=".0%",
        colours=rows["verdict"].map(_VERDICTS).tolist(),
        reference=average,
        notes=map(_evidence, rows.itertuples()),
    )


def dish_over_time(periods: pd.DataFrame, grain: str) -> go.Figure:
    """The share who liked a dish, larger dots for more opinions, above the share of reviews that name it."""
    figure = period_axis(new_figure(height=320, hovermode="x", xaxis_anchor="y2"), periods["period"], grain)
    figure.update_layout(
        yaxis={"domain": [0.36, 1], "title": "Liked it", "tickformat": ".0%", "range": [-0.06, 1.06]},
        yaxis2={"domain": [0, 0.26], "title": "Named in", "tickformat": ".1~%", "showgrid": False, "nticks": 3},
    )
    figure.add_scatter(
        x=periods["period"],
        y=periods["liked"].where(periods["opinions"] >= _FEWEST_A_PERIOD),
        customdata=periods["opinions"],
        mode="lines+markers",
        line={"color": ACCENT, "width": 2},
        marker_size=4 + 8 * np.sqrt(periods["opinions"] / max(periods["opinions"].max(), 1)),
        connectgaps=True,
        hovertemplate="%{y:.0%} of %{customdata:,} liked it<extra></extra>",
    )
    return figure.add_bar(
        x=periods["period"],
        y=periods["share"],
        customdata=periods["reviews"],
        yaxis="y2",
        marker={"color": MUTED, "opacity": 0.6},
        hovertemplate="named in %{y:.1%} of reviews (%{customdata:,})<extra></extra>",
    )


def changes(movers: pd.DataFrame, *, number: str, judged: bool) -> go.Figure:
    """A line per dish from the year before to an arrow at the last year; if `judged`, up is good."""
    rose, places = movers["after"] > movers["before"], np.arange(len(movers))
    figure = rows_figure(movers["dish"].tolist(), row_height=32)
    for place, row in zip(places, movers.itertuples(), strict=True):
        figure.add_shape(
            type="line", x0=row.before, x1=row.after, y0=place, y1=place, line={"color": FAINT, "width": 4}
        )
    hover = {
        "hovertext": [
            f"<b>{label(r.dish)}</b><br>{r.before:{number}} → {r.after:{number}}" for r in movers.itertuples()
        ],
        "customdata": movers["reviews"],
        "hovertemplate": "%{hovertext}, in %{customdata:,} reviews<extra></extra>",
    }
    arrows = {"symbol": np.where(rose, "triangle-right", "triangle-left"), "size": 15}
    arrows["color"] = np.where(rose, GOOD, BAD) if judged else ACCENT
    figure.add_scatter(x=movers["before"], y=places, mode="markers", marker={"color": MUTED, "size": 8}, **hover)
    figure.add_scatter(x=movers["after"], y=places, mode="markers", marker=arrows, **hover)
    return figure.update_xaxes(tickformat=number, showgrid=True)


def cuisine_grid(shares: pd.DataFrame) -> go.Figure:
    """Cuisines down, dishes across. Colour is relative to each dish's strongest cuisine."""
    cells = shares.stack().items()
    return grid(
        shares.index.tolist(),
        shares.columns.tolist(),
        shares / shares.max(),
        [f"{share:.1%} of {label(cuisine)} reviews name {label(dish)}" for (cuisine, dish), share in cells],
        reach=1,
        zmin=0,
        colorscale=LOW_TO_HIGH,
        showscale=False,
        text=shares.map("{:.0%}".format).where((shares >= 0.005) & (shares > shares.max() / 2), ""),
        textfont_color="white",
        texttemplate="%{text}",
    )


def taste_bars(taste: pd.DataFrame) -> go.Figure:
    colours = [tone(liked, neutral=0.5) for liked in taste["liked"]]
    notes = [f"in {reviews:,} of their reviews" for reviews in taste["reviews"]]
    return bars(taste["dish"], taste["share"], number=".0%", colours=colours, notes=notes)


def _evidence(row: pd.Series) -> str:
    return f"{row.liked:.0%} of {row.opinions:,} opinions are praise; {row.reviews:,} reviews"


def _free_sides(x: np.ndarray, y: np.ndarray, names: list[str], order: np.ndarray) -> list[str]:
    """For each point, in pixels, a side where its name covers no point or earlier name; empty if there is none."""
    taken = [(a, b, 6.0, 6.0) for a, b in zip(x, y, strict=True)]  # centre and half size
    sides = [""] * len(names)
    for index in order:
        half = 3.4 * len(names[index].encode("gb18030")) + 2  # a Chinese character is two letters wide
        places = {
            "top center": (0, 15),
            "bottom center": (0, -15),
            "middle right": (half + 9, 0),
            "middle left": (-half - 9, 0),
        }
        for side, (right, up) in places.items():
            a, b = x[index] + right, y[index] + up
            if a > half and all(abs(a - c) >= half + w or abs(b - d) >= 7 + h for c, d, w, h in taken):
                sides[index] = side
                taken.append((a, b, half, 7))
                break
    return sides
