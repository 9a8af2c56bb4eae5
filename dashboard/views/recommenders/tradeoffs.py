"""What a model costs, which guests it serves, and which venues it favours."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.recommenders import dots_by_row, quality_against_time
from dashboard.charts.style import MUTED
from dashboard.views.recommenders.boards import AXES, in_handful
from dashboard.widgets.elements import chart, panel
from dashboard.wording import plain
from engine.analysis.analysis import Analysis
from engine.evaluation.exposure import SIZES
from engine.insights.recommenders.comparison import TITLES, by_segment, default_list_model, standings

SEGMENT_NAMES = {"new": "New guests", "light": "1 to 4 reviews", "heavy": "5 or more"}
VISITS = "Real visits"


def render() -> None:
    boards = {board: rows for board in AXES if len(rows := session.ask(standings, board))}
    for section in (_time, _segments):
        for column, (board, rows) in zip(st.columns(2), boards.items(), strict=False):
            with column:
                section(board, rows)
    if session.current().has("exposure"):
        _exposure(boards["lists"])


def _time(board: str, rows: pd.DataFrame) -> None:
    rows = rows.dropna(subset="fit_seconds")
    best, task = rows.iloc[0], "lists" if board == "lists" else "forecasts"
    with panel(f"The best {task} take {best['fit_seconds']:.1f} s to fit", "Higher is better; left is quicker"):
        axis = AXES[board].partition(" (")[0]
        figure = quality_against_time(rows, in_handful(rows, board), axis, lower_is_better=board == "stars")
        chart(figure, f"Quality of {task} against time")


def _segments(board: str, rows: pd.DataFrame) -> None:
    scores, shown = session.ask(by_segment, board), rows["title"][in_handful(rows, board)]
    if scores.empty:
        return
    cases = scores.groupby("segment")["cases"].first()
    names = {key: f"{name} ({cases[key]:,})" for key, name in SEGMENT_NAMES.items() if key in cases}
    values = scores.pivot(index="segment", columns="title", values="value").loc[list(names), shown].rename(names)
    title = "Lists" if board == "lists" else "Forecasts"
    counted = "guests" if board == "lists" else "reviews"
    with panel(f"{title} by how well the guest is known", f"In brackets: {counted} scored"):
        chart(dots_by_row(values, axis=AXES[board], number=".2f"), f"{title} for new, light and heavy guests")


def _exposure(rows: pd.DataFrame) -> None:
    exposure, default = session.ask(Analysis.table, "exposure"), session.ask(default_list_model)
    models = list(dict.fromkeys([default, *rows["model"][in_handful(rows, "lists")]]))[:4]
    for column, (facet, part) in zip(st.columns(2), exposure.groupby("facet"), strict=False):
        visits = part.groupby("kind")["visits"].first().sort_values(ascending=False)
        visits = visits[[size for size in SIZES[::-1] if size in visits]] if facet == "size" else visits
        picks = part.pivot(index="kind", columns="model", values="picks").loc[visits.index, models]
        shares = picks.rename(columns=TITLES).assign(**{VISITS: visits})
        gap = (picks[default] - visits).abs().idxmax()
        caption = f"{plain(gap)}: {picks[default][gap]:.0%} of {TITLES[default]}'s picks, {visits[gap]:.0%} of visits"
        with column, panel(f"Who gets recommended, by {facet}", caption):
            figure = dots_by_row(shares, {VISITS: MUTED}, axis="Share of the picks", number=".0%")
            chart(figure, f"Each model's picks by {facet}")
