from dashboard import session
from dashboard.views.personas import cards, feedback, model, planned, try_it, venue
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading
from engine.insights.personas.structure import guests_form_groups

heading("Personas", cards.summary() if session.current().ran("personas") else "")
session.require("personas")

findings = {
    "cards": ("Who they are", cards.render),
    "restaurant": ("Whom a restaurant draws", venue.render),
    "planned": ("A new restaurant", planned.render),
}
writing = {"try": ("Try it as a guest", try_it.render), "feedback": ("Feedback", feedback.render)}
writing = writing if session.can_edit() else {}
method = {"model": ("How they were found", model.render)}
tabs(findings | writing | method if session.ask_of(session.whole(), guests_form_groups) else method | writing)
