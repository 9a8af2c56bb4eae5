"""Hands jobs to a worker process, so that this one never imports torch."""

from collections.abc import Iterable

from engine.processes import map_apart
from engine.recommenders.models.neural.job import Job, Weights


def train_apart(jobs: Iterable[Job]) -> list[Weights]:
    return list(map_apart(_train, jobs))


def _train(job: Job) -> Weights:
    from engine.recommenders.models.neural.networks import fit

    return fit(job)
