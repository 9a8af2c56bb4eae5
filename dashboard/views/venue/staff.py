"""A restaurant's staff, by name."""

import streamlit as st

from dashboard import session
from dashboard.views.venue import parts
from dashboard.widgets import evidence
from dashboard.widgets.evidence import Evidence
from dashboard.wording import day, plain
from engine.insights.problems.staff import FEWEST_REVIEWS, staff, staff_quote
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope

SHOWN, MORE = 3, 9


def render(scope: Scope) -> None:
    if (permit := session.permit()) and not permit.can_edit and not permit.shown.staff_names:
        parts.section("Staff by name", "The names of staff are not shared with you.")
        return
    people = session.ask(staff, scope)
    if people.empty:
        return
    parts.section(
        "Staff by name",
        help=f"Those whom {FEWEST_REVIEWS} reviews or more name. Spellings that sound alike count as one person, and "
        "so do two people with the same first name.",
    )
    # Whoever is faulted most gets a card, however few name them.
    faulted = people[people["faulted"] >= FEWEST_REVIEWS].nlargest(1, "faulted").index
    carded = people.loc[people.index.difference(faulted)[: SHOWN - len(faulted)].append(faulted)]
    with parts.cards(len(carded)):
        for person in carded.to_dict("records"):
            with parts.card():
                st.subheader(plain(person["name"]), anchor=False)
                seen = day(person["last_seen"], person["last_precision"])
                spelled = f" Also spelled {plain(', '.join(person['spellings']))}." * bool(person["spellings"])
                st.caption(f"Named in {person['reviews']:,} reviews{f', last {seen}' * bool(seen)}.{spelled}")
                for tone, n in ((1, person["praised"]), (-1, person["faulted"])):
                    if n >= min(FEWEST_REVIEWS, max(person["praised"], person["faulted"])):
                        parts.sentences(session.ask(staff_quote, scope, person["name"], tone))
                with parts.line():
                    for verb, colour in (("praised", "green"), ("faulted", "orange")):
                        if rows := person[f"{verb}_rows"]:
                            behind = Evidence(f"{person['name']}, {verb}", Search(scope=scope, rows=rows))
                            evidence.chip(f":{colour}[{verb.capitalize()} in {len(rows):,}]", behind)
    if others := people.drop(carded.index).head(MORE).to_dict("records"):
        named = [
            (person["name"], person["reviews"], Evidence(person["name"], Search(scope=scope, rows=person["rows"])))
            for person in others
        ]
        parts.chips("Also named", named)
