"""Two periods to compare, and which reviews can safely be placed in either."""

from dataclasses import dataclass
from datetime import date
from typing import Any

# `kept`, with `is_after`, for the reviews in either period.
# - A date less exact than the period is long cannot be placed, nor one within its own precision of a chosen day.
# - "3 months ago" means at least 3 months, yet resolves to within days of the divide, so coarse dates count
#   a fortnight early.
SIDES = """(
    SELECT *, placed > divide AS is_after FROM (
        SELECT *, CASE date_precision WHEN 'year' THEN 365 WHEN 'month' THEN 30 WHEN 'week' THEN 7 ELSE 0 END AS slack,
            date - to_days(CASE WHEN slack >= 30 THEN 14 ELSE 0 END) AS placed,
            coalesce($day::TIMESTAMP - INTERVAL 1 MICROSECOND, latest - to_months($months)) AS divide
        FROM kept, (SELECT max(date) AS latest FROM kept)
    )
    WHERE slack <= 31 * $months AND placed > divide - to_months($months) AND placed <= divide + to_months($months)
        AND ($day IS NULL OR abs(date_diff('day', $day::TIMESTAMP, date)) >= slack)
)"""


@dataclass(frozen=True)
class Periods:
    """The data's last `months` against as many before them or, with `day`, the months from it against those before."""

    months: int = 12
    day: date | None = None

    @property
    def parameters(self) -> dict[str, Any]:
        """The values that SIDES binds."""
        return {"months": self.months, "day": self.day}

    @property
    def phrase(self) -> str:
        return f"since {self.day.day} {self.day:%B %Y}" if self.day else f"in the last {self.months} months"
