"""Figures of SHAP values. Every effect is in stars."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.style import ACCENT, CATEGORIES, MUTED, label, new_figure, rows_figure, tone

EFFECT_AXIS = "Effect on the forecast, in stars"
LOW_TO_HIGH_VALUE = ((0, CATEGORIES[2]), (0.5, MUTED), (1, ACCENT))
SWARM_BINS = 120
_ZERO_LINE = {"color": MUTED, "dash": "dot", "width": 1}


def beeswarm(effects: pd.DataFrame, names: Mapping[str, str]) -> go.Figure:
    """A row of dots per feature of `names`, in its order. `effects` has feature, venue, effect and level."""
    rows = effects["feature"].map({feature: row for row, feature in enumerate(names)})
    figure = rows_figure(list(names.values()), row_height=36).add_scatter(
        x=effects["effect"],
        y=rows + _swarm_offsets(effects),
        mode="markers",
        marker={
            "size": 5,
            "opacity": 0.75,
            "color": effects["level"].fillna(0.5),
            "colorscale": LOW_TO_HIGH_VALUE,
            "cmin": 0,
            "cmax": 1,
            "colorbar": {"tickvals": [0, 1], "ticktext": ["Low", "High"], "thickness": 10, "outlinewidth": 0},
        },
        hovertext=effects["venue"].map(label),
        hovertemplate="%{hovertext}<br>%{x:+.3f} stars<extra></extra>",
    )
    return figure.add_vline(0, line=_ZERO_LINE).update_xaxes(title=EFFECT_AXIS, tickformat="+.2f")


def _swarm_offsets(effects: pd.DataFrame) -> pd.Series:
    """Dots with about the same effect pile up on alternate sides of their row, within its height."""
    bins = (effects["effect"] / (effects["effect"].abs().max() or 1) * SWARM_BINS / 2).round()
    place = effects.groupby(["feature", bins]).cumcount()
    offsets = (place + 1) // 2 * (-1) ** place
    return 0.4 * offsets / offsets.abs().groupby(effects["feature"]).transform("max").clip(lower=4)


def dependence(effects: pd.DataFrame, curve: pd.DataFrame, name: str) -> go.Figure:
    """One feature's effect against its value, with the `curve` of their means."""
    figure = new_figure(height=420).add_scatter(
        x=effects["value"],
        y=effects["effect"],
        mode="markers",
        marker={"size": 6, "opacity": 0.4, "color": [tone(effect) for effect in effects["effect"]]},
        hovertext=effects["venue"].map(label),
        hovertemplate="%{hovertext}<br>Value %{x:.3~f}<br>%{y:+.3f} stars<extra></extra>",
    )
    figure.add_scatter(x=curve["value"], y=curve["effect"], mode="lines", line_color=ACCENT, hoverinfo="skip")
    return figure.add_hline(0, line=_ZERO_LINE).update_xaxes(title=label(name)).update_yaxes(title=EFFECT_AXIS)


def waterfall(steps: pd.DataFrame, base: float) -> go.Figure:
    """From the typical forecast, `base`, through each row's effect to this one. `steps` has name, level and effect."""
    effects = steps["effect"].to_numpy()
    ends = base + effects.cumsum()
    starts, rows = ends - effects, np.arange(1, len(steps) + 1)
    figure = rows_figure(["Typical forecast", *steps["name"], "This forecast"], row_height=32)
    figure.add_scatter(
        x=np.append(base, ends).repeat(2),
        y=np.column_stack([np.append(0, rows), np.append(rows, len(steps) + 1)]).ravel(),
        mode="lines",
        line={"color": MUTED, "width": 1},
        hoverinfo="skip",
        zorder=-1,
    )
    levels = [f" ({level})" if level in ("high", "low") else "" for level in steps["level"].fillna("")]
    figure.add_bar(
        x=effects,
        y=rows,
        base=starts,
        orientation="h",
        marker_color=[tone(effect) for effect in effects],
        text=[f"{effect:+.2f}{level}" for effect, level in zip(effects, levels, strict=True)],
        textposition="outside",
        cliponaxis=False,
        hovertext=[label(name, width=120) for name in steps["name"]],
        hovertemplate="%{hovertext}<br>%{text}<extra></extra>",
    )
    figure.add_scatter(
        x=[base, ends[-1]],
        y=[0, len(steps) + 1],
        mode="markers+text",
        marker={"color": [MUTED, ACCENT], "size": 13},
        texttemplate=" <b>%{x:.2f} ★</b>",
        textposition="middle right",
        hoverinfo="skip",
    )
    low, high = min(base, ends.min()), max(base, ends.max())
    room = 0.25 * max(high - low, 0.1)
    return figure.update_xaxes(title="Stars", range=[low - room, high + room], showgrid=True)
