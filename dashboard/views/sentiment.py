from dashboard import session
from dashboard.elements import heading, tabs
from dashboard.sections import (
    sentiment_editor,
    sentiment_score,
    sentiment_stars,
    sentiment_themes,
    sentiment_words,
)

TABS = {
    "Praise and complaints": sentiment_themes.render,
    "How a score adds up": sentiment_score.render,
    "Learned words": sentiment_words.render,
    "Against the stars": sentiment_stars.render,
} | ({"Edit the themes": sentiment_editor.render} if session.can_edit() else {})

heading("Themes and sentiment")
session.require("sentiment")
tabs(TABS)
