"""Recording what was done about a complaint, and whether it worked."""

from datetime import date, timedelta

import streamlit as st

from dashboard import session
from dashboard.charts.actions import before_and_after
from dashboard.guard import action
from dashboard.views.changes import choices
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import chart, confirm
from dashboard.widgets.pickers import label_of, venue_link
from dashboard.wording import actions as said
from dashboard.wording import counted, plain
from engine.clock import clock
from engine.errors import UserError
from engine.ingest.venue_keys import UNNAMED
from engine.insights.actions import records, verdicts
from engine.insights.actions.records import FAULTS, Action
from engine.insights.inbox.marks import MOST_NOTE_CHARACTERS
from engine.insights.restaurants.venues import venue_choices
from engine.periods import written

PAGE_SIZE = 4
_FRESH = timedelta(90)  # reviews that are older than this make the latest of them the day to offer
_ICONS = {
    "worked": ":green[:material/check_circle:]",
    "worse": ":orange[:material/trending_down:]",
    "eased": ":gray[:material/trending_up:]",
    "unchanged": ":gray[:material/trending_flat:]",
    "early": ":gray[:material/hourglass_top:]",
    "too_few": ":gray[:material/help:]",
}
_METHOD = (
    "People act after a bad spell, and bad spells pass by themselves. So the last three months before the action do "
    "not raise what is expected, and a year that stood out is discounted by what chance could have added. An action "
    "has worked only if complaints fell beyond that, both on their own and against the other restaurants. "
    "Filters do not change a verdict."
)


def render() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        first = st.container(width="content")
        scope = choices.restaurants(only_own=False)
    with first:
        record_button(scope.venue_id, prominent=True)
    recorded = session.ask(verdicts.shown, scope)
    if reason := session.ask(verdicts.why_no_verdict):
        st.info(reason, icon=":material/info:")
    elif not recorded:
        st.info(
            "Record what a restaurant did about a complaint, and when. As reviews arrive, this shows whether the "
            "complaint fell by more than it would have anyway.",
            title="No action is recorded here yet",
            icon=":material/task_alt:",
        )
    listing = st.container()
    skip = controls.page_start(len(recorded), PAGE_SIZE, "actions")
    with listing:
        for each in recorded[skip : skip + PAGE_SIZE]:
            card(each)


def card(recorded: Action, *, link: bool = True) -> None:
    name = label_of(recorded.venue_id)
    subject = recorded.label.lower() + (f" at {plain(name)}" if link and recorded.venue_id != UNNAMED else "")
    verdict = None if session.ask(verdicts.why_no_verdict) else session.ask(verdicts.verdict, recorded)
    with st.container(border=True):
        told, drawn = st.columns([3, 2], gap="medium", vertical_alignment="center")
        with told, st.container(gap="xsmall"):
            title = f"{_ICONS[verdict.effect.outcome]} {said.headline(verdict)}" if verdict else "Recorded"
            st.markdown(f"#### {title}: {subject}", anchors=False)
            st.markdown(f"**{written(recorded.day)}**" + (f": {plain(recorded.note)}" if recorded.note else ""))
            if verdict:
                st.markdown(f"{said.before_and_after(verdict)} {said.reasoning(verdict)}")
                st.caption(said.dates(verdict), help=_METHOD)
        if verdict and verdict.own.before.reviews:
            with drawn:
                chart(before_and_after(verdict), "The complaint's share before and after", key=f"chart {recorded.key}")
        with st.container(horizontal=True, vertical_alignment="center"):
            if verdict:
                _evidence(verdict, name)
            if link:
                venue_link(recorded.venue_id, "Open this restaurant →")
            if session.can_edit():
                confirm(
                    "Delete",
                    "Delete this action and its note?",
                    lambda: session.current().remove_action(recorded),
                    key=f"action {recorded.key}",
                )


def _evidence(verdict: verdicts.Verdict, name: str) -> None:
    only = session.current().only
    if only.days or only.sources:  # the drawer obeys them, and would open fewer than were counted
        return
    for side, period, count in (
        ("before", verdict.before, verdict.own.before),
        ("after", verdict.after, verdict.own.after),
    ):
        if period and count.complaints:
            title = f"{name}: {verdict.action.label.lower()}, {side} {written(verdict.action.day)}"
            evidence.button(
                f"Read the {counted(count.complaints, 'complaint')} {side}",
                evidence.Evidence(title, verdict.evidence(period)),
            )


def record_button(venue_id: str | None = None, point: str | None = None, *, prominent: bool = False) -> None:
    """Opens the form for an action, which asks for whichever of the restaurant and the point is not given."""
    if not session.can_edit():
        return
    key = f"record {venue_id} {point}"
    box = st.popover(
        "Record an action",
        icon=":material/add_task:",
        key=key,
        on_change="rerun",
        type="primary" if prominent else "tertiary",
    )
    if not box.open:
        return
    venues, now = session.ask(venue_choices), session.ask(clock)
    venue_id = venue_id or (venues.index[0] if len(venues) == 1 else None)

    def save() -> None:
        typed = st.session_state
        venue, fault, day = venue_id or typed[f"{key} venue"], point or typed[f"{key} point"], typed[f"{key} day"]
        if lacking := [
            name for name, given in (("a restaurant", venue), ("a complaint", fault), ("a day", day)) if not given
        ]:
            raise UserError(f"Choose {' and '.join(lacking)} first.")
        session.current().record_action(venue, fault, day, typed[f"{key} note"])
        st.session_state[key] = False
        st.toast("The action is recorded.", icon=":material/check:")

    with box, st.form(f"{key} form", border=False, width=360):
        if not venue_id:
            st.selectbox("Restaurant", venues.index, None, venues.to_dict().get, key=f"{key} venue")
        if not point:
            st.selectbox("The complaint that it should put right", FAULTS, None, FAULTS.__getitem__, key=f"{key} point")
        offered = date.today() if not now or date.today() - now.today < _FRESH else now.today
        st.date_input(
            "The day it took effect", offered, records.EARLIEST, records.LATEST - timedelta(1), key=f"{key} day"
        )
        st.text_area("What was done", height=80, max_chars=MOST_NOTE_CHARACTERS, key=f"{key} note")
        st.form_submit_button("Record it", type="primary", on_click=action(save))
