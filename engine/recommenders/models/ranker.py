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

from engine.recommenders.adaptation import adapted
from engine.recommenders.lists import blocks
from engine.recommenders.models.als import AlsSettings
from engine.recommenders.models.bias import BiasSettings
from engine.recommenders.models.boosted import Boosted, TreeSettings, grow_trees
from engine.recommenders.models.from_history import FromHistory, histories_of
from engine.recommenders.models.item_knn import ItemKnnSettings
from engine.recommenders.models.ranking.candidates import FIRST_GUESS, CandidateGenerator, Candidates
from engine.recommenders.models.ranking.logit import Choices, fit_choices
from engine.recommenders.models.ranking.regulars import has_regulars
from engine.recommenders.protocol import NO_OPINION, Entry
from engine.recommenders.settings import ModelSettings, Share
from engine.recommenders.stored import FILE_NAME
from engine.recommenders.validation import Validation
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
    ladders: ClassVar = {"linear_penalty": ()}

    candidates: PositiveInt = 60
    rehearsals: int = Field(3, ge=1, le=6)
    """How many of the six folds are hidden in turn, to learn from finding their visits again."""
    max_guests: PositiveInt = 12_000
    """Over all folds, so one is enough on a large file."""
    linear_penalty: PositiveFloat = 30.0
    trees: PositiveInt = 20
    depth: PositiveInt = 3
    learning_rate: Share = 0.05
    min_leaf_weight: NonNegativeFloat = 10.0
    l2: NonNegativeFloat = 30.0

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        """Inferred from the lists that the fit needs anyway."""
        _, penalty = fit_choices(_prepared(validation.whole, settings, validation.seed)[1], penalty=None)
        return self.with_values(linear_penalty=float(f"{penalty:.2g}"))


@dataclass(frozen=True)
class Ranker(FromHistory):
    """`visited` holds stars. A score is the candidate's share of the chance of being the guest's next happy visit."""

    generator: CandidateGenerator = field(metadata={FILE_NAME: "scout"})
    reranker: Boosted = field(metadata={FILE_NAME: "judge"})
    n_candidates: int

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        options = adapted(visits, settings, RankerSettings, seed=seed).of(RankerSettings)
        generator, lists = _prepared(visits, settings, seed)
        start, _ = fit_choices(lists, penalty=options.linear_penalty)
        lots = np.random.default_rng(seed).random(lists.chosen.shape)
        shown = lists.chosen | (lists.offered & (lots < NEGATIVES / lots.shape[1]))
        trees = grow_trees(
            lists.values[shown], lists.chosen[shown], start, options, seed=seed, lists=shown.nonzero()[0]
        )
        return cls(histories_of(visits), generator, Boosted(lists.names, start, trees), options.candidates)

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


def _prepared(visits: Visits, settings: ModelSettings, seed: int) -> tuple[CandidateGenerator, Choices]:
    """The generator of all the visits, and the lists that the reranker learns from."""
    options = settings.of(RankerSettings)
    for part in PARTS:
        settings = settings.with_changes(part.key, adapt=())
    if len(visits) > MANY_VISITS:
        settings = settings.with_changes("als", iterations=min(settings.of(AlsSettings).iterations, FEW_ITERATIONS))
    fit_generator = partial(CandidateGenerator.fit, settings=settings, regulars=has_regulars(visits), seed=seed)

    def compute() -> tuple[CandidateGenerator, Choices]:
        generator, first = fit_generator(visits), visits.take(np.arange(len(visits)) == 0)
        everywhere = np.ones(visits.n_venues, bool)
        example = generator.candidates(first.users, histories_of(first)[first.users], everywhere, options.candidates)
        useful = [(example.values[:0], example.offered[:0], example.offered[:0])]  # there may be no other
        for found, liked in _training_lists(visits, fit_generator, options, seed):
            useful.append((found.values[(hit := liked.any(axis=1))], found.offered[hit], liked[hit]))
        names = np.array(example.names)
        return generator, Choices(names, names == FIRST_GUESS, *map(np.concatenate, zip(*useful, strict=True)))

    sizes = options.candidates, options.rehearsals, options.max_guests
    return visits.memo.get("ranker's lists", ([settings.of(part) for part in PARTS], sizes, seed), compute)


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
