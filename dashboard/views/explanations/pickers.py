"""Choosing what to explain."""

from dataclasses import replace

import streamlit as st

from dashboard import session, wording
from dashboard.widgets import controls
from dashboard.widgets.lists import asked_wishes, pick_tested, pick_wishes
from dashboard.widgets.pickers import label_of, pick_any_venue, pick_guest
from dashboard.wording.explanations import Voice
from engine.explain.explainer import Case
from engine.explain.registry import has_tested_fit
from engine.explain.segments import EVERYONE, Segment, named_segments
from engine.insights.explanations.evidence import catalogue, reviews_to_explain
from engine.insights.personas.structure import clear_personas
from engine.insights.recommenders.comparison import tested_list
from engine.recommenders.serving.wishes import Wishes

PICKER_WIDTH = 240
OPENING = 70  # characters of a review in the picker
_NO_REVIEWS = dict.fromkeys(("review", "a", "b"))  # another search chooses afresh
_LEVELS = {"name": "By feature", "group": "By {}"}


def pick_any(label: str, options: list[str], otherwise: str, *, name: str) -> str | None:
    return controls.choose_any(label, name, options, placeholder=otherwise, width=PICKER_WIDTH)


def pick_segment() -> tuple[Segment, str]:
    """The segment and its name, as plain text; no name for everything."""
    segments = session.ask(named_segments, session.ask(clear_personas))
    venue_id = pick_any_venue(name="only", also=_NO_REVIEWS, width=PICKER_WIDTH)
    name = pick_any("Segment", list(segments), "Everything", name="segment") if segments else None
    segment = segments[name] if name else EVERYONE
    if venue_id is None:
        return segment, name or ""
    return replace(segment, venue_ids=(venue_id,)), label_of(venue_id) + (f", {name}" if segment.persona else "")


def pick_level(voice: Voice) -> str:
    levels = {level: label.format(voice.groups) for level, label in _LEVELS.items()}
    return controls.segments(
        "Detail", f"{voice.model}_detail", levels, default=voice.level, label_visibility="collapsed"
    )


def pick_cases(voice: Voice, *, count: int = 1) -> list[Case]:
    """One case or two. If there are not that many, it says so and returns none."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cases = _pick_reviews(count) if voice.model == "drivers" else _pick_venues(voice, count)
    if len(cases) < count:
        few = (
            "Too few reviews with text match." if voice.model == "drivers" else "No restaurant is left for this guest."
        )
        st.info(few + " Try another choice above.", icon=":material/search_off:")
        return []
    return cases


def _pick_reviews(count: int) -> list[Case]:
    venue_id = pick_any_venue(name="only", also=_NO_REVIEWS, width=PICKER_WIDTH)
    words = controls.text("With the words", "words", also=_NO_REVIEWS, placeholder="Any", width=200)
    found = session.ask(reviews_to_explain, venue_id, words)
    if len(found) < count:
        return []
    rows = {
        review.row + 1: f"No. {review.row + 1} · {wording.stars(review.rating)} · {_opening(review.text)}"
        for review in found.itertuples()
    }
    # The page opens on the newest of the worst reviews, or on that and the newest of the best.
    worst = int(found["rating"].fillna(5).argmin())
    best = int(found["rating"].fillna(1).mask(found.index == worst, 0).argmax())
    boxes = [("Review", "review", worst)] if count == 1 else [("Review A", "a", best), ("Review B", "b", worst)]
    missing = "Review {} is not among the newest that match.".format
    return [
        Case(row=controls.choose_subject(label, name, rows, default=list(rows)[index], missing=missing) - 1)
        for label, name, index in boxes
    ]


def _opening(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= OPENING else line[:OPENING].rstrip() + "…"


def _pick_venues(voice: Voice, count: int) -> list[Case]:
    analysis, labels = session.current(), session.ask(catalogue)
    places = [st.container(width="stretch") for _ in range(1 + count)]
    tested = has_tested_fit(analysis, voice.model) and pick_tested(default=False)
    wishes = {}
    if not tested and voice.model == "ranker" and asked_wishes():
        with st.popover("Filters of the list", icon=":material/filter_list:"):
            wishes = pick_wishes()
    with places[0]:
        user_id, _ = pick_guest(tested=tested)
    history = analysis.serving.newer_history(user_id) if user_id and voice.model == "ranker" and not tested else None
    boxes = [("Restaurant" if count == 1 else "Restaurant A", "venue", "Their top pick")]
    boxes += [("Restaurant B", "rival", "The next best pick")][: count - 1]
    venues = []
    for place, (label, name, otherwise) in zip(places[1:], boxes, strict=True):
        with place:
            venues.append(controls.choose_any(label, name, labels.to_dict(), placeholder=otherwise))
    if None in venues:
        if tested:
            picks = session.ask(tested_list, str(user_id), voice.model)
        else:
            picks = analysis.recommend([user_id or ""], k=2, model=voice.model, **wishes)
        spare = (pick for pick in picks["venue_id"] if pick not in set(venues))
        venues = [venue or next(spare, None) for venue in venues]
    return [Case(user_id, venue, history=history, wishes=Wishes(**wishes), tested=tested) for venue in venues if venue]
