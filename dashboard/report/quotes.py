"""Users' text for paper, slides and e-mail: on one line, within a width, and without control characters."""

import re
from typing import NamedTuple

import pandas as pd
from rich.cells import cell_len, set_cell_size

from dashboard import wording
from dashboard.wording.reading import printable
from engine.columns import FIELD, HEADLINE, ROW, TEXT
from engine.insights.reviews.search import quoted
from engine.source import Source

_SENTENCE_END = re.compile(r"[.!?…]+\s+|[。！？\n]+")
_SPACES = re.compile(" +")


class Quote(NamedTuple):
    before: str
    marked: str
    after: str
    venue: str
    stars: str
    day: str

    def __str__(self) -> str:
        return f"“{self.before}{self.marked}{self.after}”"

    @property
    def facts(self) -> str:
        return ", ".join(filter(None, (self.stars, self.day)))


def line(text: object, width: int | None = None) -> str:
    """`width` counts a wide character, as Chinese has, twice."""
    whole = " ".join(printable(str(text)).split())
    if width is None or cell_len(whole) <= width:
        return whole
    cut = set_cell_size(whole, width - 1).rstrip()
    return (cut.rpartition(" ")[0] if " " in cut[-15:] and whole[len(cut)] != " " else cut).rstrip(".,;:") + "…"


def quotes(source: Source, marks: pd.DataFrame, width: int) -> list[Quote]:
    """For each review, the sentence of its first mark. One without a mark is quoted from its start."""
    firsts = marks.drop_duplicates(ROW).reindex(columns=[ROW, FIELD, "start", "stop"])
    if firsts.empty:
        return []
    firsts = firsts.astype({FIELD: object}).fillna({FIELD: TEXT, "start": 0, "stop": 0})
    found = []
    for mark, review in zip(firsts.itertuples(), quoted(source, firsts[ROW].tolist()).itertuples(), strict=True):
        text = review.headline if mark.field == HEADLINE or pd.isna(review.text) else review.text
        parts = excerpt("" if pd.isna(text) else text, int(mark.start), int(mark.stop), width)
        found.append(
            Quote(
                *parts,
                line(review.venue, 30),
                wording.stars(review.rating),
                wording.day(review.date, review.date_precision),
            )
        )
    return found


def excerpt(text: str, start: int, stop: int, width: int) -> tuple[str, str, str]:
    """The words before, in and after a span: its sentence, cut to `width` at the span's expense last."""
    if start == stop:
        return "", "", line(text, width)
    first = max((end.end() for end in _SENTENCE_END.finditer(text, 0, start)), default=0)
    last = end.end() if (end := _SENTENCE_END.search(text, stop - 1)) else len(text)
    before, marked, after = (
        _SPACES.sub(" ", printable(part)) for part in (text[first:start], text[start:stop], text[stop:last])
    )
    before, after, room = before.lstrip(), after.rstrip(), width - cell_len(marked)
    if room < 2:
        return "…" * bool(before), line(marked, width - 2), "…" * (bool(after) and cell_len(marked) <= width - 2)
    before = _shortened(before[::-1], max(room // 2, room - cell_len(after)))[::-1]
    return before, marked, _shortened(after, room - cell_len(before))


def _shortened(text: str, width: int) -> str:
    """It keeps the space at its start."""
    if cell_len(text) <= width:
        return text
    return "…" if width < 8 else " " * text.startswith(" ") + line(text, width - 1)
