from dashboard import session
from dashboard.elements import heading, tabs
from dashboard.sections import dishes_edit, dishes_one, dishes_overall, dishes_tastes, dishes_trends, dishes_try

heading("Dishes")
session.require("food")
tabs(
    {
        "Loved and let down": dishes_overall.render,
        "One dish": dishes_one.render,
        "By restaurant": dishes_overall.by_restaurant,
        "Trends": dishes_trends.render,
        "By cuisine": dishes_tastes.cuisines,
        "A guest's tastes": dishes_tastes.guest,
        "Try a sentence": dishes_try.render,
    }
    | ({"Edit the dishes": dishes_edit.render} if session.can_edit() else {})
)
