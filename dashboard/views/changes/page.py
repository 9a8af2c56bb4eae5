from dashboard.views.changes import moves, urgent
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading

heading("Needs attention")
tabs({"moves": ("What changed", moves.render), "urgent": ("Urgent reviews", urgent.render)})
