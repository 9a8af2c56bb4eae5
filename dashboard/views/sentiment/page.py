from dashboard import session
from dashboard.views.sentiment import editor, score, stars, themes, words
from dashboard.widgets.elements import heading, tabs

TABS = {
    "Praise and complaints": themes.render,
    "How a score adds up": score.render,
    "Learned words": words.render,
    "Against the stars": stars.render,
} | ({"Edit the themes": editor.render} if session.can_edit() else {})

heading("Themes and sentiment")
session.require("sentiment")
tabs(TABS)
