"""From the entries in a mention to the dish's name, family and role."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.food.spelling import is_chinese
from engine.food.vocabulary import CUES, FOODS, Entry, Role


class Dish(NamedTuple):
    name: str
    family: str
    role: Role

    @property
    def kind(self) -> str:
        return "drink" if self.role == Role.DRINK else "food"


def name_dish(entries: Sequence[Entry]) -> Dish:
    """The dish that a run of entries names, with at least one food among them.

    The head decides family and role: the last food, but the one before a link ("tacos de lengua") or a weak head
    ("salmon filet"). An ingredient with anything added ("grilled salmon") is a dish.
    """
    words = [*(entry.stem for entry in entries[:-1]), entries[-1].name]
    name = ("" if all(map(is_chinese, words)) else " ").join(words)
    link = next((index for index, entry in enumerate(entries) if entry.role == Role.LINK), len(entries))
    foods = [entry for entry in entries[:link] if entry.role in FOODS]
    head = next((entry for entry in reversed(foods) if entry.name not in CUES["weak_heads"]), foods[-1])
    prepared = len(entries) > 1 and head.role == Role.INGREDIENT
    return Dish(name, head.family, Role.DISH if prepared else head.role)
