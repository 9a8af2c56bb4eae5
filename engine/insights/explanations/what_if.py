"""The values that a what-if slider offers."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.insights.explanations.cases import Named

NOTCHES = 21
NEIGHBOURS = 25


class Notches(NamedTuple):
    """The changes that each position makes, by its label, from low to high. The position `own` makes none."""

    changes: dict[str, dict[str, float]]
    own: str


def notches(one: Named, whole: Named, name: str) -> Notches:
    """Positions for one line of the case `one`, which span the values that occur in `whole`.

    The line's other features move along, to what is usual at each value: no venue is near by one measure and far by
    the next.
    """
    key = one.keys[name]
    line = whole.values.reindex(columns=one.labels.index[one.labels["name"] == name]).dropna(subset=key)
    own = float(one.values[key].iloc[0])
    values = {}
    if len(line):
        spread = np.quantile(line[key].unique(), np.linspace(0, 1, NOTCHES), method="nearest")
        typical = line[key].quantile(interpolation="nearest")
        values = {_short(one.shown(name, value)): float(value) for value in (*spread, typical)}
        label = _short(one.shown(name, typical))
        values = {each + " (typical)" * (each == label): value for each, value in values.items()}
    label = _short(one.shown(name, own))
    values = {each: value for each, value in values.items() if each.removesuffix(" (typical)") != label}
    values[own_label := f"{label} (as it is)"] = np.nan_to_num(own, nan=-np.inf)
    changes = {each: _usual_at(line, key, values[each]) for each in values.keys() - {own_label}}
    return Notches({each: changes.get(each, {}) for each in sorted(values, key=values.__getitem__)}, own_label)


def _usual_at(line: pd.DataFrame, key: str, value: float) -> dict[str, float]:
    if line.shape[1] == 1:
        return {key: value}
    nearest = np.argsort(np.abs(line[key].to_numpy() - value), kind="stable")[:NEIGHBOURS]
    return dict(zip(line.columns, np.median(line.to_numpy()[nearest], axis=0).tolist(), strict=True)) | {key: value}


def _short(value: float) -> str:
    if np.isnan(value):
        return "unknown"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(float(value), 4) + 0.0:.3g}"
