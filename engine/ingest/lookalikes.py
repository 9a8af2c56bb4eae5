"""Venues that are probably one restaurant on two sites. They are suggested, never merged unasked."""

import numpy as np
import pandas as pd

from engine.ingest.dataset import Dataset
from engine.ingest.values.strings import replace
from engine.ingest.venue_keys import comparable

_LIKENESS = 88  # of 100
_NEAR_DEGREES = 0.005  # about 500 m
_MOST_VENUES = 5_000


def reviewed_venues(dataset: Dataset) -> pd.DataFrame:
    """The venues with reviews, the most reviewed first, with the `site` (or file) and number of their `reviews`."""
    reviews = dataset.reviews
    sites = reviews["source"].fillna("" if dataset.origins is None else dataset.origins["file"].astype("str"))
    found = sites.groupby(reviews["venue_id"]).agg(site="first", reviews="size")
    venues = dataset.venues.drop(columns=[*found], errors="ignore").join(found, on="venue_id", how="inner")
    return venues.sort_values("reviews", ascending=False, kind="stable", ignore_index=True)


def lookalikes(venues: pd.DataFrame) -> list[tuple[str, str]]:
    """Pairs of ids, the later venue first: alike in name, from different sites, and not known to lie apart.

    A venue that resembles several on one site is a branch of a chain, and is left alone.
    """
    from rapidfuzz import fuzz, process

    venues = venues.head(_MOST_VENUES)
    if venues["site"].nunique() < 2:
        return []
    words = r"\b(?:the|restaurante?|ristorante|and)\b|[^\pL\pN ]"
    names = replace(comparable(venues["name"]), words, "").tolist()
    alike = process.cdist(names, names, scorer=fuzz.token_sort_ratio, score_cutoff=_LIKENESS, dtype=np.uint8)
    one, other = (venues.iloc[rows].reset_index(drop=True) for rows in np.nonzero(np.tril(alike, -1)))
    apart = np.hypot(one["latitude"] - other["latitude"], one["longitude"] - other["longitude"]) > _NEAR_DEGREES
    pairs = one[["venue_id", "site"]].join(other[["venue_id", "site"]].add_suffix(" other"))
    pairs = pairs[(one["site"] != other["site"]) & ~apart]
    chain = pairs.duplicated(["venue_id", "site other"], keep=False) | pairs.duplicated(
        ["venue_id other", "site"], keep=False
    )
    return list(zip(pairs["venue_id"][~chain], pairs["venue_id other"][~chain], strict=True))
