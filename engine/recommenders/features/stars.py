"""Profile columns that need no text: stars, price, and how the venue's peers are rated."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import PRICE
from engine.recommenders.features.averages import Side
from engine.recommenders.features.history import venue_families
from engine.recommenders.models.bias import Bias
from engine.recommenders.tags import unit_rows
from engine.recommenders.visits import Visits

GUEST_BIAS = "guest:stars:bias"
VENUE_BIAS = "venue:stars:bias"
FUSSY_DAMPING = 3.0
SWAYED_BY = {
    "pair:stars:swing": "guest:stars:spread",
    "pair:stars:fussy": "guest:stars:fussy",
    "pair:stars:choosy": "guest:stars:company",
    "pair:length:wordy": "guest:length:length",
}
"""Each is the venue's bias times a trait of the guest that makes it count for more or less."""
PEER_DAMPING = 30.0
GUEST_PEER_WEIGHT = 8.0
"""Times the cosine of two venues' guests, which is seldom above 0.1, is what one's reviews count for the other."""


def star_columns(
    side: Side, visits: Visits, own: np.ndarray, others: np.ndarray, surprises: np.ndarray
) -> pd.DataFrame:
    """`own` is the bias of each guest or venue on this side; `others` (n_visits,) is that of the other side."""
    habits = {
        "five": visits.ratings > 4.5,
        "four": (visits.ratings > 3.5) & (visits.ratings <= 4.5),
        "low": visits.ratings < 2.5,
        "one": visits.ratings < 1.5,
        "spread": surprises**2,
        "company": others,
    }
    sizes = side.sizes()
    experience = np.log1p(sizes)
    totals = {"bias": own, "reviews": sizes, "proven": own * (experience - experience[side.owners].mean())}
    if side.name == "guest":
        sums = side.totals(np.column_stack([visits.ratings < visits.ratings.max(), surprises * others, others**2]))
        totals |= {"faultless": (sums[:, 0] == 0) * experience, "fussy": sums[:, 1] / (sums[:, 2] + FUSSY_DAMPING)}
    return side.table("stars", pd.DataFrame(totals)).join(side.means("stars", pd.DataFrame(habits)))


def star_products(guest: pd.DataFrame, venue: pd.DataFrame, average_guest: pd.Series) -> dict[str, np.ndarray]:
    """The scale ends at five stars, so effects do not simply add. Trees would need far more reviews to find these."""
    generosity, quality = guest[GUEST_BIAS].to_numpy(), venue[VENUE_BIAS].to_numpy()
    fives = guest["guest:stars:five"].to_numpy() - average_guest["guest:stars:five"]
    return {
        "pair:stars:room": -generosity * quality,
        **{key: (guest[of].to_numpy() - average_guest[of]) * quality for key, of in SWAYED_BY.items() if of in guest},
        "guest:stars:extreme": generosity**2,
        "guest:stars:steady": fives * np.log1p(guest["guest:stars:reviews"].to_numpy()),
    }


def guest_facts(guests: Side, visits: Visits) -> pd.DataFrame:
    """The price level and the size of chain that each guest goes for."""
    return guests.means("fact", _facts(visits).iloc[visits.venues])


def venue_facts(venues: Side, visits: Visits, bias: Bias) -> pd.DataFrame:
    """Each venue's price level and size of chain, and the stars of *other* venues of its kind or its guests."""
    excess = np.bincount(visits.venues, visits.ratings - bias.mean - bias.guest[visits.users], visits.n_venues + 1)
    own = pd.DataFrame({"excess": excess, "reviews": venues.sizes()})
    peers = {}
    for family, numbers in venue_families(visits.venue_facts).items():
        others = own.groupby(numbers).transform("sum") - own
        peers[family] = (others["excess"] / (others["reviews"] + PEER_DAMPING)).where(numbers >= 0, 0)
    shared = unit_rows(sparse.csr_array(visits.visited().T))
    linked = GUEST_PEER_WEIGHT * (shared @ (shared.T @ own.to_numpy()[:-1]) - own.to_numpy()[:-1])
    peers["guests"] = pd.Series(np.append(linked[:, 0] / (linked[:, 1] + PEER_DAMPING), 0))
    return venues.table("peers", pd.DataFrame(peers)).join(venues.table("fact", _facts(visits)))


def _facts(visits: Visits) -> pd.DataFrame:
    chains = venue_families(visits.venue_facts)["chain"].to_numpy()[:-1] + 1
    branches = np.where(chains > 0, np.bincount(chains)[chains], 1)
    return pd.DataFrame({"price": visits.venue_facts[PRICE].to_numpy(float), "chain": branches > 2}, dtype=float)
