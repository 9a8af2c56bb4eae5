"""Which personas a restaurant draws and disappoints."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.charts import personas as figures
from dashboard.charts.basic import intervals
from dashboard.charts.style import tone
from dashboard.widgets import controls, evidence
from dashboard.widgets.elements import download, panel
from dashboard.widgets.pickers import why_no_venue
from dashboard.wording import counted, plain
from engine.insights.personas import audiences as insights
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope

SHOWN = 8
COLUMNS = {"name": "Persona", "share": "Share of reviews", "usual": "Share at all restaurants", "lift": "Times usual"}


def render() -> None:
    venues = session.ask(insights.catalogue)
    labels = (venues[venues["reviews"] > 0] if session.current().only else venues)["label"].to_dict()
    venue_id = controls.choose_subject("Restaurant", "venue", labels, missing=why_no_venue, width=480)
    with st.grid(2, min_column_width=420):
        _audience(venue_id)
        _verdicts(venue_id)


def _audience(venue_id: str) -> None:
    table = session.ask(insights.audience, venue_id)
    reviews, regulars, drawn = table["reviews"].sum(), table["regulars"].sum(), table[table["side"] > 0]
    if not reviews:
        title = f"Its likeliest guests are “{plain(table['name'][0])}”" if len(table) else "Its guests are not known"
        basis, proof = "No reviews yet: a forecast from restaurants that are near and alike", ""
    else:
        title, basis = "It draws no persona clearly more than usual", f"Who wrote its {counted(reviews, 'review')}"
        proof = f"The test takes guests who also reviewed other places, and it has {regulars:,}."
        table = table[table["reviews"] > 0]
    for most in drawn.head(1).itertuples():
        title = f"It draws “{plain(most.name)}”"
        proof = (
            f"{regulars:,} of its guests also reviewed other places. By those alone, {most.regular_share:.0%} of them "
            f"are in this persona, against {most.regular_usual:.0%} at all restaurants."
        )
    with panel(title, f"{basis}. Grey is the persona's share at all restaurants."):
        if len(shown := table.head(SHOWN)):
            evidence.clickable(figures.audience(shown), "Share of the reviews by persona", _reviews_by(shown, venue_id))
        st.caption(proof)
        download(table[list(COLUMNS)].rename(columns=COLUMNS), "audience")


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
