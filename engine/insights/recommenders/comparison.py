"""What the Recommenders page shows: the leaderboards, their verdicts, and one guest's history and lists."""

import json
from dataclasses import dataclass

import pandas as pd

from engine.evaluation.leaderboard import AVERAGE
from engine.recommenders.plan import Shape, shape
from engine.recommenders.registry import MODELS
from engine.source import Source

MAIN_METRICS = {"stars": "rmse", "lists": "ndcg@10", "held_out": "f1@10"}
PREFERRED_LISTS = ("ranker", "als", "ease", "item_knn", "popular")
TEXT_GROUPS = ("personality", "dishes", "topics", "themes")
TITLES = {name: entry.title for name, entry in MODELS.items()} | {AVERAGE: "Plain average"}
SUMMARIES = {name: entry.summary for name, entry in MODELS.items()} | {AVERAGE: "The same stars for every visit."}


@dataclass(frozen=True)
class Verdict:
    """One leaderboard by its main metric. `ties` are the models within noise of the best."""

    best: str
    ties: tuple[str, ...]
    beats_baseline: bool
    value: float
    baseline_value: float
    cases: int


def fitted_models(source: Source) -> list[str]:
    return source.table("models")["model"].tolist()


def compared_models(source: Source) -> list[str]:
    """On a large file these are more than the fitted ones."""
    return source.table("model_times")["model"].tolist()


@dataclass(frozen=True)
class Shortcuts:
    """What was spared on this `file`: the `deferred` models, and all but a `sample` (reviews, venues) to compare on."""

    file: Shape
    deferred: tuple[str, ...]
    sample: tuple[int, int] | None


def shortcuts(source: Source) -> Shortcuts | None:
    """None if every model was fitted, and compared on all reviews."""
    deferred = tuple(source.table("deferred_models")["model"]) if source.has("deferred_models") else ()
    sample = tuple(source.table("comparison_sample").iloc[0].tolist()) if source.has("comparison_sample") else None
    return Shortcuts(shape(source), deferred, sample) if deferred or sample else None


def choices(source: Source) -> dict[str, str]:
    """By model, its sensitive settings in words, marked where the data did not choose them."""
    if not source.has("model_choices"):
        return {}
    table = source.table("model_choices")
    marks = table["source"].map({"set": " (set)", "default": " (default)"}).astype("str").fillna("")
    words = table["setting"].str.replace("_", " ") + " " + table["value"].str.removesuffix(".0") + marks
    return words.groupby(table["model"]).agg(", ".join).to_dict()


def default_list_model(source: Source) -> str:
    """The model named in the settings. Else the ranker, unless another made clearly better lists on this data."""
    models = source.table("models")
    candidates = models["model"][models["chosen"]].tolist()
    if found := verdict(source, "lists"):
        candidates += [name for name in PREFERRED_LISTS if name in (found.best, *found.ties)] + [found.best]
    return next(name for name in (*candidates, *PREFERRED_LISTS) if name in set(models["model"]))


def standings(source: Source, board: str) -> pd.DataFrame:
    """A row per model of the board (stars, lists or held_out), best first; no rows if it could not be scored.

    It has the leaderboard's columns for the main metric, then `title`, `choices`, times, and a column per metric.
    """
    if not source.has("leaderboard"):
        return pd.DataFrame()
    scores = source.query(
        "SELECT * FROM leaderboard LEFT JOIN model_times USING (model) WHERE board = $name AND segment = 'all'",
        name=board,
    )
    main = scores[scores["metric"] == MAIN_METRICS[board]]
    main = main.join(scores.pivot(index="model", columns="metric", values="value"), on="model")
    main = main.assign(choices=main["model"].map(choices(source)).astype("str"))
    main = main.assign(title=main["model"].map(TITLES), follows=main["against_best"] != "best")
    return main.sort_values(["follows", "value"], ascending=[True, board == "stars"]).drop(columns="follows")


