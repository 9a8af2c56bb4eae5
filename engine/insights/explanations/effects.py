"""Summaries of explained cases, the same for every model. A `level` is "name" or "group"."""

import numpy as np
import pandas as pd

from engine.columns import ROW
from engine.explain.registry import ModelName
from engine.explain.segments import EVERYONE, Segment
from engine.insights.chance import p_of_stars, sides
from engine.insights.explanations.cases import Named, explain_many
from engine.source import Source

FEWEST_REVIEWS = 5  # that make a point
TYPICAL = (0.35, 0.65)  # the ranks between which a value is neither low nor high
END_OF_SCALE = "The end of the scale"
_ROUNDING = 1e-5


def importance(sample: Named, level: str) -> pd.DataFrame:
    """A row per `name`, weightiest first: the mean size (`importance`) and the `mean` of its effect, its `group`,
    `family` and number of `features`, and `direction`, how the rank of its value correlates with its effect.

    Effects are summed before their size is taken, so that many small ones that cancel out do not look weighty.
    """
    effects, labels = sample.summed(level), sample.labels.groupby(sample.labels[level].to_numpy())
    table = pd.DataFrame({"importance": effects.abs().mean(), "mean": effects.mean(), "features": labels.size()})
    table = table.join(labels[["group", "family"]].first())
    table["direction"] = _directions(sample) if level == "name" else np.nan
    return table.rename_axis("name").sort_values("importance", ascending=False, kind="stable").reset_index()


def worth_of_points(source: Source, model: ModelName, segment: Segment = EVERYONE) -> pd.DataFrame:
    """`point_effects` in a segment. Empty for a model without points."""
    whole = explain_many(source, model)
    if not whole.labels["point"].any():
        return pd.DataFrame(columns=["name", "group", "effect", "reviews"])
    return point_effects(explain_many(source, model, segment) if segment else whole, whole)


def point_effects(sample: Named, whole: Named) -> pd.DataFrame:
    """What each point is worth in a review of `sample` that makes it, against the reviews of `whole` that do not.

    Columns: `name`, `group`, `effect` in stars, and `reviews`; first the points that move the average most. A model
    shares out the stars even when they are noise, so a point counts only if its reviews' stars differ beyond chance.
    """
    keys = whole.keys[whole.labels["point"][whole.keys].to_numpy(bool)]
    made, anywhere = (cases.values.reindex(columns=keys).set_axis(keys.index, axis=1) > 0 for cases in (sample, whole))
    effect = sample.summed("name").reindex(columns=keys.index).where(made.to_numpy()).mean()
    effect -= whole.summed("name")[keys.index].mask(anywhere.to_numpy()).mean()
    stars = whole.cases["rating"].set_axis(anywhere.index)
    those, others = (side.mul(stars, axis=0).where(side) for side in (anywhere, ~anywhere))
    p = p_of_stars(those.count(), those.mean(), others.count(), others.mean(), stars.var())
    clear = sides(those.mean() - others.mean(), p.where(those.count() >= FEWEST_REVIEWS)) == np.sign(effect)
    table = pd.DataFrame({"group": whole.labels["group"][keys].to_numpy(), "effect": effect, "reviews": made.sum()})
    table = table[clear & (effect != 0) & (table["reviews"] >= FEWEST_REVIEWS)].rename_axis("name").reset_index()
    return table.iloc[(-table["effect"].abs() * table["reviews"]).argsort(kind="stable")].reset_index(drop=True)


def departures(part: Named, whole: Named, level: str) -> pd.DataFrame:
    """How the mean effect in a segment differs from that in all cases, the largest difference first: name, effect."""
    gaps = part.summed(level).mean() - whole.summed(level).mean()
    return gaps.sort_values(key=abs, ascending=False).rename_axis("name").reset_index(name="effect")


def dots(sample: Named, whole: Named, names: list[str], *, limit: int | None = None) -> pd.DataFrame:
    """A row per name and case: name, the case's `position`, venue_id, effect, value, and the value's `rank` in `whole`.

    The embeddings have no value.
    """
    effects, keys, venues = sample.summed("name")[:limit], sample.keys, sample.cases["venue_id"][:limit]
    parts = []
    for name in names:
        part = pd.DataFrame(
            {"name": name, "venue_id": venues, "effect": effects[name], "value": np.nan, "rank": np.nan}
        )
        if name in keys:
            values = sample.values[keys[name]].to_numpy()[:limit]
            part["value"], part["rank"] = (
                sample.shown(name, values),
                _ranks(values, whole.values[[keys[name]]].to_numpy()),
            )
        parts.append(part.reset_index(names="position"))
    return pd.concat(parts, ignore_index=True)


