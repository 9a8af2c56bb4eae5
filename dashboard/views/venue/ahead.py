"""What the page opens with, to be read ahead. Much of it serves every restaurant."""

from engine.analysis.analysis import Analysis
from engine.insights.problems.ranking import problems
from engine.insights.problems.rivals import rivals
from engine.insights.problems.window import lately
from engine.insights.restaurants.venues import venue_choices
from engine.insights.scope import Scope


def _first_venue(analysis: Analysis) -> None:
    for venue_id in venue_choices(analysis).index[:1]:
        problems(analysis, lately(analysis, Scope.of(venue_id)))
        rivals(analysis, venue_id)


OPENS_WITH = {"screening": [_first_venue]}
