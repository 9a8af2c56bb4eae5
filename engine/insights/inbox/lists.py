"""The inbox's two lists: incidents, and the other unhappy reviews."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from engine.clock import clock
from engine.columns import ROW
from engine.insights.inbox import marks
from engine.insights.problems.tallies import VAGUE
from engine.insights.restaurants.ratings import LOW_STARS
from engine.insights.scope import ALL, Scope
from engine.periods import Period
from engine.reader.points import POINTS
from engine.sentiment.incidents import IS_SURE
from engine.source import Source

# The incidents, from the gravest: what may endanger a life comes before what may endanger the restaurant's name.
SEVERITY = (
    "allergen",
    "violence",
    "illness",
    "injury",
    "unsafe_food",
    "foreign_object",
    "discrimination",
    "pests",
    "theft",
)
RECENT_MONTHS = 6  # for which an incident that nobody has handled leads the overview
UNHAPPY_SCORE = -2  # of a review without stars, on the sentiment's scale from -5 to 5
SURE_COMPLAINT = 0.8  # from which a complaint is named under an unhappy review

_LABELS = {key: POINTS[key].label for key in SEVERITY} | {"illness words": "Illness", "cleanliness words": "Hygiene"}
_INCIDENT_MARKS = f"""(
    SELECT row, field::VARCHAR AS field, start, stop, point::VARCHAR AS point, confidence, point::VARCHAR AS kind
    FROM points WHERE point IN {SEVERITY}
)"""
# An analysis of format 1 has no points until it is updated. Its words misread too many happy reviews ("sick sushi").
_MARKED_BY_WORDS = f"""(
    SELECT row, 'text' AS field, start, stop, NULL::VARCHAR AS point, 0.5 AS confidence, theme || ' words' AS kind
    FROM theme_mentions JOIN review_sentiment USING (row) JOIN (SELECT row, rating FROM reviews) USING (row)
    WHERE theme IN ('illness', 'cleanliness') AND sentiment < 0
        AND coalesce(rating <= if(theme = 'illness', 3, {LOW_STARS}), score < 0)
)"""
_NO_MARKS = """(
    SELECT 0 AS row, '' AS field, 0 AS start, 0 AS stop, '' AS point, 0.0 AS confidence, '' AS kind WHERE false
)"""
_SEVERITY = f"list_position({list(_LABELS)}, kind)"


@dataclass(frozen=True)
class Tray:
    """Which reviews to list. A period that ends today also holds the new reviews that are dated after it."""

    scope: Scope = ALL
    new: bool = False  # only those that the latest addition brought, or showed to be edited
    status: Literal["open", "handled", "any"] = "any"


EVERY_REVIEW = Tray()


def incidents(source: Source, tray: Tray = EVERY_REVIEW) -> pd.DataFrame:
    """A row per review that reports one, whatever its stars and however themes are hidden.

    The `sure` ones come first, then those that the reader may have misread; each by severity, then the newest.
    Columns: `row`, `venue_id`, `date`, `rating`, `replied`; the gravest `point`, with its `label` and `confidence`;
    `sure`; `new`, and whether that is for being `edited`; `handled`, with `handled_on` and `note`.
    """
    sql = f"""
        SELECT row, venue_id, date, rating, replied, point, kind, confidence, {IS_SURE} AS sure
        FROM listed JOIN {_incident_marks(source)} USING (row)
        QUALIFY row_number() OVER (PARTITION BY row ORDER BY sure DESC, {_SEVERITY}, confidence DESC) = 1
        ORDER BY sure DESC, {_SEVERITY}, date DESC NULLS LAST, row
    """
    found = _listed(source, tray, sql, reply_handles=False)
    found.insert(found.columns.get_loc("kind"), "label", found.pop("kind").map(_LABELS).astype("str"))
    return found


def recent_incidents(source: Source, scope: Scope = ALL) -> tuple[pd.DataFrame, Period | None]:
    """The sure `incidents` of the last half year that are still open, and that period. Without dates, of any."""
    now = clock(source)
    period = now.last(months=RECENT_MONTHS) if now and now.mostly_dated else None
    found = incidents(source, Tray(scope.during(period), status="open"))
    return found[found["sure"]], period


def unhappy(source: Source, tray: Tray = EVERY_REVIEW) -> pd.DataFrame:
    """The other reviews of 2 stars or fewer or, without stars, in clearly negative words. The newest first.

    Columns as of `incidents`, without the point. One that the owner has `replied` to counts as `handled`.
    """
    in_words = f"row IN (SELECT row FROM review_sentiment WHERE score <= {UNHAPPY_SCORE})"
    sql = f"""
        SELECT row, venue_id, date, rating, replied FROM listed ANTI JOIN {_incident_marks(source)} USING (row)
        WHERE coalesce(rating <= {LOW_STARS}, {in_words if source.has("review_sentiment") else "false"})
        ORDER BY date DESC NULLS LAST, row
    """
    return _listed(source, tray, sql, reply_handles=True)


def incident_quotes(source: Source, listed: pd.DataFrame) -> pd.DataFrame:
    """The clauses behind these rows of `incidents`, in their order: `row`, `field`, `start`, `stop`, `point`.

    A review with a sure incident has no doubtful one marked. The clause that it is listed for comes first.
    """
    found = source.query(
        f"""
        SELECT row, field, start, stop, point, -1 AS sentiment
        FROM (
            SELECT *, {IS_SURE} AS sure
            FROM {_incident_marks(source)} JOIN (SELECT row, rating FROM reviews) USING (row)
            WHERE row IN (SELECT unnest($rows::INT[]))
        )
        QUALIFY sure = bool_or(sure) OVER (PARTITION BY row)
        ORDER BY row, {_SEVERITY}, confidence DESC, field, start
        """,
        rows=listed[ROW].tolist(),
    )
    return listed[[ROW]].merge(found, on=ROW)


def unhappy_quotes(source: Source, listed: pd.DataFrame) -> pd.DataFrame:
    """As `incident_quotes`, with the complaints in each review's clearest sentence. One without has an empty mark."""
    if not source.has("points"):
        return listed[[ROW]]
    found = source.query(
        f"""
        SELECT row, field::VARCHAR AS field, start, stop, point::VARCHAR AS point, -1 AS sentiment
        FROM points JOIN point_catalogue USING (point) SEMI JOIN themes USING (theme)
        WHERE kind = 'complaint' AND confidence >= {SURE_COMPLAINT} AND row IN (SELECT unnest($rows::INT[]))
        QUALIFY sentence = first(sentence) OVER (
            PARTITION BY row ORDER BY point IN {tuple(VAGUE)}, field = 'headline', confidence DESC, sentence
        )
        ORDER BY row, start, point
        """,
        rows=listed[ROW].tolist(),
    )
    return listed[[ROW]].merge(found, how="left", on=ROW).fillna({"start": 0, "stop": 0, "sentiment": 0})


