"""A list of picks on a page, each with its reason."""

from collections.abc import Collection, Iterator
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.views.explanations.links import why_link
from dashboard.wording import counted, plain
from engine.insights.recommenders.reasons import reasons
from engine.insights.restaurants.venues import venue_labels


def live_list(user_id: str | None, model: str | None, **options: Any) -> pd.DataFrame:
    """The guest's list from the serving model, with forecast `stars` if there are ratings.

    Not remembered between runs of the page, because a guest's feedback changes it.
    """
    analysis = session.current()
    picks, forecaster = analysis.recommend([user_id or ""], model=model, **options), analysis.serving.forecaster
    return picks.assign(stars=analysis.predict(picks, forecaster) if forecaster else None)


def show_picks(
    picks: pd.DataFrame,
    user_id: str | None,
    model: str,
    *,
    shared: Collection[str] = (),
    tested: bool = False,
    wished: bool = False,
) -> None:
    """`picks` has rank, venue_id and fallback; `hit` if tested, otherwise `stars` and `basis`. `shared` are in bold.

    A list is `wished` if it obeys the filters of `pick_wishes`.
    """
    if picks.empty:
        st.caption("No venue is left to recommend.")
        return
    why = session.ask(reasons, user_id, tuple(picks["venue_id"]), training_only=tested)
    rows = st.container(gap="xsmall")
    for pick in picks.itertuples():
        name = venue_name(pick.venue_id)
        line = " ".join([f"**{name}**" if pick.venue_id in shared else name, *_marks(pick, tested=tested)])
        reason = _reason(why.loc[pick.venue_id])
        with rows.container(horizontal=True, wrap=False, gap=None):
            st.markdown(f"{pick.rank}\\. {line}  \n:small[:gray[{reason}]]", width="stretch")
            if user_id and not pick.fallback:
                why_link(model, user_id, pick.venue_id, tested=tested, wished=wished)
    if picks["fallback"].any():
        st.caption("Where the model knows too little about the guest, popular venues fill the list.")
    elif not tested and (picks["basis"] == "one review").any():
        st.caption("This list rests on a single review.")


def venue_name(venue_id: str) -> str:
    """As Markdown."""
    return plain(session.ask(venue_labels).get(venue_id, venue_id))


def _marks(pick: Any, *, tested: bool) -> Iterator[str]:
    if tested and pick.hit:
        yield ":green-badge[:material/check: went and liked it]"
    if not tested and pd.notna(pick.stars):
        yield f":gray[{pick.stars:.1f}&nbsp;★]"
    if not tested and pick.basis == "unreviewed venue":
        yield ":gray-badge[no reviews yet]"
    if pick.fallback:
        yield ":gray-badge[popular]"


def _reason(link: pd.Series) -> str:
    if link["kind"] == "fans":
        return f"Liked in {counted(link['amount'], 'review')}"
    other = venue_name(link["other"])
    return {
        "chain": f"The same chain as {other}",
        "nearby": f"{max(link['amount'], 0.1):.1f} km from {other}",
        "guests": f"{link['amount']:,.0f} guests of {other} came too",
        "cuisine": f"The same cuisine as {other}",
    }[link["kind"]]
