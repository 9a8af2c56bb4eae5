"""Hands jobs to a worker process, so that this one never imports torch."""

from collections.abc import Iterable

from engine.processes import map_apart
from engine.recommenders.models.neural.job import Job, Weights
from engine.recommenders.stopwatch import count_workers_seconds, processor_seconds


def train_apart(jobs: Iterable[Job]) -> list[Weights]:
    trained = list(map_apart(_train, jobs))
    count_workers_seconds(sum(seconds for _, seconds in trained))
    return [weights for weights, _ in trained]


def _train(job: Job) -> tuple[Weights, float]:
    """Also returns the seconds taken, without those of importing torch."""
    from engine.recommenders.models.neural.networks import fit

    start = processor_seconds()
    return fit(job), processor_seconds() - start
