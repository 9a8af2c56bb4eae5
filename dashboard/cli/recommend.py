from pathlib import Path
from typing import Annotated

import typer

from dashboard.cli.arguments import AnalysisArgument, opened

GUESTS_AT_A_TIME = 5000


def recommend(
    analysis: AnalysisArgument,
    guests: Annotated[list[str] | None, typer.Argument(help="Reviewer ids; by default everyone.")] = None,
    k: Annotated[int, typer.Option("--top", "-k", min=1, help="The length of each list.")] = 10,
    model: Annotated[str | None, typer.Option(help="By default the best list model.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write a .csv, .xlsx or .parquet file.")] = None,
) -> None:
    """Recommend restaurants to guests."""
    import pandas as pd
    from rich.console import Console
    from rich.progress import track

    from dashboard.report import spreadsheets
    from engine.errors import UserError

    source = opened(analysis)
    source.folder_of("recommenders")  # says why, if there are none
    if not guests and not out:
        raise UserError("Name one or more reviewer ids, or give --out to write everyone's lists to a file.")
    ids = guests or source.query("SELECT DISTINCT user_id FROM kept WHERE user_id IS NOT NULL ORDER BY 1")["user_id"]
    starts = range(0, len(ids), GUESTS_AT_A_TIME)
    lists = pd.concat(
        source.recommend(ids[start : start + GUESTS_AT_A_TIME], k=k, model=model)
        for start in track(starts, "Recommending", console=Console(stderr=True), transient=True)
    )
    lists.insert(3, "name", lists["venue_id"].map(source.table("venues").set_index("venue_id")["name"]))
    if out:
        spreadsheets.save(lists, out)
        typer.echo(f"Wrote {len(lists):,} recommendations to {out}")
    else:
        typer.echo(lists.to_string(index=False, float_format="{:.3f}".format))
