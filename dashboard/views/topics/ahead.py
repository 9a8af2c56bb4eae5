"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from dashboard.views.topics.overview import QUOTES, extreme
from engine.insights.scope import ALL
from engine.insights.topics.shares import prevalence
from engine.insights.topics.words import group_words, typical_quotes
from engine.topics.groups import topic_groups


def _topics(ahead: Ahead) -> None:
    topics = ahead.ask(prevalence, ALL)
    ahead.ask(group_words)
    members = {group.number: group.topics for group in ahead.ask(topic_groups)}
    for side in (-1, 1):
        if (topic := extreme(topics, side)) is not None:
            ahead.ask(typical_quotes, members[topic["number"]], ALL, limit=QUOTES)


OPENS_WITH = {"topics": _topics}
