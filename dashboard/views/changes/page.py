from dashboard.views.changes import actions, inbox, moves
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading

heading("Needs attention")
tabs(
    {
        "inbox": ("Inbox", inbox.render),
        "moves": ("What changed", moves.render),
        "actions": ("Did it work?", actions.render),
    }
)
