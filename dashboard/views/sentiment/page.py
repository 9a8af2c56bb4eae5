from dashboard import session
from dashboard.views.sentiment import editor, score, stars, themes, words
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading
from dashboard.widgets.languages import weak_language_note

TABS = {
    "themes": ("Praise and complaints", themes.render),
    "score": ("Try it", score.render),
    "words": ("Learned words", words.render),
    "stars": ("Against the stars", stars.render),
} | ({"edit": ("Edit", editor.render)} if session.can_edit() else {})

heading("Themes and sentiment")
if not session.current().has("theme_mentions"):
    session.require("themes")
weak_language_note()
tabs(TABS)
