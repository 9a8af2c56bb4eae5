"""What moves a model in general, or at one venue or segment: bars, beeswarm and dependence."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import session
from dashboard.charts import explanations as figures
from dashboard.charts.basic import bars
from dashboard.charts.style import ACCENT, MUTED, tone
from dashboard.guard import guarded
from dashboard.views.explanations.case import in_drawer
from dashboard.views.explanations.pickers import pick_any, pick_segment
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, download, panel
from dashboard.wording import counted, plain
from dashboard.wording.explanations import Voice, direction, leading_points, point_in_stars
from engine.explain.segments import Segment
from engine.insights.explanations import effects
from engine.insights.explanations.cases import Named, explain_many, strongest_partner
from engine.insights.explanations.effects import worth_of_points
from engine.insights.explanations.evidence import catalogue

SHOWN = 12
DEPARTURES = 7
SLIGHT = 0.05  # an interaction, as a share of the feature's own effect
SWARM_CASES = 300
FEW = 30  # cases, below which a segment gets a warning
_CLICKS = "explanation_clicks"


class Chosen(NamedTuple):
    """The cases of the chosen segment, and of everything. `scope` is Markdown to follow their count."""

    segment: Segment
    sample: Named
    whole: Named
    scope: str


def importance(voice: Voice) -> None:
    if not (chosen := _choose(voice, st.container(horizontal=True))):
        return
    if chosen.segment:
        _departures(voice, chosen)
    caption = f"Average size in {voice.unit}, up or down, over {counted(len(chosen.sample), voice.case)}{chosen.scope}"
    for column, level in zip(st.columns([4, 5]), ("group", "name"), strict=True):
        if level == "name" and len(points := session.ask(worth_of_points, voice.model, chosen.segment)):
            with column:
                _points(voice, chosen, points)
            continue
        table = effects.importance(chosen.sample, level)
        top, kind = table.head(SHOWN + 2), voice.groups if level == "group" else "feature"
        leader = voice.named_first(table)["name"].iloc[0]
        with (
            column,
            panel(f"“{plain(leader)}” leads the {'named ' if voice.unnamed else ''}{kind}s", caption, help=voice.help),
        ):
            families = [f" ({family})" if level == "group" and pd.notna(family) else "" for family in top["family"]]
            notes = top["group"] if level == "name" else [counted(n, "feature") for n in top["features"]]
            colours = [MUTED if group in voice.unnamed else ACCENT for group in top["group"]]
            figure = bars(top["name"] + families, top["importance"], number=".3f", notes=notes, colours=colours)
            extremes = chosen.sample.summed(level)[top["name"]].abs().idxmax()
            _clickable(voice, figure, f"Importance by {kind}", chosen.sample, extremes.tolist())
            columns = {"name": kind.capitalize(), "importance": "Average size", "mean": "Average"}
            download(table[list(columns)].rename(columns=columns), f"importance by {kind}", label=f"Every {kind}")
    grey = " Grey bars belong to no named theme." if voice.unnamed else ""
    st.caption(f"Click a bar for the {voice.case} in which it counts most.{grey}")


def beeswarm(voice: Voice) -> None:
    pickers = st.container(horizontal=True)
    if not (chosen := _choose(voice, pickers)):
        return
    features = effects.importance(chosen.sample, "name")
    groups = features["group"].unique().tolist()
    with pickers:
        group = pick_any(voice.groups.capitalize(), groups, f"All {voice.groups}s", name=f"{voice.model}_group")
    top = features[features["group"].isin([group] if group else groups)].head(SHOWN)
    dots, first = _dots(chosen, top["name"].tolist(), limit=SWARM_CASES), voice.named_first(top).iloc[0]
    caption = (
        f"A dot for each of {counted(dots['position'].nunique(), voice.case)}{chosen.scope}. To the right, the feature "
        f"goes with a rise in {voice.outcome}; the colour says if its value was high or low. Click a dot to open it."
    )
    with panel(direction(voice, first["name"], first["direction"]), caption, help=voice.help):
        figure = figures.beeswarm(dots, top["name"].tolist(), voice.axis)
        _clickable(voice, figure, f"Each feature in each {voice.case}", chosen.sample, dots["position"].tolist())


def dependence(voice: Voice) -> None:
    pickers = st.container(horizontal=True)
    if not (chosen := _choose(voice, pickers)):
        return
    features = voice.named_first(effects.importance(chosen.sample, "name")).set_index("name")
    names = [name for name in features.index if name in chosen.sample.keys]
    with pickers:
        name = controls.choose("Feature", f"{voice.model}_feature", names)
    partner, dots = session.ask(strongest_partner, voice.model, chosen.segment, name), _dots(chosen, [name])
    colour = "It interacts with no other feature here."
    if partner:
        slight = ", though only slightly" if partner.strength < SLIGHT else ""
        colour = f"The colour is **{plain(partner.name)}**, with which it interacts most{slight}."
    caption = (
        f"A dot for each of {counted(dots['value'].count(), voice.case)}{chosen.scope}; the line is their average. "
        f"{colour} Click a dot to open it."
    )
    varies = dots["value"].nunique() > 1
    title = direction(voice, name, features["direction"][name]) if varies else f"“{plain(name)}” does not vary here"
    with panel(title, caption, help=voice.help):
        colours = _dots(chosen, [partner.name]) if partner else None
        figure = figures.dependence(dots, effects.curve(dots), colours, voice.axis)
        _clickable(voice, figure, "The feature's effect by its value", chosen.sample, dots["position"].tolist())


def _choose(voice: Voice, pickers: DeltaGenerator) -> Chosen | None:
    with pickers:
        segment, name = pick_segment()
    whole = session.ask(explain_many, voice.model)
    sample = session.ask(explain_many, voice.model, segment) if segment else whole
    if not len(sample):
        st.info(f"There is no {voice.case} to explain here.", icon=":material/search_off:")
        return None
    if len(sample) < FEW:
        st.warning(f"This rests on only {counted(len(sample), voice.case)}, so read little into it.")
    return Chosen(segment, sample, whole, f" ({plain(name)})" if name else "")


def _points(voice: Voice, chosen: Chosen, points: pd.DataFrame) -> None:
    top = points.head(SHOWN + 2).sort_values("effect")
    caption = f"In a review that says so{chosen.scope}, against one that does not. These move the average most."
    with panel(point_in_stars(leading_points(points)[0]), caption, help=voice.help):
        notes = [f"In {n:,} of {counted(len(chosen.sample), voice.case)}" for n in top["reviews"]]
        colours = [tone(effect) for effect in top["effect"]]
        figure = bars(top["name"], top["effect"], axis="Stars", number="+.2f", colours=colours, notes=notes)
        extremes = (chosen.sample.summed("name")[top["name"]] * top["effect"].to_numpy()).idxmax()
        _clickable(voice, figure, "What each point is worth", chosen.sample, extremes.tolist())
        columns = {"name": "Point", "effect": "Stars", "reviews": "Reviews in the sample"}
        download(points[list(columns)].rename(columns=columns), "stars by point", label="Every point")


def _departures(voice: Voice, chosen: Chosen) -> None:
    gaps = effects.departures(chosen.sample, chosen.whole, voice.level).head(DEPARTURES)
    first = voice.named_first(gaps.assign(group=gaps["name"])).iloc[0]
    title = f"“{plain(first['name'])}” counts {'for' if first['effect'] > 0 else 'against'} it more than elsewhere"
    with panel(title, f"{voice.axis}: the average here{chosen.scope} less that everywhere", help=voice.help):
        figure = bars(gaps["name"], gaps["effect"], number="+.3f", colours=[tone(gap) for gap in gaps["effect"]])
        extremes = (chosen.sample.summed(voice.level)[gaps["name"]] * gaps["effect"].to_numpy()).idxmax()
        _clickable(voice, figure, "What sets this segment apart", chosen.sample, extremes.tolist())


def _dots(chosen: Chosen, names: list[str], *, limit: int | None = None) -> pd.DataFrame:
    dots = effects.dots(chosen.sample, chosen.whole, names, limit=limit)
    return dots.assign(venue=dots["venue_id"].map(session.ask(catalogue)))


def _clickable(voice: Voice, figure: go.Figure, alt: str, sample: Named, positions: Sequence[int]) -> None:
    """Show a figure whose point i opens the case at `positions[i]`. The key changes, so that it opens only once."""
    clicks = st.session_state.setdefault(_CLICKS, dict[str, int]())
    event = chart(figure, alt, key=f"{alt} {clicks.get(alt, 0)}", on_select="rerun", selection_mode="points")
    for point in event.selection.points[:1]:
        clicks[alt] = clicks.get(alt, 0) + 1
        drawer = st.dialog(f"One {voice.case}", width="medium", position="right", on_dismiss="rerun")
        drawer(guarded(in_drawer))(voice, sample.case(positions[point["point_index"]]))
