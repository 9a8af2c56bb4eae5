"""Columns without a role that look like a date, a rating or a restaurant. The preview names them."""

from engine.ingest.report import Resemblance
from engine.ingest.roles.evidence import TESTS, Column, Scene

_ABOUT_SOMETHING_ELSE = frozenset({"count", "rank", "id", "link", "index", "helpful", "vote", "type"})
_EPOCH = r"^1\d{9}(?:\d{3})?$"
_DATED = rf"(?:^|\D)(?:19|20)\d\d(?:\D|$)|^\d\d?[-/.]\d\d?[-/.]\d\d\b|{_EPOCH}"
_TIME_OF_DAY = r"^\d\d?:\d\d\S*(?: [AP]M)?$"


def resembles(column: Column, scene: Scene) -> Resemblance | None:
    """By its name, whether or not its values can be read; or by its values, whatever its name."""
    meanings = column.header.meanings
    if column.present.empty or meanings & _ABOUT_SOMETHING_ELSE or column.words > 8:
        return None
    named_date = meanings & {"date", "published"} and not column.header.question and not meanings & {"other", "aspect"}
    if named_date and column.share(_TIME_OF_DAY) < 0.5 and column.share(r"^\d{1,3}$") < 0.5:
        return "date"
    if column.share(_DATED) > 0.8 and TESTS["date" if column.share(_EPOCH) == 1 else "written_date"](column, scene):
        return "date"
    if meanings & {"rating", "overall"} and (not column.header.question or TESTS["rating"](column, scene)):
        return "rating"
    if column.share(r"^[1-5](?:[.,][05])?$|^\d\S* stars?$|^[★⭐]") > 0.9 and TESTS["five_point"](column, scene):
        return "rating"
    if column.share(r"\pL") > 0.5 and not meanings - {"venue", "location", "name", "title", "parent"}:
        named = "venue" in meanings or ("location" in meanings and column.variety <= 0.5)
        if named or (column.variety <= 0.6 and column.venue_like >= 0.3):
            return "restaurant"
    return None
