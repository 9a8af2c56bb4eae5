from dashboard.views.changes import moves, urgent
from dashboard.widgets.elements import heading, tabs

heading("Needs attention")
tabs({"What changed": moves.render, "Urgent reviews": urgent.render})
