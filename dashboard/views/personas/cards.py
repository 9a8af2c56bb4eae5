"""A card for each persona."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import download, panel
from dashboard.wording import counted, plain, stars
from engine.insights.personas.portraits import Card, Trait, cards, one_visit_share
from engine.insights.personas.structure import guests_form_groups
from engine.insights.reviews.search import Search

ACROSS, AT_FIRST = 3, 9


def summary() -> str:
    found = session.ask(cards)
    if not session.ask(guests_form_groups):
        return (
            "**These guests form no clear groups:** where they eat together is within chance. The "
            f"{counted(len(found), 'persona')} below only divide them up for suggestions."
        )
    return (
        f"By where they go, {counted(sum(card.guests for card in found), 'guest')} fall into "
        f"{counted(len(found), 'persona')}. The largest is **{plain(found[0].name)}** ({found[0].share:.0%})."
    )


def render() -> None:
    found = session.ask(cards)
    once = session.ask(one_visit_share)
    st.caption(
        "Each card shows what sets the persona apart. **2.4×** means 2.4 times as often as guests overall."
        + (f" {once:.0%} of the guests reviewed one place only, and are placed by that alone." if once > 0.2 else "")
    )
    grid = st.container()
    everyone = len(found) <= AT_FIRST or controls.toggle(f"Show all {len(found)} personas", "all")
    shown = found if everyone else found[:AT_FIRST]
    for first in range(0, len(shown), ACROSS):
        for column, card in zip(grid.columns(ACROSS), shown[first : first + ACROSS], strict=False):
            with column:
                _card(card)
    download(pd.DataFrame(map(_row, found)), "personas")


def _card(card: Card) -> None:
    size = [f"{counted(card.guests, 'guest')} ({card.share:.0%})", counted(card.reviews, "review"), stars(card.rating)]
    with panel(plain(card.name), " · ".join(filter(None, size))):
        if card.cuisines:
            st.markdown(" ".join(f":violet-badge[{plain(name)} {lift:.1f}×]" for name, lift in card.cuisines))
        lines = {
            ":material/storefront: **Favourite places**": _listed(card.venues),
            ":material/ramen_dining: **Dishes they praise**": _listed(card.dishes),
        }
        if card.main_topic is not None:
            usual = f"{plain(card.main_topic)} most, :gray[and nothing clearly more than others do]"
            lines[":material/forum: **They write about**"] = _listed(card.topics or []) or usual
        if card.personality is not None:
            poles = ", ".join(f"more {pole}" for pole in card.personality)
            lines[":material/psychology: **They sound**"] = poles or ":gray[like other guests]"
        st.markdown(
            "\n\n".join(f"{label}  \n{line}" for label, line in lines.items() if line)
            or "Nothing sets them clearly apart."
        )
        evidence.button("Read their reviews", evidence.Evidence(card.name, Search(persona=card.persona)))


def _listed(traits: list[Trait]) -> str:
    return ", ".join(f"{plain(trait.name)}&nbsp;:gray[{trait.lift:.1f}×]" for trait in traits)


def _row(card: Card) -> dict[str, object]:
    traits = {"Cuisines": card.cuisines, "Places": card.venues, "Dishes": card.dishes, "Topics": card.topics or []}
    return {
        "Persona": card.name,
        "Guests": card.guests,
        "Reviews": card.reviews,
        "Mean stars": card.rating,
        **{label: "; ".join(trait.name for trait in some) for label, some in traits.items()},
        "Personality": "; ".join(card.personality or []),
    }
