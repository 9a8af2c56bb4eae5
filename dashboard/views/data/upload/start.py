"""The last questions before a run: a new analysis or the open one, whose restaurants, and who counts."""

from pathlib import PurePosixPath

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.views.data.upload import venues as data_import_venues
from dashboard.views.data.upload.choices import NO_VENUE_CHOICES, overrule, stored
from dashboard.widgets.elements import panel
from dashboard.wording import counted, plain
from engine.analysis.analysis import Analysis
from engine.analysis.settings import Settings
from engine.ingest.dataset import Dataset
from engine.ingest.lookalikes import reviewed_venues
from engine.ingest.merge import already_there, known_venues
from engine.ingest.roles.plan import Plan
from engine.ingest.screening.screen import below_minimums
from engine.ingest.screening.settings import PAPER_PRESET, ScreeningSettings
from engine.ingest.staging import Staged
from engine.ingest.venue_keys import UNNAMED
from engine.venue_groups import GROUP, OWN_GROUP

_MINIMUMS = {
    "min_reviews_per_reviewer": "Fewest reviews per reviewer",
    "min_reviews_per_venue": "Fewest reviews per restaurant",
}


def render(staged: Staged, dataset: Dataset, plans: list[Plan]) -> bool:
    """Whether the run has just been started."""
    analysis = session.whole()
    can_add = not analysis.manifest.invented
    with panel("Analyse them"):
        if can_add:
            st.radio(
                "Where the reviews go",
                [False, True],
                index=int(staged.choices.add),
                format_func=lambda add: f"Add to “{plain(analysis.manifest.name)}”" if add else "Start a new analysis",
                horizontal=True,
                label_visibility="collapsed",
                **stored(staged, "add", **NO_VENUE_CHOICES),
            )
        data_import_venues.ask_for_unnamed(staged, plans)
        started = _add(staged, dataset, analysis) if can_add and staged.choices.add else _start(staged, dataset)
    if started:
        staged.discard()
        session.switch_to(started.root, tab="progress")
    return started is not None


def _start(staged: Staged, dataset: Dataset) -> Analysis | None:
    choices, venues = staged.choices, reviewed_venues(dataset)
    labels = data_import_venues.labels_of(venues.assign(site=venues["city"].fillna("")))
    chosen = [*labels] if choices.own_venues is None and len(labels) == 1 else choices.own_venues or []
    left, right = st.columns([1, 2])
    suggested = _suggested_name(dataset, venues)
    name = left.text_input(
        "Name of the analysis", choices.name or "", max_chars=80, placeholder=suggested, **stored(staged, "name")
    )
    own = right.multiselect(
        "Which restaurants are yours?",
        [*labels],
        default=[venue for venue in chosen if venue in labels],
        format_func=labels.__getitem__,
        placeholder="None, or say later",
        help="They become the group “My restaurants”, which the pages can be narrowed to.",
        **stored(staged, "own_venues", about=hash((*labels,))),
    )
    data_import_venues.offer_merges(staged, venues, existing=venues.head(0))
    screening = _ask_minimums(staged, dataset)
    asked = st.button("Start the analysis", type="primary", icon=":material/play_arrow:", disabled=not screening)
    if not asked or not screening:
        return None
    with st.spinner("Storing the reviews…"):
        analysis = session.start_analysis(
            dataset, name=name.strip() or suggested, settings=Settings(screening=screening)
        )
    if own:
        analysis.edits.set(GROUP, OWN_GROUP, own)
    return analysis


def _suggested_name(dataset: Dataset, venues: pd.DataFrame) -> str:
    if len(venues) == 1 and venues["name"][0] != UNNAMED:
        return venues["name"][0][:80]
    first = next(layout for layout in dataset.report.layouts if layout.kind == "reviews").files[0]
    return PurePosixPath(first.partition("/")[0]).stem[:80]


def _ask_minimums(staged: Staged, dataset: Dataset) -> ScreeningSettings | None:
    """The screening's settings, or None if they would leave no review."""
    settings = ScreeningSettings(**staged.choices.model_dump(include={*_MINIMUMS}))
    everyone = settings == ScreeningSettings()
    with st.expander("Leave out rare reviewers and restaurants", expanded=not everyone):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for field, label in _MINIMUMS.items():
                st.number_input(label, min_value=1, value=getattr(settings, field), **stored(staged, field))
            for label, preset in (("Everyone", ScreeningSettings()), ("The paper's 6 and 50", PAPER_PRESET)):
                st.button(
                    label, on_click=action(overrule), args=(staged,), kwargs=preset.model_dump(include={*_MINIMUMS})
                )
        kept = len(dataset.reviews) if everyone else below_minimums(dataset.reviews, settings).isna().sum()
        if not kept:
            st.warning("These minimums would leave no review at all.")
            return None
        st.caption(
            f"{kept:,} of {counted(len(dataset.reviews), 'review')} count. You can change this later, under Screening."
        )
    return settings


def _add(staged: Staged, dataset: Dataset, analysis: Analysis) -> Analysis | None:
    key = (analysis.manifest.dataset.folder, staged.fingerprint, staged.choices.reading.model_dump_json())
    existing, known, unseen = _compare((*key, dataset.report.model_dump_json()), analysis, dataset)
    venues = reviewed_venues(dataset)
    data_import_venues.offer_merges(staged, venues[~venues["venue_id"].isin(known)], existing)
    strangers = (~venues["venue_id"].isin([*known, *existing["venue_id"]])).sum()
    st.markdown(
        f"New to this analysis: **{counted(unseen, 'review')}** and {counted(strangers, 'restaurant')}. "
        f"Already there: {counted(len(dataset.reviews) - unseen, 'review')}. Your names and edits stay."
    )
    if not st.button(f"Add {counted(unseen, 'review')}", type="primary", icon=":material/add:", disabled=not unseen):
        return None
    with st.spinner("Storing the reviews…"):
        session.add_to_analysis(dataset)
    return analysis


@st.cache_data(max_entries=4, show_spinner="Looking for overlaps…")
def _compare(key: object, _analysis: Analysis, _new: Dataset) -> tuple[pd.DataFrame, list[str], int]:
    """The analysis' venues, the new ids that it knows under others, and how many reviews it lacks."""
    old = Dataset(_analysis.table("reviews"), _analysis.table("venues"), report=_analysis.report)
    existing = reviewed_venues(old).assign(site="in the analysis")
    return existing, [*known_venues(old, _new)], int((~already_there(old, _new)).sum())
