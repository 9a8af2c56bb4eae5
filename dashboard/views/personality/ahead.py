"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from engine.insights.personality.profiles import coverage


def _coverage(ahead: Ahead) -> None:
    ahead.ask(coverage)


OPENS_WITH = {"personality": _coverage}
