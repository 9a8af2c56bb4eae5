from dashboard import session
from dashboard.elements import heading, tabs
from dashboard.sections import personas_cards, personas_feedback, personas_model, personas_try, personas_venue

heading("Personas", personas_cards.summary() if session.current().ran("personas") else "")
session.require("personas")

writing = {"Try it as a guest": personas_try.render, "Feedback": personas_feedback.render}
tabs(
    {
        "Who they are": personas_cards.render,
        "Whom a restaurant draws": personas_venue.render,
        **(writing if session.can_edit() else {}),
        "How they were found": personas_model.render,
    }
)
