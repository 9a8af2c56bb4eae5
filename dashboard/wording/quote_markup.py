"""Reviews as HTML, for pages and the report. Their text is escaped here and nowhere read as Markdown."""

from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from dashboard import wording
from dashboard.charts.style import ACCENT, tone
from engine.columns import FIELD, HEADLINE
from engine.reader.points import POINTS

Marks = list[dict[Any, Any]]  # the lines of a frame of marks, which pandas is slow to take apart

STYLE = Path(__file__).parents[1] / "assets" / "quotes.css"
SENTENCE = 1  # as a length: only the sentence of the first mark, which has `sentence_start` and `sentence_stop`
_LONGEST_SENTENCE = 240


def each_quote(reviews: pd.DataFrame, marks: pd.DataFrame, length: int | None) -> dict[int, str]:
    """By row: the HTML of `quoted` reviews, cut to about `length` characters; with None, whole and with replies."""
    by_row = marks_by_row(marks) if "start" in marks else {}
    return {review.row: _quote(review, by_row.get(review.row, []), length) for review in reviews.itertuples()}


def marks_by_row(marks: pd.DataFrame) -> dict[int, Marks]:
    by_row: dict[int, Marks] = {}
    for mark in marks.to_dict("records"):
        by_row.setdefault(mark["row"], []).append(mark)
    return by_row


def points_of(marks: Marks) -> list[str]:
    return [point for point in dict.fromkeys(mark.get("point", "") for mark in marks) if point in POINTS]


def _quote(review: Any, marks: Marks, length: int | None) -> str:
    if length == SENTENCE:
        return _blockquote(review, _sentence(review, marks))
    labels = ", ".join(POINTS[point].label for point in points_of(marks))
    headline_marks = [mark for mark in marks if mark.get(FIELD) == HEADLINE]
    marks = [mark for mark in marks if mark.get(FIELD) != HEADLINE]
    text = review.text if isinstance(review.text, str) else ""
    first, stop = (0, len(text)) if length is None else _excerpt(text, marks, length)
    body = _cut(text, marks, first, stop)
    if isinstance(review.headline, str):
        body = f"<b>{marked(review.headline, headline_marks, 0, len(review.headline))}</b>\n{body}"
    reply = (
        f'<p class="reply">Reply: {escape(review.reply)}</p>' if not length and isinstance(review.reply, str) else ""
    )
    return _blockquote(review, body, reply, labels)


def _sentence(review: Any, marks: Marks) -> str:
    mark = marks[0]
    first, stop = int(mark["sentence_start"]), int(mark["sentence_stop"])
    text = (review.headline if mark[FIELD] == HEADLINE else review.text)[first:stop]
    own = [{"start": mark["start"] - first, "stop": mark["stop"] - first, "sentiment": mark["sentiment"]}]
    return _cut(text, own, *_excerpt(text, own, _LONGEST_SENTENCE))


def _cut(text: str, marks: Marks, first: int, stop: int) -> str:
    return ("… " if first else "") + marked(text, marks, first, stop) + (" …" if stop < len(text) else "")


def _blockquote(review: Any, body: str, reply: str = "", labels: str = "") -> str:
    facts = (wording.stars(review.rating), review.venue, wording.day(review.date, review.date_precision), labels)
    return (
        f'<blockquote class="quote" style="--tone: {tone(review.rating, neutral=3)}">'
        f"<p>{body or '<i>A rating without words</i>'}</p>{reply}"
        f"<footer>{escape(' · '.join(filter(None, facts)))}</footer></blockquote>"
    )


def _excerpt(text: str, marks: Marks, length: int) -> tuple[int, int]:
    """About `length` characters that hold the mark listed first, cut at spaces where there are any."""
    if len(text) <= length * 1.2:
        return 0, len(text)
    first = max(0, int(marks[0]["start"]) - length // 3) if len(marks) else 0
    first = 0 if first < 20 else text.rfind(" ", first - 20, first) + 1 or first
    stop = first + length
    return first, len(text) if stop + 20 >= len(text) else max(stop, text.find(" ", stop, stop + 20))


def marked(text: str, marks: Marks, first: int, stop: int) -> str:
    pieces, at = [], first
    for mark in sorted(marks, key=lambda mark: mark["start"]):
        begin, end = max(int(mark["start"]), at), min(int(mark["stop"]), stop)
        if begin < end:
            colour = tone(mark["sentiment"]) if "sentiment" in mark else ACCENT
            pieces += [escape(text[at:begin]), f'<mark style="--tone: {colour}">{escape(text[begin:end])}</mark>']
            at = end
    return "".join([*pieces, escape(text[at:stop])])
