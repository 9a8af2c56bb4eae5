"""Which themes guests praise and fault, the points behind each, and their words."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars, intervals
from dashboard.charts.sentiment import praise_and_complaints
from dashboard.charts.style import BAD, GOOD, MUTED
from dashboard.guard import action
from dashboard.views.sentiment import tracked
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, download, panel
from dashboard.widgets.pickers import pick_any_venue, venue_link
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.restaurants.ratings import totals
from engine.insights.restaurants.venues import venue_labels
from engine.insights.scope import Scope
from engine.insights.sentiment import points, themes
from engine.reader.points import POINTS

COUNTING = (
    "A network reads each sentence and headline for specific points, such as “Rude staff”, and each point belongs to "
    "a theme. A review counts once per point, and once per theme on each side: it can both praise and fault the food. "
    "Some sentences are missed or misread, so read the quotes."
)
QUOTES, VENUES, COMPLAINTS = 4, 6, 14
_POINTS_DOWNLOAD = {"label": "Point", "kind": "Kind", "theme": "Theme", "reviews": "Reviews", "rating": "Mean stars"}
_DOWNLOAD = {
    "label": "Theme",
    "reviews": "Reviews that mention it",
    "praised": "Praise it",
    "faulted": "Fault it",
    "rating_praised": "Stars when praised",
    "rating_faulted": "Stars when faulted",
}


def render() -> None:
    venue_id = pick_any_venue(width=420)
    scope = Scope.of(venue_id)
    summary, dates = session.ask(themes.theme_summary, scope), session.ask(totals, scope).dates or scope.dates
    if summary.empty:
        st.info("None of these reviews mentions a theme. You can ask about anything under “Reviews”.")
        return
    made = session.ask(points.point_summary, scope) if session.current().has("points") else None
    left, right = st.columns(2)
    with left, panel(headline(summary), f"Reviews that praise or fault each theme, {dates}", help=COUNTING):
        chart(praise_and_complaints(summary), "Reviews that praise and that fault each theme")
        download(summary[list(_DOWNLOAD)].rename(columns=_DOWNLOAD).assign(Dates=str(dates)), "Themes")
    with right:
        if made is None:
            _offer_points()
        else:
            _complaints(made.assign(theme=made["theme"].map(summary.set_index("theme")["label"])), str(dates))

    tracked.render(scope, str(dates))

    most_faulted = summary["theme"].iloc[int(summary["faulted"].argmax())]
    summary = session.ask(themes.theme_summary, scope, occasions=True)
    labels = summary.set_index("theme")["label"].to_dict()
    afresh = dict.fromkeys(("complaint_point", "praise_point"))
    chosen = controls.choose(
        "Read what guests say about", "theme", labels, default=most_faulted, widget=st.pills, also=afresh
    )
    theme = summary[summary["theme"] == chosen].to_dict("records")[0]
    _quotes(theme, made, scope)
    controls.link("reviews", f"More about “{plain(theme['label'])}” →", about=chosen, venue=venue_id)
    if venue_id is None:
        _venues(theme)


def headline(summary: pd.DataFrame) -> str:
    """Names the most praised and the most faulted theme of a `theme_summary`, in Markdown."""
    praised, faulted = (plain(summary["label"][summary[side].idxmax()]) for side in ("praised", "faulted"))
    match bool(summary["praised"].any()), bool(summary["faulted"].any()):
        case True, True if praised == faulted:
            return f"{praised} draws the most praise, and the most complaints"
        case True, True:
            return f"{praised} draws the most praise. {faulted} draws the most complaints"
        case True, False:
            return f"{praised} draws the most praise, and nothing is faulted"
        case False, True:
            return f"{faulted} draws the most complaints, and nothing is praised"
    return "Guests mention these themes without a verdict"


def _offer_points() -> None:
    with panel("These themes were found by their words alone", "The analysis is from an earlier version"):
        st.markdown("An update reads the reviews for specific points, such as “Food served cold”. Your edits stay.")
        if session.can_edit():
            running = session.current().running
            st.button("Update the analysis", type="primary", disabled=running, on_click=action(session.rerun_analysis))


def _complaints(made: pd.DataFrame, dates: str) -> None:
    worst = made[made["kind"] != "praise"].head(COMPLAINTS)
    title = f"“{worst['label'].iloc[0]}” is the commonest complaint" if len(worst) else "No specific complaint is made"
    with panel(title, f"Reviews that make each point, {dates}"):
        if len(worst):
            notes = [
                theme + (f", averaging {rating:.1f} stars" if pd.notna(rating) else "")
                for theme, rating in zip(worst["theme"], worst["rating"], strict=True)
            ]
            chart(bars(worst["label"], worst["reviews"], colours=BAD, notes=notes), "The commonest complaints")
        listed = made[list(_POINTS_DOWNLOAD)].rename(columns=_POINTS_DOWNLOAD).assign(Dates=dates)
        download(listed, "Points", label="Download every point")


def _quotes(theme: dict[Any, Any], made: pd.DataFrame | None, scope: Scope) -> None:
    sides: tuple[tuple[themes.Tone, str, str], ...] = (
        ("complaint", "faulted", "fault"),
        ("praise", "praised", "praise"),
    )
    for column, (tone, side, verb) in zip(st.columns(2), sides, strict=True):
        n, rating = theme[side], theme[f"rating_{side}"]
        title = f"{plain(theme['label'])}: {counted(n, 'review')} {verb}{'s' if n == 1 else ''} it"
        stars = f", averaging {rating:.1f} stars" if pd.notna(rating) else ""
        with column, panel(title, f"{n / theme['reviews']:.0%} of the {theme['reviews']:,} that mention it{stars}"):
            point = None if made is None else _pick_point(made[made["theme"] == theme["theme"]], tone)
            listing = st.container()
            if point:
                skip = controls.page_start(point["reviews"], QUOTES, tone)
                found = session.ask(points.point_quotes, scope, point["point"], limit=QUOTES, skip=skip)
            else:
                skip = controls.page_start(n, QUOTES, tone)
                found = session.ask(themes.theme_quotes, theme["theme"], scope, tone=tone, limit=QUOTES, skip=skip)
            with listing:
                quotes(found, empty="None.", key=tone)


def _pick_point(made: pd.DataFrame, tone: themes.Tone) -> dict[Any, Any] | None:
    """One of a theme's points on this side, to narrow the quotes to."""
    own = {
        point["point"]: point for point in made.to_dict("records") if (point["kind"] == "praise") == (tone == "praise")
    }
    if not own:
        return None
    labels = {key: f"{point['label']} · {point['reviews']:,}" for key, point in own.items()}
    chosen = controls.choose_any(
        "Points",
        f"{tone}_point",
        labels,
        missing=None,
        naming=_none_made,
        widget=st.pills,
        label_visibility="collapsed",
    )
    return own.get(chosen)


