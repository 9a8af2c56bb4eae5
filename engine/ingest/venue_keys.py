"""Which venue each review belongs to."""

import re
from collections import Counter
from pathlib import PurePosixPath

import pandas as pd

from engine.errors import UserError
from engine.ingest.files.unpack import DATA_SUFFIXES
from engine.ingest.options import ReadOptions
from engine.ingest.questions import Question
from engine.ingest.roles.plan import Plan
from engine.ingest.sameness import TELLING_CHARACTERS
from engine.ingest.values import resource_names
from engine.ingest.values.strings import by_distinct, contains, plain, replace
from engine.ingest.values.texts import clean_names
from engine.ingest.values.words import WORDS, any_word, ranks

# The venue of reviews whose file, or row, names none.
UNNAMED = "Unnamed restaurant"
_ONLY_AN_EXPORT = any_word([*WORDS["export_words"], *ranks(WORDS["dates"]["months"]), *map(str.lower, WORDS["sites"])])


def comparable(names: pd.Series) -> pd.Series:
    """Names as they are compared: letter case, accents and the shapes of quotes and dashes make no difference."""
    return replace(replace(plain(names), "[’‘`´]", "'"), "[–—]", "-")


def names_venues(plan: Plan) -> bool:
    return "venue_id" in plan.roles or "venue_name" in plan.roles or _has_locations(plan)


def _has_locations(plan: Plan) -> bool:
    ids = (column for column in plan.layout.sample if column.name == plan.roles.get("review_id"))
    return any(column.share(resource_names.REVIEW) == 1 for column in ids)


def lone_location(plans: list[Plan]) -> str | None:
    """The id of the one Google location that the reviews are of, if no column and no table gives its name."""
    by_location = [
        plan for plan in plans if _has_locations(plan) and not plan.roles.keys() & {"venue_id", "venue_name"}
    ]
    if not by_location or any(plan.kind == "venues" and "venue_name" in plan.roles for plan in plans):
        return None
    ids = {id for plan in by_location for id in resource_names.location_in(plan.cells("review_id")).dropna().unique()}
    return ids.pop() if len(ids) == 1 else None


def venue_ids(plan: Plan, options: ReadOptions) -> pd.Series:
    """Each row's venue: the file's own id, else its name, else what the options make of the file."""
    if not names_venues(plan):
        files = plan.layout.files
        names = pd.Series(_venues_of_files([*files.cat.categories], options), dtype="str")
        return names.iloc[files.cat.codes].set_axis(files.index)
    ids = clean_names(plan.cells("venue_id"))
    if "venue_id" not in plan.roles and _has_locations(plan):
        ids = resource_names.location_in(plan.cells("review_id"))
    if "venue_name" in plan.roles and ids.isna().any():
        names = _one_spelling(clean_names(plan.cells("venue_name")))
        known = pd.DataFrame({"name": names, "id": ids}).dropna().drop_duplicates().drop_duplicates("name", keep=False)
        ids = ids.fillna(names.map(known.set_index("name")["id"]).astype("str")).fillna(names)
    return ids.fillna(options.venue_name or UNNAMED)


def by_branch(plan: Plan, names: pd.Series, options: ReadOptions) -> pd.Series:
    """`names`, with the branch in brackets where a name has several, in this export or in an earlier one."""
    keys = plan.branches.keys(plan.layout.cells)
    if keys is None:
        return names
    rows = pd.DataFrame({"name": names, "key": keys, "label": plan.branches.labels(plan.layout.cells)})
    branches = rows.dropna().drop_duplicates(["name", "key"])
    chains = {name for layout in options.earlier.layouts for name in layout.chains}
    branches = branches[branches["name"].duplicated(keep=False) | branches["name"].isin(chains)]
    if branches.empty:
        return names
    if plan.branches.doubtful and not branches["name"].isin(chains).any():
        raise _branches_or_guests(plan, branches[branches["name"] == branches["name"].iloc[0]])
    street = replace(branches["label"], r"^([^,]*\pL[^,]*),.*", r"\1")
    alike = branches.assign(street=street).duplicated(["name", "street"], keep=False)
    branches["id"] = branches["name"] + " (" + street.mask(alike, branches["label"]) + ")"
    return rows.merge(branches, how="left", on=["name", "key"])["id"].set_axis(names.index).fillna(names)


def _branches_or_guests(plan: Plan, branches: pd.DataFrame) -> Question:
    column, name = plan.branches.columns[0], branches["name"].iloc[0]
    return Question(
        f"Does {name} have several branches?",
        reason=f'{plan.layout.title}: "{column}" ({"; ".join(branches["label"].head(3))}) could be a branch of {name}, '
        "or where a guest is from.",
        advice=f'Give --branch-column "{column}" for branches, or --branch-column "" (branch_column in Python).',
        answers={
            "Yes, each is a restaurant": {"branch_column": column},
            "No, it is one restaurant": {"branch_column": ""},
        },
    )


def check_folders(plan: Plan, reviews: pd.DataFrame, options: ReadOptions) -> None:
    """Ask about Luna/reviews.csv and Heron/reviews.csv, unless the folders are periods or sites, or share reviews."""
    if names_venues(plan) or options.venue_from or options.venue_name:
        return
    paths = [PurePosixPath(file) for file in plan.layout.modified]
    namesakes = Counter(path.name for path in paths)
    folders = pd.Series({str(path): _stem(path.parent) for path in paths if namesakes[path.name] > 1}, dtype="str")
    telling = _telling(folders)
    if telling.nunique() < 2:
        return
    texts = reviews["text"].where(reviews["text"].str.len() >= TELLING_CHARACTERS)
    if (plan.layout.files.groupby(texts).nunique() > 1).mean() > 0.1:
        return
    first, second = telling.dropna().drop_duplicates().index[:2]
    raise Question(
        "Is each folder a restaurant?",
        reason=f"{first} and {second} could be of one restaurant or of two: no column says.",
        advice="Give --venue-from folder, or --venue-from all if they are of one (venue_from in Python).",
        answers={
            "Each folder is a restaurant": {"venue_from": "folder"},
            "All are of one restaurant": {"venue_from": "all"},
        },
    )


def _one_spelling(names: pd.Series) -> pd.Series:
    """Give "Café Rose" and "cafe rose" the spelling that is used most."""
    spellings = names.value_counts().index.to_series().astype("str")
    usual = spellings.groupby(comparable(spellings)).transform("first")
    return by_distinct(names, lambda distinct: distinct.map(usual).astype("str"))


def _venues_of_files(files: list[str], options: ReadOptions) -> list[str]:
    if options.venue_from in (None, "all"):
        return [options.venue_name or UNNAMED] * len(files)
    paths = [PurePosixPath(file) for file in files]
    names = [_stem(path.parent if options.venue_from == "folder" and path.parent.name else path) for path in paths]
    # Luna/reviews.csv and Heron/reviews.csv are two restaurants; May/Luna.csv and June/Luna.csv are one.
    owners = [path.parent.parent if options.venue_from == "folder" else path.parent for path in paths]
    above = pd.Series([_stem(owner) for owner in owners], dtype="str")
    apart = _telling(above).groupby(pd.Series(names)).transform("nunique") > 1
    return [f"{owner}/{name}" if split else name for owner, name, split in zip(above, names, apart, strict=True)]


def _telling(folders: pd.Series) -> pd.Series:
    """The folders' names, but for those that only say when or where an export was made."""
    words = replace(replace(plain(folders), r"[\pN\pP\s]+", " "), _ONLY_AN_EXPORT, "")
    return folders.where(contains(words, r"\pL"))


def _stem(path: PurePosixPath) -> str:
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
