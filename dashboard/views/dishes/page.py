from dashboard import session
from dashboard.views.dishes import edit, one, overall, tastes, trends, try_it
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading
from dashboard.widgets.pickers import several_venues

heading("Dishes")
session.require("food")
sections = {
    "all": ("Loved and let down", overall.render),
    "one": ("One dish", one.render),
    "restaurants": ("By restaurant", overall.by_restaurant),
    "trends": ("Trends", trends.render),
    "cuisines": ("By cuisine", tastes.cuisines),
    "guest": ("A guest's tastes", tastes.guest),
    "try": ("Try a sentence", try_it.render),
}
if not several_venues():
    del sections["restaurants"], sections["cuisines"], sections["guest"]
if session.can_edit():
    sections["edit"] = ("Edit the dishes", edit.render)
tabs(sections)
