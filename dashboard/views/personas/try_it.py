"""Try it as a guest: answer or rate, and watch the taste topics, the persona and the lists follow."""

import pandas as pd
import streamlit as st

from dashboard import session, state
from dashboard.charts import personas as figures
from dashboard.charts.basic import bars
from dashboard.guard import action
from dashboard.views.personas import start as personas_start
from dashboard.views.personas import unfiltered
from dashboard.views.personas.feedback import told
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, panel
from dashboard.wording import counted, plain
from engine.insights.personas.audiences import catalogue
from engine.insights.recommenders.comparison import TITLES, default_list_model, frequent_guests
from engine.personality.pseudonyms import pseudonym
from engine.recommenders.serving.feedback import Event
from engine.recommenders.serving.guests import Guest, Placement

_STARTS = {"newcomer": "A newcomer", "guest": "An existing guest"}
UNPLACED = "No persona yet"
LENGTH, TOPICS, UNREVIEWED, CHANGES = 8, 6, 3, 5


def render() -> None:
    unfiltered.say_so()
    venues = session.ask_of(session.whole(), catalogue)
    guest, is_new = _pick_guest()
    events, placement, picks = guest.events(), guest.placement(), guest.recommend(LENGTH)
    turn = f"{guest.user_id} {events[-1].id if events else ''}"  # in the stars' keys, so each answer clears them

    left, right = st.columns([3, 2])
    with left:
        if is_new:
            personas_start.render(guest, events, venues)
        title = f"Picks for “{plain(placement.name)}”" if placement.persona else "The most popular, for now"
        with panel(title, "Rate one that you know, and the list follows."):
            _picks(guest, picks, venues, turn)
            _rate_any(guest, venues, turn)
    with right, st.container():  # the container keeps the panels from stretching
        steps = guest.timeline()
        _persona(placement, steps)
        if events:
            _timeline(guest, events, steps, venues)
        if session.whole().ran("recommenders") and (events or not is_new):
            _default_list(guest, venues)


def _pick_guest() -> tuple[Guest, bool]:
    analysis = session.whole()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if controls.segments("Start as", "as", _STARTS) == "guest":
            known = [
                *session.ask_of(session.whole(), frequent_guests)["user_id"],
                *(event.user_id for event in analysis.feedback.events()),
            ]
            ids = {pseudonym(user_id): user_id for user_id in known}
            hint = "The guests with most reviews, then earlier newcomers, under made-up names."
            missing = "“{}” is not among the guests to choose from.".format
            name = controls.choose_subject("Guest", "guest", list(ids), missing=missing, help=hint, width=260)
            return analysis.guest(ids[name]), False
        st.button(
            "Start again",
            icon=":material/restart_alt:",
            on_click=action(state.change),
            kwargs={"newcomer": analysis.guest().user_id},
        )
    guest = analysis.guest(state.current().newcomer)
    state.pin(newcomer=guest.user_id)
    return guest, True


def _picks(guest: Guest, picks: pd.DataFrame, venues: pd.DataFrame, turn: str) -> None:
    if picks.empty:
        st.caption("This guest knows every place.")
    for pick in picks.itertuples():
        venue = venues.loc[pick.venue_id]
        with st.container(horizontal=True, vertical_alignment="center", key=f"pick {pick.rank}"):
            notes = [personas_start.facts(venue), f"expect {pick.stars:.1f}&nbsp;★"]
            badge = "" if venue["reviews"] else " :violet-badge[no reviews yet]"
            st.markdown(
                f"**{plain(venue['label'])}**{badge}  \n:gray[:small[{' · '.join(filter(None, notes))}]]",
                width="stretch",
            )
            _stars(guest, pick.venue_id, f"pick {turn}")
    untried = guest.recommend(UNREVIEWED, unreviewed=True)["venue_id"]
    if len(untried):
        st.caption(
            "Without reviews yet, but described like your places: " + ", ".join(map(plain, venues["label"][untried]))
        )


def _rate_any(guest: Guest, venues: pd.DataFrame, turn: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="rate any"):
        venue_id = st.selectbox(
            "Rate another place",
            venues.index,
            index=None,
            format_func=venues["label"].to_dict().__getitem__,
            placeholder="Or rate any other place",
            label_visibility="collapsed",
            key=f"other {turn}",
        )
        _stars(guest, venue_id, f"other {turn}")


def _stars(guest: Guest, venue_id: str | None, group: str) -> None:
    key = f"stars {group} {venue_id}"

    def rate() -> None:
        if venue_id is not None and st.session_state[key] is not None:
            guest.rate(venue_id, st.session_state[key] + 1)

    st.feedback("stars", key=key, on_change=action(rate), disabled=venue_id is None)


def _persona(placement: Placement, steps: pd.DataFrame) -> None:
    if placement.persona is None:
        with panel(UNPLACED):
            st.caption("One place that you like is enough. One or two stars only steer the list away from a place.")
        return
    with panel(
        f"Your persona: {plain(placement.name)}",
        help="A taste topic is a set of places that the same guests go to. Your persona has the nearest mix.",
    ):
        if steps["changed"].iloc[-1] and pd.notna(before := steps["name"].iloc[-2]):
            st.success(f"Changed from “{plain(before)}”", icon=":material/swap_horiz:")
        top = placement.topics.nlargest(TOPICS)
        top = top[top >= top.max() / 100]
        if len(top) > 1:
            st.caption("Your share of each taste topic")
            chart(bars(top.index, top, number=".0%"), "The guest's taste topics")
        else:
            st.caption(f"All that you like is in one taste topic: {plain(top.index[0])}.")


def _timeline(guest: Guest, events: list[Event], steps: pd.DataFrame, venues: pd.DataFrame) -> None:
    labels, names = venues["label"].to_dict(), steps["name"].fillna(UNPLACED).tolist()
    notes = ["At the start", *(told(event, labels) for event in steps["event"][1:])]
    changes = steps.index[steps["changed"] & steps["persona"].shift().notna()]
    with panel(f"{counted(len(changes), 'change')} of persona" if len(changes) else "No change of persona so far"):
        if len(changes):
            chart(figures.timeline(names, notes), "The guest's persona after each answer or rating")
            st.markdown("\n".join(f"- {plain(notes[step])} → **{plain(names[step])}**" for step in changes[-CHANGES:]))
        undo = session.whole().feedback.undo
        label = f"Undo: {plain(told(events[-1], labels))}"
        st.button(label, icon=":material/undo:", type="tertiary", on_click=action(undo), args=(events[-1].id,))


def _default_list(guest: Guest, venues: pd.DataFrame) -> None:
    picks = session.whole().recommend([guest.user_id], k=LENGTH)
    model = TITLES[session.ask_of(session.whole(), default_list_model)]
    with panel("Picks for this guest alone", f"The default list ({model}), from the same answers and no persona."):
        labels = venues["label"][picks["venue_id"]].map(plain)
        marks = [" :gray-badge[popular]" if fallback else "" for fallback in picks["fallback"]]
        st.markdown("\n".join(f"1. {label}{mark}" for label, mark in zip(labels, marks, strict=True)))
