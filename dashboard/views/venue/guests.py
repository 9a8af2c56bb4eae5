"""Who comes to one restaurant, and how they rate its parts."""

import pandas as pd

from dashboard import session
from dashboard.charts.basic import bars
from dashboard.charts.style import tone
from dashboard.widgets.elements import chart, panel
from dashboard.wording import counted, plain
from engine.insights.personas.audiences import audience
from engine.insights.restaurants.ratings import sub_ratings


def who_comes(venue_id: str) -> None:
    groups = session.ask_of(session.whole(), audience, venue_id).head(6)
    if len(groups):
        caption = "Its guests by persona: groups of people who eat at the same places"
        with panel(f"It draws {plain(groups['name'].iloc[0])}", caption):
            notes = [f"{usual:.0%} at all restaurants" for usual in groups["usual"]]
            chart(bars(groups["name"], groups["share"], number=".0%", notes=notes), "Its guests by persona")


def part_ratings(venue_id: str) -> None:
    parts = session.ask(sub_ratings, venue_id)
    if len(parts):
        title = f"Guests rate {parts['aspect'].iloc[-1]} lowest" if len(parts) > 1 else "A separate rating"
        with panel(
            title, f"Up to {counted(parts['reviews'].max(), 'separate rating')}; orange is below the other restaurants"
        ):
            figure = bars(
                parts["aspect"].str.capitalize(),
                parts["rating"],
                number=".2f",
                colours=[tone(gap) for gap in parts["rating"] - parts["peers"]],
                notes=[f"Others: {stars:.2f}" if pd.notna(stars) else "" for stars in parts["peers"]],
            )
            chart(figure, "The separate ratings")
