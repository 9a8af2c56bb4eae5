"""Google's ids, such as "accounts/1/locations/2/reviews/3". In a Takeout, nothing else says whose review it is."""

import pandas as pd

from engine.ingest.values.strings import extract

_START = r"^(?:accounts/[^/]+/)?(?:locations|places)/(?P<location>[^/]+)"
LOCATION = _START + "$"
REVIEW = _START + "/reviews/[^/]+$"


def location_in(cells: pd.Series) -> pd.Series:
    """The location's id in the name of a location or of a review; null in other cells."""
    return extract(cells, _START)["location"]
