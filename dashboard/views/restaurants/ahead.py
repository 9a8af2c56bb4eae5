"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from engine.insights.problems.ranking import firsts
from engine.insights.restaurants.venues import league


def _league(ahead: Ahead) -> None:
    ahead.ask(league)
    ahead.ask(firsts)


OPENS_WITH = {"themes": _league}
