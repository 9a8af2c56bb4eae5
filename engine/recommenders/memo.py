"""Work that several models share, such as the hybrid's features, done once for a set of visits."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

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
            start = time.perf_counter()
            self._latest[name] = depends_on, compute(), time.perf_counter() - start
        return self._latest[name][1]