def verdict(source: Source, board: str) -> Verdict | None:
    table = standings(source, board)
    if table.empty:
        return None
    best = table.iloc[0]
    return Verdict(
        best=best["model"],
        ties=tuple(table["model"][table["against_best"] == "tie"]),
        beats_baseline=best["against_baseline"] == "better",
        value=best["value"],
        baseline_value=table["value"][table["against_baseline"] == "baseline"].item(),
        cases=int(best["cases"]),
    )


def frequent_guests(source: Source, *, limit: int = 500) -> pd.DataFrame:
    """user_id and `reviews` of guests to try the models on: most reviews first, unless few venues are left."""
    return source.query(
        """
        SELECT user_id, count(*) AS reviews FROM kept WHERE user_id IS NOT NULL GROUP BY user_id
        ORDER BY count(DISTINCT venue_id) * 2 > (SELECT count(*) FROM venues), reviews DESC, user_id LIMIT $most
        """,
        most=limit,
    )


def guest_history(source: Source, user_id: str) -> pd.DataFrame:
    """The guest's reviews, newest first: row, venue_id, cuisine, rating, date, held_out."""
    return source.query(
        """
        SELECT row, venue_id, cuisine, rating, date, split = 'test' AS held_out
        FROM kept JOIN venues USING (venue_id) JOIN splits USING (row)
        WHERE user_id = $user ORDER BY date DESC NULLS LAST, row
        """,
        user=user_id,
    )


def tested_guests(source: Source) -> pd.DataFrame:
    """As `frequent_guests`, for the guests whose tested lists are stored."""
    return source.query(
        """
        SELECT user_id, count(*) AS reviews FROM kept SEMI JOIN tested_lists USING (user_id)
        GROUP BY user_id ORDER BY reviews DESC, user_id
        """
    )


def tested_list(source: Source, user_id: str, model: str) -> pd.DataFrame:
    """The list that the model made from the training reviews: rank, venue_id, fallback, and `hit` if they liked it."""
    return source.query(
        "SELECT rank, venue_id, fallback, hit FROM tested_lists WHERE user_id = $user AND model = $model ORDER BY rank",
        user=user_id,
        model=model,
    )


def by_segment(source: Source, board: str) -> pd.DataFrame:
    """The main metric for new, light and heavy guests: the leaderboard's columns and `title`."""
    table = source.query(
        "SELECT * FROM leaderboard WHERE board = $board AND metric = $metric AND segment != 'all'",
        board=board,
        metric=MAIN_METRICS[board],
    )
    return table.assign(title=table["model"].map(TITLES))


def seed_spread(source: Source) -> pd.DataFrame:
    """model, title, metric, seeds, and the mean, sd, lowest and highest of its score over them; best first."""
    table = source.query(
        """
        SELECT model, metric, count(*) AS seeds, avg(value) AS mean, coalesce(stddev(value), 0) AS sd,
            min(value) AS lowest, max(value) AS highest
        FROM seed_scores GROUP BY model, metric ORDER BY metric, if(metric = 'rmse', mean, -mean)
        """
    )
    return table.assign(title=table["model"].map(TITLES))


def tuning_gains(source: Source) -> pd.DataFrame:
    """model, title, metric, attempts, the validation score `before` and `after`, and the chosen settings in words."""
    table = source.query(
        """
        SELECT model, metric, max(attempt) AS attempts, first(value) FILTER (attempt = 0) AS before,
            first(value) FILTER (chosen) AS after, first(settings) FILTER (chosen) AS settings
        FROM tuning_attempts GROUP BY model, metric ORDER BY metric, if(metric = 'rmse', after, -after)
        """
    )
    chosen = [json.loads(settings).items() for settings in table["settings"]]
    words = [", ".join(f"{key.replace('_', ' ')} {value:.3g}" for key, value in items) for items in chosen]
    return table.assign(title=table["model"].map(TITLES), settings=words)


def text_verdicts(source: Source) -> dict[str, list[str]]:
    """The groups of text features under "better", "tie" and "worse": what adding each did to the hybrid."""
    steps = (
        source.table("ablation_steps") if source.has("ablation_steps") else pd.DataFrame(columns=["added", "verdict"])
    )
    return steps[steps["added"].isin(TEXT_GROUPS)].groupby("verdict")["added"].agg(list).to_dict()
