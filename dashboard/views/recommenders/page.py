import streamlit as st

from dashboard import session
from dashboard.views.recommenders import ablation, boards, finder, guest, jobs, sentiment, tradeoffs
from dashboard.widgets.elements import heading
from dashboard.wording.verdicts import lists_sentence, stars_sentence
from engine.insights.recommenders.comparison import verdict

SENTENCES = {"lists": lists_sentence, "stars": stars_sentence}

verdicts = [in_words(found) for board, in_words in SENTENCES.items() if (found := session.ask(verdict, board))]
heading("Recommenders", " ".join(verdicts))
session.require("recommenders")

# Each tab: the stage that it needs, and its sections.
TABS = {
    "Which is best": ("evaluation", [boards.charts, ablation.steps]),
    "One guest": ("recommenders", [guest.render]),
    "Make a list": ("recommenders", [finder.render]),
    "Trade-offs": ("evaluation", [tradeoffs.render]),
    "What helps": ("evaluation", [ablation.render]),
    "All scores": ("evaluation", [boards.tables]),
    "Sentiment hybrid": ("recommenders", [sentiment.render]),
    "Longer tests": ("recommenders", [jobs.render]),
}
for tab, name in zip(st.tabs(list(TABS), key="tab", on_change="rerun", bind="query-params"), TABS, strict=True):
    stage, sections = TABS[name]
    with tab:
        if tab.open and session.ready(stage):
            for section in sections:
                section()
