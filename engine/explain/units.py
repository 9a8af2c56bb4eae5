"""The units of the features that have one."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.resources import read_toml


class Unit(NamedTuple):
    """An entry of units.toml."""

    features: list[str]
    written: str
    one: str | None = None  # in place of `written`, for a value of 1
    logged: bool = False

    def write(self, value: float) -> str:
        value = np.expm1(value) if self.logged else value
        return self.one if self.one and round(value) == 1 else self.written.format(value).replace("-0.00", "+0.00")


_UNITS = [Unit(**unit) for unit in read_toml(Path(__file__).with_name("units.toml"))["unit"]]


def unit_of(key: str) -> Unit | None:
    return next((unit for unit in _UNITS if any(fnmatchcase(key, pattern) for pattern in unit.features)), None)
