from dashboard import session
from dashboard.views.personas import cards, feedback, model, try_it, venue
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading

heading("Personas", cards.summary() if session.current().ran("personas") else "")
session.require("personas")

writing = {"try": ("Try it as a guest", try_it.render), "feedback": ("Feedback", feedback.render)}
tabs(
    {
        "cards": ("Who they are", cards.render),
        "restaurant": ("Whom a restaurant draws", venue.render),
        **(writing if session.can_edit() else {}),
        "model": ("How they were found", model.render),
    }
)
