"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from engine.insights.recommenders.comparison import shortcuts


def _shortcuts(ahead: Ahead) -> None:
    ahead.ask(shortcuts)


OPENS_WITH = {"evaluation": _shortcuts}
