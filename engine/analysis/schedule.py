"""Running stages side by side, each as soon as those that it reads have ended.

Much of a stage's work keeps to one core, so a second stage can use the other meanwhile.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from threading import Event
from typing import Generic, NamedTuple, TypeVar

from threadpoolctl import threadpool_limits

from engine.analysis.stage_list import Stage
from engine.processes import rare_collections, threads

Result = TypeVar("Result")

MOST_AT_ONCE = 3  # each holds its own tables in memory
MANY_REVIEWS = 500_000


class News(NamedTuple, Generic[Result]):
    """`ended` is None while the stage is still under way."""

    stage: Stage
    ended: Future[Result] | None = None


class _Stopped(BaseException):
    """Nobody waits for this stage any more."""


@contextmanager
def side_by_side(
    stages: Sequence[Stage], work: Callable[[Stage, Callable[[], None]], Result], *, n_reviews: int = 0
) -> Iterator[Iterator[News[Result]]]:
    """The news of `work(stage, moved_on)` for every stage, in the caller's thread. Earlier stages go first.

    A stage starts only after the caller has dealt with the end of all that it reads. Once the block is left, those
    under way stop at their next `moved_on`.
    """
    inbox: SimpleQueue[News[Result]] = SimpleQueue()
    awaited = _awaited(stages, crowded=n_reviews > MANY_REVIEWS)
    stopping, lanes = Event(), min(threads(), MOST_AT_ONCE)

    def moved_on(stage: Stage) -> None:
        if stopping.is_set():
            raise _Stopped
        inbox.put(News(stage))

    def tell_end(stage: Stage, ended: Future[Result]) -> None:
        inbox.put(News(stage, ended))

    def news() -> Iterator[News[Result]]:
        waiting, unfinished = list(stages), {stage.name for stage in stages}
        while unfinished:
            ready = [stage for stage in waiting if unfinished.isdisjoint(awaited[stage.name])]
            for stage in ready[: lanes - (len(unfinished) - len(waiting))]:
                waiting.remove(stage)
                pool.submit(work, stage, partial(moved_on, stage)).add_done_callback(partial(tell_end, stage))
            yield (latest := inbox.get())
            if latest.ended:
                unfinished.remove(latest.stage.name)

    # The limit is the whole process's, so one stage must not lift it from under another.
    with threadpool_limits(1, "blas"), rare_collections(), ThreadPoolExecutor(lanes, "stage") as pool:
        try:
            yield news()
        finally:
            stopping.set()


def _awaited(stages: Sequence[Stage], *, crowded: bool) -> dict[str, set[str]]:
    """The stages that each waits for. Where memory is `crowded`, a bulky stage runs alone."""
    return {
        stage.name: {*stage.upstream}
        | {earlier.name for earlier in stages[:place] if crowded and (stage.bulky or earlier.bulky)}
        for place, stage in enumerate(stages)
    }
