"""Which themes guests praise and fault, with their words."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts.basic import bars, intervals
from dashboard.charts.sentiment import praise_and_complaints
from dashboard.charts.style import BAD, GOOD
from dashboard.widgets import controls
from dashboard.widgets.elements import chart, download, panel
from dashboard.widgets.pickers import pick_any_venue, venue_link
from dashboard.widgets.quotes import quotes
from dashboard.wording import counted, plain
from engine.insights.restaurants.ratings import totals
from engine.insights.restaurants.venues import venue_labels
from engine.insights.scope import Scope
from engine.insights.sentiment import themes
from engine.insights.sentiment.priorities import costly_themes

COUNTING = (
    "Each clause is tagged with themes by its words, and judged on its own: “great ribs but slow service” praises "
    "the food and faults the service. A review counts once per theme. The tagging misses or misreads some clauses, "
    "so read the quotes."
)
QUOTES, VENUES = 4, 6
FEW_REVIEWS = 10
_DOWNLOAD = {
    "label": "Theme",
    "reviews": "Reviews that mention it",
    "praised": "Praise it",
    "faulted": "Fault it",
    "sentiment": "Mean sentiment",
    "rating_praised": "Stars when praised",
    "rating_faulted": "Stars when faulted",
}


def render() -> None:
    venue_id = pick_any_venue(width=420) if len(session.ask(venue_labels)) > 1 else None
    scope = Scope.of(venue_id)
    summary, dates = session.ask(themes.theme_summary, scope), session.ask(totals, scope).dates or scope.dates
    if summary.empty:
        st.info("None of these reviews mentions a theme. You can add your own under “Edit the themes”.")
        return
    faulted = summary[summary["faulted"] >= FEW_REVIEWS].dropna(subset="rating_faulted").sort_values("rating_faulted")
    columns = st.columns([3, 2] if len(faulted) > 1 else 1)
    with columns[0], panel(headline(summary), f"Reviews that praise or fault each theme, {dates}", help=COUNTING):
        chart(praise_and_complaints(summary), "Reviews that praise and that fault each theme")
        download(summary[list(_DOWNLOAD)].rename(columns=_DOWNLOAD).assign(Dates=str(dates)), "Themes")
    if len(faulted) > 1:
        with columns[1]:
            _stars_when_faulted(faulted)

    labels = summary.set_index("theme")["label"].to_dict()
    most_faulted = summary["theme"].iloc[int(summary["faulted"].argmax())]
    chosen = controls.choose("Read what guests say about", "theme", labels, default=most_faulted, widget=st.pills)
    theme = summary[summary["theme"] == chosen].to_dict("records")[0]
    _quotes(theme, scope)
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


def _stars_when_faulted(faulted: pd.DataFrame) -> None:
    worst = faulted.iloc[0]
    title = f"{plain(worst['label'])} complaints come with the fewest stars"
    if worst["theme"] not in session.ask(costly_themes):
        title = "The stars that come with complaints"
    with panel(title, f"Mean stars of the reviews that fault a theme, where {FEW_REVIEWS} or more do"):
        notes = [counted(n, "review") for n in faulted["faulted"]]
        figure = bars(faulted["label"], faulted["rating_faulted"], number=".1f", notes=notes)
        chart(figure, "The mean stars of the reviews that fault each theme")


def _quotes(theme: dict[Any, Any], scope: Scope) -> None:
    sides: tuple[tuple[themes.Tone, str, str], ...] = (
        ("complaint", "faulted", "fault"),
        ("praise", "praised", "praise"),
    )
    for column, (tone, side, verb) in zip(st.columns(2), sides, strict=True):
        n, rating = theme[side], theme[f"rating_{side}"]
        title = f"{plain(theme['label'])}: {counted(n, 'review')} {verb}{'s' if n == 1 else ''} it"
        stars = f", averaging {rating:.1f} stars" if pd.notna(rating) else ""
        with column, panel(title, f"{n / theme['reviews']:.0%} of the {theme['reviews']:,} that mention it{stars}"):
            listing = st.container()
            skip = controls.page_start(n, QUOTES, tone)
            found = session.ask(themes.theme_quotes, theme["theme"], scope, tone=tone, limit=QUOTES, skip=skip)
            with listing:
                quotes(found, empty="None.")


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
                colours=colour,
                reference=theme["negative_share"],
                notes=[counted(n, "mention") for n in some["reviews"]],
            )
            chart(figure, f"Where {theme['label']} is faulted {extreme}", key=f"faulted {extreme}")
            if clear:
                venue_link(clear[0]["venue_id"], "See this restaurant →")
