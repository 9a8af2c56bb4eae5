"""What each of the analyst's own restaurants should fix first."""

import streamlit as st

from dashboard import session
from dashboard.widgets.elements import panel
from dashboard.widgets.pickers import label_of, venue_link
from dashboard.wording import plain
from engine.insights.problems.ranking import firsts
from engine.insights.scope import Scope

SHOWN = 12


def fix_first(scope: Scope) -> None:
    table = session.ask(firsts, scope).dropna(subset="problem")
    if table.empty:
        return
    table = table.assign(share=table["problem_reviews"] / table["read"]).sort_values("share", ascending=False)
    most = f"The {SHOWN} where most guests raise it; “All restaurants” has the rest" if len(table) > SHOWN else ""
    with panel("What each of yours should fix first", most), st.grid(3, min_column_width=240):
        for place, (venue_id, first) in enumerate(table.head(SHOWN).iterrows()):
            with st.container(gap=None, key=f"own-{place}"):
                venue_link(str(venue_id), f":violet[{plain(label_of(str(venue_id)))} →]")
                st.markdown(f"**{first['problem_label']}**")
                dates = Scope(period=first["period"]).dates
                st.caption(f"{first['problem_reviews']:,.0f} of {first['read']:,} reviews, {dates}")
                if then := "; ".join(first[["second", "third"]].dropna()):
                    st.caption(f"Then: {then.lower()}")
