"""Personality charts. Scores are shown from 0 to 100."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.basic import intervals
from dashboard.charts.style import ACCENT, CATEGORIES, FAINT, MUTED, label, new_figure, rows_figure
from engine.personality.traits import FAMILY_NAMES, POLES

_AVERAGE = {"color": MUTED, "dash": "dot", "width": 1}


def histograms(bins: pd.DataFrame, noun: str) -> go.Figure:
    """A histogram for each trait, between the words for its two ends."""
    traits = list(dict.fromkeys(bins["trait"]))
    figure = rows_figure(traits, row_height=270 // len(traits), barmode="overlay", bargap=0.08, barcornerradius=1)
    for row, trait in enumerate(traits):
        own = bins[bins["trait"] == trait]
        figure.add_bar(
            x=100 * own["score"],
            y=-0.82 * own["profiles"] / max(own["profiles"].max(), 1),
            base=row + 0.42,
            customdata=own["profiles"],
            marker_color=ACCENT,
            hovertemplate=f"<b>{POLES[trait].name}</b><br>%{{customdata:,}} {noun} near %{{x:.1f}}<extra></extra>",
        )
    figure.add_vline(50, line=_AVERAGE)
    return _between_poles(figure.update_xaxes(title="Score (50 is the average)"), traits, tall=True)


def profile(traits: pd.DataFrame, *, clear: Collection[str]) -> go.Figure:
    """A score and its interval for each trait in the index, over the peers' range if the frame has one."""
    shown = 100 * traits
    has_peers = "typical" in traits
    figure = intervals(
        [POLES[trait].name for trait in traits.index],
        shown["score"],
        shown["low"],
        shown["high"],
        axis="Score (50 is the average)",
        number=".3~g",
        colours=[ACCENT if trait in clear else MUTED for trait in traits.index],
        reference=None if has_peers else 50,
        notes=[f"Higher than {share:.0%} of its peers" for share in traits["above"]] if has_peers else None,
    )
    if has_peers:
        for row, peers in enumerate(shown.itertuples()):
            band = {"y0": row - 0.3, "y1": row + 0.3, "layer": "below"}
            figure.add_shape(
                type="rect", x0=peers.peers_low, x1=peers.peers_high, fillcolor=FAINT, line_width=0, **band
            )
            figure.add_shape(type="line", x0=peers.typical, x1=peers.typical, line={"color": MUTED, "width": 1}, **band)
    return _between_poles(figure, list(traits.index))


def two_profiles(first: pd.DataFrame, second: pd.DataFrame, names: tuple[str, str]) -> go.Figure:
    """Two scores with their intervals for each trait in the index, the first above the second."""
    traits = [POLES[trait].name for trait in first.index]
    figure = rows_figure(traits, showlegend=True)
    for shown, name, colour, shift in ((first, names[0], ACCENT, -0.16), (second, names[1], CATEGORIES[1], 0.16)):
        dots = intervals(traits, *(100 * shown[part] for part in shown), number=".3~g", notes=[name] * len(traits))
        figure.add_trace(
            dots.data[0].update(
                y=np.arange(len(traits)) + shift, name=name, marker={"color": colour, "size": 9}, error_x_color=colour
            )
        )
    figure.add_vline(50, line=_AVERAGE).update_xaxes(title="Score (50 is the average)", showgrid=True)
    return _between_poles(figure, list(first.index))


def _between_poles(figure: go.Figure, traits: Sequence[str], *, tall: bool = False) -> go.Figure:
    """Write each row's low end on the left, and its name and high end on the right."""
    figure.update_yaxes(ticktext=[f"{POLES[trait].low} " for trait in traits])
    joint = "<br> " if tall else " · "
    right = [f" {POLES[trait].high}{joint}<b>{POLES[trait].name}</b>" for trait in traits]
    # An axis needs a trace to be drawn.
    figure.add_scatter(x=[50], y=[0], yaxis="y2", opacity=0, hoverinfo="skip", showlegend=False)
    mirrored = figure.layout.yaxis.to_plotly_json() | {"ticktext": right, "overlaying": "y", "side": "right"}
    return figure.update_layout(yaxis2=mirrored | {"tickmode": "array"})


def venue_map(venues: pd.DataFrame, axes: Sequence[str], chosen: str | None, alike: Collection[str]) -> go.Figure:
    """Every venue as a dot; the chosen one and those most like it stand out."""
    figure = new_figure(height=440, showlegend=chosen is not None)
    is_chosen, is_alike = venues.index == chosen, venues.index.isin(alike)
    for name, rows, colour, size in (
        ("Others", ~is_chosen & ~is_alike, MUTED, 7),
        ("Most alike", is_alike, CATEGORIES[1], 10),
        ("This restaurant", is_chosen, ACCENT, 15),
    ):
        some = venues[rows]
        figure.add_scatter(
            x=some["x"],
            y=some["y"],
            name=name,
            mode="markers",
            marker={"color": colour, "size": size, "opacity": 0.5 if colour == MUTED else 1},
            hovertext=[f"<b>{label(row.label)}</b><br>{row.fans:,} fans" for row in some.itertuples()],
            hoverinfo="text",
        )
    across, upward = (f"← {POLES[trait].low}   ·   {POLES[trait].high} →" for trait in axes)
    blank = {"showticklabels": False, "showgrid": False, "zeroline": True, "zerolinecolor": FAINT}
    return figure.update_xaxes(title=across, **blank).update_yaxes(title=upward, **blank)


def accuracy_by_length(points: pd.DataFrame, min_words: int) -> go.Figure:
    figure = new_figure(height=280, showlegend=True)
    for family, own in points.groupby("family", sort=False):
        figure.add_scatter(
            x=own["words"],
            y=own["auc"],
            name=FAMILY_NAMES[str(family)],
            mode="lines+markers",
            hovertemplate="%{y:.0%} at %{x:,} words<extra></extra>",
        )
    figure.add_vline(min_words, line=_AVERAGE)
    figure.update_xaxes(title="Words by the author", type="log", tickvals=25 * 2 ** np.arange(9))
    return figure.update_yaxes(tickformat=".0%", range=[0.5, points["auc"].max() + 0.03])
