"""Restaurants side by side, and all of them theme by theme."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.ratings import ratings_together
from dashboard.charts.venues import theme_grid, themes_together
from dashboard.report.workbook import themes_by_restaurant
from dashboard.views.venue.themes import IN_STARS, behind
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import chart, download, panel
from dashboard.widgets.league import FAIR_RATING
from dashboard.widgets.pickers import label_of, venue_link
from dashboard.wording import counted, plain
from engine.clock import recent
from engine.insights.dishes import mentions
from engine.insights.restaurants import ratings
from engine.insights.restaurants.competitors import competitors
from engine.insights.restaurants.venues import league, venue_choices
from engine.insights.scope import ALL, Scope
from engine.insights.sentiment import priorities

MOST_TOGETHER, MOST_IN_GRID = 5, 30


def side_by_side() -> None:
    labels = session.ask(venue_choices)
    default = [labels.index[0], *session.ask(competitors, labels.index[0], limit=2)["venue_id"]]
    chosen = controls.choose_several(
        "Two to five restaurants",
        "venues",
        labels.to_dict(),
        default=default,
        naming=label_of,
        max_selections=MOST_TOGETHER,
    )
    if len(chosen) < 2:
        st.info("Choose at least two restaurants.")
        return
    venues = session.ask(league).set_index("venue_id").loc[chosen].reset_index()
    gaps = session.ask(priorities.recent_gaps)
    for column, (_, venue) in zip(st.columns(len(venues)), venues.iterrows(), strict=True):
        with column:
            _card(venue, gaps)
    with st.grid(2, min_column_width=420):
        if gaps is not None and len(cells := _cells(gaps, venues)):
            widest = priorities.widest_difference(cells)
            with panel(
                f"They differ most on {plain(widest.lower())}" if widest else "No theme sets them clearly apart",
                f"In reviews of {_dates()}. Click a mark to read them.",
                help=IN_STARS,
            ):
                evidence.clickable(themes_together(cells), "The chosen restaurants, theme by theme", _behind(cells))
        grain = session.ask(ratings.time_grain, Scope.of(venues["venue_id"][venues["reviews"].idxmin()]))
        series = {
            venue.label: session.ask(ratings.over_time, grain, Scope.of(venue.venue_id))
            for venue in venues.itertuples()
        }
        if any(periods["rated"].sum() for periods in series.values()):
            with panel("Stars over time", f"The average per {grain}"):
                chart(ratings_together(series, grain), "The chosen restaurants' stars over time")


def all_themes() -> None:
    if not session.ready("drivers"):
        return
    venues = session.ask(league).query("active")
    shown = venues.sort_values(["own", "reviews"], ascending=False).head(MOST_IN_GRID).sort_index()
    gaps = session.ask(priorities.recent_gaps)
    if gaps is None or (cells := _cells(gaps, shown)).empty:
        st.info("Too few of these restaurants have reviews with both text and stars.")
        return
    title = "No restaurant clearly trails on any theme"
    for worst in cells[cells["side"] < 0].nsmallest(1, "gap").itertuples():
        title = f"The widest gap is {plain(worst.label.lower())} at {plain(worst.venue)}"
    which = "" if len(shown) == len(venues) else f"The {len(shown)} most reviewed, yours first; filter to see others. "
    caption = f"{which}Stars that each theme costs or earns against all others, {_dates()}. Click a cell."
    with panel(title, caption, help=IN_STARS):
        evidence.clickable(theme_grid(cells), "Restaurants by theme", _behind(cells))
        download(session.ask(themes_by_restaurant), "Restaurants by theme")


def _card(venue: pd.Series, gaps: pd.DataFrame | None) -> None:
    venue_id, facts = venue["venue_id"], {}
    if gaps is not None:
        own = gaps[gaps["venue_id"] == venue_id]
        first = priorities.priorities(own).get(venue_id)
        facts = {"Loved for": priorities.strengths(own).get(venue_id), "Fix first": first and first.label}
    if session.current().ran("food"):
        clear = mentions.standouts(session.ask(mentions.scores, mentions.FOOD.at(venue_id)))
        for name, dish in zip(("Loved dish", "Disappointing dish"), clear, strict=True):
            facts[name] = None if dish is None else dish["dish"]
    with panel(plain(venue["label"]), counted(venue["reviews"], "review") + ("" if venue["active"] else ", inactive")):
        if pd.notna(venue["estimate"]):
            st.metric("Fair rating", f"{venue['estimate']:.2f}", help=FAIR_RATING)
        st.markdown("  \n".join(f":gray[{name}:] {plain(fact or '–')}" for name, fact in facts.items()))
        venue_link(venue_id, "Open →")


def _cells(gaps: pd.DataFrame, venues: pd.DataFrame) -> pd.DataFrame:
    """Every theme for one venue, then for the next; the themes on which they differ most come first."""
    cells = (
        venues[["venue_id", "label"]]
        .rename(columns={"label": "venue"})
        .reset_index(drop=True)
        .reset_index(names="place")
    )
    cells = cells.merge(gaps.dropna(subset="gap"), on="venue_id")
    size = cells["gap"].abs().groupby(cells["theme"]).transform("sum")
    return cells.assign(size=-size).sort_values(["place", "size", "theme"], ignore_index=True)


def _behind(cells: pd.DataFrame) -> list[evidence.Evidence]:
    return [
        behind(Scope.of(cell.venue_id, cell.period), cell.theme, cell.label, cell.gap) for cell in cells.itertuples()
    ]


def _dates() -> str:
    return ALL.during(session.ask(recent)).dates
