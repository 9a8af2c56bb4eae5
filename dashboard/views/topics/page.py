from dashboard import session
from dashboard.views.topics import edit, maps, model, one, overview
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading
from dashboard.widgets.pickers import several_venues

heading("Topics")
session.require("topics")
overview.lead()

sections = {
    "all": ("All topics", overview.render),
    "one": ("One topic", one.render),
    "restaurants": ("By restaurant", maps.venues),
    "related": ("Related topics", maps.related),
    "map": ("Word map", maps.words),
}
if not several_venues():
    del sections["restaurants"]
if session.can_edit():
    edit.review_notice()
    sections |= {"edit": ("Rename and merge", edit.render), "model": ("Number of topics", model.render)}
tabs(sections)
