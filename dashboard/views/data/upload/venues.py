"""Saying which restaurants the reviews are of, and which of them are one and the same."""

import pandas as pd
import streamlit as st

from dashboard.guard import action
from dashboard.views.data.upload.choices import NO_VENUE_CHOICES, stored
from dashboard.wording import counted, plain
from engine.ingest.lookalikes import lookalikes
from engine.ingest.roles.plan import Plan
from engine.ingest.staging import Staged
from engine.ingest.venue_keys import lone_location, names_venues

_SUGGESTIONS_SHOWN = 10
_lookalikes = st.cache_data(max_entries=4, show_spinner=False)(lookalikes)


def labels_of(venues: pd.DataFrame) -> dict[str, str]:
    """By id: a venue's name and what tells it from its namesakes."""
    labels = pd.Series(
        [
            f"{venue.name} ({', '.join(filter(None, [venue.site, counted(venue.reviews, 'review')]))})"
            for venue in venues.itertuples()
        ],
        index=venues["venue_id"],
        dtype="str",
    )
    return labels.mask(labels.duplicated(keep=False), labels + " " + labels.index).to_dict()


def ask_for_unnamed(staged: Staged, plans: list[Plan]) -> None:
    """Where no column names the restaurant: one for all the files, or one for each file or folder."""
    files = [
        file for plan in plans if plan.kind == "reviews" and not names_venues(plan) for file in plan.layout.modified
    ]
    chosen = staged.choices.reading
    way = chosen.venue_from or "all"
    if len(files) > 1 or (files and way != "all"):
        ways = {"all": "All are of one restaurant", "file": "Each file or sheet is a restaurant"}
        if any("/" in file for file in files) or way == "folder":
            ways["folder"] = "Each folder is a restaurant"
        st.radio(
            "The files do not name a restaurant",
            [*ways],
            index=[*ways].index(way),
            format_func=ways.__getitem__,
            horizontal=True,
            **stored(staged, "venue_from", **NO_VENUE_CHOICES),
        )
    if lone_location(plans):
        files, way = [plan.layout.title for plan in plans if plan.kind == "reviews"], "all"
    if files and way == "all":
        st.text_input(
            f"Which restaurant is {plain(files[0])} about?",
            chosen.venue_name or "",
            max_chars=80,
            placeholder="Its name; no column gives it",
            **stored(staged, "venue_name", **NO_VENUE_CHOICES),
        )


def offer_merges(staged: Staged, venues: pd.DataFrame, existing: pd.DataFrame) -> None:
    """Merging one of the files' `venues` into another, or into an `existing` one of the open analysis."""
    choices = staged.choices
    everyone = pd.concat([existing, venues[~venues["venue_id"].isin(existing["venue_id"])]], ignore_index=True)
    if len(everyone) < 2 and not choices.merged_labels:
        return
    labels, new = labels_of(everyone), [*everyone["venue_id"][len(existing) :]]
    suggested = [
        pair for pair in _lookalikes(everyone[["venue_id", "name", "site", "latitude", "longitude"]]) if pair[0] in new
    ]

    def merge(*pairs: tuple[str, str]) -> None:
        staged.choose(
            same_venues=choices.reading.same_venues | dict(pairs),
            merged_labels=choices.merged_labels
            | {one: f"{labels[one]} is now {labels[other]}" for one, other in pairs},
        )

    def undo(one: str) -> None:
        staged.choose(
            same_venues={venue: other for venue, other in choices.reading.same_venues.items() if venue != one},
            merged_labels={venue: label for venue, label in choices.merged_labels.items() if venue != one},
        )

    news = f": {counted(len(suggested), 'suggestion')}" if suggested else ""
    with st.expander(
        f"Merge the same restaurant from two sites{news}", expanded=bool(suggested or choices.merged_labels)
    ):
        for one, label in choices.merged_labels.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(plain(label), width="stretch")
                st.button("Undo", key=f"undo {one}", on_click=action(undo), args=(one,))
        for one, other in suggested[:_SUGGESTIONS_SHOWN]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"{plain(labels[one])} looks like {plain(labels[other])}", width="stretch")
                st.button("Merge", key=f"merge {one} {other}", on_click=action(merge), args=((one, other),))
        if len(suggested) > 1:
            st.button(f"Merge all {len(suggested):,} suggested", on_click=action(merge), args=tuple(suggested))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            this = st.selectbox("This restaurant", new, index=None, format_func=labels.__getitem__)
            that = st.selectbox("is the same as", [*labels], index=None, format_func=labels.__getitem__)
            st.button(
                "Merge these",
                disabled=not this or not that or this == that,
                on_click=action(merge),
                args=((this, that),),
            )
