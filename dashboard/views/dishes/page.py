from dashboard import session
from dashboard.views.dishes import edit, one, overall, tastes, trends, try_it
from dashboard.widgets.controls import tabs
from dashboard.widgets.elements import heading

heading("Dishes")
session.require("food")
tabs(
    {
        "all": ("Loved and let down", overall.render),
        "one": ("One dish", one.render),
        "restaurants": ("By restaurant", overall.by_restaurant),
        "trends": ("Trends", trends.render),
        "cuisines": ("By cuisine", tastes.cuisines),
        "guest": ("A guest's tastes", tastes.guest),
        "try": ("Try a sentence", try_it.render),
    }
    | ({"edit": ("Edit the dishes", edit.render)} if session.can_edit() else {})
)
