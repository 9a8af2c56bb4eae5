"""Venues on the map."""

import numpy as np
import pandas as pd

from engine.columns import LATITUDE, LONGITUDE

EARTH_RADIUS_KM = 6371.0


def points(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    """(n, 3) in km from the Earth's centre, NaN without a position. Within a city a straight line is the distance."""
    north, east = np.radians(latitudes), np.radians(longitudes)
    return EARTH_RADIUS_KM * np.column_stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north) + 0 * east]
    )


def venue_points(facts: pd.DataFrame) -> np.ndarray:
    """(n_venues + 1, 3). The last row, UNKNOWN, has no position."""
    return points(*(np.append(facts[column].to_numpy(float), np.nan) for column in (LATITUDE, LONGITUDE)))


def km_between(these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """Row by row, for arrays of `points`."""
    offsets = these - those
    return np.sqrt(np.einsum("...i,...i", offsets, offsets))
