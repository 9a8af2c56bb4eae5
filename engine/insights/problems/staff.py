"""The staff whom guests name. For a viewer with whom names are not shared, there are none."""

import re

import pandas as pd

from engine.insights.scope import Scope
from engine.source import Source
from engine.text.lang import without_accents

FEWEST_REVIEWS = 2
PLAIN_OPINION = 0.3  # of 1
_CANDIDATES = 8
_TITLES = {"mr", "mrs", "ms", "miss", "chef", "m", "mme", "monsieur", "madame", "herr", "frau", "mas", "mbak", "kak"}
_BEFORE_A_PLACE = r"\b(Port|Fort|Lake|Mount|Sainte?|St\.?|San|Santa|[Rr]ue)[ -]$"
_SAME_SOUND = {r"ph": "f", r"ch(?=[lr])|c(?=[aoulrkc])": "k", r"y": "i", r"(?<=[aeiou])h$": "", r"(.)\1": r"\1"}


def staff(source: Source, scope: Scope) -> pd.DataFrame:
    """A row per person and restaurant, the most named first.

    Columns: `venue_id`; `name`, as it is most often spelled, and the other `spellings`; the `reviews` that name them,
    of which so many `praised` and `faulted` them; `last_seen` and its `last_precision`; and the reviews' `rows`,
    `praised_rows` and `faulted_rows`. Guests spell by ear, so "Sofia" and "Sophia" are one person, as are namesakes.
    """
    columns = ["venue_id", "name", "spellings", "reviews", "praised", "faulted", "last_seen", "last_precision"]
    columns += ["rows", "praised_rows", "faulted_rows"]
    named = mentions(source, scope)
    people = []
    for (venue_id, _), own in named[named.duplicated(["venue_id", "person"], keep=False)].groupby(
        ["venue_id", "person"]
    ):
        rows = [
            tuple(dict.fromkeys(some["row"].tolist()))
            for some in (own, own[own["sentiment"] > 0], own[own["sentiment"] < 0])
        ]
        if len(rows[0]) >= FEWEST_REVIEWS and (rows[1] or rows[2]):
            name, *spellings = own["name"].value_counts().index
            latest = own["date"].iloc[0], own["date_precision"].iloc[0]
            people.append((venue_id, name, tuple(spellings), *map(len, rows), *latest, *rows))
    table = pd.DataFrame(people, columns=columns)
    return table.sort_values(["reviews", "last_seen"], ascending=False, kind="stable", ignore_index=True)


def mentions(source: Source, scope: Scope) -> pd.DataFrame:
    """Marks on every name, the newest first, with `venue_id`, the first `name`, and a key for the `person`.

    The restaurant's own name is nobody's, nor is the second word of a place's.
    """
    if not source.has("staff_mentions"):
        columns = ["row", "field", "start", "stop", "name", "sentiment", "venue_id", "date", "date_precision", "person"]
        return pd.DataFrame(columns=columns)
    found = scope.query(
        source,
        """
        SELECT row, field, start, stop, name, if(abs(sentiment) >= $plain, sentiment, 0) AS sentiment, venue_id, date,
            date_precision
        FROM staff_mentions JOIN (SELECT row, venue_id, date, date_precision, text FROM kept) USING (row)
        JOIN (SELECT venue_id, name AS venue FROM venues) USING (venue_id)
        WHERE (field != 'text' OR NOT regexp_matches(right(left(text, start), 12), $place))
            AND NOT coalesce(list_contains(regexp_extract_all(lower(venue), '\\pL+'), lower(name)), false)
        ORDER BY date DESC NULLS LAST, row, field, start
        """,
        plain=PLAIN_OPINION,
        place=_BEFORE_A_PLACE,
    )
    names = found["name"].map({name: first_name(name) for name in found["name"].unique()}).astype("str")
    found = found.assign(name=names, person=names.map({name: by_sound(name) for name in names.unique()}))
    return found[names.str.len() > 1]


def staff_quote(source: Source, scope: Scope, name: str, tone: int) -> pd.DataFrame:
    """A mark on the name in the sentence that most plainly praises (1) or faults (-1) that person, among the newest."""
    named = mentions(source, scope)
    named = named[(named["person"] == by_sound(name)) & (tone * named["sentiment"] > 0)].head(_CANDIDATES)
    around = source.query(
        """
        SELECT row, field, start AS sentence_start, stop AS sentence_stop, sentiment AS verdict FROM sentences
        WHERE row IN (SELECT unnest($rows::INT[])) AND row BETWEEN $first AND $last
        """,
        rows=named["row"].tolist(),
        first=min(named["row"].tolist(), default=0),
        last=max(named["row"].tolist(), default=0),
    )
    marks = named.merge(around, on=["row", "field"]).query("sentence_start <= start < sentence_stop")
    readable = (marks["sentence_stop"] - marks["sentence_start"]).between(30, 180)
    marks = marks.assign(readable=readable, plain=tone * marks["verdict"]).query("plain > 0")
    return marks.sort_values(["readable", "plain"], ascending=False, kind="stable").head(1)


def first_name(name: str) -> str:
    """Without a title, a surname or a possessive."""
    words = [word for word in re.sub(r"['’]s$", "", name).split() if word.strip(".").lower() not in _TITLES]
    name = words[0] if words else ""
    return name if len(name) <= 2 and name.isupper() else name.title()  # "DJ"


def by_sound(name: str) -> str:
    """What the spellings of one name share."""
    key = without_accents(name.casefold())
    for pattern, sound in _SAME_SOUND.items():
        key = re.sub(pattern, sound, key)
    return key
