"""The stars of all restaurants or of one: headline figures, the trend and the spread."""

import streamlit as st

from dashboard.charts.ratings import rating_over_time, star_bars
from dashboard.session import ask
from dashboard.widgets import evidence
from dashboard.widgets.elements import panel
from dashboard.widgets.evidence import Evidence
from dashboard.wording import counted
from engine.insights.restaurants import ratings
from engine.insights.restaurants.changes import shift
from engine.insights.reviews.search import Search
from engine.insights.scope import ALL, Scope


def figures(scope: Scope = ALL, *, against_market: bool = False) -> None:
    totals = ask(ratings.totals, scope)
    everything, unhappy = Search(scope=scope), Search(scope=scope, most_stars=ratings.LOW_STARS)
    low = f"The share of ratings of {ratings.LOW_STARS} stars or fewer."
    cards: list[tuple[int, str, str, str | None, Search | None]] = [
        (True, "Reviews", f"{totals.reviews:,}", "Reviews that the screening left in.", everything),
        (totals.rated, "Average stars", f"{totals.rating:.2f}", "The mean rating, out of 5.", None),
        (totals.rated, "Unhappy", f"{totals.low_share:.0%}", low, unhappy),
        (totals.venues > 1, "Restaurants", f"{totals.venues:,}", None, None),
        (totals.guests, "Reviewers", f"{totals.guests:,}", "Anonymous reviewers are not counted.", None),
    ]
    market = ask(ratings.totals, scope.rest) if against_market else None
    beside = (
        {}
        if not (market and market.rated)
        else {"Average stars": f"{market.rating:.2f}", "Unhappy": f"{market.low_share:.0%}"}
    )
    shown = [card[1:] for card in cards if card[0]]
    with st.grid(len(shown), min_column_width=150):
        for name, value, definition, search in shown:
            with st.container(border=True, horizontal=True, wrap=False, gap=None, height="stretch"):
                usual = f"Market: {beside[name]}" if name in beside else None
                st.metric(name, value, usual, delta_color="off", delta_arrow="off", help=definition)
                if search:
                    evidence.button("Read", Evidence(name, search), icon=None)


def trend_and_spread(scope: Scope = ALL) -> None:
    totals = ask(ratings.totals, scope)
    dated = totals.dates is not None
    left, right = st.columns([2, 1]) if dated and totals.rated else (st.container(), st.container())
    if dated:
        grain = ask(ratings.time_grain, scope)
        periods = ask(ratings.over_time, grain, scope)
        title, compared = _trend_title(scope) if totals.rated else (f"Reviews per {grain}", "")
        caption = f"{compared}Below, every {grain}. The band is what chance could explain; orange is unhappy guests."
        with left, panel(title, caption if totals.rated else ""):
            behind = [Evidence(f"One {grain}", Search(scope=part)) for part in ratings.scopes_of(periods, scope)]
            evidence.clickable(rating_over_time(periods, grain), f"Stars and reviews per {grain}", behind)
    if totals.rated:
        shares = ask(ratings.star_shares, scope)
        caption = f"{counted(totals.rated, 'rating')}. Click a bar to read them."
        with right, panel(f"{shares['share'][0]:.0%} give five stars", caption):
            behind = [Evidence(counted(n, "star"), Search(scope=scope, stars=(n,))) for n in shares["stars"].tolist()]
            evidence.clickable(star_bars(shares), "The share of each number of stars", behind)


def _trend_title(scope: Scope) -> tuple[str, str]:
    """The finding, and the dates that it compares."""
    moved = ask(shift, scope)
    if moved is None:
        return "Stars over time", ""
    title = f"{moved.after:.2f} stars in the last year"
    if moved.beyond_noise:
        title = f"Stars {'rose' if moved.after > moved.before else 'fell'} from {moved.before:.2f} to {moved.after:.2f}"
    return title, f"{moved.periods if moved.beyond_noise else moved.periods.after}. "