def curve(points: pd.DataFrame, *, bands: int = 12) -> pd.DataFrame:
    """The mean value and effect in up to `bands` bands of one feature's `dots`, each with as many distinct values."""
    band = np.ceil(points["value"].rank(method="dense", pct=True) * bands)
    return points.groupby(band)[["value", "effect"]].mean()


def steps(one: Named, whole: Named, level: str) -> pd.DataFrame:
    """One case's effects, the largest first: name, effect and a `note`.

    That says if a value is high, low or unknown, or if a review does not mention a theme or point at all.
    """
    own = one.values.iloc[0]
    if level == "group":
        mentioned = own.fillna(0).ne(0).groupby(one.labels["group"]).any() | (ROW not in one.cases)
        return _largest_first(one.summed(level).iloc[0], dict.fromkeys(mentioned.index[~mentioned], "not mentioned"))
    values = own[one.keys].to_numpy()
    ranks = _ranks(values, whole.values.reindex(columns=one.keys).to_numpy())
    notes = np.select([np.isnan(values), ranks < TYPICAL[0], ranks > TYPICAL[1]], ["unknown", "low", "high"], "")
    notes = np.where(one.labels["point"][one.keys], np.where(values == 0, "not mentioned", ""), notes)
    return _largest_first(one.summed(level).iloc[0], dict(zip(one.keys.index, notes.tolist(), strict=True)))


def differences(first: Named, second: Named, level: str) -> pd.DataFrame:
    """As `steps`, for what leads from the `second` case to the `first`. A note says if its value is higher or lower.

    What the end of the scale cuts off is a step of its own, so that no feature is blamed for it.
    """
    gaps = (first.values.iloc[0] - second.values.iloc[0])[first.keys].set_axis(first.keys.index)
    notes = np.sign(gaps).map({1: "higher", -1: "lower"}).dropna().to_dict() if level == "name" else {}
    moves = _uncut(first, level) - _uncut(second, level)
    if abs(cut := first.outputs[0] - second.outputs[0] - moves.sum()) > _ROUNDING:
        moves[END_OF_SCALE] = cut
    return _largest_first(moves, notes)


def shortened(table: pd.DataFrame, *, shown: int = 9, smallest: float = 0.005) -> pd.DataFrame:
    """The first rows of `steps` or `differences`, and the rest as one, so that the sum is kept."""
    shown = min(shown, int((table["effect"].abs() >= smallest).sum()))
    rest = table["effect"][shown:]
    if len(rest) < 2:
        return table
    others = pd.DataFrame({"name": ["Everything else"], "effect": [rest.sum()], "note": [""]})
    return pd.concat([table[:shown], others], ignore_index=True)


def _uncut(one: Named, level: str) -> pd.Series:
    """One case's effects as they were before a forecast past the end of the scale shrank them."""
    effects = one.summed(level).iloc[0]
    if "uncut" not in one.cases or abs(one.cases["uncut"][0] - one.outputs[0]) <= _ROUNDING:
        return effects
    return effects * (one.cases["uncut"][0] - one.base) / (effects.sum() or np.inf)


def _largest_first(effects: pd.Series, notes: dict[str, str]) -> pd.DataFrame:
    table = effects.sort_values(key=abs, ascending=False, kind="stable").rename_axis("name").reset_index(name="effect")
    return table.assign(note=[notes.get(name, "") for name in table["name"]])


def _ranks(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """From 0 to 1: the share of a column of `among` (n, k or 1) below each of `values` (k,); ties count as half."""
    values, among = values.astype(np.float32), among.astype(np.float32)
    below = (among < values).sum(axis=0) + (among <= values).sum(axis=0)
    return np.where(np.isnan(values), np.nan, (below + 1) / (2 * np.isfinite(among).sum(axis=0) + 2))


def _directions(sample: Named) -> pd.Series:
    values = sample.values[sample.keys].set_axis(sample.keys.index, axis=1).rank()
    effects = sample.summed("name")[values.columns].where(values.notna())
    values, effects = values - values.mean(), effects - effects.mean()
    spreads = np.sqrt((values**2).sum() * (effects**2).sum())
    return (values * effects).sum() / spreads.where(spreads > 0)
