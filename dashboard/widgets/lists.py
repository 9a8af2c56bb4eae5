"""Choosing which of a guest's lists is meant. A list and its explanation read the same choices from the URL."""

from typing import Any

from dashboard import session
from dashboard.widgets import controls
from engine.insights.restaurants.venues import venue_labels
from engine.recommenders.serving.wishes import wish_choices

LISTS = {"tested": "As tested", "live": "From all reviews"}
_WISHES = ("wish_cuisine", "wish_price", "wish_dish", "wish_near", "wish_km")


def pick_tested(*, default: bool) -> bool:
    hint = "Tested lists were made without some of the guest's visits, so you can see which of those they found."
    return controls.segments("Lists", "lists", LISTS, default="tested" if default else "live", help=hint) == "tested"


def asked_wishes() -> dict[str, list[str]]:
    """The filters that the URL holds, for a link."""
    return {name: texts for name in _WISHES if (texts := controls.asked(name))}


def pick_wishes() -> dict[str, Any]:
    """Fields of `Wishes`. Only the filters that the data can answer are offered."""
    choices, wishes = session.ask(wish_choices), dict[str, Any]()
    if choices["cuisine"]:
        wishes["cuisine"] = controls.choose_several("Cuisine", "wish_cuisine", choices["cuisine"], placeholder="Any")
    if choices["price"]:
        levels = {level: "$" * level for level in choices["price"]}
        wishes["price"] = controls.choose_several("Price", "wish_price", levels, placeholder="Any")
    if choices["dish"]:
        hint = "Named in its reviews, and not faulted on balance."
        wishes["dish"] = controls.choose_any("Dish", "wish_dish", choices["dish"], placeholder="Any", help=hint)
    labels = session.ask(venue_labels)
    if placed := labels[labels.index.isin(choices["near"])].to_dict():
        near = controls.choose_any("Near", "wish_near", placed, placeholder="Any")
        if near:
            km = controls.slider("Within", "wish_km", 0.5, 20.0, default=3.0, step=0.5, format="%.1f km")
            wishes |= {"near": near, "within_km": km}
    return {name: wish for name, wish in wishes.items() if wish}
