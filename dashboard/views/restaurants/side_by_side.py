"""A few restaurants side by side."""

import pandas as pd

from dashboard import session
from dashboard.charts.ratings import ratings_together
from dashboard.charts.venues import points_by_venue
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import chart, panel
from dashboard.widgets.pickers import label_of
from dashboard.wording import plain
from engine.insights.problems.comparison import common_scope, side_by_side
from engine.insights.problems.rivals import MOST_CHOSEN
from engine.insights.restaurants import ratings
from engine.insights.restaurants.venues import venue_choices
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope


def choose() -> list[str]:
    return controls.choose_several(
        "Compare side by side",
        "venues",
        session.ask(venue_choices).to_dict(),
        naming=label_of,
        max_selections=1 + MOST_CHOSEN,
        placeholder="Compare a few side by side",
        label_visibility="collapsed",
    )


def render(venues: pd.DataFrame) -> None:
    """`venues` are rows of the league."""
    if session.current().has("points"):
        _points(venues.set_index("venue_id")["label"])
    grain = session.ask(ratings.time_grain, Scope.of(venues["venue_id"][venues["reviews"].idxmin()]))
    series = {
        venue.label: session.ask(ratings.over_time, grain, Scope.of(venue.venue_id)) for venue in venues.itertuples()
    }
    if any(periods["rated"].sum() for periods in series.values()):
        with panel("Stars over time", f"The average per {grain}"):
            chart(ratings_together(series, grain), "The chosen restaurants' stars over time")


def _points(labels: pd.Series) -> None:
    scope = session.ask(common_scope, labels.index.tolist())
    cells = session.ask(side_by_side, scope)
    if cells.empty:
        return
    cells = cells.assign(venue=cells["venue_id"].map(labels), gap=cells["share"] - cells["theirs"])
    title = "What guests fault and praise"
    for widest in cells[cells["side"] > 0].nlargest(1, "gap").to_dict("records"):
        title = f"The widest gap: “{widest['label'].lower()}” at {plain(widest['venue'])}"
    caption = (
        f"Share of reviews with words, {scope.dates}. ▲ and ▼: clearly more or less than the others. Click a cell."
    )
    behind = [
        evidence.Evidence(
            f"{cell['label']}: {cell['venue']}",
            Search(scope=Scope.of(cell["venue_id"], scope.period), point=cell["point"]),
        )
        for cell in cells.to_dict("records")
    ]
    with panel(title, caption):
        evidence.clickable(points_by_venue(cells), "The chosen restaurants, point by point", behind)
