import streamlit as st

from dashboard import session
from dashboard.elements import heading
from dashboard.sections import explanations_forecast as forecast
from dashboard.sections import explanations_overall as overall
from dashboard.wording import plain
from engine.insights.explanations import feature_importance
from engine.insights.recommenders import standings

heading("Explanations")
session.require("explain")

first, second = session.ask(feature_importance).head(2).itertuples()
st.markdown(
    f"Before a visit, the hybrid model's forecast of the stars rests most on **{plain(first.name)}**, worth "
    f"{first.importance:.2f} stars up or down on average, and then on **{plain(second.name)}** "
    f"({second.importance:.2f})."
)
scores = session.ask(standings, "stars")
if len(scores) and (scores["against_baseline"][scores["model"] == "hybrid"] != "better").any():
    st.warning("On this data the hybrid is not clearly better than the plain average, so read little into these.")

tabs = {
    "What counts": overall.importance,
    "Which way": overall.beeswarm,
    "One feature": overall.dependence,
    "One forecast": forecast.render,
}
for tab, render in zip(
    st.tabs(list(tabs), key="tab", on_change="rerun", bind="query-params"), tabs.values(), strict=True
):
    if tab.open:
        with tab:
            render()
