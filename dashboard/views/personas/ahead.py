"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from engine.insights.personas.portraits import cards


def _cards(ahead: Ahead) -> None:
    ahead.ask(cards)


OPENS_WITH = {"personas": _cards}
