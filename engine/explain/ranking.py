"""Explains why the ranker puts a venue high or low on a guest's list.

Only the differences between a guest's candidates decide their order. So each effect is the feature's SHAP value less
its mean over those candidates, and whatever is the same for all of them drops out.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import USER_ID, VENUE_ID
from engine.errors import UserError
from engine.explain.explainer import Case, Changes, Explained, changed
from engine.explain.segments import Segment
from engine.explain.values import Attribution, attribute
from engine.recommenders.id_map import IdMap
from engine.recommenders.models.boosted import Boosted
from engine.recommenders.models.from_history import pattern
from engine.recommenders.models.ranker import Ranker
from engine.recommenders.models.ranking.candidates import Candidates
from engine.recommenders.personas.documents import document_of
from engine.recommenders.serving.wishes import venues_meeting
from engine.recommenders.visits import UNKNOWN
from engine.source import Source

POINT = np.log(2)
"""The ranker's output is the logarithm of a chance, so this much doubles it."""
GUESTS = 120  # in a sample
VISITS_TRIED = 60  # of one guest's, in `reasons`


@dataclass(frozen=True)
class RankingExplainer:
    """Effects are in points, from the guest's typical candidate. A point doubles the chance of a happy visit.

    One case also has its `place` among the guest's `candidates`, whether it is one of them (`shortlisted`), whether
    it is `allowed` on the list at all, and whether the guest has `visited` it; if so, it is explained as if that visit
    were not in their history.
    """

    table: ClassVar[str] = "ranker_shap"

    source: Source
    ranker: Ranker
    id_map: IdMap

    @property
    def model(self) -> Boosted:
        return self.ranker.reranker

    def explain(self, case: Case, changes: Changes) -> Explained:
        users, venue, history = self._asked(case)
        allowed = self._allowed(case)
        found = self._candidates(users, history, allowed)
        rivals, rival_values = found.venues[found.offered], found.values[found.offered]
        if venue not in rivals:
            found = self._candidates(users, history, allowed | (np.arange(len(allowed)) == venue), count=len(allowed))
        values = changed(self.model, found.values[found.venues == venue], changes)
        if not len(rivals):
            raise UserError("No restaurant that is new to this guest passes these filters.")
        own, theirs = attribute(self.model, values), attribute(self.model, rival_values).effects
        facts = {
            USER_ID: case.user_id,
            VENUE_ID: case.venue_id,
            "place": 1 + (theirs[rivals != venue].sum(axis=1) > own.effects.sum()).sum(),
            "candidates": len(rivals),
            "shortlisted": venue in rivals,
            "allowed": allowed[venue],
            "visited": history.nnz < self._history(case).nnz,
        }
        effects = (own.effects - theirs.mean(axis=0)) / POINT
        return Explained.of(pd.DataFrame([facts]), own._replace(effects=effects, base=0.0))

    def outputs(self, values: np.ndarray) -> np.ndarray:
        return self.model.output(values) / POINT

    def sample(self, segment: Segment, size: int, *, seed: int) -> Explained:
        """The segment's venues where they are candidates, for some of its guests."""
        rng, features = np.random.default_rng(seed), self.model.columns.tolist()
        wanted = self.id_map.venues[VENUE_ID].isin(segment.venue_ids).to_numpy() | (not segment.venue_ids)
        users = self._likely_guests(segment, wanted, rng)
        if not len(users):
            nothing = np.zeros((0, len(features)))
            return Explained.of(self._cases(users, users), Attribution(features, nothing, nothing, 0.0))
        found = self._candidates(users, self.ranker.visited[users], np.ones(len(wanted), bool))
        eligible = found.offered & wanted[found.venues]
        needed = found.offered & eligible.any(axis=1, keepdims=True)
        effects = np.zeros(found.values.shape)
        effects[needed] = attribute(self.model, found.values[needed]).effects
        effects -= effects.sum(axis=1, keepdims=True) / np.maximum(needed.sum(axis=1), 1)[:, None, None]
        chosen = tuple(rng.permutation(np.argwhere(eligible))[:size].T)
        attribution = Attribution(features, found.values[chosen], effects[chosen] / POINT, 0.0)
        return Explained.of(self._cases(users[chosen[0]], found.venues[chosen]), attribution)

    def reasons(self, case: Case) -> pd.Series:
        """By venue id, the guest's visits without which this venue's chance falls, and by what share; most first."""
        users, venue, history = self._asked(case)
        if history.nnz < 2:
            return pd.Series(dtype=float)
        tried = history.indices[np.argsort(-history.data, kind="stable")[:VISITS_TRIED]]
        histories = sparse.vstack([history, *(_without(history, each) for each in tried)], format="csr")
        unseen = self._allowed(case) & (history.toarray()[0] == 0)  # or the venue taken out would come back as a rival
        chances = self.ranker.score_histories(users.repeat(len(tried) + 1), histories, unseen)[:, venue].clip(min=0)
        lost = pd.Series(chances[0] - chances[1:], self.id_map.venues[VENUE_ID].to_numpy()[tried])
        return (lost[lost > 0] / chances[0]).sort_values(ascending=False)

    def _asked(self, case: Case) -> tuple[np.ndarray, int, sparse.csr_array]:
        """The guest's number (1,), the venue's, and the guest's other visits (1, n_venues)."""
        users, (venue,) = self.id_map.user_numbers([case.user_id]), self.id_map.venue_numbers([case.venue_id])
        if venue == UNKNOWN:
            raise UserError("The ranker does not know this restaurant.")
        history = _without(self._history(case), venue)
        if not history.nnz:
            raise UserError("This guest has reviewed no other restaurant, so their list is simply the most popular.")
        return users, venue, history

    def _history(self, case: Case) -> sparse.csr_array:
        if case.history is None:
            return self.ranker.visited[self.id_map.user_numbers([case.user_id])]
        stars = dict(case.history)
        venues, given = self.id_map.venue_numbers(stars), np.array(list(stars.values()), float)
        return document_of(venues[venues != UNKNOWN], given[venues != UNKNOWN], len(self.id_map.venues))

    def _allowed(self, case: Case) -> np.ndarray:
        """A mask of the venues that the case's list is drawn from. A tested one is drawn from them all."""
        ids = self.id_map.venues[VENUE_ID]
        return ids.isin(ids if case.tested else venues_meeting(self.source, case.wishes)).to_numpy()

    def _candidates(
        self, users: np.ndarray, histories: sparse.csr_array, allowed: np.ndarray, *, count: int | None = None
    ) -> Candidates:
        return self.ranker.generator.candidates(users, histories, allowed, count or self.ranker.n_candidates)

    def _likely_guests(self, segment: Segment, wanted: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Guests who have not been to all the `wanted` venues, the likelier the more they go where its guests go."""
        visited = pattern(self.ranker.visited)
        been = visited @ wanted.astype(np.float32)
        overlap = ((been > 0) @ visited + 0.01) / (visited.sum(axis=0) + 1)
        weights = (visited @ overlap) * (been < wanted.sum())
        weights[len(self.id_map.guests) :] = 0  # reviews without a reviewer id
        if segment.persona is not None:
            members = self.source.query("SELECT user_id FROM guest_personas WHERE persona = $p", p=segment.persona)
            weights[~np.isin(np.arange(len(weights)), self.id_map.user_numbers(members[USER_ID]))] = 0
        possible = np.flatnonzero(weights)
        return possible[np.argsort(rng.exponential(size=len(possible)) / weights[possible])[:GUESTS]]

    def _cases(self, users: np.ndarray, venues: np.ndarray) -> pd.DataFrame:
        guests, places = self.id_map.guests[USER_ID].array, self.id_map.venues[VENUE_ID].array
        return pd.DataFrame({USER_ID: guests[users], VENUE_ID: places[venues]}, dtype="str")


def _without(history: sparse.csr_array, venue: int) -> sparse.csr_array:
    others = history.indices != venue
    return sparse.csr_array((history.data[others], history.indices[others], [0, others.sum()]), history.shape)
