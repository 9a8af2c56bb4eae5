"""CB, User-CF, HR and Time-HR as the Green Food paper judges them: four rows, and the error against K and w."""

from datetime import date

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.personas import error_curves
from dashboard.guard import action
from dashboard.widgets.elements import chart, panel, table
from dashboard.wording import counted
from engine.analysis.analysis import Analysis
from engine.evaluation.sentiment_study import CONSTANT
from engine.insights.recommenders.comparison import TITLES
from engine.recommenders.models.sentiment_hybrid.settings import SentimentHybridSettings

NAMES = TITLES | {CONSTANT: "The same score for all"}
SIMILARITIES = {"pearson": "Pearson", "cosine": "Cosine", "jaccard": "Jaccard"}
DECAYS = {"paper": "By calendar year, as in Green Food", "fitted": "A fitted half-life"}
SWEEPS = {"neighbours": ("K", "Neighbours (K)"), "content_weight": ("w", "CB's share of the hybrid (w)")}


def render() -> None:
    settings = session.current().settings
    options = settings.recommenders.sentiment_hybrid
    st.caption("CB, User-CF, HR and Time-HR read each review's sentiment, from −5 to 5, in place of its stars.")
    if options.adapt:
        st.caption(
            f"Here they use {options.neighbours} neighbours (K), and CB weighs {options.content_weight:g} (w). "
            "The leaderboard and the lists choose both from the data, unless you change them below."
        )
    if not settings.sentiment_study:
        st.button(
            "Score them on sentiment",
            on_click=action(session.change_settings),
            args=("sentiment_study=true",),
            disabled=not session.can_edit(),
        )
    elif session.ready("sentiment_study"):
        _table(session.ask(Analysis.table, "sentiment_study"), options)
        curves = session.ask(Analysis.table, "sentiment_curves")
        for column, setting in zip(st.columns(2), SWEEPS, strict=True):
            with column:
                _curve(curves[curves["setting"] == setting], setting, getattr(options, setting))
    with st.expander("Settings of these models"):
        _settings(options)


def _table(scores: pd.DataFrame, options: SentimentHybridSettings) -> None:
    by_model = scores.set_index("model")
    best = by_model["mae"].idxmin()
    title = f"{NAMES[best]} forecasts sentiment best"
    if by_model.loc[CONSTANT, "against_best"] != "worse":
        title = "None of the four clearly beats giving every visit the same score"
    caption = f"On {counted(scores['cases'].iloc[0], 'held-out review')}."
    if options.decay == "fitted":
        years = by_model.loc["time_hr", "half_life"]
        caption += f" The fitted half-life is {years:g} years." if years < float("inf") else " No decay fits best."
    number = st.column_config.NumberColumn
    columns = {
        "title": "Model",
        "mae": number("MAE", format="%.3f", help="The mean error, in points of sentiment. Lower is better."),
        "range": "95% range",
        "against_best": "Against the best",
        "f1": number("F1", format="%.3f", help="Of telling liked (above 0) from not liked. Higher is better."),
        "informed": number("Informed", format="percent", help="Forecasts with a tag or a neighbour behind them."),
    }
    ranges = [f"{row.low:.2f} to {row.high:.2f}" for row in scores.itertuples()]
    with panel(title, caption):
        table(scores.assign(title=scores["model"].map(NAMES), range=ranges), columns, name="sentiment hybrid")


def _curve(curves: pd.DataFrame, setting: str, in_use: float) -> None:
    symbol, axis = SWEEPS[setting]
    best = curves.loc[curves["mae"][curves["model"] == "time_hr"].idxmin(), "value"]
    with panel(f"Time-HR errs least at {symbol} = {best:g}", "On other reviews than those of the table"):
        chart(error_curves(curves, NAMES, axis=axis, in_use=in_use), f"Mean error against {symbol}")


def _settings(now: SentimentHybridSettings) -> None:
    with st.form("sentiment hybrid", border=False):
        left, right = st.columns(2)
        changes = {
            "neighbours": left.number_input(SWEEPS["neighbours"][1], 1, value=now.neighbours),
            "content_weight": left.slider(SWEEPS["content_weight"][1], 0.0, 1.0, now.content_weight, 0.05),
            "similarity": right.segmented_control(
                "Similarity",
                list(SIMILARITIES),
                default=now.similarity,
                format_func=SIMILARITIES.__getitem__,
                required=True,
            ),
            "decay": right.segmented_control(
                "Decay", list(DECAYS), default=now.decay, format_func=DECAYS.__getitem__, required=True
            ),
            "now": right.date_input("Now", now.now, date(1990, 1, 1), help="Left empty, it is the data's last date."),
        }
        if st.form_submit_button("Fit them again", disabled=not session.can_edit()):
            changes = {name: new for name, new in changes.items() if new != getattr(now, name)}
            session.change_settings(*(f"recommenders.sentiment_hybrid.{name}={new}" for name, new in changes.items()))
            st.rerun()
