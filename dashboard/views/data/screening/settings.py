"""The screening's settings, with what they would leave before they are applied."""

import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.wording import counted
from engine.analysis.analysis import Analysis
from engine.ingest.screening.settings import PAPER_PRESET, ScreeningSettings
from engine.insights.reviews.screening import left_by_minimums

PRESETS = {"Everyone": ScreeningSettings(), "6 and 50, as in Personality Proxies": PAPER_PRESET}


def render(analysis: Analysis) -> None:
    box = st.expander("Who counts", icon=":material/tune:", key="screening settings", on_change="rerun")
    if box.open:
        with box:
            _choose(analysis)


def _choose(analysis: Analysis) -> None:
    applied = analysis.settings.screening
    preset = st.segmented_control(
        "Preset",
        list(PRESETS),
        key="screening preset",
        help="The study behind the hybrid recommender kept reviewers with 6 reviews and restaurants with 50.",
    )
    start = PRESETS[preset] if preset else applied
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = ScreeningSettings(
            min_reviews_per_reviewer=st.number_input(
                "Fewest reviews per reviewer", 1, None, start.min_reviews_per_reviewer
            ),
            min_reviews_per_venue=st.number_input(
                "Fewest reviews per restaurant", 1, None, start.min_reviews_per_venue
            ),
            leave_out_clear=st.toggle("Leave clear cases out", start.leave_out_clear),
        )
    reviews, reviewers, venues = session.ask(left_by_minimums, chosen)
    if reviews:
        by = f" by {counted(reviewers, 'reviewer')}" if reviewers else ""
        st.caption(f"These minimums keep {counted(reviews, 'review')} of {counted(venues, 'restaurant')}{by}.")
    else:
        st.warning("These minimums would leave no review at all.")
    st.button(
        "Apply and analyse again",
        type="primary",
        disabled=chosen == applied or not reviews,
        on_click=action(session.rerun_analysis),
        kwargs={"settings": analysis.settings.model_copy(update={"screening": chosen})},
    )
