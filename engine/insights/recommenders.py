"""What the Recommenders page shows: the leaderboards, their verdicts, and one guest's history and lists."""

from dataclasses import dataclass

import pandas as pd

from engine.evaluation.leaderboard import AVERAGE
from engine.insights.source import Source
from engine.recommenders.registry import MODELS

MAIN_METRICS = {"stars": "rmse", "lists": "ndcg@10"}
UNTESTED_PREFERENCE = ("als", "ease", "popular")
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


def default_list_model(source: Source) -> str:
    """The model named in the settings, else the leader of the list leaderboard, else the usual winner."""
    models = source.table("models")
    candidates = models["model"][models["chosen"]].tolist()
    if found := verdict(source, "lists"):
        candidates.append(found.best)
    return next(name for name in (*candidates, *UNTESTED_PREFERENCE) if name in set(models["model"]))


def standings(source: Source, board: str) -> pd.DataFrame:
    """A row per model of the board (stars or lists), best first; no rows if it could not be scored.

    It has the leaderboard's columns for the main metric, then `title`, `seconds` to fit, and a column per metric.
    """
    if not source.has("leaderboard"):
        return pd.DataFrame()
    scores = source.query("SELECT * FROM leaderboard LEFT JOIN fit_times USING (model) WHERE board = $name", name=board)
    main = scores[scores["metric"] == MAIN_METRICS[board]]
    main = main.join(scores.pivot(index="model", columns="metric", values="value"), on="model")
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
    """The guest's reviews, newest first: row, venue_id, cuisine, rating, date."""
    return source.query(
        """
        SELECT row, venue_id, cuisine, rating, date FROM kept JOIN venues USING (venue_id)
        WHERE user_id = $user ORDER BY date DESC NULLS LAST, row
        """,
        user=user_id,
    )
