import streamlit as st

from dashboard import session
from dashboard.shell import tour
from dashboard.views.overview import findings, own, report
from dashboard.widgets import league, ratings
from dashboard.widgets.elements import heading, panel
from dashboard.widgets.languages import weak_language_note
from dashboard.widgets.pickers import venue_link
from dashboard.wording import counted, plain
from engine.insights.restaurants import venues
from engine.insights.restaurants.ratings import totals
from engine.insights.scope import ALL, focus

SHOWN = 6

analysis = session.current()
scope, overall = session.ask(focus), session.ask(totals)
yours, market = session.ask(totals, scope), session.ask(totals, scope.rest)
whose = f"{'your ' * (scope != ALL)}{counted(yours.venues, 'restaurant')}".replace("your 1 ", "your ")
lead = f"{counted(yours.reviews, 'review')} of {whose}"
lead += f", {yours.dates}" if yours.dates else ""
lead += f". The market is {counted(market.venues, 'other')}" if market.reviews else ""
title, actions = st.columns([3, 2], vertical_alignment="bottom")
with title:
    heading(plain(analysis.name), lead + (". **All of it is invented.**" if analysis.manifest.invented else "."))
with actions, st.container(horizontal=True, horizontal_alignment="right"):
    if analysis.manifest.invented:
        tour.start_button()
    report.button()

ratings.figures(scope, against_market=True)
findings.render()
if scope != ALL and yours.venues > 1:
    own.fix_first(scope)
weak_language_note()
ratings.trend_and_spread(scope)

table = session.ask(venues.league)
ranked = table.dropna(subset="rank")
if (mine := ranked[ranked["own"]]).size and len(mine) < len(ranked):
    above, below = (mine["side"] > 0).sum(), (mine["side"] < 0).sum()
    title_of_mine = f"Yours: {above} clearly above the other restaurants, {below} below"
    with panel(title_of_mine, "Fair rating, with its 95% range", help=league.FAIR_RATING):
        league.ranked(mine.head(30), overall.rating, "Your restaurants by fair rating")
if len(ranked) > 1:
    shown, idle = min(SHOWN, len(ranked) // 2), (~table["active"]).sum()
    caption = f"Among {counted(len(ranked), 'restaurant')}, with 95% ranges"
    caption += f". Left out: {idle:,} with no review for a year" if idle else ""
    ends = (
        (ranked.head(shown), 1, "{} is the best loved", "The highest fair ratings"),
        (ranked.tail(shown)[::-1], -1, "{} is the lowest rated", "The lowest fair ratings"),
    )
    for column, (some, side, finding, neutral) in zip(st.columns(2), ends, strict=True):
        first = some.iloc[0]
        name = plain(first["label"]) + (", in the market," if len(mine) and not first["own"] else "")
        with (
            column,
            panel(finding.format(name) if first["side"] == side else neutral, caption, help=league.FAIR_RATING),
        ):
            league.ranked(some, overall.rating, neutral)
            venue_link(first["venue_id"], "See why →")
