"""What the networks share: they start from the bias model, and choose their weight decay by the rows set aside."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import ClassVar, NamedTuple, Self

import numpy as np

from engine.recommenders.adaptation import adapted, climb
from engine.recommenders.models.bias import Bias, BiasSettings
from engine.recommenders.models.neural.job import Facts, Job, TrainingSettings, Weights
from engine.recommenders.models.neural.worker import train_apart
from engine.recommenders.settings import ModelSettings, Section
from engine.recommenders.stored import Stored
from engine.recommenders.validation import Validation
from engine.recommenders.visits import Visits

CHECKED_SHARE = 0.1
LEAST_LEARNED = 0.003
"""A network that takes less than this share off the bias model's squared error has found no tastes to tune for."""
LIKELY_PENALTIES = (30, 4)
"""Over the number of ratings, the weight decays to start from: for noisy stars and, failing that, for clear."""


class Examples(NamedTuple):
    """The rated visits that a network learns from, and for one with towers, the facts of both sides."""

    visits: Visits
    guest_facts: Facts | None = None
    venue_facts: Facts | None = None


class NetworkSettings(TrainingSettings, frozen=True):
    ladders: ClassVar = {"weight_decay": tuple(round(4e-4 * 2**step, 7) for step in range(-4, 7))}
    judged_by_stars: ClassVar[bool] = True
    parts: ClassVar[tuple[type[Section], ...]] = (BiasSettings,)

    def examples(self, visits: Visits, settings: ModelSettings, *, seed: int) -> Examples:
        return Examples(visits.rated())

    def choose(self, validation: Validation, settings: ModelSettings) -> Self:
        """Training sets rows aside anyway, so the best of the networks tried is kept as the final one."""
        visits, seed = validation.whole, validation.seed
        examples = self.examples(visits, settings, seed=seed)

        def errors(tried: Self) -> np.ndarray:
            job = job_of(examples, tried, settings, seed=seed)
            forecasts = _trained(visits, job).of_pairs(job.users[job.checked], job.venues[job.checked])
            return (forecasts - job.targets[job.checked]) ** 2

        ladder, job = np.array(self.ladders["weight_decay"]), job_of(examples, self, settings, seed=seed)
        rungs = [np.abs(np.log(ladder * len(job.targets) / penalty)).argmin() for penalty in LIKELY_PENALTIES]
        starts = [self.with_values(weight_decay=float(ladder[rung])) for rung in rungs]
        for start in starts:
            if errors(start).mean() < (1 - LEAST_LEARNED) * np.mean(job.targets[job.checked] ** 2):
                return climb(start.with_values(adapt=self.adapt), errors, budget=3)
        return starts[0]

    @classmethod
    def train(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Weights:
        settings = adapted(visits, settings, *cls.parts, cls, seed=seed)
        options = settings.of(cls)
        examples = options.examples(visits, settings, seed=seed)
        weights = _trained(visits, job_of(examples, options, settings, seed=seed))
        return replace(weights, start=Bias.of(examples.visits, settings.of(BiasSettings)))


def job_of(examples: Examples, options: TrainingSettings, settings: ModelSettings, *, seed: int) -> Job:
    """The biases behind its targets have not seen the checked rows, which would otherwise look learned already."""
    visits = replace(examples.visits, signals={}, tastes=None)
    checked = np.random.default_rng(seed).permutation(len(visits)) < CHECKED_SHARE * len(visits)
    bias = Bias.of(visits.take(~checked), settings.of(BiasSettings))
    return Job(
        users=visits.users,
        venues=visits.venues,
        targets=visits.ratings - bias.of_pairs(visits.users, visits.venues),
        checked=checked,
        n_users=visits.n_users,
        n_venues=visits.n_venues,
        options=options,
        seed=seed,
        guest_facts=examples.guest_facts,
        venue_facts=examples.venue_facts,
    )


def _trained(visits: Visits, job: Job) -> Weights:
    content = sha256(job.targets.tobytes())
    for facts in filter(None, (job.guest_facts, job.venue_facts)):
        content.update(facts.of_all.tobytes())
    depends_on = job.options, job.seed, content.digest()
    return visits.memo.get(f"{job.options.key} {job.options.weight_decay}", depends_on, lambda: train_apart([job])[0])


@dataclass(frozen=True)
class NeuralForecaster(Stored):
    needs_ratings: ClassVar[bool] = True
    section: ClassVar[type[NetworkSettings]]

    weights: Weights
    scale: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, settings: ModelSettings, *, seed: int) -> Self:
        return cls(cls.section.train(visits, settings, seed=seed), visits.scale)

    def predict(self, users: np.ndarray, venues: np.ndarray) -> np.ndarray:
        return np.clip(self.weights.of_pairs(users, venues), *self.scale)

    def score(self, users: np.ndarray) -> np.ndarray:
        return self.weights.of_catalogue(users)
