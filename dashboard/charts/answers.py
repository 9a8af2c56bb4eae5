"""Charts that answer a question."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import add_band
from dashboard.charts.ratings import period_axis
from dashboard.charts.style import CATEGORIES, label, new_figure, rows_figure


def shares_over_time(trends: Mapping[str, pd.DataFrame], grain: str) -> go.Figure:
    """A line for each name, and a band if there is one. The axis starts at zero, so a small change looks small."""
    figure = new_figure(height=280, hovermode="x", showlegend=len(trends) > 1)
    for (name, periods), colour in zip(trends.items(), CATEGORIES, strict=False):
        if len(trends) == 1:
            add_band(figure, periods["period"], periods["low"], periods["high"])
        figure.add_scatter(
            x=periods["period"],
            y=periods["share"],
            name=label(name, width=30),
            customdata=periods[["reviews", "of"]],
            mode="lines+markers",
            line={"color": colour, "width": 2.5},
            marker_size=6,
            hovertemplate="%{y:.1%}: %{customdata[0]:,} of %{customdata[1]:,} reviews<extra></extra>",
        )
    period_axis(figure, pd.concat(trends.values())["period"], grain)
    return figure.update_yaxes(tickformat=".1~%", rangemode="tozero")


def paired_shares(names: list[str], shares: Mapping[str, pd.Series], colours: tuple[str, str]) -> go.Figure:
    """Two bars for each name."""
    figure = rows_figure(names, row_height=40, showlegend=True, barmode="group", bargap=0.3)
    for (name, values), colour in zip(shares.items(), colours, strict=True):
        figure.add_bar(
            x=values,
            y=list(range(len(names))),
            name=label(name, width=30),
            orientation="h",
            marker_color=colour,
            texttemplate="%{x:.0%}",
            textposition="outside",
            cliponaxis=False,
            hovertemplate="%{x:.1%} of reviews<extra></extra>",
        )
    most = max(values.max() for values in shares.values())
    return figure.update_xaxes(showticklabels=False, showgrid=False, range=[0, 1.16 * most])
