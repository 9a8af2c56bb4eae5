"""Stories told by changing a few of the city's visits: the neglected tables, the waiter, and visitors from abroad.

They draw on a random stream of their own, so that changing one leaves every other review as it is.
"""

from collections.abc import Iterator
from itertools import cycle
from random import Random
from typing import NamedTuple

from sample_data import stories
from sample_data.grammar import Grammar
from sample_data.guests import Guest
from sample_data.visits import Visit, revise
from sample_data.voices import punctuate

GRAMMAR = ("grammar", "retold")
NEGLECTED_SHARE, WAITER_SHARE = 0.36, 0.4
VISITOR_SHARE, VISITOR_OUTINGS = 0.25, 4  # of the guests with at most so many reviews
ABROAD_EVERY = 4  # of the reports of neglect


class Retold(NamedTuple):
    place: int  # among the visits
    visit: Visit
    language: str | None  # None for English


def retold_visits(visits: list[Visit], guests: list[Guest], grammar: Grammar, random: Random) -> Iterator[Retold]:
    in_turn = cycle(stories.VISITORS_LANGUAGES)
    rare = [guest for guest in guests if guest.outings <= VISITOR_OUTINGS]
    spoken = {guest.user_id: next(in_turn) for guest in rare if random.random() < VISITOR_SHARE}
    reporting = cycle([each for code in dict.fromkeys(stories.VISITORS_LANGUAGES) for each in _one_in_few(code)])
    for place, visit in enumerate(visits):
        language, venue_id, seated = spoken.get(visit.guest.user_id), visit.venue.venue_id, "seated" in visit.tags
        if venue_id == stories.NEGLECTING_VENUE.venue_id and seated and random.random() < NEGLECTED_SHARE:
            yield Retold(place, revise(visit, {"neglect": "bad"}, random), language or next(reporting))
        elif language:
            sayable = {name: mood for name, mood in visit.subjects.items() if f"{language}.{name}.{mood}" in grammar}
            yield Retold(place, revise(visit, sayable, random), language)
        elif _waiter_stands_out(visit, random):
            yield Retold(place, revise(visit, {"waiter": "good"}, random), None)


def _waiter_stands_out(visit: Visit, random: Random) -> bool:
    there = visit.venue.venue_id == stories.WAITERS_VENUE.venue_id and "seated" in visit.tags
    return there and random.random() < WAITER_SHARE and visit.stars >= 4


def _one_in_few(language: str) -> list[str | None]:
    return [*[None] * (ABROAD_EVERY - 1), language]


def review_in(language: str, visit: Visit, grammar: Grammar, random: Random) -> str:
    """A visitor's short review: the food, whatever else stood out, and a verdict."""
    rules = ["open"] * (random.random() < 0.6) + [f"food.{visit.food}"]
    rules += [f"{name}.{mood}" for name, mood in visit.subjects.items()]
    rules.append(f"close.{'good' if visit.stars >= 4 else 'okay' if visit.stars == 3 else 'bad'}")
    facts = {"city": stories.CITY, "venue": visit.venue.name}
    return " ".join(punctuate(grammar.say(f"{language}.{rule}", facts, set())) for rule in rules)
