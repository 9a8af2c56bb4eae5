"""What is planted in the demo city. The generator reads these facts, and tests look for them in the results."""

from dataclasses import dataclass
from datetime import date

CITY = "Port Alder"
FIRST_DAY = date(2024, 1, 1)
LAST_DAY = date(2026, 12, 31)


@dataclass(frozen=True)
class Place:
    """A restaurant that a story is about."""

    venue_id: str
    name: str


# Waits that worsen: complaints start on this day and grow until the last.
SLOW_VENUE = Place("v01", "The Salt Loft")
SLOW_SINCE = date(2026, 2, 1)

# A fix that worked: guests could not hear each other until the room was soundproofed.
FIXED_VENUE = Place("v02", "Cantina Marisol")
FIXED_ON = date(2026, 3, 1)
FIXED_POINT, FIXED_NOTE = "noisy", "Soundproofed the dining room"  # the action that the demo has on record

# A popular but disappointing dish, at a restaurant whose other food is liked.
DISAPPOINTING_VENUE = Place("v03", "Osteria Bellavista")
DISAPPOINTING_DISH = "lobster ravioli"

# An allergy incident: unannounced peanuts, and a few reviews that nobody answered.
ALLERGY_VENUE = Place("v04", "Lemongrass Lane")
ALLERGY_FROM = date(2026, 11, 6)
ALLERGY_UNTIL = date(2026, 11, 29)
ALLERGY_REVIEWS = 5

# A specific problem: once the food is served, nobody comes back to the table.
NEGLECTING_VENUE = Place("v08", "Hanamizu")
NEGLECT_POINT = "inattentive"

# A waiter whom guests praise by name.
WAITERS_VENUE = Place("v07", "Yiayia's Table")
WAITER = "Nikos"

# An incident that the stars hide: glass in a drink, in a happy review of the last week.
GLASS_VENUE = Place("v12", "Early Bird Social")
GLASS_ON = date(2026, 12, 29)
GLASS_STARS = 4

# Visitors from abroad write in these languages, taken in turn.
VISITORS_LANGUAGES = ("fr", "de", "pt", "fr", "de", "pt", "es")

# Two fake reviewers. One pastes the same praise at many restaurants...
COPYING_REVIEWER = "u9001"
COPIED_REVIEWS = 7
# ...and one keeps praising a restaurant and running down its neighbour.
PARTISAN_REVIEWER = "u9002"
PROMOTED_VENUE = Place("v05", "Big Sal's Pizza")
ATTACKED_VENUE = Place("v06", "Forno Nero")
PARTISAN_ROUNDS = 5
FAKE_REVIEWERS = (COPYING_REVIEWER, PARTISAN_REVIEWER)

# Groups of taste: each guest belongs to one, and both visits and likes its cuisines more.
TASTES = {
    "spice": ("Indian", "Thai", "Mexican", "Korean"),
    "comfort": ("Pub", "Barbecue", "Pizza", "Brunch"),
    "sea": ("Seafood", "Japanese", "French"),
    "mediterranean": ("Italian", "Greek", "Lebanese"),
    "light": ("Vietnamese", "Chinese", "Vegetarian"),
}

# Groups of neighbourhood (latitude, longitude): each guest lives in one and mostly eats there.
NEIGHBOURHOODS = {
    "Harbourside": (44.6440, -63.5775),
    "Old Town": (44.6400, -63.5940),
    "Northgate": (44.6630, -63.6090),
    "Eastbank": (44.6740, -63.5480),
    "Westfield": (44.6570, -63.6480),
}
