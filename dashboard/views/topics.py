from dashboard import session
from dashboard.elements import heading, tabs
from dashboard.sections import topics_edit, topics_maps, topics_model, topics_one, topics_overview

heading("Topics")
session.require("topics")
topics_overview.lead()

sections = {
    "All topics": topics_overview.render,
    "One topic": topics_one.render,
    "By restaurant": topics_maps.venues,
    "Related topics": topics_maps.related,
    "Word map": topics_maps.words,
}
if session.can_edit():
    topics_edit.review_notice()
    sections |= {"Rename and merge": topics_edit.render, "Number of topics": topics_model.render}
tabs(sections)
