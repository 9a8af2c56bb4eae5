"""What a dataset amounts to, and which parts of an analysis it can feed."""

from datetime import date
from typing import Literal

import pandas as pd
from pydantic import BaseModel

from engine.columns import SUB_RATINGS
from engine.ingest.dataset import Dataset

Prospect = Literal["good", "thin", "none"]

# Rules of thumb for a useful result. Each stage decides for itself whether it can run at all.
TEXTS_FOR_THEMES = 50
TEXTS_FOR_TOPICS = 500
CHARACTERS_FOR_A_PROFILE = 800  # about 150 words
RETURNING_GUESTS = 100


class Summary(BaseModel):
    reviews: int
    with_text: int
    with_rating: int
    mean_rating: float | None
    reviewers: int
    venues: int
    first_date: date | None
    last_date: date | None


class Outlook(BaseModel):
    feature: str
    prospect: Prospect
    reason: str


def summarise(dataset: Dataset) -> Summary:
    reviews = dataset.reviews
    ratings, dates = reviews["rating"].dropna(), reviews["date"].dropna()
    return Summary(
        reviews=len(reviews),
        with_text=reviews["text"].count(),
        with_rating=len(ratings),
        mean_rating=round(ratings.mean(), 3) if len(ratings) else None,
        reviewers=reviews["user_id"].nunique(),
        venues=reviews["venue_id"].nunique(),
        first_date=dates.min().date() if len(dates) else None,
        last_date=dates.max().date() if len(dates) else None,
    )


def outlook(dataset: Dataset) -> list[Outlook]:
    reviews = dataset.reviews
    parts = {
        "Stars": _stars(reviews),
        "Changes over time": _changes(reviews),
        "Themes and dishes": _texts(reviews, enough=TEXTS_FOR_THEMES),
        "Topics": _texts(reviews, enough=TEXTS_FOR_TOPICS),
        "Personality": _personality(reviews),
        "Comparing restaurants": _comparisons(dataset),
        "Recommenders": _recommenders(reviews),
    }
    return [Outlook(feature=feature, prospect=prospect, reason=reason) for feature, (prospect, reason) in parts.items()]


def _share(part: float) -> str:
    """A percentage that says 0 or 100 only when it is so."""
    return f"{part if part in (0, 1) else min(max(part, 0.01), 0.99):.0%}"


def _stars(reviews: pd.DataFrame) -> tuple[Prospect, str]:
    ratings = reviews["rating"]
    if ratings.isna().all():
        return "none", "No review has a rating."
    if ratings.nunique() == 1:
        return "thin", "Every rating is the same, so nothing can be said to move the stars."
    detail = ", and there are sub-ratings" if reviews[[*SUB_RATINGS]].notna().any(axis=None) else ""
    return "good", f"{_share(ratings.notna().mean())} of reviews have a rating{detail}."


def _changes(reviews: pd.DataFrame) -> tuple[Prospect, str]:
    dates = reviews["date"].dropna()
    if dates.empty:
        return "none", "No review has a date."
    days = (dates.max() - dates.min()).days
    yearly = (reviews["date_precision"] == "year").sum() / len(dates)
    if days < 60:
        return "thin", "The reviews span less than two months."
    if yearly > 0.25:
        return "thin", f"{_share(yearly)} of dates are right only to the year."
    span = f"The reviews span {round(days / 30.4)} months"
    return ("good", f"{span}.") if len(dates) >= TEXTS_FOR_THEMES else ("thin", f"{span}, but there are few of them.")


def _texts(reviews: pd.DataFrame, *, enough: int) -> tuple[Prospect, str]:
    texts = reviews["text"].count()
    if not texts:
        return "none", "No review has text."
    found = f"{texts:,} {'review has' if texts == 1 else 'reviews have'} text"
    return ("good", f"{found}.") if texts >= enough else ("thin", f"Only {found}; about {enough} give a clear picture.")


def _personality(reviews: pd.DataFrame) -> tuple[Prospect, str]:
    english = (reviews["language"] == "en") & reviews["text"].notna()
    if not english.any():
        return "none", "Personality is read from English text only, and there is none."
    written = reviews["text"].str.len()[english].groupby(reviews["user_id"]).sum()
    if written.empty:
        return "thin", "No reviewer is named, so only restaurants get a profile."
    wordy = written >= CHARACTERS_FOR_A_PROFILE
    found = f"{_share(wordy.mean())} of reviewers" if wordy.any() else "No reviewer"
    found += " wrote 150 words or so in all"
    if wordy.mean() >= 0.25 and wordy.sum() >= RETURNING_GUESTS:
        return "good", f"{found}."
    return "thin", f"{found}: single guests' profiles will be rough."


def _comparisons(dataset: Dataset) -> tuple[Prospect, str]:
    count = dataset.reviews["venue_id"].nunique()
    if count == 1:
        return "none", "All reviews are of one restaurant."
    facts = {"cuisine": "cuisine", "price": "price", "latitude": "position"}
    known = [label for column, label in facts.items() if dataset.venues[column].notna().any()]
    if not known:
        return "good", f"{count:,} restaurants. A table of them could add cuisine, price and position."
    return "good", f"{count:,} restaurants, with {', '.join(known[:-1])}{' and ' if known[1:] else ''}{known[-1]}."


def _recommenders(reviews: pd.DataFrame) -> tuple[Prospect, str]:
    visits = reviews["user_id"].value_counts()
    if visits.empty:
        return "none", "The file does not say who wrote each review."
    if reviews["venue_id"].nunique() == 1:
        return "none", "There is only one restaurant to recommend."
    once, returning = (visits == 1).mean(), (visits > 1).sum()
    if once > 0.7:
        return "thin", f"{_share(once)} of reviewers wrote once: recommenders will be thin."
    if returning < RETURNING_GUESTS:
        return "thin", f"Only {returning} of the reviewers wrote more than once: recommenders will be thin."
    return "good", f"{returning:,} reviewers wrote more than once."
