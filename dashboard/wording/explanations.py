"""What each explained model is called, and its effects in plain sentences. Sentences are Markdown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dashboard.wording import plain
from engine.explain.drivers.features import OTHER_GROUPS
from engine.explain.registry import ModelName

NOTICEABLE = 0.005  # the smallest effect worth a mention
MINOR = 0.1  # nor is one below this share of the largest
CLEAR_DIRECTION = 0.5  # a rank correlation
_SHAP = "SHAP values split each {} into what every feature added or took away. Features that overlap share the credit. "


@dataclass(frozen=True, kw_only=True)
class Voice:
    """The words for one model. `level` is where its explanations read best: by feature "name" or by "group"."""

    model: ModelName
    stage: str
    title: str
    case: str  # what one dot is
    outcome: str  # what the effects move
    effect: str
    unit: str
    typical: str
    groups: str
    level: str
    help: str
    unnamed: tuple[str, ...] = ()  # groups that are no theme

    @property
    def axis(self) -> str:
        return f"{self.effect.capitalize()}, in {self.unit}"

    def amount(self, effect: float) -> str:
        return f"{abs(effect):.2f} {self.unit}"

    def named_first(self, table: pd.DataFrame) -> pd.DataFrame:
        """Titles and defaults go to something that a manager can act on. `table` has a column `group`."""
        return table.sort_values("group", key=lambda groups: groups.isin(self.unnamed), kind="stable")


VOICES: dict[ModelName, Voice] = {
    "drivers": Voice(
        model="drivers",
        stage="drivers",
        title="Stars given",
        case="review",
        outcome="the rating",
        effect="association with the rating",
        unit="stars",
        typical="Typical review",
        groups="theme",
        unnamed=tuple(OTHER_GROUPS.values()),
        level="name",
        help=_SHAP.format("review's estimated rating")
        + "They are associations: what goes with higher or lower stars, not proof of what causes them. "
        "A verdict without a reason, such as “never again”, counts towards the review's points that lean the same way. "
        "Without any, it is a general remark.",
    ),
    "hybrid": Voice(
        model="hybrid",
        stage="explain",
        title="Stars forecast",
        case="forecast",
        outcome="the forecast",
        effect="effect on the forecast",
        unit="stars",
        typical="Typical forecast",
        groups="group",
        level="name",
        help=_SHAP.format("forecast") + "They show what the model leans on, not what causes a rating.",
    ),
    "ranker": Voice(
        model="ranker",
        stage="explain",
        title="Recommendations",
        case="candidate",
        outcome="the ranking",
        effect="effect on the ranking",
        unit="points",
        typical="Typical candidate",
        groups="group",
        level="name",
        help=_SHAP.format("candidate's score")
        + "A candidate is a restaurant on a guest's shortlist. One point doubles its chance of being their next "
        "happy visit; minus one halves it.",
    ),
}


def leading_points(points: pd.DataFrame) -> list[dict[Any, Any]]:
    """Of `worth_of_points`: the complaint that moves the average most, then the praise that does."""
    return points.groupby(points["effect"] > 0).head(1).sort_values("effect").to_dict("records")


def point_in_stars(point: dict[Any, Any]) -> str:
    """As in "Rude staff: −0.6 stars"."""
    size = abs(point["effect"])
    return f"{plain(point['name'])}: {'+' if point['effect'] > 0 else '−'}{size:.{1 if size >= 0.1 else 2}f} stars"


def direction(voice: Voice, name: str, correlation: float) -> str:
    if abs(correlation) >= CLEAR_DIRECTION:
        return f"The higher “{plain(name)}” is, the {'higher' if correlation > 0 else 'lower'} {voice.outcome}"
    return f"“{plain(name)}” moves {voice.outcome} neither clearly up nor down"


def against_typical(voice: Voice, base: float, output: float) -> str:
    change = output - base
    if voice.unit == "points":
        return f"A happy visit is {times(change)} as at the guest's typical candidate."
    side = f"{voice.amount(change)} {'above' if change > 0 else 'below'}" if abs(change) >= NOTICEABLE else "level with"
    return f"That is {side} the {voice.typical.lower()}, {base:.2f}."


def times(points: float) -> str:
    """As in "2.4 times as likely" and "30% as likely"."""
    factor = 2**points
    return f"{factor:.1f} times as likely" if factor >= 0.95 else f"{max(factor, 0.01):.0%} as likely"


def pushes(steps: pd.DataFrame, up: str, down: str) -> str:
    """The largest effects in each direction, the stronger side first. `up` and `down` have a {} for them."""
    least = max(NOTICEABLE, MINOR * steps["effect"].abs().max())
    sides = [(steps[steps["effect"] >= least], up), (steps[steps["effect"] <= -least], down)]
    if steps["effect"].sum() < 0:
        sides.reverse()
    return " ".join(
        pattern.format(_listed(side.head(most).itertuples()))
        for (side, pattern), most in zip(sides, (2, 1), strict=True)
        if len(side)
    )


def _listed(steps: Iterable) -> str:
    return " and ".join(
        f"**{plain(step.name)}** ({f'{step.note}, ' if step.note else ''}{step.effect:+.2f})" for step in steps
    )
