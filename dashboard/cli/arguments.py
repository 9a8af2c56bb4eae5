"""Arguments that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from dashboard.report.edition import Edition
    from engine.analysis.analysis import Analysis

AnalysisArgument = Annotated[str, typer.Argument(help="An analysis folder, or an id from `aftertaste list`.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask.")]
VenuesOption = Annotated[
    list[str] | None, typer.Option(help="A restaurant, by name or id; repeat it for more. By default your own.")
]
PeriodOption = Annotated[
    str | None,
    typer.Option(
        help="week, month, quarter or year, up to the latest review; or 2026, 2026-Q3, 2026-09, 2026-09-01..2026-09-15."
    ),
]


def opened(id_or_path: str) -> "Analysis":
    from engine.analysis.analysis import open_analysis
    from engine.analysis.library import locate

    return open_analysis(locate(id_or_path))


def edition_of(analysis: "Analysis", venues: list[str] | None, period: str | None) -> "Edition":
    from dashboard.report.edition import Edition
    from dashboard.report.periods import period_named
    from engine.clock import clock
    from engine.insights.restaurants.venues import find_venue

    return Edition.of(
        analysis,
        period=None if period is None else period_named(period, clock(analysis)),
        venue_ids=tuple(dict.fromkeys(find_venue(analysis, name) for name in venues or ())),
    )
