"""What the page opens with, to be read ahead."""

from dataclasses import replace

from dashboard.shell.read_ahead import Ahead
from dashboard.views.dishes.overall import finding
from dashboard.views.dishes.parts import QUOTES
from engine.insights.dishes import mentions


def _dishes(ahead: Ahead) -> None:
    scores, overall = ahead.ask(mentions.scores, mentions.FOOD), ahead.ask(mentions.totals, mentions.FOOD)
    if len(mapped := scores[scores["ranked"]].head(mentions.MAPPED)):
        notable = replace(mentions.FOOD, dish=finding(mapped, overall["liked"])[1]["dish"])
        ahead.ask(mentions.totals, notable)
        for praise in (True, False):
            ahead.ask(mentions.said, notable, praise=praise, limit=QUOTES)


OPENS_WITH = {"food": _dishes}
