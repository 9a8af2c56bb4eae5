"""Saving groups of restaurants, which the sidebar can then filter by."""

from functools import partial

import streamlit as st

from dashboard import session, state
from dashboard.guard import action
from dashboard.widgets.elements import confirm
from dashboard.wording import plain
from engine.insights.restaurants.venues import venue_labels
from engine.venue_groups import GROUP, OWN_GROUP, groups

MOST_PREFILLED = 100


def editor(listed: list[str]) -> None:
    """A new group starts with the `listed` restaurants, if they are a selection."""
    popover = st.popover("Groups", icon=":material/bookmarks:", width="stretch", on_change="rerun", key="groups")
    if not popover.open:
        return
    analysis = session.whole()
    labels, saved = session.ask_of(analysis, venue_labels), groups(analysis)
    with popover:
        name = st.selectbox(
            "Group", list({OWN_GROUP: []} | saved), accept_new_options=True, help="Type a name to start a group."
        )
        selection = listed if len(listed) < min(len(labels), MOST_PREFILLED) else []
        members = st.multiselect(
            "Restaurants",
            labels.index,
            default=[venue for venue in saved.get(name, selection) if venue in labels.index],
            format_func=labels.to_dict().get,
            key=f"members of {name}",
        )
        with st.container(horizontal=True):
            st.button(
                "Save",
                type="primary",
                disabled=not members,
                on_click=action(analysis.edits.set),
                args=(GROUP, name, members),
            )
            if name in saved:
                question = f"Delete the group **{plain(name)}**? Its restaurants and their reviews stay."
                confirm("Delete the group", question, partial(_delete, name), key=f"group {name}")
        if saved.get(name) == members:
            st.caption("Saved. Choose it under Filters, in the sidebar.")


def _delete(name: str) -> None:
    session.whole().edits.remove(GROUP, name)
    if state.current().group == name:
        state.change(group=None)
