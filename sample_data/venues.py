"""The city's restaurants and their menus."""

import csv
from dataclasses import dataclass
from random import Random

from sample_data import stories
from sample_data.files import DATA, settings_in

DESSERTS = ("cake", "pastry", "frozen")
DRINKS = ("cocktail", "coffee", "cold")
SIDES = ("bread", "dip")
FEWEST_VENUES = 12


@dataclass(frozen=True)
class Dish:
    name: str
    kind: str
    plural: bool
    merit: float  # how much better this kitchen makes it than its other food


@dataclass(frozen=True)
class Venue:
    venue_id: str
    name: str
    cuisine: str
    price: int
    neighbourhood: str
    latitude: float
    longitude: float
    cooking: float  # about -1 (poor) to 1 (superb)
    draw: float  # relative popularity
    known_for: dict[str, str]  # subject -> "good" or "bad"
    mains: list[Dish]  # the most ordered first
    extras: list[Dish]  # sides, desserts and drinks
    servers: list[tuple[str, str]]  # name and pronoun
    replies: float  # the share of critical reviews that the owner answers


def build_venues(random: Random, *, scale: float) -> list[Venue]:
    """The first restaurants of data/venues.csv, which starts with those that stories are about."""
    rows = list(csv.DictReader((DATA / "venues.csv").read_text(encoding="utf-8").splitlines()))
    count = max(FEWEST_VENUES, round(len(rows) * scale**0.5))
    return [_venue(f"v{number:02}", row, random) for number, row in enumerate(rows[:count], start=1)]


def _is_speciality(dish: Dish, word: str) -> bool:
    return bool(word) and word in dish.name


def _venue(venue_id: str, row: dict[str, str], random: Random) -> Venue:
    latitude, longitude = stories.NEIGHBOURHOODS[row["neighbourhood"]]
    menu = [
        Dish(name.rstrip("*"), kind, name.endswith("*"), random.gauss(0, 0.35))
        for kind, names in settings_in("menus")[row["cuisine"]].items()
        for name in names
    ]
    mains = [dish for dish in menu if dish.kind not in DESSERTS + DRINKS + SIDES]
    people = settings_in("people")
    return Venue(
        venue_id=venue_id,
        name=row["name"],
        cuisine=row["cuisine"],
        price=int(row["price"]),
        neighbourhood=row["neighbourhood"],
        latitude=round(latitude + random.uniform(-0.004, 0.004), 5),
        longitude=round(longitude + random.uniform(-0.005, 0.005), 5),
        cooking=float(row["cooking"]),
        draw=float(row["draw"]),
        known_for={trait[1:]: "good" if trait[0] == "+" else "bad" for trait in row["known_for"].split()},
        mains=sorted(random.sample(mains, len(mains)), key=lambda dish: not _is_speciality(dish, row["speciality"])),
        extras=[dish for dish in menu if dish not in mains],
        servers=[(name, "she") for name in random.sample(people["women"], 2)] + [(random.choice(people["men"]), "he")],
        replies=0.8 if venue_id == stories.FIXED_VENUE.venue_id else random.choice([0.0, 0.0, 0.25, 0.5, 0.8]),
    )
