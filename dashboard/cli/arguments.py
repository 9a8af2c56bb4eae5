"""Arguments that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from engine.analysis.analysis import Analysis

AnalysisArgument = Annotated[str, typer.Argument(help="An analysis folder, or an id from `aftertaste list`.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask.")]


def opened(id_or_path: str) -> "Analysis":
    from engine.analysis.analysis import open_analysis
    from engine.analysis.library import locate

    return open_analysis(locate(id_or_path))
