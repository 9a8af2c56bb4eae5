"""A town of three tastes, as a file of reviews and as an analysis."""

import shutil

import numpy as np
import pandas as pd
import pytest

import engine
from engine.analysis.stage_list import STAGES

CUISINES = ("Thai", "Greek", "Pizza")
WORDS = {1: "Awful and rude.", 2: "Bad and slow.", 3: "We ate here.", 4: "Good food.", 5: "Wonderful, I loved it."}


@pytest.fixture(scope="session")
def three_tastes():
    """(reviews, venues). Guest "Thai-7" goes to five Thai venues and one other.

    Pizza guests all try "Thai0" and hate it. The last venue of each cuisine has no reviews.
    Venues 0 to 4 are in the North.
    """
    rng = np.random.default_rng(0)
    venues = pd.DataFrame(
        {"venue_id": f"{cuisine}{n}", "name": f"Place {cuisine[0]}{n}", "cuisine": cuisine, "price": 1 + n % 2}
        for cuisine in CUISINES
        for n in range(10)
    )
    venues["city"] = np.where(np.arange(30) % 10 < 5, "North", "South")
    venues = venues.assign(reviews="many", persona="any")  # a file's own columns may have any name
    rows = []
    for taste, cuisine in enumerate(CUISINES):
        for guest in range(60 - 10 * taste):
            visits = {f"{cuisine}{n}": rng.integers(4, 6) for n in rng.permutation(9)[:5]}
            visits |= {"Thai0": 1} if cuisine == "Pizza" else {f"{CUISINES[taste + 1]}{rng.integers(9)}": 3}
            rows += [(f"{cuisine}-{guest}", venue, stars) for venue, stars in visits.items()]
    reviews = pd.DataFrame(rows, columns=["user_id", "venue_id", "rating"])
    days = pd.to_timedelta(rng.integers(0, 1000, len(reviews)), "D")
    return reviews.assign(text=reviews["rating"].map(WORDS), date=pd.Timestamp("2022-01-01") + days), venues


@pytest.fixture(scope="session")
def quick():
    """Settings that leave out whatever personas and feedback can do without."""
    needed = ("screening", "tokens", "reader", "themes", "sentiment", "personas", "recommenders")
    return {
        "skip": tuple(name for name, stage in STAGES.items() if name not in needed and not stage.only_with),
        "recommenders": {"models": ("ease", "nmf_p", "hr"), "list_model": "ease", "personas": {"topics": 3}},
    }


@pytest.fixture(scope="session")
def tastes_analysed(three_tastes, quick, tmp_path_factory):
    """Read it only; to change it, use `tastes`."""
    folder = tmp_path_factory.mktemp("tastes")
    for frame, name in zip(three_tastes, ("reviews", "venues"), strict=True):
        frame.to_csv(folder / f"{name}.csv", index=False)
    dataset = engine.read_reviews([folder / "reviews.csv"], venues=folder / "venues.csv")
    return engine.analyze(dataset, folder / "analysis", settings=engine.Settings(**quick))


@pytest.fixture
def tastes(tastes_analysed, tmp_path):
    return engine.open_analysis(shutil.copytree(tastes_analysed.root, tmp_path / "tastes"))
