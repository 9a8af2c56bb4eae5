"""Renaming and merging topics, and leaving them out of the recommender."""

from collections.abc import Callable

import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.widgets.elements import confirm, panel
from dashboard.widgets.pickers import several_venues
from dashboard.wording import counted, plain
from engine.insights.topics.words import group_words
from engine.topics.edits import MAX_NAME_LENGTH, USE, TopicEditor
from engine.topics.groups import StrayEdit, TopicGroup, leading_words, stray_edits, topic_groups


def review_notice() -> None:
    if strays := session.ask(stray_edits):
        st.warning(
            f"The topics have changed, and {counted(len(strays), 'edit')} of yours found no close match. "
            "Review that under “Rename and merge”.",
            icon=":material/edit_note:",
        )


def render() -> None:
    groups = session.ask(topic_groups)
    editor = TopicEditor(session.current().edits, session.ask(leading_words))
    if strays := session.ask(stray_edits):
        with panel("Edits to review", "These were made to topics that no longer exist. None of them is applied."):
            for stray in strays:
                _stray(stray, groups, editor)
    with panel(
        "Merge topics that mean the same to you", "Their shares are added up everywhere. You can split them again."
    ):
        by_name = {group.name: group for group in groups}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.multiselect("Topics to merge", list(by_name), key=f"merge {hash(tuple(groups))}")
            members = tuple(topic for name in chosen for topic in by_name[name].topics)
            st.button("Merge", on_click=action(_and_rerun), args=(editor.merge, members), disabled=len(chosen) < 2)
    title, caption = "Names", "A name shows on every page; clear it for the automatic one."
    if recommends := several_venues():
        title, caption = "Names, and what the recommender may use", f"{caption} Other changes retrain the recommenders."
    with panel(title, caption):
        words = session.ask(group_words).groupby("number")["word"]
        for group in groups:
            _row(group, words.get_group(group.number).head(8).tolist(), editor, recommends=recommends)


def _row(group: TopicGroup, words: list[str], editor: TopicEditor, *, recommends: bool) -> None:
    """Keys hold the stored state, so that a widget follows a change made elsewhere."""
    name_key, use_key = f"name {group}", f"use {group}"
    name, description, use, split = st.columns([4, 6, 2.5, 1.2], vertical_alignment="center")
    name.text_input(
        f"Name of topic {group.number}",
        group.name,
        key=name_key,
        placeholder=group.name,
        max_chars=max(MAX_NAME_LENGTH, len(group.name)),
        label_visibility="collapsed",
        on_change=action(lambda: editor.rename(group.topics, st.session_state[name_key][:MAX_NAME_LENGTH])),
    )
    description.caption(f"**{' + '.join(map(str, group.topics))}** · {plain(', '.join(words))}")
    if recommends:
        use.toggle(
            "In recommender",
            group.in_recommender,
            key=use_key,
            on_change=action(_and_rerun),
            args=(editor.use_in_recommender, group.topics, not group.in_recommender),
        )
    if len(group.topics) > 1:
        split.button(
            "Split", key=f"split {group.number}", on_click=action(_and_rerun), args=(editor.split, group.topics)
        )


def _stray(stray: StrayEdit, groups: list[TopicGroup], editor: TopicEditor) -> None:
    names = {topic: f"{topic} · {group.name}" for group in groups for topic in group.topics}
    key = f"{stray.kind} {stray.key}"

    def settle(topic: int | None) -> None:
        editor.settle(stray.kind, stray.key, topic)
        if stray.kind == USE:
            session.rerun_analysis()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(stray.description)}**: {plain(', '.join(stray.words))}", width="stretch")
        topic = st.selectbox(
            "Give it to", sorted(names), stray.closest - 1, names.__getitem__, key=f"target {key}",
            label_visibility="collapsed", width=300,
        )  # fmt: skip
        st.button("Apply to this topic", key=f"apply {key}", on_click=action(settle), args=(topic,))
        confirm("Discard", "Discard this edit for good?", lambda: settle(None), key=key, answer="Yes, discard it")


def _and_rerun(change: Callable[..., None], *arguments: object) -> None:
    change(*arguments)
    session.rerun_analysis()
