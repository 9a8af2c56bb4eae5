"""What a column's values say about its role. Each test gives 0 (impossible) to 1 (just right)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from engine.columns import SUB_RATINGS
from engine.ingest.headers import Header
from engine.ingest.languages import detect_languages
from engine.ingest.roles.catalogue import ASPECTS
from engine.ingest.values import resource_names
from engine.ingest.values.date_forms import read_forms
from engine.ingest.values.date_phrases import could_be_dates
from engine.ingest.values.numbers import parse_counts, parse_degrees, parse_positions
from engine.ingest.values.prices import parse_prices
from engine.ingest.values.ratings import as_written, find_scale, to_stars, verdict_words
from engine.ingest.values.strings import contains, plain
from engine.ingest.values.words import WORDS, any_word, without

_VALUES_PARSED = 200
_FEWEST_ROWS_A_FILE = 3
_PLACES = {"venue", "location", "name", "id", "item"}
_LINK = r"^(?:https?://|www\.)\S+$|^\S+/\S+/\S+/\S+$"
_SITE = "(?i)" + "|".join(site.replace(" ", ".?") for site in WORDS["sites"])


@dataclass
class Column:
    """A sample of a column's rows, and the file of each."""

    name: str
    header: Header
    cells: pd.Series
    files: pd.Series

    @cached_property
    def present(self) -> pd.Series:
        return without(self.cells).dropna()

    @cached_property
    def values(self) -> pd.Series:
        """A few of the filled cells, evenly spread."""
        return self.present.iloc[:: max(1, len(self.present) // _VALUES_PARSED)]

    @property
    def filled(self) -> float:
        return len(self.present) / max(len(self.cells), 1)

    @cached_property
    def variety(self) -> float:
        """Distinct values per filled cell: 1 if nothing repeats within a file. Two exports may repeat everything."""
        cells = max(len(self.present), 1)
        if 1 < len(self.files.cat.categories) <= cells / _FEWEST_ROWS_A_FILE:
            return self.present.groupby(self.files[self.present.index], observed=True).nunique().sum() / cells
        return self.present.nunique() / cells

    @cached_property
    def venue_like(self) -> float:
        """The share of the distinct values that have a word such as "Grill"."""
        return float(contains(plain(self.values.drop_duplicates()), any_word(WORDS["venue_words"])).mean())

    @cached_property
    def words(self) -> float:
        """The typical cell's length in words; two Chinese or Japanese characters count as one."""
        return float((self.values.str.count(r"\s+") + 1 + self.values.str.count("[ぁ-鿿]") / 2).median())

    def share(self, pattern: str) -> float:
        return float(contains(self.values, pattern).mean())

    def is_fixed_by(self, groups: pd.Series, *, repeats: int, slips: float = 0.1) -> bool:
        """Whether groups come up again at least `repeats` times, with their first value on all but `slips` of those."""
        pairs = pd.DataFrame({"group": groups, "value": self.present}).dropna()
        again = len(pairs) - pairs["group"].nunique()
        changed = (pairs["value"] != pairs.groupby("group", observed=True)["value"].transform("first")).sum()
        return again >= repeats and changed <= slips * again


@dataclass
class Scene:
    """The roles given out so far. `files` names each sampled row's file, and `branches` its branch of a chain."""

    files: pd.Series
    headless: bool
    chosen: dict[str, Column] = field(default_factory=dict)
    branches: pd.Series | None = None

    @property
    def venues(self) -> pd.Series:
        """What tells the rows' venues apart: the venue column and any branch, else the file."""
        column = self.chosen.get("venue_id") or self.chosen.get("venue_name")
        if column and self.branches is not None:
            return column.present + "\n" + self.branches[column.present.index].fillna("")
        return column.present if column else self.files


def _rating(column: Column, scene: Scene) -> float:
    written = as_written(column.values)
    scale = find_scale(written, column.name)
    stars = to_stars(written, scale)
    readable = (stars.notna() | (written["value"] == 0)).mean()
    if readable < 0.5 or stars.isna().all() or is_verdict(column):
        return 0
    if scale == 1 and not column.header.meanings & {"rating", "note", "overall"}:  # a share of anything
        return 0
    if column.is_fixed_by(scene.venues, repeats=1, slips=0):  # as the site's average of each venue is
        in_tenths = (written["value"] * 2 % 1 > 0).any() and column.is_fixed_by(scene.venues, repeats=2)
        in_halves = (written["value"] % 1 > 0).any() and column.is_fixed_by(scene.venues, repeats=8)
        if in_tenths or in_halves or scale > 10:
            return 0
        readable *= 0.5
    return readable * (1 if scale <= 10 else 0.9)


def is_verdict(column: Column) -> bool:
    """Whether a column says yes or no, in words or as 1 and 0, and at most "neutral" besides."""
    values = set(as_written(column.values)["value"].dropna())
    return verdict_words(column.values) is not None or values in ({0, 1}, {-1, 1}, {-1, 0, 1})


def _overall(column: Column, scene: Scene) -> float:
    """Without a telling name, a rating has five points; or it is the "Total" of sub-ratings on their scale."""
    parts = [part for role, part in scene.chosen.items() if role.startswith("rating_")]
    if "total" in column.header.meanings and parts:
        best = max(find_scale(as_written(part.values), part.name) for part in parts)
        return float(as_written(column.values)["value"].max() <= best)
    return _five_point(column, scene)


def _overall_rating(column: Column, scene: Scene) -> float:
    header = column.header
    asks_for_a_part = header.question and header.meanings & ASPECTS and "overall" not in header.meanings
    if asks_for_a_part:
        return 0
    # "ratingValue" is the rating itself, but beside a rating of the food it is more likely that of value for money.
    for_money = header.meanings & {"value", "overall"} == {"value"} and not scene.chosen.keys().isdisjoint(SUB_RATINGS)
    return _rating(column, scene) * (0.4 if for_money else 1)


def _five_point(column: Column, scene: Scene) -> float:
    if "venue" in column.header.meanings and column.is_fixed_by(scene.venues, repeats=0, slips=0):
        return 0
    written = as_written(column.values)
    stars = written["value"].dropna()
    in_halves = len(stars) > 0 and stars.between(0.5, 5).all() and (stars * 2 % 1 == 0).all()
    counts_rows = len(stars) > 2 and (stars.diff().dropna() == 1).all()
    return float(written["scale"].notna().mean() > 0.8 or (in_halves and stars.max() >= 4 and not counts_rows))


def _fills_gaps(column: Column, scene: Scene) -> float:
    return float(
        "rating" in scene.chosen and scene.chosen["rating"].present.index.intersection(column.present.index).empty
    )


def _date(column: Column, scene: Scene) -> float:
    forms = read_forms(column.values)
    exactness = forms["precision"].where(forms["date"].notna()).map({"day": 1, "month": 0.8, "year": 0.6})
    exactness = exactness.astype("float64").mask(forms["last"].notna(), 1).mask(forms["relative"], 0.7)
    if exactness.notna().mean() >= 0.5:
        return float(exactness.fillna(0).mean())
    named = bool(column.header.meanings & {"date", "data", "published", "month"}) and not column.header.question
    return 0.7 * could_be_dates(forms["phrase"], named=named)


def _written_date(column: Column, scene: Scene) -> float:
    """Without a telling name, a bare number is a date only as the timestamp of a file that has no header."""
    is_number = column.share(r"^[\d.]+$") > 0.5 and column.share(r"\..*\.") < 0.5
    is_timestamp = scene.headless and column.share(r"^\d{9,}$") > 0.9
    return float((is_timestamp or not is_number) and column.words <= 7 and _date(column, scene) >= 0.6)


def _words(column: Column, scene: Scene) -> float:
    lettered = column.share(r"\pL|\p{So}") - column.share(_LINK + r"|(?i)^(?:true|false)$|^\d{4}-\d\d-\d\d\S*$")
    return lettered if lettered >= 0.5 else 0


def _writing(column: Column, scene: Scene) -> float:
    is_rating = column.words <= 4 and column.share(r"(?i)^[★☆⭐ ]+$|^\D{0,8}\d\S* (?:of \d |stars?$)") > 0.8
    is_code = column.share(r"^[\w-]*\d[\w-]*$") > 0.8 or is_nested_list(column)
    return (
        0
        if is_rating or is_code or (column.words <= 3 and _only_verdicts(column))
        else _words(column, scene) * min(1, 0.6 + column.words / 20)
    )


def _only_verdicts(column: Column) -> bool:
    return column.variety <= 0.5 and verdict_words(column.values) is not None


def is_nested_list(column: Column) -> bool:
    """Several reviews in one cell, as lists of restaurants have them."""
    return column.share(r"^\[[\[({].*\]$|^\[['\"].*['\"], ['\"].*\]$") > 0.5


def _translation(column: Column, scene: Scene) -> float:
    in_english = "text" in scene.chosen and (detect_languages(column.values) == "en").mean() > 0.5
    return _writing(column, scene) if in_english else 0


def _prose(column: Column, scene: Scene) -> float:
    alone = scene.headless and not scene.chosen  # a plain list of remarks may be terse
    return float(column.variety > 0.5 and column.words >= (2 if alone else 4) and _date(column, scene) == 0)


def _label(column: Column, scene: Scene) -> float:
    header = column.header
    if header.question:  # "Which branch?" asks for a name. "How was the restaurant?" and "How often...?" do not.
        asks_for_one = header.subject & {*_PLACES, "user"} or "name" in header.meanings or column.venue_like >= 0.3
        if not asks_for_one or column.words > 4 or _rating(column, scene) or is_verdict(column):
            return 0
    return float(column.words <= 12 and column.share(r"(?i)^(?:true|false)$|^\d{4}-\d\d-\d\d") < 0.5)


def _title(column: Column, scene: Scene) -> float:
    return _label(column, scene) * (column.share(f"{resource_names.LOCATION}|{resource_names.REVIEW}") < 0.5)


def _repeated_code(column: Column, scene: Scene) -> float:
    return float(column.variety <= 0.5 and column.share(r"^\S+$") > 0.9)


def _venue_label(column: Column, scene: Scene) -> float:
    """Whether a column with a vague name ("name", "title") holds restaurants rather than guests or headlines."""
    meanings = column.header.meanings
    is_hometown = "location" in meanings and column.share(",") > 0.3
    if column.filled < 0.7 or column.share(r"\pL") < 0.5 or is_hometown or _site(column, scene):
        return 0
    if "venue_id" in scene.chosen and scene.chosen["venue_id"].variety < 1:
        return float(bool(meanings - {"location"}) and column.is_fixed_by(scene.venues, repeats=1))
    venue_like = column.venue_like
    if not meanings & {*_PLACES, "title", "parent"}:
        like_venues = venue_like >= 0.3 or (not meanings and _names_each_file(column))
        return float(column.variety <= 0.6 and like_venues and column.words <= 6)
    if "user_id" in scene.chosen and column.variety > 0.1 and _names_the_reviewer(column, scene):
        return 0
    reviewer_named = "name" in meanings and "user_name" in scene.chosen
    if column.variety <= (0.9 if reviewer_named else 0.8 if venue_like >= 0.5 else 0.5):
        return 1
    return float("name" in meanings and venue_like >= 0.3 and column.share(_LINK) == 0)


def _names_each_file(column: Column) -> bool:
    """Whether each file has one name of its own throughout, as when a scraper writes a file per branch."""
    own_names = column.present.nunique() > 1 and column.is_fixed_by(column.files, repeats=4, slips=0)
    return own_names and column.words >= 2 and column.share(r"\d\d") < 0.5


def _names_the_reviewer(column: Column, scene: Scene) -> bool:
    return column.is_fixed_by(scene.chosen["user_id"].present, repeats=2)


def _person(column: Column, scene: Scene) -> float:
    if "name" in column.header.meanings:
        return float(column.words <= 5 and _words(column, scene) > 0)
    if "user" in column.header.meanings:
        return float(column.variety > 0.5 and column.words <= 4 and column.share(r"\pL") > 0.5)
    return float(column.variety > 0.5 and column.share(r"^\p{Lu}\p{Ll}+ \p{Lu}[\pL'-]*\.?$") >= 0.7)


def _unique_code(column: Column, scene: Scene) -> float:
    if column.share(resource_names.REVIEW) > 0.9:
        return 1
    return column.variety if column.variety >= 0.5 and column.share(r"^\S+$") > 0.9 else 0


def _site(column: Column, scene: Scene) -> float:
    return float(column.words <= 2 and column.share(_SITE) > 0.5)


def _parsed(share: float) -> float:
    return share if share >= 0.5 else 0


TESTS: dict[str, Callable[[Column, Scene], float]] = {
    "rating": _rating,
    "overall_rating": _overall_rating,
    "overall": _overall,
    "translation": _translation,
    "title": _title,
    "five_point": _five_point,
    "fills_gaps": _fills_gaps,
    "date": _date,
    "written_date": _written_date,
    "words": _words,
    "writing": _writing,
    "prose": _prose,
    "label": _label,
    "repeated_code": _repeated_code,
    "venue_label": _venue_label,
    "person": _person,
    "unique_code": _unique_code,
    "site": _site,
    "path": lambda column, _: float(column.share(_LINK) > 0.9),
    "few_labels": lambda column, scene: _words(column, scene) * (column.words <= 3),
    "town": lambda column, scene: _words(column, scene) * (column.share(r"\d") < 0.5),
    "count": lambda column, _: _parsed(parse_counts(column.values).notna().mean()),
    "price": lambda column, _: _parsed(parse_prices(column.values).notna().mean()),
    "degrees": lambda column, _: _parsed(parse_degrees(column.values, limit=180).notna().mean()),
    "position": lambda column, _: _parsed(parse_positions(column.values)["latitude"].notna().mean()),
}
