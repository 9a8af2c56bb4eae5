from dashboard import session
from dashboard.views.sentiment import editor, score, stars, themes, words
from dashboard.widgets.controls import segments, tabs
from dashboard.widgets.elements import heading
from dashboard.widgets.languages import weak_language_note

METHODS = {
    "try": ("Try it", score.render),
    "words": ("Learned words", words.render),
    "stars": ("Against the stars", stars.render),
}


def method() -> None:
    labels = {key: label for key, (label, _) in METHODS.items()}
    METHODS[segments("Show", "method", labels, label_visibility="collapsed")][1]()


TABS = {
    "themes": ("Praise and complaints", themes.render),
    **({"edit": ("Edit", editor.render)} if session.can_edit() else {}),
    "score": ("How text is read", method),
}

heading("Themes and sentiment")
if not session.current().has("theme_mentions"):
    session.require("themes")
weak_language_note()
tabs(TABS)
