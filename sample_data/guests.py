"""The city's guests, and where each one eats."""

from dataclasses import dataclass
from random import Random

from sample_data import stories
from sample_data.files import settings_in
from sample_data.venues import Venue
from sample_data.voices import Voice, draw_voice

GUESTS = 898  # the two fake reviewers make it 900
FEWEST_GUESTS = 10
HOME_PULL = 4.5
TASTE_PULL = 5.0
SOURCES = {"Maps": 5, "Travel site": 3, "Booking app": 2}
PET_SUBJECTS = ("staff", "wait", "value", "portions", "noise", "decor", "cleanliness", "drinks", "parking", "diet")


@dataclass(frozen=True)
class Guest:
    user_id: str
    name: str
    home: str
    taste: str
    outings: int
    leniency: float  # stars above the usual
    pet_subject: str  # noticed more often, and felt more strongly
    partner: tuple[str, str]  # what the guest calls them, and their pronoun
    has_kids: bool
    source: str
    voice: Voice

    def likes(self, venue: Venue) -> bool:
        return venue.cuisine in stories.TASTES[self.taste]


def build_guests(random: Random, *, scale: float) -> list[Guest]:
    count = max(FEWEST_GUESTS, round(GUESTS * scale))
    return [draw_guest(f"u{number:04}", random) for number in range(1, count + 1)]


def draw_guest(user_id: str, random: Random) -> Guest:
    people = settings_in("people")
    return Guest(
        user_id=user_id,
        name=f"{random.choice(people['women'] + people['men'])} {random.choice(people['initials'])}.",
        home=random.choice(list(stories.NEIGHBOURHOODS)),
        taste=random.choice(list(stories.TASTES)),
        outings=min(40, 1 + int(random.gammavariate(1.7, 5.05))),
        leniency=random.gauss(0, 0.35),
        pet_subject=random.choice(PET_SUBJECTS),
        partner=tuple(random.choice(people["companions"]["partner"])),
        has_kids=random.random() < 0.3,
        source=random.choices(list(SOURCES), list(SOURCES.values()))[0],
        voice=draw_voice(random),
    )


def choose_venues(guest: Guest, venues: list[Venue], random: Random) -> list[Venue]:
    """The distinct places that a guest reviews: mostly popular, near home and to their taste."""

    def time_until_visit(venue: Venue) -> float:
        near = HOME_PULL if venue.neighbourhood == guest.home else 1.0
        return random.expovariate(venue.draw * near * (TASTE_PULL if guest.likes(venue) else 1.0))

    return sorted(venues, key=time_until_visit)[: min(guest.outings, len(venues) * 2 // 3)]
