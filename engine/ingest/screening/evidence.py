"""The form in which every rule reports what it found."""

import pandas as pd

from engine.columns import ROW

REPEATED_TEXT, PARTISAN, SHARED_TEXT, BURST = "repeated_text", "partisan", "shared_text", "burst"
POSITIVE, NEGATIVE = 4, 2  # the fewest stars of a positive review, and the most of a negative one

# One line per review of a case. `group` tells a rule's cases apart, and `suspect` is false for a review that is only
# shown for comparison. The rest is the same throughout a case; `usual` is the count that a burst is measured against.
TYPES = {
    "rule": "str",
    "group": "int64",
    ROW: "int32",
    "suspect": "bool",
    "clear": "bool",
    "p_value": "float64",
    "usual": "float64",
}


def evidence(rule: str, reviews: pd.DataFrame, **columns: object) -> pd.DataFrame:
    """Evidence from some of the reviews, whose own columns supply whatever `columns` doesn't."""
    found = reviews.assign(rule=rule, **{"suspect": True, **columns}).rename_axis(ROW).reset_index()
    return found.reindex(columns=list(TYPES)).astype(TYPES)
