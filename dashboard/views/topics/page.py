from dashboard import session
from dashboard.views.topics import edit, maps, model, one, overview
from dashboard.widgets.elements import heading, tabs

heading("Topics")
session.require("topics")
overview.lead()

sections = {
    "All topics": overview.render,
    "One topic": one.render,
    "By restaurant": maps.venues,
    "Related topics": maps.related,
    "Word map": maps.words,
}
if session.can_edit():
    edit.review_notice()
    sections |= {"Rename and merge": edit.render, "Number of topics": model.render}
tabs(sections)
