"""Who comes to one restaurant, and how they rate its parts."""

import pandas as pd

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.style import tone
from dashboard.widgets.elements import chart, panel
from dashboard.wording import counted, plain
from engine.insights.personas.audiences import audience
from engine.insights.personas.structure import guests_form_groups
from engine.insights.restaurants.ratings import sub_ratings
from engine.insights.scope import Scope


def who_comes(venue_id: str) -> None:
    """Nothing, unless guests form groups and it draws one of them beyond chance."""
    if not session.current().ran("personas") or not session.ask_of(session.whole(), guests_form_groups):
        return
    groups = session.ask_of(session.whole(), audience, venue_id).head(6)
    if len(groups) and len(drawn := groups["name"][groups["side"] > 0]):
        caption = "Its guests who also reviewed other places, by where else they eat"
        with panel(f"It draws {plain(drawn.iloc[0])}", caption):
            notes = [f"{usual:.0%} at all restaurants" for usual in groups["usual"]]
            chart(bars(groups["name"], groups["share"], number=".0%", notes=notes), "Its guests by persona")


def part_ratings(venue_id: str) -> None:
    parts = session.ask(sub_ratings, Scope.of(venue_id))
    if len(parts):
        below = " and ".join(parts["aspect"][parts["side"] < 0][::-1][:2])
        title = f"Guests rate its {below} below the others'" if below else "Its separate ratings"
        with panel(
            title, f"Up to {counted(parts['reviews'].max(), 'separate rating')}; grey is within chance of the others"
        ):
            figure = bars(
                parts["aspect"].str.capitalize(),
                parts["rating"],
                number=".2f",
                colours=[tone(side) for side in parts["side"]],
                notes=[f"Others: {stars:.2f}" if pd.notna(stars) else "" for stars in parts["peers"]],
            )
            chart(figure, "The separate ratings")
