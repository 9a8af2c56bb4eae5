"""Charts of themes and of the sentiment score."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.style import ACCENT, BAD, GOOD, MUTED, label, new_figure, rows_figure


def praise_and_complaints(summary: pd.DataFrame) -> go.Figure:
    """From `theme_summary`: reviews that fault each theme to the left, and those that praise it to the right."""
    figure = rows_figure(summary["label"].tolist(), row_height=32, barmode="overlay", showlegend=True)
    sides = (("Fault it", "faulted", "negative_share", -1, BAD), ("Praise it", "praised", "positive_share", 1, GOOD))
    for name, count, share, direction, colour in sides:
        figure.add_bar(
            name=name,
            x=direction * summary[count],
            y=np.arange(len(summary)),
            orientation="h",
            marker_color=colour,
            text=[f"{n:,}" if n else "" for n in summary[count]],
            textposition="outside",
            cliponaxis=False,
            hovertext=[
                f"<b>{label(theme['label'])}</b><br>{theme[share]:.0%} of the {theme['reviews']:,} that mention it "
                + name.lower()
                for theme in summary.to_dict("records")
            ],
            hoverinfo="text",
        )
    left, right = summary["faulted"].max(), summary["praised"].max()
    room = 0.2 * max(left + right, 1)
    return figure.update_xaxes(range=[-left - room, right + room], showticklabels=False, showgrid=False)


def score_steps(words: pd.DataFrame) -> go.Figure:
    """From `SentimentModel.explain`: each `phrase` moves the running sum by its `value`."""
    values = words["value"].to_numpy()
    figure = rows_figure([*words["phrase"], "Sum"]).add_bar(
        x=[*values, values.sum()],
        base=[*(np.cumsum(values) - values), 0],
        y=np.arange(len(values) + 1),
        orientation="h",
        marker_color=[*np.where(values < 0, BAD, GOOD), ACCENT],
        text=[f"{value:+.2f}" for value in (*values, values.sum())],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    reached = np.append(0, np.cumsum(values))
    room = 0.15 * max(np.ptp(reached), 1)
    figure.add_vline(0, line={"color": MUTED, "width": 1})
    return figure.update_xaxes(range=[reached.min() - room, reached.max() + room], showgrid=True)


def score_by_stars(by_stars: pd.DataFrame) -> go.Figure:
    """From `scores_by_stars`: the mean score of each rating."""
    figure = new_figure().add_scatter(
        x=by_stars["stars"],
        y=by_stars["score"],
        mode="lines+markers",
        line_color=ACCENT,
        marker_size=9,
        customdata=by_stars["reviews"],
        hovertemplate="%{y:+.2f}<br>%{customdata:,} reviews<extra></extra>",
    )
    figure.add_hline(0, line={"color": MUTED, "dash": "dot", "width": 1})
    figure.update_xaxes(dtick=1, ticksuffix=" ★", range=[0.7, 5.3])
    return figure.update_yaxes(title="Mean score", range=[-5.3, 5.3])
