"""Reviews on a page."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.widgets import corrections
from dashboard.widgets.pickers import several_venues
from dashboard.wording.quote_markup import each_quote, marked, marks_by_row, points_of
from engine.insights.reviews.search import quoted


def quotes(
    found: pd.DataFrame,
    *,
    whole: bool = False,
    length: int = 340,
    empty: str = "No review matches.",
    key: str | None = None,
    with_venue: bool = True,
) -> None:
    """Show the reviews in the column `row`, in that order.

    Optional columns `start` and `stop` mark characters of the text, or of the headline where `field` says so, in the
    colour of an optional `sentiment`; a review may have several marks, one per line of the frame.
    A review is cut to about `length` around its first mark unless `whole`.
    An optional `point` is named under the quote. With a `key`, unique on the page, an analyst can correct it there.
    """
    if found.empty:
        st.caption(empty)
        return
    reviews = to_quote(found, with_venue=with_venue)
    quoted_as = each_quote(reviews, found, None if whole else length)
    points = {row: points_of(marks) for row, marks in marks_by_row(found).items()} if key and session.can_edit() else {}
    if not (key and any(points.values())):
        st.html("".join(quoted_as.values()))
        return
    with st.container(gap=None):
        for row, quote in quoted_as.items():
            with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
                st.html(quote)
                if points[row]:
                    corrections.offer(row, points[row], key)


def to_quote(found: pd.DataFrame, *, with_venue: bool = True) -> pd.DataFrame:
    """The `quoted` reviews in the column `row`. An only restaurant is not named under each."""
    reviews = session.ask(quoted, tuple(dict.fromkeys(found["row"].tolist())))
    return reviews if with_venue and several_venues() else reviews.assign(venue="")


def marked_text(text: str, marks: pd.DataFrame) -> None:
    """Show any text with the marks `start`, `stop` and, optionally, `sentiment`."""
    st.html(f'<p class="marked">{marked(text, marks.to_dict("records"), 0, len(text))}</p>')
