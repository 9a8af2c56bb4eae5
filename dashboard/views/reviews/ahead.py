"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from engine.insights.dishes import mentions
from engine.insights.reviews import answers
from engine.insights.reviews.search import Search
from engine.questions import matching


def _dishes(ahead: Ahead) -> None:
    for rolled_up in (False, True):
        ahead.ask(mentions.offered, mentions.Selection(group=None, rolled_up=rolled_up), limit=1000)


def _index(ahead: Ahead) -> None:
    ahead.ask(matching.stand_ins, "food")


def _all_points(ahead: Ahead) -> None:
    if ahead.analysis.has("points"):
        ahead.ask(answers.points_by_length, Search())


OPENS_WITH = {"food": _dishes}
LEADS_TO = {"search": _index, "themes": _all_points}
