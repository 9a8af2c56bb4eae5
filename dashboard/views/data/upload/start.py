"""The last questions before a run: a new analysis or the open one, whose restaurants, and who counts."""

from pathlib import PurePosixPath

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.views.data.additions import show_outcome
from dashboard.views.data.upload import venues as data_import_venues
from dashboard.views.data.upload.choices import NO_VENUE_CHOICES, overrule, stored
from dashboard.views.data.waiting import is_busy
from dashboard.widgets.elements import panel
from dashboard.wording import counted, plain
from engine.analysis import additions
from engine.analysis.analysis import Analysis
from engine.analysis.settings import Settings
from engine.ingest.dataset import Dataset
from engine.ingest.lookalikes import reviewed_venues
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


def adds(staged: Staged, plans: list[Plan]) -> bool:
    """Whether the files go to the open analysis. Until the analyst says, they do if it has had files like them."""
    analysis = session.whole()
    if analysis.manifest.invented or staged.choices.add is not None:
        return bool(staged.choices.add) and not analysis.manifest.invented
    known = {layout.signature for layout in analysis.report.layouts if layout.kind == "reviews"}
    return any(plan.layout.signature in known for plan in plans)


def render(staged: Staged, dataset: Dataset, plans: list[Plan]) -> bool:
    """Whether the run has just been started."""
    analysis = session.whole()
    can_add = not analysis.manifest.invented
    with panel("Analyse them"):
        if can_add:
            st.radio(
                "Where the reviews go",
                [False, True],
                index=int(adds(staged, plans)),
                format_func=lambda add: f"Add to “{plain(analysis.manifest.name)}”" if add else "Start a new analysis",
                horizontal=True,
                label_visibility="collapsed",
                **stored(staged, "add", about=adds(staged, plans), **NO_VENUE_CHOICES),
            )
        data_import_venues.ask_for_unnamed(staged, plans)
        started = _add(staged, dataset, analysis) if adds(staged, plans) else _start(staged, dataset)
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
            for label, preset in (
                ("Everyone", ScreeningSettings()),
                ("6 and 50, as in Personality Proxies", PAPER_PRESET),
            ):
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
    choices = staged.choices
    key = (analysis.manifest.dataset.folder, staged.fingerprint, choices.reading.model_dump_json(), choices.newest)
    found = _preview((*key, dataset.report.model_dump_json()), analysis, dataset, choices.newest)
    change, addition, venues = found.change, found.change.addition, reviewed_venues(dataset)
    existing = reviewed_venues(change.before).assign(site="in the analysis")
    data_import_venues.offer_merges(staged, venues[~venues["venue_id"].isin(addition.aliases)], existing)
    show_outcome(addition)
    if addition.outdated or choices.newest:
        st.checkbox("This export is the newest: take its versions", choices.newest, **stored(staged, "newest"))
    if not change.matters:
        st.info("The analysis has all of this already, so there is nothing to add.", icon=":material/done_all:")
        return None
    if found.doubts:
        st.warning(plain(" ".join(found.doubts)), title="Is this the right file?", icon=":material/help:")
    elif found.unrelated:
        st.info("It names none of this analysis' restaurants, and has none of its reviews.", icon=":material/info:")
    label = f"Add {counted(addition.new, 'review')}" if addition.new else "Update the reviews"
    if not st.button(
        "Add it anyway" if found.doubts else label,
        type="secondary" if found.doubts else "primary",
        icon=":material/add:",
        disabled=is_busy(analysis, "These can be added"),
    ):
        return None
    with st.spinner("Storing the reviews…"):
        session.add_to_analysis(dataset, anyway=bool(found.doubts), newest=choices.newest)
    return analysis


@st.cache_resource(max_entries=1, ttl=1800, show_spinner="Looking for overlaps…")
def _preview(key: object, _analysis: Analysis, _export: Dataset, newest: bool) -> additions.Preview:
    return additions.preview(_export, _analysis.root, newest=newest)
