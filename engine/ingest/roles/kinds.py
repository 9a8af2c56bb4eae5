"""What a table holds: reviews, venues, or something else that came with them."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.ingest.layouts import Layout
from engine.ingest.options import Correction
from engine.ingest.report import TableKind
from engine.ingest.roles.assign import Assignment
from engine.ingest.roles.evidence import Column, is_nested_list
from engine.ingest.values import resource_names
from engine.ingest.values.words import WORDS


@dataclass
class Candidate:
    """A layout, read both ways."""

    layout: Layout
    said: Correction
    as_reviews: Assignment
    as_venues: Assignment

    @property
    def has_reviews(self) -> bool:
        return self.as_reviews.has("rating", "text", "rating_food", "rating_service", "rating_atmosphere")

    @property
    def vouched_for(self) -> bool:
        """The user has named its rating or its text."""
        return any(self.said.columns.get(role) for role in ("rating", "text"))

    @property
    def clearly_reviews(self) -> bool:
        something_else = self.layout.given_as_venues or self.lists_venues or self.is_summary or self.is_beside_the_point
        return self.as_reviews.has_named("rating", "text") and not something_else

    @property
    def is_summary(self) -> bool:
        """Counts and averages, as a workbook has them on a second sheet and scrapers save beside their output."""
        reviews = self.as_reviews
        text, rating = (reviews.columns.get(role) for role in ("text", "rating"))
        like_a_review = rating.share(r"^(?:\D.*|\d(?:\D.*)?|10)$") if rating else text and text.words >= 3
        sums_up = self.has_aggregates and not (text and text.words >= 3 and reviews.has_named("text"))
        one_row_a_file = len(self.layout.cells) == len(self.layout.modified) and (sums_up or not like_a_review)
        by_a_guest = reviews.has_named("user_id", "user_name", "review_id")
        written = reviews.has_named("text") and (reviews.has("rating", "date") or not self.could_be_venues)
        return one_row_a_file or (self.has_aggregates and not by_a_guest and not written and not self.vouched_for)

    @property
    def has_aggregates(self) -> bool:
        used = {column.name for role, column in self.as_reviews.columns.items() if role != "rating"}
        return any(_is_aggregate(column) for column in self.layout.sample if column.name not in used)

    @property
    def is_beside_the_point(self) -> bool:
        """Unrated tips, captions or profiles, by the name of their file. Yelp's tips also have compliments."""
        if self.as_reviews.has_named("rating") or self.vouched_for:
            return False
        names = (re.findall("[a-z]+", PurePosixPath(file).stem.lower()) for file in self.layout.modified)
        by_name = all(words and words[-1] in WORDS["not_reviews"] and "reviews" not in words for words in names)
        return by_name or bool(self.layout.column_called("compliment_count"))

    @property
    def could_be_venues(self) -> bool:
        key = self.as_venues.columns.get("venue_id") or self.as_venues.columns.get("venue_name")
        return key is not None and key.variety >= 0.9 and not self.as_reviews.has_named("user_id", "user_name")

    @property
    def lists_venues(self) -> bool:
        """A row per venue, with facts about it. Any rating there is the site's average, and any text a sample."""
        venues, reviews = self.as_venues, self.as_reviews
        if "venue_id" in venues.columns and venues.columns["venue_id"].share(resource_names.LOCATION) == 1:
            return not self.has_reviews or not reviews.has_named("rating")
        if self.vouched_for:
            return False
        if any("review" in column.header.meanings and is_nested_list(column) for column in self.layout.sample):
            return venues.has("venue_id", "venue_name") and not reviews.has_named("text")
        if not self.could_be_venues:
            return False
        rating, name = reviews.columns.get("rating"), venues.columns.get("venue_name")
        averaged = self.has_aggregates or (rating is not None and rating.share(r"^\d[.,][1-46-9]") > 0.3)
        of_venues = venues.has("cuisine", "tags", "price") or (name is not None and name.venue_like >= 0.3)
        if averaged and of_venues and not (reviews.has_named("text") and reviews.has_named("date")):
            return True
        described = venues.has("cuisine", "tags", "price", "city", "latitude", "position")
        return described and not reviews.has_named("text", "date")

    def quotes(self, other: "Candidate") -> bool:
        """Whether this sheet only repeats some texts of another in its workbook, as one of highlights does."""
        ours, theirs = (candidate.as_reviews.columns.get("text") for candidate in (self, other))
        books = [{file.rpartition("/")[0] for file in candidate.layout.modified} for candidate in (self, other)]
        in_one_book = books[0] <= books[1] and all(re.search(r"(?i)\.(?:xls.?|ods)$", book) for book in books[0])
        if not (ours and theirs and in_one_book and len(self.layout.cells) < len(other.layout.cells)):
            return False
        texts = self.layout.cells[ours.name]
        return ours.words >= 4 and bool(texts.isin(other.layout.cells[theirs.name].dropna()).all())


def kind_of(candidate: Candidate, others: list[Candidate]) -> TableKind:
    if candidate.layout.given_as_venues:
        return "venues"
    if candidate.said.kind:
        return candidate.said.kind
    if candidate.lists_venues:
        return "venues"
    if candidate.is_beside_the_point:
        return "ignored"
    with_reviews = [other for other in others if other.clearly_reviews]
    if not with_reviews:
        return "reviews" if candidate.has_reviews or not others else "ignored"
    if candidate.is_summary or any(map(candidate.quotes, with_reviews)):
        named = candidate.could_be_venues and candidate.as_venues.has_named("venue_id", "venue_name")
        return "venues" if named else "ignored"
    reviews = candidate.as_reviews
    rated_and_written = reviews.has("rating") and reviews.has("text")
    if candidate.could_be_venues and not reviews.has_named("text", "date") and not rated_and_written:
        return "venues"
    return "reviews" if candidate.clearly_reviews or reviews.has("rating") else "ignored"


def _is_aggregate(column: Column) -> bool:
    """A count, average or rank of reviews: "Number of Reviews", "Average of Rating", "Count"."""
    meanings = column.header.meanings
    if meanings & {"user", "helpful", "other", "aspect", "price", "reply"} or column.share(r"^\D{0,2}\d") < 0.5:
        return False
    of_reviews = bool(meanings & {"review", "rating", "vote", "text", "note"})
    counts_them = meanings in ({"review"}, {"vote"}) and column.share(r"^\(?(?:\d[\d,. ]*\d\d|[2-9]\d)\b") > 0.3
    bare = meanings in ({"average"}, {"rank"}) or column.name.casefold() == "count"
    total = "total" in meanings and of_reviews and column.share(r"^(?:\d(?:[.,]\d+)?|10)$") < 1
    return bare or counts_them or total or (of_reviews and bool(meanings & {"count", "average"}))
