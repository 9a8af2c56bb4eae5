"""NCF's embeddings and its forecast, as features of the hybrid."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.recommenders.models.ncf import NcfSettings
from engine.recommenders.models.neural.job import Weights
from engine.recommenders.settings import ModelSettings
from engine.recommenders.visits import Visits


def embedding_features(
    network: Weights, users: np.ndarray, venues: np.ndarray, *, aligned_to: Weights | None = None
) -> pd.DataFrame:
    """A float32 row per pair. Latent axes differ from fit to fit, so a fold's are turned to the serving network's."""
    columns = {"pair:embedding:forecast": network.of_pairs(users, venues)}
    guests, places = network.guests[users], network.venues[venues]
    if aligned_to:
        guests = guests @ rotation(network.guests, aligned_to.guests)
        places = places @ rotation(network.venues, aligned_to.venues)
    for side, embedded in (("guest", guests), ("venue", places)):
        columns |= {f"{side}:embedding:{axis}": values for axis, values in enumerate(embedded.T, 1)}
    return pd.DataFrame(columns, dtype=np.float32)


def held_out_embeddings(
    visits: Visits, folds: Sequence[np.ndarray], serving: Weights, settings: ModelSettings, *, seed: int
) -> pd.DataFrame:
    """For the visits of each mask, from a network trained on all the others. The index is their position."""
    networks = (NcfSettings.train(visits.take(~fold), settings, seed=seed) for fold in folds)
    return pd.concat(
        embedding_features(network, visits.users[fold], visits.venues[fold], aligned_to=serving).set_axis(
            np.flatnonzero(fold)
        )
        for network, fold in zip(networks, folds, strict=True)
    )


def rotation(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal R that brings `source @ R` closest to `target` (Procrustes)."""
    left, _, right = np.linalg.svd(source.T @ target)
    return left @ right
