from typing import TYPE_CHECKING, Annotated

import typer

from dashboard.cli.arguments import AnalysisArgument, opened
from engine.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

    from engine.analysis.analysis import Analysis

STANDINGS = ["title", "low", "high", "against_best", "against_baseline", "fit_seconds", "list_ms", "choices"]
BOARDS = {
    "lists": ("Lists over the whole catalogue", ["precision@10", "recall@10", "coverage", "ndcg@10"]),
    "stars": ("Forecast stars", ["mae", "rmse"]),
}


def compare(
    analysis: AnalysisArgument,
    split: Annotated[str | None, typer.Option(help="What to hold out: random, time or last_visit.")] = None,
    tune: Annotated[int | None, typer.Option(help="Settings to try for each model; 0 undoes the tuning.")] = None,
    grid: Annotated[bool | None, typer.Option("--grid/--adaptive", help="How those settings are chosen.")] = None,
    seeds: Annotated[int | None, typer.Option(help="Fit each model with this many seeds, up to 30.")] = None,
    ablation: Annotated[bool | None, typer.Option(help="Try every combination of the hybrid's features.")] = None,
    full: Annotated[bool | None, typer.Option(help="Every model on all reviews, also on a thin or large file.")] = None,
) -> None:
    """Compare the recommenders. The options run longer tests first, and stay set in the analysis."""
    import engine
    from dashboard.cli.progress import stage_bars

    source = opened(analysis)
    search = None if grid is None else "grid" if grid else "adaptive"
    asked = {
        "split": split,
        "tuning_trials": tune,
        "tuning_search": search,
        "repeats": seeds,
        "full_ablation": ablation,
        "full_comparison": full,
    }
    if changes := [f"{name}={value}" for name, value in asked.items() if value is not None]:
        settings = source.settings.changed(changes)
        if split and settings.split_column:
            raise UserError(f"This analysis takes its split from the column “{settings.split_column}”.")
        with stage_bars() as progress:
            engine.update(source.root, settings=settings, progress=progress)
    for stage in ("tuning", "evaluation", "ablation", "repeats"):
        if stage in source.stages:
            source.folder_of(stage)  # says why, if it has no results
    _report(source)


def _report(source: "Analysis") -> None:
    from dashboard.wording import verdicts
    from engine.insights.recommenders import comparison as insights

    if spared := insights.shortcuts(source):
        typer.echo(f"{verdicts.shortcuts_sentence(spared)} --full compares every model on all reviews.\n")
    for board, sentence in (("lists", verdicts.lists_sentence), ("stars", verdicts.stars_sentence)):
        if found := insights.verdict(source, board):
            title, metrics = BOARDS[board]
            rows = insights.standings(source, board)[[STANDINGS[0], *metrics, *STANDINGS[1:]]]
            _show(f"{title}. {sentence(found).replace('**', '')}", rows)
    if source.has("ablation_steps"):
        answer = verdicts.text_sentence(insights.text_verdicts(source))
        _show(f"The hybrid, step by step. {answer}.", source.table("ablation_steps").drop(columns="added"))
    if source.has("ablation_combinations"):
        _show("The ten best combinations.", source.table("ablation_combinations").nsmallest(10, "rmse"))
    if source.has("after_the_visit"):
        rows = source.table("after_the_visit")[["own", "added", "mae", "rmse"]]
        _show("After the visit: with the review's own text or sub-ratings, which no recommender has in use.", rows)
    if source.has("tuning_attempts"):
        _show("Tuning, on a part of the training reviews.", insights.tuning_gains(source).drop(columns="title"))
    if source.has("seed_scores"):
        _show("Other seeds.", insights.seed_spread(source).drop(columns="title"))


def _show(title: str, rows: "pd.DataFrame") -> None:
    table = rows.rename(columns={"title": "model"}).to_string(index=False, float_format="{:.4f}".format, na_rep="")
    typer.echo(f"{title}\n\n{table}\n")
