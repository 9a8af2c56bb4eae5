"""What happens on a visit, and the stars that follow from it."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

from sample_data import stories
from sample_data.files import settings_in
from sample_data.guests import Guest
from sample_data.venues import Dish, Venue

DISH_STARS = {"good": 4.6, "okay": 3.3, "bad": 2.0}
PRAISE_STARS = 0.25
KNOWN_FOR_CHANCE = {"good": 0.36, "bad": 0.28}
MOST_SUBJECTS = 2
SERIOUS_HARM = 1.5
# Subjects that would contradict each other in one review.
CLASHES = ({"noise", "music"}, {"view", "patio"}, {"wait", "table"}, {"family", "celebration"}, {"noise", "patio"})
SIGNATURE_DISH = Dish(stories.DISAPPOINTING_DISH, "signature", plural=False, merit=-2.7)


@dataclass(frozen=True, slots=True)
class Subject:
    """An entry of data/subjects.toml."""

    good: float
    bad: float
    harm: float
    aspect: str
    needs: str = ""


SUBJECTS = {name: Subject(**entry) for name, entry in settings_in("subjects").items()}


@dataclass(frozen=True)
class Visit:
    guest: Guest
    venue: Venue
    day: date
    tags: frozenset[str]  # the circumstances, which choose among the grammar's phrasings
    dishes: list[tuple[Dish, str]]  # each with its mood: good, okay or bad
    food: str  # good, okay, bad or mixed
    subjects: dict[str, str]  # subject -> good or bad
    stars: int


def draw_day(random: Random) -> date:
    """A day of the three years; weekends and summers are busier, and the city slowly grows."""
    span = (stories.LAST_DAY - stories.FIRST_DAY).days + 1
    while True:
        offset = int(random.random() * span)
        day = stories.FIRST_DAY + timedelta(offset)
        weekend, summer = day.weekday() >= 4, 6 <= day.month <= 9
        if random.random() < (0.8 + 0.2 * offset / span) * (1 if weekend else 0.7) * (1 if summer else 0.85):
            return day


def draw_visit(guest: Guest, venue: Venue, random: Random) -> Visit:
    day = draw_day(random)
    tags = _circumstances(guest, venue, day, random)
    luck = random.gauss(0, 0.6)
    subjects = _subjects(guest, venue, day, tags, luck, random)
    if "delivery" in subjects:
        subjects = {"delivery": subjects["delivery"]}
    tags.add("delivered" if "delivery" in subjects else "seated")
    if "celebration" not in subjects:
        tags.add("ordinary")
    cooking = venue.cooking + luck + guest.leniency + (0.6 if guest.likes(venue) else -0.35)
    dishes = [
        (dish, _mood(cooking + dish.merit + random.gauss(0, 0.35))) for dish in _order(guest, venue, tags, random)
    ]
    food = _food_mood({mood for _, mood in dishes})
    stars = _stars(guest, dishes, food, subjects, random)
    return Visit(guest, venue, day, frozenset(tags), dishes, food, subjects, stars)


def revise(visit: Visit, subjects: dict[str, str], random: Random) -> Visit:
    """The same meal, with these subjects in place of its own, and the stars that follow."""
    return replace(visit, subjects=subjects, stars=_stars(visit.guest, visit.dishes, visit.food, subjects, random))


def _circumstances(guest: Guest, venue: Venue, day: date, random: Random) -> set[str]:
    meal = "brunch" if venue.cuisine == "Brunch" else "lunch" if random.random() < 0.5 / venue.price else "dinner"
    parties = ["couple", "couple", "friends", "relatives"] + ["kids"] * 3 * (guest.has_kids and venue.price < 4)
    parties += ["work"] * 2 * (meal == "lunch")
    tags = {meal, random.choice(parties), guest.voice.manner, "casual" if venue.price <= 2 else "upscale"}
    tags.add("first" if random.random() < 0.7 else "again")
    tags.add("local" if venue.neighbourhood == guest.home else "away")
    optional = {
        "summer": 5 <= day.month <= 9,
        "winter": day.month in (12, 1, 2),
        "bar": meal == "dinner" and (venue.price > 1 or venue.cuisine == "Pub"),
        "fan": guest.likes(venue) and venue.cuisine != "Brunch",
        "national": venue.cuisine not in settings_in("people")["food_names"],
    }
    return tags | {tag for tag, holds in optional.items() if holds}


def _subjects(guest: Guest, venue: Venue, day: date, tags: set[str], luck: float, random: Random) -> dict[str, str]:
    """What stood out besides the food. Off nights, and poor kitchens, go wrong in more ways than one."""
    planted = _planted_subject(venue, day, random)
    found = []
    trouble = 1.8 ** -(luck + venue.cooking - 0.1)
    charm = trouble**-0.5
    for name, subject in SUBJECTS.items():
        if subject.needs and subject.needs not in tags:
            continue
        attention = 4.0 if name == guest.pet_subject else 1.0
        good, bad = subject.good * attention * charm, subject.bad * attention * trouble
        if reputation := venue.known_for.get(name):
            chance = KNOWN_FOR_CHANCE[reputation] * attention**0.4
            good, bad = (good + chance, 0.0) if reputation == "good" else (0.0, bad + chance)
        roll = random.random()
        if roll < good + bad:
            found.append((name, "bad" if roll < bad else "good"))
    random.shuffle(found)
    subjects = dict(planted)
    for name, mood in found:
        clashes = any({name, other} in CLASHES for other in subjects) or (name == "delivery" and planted)
        if len(subjects) < MOST_SUBJECTS and not clashes and not _is_scripted(name, venue, day):
            subjects[name] = mood
    return subjects


def _planted_subject(venue: Venue, day: date, random: Random) -> dict[str, str]:
    if venue.venue_id == stories.SLOW_VENUE.venue_id and day >= stories.SLOW_SINCE:
        progress = (day - stories.SLOW_SINCE) / (stories.LAST_DAY - stories.SLOW_SINCE)
        return {"wait": "bad"} if random.random() < 0.4 + 0.5 * progress else {}
    if venue.venue_id == stories.FIXED_VENUE.venue_id:
        if day < stories.FIXED_ON:
            return {"noise": "bad"} if random.random() < 0.6 else {}
        return {"noise": "good"} if random.random() < 0.3 else {}
    return {}


def _is_scripted(subject: str, venue: Venue, day: date) -> bool:
    """Whether a story alone decides how this subject goes here."""
    if venue.venue_id == stories.SLOW_VENUE.venue_id:
        return subject == "wait" and day >= stories.SLOW_SINCE
    return (venue.venue_id, subject) in (
        (stories.FIXED_VENUE.venue_id, "noise"),
        (stories.ALLERGY_VENUE.venue_id, "diet"),
    )


def _order(guest: Guest, venue: Venue, tags: set[str], random: Random) -> list[Dish]:
    """The dishes worth a mention. Those early on the menu are ordered most."""
    picks = 1 + (random.random() < guest.voice.wordiness)
    order = [venue.mains[int(random.random() ** 1.6 * len(venue.mains))] for _ in range(picks)]
    if venue.venue_id == stories.DISAPPOINTING_VENUE.venue_id and random.random() < 0.55:
        order = [SIGNATURE_DISH, order[0]]
    if "seated" in tags and random.random() < guest.voice.wordiness * 0.7:
        order.append(random.choice([dish for dish in venue.extras if dish.kind != "cocktail" or "bar" in tags]))
    return list({dish.kind: dish for dish in order}.values())


def _mood(merit: float) -> str:
    return "good" if merit > -0.75 else "okay" if merit > -1.2 else "bad"


def _food_mood(moods: set[str]) -> str:
    if len(moods) == 1:
        return next(iter(moods))
    return "mixed" if "good" in moods else "bad"


def _stars(guest: Guest, dishes: list[tuple[Dish, str]], food: str, subjects: dict[str, str], random: Random) -> int:
    """The stars that the visit earned, kept within what the review's own words could justify."""
    harms = {name: SUBJECTS[name].harm for name, mood in subjects.items() if mood == "bad"}
    score = sum(DISH_STARS[mood] for _, mood in dishes) / len(dishes)
    score += PRAISE_STARS * (len(subjects) - len(harms)) + guest.leniency + random.gauss(0, 0.3)
    score -= sum(harm * (1.3 if name == guest.pet_subject else 1.0) for name, harm in harms.items())
    fewest = {"good": 2 if harms else 4, "mixed": 2 if harms else 3, "okay": 1 if harms else 3, "bad": 1}[food]
    most = {"good": 4 if sum(harms.values()) >= 1 else 5, "mixed": 4, "okay": 3, "bad": 2}[food]
    if max(harms.values(), default=0) >= SERIOUS_HARM and food != "good":
        most = min(most, 3)
    return max(fewest, min(most, round(score)))


def sub_ratings(visit: Visit, random: Random) -> dict[str, int]:
    """Stars for food, service, value and atmosphere: near the overall stars, pulled by what happened."""
    halo = 0.55 * visit.stars + 1.9
    levels = {"service": halo, "value": halo - 0.15 * visit.venue.price, "atmosphere": halo}
    for name, mood in visit.subjects.items():
        levels[SUBJECTS[name].aspect] += 1.0 if mood == "good" else -1.9
    food = sum(DISH_STARS[mood] for _, mood in visit.dishes) / len(visit.dishes)
    levels["food"] = 0.75 * food + 0.25 * visit.stars
    return {aspect: max(1, min(5, round(level + random.gauss(0, 0.4)))) for aspect, level in levels.items()}
