"""Figures that compare recommenders."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.style import ACCENT, CATEGORIES, MUTED, label, new_figure, rows_figure


def standing_colours(rows: pd.DataFrame) -> list[str]:
    """The best model and those that tie with it stand out."""
    return [MUTED if standing == "worse" else ACCENT for standing in rows["against_best"]]


def quality_against_time(rows: pd.DataFrame, named: pd.Series, axis: str, *, lower_is_better: bool) -> go.Figure:
    """A dot per model, the better ones higher up. The mask `named` says which get a label."""
    figure = new_figure(height=340).add_scatter(
        x=rows["fit_seconds"].clip(lower=0.001),
        y=rows["value"],
        mode="markers+text",
        marker={"color": standing_colours(rows), "size": 11},
        text=rows["title"].where(named, ""),
        textposition="top center",
        cliponaxis=False,
        hovertext=rows["title"],
        customdata=rows["list_ms"],
        hovertemplate="<b>%{hovertext}</b><br>%{y:.3f}<br>Fit %{x:.2f} s<br>List %{customdata:.1f} ms<extra></extra>",
    )
    figure.update_xaxes(type="log", dtick=1, title="Seconds to fit", showgrid=True).update_layout(margin_t=24)
    return figure.update_yaxes(title=axis, autorange="reversed" if lower_is_better else True)


def dots_by_row(table: pd.DataFrame, colours: Mapping[str, str] | None = None, *, axis: str, number: str) -> go.Figure:
    """A row per index label and a colour per column, with a legend."""
    figure = rows_figure([str(name) for name in table.index], row_height=46, showlegend=True)
    figure.update_layout(height=figure.layout.height + 90)
    offsets = 0.13 * (np.arange(table.shape[1]) - (table.shape[1] - 1) / 2)
    for column, offset, colour in zip(table, offsets, CATEGORIES, strict=False):
        figure.add_scatter(
            x=table[column],
            y=np.arange(len(table)) + offset,
            mode="markers",
            name=label(column),
            marker={"size": 11, "color": (colours or {}).get(column, colour)},
            hovertemplate=f"{label(column)}: %{{x:{number}}}<extra></extra>",
        )
    return figure.update_xaxes(title=axis, tickformat=number, showgrid=True)
