"""Which personas a restaurant draws and disappoints, and whom one that has yet to open would draw."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts import personas as figures
from dashboard.charts.basic import intervals
from dashboard.charts.style import tone
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import chart, download, panel
from dashboard.widgets.pickers import why_no_venue
from dashboard.wording import counted, plain
from engine.insights.personas import audiences as insights
from engine.insights.personas.structure import guests_form_groups
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope

SHOWN = 10
CLEAR_LIFT = 1.3
COLUMNS = {"name": "Persona", "share": "Share of guests", "usual": "Share at all restaurants", "lift": "Times usual"}


def render() -> None:
    venues = session.ask(insights.catalogue)
    labels = venues["label"].to_dict()
    venue_id = controls.choose_subject("Restaurant", "venue", labels, missing=why_no_venue, width=480)
    label = labels[venue_id]
    reviews = venues.loc[venue_id, "reviews"]
    left, right = st.columns(2)
    with left:
        basis = f"From {counted(reviews, 'review')}" if reviews else "No reviews yet: from restaurants described alike"
        _audience(session.ask(insights.audience, venue_id), plain(label), basis, venue_id)
    with right:
        _verdicts(venue_id)
    _planned(venues)


def facts_form(venues: pd.DataFrame, key: str) -> tuple[int | None, str | None]:
    """Pickers for a price level and a place, each shown only if the restaurants differ in it."""
    prices, places = (sorted(venues[column].dropna().unique()) for column in ("price", "city"))
    price = place = None
    if len(prices) > 1:
        levels = [int(level) for level in prices]
        price = st.segmented_control("Price", levels, format_func=lambda level: "\\$" * level, key=f"{key} price")
    if len(places) > 1:
        place = st.selectbox("Place", places, index=None, placeholder="Anywhere", key=f"{key} place")
    return price, place


def _audience(table: pd.DataFrame, subject: str, basis: str, venue_id: str | None) -> None:
    seen = venue_id is not None and table["reviews"].any()
    verb, name = "draws" if seen else "would draw", "audience" if venue_id else "likely audience"
    clear = table["side"] > 0 if seen else pd.Series(session.ask(guests_form_groups), table.index)
    drawn = table.loc[(table["share"] - table["usual"]).where(clear, -1).idxmax()]
    title = f"{subject} {verb} “{plain(drawn['name'])}” {drawn['lift']:.1f} times as much as usual"
    with panel(
        title
        if clear.any() and drawn["lift"] >= CLEAR_LIFT
        else f"{subject} {verb} no persona clearly more than usual",
        f"{basis}. Grey is the persona's share at all restaurants.",
        help="With few reviews, the shares lean on restaurants of like cuisine, price, place, name and dishes.",
    ):
        figure = figures.audience(table.head(SHOWN))
        if venue_id:
            evidence.clickable(figure, "Share of the guests by persona", _reviews_by(table.head(SHOWN), venue_id))
        else:
            chart(figure, "Likely share of the guests by persona")
        download(table[list(COLUMNS)].rename(columns=COLUMNS), name)


def _verdicts(venue_id: str) -> None:
    table = session.ask(insights.verdicts, venue_id)
    if table.empty:
        with panel("Too few reviews to say whom it disappoints"):
            st.caption(f"It takes {insights.FEWEST_REVIEWS} reviews from one persona.")
        return
    unit = "stars" if session.ask(insights.judges_by_stars) else "points of sentiment"
    let_down = table[table["side"] < 0]
    if let_down.empty:
        title = "No persona is clearly disappointed"
    else:
        others = f", and {counted(len(let_down) - 1, 'other')}" if len(let_down) > 1 else ""
        title = f"It disappoints “{plain(let_down['name'].iloc[0])}”{others}"
    with panel(
        title,
        f"The {unit} that each persona gives here, less what it usually gives, with 95% ranges",
        help="A persona with few reviews here is pulled towards the restaurant's overall gap.",
    ):
        shown = pd.concat([table.head(SHOWN // 2), table[SHOWN // 2 :].tail(SHOWN // 2)])
        colours = [tone(side) for side in shown["side"]]
        figure = intervals(
            shown["name"], shown["estimate"], shown["low"], shown["high"],
            number="+.2f", colours=colours, reference=0, notes=[counted(n, "review") for n in shown["reviews"]],
        )  # fmt: skip
        evidence.clickable(figure, "Each persona's verdict against its usual one", _reviews_by(shown, venue_id))
        st.caption("Click a dot or a bar to read those reviews.")


def _reviews_by(personas: pd.DataFrame, venue_id: str) -> list[evidence.Evidence]:
    return [
        evidence.Evidence(row.name, Search(scope=Scope.of(venue_id), persona=row.persona))
        for row in personas.itertuples()
    ]


def _planned(venues: pd.DataFrame) -> None:
    left, right = st.columns(2)
    with left, panel("Whom would a new restaurant draw?", "Describe one that has no reviews"):
        text = st.text_area("Its menu or description", placeholder="Noodle bar with pho, bánh mì and iced coffee")
        cuisines = sorted(venues["cuisine"].dropna().unique())
        cuisine = st.selectbox("Cuisine", cuisines, index=None, placeholder="Any") if cuisines else None
        price, place = facts_form(venues, "planned")
    if text.strip() or cuisine or price or place:
        position = session.ask(insights.centre_of, place)
        table = insights.likely_audience(
            session.current().fitted_personas, text=text, cuisine=cuisine, price=price, **position
        )
        with right:
            _audience(table, "It", "Forecast from restaurants described alike", None)
