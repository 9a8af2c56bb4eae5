"""What the Bayesian factor model adds to the biases, as features of the hybrid."""

import numpy as np
import pandas as pd

from engine.recommenders.features.stars import GUEST_BIAS, VENUE_BIAS
from engine.recommenders.models.bfm import Bfm
from engine.recommenders.visits import UNKNOWN

GUEST_SHIFT, VENUE_SHIFT, TASTE = (f"{side}:factors:shift" for side in ("guest", "venue", "pair"))


def factor_features(
    model: Bfm, users: np.ndarray, venues: np.ndarray, guest: pd.DataFrame, venue: pd.DataFrame
) -> dict[str, np.ndarray]:
    """With the two biases they add up to the model's forecast, less that of an unknown guest at an unknown venue.

    They are in stars, which mean the same in every fold, as the model's axes do not.
    """
    nobody = np.full(len(users), UNKNOWN)
    usual = model.predict(nobody[:1], nobody[:1])
    of_guest, of_venue = model.predict(users, nobody) - usual, model.predict(nobody, venues) - usual
    return {
        GUEST_SHIFT: of_guest - guest[GUEST_BIAS].to_numpy(),
        VENUE_SHIFT: of_venue - venue[VENUE_BIAS].to_numpy(),
        TASTE: model.predict(users, venues) - usual - of_guest - of_venue,
    }
