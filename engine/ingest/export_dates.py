"""The day on which each file was exported, from which its relative dates count."""

from datetime import date

import pandas as pd

from engine.ingest.roles.plan import Plan
from engine.ingest.values.date_forms import assemble, read_forms
from engine.ingest.values.numbers import to_floats
from engine.ingest.values.strings import by_distinct, extract

_DATE_IN_NAME = r"(?:^|\D)(?P<year>20\d\d)[-_.]?(?P<month>[01]\d)[-_.]?(?P<day>[0-3]\d)(?:\D|\d{4,6}\D|$)"


def find_export_dates(plan: Plan, given: date | None) -> dict[str, date]:
    """By file: the given day, else that of a "scraped at" column, else one in its name, else when it was saved."""
    saved = plan.layout.modified
    if given:
        return dict.fromkeys(saved, given)
    parts = extract(pd.Series([*saved], index=[*saved], dtype="str"), _DATE_IN_NAME)
    found = assemble(*(to_floats(parts[part]) for part in ("year", "month", "day"))).dropna().to_dict()
    if "export_date" in plan.roles:
        scraped = by_distinct(plan.cells("export_date"), read_forms)["date"]
        found |= scraped.groupby(plan.layout.files, observed=True).max().dropna().to_dict()
    return saved | {file: day.date() for file, day in found.items()}
