"""Charts of stars and volume."""

import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import bars
from dashboard.charts.style import ACCENT, FAINT, MUTED, new_figure, tone

_PERIOD_NAMES = {"week": "Week of %-d %b %Y", "month": "%B %Y", "quarter": "Q%q %Y", "year": "%Y"}
_TICKS = {"year": {"tickformat": "%Y"}, "quarter": {"tickformat": "Q%q %Y"}}


def period_axis(figure: go.Figure, periods: pd.Series, grain: str) -> go.Figure:
    """Name the x axis' dates as periods of this grain."""
    figure.update_xaxes(hoverformat=_PERIOD_NAMES[grain], **_TICKS.get(grain, {}))
    return figure.update_xaxes(tickvals=periods.unique()) if grain == "year" and periods.nunique() < 10 else figure


def rating_over_time(periods: pd.DataFrame, grain: str) -> go.Figure:
    """The mean rating with its interval, above the number of reviews. Without ratings, the number alone."""
    rated = periods.dropna(subset="rating")
    figure = period_axis(new_figure(height=300, hovermode="x", xaxis_anchor="y2"), periods["period"], grain)
    figure.update_layout(
        yaxis={"domain": [0.3, 1], "title": "Stars", "tickformat": ".1f", "visible": len(rated) > 0},
        yaxis2={"domain": [0, 0.2 if len(rated) else 1], "title": "Reviews", "showgrid": False, "nticks": 3},
    )
    band = {"x": rated["period"], "mode": "lines", "line_width": 0, "hoverinfo": "skip"}
    figure.add_scatter(y=rated["high"], **band)
    figure.add_scatter(y=rated["low"], fill="tonexty", fillcolor=FAINT, **band)
    figure.add_scatter(
        x=rated["period"],
        y=rated["rating"],
        customdata=rated["low_share"],
        mode="lines+markers",
        line={"color": ACCENT, "width": 2.5},
        marker_size=5,
        hovertemplate="%{y:.2f} stars, %{customdata:.0%} low<extra></extra>",
    )
    return figure.add_bar(
        x=periods["period"],
        y=periods["reviews"],
        yaxis="y2",
        marker={"color": MUTED, "opacity": 0.6},
        hovertemplate="%{y:,} reviews<extra></extra>",
    )


def star_bars(shares: pd.DataFrame) -> go.Figure:
    return bars(
        [f"{stars} ★" for stars in shares["stars"]],
        shares["share"],
        number=".0%",
        colours=[tone(stars, neutral=3) for stars in shares["stars"]],
        notes=[f"{reviews:,} reviews" for reviews in shares["reviews"]],
    ).update_layout(height=300)
