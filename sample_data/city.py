"""Generates the demo city as the two tables of an ordinary review export."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd

from sample_data import stories
from sample_data.grammar import Grammar
from sample_data.guests import Guest, build_guests, choose_venues
from sample_data.planted import allergy_reviews, fake_reviews, glass_review
from sample_data.retelling import GRAMMAR, retold_visits, review_in
from sample_data.venues import Venue, build_venues
from sample_data.visits import Visit, draw_visit, sub_ratings
from sample_data.writing import Writer

SEED = 7
STARS_ONLY = 0.02
SUB_RATED = {"Maps": 0.5, "Travel site": 0.8, "Booking app": 1.0}
SUB_RATINGS = ["rating_food", "rating_service", "rating_value", "rating_atmosphere"]


@dataclass(frozen=True)
class City:
    reviews: pd.DataFrame
    venues: pd.DataFrame
    guests: pd.DataFrame  # user_id, home, taste: the planted groups, which no export would show


def generate(*, seed: int = SEED, scale: float = 1.0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The reviews and the venues. `scale` multiplies the guests; every size has all the stories' venues."""
    city = build(seed=seed, scale=scale)
    return city.reviews, city.venues


def write(folder: Path | str, *, seed: int = SEED, scale: float = 1.0) -> tuple[Path, Path]:
    """Saves reviews.csv and venues.csv in the folder, and returns their paths."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    paths = Path(folder, "reviews.csv"), Path(folder, "venues.csv")
    for table, path in zip(generate(seed=seed, scale=scale), paths, strict=True):
        table.to_csv(path, index=False, lineterminator="\n")
    return paths


def build(*, seed: int = SEED, scale: float = 1.0) -> City:
    """The export's two tables, with the truth about each honest guest."""
    random = Random(seed)
    venues = build_venues(random, scale=scale)
    guests = build_guests(random, scale=scale)
    # The guests who fall ill write about nothing else at that restaurant.
    incident = allergy_reviews(guests)
    taken = {(review.guest.user_id, review.venue_id) for review in incident}
    visits = [
        draw_visit(guest, venue, random)
        for guest in guests
        for venue in choose_venues(guest, venues, random)
        if (guest.user_id, venue.venue_id) not in taken
    ]
    # Written in the order they are read, so that the grammar keeps a phrasing from recurring on a venue's page.
    visits.sort(key=lambda visit: (visit.venue.venue_id, visit.day))
    grammar = Grammar(random)
    rows = [_write_up(visit, grammar, random) for visit in visits]
    apart = Random(f"retold {seed}")
    grammar = Grammar(apart, GRAMMAR)
    for place, visit, language in retold_visits(visits, guests, grammar, apart):
        rows[place] = _write_up(visit, grammar, apart, language)
    rows += [
        _row(review.guest, review.venue_id, review.day, review.stars, review.text, None, review.helpful)
        for review in [*incident, glass_review(visits), *fake_reviews(venues, random)]
    ]
    truth = pd.DataFrame([{"user_id": guest.user_id, "home": guest.home, "taste": guest.taste} for guest in guests])
    return City(_review_table(rows), _venue_table(venues), truth)


def _write_up(visit: Visit, grammar: Grammar, random: Random, language: str | None = None) -> dict[str, Any]:
    text: str | None
    if language:
        text, reply = review_in(language, visit, grammar, random), None
    else:
        writer = Writer(visit, grammar, random)
        text = None if random.random() < STARS_ONLY else writer.review()
        reply = writer.reply() if text else None
    age = (stories.LAST_DAY - visit.day) / (stories.LAST_DAY - stories.FIRST_DAY)
    helpful = int(random.expovariate(1) * len(text or "") / 250 * (0.4 + age) * (2 if visit.stars <= 2 else 1))
    row = _row(visit.guest, visit.venue.venue_id, visit.day, visit.stars, text, reply, helpful)
    if "seated" in visit.tags and random.random() < SUB_RATED[visit.guest.source]:
        row |= {f"rating_{aspect}": stars for aspect, stars in sub_ratings(visit, random).items()}
    return row


def _row(
    guest: Guest, venue_id: str, day: date, stars: int, text: str | None, reply: str | None, helpful: int
) -> dict[str, Any]:
    return {
        "user_id": guest.user_id,
        "user_name": guest.name,
        "venue_id": venue_id,
        "rating": stars,
        "text": text,
        "date": day,
        "reply": reply,
        "helpful": helpful,
        "source": guest.source,
    }


def _review_table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    reviews = pd.DataFrame(sorted(rows, key=lambda row: row["date"]))
    reviews.insert(0, "review_id", [f"r{number:05}" for number in range(1, len(reviews) + 1)])
    reviews["date"] = pd.to_datetime(reviews["date"])
    return reviews.drop(columns=SUB_RATINGS).join(reviews[SUB_RATINGS].astype("Int64"))


def _venue_table(venues: list[Venue]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "venue_id": venue.venue_id,
            "name": venue.name,
            "cuisine": venue.cuisine,
            "price": "$" * venue.price,
            "city": venue.neighbourhood,
            "latitude": venue.latitude,
            "longitude": venue.longitude,
        }
        for venue in venues
    )
