"""What the page opens with, to be read ahead."""

from engine.analysis.analysis import Analysis
from engine.insights.personas.audiences import audience
from engine.insights.restaurants.competitors import competitors
from engine.insights.restaurants.venues import venue_choices


def _first_venue(analysis: Analysis) -> None:
    for venue_id in venue_choices(analysis).index[:1]:
        competitors(analysis, venue_id)
        if analysis.ran("personas"):
            audience(analysis, venue_id)


OPENS_WITH = {"screening": [_first_venue]}
