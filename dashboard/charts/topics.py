"""Charts of topics."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import add_band, bars, grid
from dashboard.charts.ratings import period_axis
from dashboard.charts.style import ACCENT, BAD, CATEGORIES, GOOD, MUTED, WIDE, label, new_figure

_LESS_TO_MORE = ((0, CATEGORIES[2]), (0.5, "rgba(154, 148, 160, 0.08)"), (1, ACCENT))


def prevalence(topics: pd.DataFrame) -> go.Figure:
    """A row per topic: a bar for its share, a dot for its stars against the average, and its leading words."""
    usual, rows = topics["usual_stars"].iloc[0], np.arange(len(topics))
    gaps = topics["stars"] - usual
    colours = np.select(
        [topics["side"] > 0, topics["side"] < 0], [GOOD, BAD], MUTED if pd.notna(usual) else ACCENT
    ).tolist()
    figure = bars(topics["name"], topics["share"], number=".1%", colours=colours, notes=topics["words"])
    figure.update_layout(xaxis={"domain": [0, 0.3], "title": "Share of the talk", "side": "top"})
    words_from = 0.34
    if pd.notna(usual):
        reach, words_from = max(gaps.abs().max(), 0.2), 0.6
        figure.add_scatter(
            x=topics["stars"],
            y=rows,
            xaxis="x2",
            mode="markers+text",
            marker={"color": colours, "size": 11},
            texttemplate="%{x:.1f}",
            textposition=np.where(gaps < 0, "middle left", "middle right"),
            hoverinfo="skip",
        )
        figure.add_shape(
            type="line", xref="x2", x0=usual, x1=usual, yref="paper", y0=0, y1=1, layer="below",
            line={"color": MUTED, "dash": "dot", "width": 1},
        )  # fmt: skip
        limits = [topics["stars"].min() - 0.35 * reach, topics["stars"].max() + 0.35 * reach]
        figure.update_layout(xaxis2=_column(0.33, 0.57, f"Stars (average {usual:.1f})", limits))
    figure.add_scatter(
        x=np.zeros(len(rows)),
        y=rows,
        xaxis="x3",
        mode="text",
        text=[label(words, width=62) for words in topics["words"]],
        textposition="middle right",
        textfont_color=MUTED,
        hoverinfo="skip",
    )
    return figure.update_layout(xaxis3=_column(words_from, 1, "Its words", [0, 1]), meta=WIDE)


def _column(left: float, right: float, title: str, limits: list[float]) -> dict[str, object]:
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False}
    return {"domain": [left, right], "title": title, "range": limits, "side": "top", "anchor": "y", **bare}


def over_time(periods: pd.DataFrame, grain: str) -> go.Figure:
    """The axis starts at zero, so that a small change looks small."""
    figure = period_axis(new_figure(height=300, hovermode="x"), periods["level"], grain)
    add_band(figure, periods["level"], periods["low"], periods["high"])
    figure.add_scatter(
        x=periods["level"],
        y=periods["share"],
        customdata=periods["reviews"],
        mode="lines+markers",
        line={"color": ACCENT, "width": 2.5},
        marker_size=5,
        hovertemplate="%{y:.1%} of the talk in %{customdata:,} reviews<extra></extra>",
    )
    return figure.update_yaxes(title="Share of the talk", tickformat=".1~%", rangemode="tozero")


def venue_map(cells: pd.DataFrame) -> go.Figure:
    """`cells` holds every topic for one venue, then for the next."""
    venues, names = cells["venue"].unique().tolist(), cells["name"].unique().tolist()
    notes = [
        f"<b>{label(cell.venue)}</b><br>{label(cell.name)}: {cell.share:.1%} of the talk"
        f"<br>{cell.ratio:.1f} times the usual, in {cell.reviews:,} reviews"
        for cell in cells.itertuples()
    ]
    scale = {"tickvals": [-1, 0, 1], "ticktext": ["Half", "Usual", "Double"]}
    return grid(venues, names, np.log2(cells["ratio"]), notes, reach=1.2, colorscale=_LESS_TO_MORE, colorbar=scale)


def correlation_map(table: pd.DataFrame) -> go.Figure:
    names, values = table.index.tolist(), np.where(np.eye(len(table)), np.nan, table)
    notes = [
        f"{label(one)}<br>{label(other)}<br><b>{table.at[one, other]:+.2f}</b>" for one in names for other in names
    ]
    reach = max(np.nanmax(np.abs(values)), 0.1)
    return grid(names, names, values, notes, reach=reach, colorscale=_LESS_TO_MORE, colorbar_tickformat="+.1f")


def search_measure(measures: pd.DataFrame, column: str) -> go.Figure:
    """One measure by number of topics, with the suggested number marked."""
    figure = new_figure(height=190).add_scatter(
        x=measures["n_topics"],
        y=measures[column],
        mode="lines+markers",
        line_color=MUTED,
        marker={
            "color": np.where(measures["suggested"], ACCENT, MUTED),
            "size": np.where(measures["suggested"], 13, 6),
        },
        hovertemplate="%{x} topics: %{y:.4g}<extra></extra>",
    )
    return figure.update_xaxes(title="Topics", tickvals=measures["n_topics"])
