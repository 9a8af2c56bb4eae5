"""What goes to the worker that trains a network, and what comes back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from engine.recommenders.models.bias import Bias
from engine.recommenders.settings import Section
from engine.recommenders.stored import Stored


class TrainingSettings(Section, frozen=True):
    embedding: PositiveInt = 16
    hidden: PositiveInt = 16
    dropout: float = Field(0.1, ge=0, lt=1)
    learning_rate: PositiveFloat = 0.01
    weight_decay: NonNegativeFloat = 4e-4
    """Of the embeddings."""
    epochs: PositiveInt = 30
    patience: PositiveInt = 2
    halve_every: PositiveInt | None = None
    """Epochs after which the learning rate is halved, again and again; None keeps it level."""


class Facts(NamedTuple):
    """One side's facts as each visit saw them, out of fold (n_visits, k), and as they stand now (count + 1, k)."""

    of_visits: np.ndarray
    of_all: np.ndarray


@dataclass(frozen=True)
class Job:
    """Rated visits, with what the bias model leaves of their stars as `targets`.

    The visits in the mask `checked` only tell when to stop. With facts about both sides the network has two towers;
    without, it is NCF.
    """

    users: np.ndarray
    venues: np.ndarray
    targets: np.ndarray
    checked: np.ndarray
    n_users: int
    n_venues: int
    options: TrainingSettings
    seed: int
    guest_facts: Facts | None = None
    venue_facts: Facts | None = None


@dataclass(frozen=True)
class Weights(Stored):
    """A trained network. `guests` (n_users + 1, width) and `venues` (n_venues + 1, width) are the towers' outputs.

    stars = output . [relu([guest, venue] @ hidden + hidden_bias), guest * venue] + output_bias + start

    `start` is the bias model that the network corrects. Networks of earlier releases have none.
    """

    guests: np.ndarray
    venues: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: float
    start: Bias | None = None

    def of_pairs(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        """(n_pairs,) stars, not cut to the scale."""
        guest, venue = self.guests[users], self.venues[venues]
        hidden = np.maximum(np.hstack([guest, venue]) @ self.hidden + self.hidden_bias, 0)
        stars = (np.hstack([hidden, guest * venue]) @ self.output).astype(float) + self.output_bias
        return stars + self.start.of_pairs(users, venues) if self.start else stars

    def of_catalogue(self, users: np.ndarray) -> np.ndarray:
        """(len(users), n_venues): `of_pairs` for every venue, with each side's share of the hidden layer done once."""
        guests, venues = self.guests[users], self.venues[:-1]
        from_guest, from_venue = np.split(self.hidden, 2)
        from_hidden, from_product = np.split(self.output, [len(self.hidden_bias)])
        stars = (guests * from_product) @ venues.T + self.output_bias
        venue_share = (venues @ from_venue + self.hidden_bias).T.copy()
        for row, guest_share in zip(stars, guests @ from_guest, strict=True):
            row += from_hidden @ np.maximum(venue_share + guest_share[:, None], 0)
        return stars + self.start.score(users) if self.start else stars
