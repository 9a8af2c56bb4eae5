from dashboard import session
from dashboard.views.personas import cards, feedback, model, try_it, venue
from dashboard.widgets.elements import heading, tabs

heading("Personas", cards.summary() if session.current().ran("personas") else "")
session.require("personas")

writing = {"Try it as a guest": try_it.render, "Feedback": feedback.render}
tabs(
    {
        "Who they are": cards.render,
        "Whom a restaurant draws": venue.render,
        **(writing if session.can_edit() else {}),
        "How they were found": model.render,
    }
)
