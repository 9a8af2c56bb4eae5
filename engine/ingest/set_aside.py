"""Rows that are no reviews, and the table that accounts for them."""

import json

import pandas as pd

from engine.ingest import limits
from engine.ingest.dataset import SET_ASIDE_TYPES, conform
from engine.ingest.layouts import Layout
from engine.ingest.roles.plan import Plan
from engine.ingest.values.strings import contains, plain
from engine.ingest.values.words import WORDS

DUPLICATE = "Duplicate"
_EDGE_ROWS = 3


def reasons_to_set_aside(plan: Plan, reviews: pd.DataFrame) -> pd.Series:
    """Why each row of a layout is not kept; null for those that are."""
    reasons = pd.Series(index=reviews.index, dtype="str")
    too_long = reviews["text"].str.len() > limits.REVIEW_CHARACTERS
    for rows, reason in (
        (reviews["rating"].isna() & reviews["text"].isna(), "No rating and no text"),
        (too_long, f"Text longer than {limits.REVIEW_CHARACTERS:,} characters"),
        (_header_rows(plan, reviews), "Part of a header"),
        (_total_rows(plan, reviews), "A row of totals"),
    ):
        if rows.any():
            reasons = reasons.mask(rows, reason)
    return reasons


def _edge_rows(layout: Layout, count: int) -> pd.Index:
    """The first rows of each file or, if `count` is negative, the last."""
    codes = layout.files.cat.codes
    return layout.files.index[codes != codes.shift(count)]


def _header_rows(plan: Plan, reviews: pd.DataFrame) -> pd.Series:
    """The header again, where files were pasted together, or more rows of it, as survey tools write."""
    roles = [role for role in plan.roles if role in ("rating", "text")] or [*plan.roles]
    again = plan.cells(roles[0]) == plan.roles[roles[0]]
    for role in roles[1:] if again.any() else []:
        again &= plan.cells(role) == plan.roles[role]
    top = _edge_rows(plan.layout, _EDGE_ROWS - 1)
    rating, date, text = (plan.cells(role)[top] for role in ("rating", "date", "text"))
    only_words = rating.notna() & reviews["rating"][top].isna() & contains(date, r"^\D+$") & reviews["date"][top].isna()
    from_survey = text.str.lower().str.startswith(tuple(WORDS["header_rows"]))
    return again | (only_words | from_survey).reindex(reviews.index, fill_value=False)


def _total_rows(plan: Plan, reviews: pd.DataFrame) -> pd.Series:
    last = plan.layout.cells.loc[_edge_rows(plan.layout, -_EDGE_ROWS)]
    first_cell = pd.Series([row.dropna().iloc[0] for _, row in last.iterrows()], index=last.index, dtype="str")
    text = reviews.loc[last.index, "text"]
    totals = plain(first_cell).str.rstrip(": ").isin(WORDS["totals"]) & reviews.loc[last.index, "date"].isna()
    # A lone "Average" beside a whole rating is a guest's verdict.
    is_verdict = (text == first_cell) & (first_cell.str.lower() == "average") & ~(reviews["rating"][last.index] % 1 > 0)
    return (totals & (text.isna() | (text == first_cell)) & ~is_verdict).reindex(reviews.index, fill_value=False)


def account_for(layout: Layout, reasons: pd.Series) -> pd.DataFrame:
    """The `set_aside` table for the rows of a layout that have a reason, and for its broken rows."""
    rows = reasons.dropna().index
    listed = {"file": layout.files[rows].astype("str"), "line": layout.lines[rows], "reason": reasons[rows]}
    whole = pd.DataFrame(listed).assign(values=as_json(layout.cells.loc[rows]))
    broken = pd.DataFrame(
        [
            (file, row.line, row.reason, json.dumps({"row": row.content}, ensure_ascii=False))
            for file, row in layout.broken
        ],
        columns=[*SET_ASIDE_TYPES],
    )
    both = pd.concat([conform(whole, SET_ASIDE_TYPES), conform(broken, SET_ASIDE_TYPES)])
    return both.sort_values(["file", "line"], ignore_index=True)


def as_json(rows: pd.DataFrame) -> list[str]:
    lines = rows.to_json(orient="records", lines=True, force_ascii=False, date_format="iso")
    return lines.split("\n")[: len(rows)]


def spread_values(set_aside: pd.DataFrame) -> pd.DataFrame:
    """The rows set aside with a column for each of their cells, to show or download."""
    cells = pd.DataFrame([json.loads(values) for values in set_aside["values"]], index=set_aside.index)
    front = set_aside[["reason", "file", "line"]].rename(columns=str.capitalize)
    clashing = {name: f"{name} (in the file)" for name in front.columns}
    return front.join(cells.dropna(axis=1, how="all").astype("str").rename(columns=clashing))
