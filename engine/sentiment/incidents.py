"""Which incidents count. The reader leans towards finding them, so a doubtful one is only listed in the inbox.

The conditions are SQL over a point's `point` and `confidence`, and its review's `rating`.
"""

from engine.reader.points import INCIDENT, POINTS

INCIDENTS = tuple(key for key, point in POINTS.items() if point.kind == INCIDENT)
SURE_WITH_LOW_STARS, SURE, SURE_WITH_FIVE_STARS = 0.75, 0.9, 0.98  # confidences

IS_SURE = f"""confidence >= CASE
    WHEN rating <= 2 THEN {SURE_WITH_LOW_STARS} WHEN rating > 4.5 THEN {SURE_WITH_FIVE_STARS} ELSE {SURE} END
"""
COUNTS = f"(point NOT IN {INCIDENTS} OR {IS_SURE})"


def counted(point: str) -> str:
    """SQL for the lines of `points` that count for this point, which the query binds as `$point`."""
    sure = f"SEMI JOIN reviews ON reviews.row = points.row AND {IS_SURE}" if point in INCIDENTS else ""
    return f"(FROM points {sure} WHERE point = $point)"
