"""What the page opens with, to be read ahead."""

from dashboard.shell.read_ahead import Ahead
from dashboard.views.sentiment.themes import QUOTES
from engine.insights.scope import ALL
from engine.insights.sentiment import points, themes


def _themes(ahead: Ahead) -> None:
    summary = ahead.ask(themes.theme_summary, ALL)
    if ahead.analysis.has("points"):
        ahead.ask(points.point_summary, ALL)
    ahead.ask(themes.tracked_questions, ALL)
    for most_faulted in summary.nlargest(1, "faulted")["theme"]:
        ahead.ask(themes.theme_quotes, most_faulted, ALL, tone="complaint", limit=QUOTES, skip=0)
        ahead.ask(themes.theme_quotes, most_faulted, ALL, tone="praise", limit=QUOTES, skip=0)
        ahead.ask(themes.theme_by_venue, most_faulted)


OPENS_WITH = {"sentiment": _themes}
