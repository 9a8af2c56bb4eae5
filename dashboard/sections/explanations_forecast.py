"""Why the hybrid forecasts these stars for this guest at this venue."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.explanations import waterfall
from dashboard.elements import chart, panel, pick_venue
from dashboard.sections.explanations_overall import SHAP
from dashboard.sections.recommenders_guest import pick_guest
from dashboard.wording import plain
from engine.analysis.analysis import Analysis
from engine.insights.explanations import forecast_steps
from engine.insights.recommenders import guest_history
from engine.insights.venues import venue_labels

NOTICEABLE = 0.005
"""The smallest effect, in stars, worth a mention in the sentence."""


def render() -> None:
    left, right = st.columns(2)
    with left:
        user_id, guest = pick_guest()
    with right:
        venue_id = pick_venue()
    steps, base = session.ask(_explained, user_id, venue_id)
    venue = plain(session.ask(venue_labels)[venue_id])
    with panel(f"{guest} would give {venue} about {base + steps['effect'].sum():.1f} stars", help=SHAP):
        st.markdown(_sentence(steps, base))
        chart(waterfall(steps, base), "From the typical forecast to this one")
        st.caption("In brackets: whether the feature's value is high or low beside other visits.")
        if user_id is not None and venue_id in set(session.ask(guest_history, user_id)["venue_id"]):
            st.caption("This guest has reviewed this restaurant, so the forecast is for a return visit.")


def _explained(analysis: Analysis, user_id: str | None, venue_id: str | None) -> tuple[pd.DataFrame, float]:
    attribution = analysis.serving.attribute(pd.DataFrame({"user_id": [user_id], "venue_id": [venue_id]}))
    return forecast_steps(analysis, attribution), attribution.base


def _sentence(steps: pd.DataFrame, base: float) -> str:
    change, named = steps["effect"].sum(), steps.dropna(subset="group")
    side = (
        f"{abs(change):.2f} stars {'above' if change > 0 else 'below'}" if abs(change) >= NOTICEABLE else "level with"
    )
    sentences = [f"That is {side} the typical forecast of {base:.2f}."]
    for sign, verb in ((1, "lifts it"), (-1, "holds it back")):
        pushing = named[sign * named["effect"] >= NOTICEABLE]
        if len(pushing):
            step = pushing.iloc[0]
            sentences.append(f"What {verb} most is **{plain(step['name'])}**, which is {step['level']} here.")
    return " ".join(sentences)