def _none_made(point: str) -> str:
    return f"{POINTS[point].label} · 0" if point in POINTS else plain(point)


def _venues(theme: dict[Any, Any]) -> None:
    venues = session.ask(themes.theme_by_venue, theme["theme"]).dropna(subset="low")
    shown = min(VENUES, len(venues) // 2)
    if not shown or not 0 < theme["negative_share"] < 1:
        return
    venues = venues.assign(label=venues["venue_id"].map(session.ask(venue_labels)))
    ends = (
        (venues[::-1], venues["side"] > 0, "more", BAD),
        (venues, venues["side"] < 0, "less", GOOD),
    )
    for column, (ranked, stands_out, extreme, colour) in zip(st.columns(2), ends, strict=True):
        some, clear = ranked.head(shown), ranked.loc[stands_out].head(1).to_dict("records")
        title = f"is faulted {extreme} than average at {plain(clear[0]['label'])}" if clear else ""
        title = title or f"is nowhere clearly faulted {extreme} than average"
        caption = f"Complaints as a share of mentions, among {counted(len(venues), 'restaurant')}, with 95% ranges"
        fairness = "A restaurant with few mentions is pulled towards the average, which is the dotted line."
        with column, panel(f"{plain(theme['label'])} {title}", caption, help=fairness):
            figure = intervals(
                *(some[name] for name in ("label", "estimate", "low", "high")),
                number=".0%",
                colours=[colour if clearly else MUTED for clearly in stands_out[some.index]],
                reference=theme["negative_share"],
                notes=[counted(n, "mention") for n in some["reviews"]],
            )
            chart(figure, f"Where {theme['label']} is faulted {extreme}", key=f"faulted {extreme}")
            if clear:
                venue_link(clear[0]["venue_id"], "See this restaurant →")
