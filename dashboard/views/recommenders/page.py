from collections.abc import Callable

from dashboard import session
from dashboard.views.recommenders import ablation, boards, finder, guest, jobs, sentiment, tradeoffs
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading
from dashboard.wording.verdicts import lists_sentence, stars_sentence
from engine.insights.recommenders.comparison import verdict

SENTENCES = {"lists": lists_sentence, "stars": stars_sentence}

verdicts = [in_words(found) for board, in_words in SENTENCES.items() if (found := session.ask(verdict, board))]
heading("Recommenders", " ".join(verdicts))
session.require("recommenders")


def needing(stage: str, *sections: Callable[[], None]) -> Callable[[], None]:
    def render() -> None:
        for section in sections if session.ready(stage) else ():
            section()

    return render


tabs(
    {
        "best": ("Which is best", needing("evaluation", boards.charts, boards.left_out, ablation.steps)),
        "guest": ("One guest", guest.render),
        "list": ("Make a list", finder.render),
        "trade-offs": ("Trade-offs", needing("evaluation", tradeoffs.render)),
        "ablation": ("What helps", needing("evaluation", ablation.render)),
        "scores": ("All scores", needing("evaluation", boards.left_out, boards.tables)),
        "sentiment": ("Sentiment hybrid", sentiment.render),
        "tests": ("Longer tests", jobs.render),
    }
)
