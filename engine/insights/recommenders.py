"""What the Recommenders page shows: the leaderboards, their verdicts, and a guest's history."""

from engine.insights.source import Source

LIST_METRIC = "ndcg@10"
UNTESTED_PREFERENCE = ("als", "ease", "popular")


def fitted_models(source: Source) -> list[str]:
    return source.table("models")["model"].tolist()


def default_list_model(source: Source) -> str:
    """The model named in the settings, else the leader of the list leaderboard, else the usual winner."""
    models = source.table("models")
    candidates = models["model"][models["chosen"]].tolist()
    if source.has("leaderboard"):
        leaders = source.query(
            "SELECT model FROM leaderboard WHERE metric = $metric AND against_best = 'best'", metric=LIST_METRIC
        )
        candidates += leaders["model"].tolist()
    return next(name for name in (*candidates, *UNTESTED_PREFERENCE) if name in set(models["model"]))
