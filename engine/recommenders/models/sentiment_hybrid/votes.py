"""T2: what a guest's nearest reviewers wrote of a venue, weighted by similarity and freshness."""

from typing import NamedTuple

import numpy as np

from engine.recommenders.models.sentiment_hybrid.averages import Average, average
from engine.recommenders.models.sentiment_hybrid.neighbours import Neighbours, places_in_runs
from engine.recommenders.models.sentiment_hybrid.scores import Scores
from engine.recommenders.visits import UNKNOWN


class Votes(NamedTuple):
    """A vote is a neighbour's review of a venue. Finding votes is the costly part, so K and f are applied later.

    For each vote: the number of the guest and venue in question, its place (0 for the nearest neighbour to have
    reviewed that venue), the neighbour's similarity, and the review's position in the scores.
    """

    questions: np.ndarray
    places: np.ndarray
    similarities: np.ndarray
    reviews: np.ndarray


class Tally(NamedTuple):
    """The votes on some questions. `venues` is the venue of each question, and `asked` picks those to answer."""

    votes: Votes
    venues: np.ndarray
    asked: np.ndarray

    def result(self, scores: Scores, freshness: np.ndarray, k: int) -> Average:
        """T2, shaped as `asked`, from the `k` nearest voters. With none, it is the venue's usual score."""
        near = self.votes.places < k
        questions, reviews = self.votes.questions[near], self.votes.reviews[near]
        weights = freshness[reviews] * self.votes.similarities[near]
        totals = np.bincount(questions, weights * scores.matrix.data[reviews], len(self.venues))
        answers = average(totals, np.bincount(questions, weights, len(self.venues)), scores.of_venue[self.venues])
        return Average(answers.means[self.asked], answers.weights[self.asked])


class Poll:
    """Collects the votes of each guest's `pool` nearest reviewers."""

    def __init__(self, scores: Scores, similarity: str, pool: int) -> None:
        self._neighbours, self._pool = Neighbours(scores, similarity), pool
        self._reviews = scores.holding(np.arange(scores.matrix.nnz, dtype=np.int32))
        self._n_venues = scores.matrix.shape[1]

    def on_catalogue(self, users: np.ndarray) -> Tally:
        """Its result is (len(users), n_venues)."""
        votes = _joined([self._block(users, block) for block in self._neighbours.blocks(users)])
        asked = np.arange(len(users) * self._n_venues).reshape(len(users), self._n_venues)
        return Tally(votes, np.tile(np.arange(self._n_venues), len(users)), asked)

    def on_pairs(self, users: np.ndarray, venues: np.ndarray) -> Tally:
        """Its result is (n_pairs,)."""
        guests, numbers = np.unique(users, return_inverse=True)
        cells = np.where(venues == UNKNOWN, UNKNOWN, numbers * self._n_venues + venues)
        cells, firsts, asked = np.unique(cells, return_index=True, return_inverse=True)
        votes = _joined([self._block(guests, block, only=cells) for block in self._neighbours.blocks(guests)])
        return Tally(votes._replace(questions=np.searchsorted(cells, votes.questions)), venues[firsts], asked)

    def _block(self, users: np.ndarray, block: np.ndarray, *, only: np.ndarray | None = None) -> Votes:
        """A question is numbered as a cell of the (len(users), n_venues) table."""
        guests, others, similarities = self._neighbours.nearest(users[block], self._pool)
        # Going by venue keeps the order of the links within each: guest by guest, nearest neighbour first.
        by_venue = self._reviews[others].tocsc().tocoo()
        links, reviews = by_venue.row, by_venue.data
        cells = (block[guests] * self._n_venues)[links] + by_venue.col
        if only is not None:
            wanted = np.isin(cells, only[np.isin(only // self._n_venues, block)], kind="table")
            cells, links, reviews = cells[wanted], links[wanted], reviews[wanted]
        return Votes(cells, places_in_runs(cells), similarities[links], reviews)


def _joined(parts: list[Votes]) -> Votes:
    return Votes(*(np.concatenate(field) for field in zip(*parts, strict=True)))
