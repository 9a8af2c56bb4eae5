from dashboard.elements import heading, tabs
from dashboard.sections import changes, urgent

heading("Needs attention")
tabs({"What changed": changes.render, "Urgent reviews": urgent.render})
