"""The longer comparisons, which run in the background: another split, tuning, and other seeds."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.widgets.elements import panel, table
from engine.analysis.settings import Settings
from engine.insights.recommenders.comparison import seed_spread, tuning_gains
from engine.insights.restaurants.ratings import totals

SPLITS = {
    "random": "Random, even across ratings",
    "time": "The latest reviews",
    "last_visit": "Each guest's last visit",
}
SEARCHES = {"adaptive": "Adaptive", "grid": "Grid"}
METRIC_NAMES = {"rmse": "RMSE", "ndcg@10": "nDCG@10"}


def render() -> None:
    settings = session.current().settings
    _form(settings)
    if settings.tuning_trials and session.ready("tuning"):
        caption = "Scored on a part of the training reviews. All other figures and lists now use these settings."
        with panel("Tuning", caption):
            scores = {"attempts": "Attempts", "before": _score("Before"), "after": _score("After")}
            _table(session.ask(tuning_gains), scores | {"settings": "Chosen"}, "tuning")
    if settings.repeats and session.ready("repeats"):
        with panel("Other seeds", "The same split, with each model fitted from other random starts"):
            scores = {name: _score(name.title()) for name in ("mean", "lowest", "highest")}
            _table(session.ask(seed_spread), {"seeds": "Seeds", **scores, "sd": _score("Standard deviation")}, "seeds")


def _form(settings: Settings) -> None:
    overall = session.ask(totals)
    can_choose = overall.dates and overall.dates.days > 1 and not settings.split_column
    with st.form("comparison"):
        with st.container(horizontal=True):
            split = st.selectbox(
                "Reviews to hold out",
                list(SPLITS),
                index=list(SPLITS).index(settings.split),
                format_func=SPLITS.__getitem__,
                disabled=not can_choose,
                help="Needs dates. Another split fits the text models again too, as they may not see held-out reviews.",
            )
            trials = st.number_input(
                "Tuning attempts", 0, 500, settings.tuning_trials, 5, help="For each model, baselines too. 0: none."
            )
            search = st.selectbox(
                "Search", list(SEARCHES), list(SEARCHES).index(settings.tuning_search), SEARCHES.__getitem__
            )
            repeats = st.number_input("Seeds", 0, 30, settings.repeats, 5, help="Fits of each model. 0: no repeats.")
        st.caption("Each attempt or seed takes about as long as the first comparison did. The pages stay usable.")
        if st.form_submit_button("Run in the background", type="primary", disabled=not session.can_edit()):
            session.change_settings(
                f"split={split}", f"tuning_trials={trials}", f"tuning_search={search}", f"repeats={repeats}"
            )
            st.rerun()


def _score(title: str) -> object:
    return st.column_config.NumberColumn(title, format="%.4f")


def _table(rows: pd.DataFrame, columns: dict[str, object], name: str) -> None:
    rows = rows.assign(metric=rows["metric"].map(METRIC_NAMES))
    table(rows, {"title": "Model", "metric": "Measure", **columns}, name=name, height="content")
