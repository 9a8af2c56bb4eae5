"""Choosing what to explain. Every choice lives in the URL."""

from dataclasses import replace

import streamlit as st

from dashboard import session, wording
from dashboard.views.recommenders.guest import NEWCOMER, guest_names
from dashboard.widgets.elements import label_of, pick_venue
from dashboard.wording.explanations import Voice
from engine.errors import UserError
from engine.explain.explainer import Case
from engine.explain.segments import EVERYONE, Segment, named_segments
from engine.insights.explanations.evidence import catalogue, find_guest, reviews_to_explain

PICKER_WIDTH = 240
OPENING = 70  # characters of a review in the picker
_LEVELS = {"name": "By feature", "group": "By {}"}


def pick_any(label: str, options: list[str], otherwise: str, *, key: str) -> str | None:
    return st.selectbox(label, options, None, placeholder=otherwise, key=key, bind="query-params", width=PICKER_WIDTH)


def pick_segment() -> tuple[Segment, str]:
    """The segment and its name, as plain text; no name for everything."""
    segments = session.ask(named_segments)
    venue_id = pick_venue(key="only", optional=True, width=PICKER_WIDTH)
    name = pick_any("Segment", list(segments), "Everything", key="segment") if segments else None
    segment = segments[name] if name else EVERYONE
    if venue_id is None:
        return segment, name or ""
    return replace(segment, venue_ids=(venue_id,)), label_of(venue_id) + (f", {name}" if segment.persona else "")


def pick_level(voice: Voice) -> str:
    return st.segmented_control(
        "Detail",
        list(_LEVELS),
        default=voice.level,
        required=True,
        format_func=lambda level: _LEVELS[level].format(voice.groups),
        key=f"{voice.model}_detail",
        bind="query-params",
        label_visibility="collapsed",
    )


def pick_cases(voice: Voice, *, count: int = 1) -> list[Case]:
    """One case or two. If there are not that many, it says so and returns none."""
    with st.container(horizontal=True):
        cases = _pick_reviews(count) if voice.model == "drivers" else _pick_venues(voice, count)
    if len(cases) < count:
        few = "Too few reviews with text match." if voice.model == "drivers" else "This guest has been everywhere."
        st.info(few + " Try another choice above.", icon=":material/search_off:")
        return []
    return cases


def _pick_reviews(count: int) -> list[Case]:
    venue_id = pick_venue(key="only", optional=True, width=PICKER_WIDTH)
    words = st.text_input("With the words", key="words", bind="query-params", placeholder="Any", width=200)
    found = session.ask(reviews_to_explain, venue_id, words)
    if len(found) < count:
        return []
    rows = {
        f"No. {review.row + 1} · {wording.stars(review.rating)} · {_opening(review.text)}": review.row
        for review in found.itertuples()
    }
    # The page opens on the newest of the worst reviews, or on that and the newest of the best.
    worst = int(found["rating"].fillna(5).argmin())
    best = int(found["rating"].fillna(1).mask(found.index == worst, 0).argmax())
    boxes = [("Review", "review", worst)] if count == 1 else [("Review A", "a", best), ("Review B", "b", worst)]
    chosen = [st.selectbox(label, list(rows), index, key=key, bind="query-params") for label, key, index in boxes]
    return [Case(row=rows[each]) for each in chosen]


def _opening(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= OPENING else line[:OPENING].rstrip() + "…"


def _pick_any_guest() -> str | None:
    names = guest_names()
    name = st.selectbox(
        "Guest",
        [*names, NEWCOMER],
        key="guest",
        bind="query-params",
        accept_new_options=True,
        help="The guests with most reviews, under made-up names. For any other, type their name or reviewer id.",
    )
    if name in names or name in (NEWCOMER, None):
        return names.get(name)
    if user_id := session.ask(find_guest, name):
        return user_id
    raise UserError(f"No guest is called “{name}”.")


def _pick_venues(voice: Voice, count: int) -> list[Case]:
    user_id = _pick_any_guest()
    analysis, labels = session.current(), session.ask(catalogue)
    history = analysis.serving.newer_history(user_id) if user_id and voice.model == "ranker" else None
    ids = dict(zip(labels, labels.index, strict=True))
    boxes = [("Restaurant" if count == 1 else "Restaurant A", "venue", "Their top pick")]
    boxes += [("Restaurant B", "rival", "The next best pick")][: count - 1]
    chosen = [
        st.selectbox(label, list(ids), None, placeholder=otherwise, key=key, bind="query-params")
        for label, key, otherwise in boxes
    ]
    venues = [ids.get(label) for label in chosen]
    if None in venues:
        picks = analysis.recommend([user_id or ""], k=2, model=voice.model)["venue_id"]
        spare = (pick for pick in picks if pick not in set(venues))
        venues = [venue or next(spare, None) for venue in venues]
    return [Case(user_id, venue, history=history) for venue in venues if venue]
