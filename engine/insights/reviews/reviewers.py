"""Looking a reviewer up, whatever the filters and the screening leave out."""

import pandas as pd

from engine.source import Source

_FOUND = """
    SELECT user_id, coalesce(user_name, user_id) AS name, count(*) OVER (PARTITION BY user_id) AS reviews,
        v.name AS venue, date, date_precision, coalesce(text, '') AS text
    FROM reviews JOIN venues v USING (venue_id)
    WHERE user_id IN (
        SELECT user_id FROM reviews
        WHERE contains(strip_accents(lower(concat_ws(' ', user_name, user_id))), strip_accents(lower($wanted)))
    )
    QUALIFY row_number() OVER (PARTITION BY user_id ORDER BY date DESC NULLS LAST, row DESC) = 1
    ORDER BY lower($wanted) IN (lower(user_id), lower(coalesce(user_name, user_id))) DESC, 2, user_id
"""


def find_reviewers(source: Source, wanted: str) -> pd.DataFrame:
    """Those whose name or id holds `wanted`, exact matches first, each with their latest review."""
    return source.query(_FOUND, wanted=wanted)
