"""All the feedback given so far: to look through, export, undo, or merge into the reviews."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.views.personas import unfiltered
from dashboard.widgets.elements import download, panel
from dashboard.wording import counted
from engine.insights.personas.audiences import catalogue
from engine.personality.pseudonyms import pseudonym
from engine.recommenders.serving.feedback import Event

GONE = "a place that is no longer listed"


def told(event: Event, labels: Mapping[Any, str]) -> str:
    """What the guest said, as plain text."""
    venue = labels.get(event.venue_id, GONE)
    if event.kind == "rating":
        return f"Gave {venue} {event.stars:g} ★"
    if event.kind == "choice":
        return f"Chose {venue}" + (f" over {labels.get(event.detail['over'], GONE)}" if event.detail else "")
    wishes = [*event.detail["cuisines"], "$" * (event.detail["price"] or 0), event.detail["city"]]
    return "Asked for " + ", ".join(filter(None, wishes))


def render() -> None:
    unfiltered.say_so()
    analysis = session.whole()
    events, merged = analysis.feedback.events()[::-1], analysis.feedback.merged()
    if not events:
        st.info("Ratings and answers given under “Try it as a guest” are kept here.", icon=":material/rate_review:")
        return
    labels = session.ask_of(session.whole(), catalogue)["label"].to_dict()
    log = pd.DataFrame(
        {
            "When": pd.to_datetime([event.at for event in events]),
            "Guest": [pseudonym(event.user_id) for event in events],
            "What": [told(event, labels) for event in events],
            "Merged": [event.id in merged for event in events],
        }
    )
    given = counted(len(log), "answer or rating", "answers and ratings")
    with panel(
        f"{given} from {counted(log['Guest'].nunique(), 'guest')}",
        "They shape those guests' lists at once. No statistic or model uses them until you merge them.",
    ):
        # The key follows the log, so a selection never slides onto another entry when a second tab adds one.
        key = f"feedback {events[0].id} {len(events)}"
        chosen = st.dataframe(log, hide_index=True, on_select="rerun", key=key, alt="Feedback").selection.rows
        undoable = [events[row].id for row in chosen if events[row].id not in merged]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Undo the selected",
                icon=":material/undo:",
                on_click=action(_undo),
                args=(undoable,),
                disabled=not undoable,
            )
            _merge_button()
            download(analysis.feedback.table(), "feedback", label="Export")


def _undo(event_ids: list[str]) -> None:
    for event_id in event_ids:
        session.whole().feedback.undo(event_id)


def _merge_button() -> None:
    analysis = session.whole()
    waiting = analysis.feedback.as_dataset()
    ratings = counted(len(waiting.reviews), "rating")
    with st.popover(f"Merge {ratings} into the reviews", disabled=waiting.reviews.empty or analysis.running):
        st.markdown(
            f"This adds {ratings} as reviews without text and updates the analysis. Data > Additions undoes it."
        )
        st.button("Merge", type="primary", on_click=action(session.add_to_analysis), args=(waiting,))
