"""A restaurant against its rivals, which the analyst can choose."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.views.venue import parts
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import panel
from dashboard.widgets.evidence import Evidence
from dashboard.widgets.pickers import label_of, venue_link
from dashboard.wording import plain
from engine.insights.problems.rivals import MOST_CHOSEN, chosen_rivals, differences, possible_rivals, rivals
from engine.insights.problems.shares import percent
from engine.insights.restaurants.venues import venue_labels
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope
from engine.venue_groups import RIVALS

SHOWN = 4  # differences of each sign


def render(scope: Scope, venue_id: str, venues: pd.DataFrame) -> None:
    """`venues` is the league, by id."""
    others = session.ask(rivals, venue_id)
    if not others:
        return
    chosen = bool(session.ask(chosen_rivals, venue_id))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        alike = "Those most like it in place, cuisine, price, guests and what the reviews are about."
        parts.section("Its rivals", "As the analyst chose them." if chosen else alike)
        if session.can_edit():
            _chooser(venue_id)
    gaps = session.ask(differences, scope, Scope(tuple(others), scope.period))
    sides = gaps.groupby("better")
    with parts.cards(1 + len(sides)):
        with parts.card(), st.container(gap="xxsmall"):
            for rival in others:
                stars = venues.at[rival, "rating"]
                venue_link(rival, plain(label_of(rival)) + (f" :gray[{stars:.2f} ★]" if pd.notna(stars) else ""))
            controls.link("restaurants", ":violet[See them side by side →]", venues=[venue_id, *others])
        for better, some in sides:
            title = "Where it is ahead" if better else "Where they are ahead"
            with panel(title, "Share of reviews here, and at the rivals"), st.container(gap="xsmall"):
                for gap in some.head(SHOWN).to_dict("records"):
                    _difference(scope, others, gap)


def _difference(scope: Scope, others: list[str], gap: dict[Any, Any]) -> None:
    here = Evidence(gap["label"], Search(scope=scope, point=gap["point"]))
    there = Evidence(
        f"{gap['label']}, at the rivals", Search(scope=Scope(tuple(others), scope.period), point=gap["point"])
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        st.markdown(gap["label"], width="stretch")
        evidence.chip(parts.toned(percent(gap["share"]), 1 if gap["better"] else -1), here)
        evidence.chip(f":gray[{percent(gap['their_share'])}]", there)


def _chooser(venue_id: str) -> None:
    popover = st.popover("Choose rivals", icon=":material/tune:", on_change="rerun", key="rivals")
    if not popover.open:
        return
    analysis = session.whole()
    labels = session.ask_of(analysis, venue_labels)
    offered = labels[labels.index.isin(session.ask_of(analysis, possible_rivals, venue_id).index)]
    now = session.ask_of(analysis, rivals, venue_id)
    with popover:
        picked = st.multiselect(
            "Rivals",
            offered.index,
            default=now,
            format_func=offered.to_dict().get,
            max_selections=MOST_CHOSEN,
            key=f"rivals of {venue_id} {now}",
            help="Your own restaurants, its branches and inactive ones are not offered.",
            width=340,
        )
        with st.container(horizontal=True):
            edit = (RIVALS, venue_id, picked)
            st.button("Save", type="primary", disabled=not picked, on_click=action(analysis.edits.set), args=edit)
            if session.ask_of(analysis, chosen_rivals, venue_id):
                st.button("Use the most alike", on_click=action(analysis.edits.remove), args=(RIVALS, venue_id))
