from dashboard import session
from dashboard.views.dishes import edit, one, overall, tastes, trends, try_it
from dashboard.widgets.elements import heading, tabs

heading("Dishes")
session.require("food")
tabs(
    {
        "Loved and let down": overall.render,
        "One dish": one.render,
        "By restaurant": overall.by_restaurant,
        "Trends": trends.render,
        "By cuisine": tastes.cuisines,
        "A guest's tastes": tastes.guest,
        "Try a sentence": try_it.render,
    }
    | ({"Edit the dishes": edit.render} if session.can_edit() else {})
)
