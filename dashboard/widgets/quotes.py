"""Reviews on a page."""

import pandas as pd
import streamlit as st

from dashboard import session
from dashboard.wording.quote_markup import marked, quotes_html
from engine.insights.reviews.search import quoted


def quotes(found: pd.DataFrame, *, whole: bool = False, length: int = 340, empty: str = "No review matches.") -> None:
    """Show the reviews in the column `row`, in that order.

    Optional columns `start` and `stop` mark characters, in the colour of an optional `sentiment`; a review may have
    several marks, one per line of the frame.
    A review is cut to about `length` around its first mark unless `whole`.
    """
    if found.empty:
        st.caption(empty)
        return
    reviews = session.ask(quoted, tuple(dict.fromkeys(found["row"].tolist())))
    st.html(quotes_html(reviews, found, None if whole else length))


def marked_text(text: str, marks: pd.DataFrame) -> None:
    """Show any text with the marks `start`, `stop` and, optionally, `sentiment`."""
    st.html(f'<p class="marked">{marked(text, marks, 0, len(text))}</p>')
