"""The points: the specific things that a guest complains of, reports or praises."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.resources import read_toml

COMPLAINT, INCIDENT, PRAISE = "complaint", "incident", "praise"


class Point(NamedTuple):
    key: str
    kind: str
    theme: str
    label: str


POINTS = {
    key: Point(key, kind, theme, label)
    for kind, themes in read_toml(Path(__file__).with_name("points.toml")).items()
    for theme, labels in themes.items()
    for key, label in labels.items()
}
KINDS = np.array([point.kind for point in POINTS.values()])  # of each of the networks' outputs
