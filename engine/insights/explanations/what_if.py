"""The values that a what-if slider offers, and what moving it does."""

import itertools
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.explain.explainer import Case, Changes, changed
from engine.explain.registry import ModelName, explainer
from engine.explain.units import unit_of
from engine.insights.explanations.cases import Named
from engine.source import Source

NOTCHES = 21
NEIGHBOURS = 25
ORDERS = 120  # of moving the sliders: all there are, up to five sliders


class Notches(NamedTuple):
    """The changes that each position makes, by its label, from low to high. The position `own` makes none.

    The first of a position's changes is to the feature that gives the line its value.
    """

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
    values, written = {}, _writer(one, name, line[key].to_numpy())
    if len(line):
        spread = np.quantile(line[key].unique(), np.linspace(0, 1, NOTCHES), method="nearest")
        typical = line[key].quantile(interpolation="nearest")
        values = {written(value): float(value) for value in (*spread, typical)}
        label = written(typical)
        values = {each + " (typical)" * (each == label): value for each, value in values.items()}
    label = written(own)
    values = {each: value for each, value in values.items() if each.removesuffix(" (typical)") != label}
    values[own_label := f"{label} (as it is)"] = np.nan_to_num(own, nan=-np.inf)
    changes = {each: _usual_at(line, key, values[each]) for each in values.keys() - {own_label}}
    return Notches({each: changes.get(each, {}) for each in sorted(values, key=values.__getitem__)}, own_label)


def consequences(source: Source, model: ModelName, case: Case, moves: Mapping[str, Changes]) -> pd.DataFrame:
    """What each moved slider does to the output, the largest first: name, effect, and a `note`, higher or lower.

    The effects add up to the whole change. Where sliders act together, each gets its mean over the orders in which they
    could be moved: its Shapley value. SHAP values before and after would also differ for features that nobody touched.
    """
    explaining, names = explainer(source, model, tested=case.tested), list(moves)
    own = explaining.explain(case, {}).values
    before = own.to_numpy(np.float32)
    after = np.vstack([changed(explaining.model, before, moves[name]) for name in names])
    touched = np.array([own.columns.isin(list(moves[name])) for name in names])

    turns = _turns(len(names))
    moved = turns[:, None, :] < np.arange(len(names) + 1)[:, None]  # (orders, steps, sliders)
    values = np.where(moved @ touched, after[touched.argmax(axis=0), np.arange(own.shape[1])], before)
    gains = np.diff(explaining.outputs(values.reshape(-1, own.shape[1])).reshape(moved.shape[:2]))

    leading = [next(iter(moves[name].items())) for name in names]
    notes = [{1: "higher", -1: "lower"}.get(np.sign(value - own[key][0]), "") for key, value in leading]
    table = pd.DataFrame({"name": names, "effect": np.take_along_axis(gains, turns, axis=1).mean(0), "note": notes})
    return table.sort_values("effect", key=abs, ascending=False, kind="stable", ignore_index=True)


def _turns(n: int) -> np.ndarray:
    """(orders, n): when each slider is moved."""
    if math.factorial(n) <= ORDERS:
        return np.array(list(itertools.permutations(range(n))))
    return np.random.default_rng(0).random((ORDERS, n)).argsort(axis=1)


def _usual_at(line: pd.DataFrame, key: str, value: float) -> dict[str, float]:
    if line.shape[1] == 1:
        return {key: value}
    nearest = np.argsort(np.abs(line[key].to_numpy() - value), kind="stable")[:NEIGHBOURS]
    return {key: value} | line.iloc[nearest].drop(columns=key).median().to_dict()


def _writer(one: Named, name: str, among: np.ndarray) -> Callable[[float], str]:
    """Writes a value of the line in its unit or, if it has none that means anything, as its rank `among` others."""
    unit, is_point = unit_of(one.keys[name]), one.labels["point"][one.keys[name]]
    others = among[among != 0] if is_point else among

    def written(value: float) -> str:
        if np.isnan(value):
            return "unknown"
        if unit:
            return unit.write(one.shown(name, value))
        share = (others < np.float32(value)).sum() / max(len(others), 1)
        if is_point:
            return f"stronger than {share:.0%} of mentions" if value else "not mentioned"
        return f"higher than {share:.0%} of cases" if share else "the lowest"

    return written
