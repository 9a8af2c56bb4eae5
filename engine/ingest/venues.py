"""The venue table: facts from the review rows themselves, and from any table of venues that can be joined."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from engine.ingest.dataset import VENUE_TYPES, conform
from engine.ingest.reviews import other_columns, with_types
from engine.ingest.roles.catalogue import VENUE_ROLES
from engine.ingest.roles.plan import Plan
from engine.ingest.values.numbers import parse_degrees, parse_positions
from engine.ingest.values.prices import parse_prices
from engine.ingest.values.resource_names import location_in
from engine.ingest.values.strings import contains, plain, replace, trimmed
from engine.ingest.values.texts import clean_names
from engine.ingest.values.words import WORDS
from engine.ingest.venue_keys import UNNAMED, comparable

_RANK = r"^\d{1,5}\. "
_PARSERS: list[tuple[str, str, Callable[[pd.Series], pd.Series]]] = [
    ("venue_name", "name", clean_names),
    ("price", "price", parse_prices),
    ("city", "city", clean_names),
    ("latitude", "latitude", partial(parse_degrees, limit=90)),
    ("longitude", "longitude", partial(parse_degrees, limit=180)),
]


def facts_in_reviews(plan: Plan, ids: pd.Series) -> pd.DataFrame:
    """What the review rows say about their venues, indexed by venue id."""
    cells = pd.DataFrame({role: plan.cells(role) for role in VENUE_ROLES if role in plan.roles}, index=ids.index)
    cells = cells.drop(columns="venue_id", errors="ignore")
    if plan.branches.columns and "venue_id" not in plan.roles:
        cells["venue_name"] = ids  # with its branch
    return _facts(cells.groupby(ids, sort=False).first() if cells.shape[1] else pd.DataFrame(index=ids.unique()))


def facts_in_table(plan: Plan, reviewed: pd.DataFrame) -> pd.DataFrame:
    """A table of venues, indexed by the ids that the reviews use. Venues without reviews keep their own."""
    cells = plan.layout.cells
    rows, key = _join(plan, reviewed)
    own_ids = _as_keys(cells[key]).drop(rows.unique()).dropna().drop_duplicates() if key else pd.Series()
    rows = pd.concat([rows, pd.Series(own_ids.index, index=own_ids)]) if len(own_ids) else rows
    facts = _facts(pd.DataFrame({role: plan.cells(role) for role in plan.roles}, index=cells.index))
    return facts.join(other_columns(plan, VENUE_TYPES)).loc[rows].set_axis(rows.index)


def _join(plan: Plan, reviewed: pd.DataFrame) -> tuple[pd.Series, str | None]:
    """The table's row for each of the `reviewed` venues that it lists, and the column that matched.

    That is the column which matches most of their ids or, failing that, their names, whatever it is called.
    """
    cells, ids = plan.layout.cells, reviewed.index.to_series().astype("str")
    if [*ids] == [UNNAMED] and len(cells) == 1:
        return pd.Series(0, index=ids.index), None
    keys = [plan.roles[role] for role in ("venue_id", "venue_name") if role in plan.roles]
    keys += [column.name for column in plan.layout.sample if column.name not in keys and column.variety > 0.9]
    rows, matched = pd.Series(dtype="int64"), None
    for ours, loosely in ((ids, False), (ids, True), (reviewed["name"].dropna(), True)):
        for key in keys:
            found = _look_up(ours, _as_keys(cells[key]), loosely=loosely)
            if len(found) > len(rows):
                rows, matched = found, key
            if len(rows) == len(ids):
                return rows, matched
    return rows, matched


def _as_keys(cells: pd.Series) -> pd.Series:
    return clean_names(location_in(cells).fillna(cells))


def _look_up(ours: pd.Series, theirs: pd.Series, *, loosely: bool) -> pd.Series:
    """The row of `theirs` for each of `ours` that has one."""
    if loosely:
        ours, theirs = (replace(comparable(names), _RANK, "") for names in (ours, theirs))
    theirs = theirs.dropna().drop_duplicates()
    return ours.map(pd.Series(theirs.index, index=theirs)).dropna().astype("int64")


def combine(facts: list[pd.DataFrame], reviewed: pd.Index) -> pd.DataFrame:
    """A row for each venue, the `reviewed` ones first, with the first value that `facts` have for each column."""
    known = pd.concat(facts).groupby(level=0, sort=False).first()
    known = known.reindex(reviewed.append(known.index.difference(reviewed, sort=False)))
    venues = with_types(conform(known.rename_axis("venue_id").reset_index(), VENUE_TYPES), VENUE_TYPES)
    names = venues["name"].fillna(venues["venue_id"])
    return venues.assign(name=replace(names, _RANK, "") if contains(names, _RANK).mean() > 0.5 else names)


def merged(venues: pd.DataFrame, new_ids: dict[str, str]) -> pd.DataFrame:
    """One row per venue after some have taken `new_ids`. The venue that keeps its id has the first say."""
    in_order = venues.sort_values("venue_id", key=lambda ids: ids.isin(new_ids), kind="stable")
    renamed = in_order.assign(venue_id=in_order["venue_id"].replace(new_ids))
    return renamed.groupby("venue_id", sort=False, as_index=False).first()


def _facts(cells: pd.DataFrame) -> pd.DataFrame:
    """Venue columns from cells that are named by their roles."""
    facts = parse_positions(cells["position"]) if "position" in cells else pd.DataFrame(index=cells.index)
    for role, name, parse in _PARSERS:
        if role in cells:
            facts[name] = parse(cells[role])
    if labels := [_tags(cells[role]) for role in ("cuisine", "tags") if role in cells]:
        tags = pd.concat(labels)
        tags = tags[~pd.MultiIndex.from_arrays([tags.index, tags.str.lower()]).duplicated()]
        facts["tags"] = (tags + "|").groupby(level=0).sum().str.removesuffix("|")
    if "cuisine" in cells:
        specific = labels[0][~replace(plain(labels[0]), "_", " ").isin(WORDS["generic_tags"])]
        facts["cuisine"] = specific.groupby(level=0).first()
    facts = conform(facts, VENUE_TYPES).drop(columns="venue_id").set_axis(cells.index)
    nowhere = (facts["latitude"] == 0) & (facts["longitude"] == 0)
    facts.loc[nowhere, ["latitude", "longitude"]] = None
    return facts


def _tags(cells: pd.Series) -> pd.Series:
    """A row per tag, from "Thai, Vegan", "Thai|Vegan" or "['Thai', 'Vegan']"."""
    listed = replace(clean_names(cells).dropna(), r"""^\[['"]|['"]\]$""", "")
    return trimmed(listed.str.split(r"""['"], ?['"]|[|,;，、]""", regex=True).explode().astype("str")).dropna()
