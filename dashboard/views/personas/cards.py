"""A card for each persona."""

from functools import partial

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.guard import action
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import confirm, download, panel
from dashboard.wording import counted, plain, stars
from engine.insights.personas.portraits import Card, Trait, cards, sizes
from engine.insights.personas.structure import Doubt, doubt_about, trial
from engine.insights.reviews.search import Search
from engine.recommenders.personas import typed_names

ACROSS, AT_FIRST = 3, 9


def summary() -> str:
    tried = session.ask_of(session.whole(), trial)
    if doubt_about(tried) is Doubt.FEW_RETURN:
        return (
            f"**These reviews show no kinds of guest.** {1 - tried.regulars / tried.guests:.0%} of the guests reviewed "
            "one restaurant only, so a persona would be little more than a list of restaurants."
        )
    if doubt_about(tried) is Doubt.CHANCE:
        return (
            "**These reviews show no kinds of guest.** The groups that can be found are hardly better than chance at "
            "telling where else a guest eats."
        )
    found = session.ask(sizes)
    if found.empty:
        return "None of these reviews has a reviewer id."
    return (
        f"By where they eat, {counted(found['guests'].sum(), 'guest')} fall into {counted(len(found), 'persona')}. "
        f"The largest is **{plain(found['name'][0])}** ({found['share'][0]:.0%})."
    )


def render() -> None:
    found, tried = session.ask(cards), session.ask_of(session.whole(), trial)
    once = 1 - tried.regulars / tried.guests
    st.caption(
        "**2.4×** means 2.4 times as often as all these guests."
        + (f" {once:.0%} of the guests reviewed one place only, and are placed by that alone." if once > 0.2 else "")
    )
    grid = st.container()
    everyone = len(found) <= AT_FIRST or controls.toggle(f"Show all {len(found)} personas", "all")
    with grid, st.grid(ACROSS, min_column_width=300):
        for card in found if everyone else found[:AT_FIRST]:
            _card(card)
    if session.can_edit():
        _waiting_names()
    download(pd.DataFrame(map(_row, found)), "personas")


def _card(card: Card) -> None:
    size = [f"{counted(card.guests, 'guest')} ({card.share:.0%})", counted(card.reviews, "review"), stars(card.rating)]
    with panel(plain(card.name), " · ".join(filter(None, size))):
        if card.cuisines:
            st.markdown(" ".join(f":violet-badge[{plain(name)} {lift:.1f}×]" for name, lift in card.cuisines))
        lines = {
            ":material/storefront: **Favourite places**": " · ".join(plain(venue.name) for venue in card.venues),
            ":material/ramen_dining: **Dishes they praise**": _listed(card.dishes),
            ":material/forum: **They write more about**": _listed(card.topics),
            ":material/psychology: **They sound**": ", ".join(f"more {pole}" for pole in card.personality),
        }
        if any(lines.values()):
            st.markdown("\n\n".join(f"{label}  \n{line}" for label, line in lines.items() if line))
        if card.complaints:
            with st.container(gap=None):
                st.markdown(":material/thumb_down: **Commonest complaints**")
                with st.container(horizontal=True, gap="xsmall"):
                    for point, label, reviews in card.complaints:
                        behind = evidence.Evidence(f"{card.name}: {label}", Search(persona=card.persona, point=point))
                        evidence.button(f"{plain(label)} ({reviews:,})", behind, icon=None)
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            evidence.button("Read their reviews", evidence.Evidence(card.name, Search(persona=card.persona)))
            if session.can_edit():
                _rename(card)


def _rename(card: Card) -> None:
    key = f"rename {card.persona} {card.name}"

    def save() -> None:
        analysis = session.whole()
        typed_names.rename(analysis, analysis.edits, card.persona, st.session_state[f"{key} text"])

    with st.popover("Rename", type="tertiary", icon=":material/edit:", key=key), st.form(f"{key} form", border=False):
        st.text_input("Name", card.name, key=f"{key} text", help="Leave it empty for the automatic name.")
        st.form_submit_button("Save", on_click=action(save))


def _waiting_names() -> None:
    edits = session.whole().edits
    for key, name in session.ask_of(session.whole(), typed_names.waiting_names).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"No persona is now like the one that you named “{plain(name)}”.", width="content")
            confirm("Forget it", f"Forget “{plain(name)}”?", partial(edits.remove, typed_names.KIND, key), key=key)


def _listed(traits: list[Trait]) -> str:
    return ", ".join(f"{plain(trait.name)}&nbsp;:gray[{trait.lift:.1f}×]" for trait in traits)


def _row(card: Card) -> dict[str, object]:
    traits = {"Cuisines": card.cuisines, "Places": card.venues, "Dishes": card.dishes, "Topics": card.topics}
    return {
        "Persona": card.name,
        "Guests": card.guests,
        "Reviews": card.reviews,
        "Mean stars": card.rating,
        **{label: "; ".join(trait.name for trait in some) for label, some in traits.items()},
        "Personality": "; ".join(card.personality),
        "Commonest complaints": "; ".join(complaint.label for complaint in card.complaints),
    }
