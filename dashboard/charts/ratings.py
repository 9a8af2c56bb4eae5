"""Charts of stars and volume."""

import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import add_band, bars
from dashboard.charts.style import ACCENT, BAD, MUTED, label, new_figure, tone
from engine.insights.problems.shares import percent

_PERIOD_NAMES = {"week": "Week of %-d %b %Y", "month": "%B %Y", "quarter": "Q%q %Y", "year": "%Y"}
_TICKS = {"year": {"tickformat": "%Y"}, "quarter": {"tickformat": "Q%q %Y"}}


def period_axis(figure: go.Figure, periods: pd.Series, grain: str) -> go.Figure:
    """Name the x axis' dates as periods of this grain."""
    figure.update_xaxes(hoverformat=_PERIOD_NAMES[grain], **_TICKS.get(grain, {}))
    return figure.update_xaxes(tickvals=periods.unique()) if grain in _TICKS and periods.nunique() < 10 else figure


def rating_over_time(periods: pd.DataFrame, grain: str) -> go.Figure:
    """The mean rating with its interval, above the number of reviews and of unhappy ones."""
    any_rated = periods["rating"].notna().any()
    figure = period_axis(new_figure(height=300, hovermode="x", xaxis_anchor="y2"), periods["period"], grain)
    figure.update_layout(
        yaxis={"domain": [0.3, 1], "title": "Stars", "tickformat": ".1f", "visible": bool(any_rated)},
        yaxis2={"domain": [0, 0.2 if any_rated else 1], "title": "Reviews", "showgrid": False, "nticks": 3},
    )
    add_band(figure, periods["period"], periods["low"], periods["high"], across_gaps=True)
    figure.add_scatter(
        x=periods["period"],
        y=periods["rating"],
        customdata=periods["low_share"],
        mode="lines+markers",
        connectgaps=True,
        line={"color": ACCENT, "width": 2.5},
        marker_size=5,
        hovertemplate="%{y:.2f} stars, %{customdata:.0%} unhappy<extra></extra>",
    )
    unhappy = (periods["low_share"] * periods["rated"]).fillna(0).round()
    bar = {"x": periods["period"], "yaxis": "y2"}
    figure.add_bar(
        y=periods["reviews"],
        marker={"color": MUTED, "opacity": 0.5},
        hovertemplate="%{y:,} reviews<extra></extra>",
        **bar,
    )
    return figure.add_bar(y=unhappy, marker_color=BAD, hoverinfo="skip", **bar).update_layout(barmode="overlay")


def star_bars(shares: pd.DataFrame) -> go.Figure:
    figure = bars(
        [f"{stars} ★" for stars in shares["stars"]],
        shares["share"],
        number=".0%",
        colours=[tone(stars, neutral=3) for stars in shares["stars"]],
        notes=[f"{reviews:,} reviews" for reviews in shares["reviews"]],
    )
    return figure.update_layout(height=300).update_traces(texttemplate=[percent(share) for share in shares["share"]])


def ratings_together(series: dict[str, pd.DataFrame], grain: str) -> go.Figure:
    """One line per name, from frames with `period` and `rating`."""
    figure = new_figure(height=320, showlegend=True, hovermode="x unified", yaxis_title="Stars", yaxis_tickformat=".1f")
    for name, periods in series.items():
        figure.add_scatter(
            x=periods["period"],
            y=periods["rating"],
            name=label(name, width=30),
            mode="lines+markers",
            customdata=periods["rated"],
            hovertemplate=label(name, width=30) + ": %{y:.2f} from %{customdata:,} ratings<extra></extra>",
        )
    return period_axis(figure, pd.concat(periods["period"] for periods in series.values()), grain)