def _incident_marks(source: Source) -> str:
    if source.has("points"):
        return _INCIDENT_MARKS
    return _MARKED_BY_WORDS if source.has("theme_mentions") and source.has("review_sentiment") else _NO_MARKS


def _listed(source: Source, tray: Tray, sql: str, *, reply_handles: bool) -> pd.DataFrame:
    """Run `sql` over `listed`, which is the tray's reviews. Marks are added afterwards, so that one costs no query."""
    arrived, period = marks.arrivals(source), tray.scope.period
    new = [*arrived.new, *arrived.edited]
    is_new, conditions = "row IN (SELECT unnest($new::INT[]))", []
    if period and new and (now := clock(source)) and period.last == now.today:
        conditions.append(f"({period.condition} OR ({is_new} AND date::DATE > DATE '{now.today.isoformat()}'))")
    elif period:
        conditions.append(period.condition)
    where = " AND ".join([*conditions, is_new if tray.new else "true"])
    found = tray.scope.during(None).query(
        source,
        f"WITH listed AS (SELECT row, venue_id, date, rating, reply IS NOT NULL AS replied FROM kept WHERE {where}) "
        + sql,
        **({"new": new} if is_new in where else {}),
    )
    done = marks.handled(source)
    found = found.assign(
        new=found[ROW].isin(new),
        edited=found[ROW].isin(arrived.edited),
        handled=found[ROW].isin(done) | (found["replied"] & reply_handles),
        handled_on=pd.to_datetime(found[ROW].map({row: mark.day for row, mark in done.items()})),
        note=found[ROW].map({row: mark.note for row, mark in done.items() if mark.note}).astype("str"),
    )
    return (
        found if tray.status == "any" else found[found["handled"] == (tray.status == "handled")].reset_index(drop=True)
    )
