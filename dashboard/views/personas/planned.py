"""Whom a restaurant that has yet to open would draw."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts import personas as figures
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, download, panel
from dashboard.wording import counted, plain
from engine.insights.personas.audiences import catalogue
from engine.insights.personas.planned import Plan, market, outlook

SHOWN, NAMED = 6, 5
COLUMNS = {"name": "Persona", "share": "Share of reviews", "usual": "Usual share", "lift": "Times usual"}


def render() -> None:
    venues = session.ask(catalogue).query("reviews > 0")
    left, right = st.columns([2, 3])
    with left, st.container(), panel("Whom would a new restaurant draw?", "Give any of these."):
        plan = _plan(venues)
    if plan != Plan():
        with right:
            _outlook(plan, venues["label"], can_place=venues["city"].nunique() > 1)


def _plan(venues: pd.DataFrame) -> Plan:
    def one_of(label: str, column: str, options: controls.Options[controls.Id]) -> controls.Id | None:
        varies = venues[column].nunique() > 1
        return controls.choose_any(label, f"new_{column}", options, missing=None, placeholder="Any") if varies else None

    text = controls.text("Its dishes", "menu", placeholder="pho, bánh mì, iced coffee")
    cuisines, cities, prices = (sorted(venues[column].dropna().unique()) for column in ("cuisine", "city", "price"))
    return Plan(
        text=text.strip(),
        cuisine=one_of("Cuisine", "cuisine", cuisines),
        city=one_of("Place", "city", cities),
        price=one_of("Price", "price", {round(level): "$" * round(level) for level in prices}),
    )


def _outlook(plan: Plan, labels: pd.Series, *, can_place: bool) -> None:
    alike, table = outlook(session.current(), session.ask(market), plan)
    there = f" in {plain(plan.city)}" if plan.city else ""
    if not alike:
        with panel(f"No restaurant{there} is described like it"):
            st.caption("Name dishes that these reviews speak of" + (", or try without the place." if there else "."))
        return
    place_only = plan == Plan(city=plan.city)
    subject, others = (f"Restaurants{there}", "") if place_only else ("Restaurants like it", there)
    title = f"{subject} draw no persona clearly more than others{others}"
    if len(drawn := table[table["side"] > 0]):
        most = drawn.loc[(drawn["share"] - drawn["usual"]).idxmax()]
        title = f"{subject} draw “{plain(most['name'])}”, {most['lift']:.1f} times as much as usual{others}"
    named = ", ".join(map(plain, labels[alike[:NAMED]])) + (" and others" if len(alike) > NAMED else "")
    with panel(title, f"Each persona's share of their reviews. Grey is its share at all restaurants{others}."):
        chart(figures.audience(table.head(SHOWN)), "Likely share of the reviews by persona")
        st.caption(f"From {counted(len(alike), 'restaurant')}{there}: {named}.")
        if drawn.empty and can_place and not plan.city:
            st.caption("Where it stands may tell more than what it serves: choose a place.")
        download(table[list(COLUMNS)].rename(columns=COLUMNS), "likely audience")
