"""Blanking people's names in what was written. Every text keeps its length, so that marks stay in place."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from engine.analysis.filters import EVERYTHING
from engine.analysis.tables import Tables
from engine.columns import HEADLINE, REPLY, ROW, TEXT
from engine.mask import BLANK, WORD

FIELDS = (TEXT, HEADLINE, REPLY)

Span = tuple[int, int]

_MARKED_SHARE = 1 / 3  # of a word's uses that the reader marked as staff, from which all its uses are blanked
_SAMPLE = 20_000  # texts in which to learn which names are also ordinary words
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
# An id such as "x4We9_it2" holds short words by chance.
_CODE, _SHORTEST_IN_A_CODE = re.compile(r"\d[a-zA-Z_-]+\d"), 4
_WRITTEN = f"lower(concat_ws(' ', {', '.join(FIELDS)}))"
_USES = rf"""
    SELECT row, word FROM (SELECT row, unnest(regexp_extract_all({_WRITTEN}, '\pL+')) AS word FROM reviews)
    WHERE word IN (SELECT unnest($words::VARCHAR[]))
"""
_SUSPECTS = rf"""
    SELECT row, author, {", ".join(FIELDS)}
    FROM (SELECT *, coalesce(user_name, user_id, '') AS author, {_WRITTEN} AS written FROM reviews)
    WHERE row IN (SELECT unnest($rows::INT[])) OR contains(written, '@') OR len(list_filter(
        regexp_extract_all(lower(author), '\pL\pL+'), lambda word: contains(written, word)
    )) > 0
"""


class Redaction(NamedTuple):
    texts: pd.DataFrame  # `row` and FIELDS of the reviews that name someone
    staff: frozenset[str]  # the words of their names, in lower case


@lru_cache(maxsize=4)
def redaction(reviews: Path, staff_mentions: Path | None) -> Redaction:
    """Blanks each review's own author, e-mail addresses and, given their table, staff."""
    tables = Tables({"reviews": reviews} | ({"staff_mentions": staff_mentions} if staff_mentions else {}), EVERYTHING)
    marks: dict[tuple[int, str], list[Span]] = defaultdict(list)
    staff: frozenset[str] = frozenset()
    rows: set[int] = set()
    if staff_mentions:
        mentions = tables.query("SELECT row, field, start, stop, name FROM staff_mentions")
        for row, field, start, stop, _ in mentions.itertuples(index=False):
            marks[row, field].append((start, stop))
        marked = Counter(word for name in mentions["name"] for word in WORD.findall(name.lower()) if len(word) > 1)
        uses = tables.query(_USES, words=list(marked))
        used = Counter(uses["word"])
        staff = frozenset(word for word, count in marked.items() if count >= _MARKED_SHARE * used[word])
        rows = {*mentions[ROW].tolist(), *uses[ROW][uses["word"].isin(staff)].tolist()}

    ordinary, changed = _ordinary_words(tables), []
    for row, author, *texts in tables.query(_SUSPECTS, rows=list(rows)).itertuples(index=False):
        blanked = [
            _blanked(text, [*marks.get((row, field), ()), *named(text, author, staff, ordinary)])
            if isinstance(text, str)
            else text
            for field, text in zip(FIELDS, texts, strict=True)
        ]
        if blanked != texts:
            changed.append((row, *blanked))
    types = {ROW: "int32"} | dict.fromkeys(FIELDS, "str")
    return Redaction(pd.DataFrame(changed, columns=list(types)).astype(types), staff)


def named(text: str, author: str, staff: Collection[str], ordinary: Collection[str]) -> Iterator[Span]:
    """Where the text holds a person's name. One that is an `ordinary` word, as Will is, counts only with a capital."""
    shortest = _SHORTEST_IN_A_CODE if _CODE.search(author) else 2
    own = {word for word in WORD.findall(author.lower()) if len(word) >= shortest}
    for match in WORD.finditer(text):
        word = match[0].lower()
        if word in staff or (word in own and not (word in ordinary and match[0].islower())):
            yield match.span()
    for word in own:
        if word == word.upper():  # a script without capitals may have no spaces, or add endings to a name
            yield from (match.span() for match in re.finditer(re.escape(word), text))
    yield from (match.span() for match in _EMAIL.finditer(text))


def _blanked(text: str, spans: list[Span]) -> str:
    for start, stop in spans:
        text = text[:start] + BLANK * len(text[start:stop]) + text[stop:]
    return text


def _ordinary_words(tables: Tables) -> set[str]:
    """The words that several reviews use, mostly in lower case."""
    sql = rf"""
        SELECT lower(word) AS word FROM (
            SELECT row, unnest(regexp_extract_all(text, '\pL+')) AS word FROM (FROM reviews LIMIT {_SAMPLE})
        ) GROUP BY 1 HAVING count(DISTINCT row) >= 3 AND avg((word = lower(word))::INT) > 0.5
    """
    return set(tables.query(sql)["word"])
