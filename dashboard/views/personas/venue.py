"""Which personas a restaurant draws and disappoints."""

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
from engine.insights.reviews.search import Search
from engine.insights.scope import Scope

SHOWN = 8
COLUMNS = {"name": "Persona", "share": "Share of reviews", "usual": "Share at all restaurants", "lift": "Times usual"}


def render() -> None:
    venues = session.ask(insights.catalogue)
    labels = (venues[venues["reviews"] > 0] if session.current().only else venues)["label"].to_dict()
    venue_id = controls.choose_subject("Restaurant", "venue", labels, missing=why_no_venue, width=480)
    st.caption("Told from its guests who also reviewed other places, each in the persona that those places give them.")
    with st.grid(2, min_column_width=420):
        _audience(venue_id)
        _verdicts(venue_id)


def _audience(venue_id: str) -> None:
    table = session.ask(insights.audience, venue_id)
    if table.empty:
        st.caption("None of these reviews is by such a guest.")
        return
    reviews, drawn = table["reviews"].sum(), table[table["side"] > 0]
    title, basis = "It draws no persona clearly more than usual", f"Who wrote {counted(reviews, 'such review')}"
    if not reviews:
        title = f"Its likeliest guests are “{plain(table['name'][0])}”"
        basis = "It has no such guest yet, so this is a forecast that leans on restaurants near and alike"
    among = "at the restaurants that the filters leave" if session.current().only else "at all restaurants"
    for most in drawn.head(1).itertuples():
        title = f"It draws “{plain(most.name)}”: {most.share:.0%} of them, against {most.usual:.0%} as a rule"
    with panel(title, f"{basis}. Grey is the persona's share {among}."):
        shown, alt = table[table["share"] >= 0.005].head(SHOWN), "Share of the reviews by persona"
        if reviews:
            evidence.clickable(figures.audience(shown), alt, _reviews_by(shown, venue_id))
        else:
            chart(figures.audience(shown), alt)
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
        evidence.Evidence(row.name, Search(scope=Scope.of(venue_id), rows=row.rows)) for row in personas.itertuples()
    ]
