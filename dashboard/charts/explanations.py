"""Figures of SHAP values, for any of the explained models. `axis` names the effect and its unit."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.style import ACCENT, CATEGORIES, MUTED, label, new_figure, paragraph, rows_figure, tone

LOW_TO_HIGH_VALUE = ((0, CATEGORIES[2]), (0.5, MUTED), (1, ACCENT))
SWARM_BINS = 120
_ZERO_LINE = {"color": MUTED, "dash": "dot", "width": 1}


def beeswarm(dots: pd.DataFrame, names: Sequence[str], axis: str) -> go.Figure:
    """A row of dots for each of `names`. `dots` has name, venue, effect and rank."""
    rows = dots["name"].map({name: row for row, name in enumerate(names)})
    figure = rows_figure(list(names), row_height=36).add_scatter(
        x=dots["effect"],
        y=rows + _swarm_offsets(dots),
        mode="markers",
        marker={"size": 5, "opacity": 0.75, **_by_rank(dots["rank"], "Its value")},
        hovertext=dots["venue"].map(label),
        hovertemplate="%{hovertext}<br>%{x:+.3f}<extra></extra>",
    )
    return figure.add_vline(0, line=_ZERO_LINE).update_xaxes(title=axis, tickformat="+.2f")


def _swarm_offsets(dots: pd.DataFrame) -> pd.Series:
    """Dots with about the same effect pile up on alternate sides of their row, within its height."""
    bins = (dots["effect"] / (dots["effect"].abs().max() or 1) * SWARM_BINS / 2).round()
    place = dots.groupby(["name", bins]).cumcount()
    offsets = np.sqrt((place + 1) // 2) * (-1) ** place  # the root keeps a thin tail visible beside a tall pile
    return 0.4 * offsets / offsets.abs().groupby(dots["name"]).transform("max").clip(lower=3)


def dependence(dots: pd.DataFrame, curve: pd.DataFrame, partner: pd.DataFrame | None, axis: str) -> go.Figure:
    """One feature's effect against its value, with the `curve` of their means, in the colours of a `partner`'s dots."""
    colours = {"color": MUTED} if partner is None else _by_rank(partner["rank"], partner["name"].iloc[0])
    figure = new_figure(height=440).add_scatter(
        x=dots["value"],
        y=dots["effect"],
        mode="markers",
        marker={"size": 7, "opacity": 0.65, **colours},
        hovertext=dots["venue"].map(label),
        hovertemplate="%{hovertext}<br>Value %{x:.3~f}<br>%{y:+.3f}<extra></extra>",
    )
    line = {"color": CATEGORIES[4], "width": 2}
    figure.add_scatter(x=curve["value"], y=curve["effect"], mode="lines", line=line, hoverinfo="skip")
    figure.add_hline(0, line=_ZERO_LINE).update_xaxes(title=label(dots["name"].iloc[0], width=90))
    return figure.update_yaxes(title=axis)


def _by_rank(ranks: pd.Series, title: str) -> dict[str, object]:
    bar = {"tickvals": [0, 1], "ticktext": ["Low", "High"], "thickness": 10, "outlinewidth": 0}
    bar["title"] = {"text": paragraph(title, width=50, lines=2), "side": "right"}
    return {"color": ranks.fillna(0.5), "colorscale": LOW_TO_HIGH_VALUE, "cmin": 0, "cmax": 1, "colorbar": bar}


def waterfall(steps: pd.DataFrame, base: float, *, first: str, last: str, unit: str) -> go.Figure:
    """From `base`, called `first`, through each row's effect to `last`. `steps` has name, note and effect."""
    effects = steps["effect"].to_numpy()
    levels = base + np.append(0, effects.cumsum())
    rows = np.arange(len(steps) + 2)
    notes = [
        f"{round(step.effect, 2) + 0:+.2f}" + (f" ({step.note})" if step.note else "") for step in steps.itertuples()
    ]
    figure = rows_figure([first, *steps["name"], last], row_height=32)
    figure.add_scatter(
        x=levels.repeat(2),
        y=np.column_stack([rows[:-1], rows[1:]]).ravel(),
        mode="lines",
        line={"color": MUTED, "width": 1},
        hoverinfo="skip",
        zorder=-1,
    )
    figure.add_bar(
        x=effects,
        y=rows[1:-1],
        base=levels[:-1],
        orientation="h",
        marker_color=[tone(effect) for effect in effects],
        customdata=notes,
        hovertext=[label(name, width=120) for name in steps["name"]],
        hovertemplate="%{hovertext}<br>%{customdata}<extra></extra>",
    )
    figure.add_scatter(  # always on the right: on the left they would run into the rows' names
        x=np.maximum(levels[:-1], levels[1:]),
        y=rows[1:-1],
        mode="text",
        text=[f" {note}" for note in notes],
        textposition="middle right",
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure.add_scatter(
        x=levels[[0, -1]],
        y=rows[[0, -1]],
        mode="markers+text",
        marker={"color": [MUTED, ACCENT], "size": 13},
        texttemplate=" <b>%{x:.2f}" + (" ★</b>" if unit == "stars" else "</b>"),
        textposition="middle right",
        cliponaxis=False,
        hoverinfo="skip",
    )
    span = max(np.ptp(levels), 0.1)
    ends = [levels.min() - 0.08 * span, levels.max() + (0.8 if steps["note"].any() else 0.35) * span]
    return figure.update_xaxes(title=unit.capitalize(), range=ends, showgrid=True)
