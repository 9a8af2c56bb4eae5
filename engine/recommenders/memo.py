"""Work that several models share, such as the hybrid's features, done once for a set of visits."""

from collections.abc import Callable
from typing import Any, TypeVar

from engine.recommenders.stopwatch import processor_seconds

Result = TypeVar("Result")


class Memo:
    """Keeps the latest result under each name. `seconds_saved` lets a model's fit time include what it borrowed."""

    def __init__(self) -> None:
        self.seconds_saved = 0.0
        self._latest: dict[str, tuple[object, Any, float]] = {}

    def get(self, name: str, depends_on: object, compute: Callable[[], Result]) -> Result:
        if name in self._latest and self._latest[name][0] == depends_on:
            self.seconds_saved += self._latest[name][2]
        else:
            start = processor_seconds()
            self._latest[name] = depends_on, compute(), processor_seconds() - start
        return self._latest[name][1]
