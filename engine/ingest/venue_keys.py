"""Which venue each review belongs to."""

import re
from pathlib import PurePosixPath

import pandas as pd

from engine.errors import UserError
from engine.ingest.files.unpack import DATA_SUFFIXES
from engine.ingest.options import ReadOptions
from engine.ingest.roles.plan import Plan
from engine.ingest.values.strings import by_distinct, plain, replace
from engine.ingest.values.texts import clean_names

# The venue of reviews whose file, or row, names none.
UNNAMED = "Unnamed restaurant"


def comparable(names: pd.Series) -> pd.Series:
    """Names as they are compared: letter case, accents and the shapes of quotes and dashes make no difference."""
    return replace(replace(plain(names), "[’‘`´]", "'"), "[–—]", "-")


def names_venues(plan: Plan) -> bool:
    return "venue_id" in plan.roles or "venue_name" in plan.roles


def venue_ids(plan: Plan, options: ReadOptions) -> pd.Series:
    """Each row's venue: the file's own id, else its name, else what the options make of the file."""
    if not names_venues(plan):
        files = plan.layout.files
        names = pd.Series([_venue_of_file(file, options) for file in files.cat.categories], dtype="str")
        return names.iloc[files.cat.codes].set_axis(files.index)
    ids = clean_names(plan.cells("venue_id"))
    if "venue_name" in plan.roles and ids.isna().any():
        names = _one_spelling(clean_names(plan.cells("venue_name")))
        known = pd.DataFrame({"name": names, "id": ids}).dropna().drop_duplicates().drop_duplicates("name", keep=False)
        ids = ids.fillna(names.map(known.set_index("name")["id"]).astype("str")).fillna(names)
    return ids.fillna(options.venue_name or UNNAMED)


def _one_spelling(names: pd.Series) -> pd.Series:
    """Give "Café Rose" and "cafe rose" the spelling that is used most."""
    spellings = names.value_counts().index.to_series().astype("str")
    usual = spellings.groupby(comparable(spellings)).transform("first")
    return by_distinct(names, lambda distinct: distinct.map(usual).astype("str"))


def _venue_of_file(file: str, options: ReadOptions) -> str:
    path = PurePosixPath(file)
    if options.venue_from is None:
        return options.venue_name or UNNAMED
    if options.venue_from == "folder" and path.parent.name:
        path = path.parent
    name = path.stem if path.suffix.lower() in DATA_SUFFIXES else path.name
    # Next week's export of the same restaurant differs by its date or a copy number.
    return re.sub(r"[ _-]*(?:20\d\d[-_.]?\d\d[-_.]?\d\d[\d_-]*|\(\d+\))$", "", name) or name


def venue_id_of(venues: pd.DataFrame, wanted: str) -> str | None:
    """The id of the venue with this id or, failing that, this name."""
    if (venues["venue_id"] == wanted).any():
        return wanted
    namesakes = venues["venue_id"][venues["name"].str.casefold() == wanted.casefold()]
    if len(namesakes) > 1:
        raise UserError(f'Several restaurants are called "{wanted}". Give one of their ids: {", ".join(namesakes)}.')
    return next(iter(namesakes), None)


def resolve_merges(same_venues: dict[str, str], venues: pd.DataFrame) -> dict[str, str]:
    """From each merged venue's id to the id it ends up with. A target may lie outside `venues`."""
    merges: dict[str, str] = {}
    for wanted, target in same_venues.items():
        source = venue_id_of(venues, wanted)
        if source is None:
            raise UserError(f'There is no restaurant "{wanted}" to merge.')
        target = venue_id_of(venues, target) or target
        source, target = merges.get(source, source), merges.get(target, target)
        merges = {old: target if new == source else new for old, new in merges.items()} | {source: target}
    return {source: target for source, target in merges.items() if source != target}
