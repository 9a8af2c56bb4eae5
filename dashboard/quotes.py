"""Reviews on a page. Their text is escaped here and nowhere read as Markdown."""

from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import session, wording
from dashboard.charts.style import ACCENT, tone
from engine.insights.reviews import quoted

STYLE = Path(__file__).with_name("assets") / "quotes.css"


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
    marks = found if "start" in found else found.iloc[:0]
    st.html(
        "".join(
            _quote(review, marks[marks["row"] == review.row], None if whole else length)
            for review in reviews.itertuples()
        )
    )


def marked_text(text: str, marks: pd.DataFrame) -> None:
    """Show any text with the marks `start`, `stop` and, optionally, `sentiment`."""
    st.html(f'<p class="marked">{_marked(text, marks, 0, len(text))}</p>')


def _quote(review: Any, marks: pd.DataFrame, length: int | None) -> str:
    text = review.text if isinstance(review.text, str) else ""
    first, stop = (0, len(text)) if length is None else _excerpt(text, marks, length)
    body = ("… " if first else "") + _marked(text, marks, first, stop) + (" …" if stop < len(text) else "")
    if isinstance(review.headline, str):
        body = f"<b>{escape(review.headline)}</b>\n{body}"
    reply = (
        f'<p class="reply">Reply: {escape(review.reply)}</p>' if not length and isinstance(review.reply, str) else ""
    )
    facts = (wording.stars(review.rating), review.venue, wording.day(review.date, review.date_precision))
    return (
        f'<blockquote class="quote" style="--tone: {tone(review.rating, neutral=3)}">'
        f"<p>{body or '<i>A rating without words</i>'}</p>{reply}"
        f"<footer>{escape(' · '.join(filter(None, facts)))}</footer></blockquote>"
    )


def _excerpt(text: str, marks: pd.DataFrame, length: int) -> tuple[int, int]:
    """About `length` characters that hold the first mark, cut at spaces where there are any."""
    if len(text) <= length * 1.2:
        return 0, len(text)
    first = max(0, int(marks["start"].min()) - length // 3) if len(marks) else 0
    first = text.rfind(" ", max(0, first - 20), first) + 1 or first
    stop = min(len(text), first + length)
    return first, max(stop, text.find(" ", stop, stop + 20))


def _marked(text: str, marks: pd.DataFrame, first: int, stop: int) -> str:
    pieces, at = [], first
    for mark in sorted(marks.to_dict("records"), key=lambda mark: mark["start"]):
        begin, end = max(int(mark["start"]), at), min(int(mark["stop"]), stop)
        if begin < end:
            colour = tone(mark["sentiment"]) if "sentiment" in mark else ACCENT
            pieces += [escape(text[at:begin]), f'<mark style="--tone: {colour}">{escape(text[begin:end])}</mark>']
            at = end
    return "".join([*pieces, escape(text[at:stop])])
