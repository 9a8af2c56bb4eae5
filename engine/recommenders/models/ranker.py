"""The ranker: venues that the guest would go to *and* like.

It learns on folds. One fold of the visits is hidden, everything is fitted on the rest, and the hidden visits that the
guest liked are the candidates to put first.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from scipy import sparse, special

from engine.recommenders.lists import blocks
from engine.recommenders.models.als import AlsSettings
from engine.recommenders.models.bias import BiasSettings
from engine.recommenders.models.boosted import Boosted, TreeSettings, grow_trees
from engine.recommenders.models.from_history import FromHistory, histories_of
from engine.recommenders.models.item_knn import ItemKnnSettings
from engine.recommenders.models.ranking.candidates import FIRST_GUESS, CandidateGenerator, Candidates
from engine.recommenders.models.ranking.logit import fit_choices
from engine.recommenders.models.ranking.regulars import has_regulars
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import ModelSettings, Share
from engine.recommenders.stored import FILE_NAME
from engine.recommenders.visits import LIKED, Visits

PARTS = (BiasSettings, AlsSettings, ItemKnnSettings)
"""Their settings are not chosen again: the reranker learns what each is worth, and gains nothing more from it."""
FOLDS = 6
MANY_VISITS, FEW_ITERATIONS = 100_000, 6
"""On a large file ALS is most of the work, so it stops early."""
NEGATIVES = 6
"""Of the candidates that a guest did not choose, about this many go to the trees."""


class RankerSettings(TreeSettings, frozen=True):
    key: ClassVar[str] = "ranker"

    candidates: PositiveInt = 60
    rehearsals: int = Field(3, ge=1, le=6)
    """How many of the six folds are hidden in turn, to learn from finding their visits again."""
    max_guests: PositiveInt = 12_000
    """Over all folds, so one is enough on a large file."""
    linear_penalty: PositiveFloat = 10.0
    trees: PositiveInt = 20
    depth: PositiveInt = 3
    learning_rate: Share = 0.05
    min_leaf_weight: NonNegativeFloat = 10.0
    l2: NonNegativeFloat = 30.0


@dataclass(frozen=True)
class Ranker(FromHistory):
    """`visited` holds stars. A score is the candidate's share of the chance of being the guest's next happy visit."""

    generator: CandidateGenerator = field(metadata={FILE_NAME: "scout"})
    reranker: Boosted = field(metadata={FILE_NAME: "judge"})
    n_candidates: int

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        for part in PARTS:
            settings = settings.with_changes(part.key, adapt=())
        if len(visits) > MANY_VISITS:
            settings = settings.with_changes("als", iterations=min(settings.of(AlsSettings).iterations, FEW_ITERATIONS))
        regulars = has_regulars(visits)
        options, histories = settings.of(RankerSettings), histories_of(visits)
        fit_generator = partial(CandidateGenerator.fit, settings=settings, regulars=regulars, seed=seed)
        generator, anyone = fit_generator(visits), visits.users[:1]
        example = generator.candidates(anyone, histories[anyone], np.ones(visits.n_venues, bool), options.candidates)
        examples = [(example, np.zeros_like(example.offered)), *_training_lists(visits, fit_generator, options, seed)]
        return cls(histories, generator, _learn(examples, options, seed), options.candidates)

    def score_among(self, users: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        return self.score_histories(users, self.visited[users], allowed)

    def score_histories(
        self, users: np.ndarray, histories: sparse.csr_array, allowed: np.ndarray | None = None
    ) -> np.ndarray:
        scores = np.full(histories.shape, NO_OPINION)
        known = np.flatnonzero(np.diff(histories.indptr))
        if len(known):
            allowed = np.ones(histories.shape[1], bool) if allowed is None else allowed
            found = self.generator.candidates(users[known], histories[known], allowed, self.n_candidates)
            outputs = self.reranker.output(found.values.reshape(-1, len(found.names))).reshape(found.venues.shape)
            chances = special.softmax(np.where(found.offered, outputs, -1e9), axis=1)
            scores[known[:, None], found.venues] = np.where(found.offered, chances, NO_OPINION)
        return scores


def _training_lists(
    visits: Visits, fit_generator: Callable[[Visits], CandidateGenerator], options: RankerSettings, seed: int
) -> Iterator[tuple[Candidates, np.ndarray]]:
    """Blocks of guests' candidates, each with a mask of those that the guest went on to like."""
    rng = np.random.default_rng(seed)
    folds, everywhere = rng.permutation(len(visits)) % FOLDS, np.ones(visits.n_venues, bool)
    wanted = options.max_guests
    for fold in range(options.rehearsals):
        if not wanted:
            return
        rest = visits.take(folds != fold)
        histories, liked = histories_of(rest), visits.take((folds == fold) & ~(visits.ratings < LIKED)).visited()
        guests = np.flatnonzero((np.diff(histories.indptr) > 0) & (np.diff(liked.indptr) > 0))
        guests = rng.permutation(guests)[:wanted]
        wanted -= len(guests)
        if not len(guests):
            continue
        generator = fit_generator(rest)
        for block in blocks(len(guests), visits.n_venues):
            found = generator.candidates(guests[block], histories[guests[block]], everywhere, options.candidates)
            yield found, found.offered & (np.take_along_axis(liked[guests[block]].toarray(), found.venues, axis=1) > 0)


def _learn(examples: list[tuple[Candidates, np.ndarray]], options: RankerSettings, seed: int) -> Boosted:
    """With nothing to learn from, the order stays that in which the candidates were found."""
    names = np.array(examples[0][0].names)
    values = np.concatenate([found.values[liked.any(axis=1)] for found, liked in examples])
    offered = np.concatenate([found.offered[liked.any(axis=1)] for found, liked in examples])
    chosen = np.concatenate([liked[liked.any(axis=1)] for _, liked in examples])
    start = fit_choices(values, chosen, offered, prior=names == FIRST_GUESS, penalty=options.linear_penalty)
    shown = chosen | (offered & (np.random.default_rng(seed).random(chosen.shape) < NEGATIVES / chosen.shape[1]))
    trees = grow_trees(values[shown], chosen[shown], start, options, seed=seed, lists=np.nonzero(shown)[0])
    return Boosted(names, start, trees)


ENTRY = Entry(
    Ranker,
    settings=RankerSettings,
    title="Ranker",
    summary="Where the guest would go and be happy, from their area, habits and tastes.",
    search_space={
        "linear_penalty": [3.0, 30.0, 300.0],
        "learning_rate": [0.02, 0.05, 0.2],
        "depth": [2, 3, 5],
        "trees": [10, 40, 120],
    },
)
