"""The analyst's corrections, stored as edits of kind "dish": a dish's name and what to do with it."""

from collections.abc import Mapping
from typing import Any

from engine.errors import UserError
from engine.food.matching import FoodMatcher
from engine.food.naming import Dish
from engine.food.spelling import singulars, tidy
from engine.food.vocabulary import Entry, Form, Role, forms_of, ordinary_words

KIND = "dish"
LONGEST_NAME = 80  # characters
DishEdits = Mapping[str, Mapping[str, Any]]


def addition(name: str, *, kind: str | None = None, family: str = "", menu: bool = False) -> tuple[str, dict[str, Any]]:
    """The key and value of an edit that adds a dish. A kind or family left out is read from the name."""
    if kind not in (None, "food", "drink"):
        raise UserError(f'A dish is of the kind "food" or "drink", not "{kind}".')
    return checked(name), {"action": "add", "kind": kind, "family": tidy(family), "menu": menu}


def merger(name: str, into: str, edits: DishEdits) -> tuple[str, dict[str, Any]]:
    name, into = checked(name), checked(into)
    if name in _merge_chain(into, edits):
        raise UserError(f'"{into}" already counts as "{name}". Choose another dish, or undo that merge first.')
    added = additions(edits).get(name)  # this edit takes its place, and the dish must still be found
    return name, {"action": "merge", "into": into} | ({"added": added} if added else {})


def rejection(name: str) -> tuple[str, dict[str, Any]]:
    return checked(name), {"action": "reject"}


def additions(edits: DishEdits) -> DishEdits:
    """The edits that added a dish, also where it has since been merged."""
    found = {name: edit.get("added", edit) for name, edit in edits.items()}
    return {name: edit for name, edit in found.items() if edit["action"] == "add"}


def describe(edit: Mapping[str, Any]) -> str:
    if edit["action"] == "add":
        return ("Added from a menu" if edit["menu"] else "Added") + (
            f", under {edit['family']}" if edit["family"] else ""
        )
    return f"Counted as {edit['into']}" if edit["action"] == "merge" else "Rejected"


def checked(name: str) -> str:
    name = tidy(name)
    if not any(letter.isalpha() for letter in name):
        raise UserError("A dish's name needs at least one letter.")
    if len(name) > LONGEST_NAME:
        raise UserError(f"A dish's name may have {LONGEST_NAME} characters at most.")
    return name


def added_forms(edits: DishEdits, matcher: FoodMatcher) -> list[Form]:
    """The forms of the added dishes. One named by an everyday word ("Classic") counts only in talk of eating."""
    added = additions(edits)
    read = matcher.read_names(list(added))
    entries = []
    for index, (name, edit) in enumerate(added.items()):
        head = read["dish"].get(index) or Dish(name, name, Role.DISH)
        role = Role.DRINK if (edit["kind"] or head.kind) == "drink" else Role.DISH
        known_as = head.name if read["whole"].get(index) else name  # a menu's "Tacos" is the listed "taco"
        stems = [stem for stem in singulars(name) if " " in stem]
        entries.append(Entry(known_as, edit["family"] or head.family, role, (name, *stems)))
    return forms_of(entries, ambiguous=ordinary_words().intersection(added))


def corrected(dishes: list[Dish], edits: DishEdits, matcher: FoodMatcher) -> list[Dish | None]:
    """The dishes after merges, with None for a rejected one. A family follows the dish that it is named after."""
    merges = {name: _merge_chain(name, edits)[-1] for name, edit in edits.items() if edit["action"] == "merge"}
    read = matcher.read_names(list(merges.values()))["dish"]
    targets = {name: (into, read.get(index)) for index, (name, into) in enumerate(merges.items())}

    def follow(dish: Dish) -> Dish | None:
        if dish.name in targets:
            into, known = targets[dish.name]
            dish = Dish(into, known.family, known.role) if known else Dish(into, into, dish.role)
        elif dish.family in targets:
            into, known = targets[dish.family]
            dish = dish._replace(family=known.family if known else into)
        return None if edits.get(dish.name, {}).get("action") == "reject" else dish

    return [follow(dish) for dish in dishes]


def _merge_chain(name: str, edits: DishEdits) -> list[str]:
    chain = [name]
    while (into := edits.get(chain[-1], {}).get("into")) and into not in chain:
        chain.append(into)
    return chain
