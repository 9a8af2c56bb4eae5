"""An analyst's word on one review: it does not make this point, or it makes that one instead.

A correction names the review by its `row` and keeps the words that it was made on, so it outlasts the reader's
weights. If the guest rewrites the review, it holds only where those words still stand.
"""

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from engine.columns import FIELD, HEADLINE, ROW, TEXT
from engine.errors import UserError
from engine.reader.points import POINTS
from engine.source import Source

KIND = "review_point"

Line = dict[Any, Any]  # of the table `points`


class Correction(NamedTuple):
    row: int
    point: str
    instead: str | None
    quotes: list[list[str]]  # the field and words of each clause in which the point was found
    wording: int  # a checksum of the headline and text

    @property
    def key(self) -> str:
        return f"{self.row}:{self.point}"


def corrections(source: Source) -> list[Correction]:
    """Oldest first."""
    return [Correction(**stored) for stored in source.edits.get(KIND).values()]


def new_correction(source: Source, row: int, point: str, instead: str | None) -> Correction:
    """To be stored with `edits.set(KIND, correction.key, correction._asdict())`."""
    if instead is not None and (instead not in POINTS or instead == point):
        raise UserError("Choose another of the listed points.")
    found = source.query("FROM points WHERE row = $row AND point = $point ORDER BY start", row=row, point=point)
    if found.empty:
        raise UserError("That review is no longer counted for this point.")
    review = _reviews(source, [row])[row]
    quotes = [[line[FIELD], review[line[FIELD]][line["start"] : line["stop"]]] for line in found.to_dict("records")]
    return Correction(int(row), point, instead, quotes, _wording(review))


def corrected_points(source: Source, points: pd.DataFrame) -> list[Line]:
    """`points`, which are those of the corrected reviews, after the corrections."""
    made = corrections(source)
    rows = [correction.row for correction in made]
    reviews = _reviews(source, rows)
    sentences = _by_row(source.query("FROM sentences WHERE row IN (SELECT unnest($rows::INT[]))", rows=rows))
    lines = _by_row(points)
    for correction in made:
        if (row := correction.row) in reviews:
            lines[row] = _applied(correction, reviews[row], lines.get(row, []), sentences.get(row, []))
    return [line for own in lines.values() for line in own]


def _applied(correction: Correction, review: Mapping[str, str], lines: list[Line], sentences: list[Line]) -> list[Line]:
    quoted = [
        _line(sentence, start, start + len(words))
        for field, words in correction.quotes
        if (start := review[field].find(words)) >= 0
        for sentence in sentences
        if sentence[FIELD] == field and sentence["start"] <= start < sentence["stop"]
    ]
    unchanged, places = _wording(review) == correction.wording, {line["sentence"] for line in quoted}
    wrong = [line for line in lines if line["point"] == correction.point and (unchanged or line["sentence"] in places)]
    lines = [line for line in lines if line not in wrong]
    if correction.instead in POINTS:
        right = [line | {"point": correction.instead, "confidence": 1.0} for line in quoted]
        lines = list({(line["sentence"], line["point"]): line for line in (*lines, *right)}.values())
    return lines


def _line(sentence: Line, start: int, stop: int) -> Line:
    clause = {"start": start, "stop": stop, "cue_start": start, "cue_stop": stop}
    around = {"sentence_start": sentence["start"], "sentence_stop": sentence["stop"]}
    return {name: sentence[name] for name in (ROW, FIELD, "sentence")} | clause | around


def _reviews(source: Source, rows: list[int]) -> dict[Any, dict[Any, str]]:
    found = source.query(
        """
        SELECT row, coalesce(headline::VARCHAR, '') AS headline, coalesce(text::VARCHAR, '') AS text FROM reviews
        WHERE row IN (SELECT unnest($rows::INT[]))
        """,
        rows=rows,
    )
    return found.set_index(ROW).to_dict("index")


def _by_row(table: pd.DataFrame) -> dict[Any, list[Line]]:
    return {row: lines.to_dict("records") for row, lines in table.groupby(ROW)}


def _wording(review: Mapping[str, str]) -> int:
    return zlib.crc32(f"{review[HEADLINE]}\n{review[TEXT]}".encode())
