"""Reviews that belong to a story and are written out in full: the two incidents and the two fake reviewers."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random

from sample_data import stories
from sample_data.files import settings_in
from sample_data.guests import Guest, draw_guest
from sample_data.venues import Venue
from sample_data.visits import Visit


@dataclass(frozen=True)
class Scripted:
    guest: Guest
    venue_id: str
    day: date
    stars: int
    text: str
    helpful: int = 0


def allergy_reviews(guests: list[Guest]) -> list[Scripted]:
    """One review each from the first of these guests, spread over the weeks of the incident."""
    step = (stories.ALLERGY_UNTIL - stories.ALLERGY_FROM) / (stories.ALLERGY_REVIEWS - 1)
    return [
        Scripted(guest, stories.ALLERGY_VENUE.venue_id, stories.ALLERGY_FROM + step * turn, 1, text, 31 - 5 * turn)
        for turn, (guest, text) in enumerate(zip(guests, settings_in("scripts")["allergy"], strict=False))
    ]


def glass_review(visits: list[Visit]) -> Scripted:
    """By a guest who has written nothing else about that restaurant."""
    venue_id = stories.GLASS_VENUE.venue_id
    been = {visit.guest.user_id for visit in visits if visit.venue.venue_id == venue_id}
    guest = next((visit.guest for visit in visits if visit.guest.user_id not in been), visits[0].guest)
    return Scripted(guest, venue_id, stories.GLASS_ON, stories.GLASS_STARS, settings_in("scripts")["glass"])


def fake_reviews(venues: list[Venue], random: Random) -> list[Scripted]:
    scripts = settings_in("scripts")
    copier = replace(draw_guest(stories.COPYING_REVIEWER, random), name="Foodie Fan")
    partisan = replace(draw_guest(stories.PARTISAN_REVIEWER, random), name="Honest Eater")
    reviews = [
        Scripted(copier, venue.venue_id, date(2026, 4, 13) + timedelta(turn // 2), 5, scripts["copied"])
        for turn, venue in enumerate(sorted(venues, key=lambda venue: venue.cooking)[: stories.COPIED_REVIEWS])
    ]
    for turn, (praise, attack) in enumerate(zip(scripts["promoting"], scripts["attacking"], strict=True)):
        day = date(2025, 10, 4) + timedelta(47 * turn)
        reviews.append(Scripted(partisan, stories.PROMOTED_VENUE.venue_id, day, 5, praise))
        reviews.append(Scripted(partisan, stories.ATTACKED_VENUE.venue_id, day + timedelta(1), 1 + (turn == 2), attack))
    return reviews
