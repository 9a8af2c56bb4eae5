"""How files were read, in plain sentences for the Data page and the `check` command. Not Markdown."""

import pandas as pd

from dashboard.wording import counted, day
from engine.ingest.languages import language_name
from engine.ingest.outlook import Summary
from engine.ingest.report import LayoutReport, Report

_LANGUAGES_NAMED = 5
_FILES_NAMED = 3
_SHORT_SCALES: dict[float | None, str] = {
    1: "runs up to 1. A yes counts as 5 stars, a no as 1, and a share such as 80% as 4",
    2: "runs from 0 to 2, which count as 1, 3 and 5 stars",
}


def contents(summary: Summary) -> str:
    by = f" by {counted(summary.reviewers, 'reviewer')}" if summary.reviewers else ""
    first, last = summary.first_date, summary.last_date
    when = f", {day(pd.Timestamp(first))} to {day(pd.Timestamp(last))}" if first and last else ""
    return f"{counted(summary.reviews, 'review')} of {counted(summary.venues, 'restaurant')}{by}{when}"


def account(report: Report) -> str:
    return (
        f"{counted(report.rows, 'row')}: {report.kept:,} kept, {counted(report.duplicates, 'duplicate')}, "
        f"{report.set_aside:,} set aside."
    )


def layout_title(layout: LayoutReport) -> str:
    first, *others = layout.files
    holds = {"reviews": "of reviews", "venues": "of restaurants", "ignored": "not read"}[layout.kind]
    more = f" and {len(others):,} more" if others else ""
    return f"{first}{more}: {counted(layout.rows, 'row')} {holds}"


def remarks(report: Report) -> list[str]:
    """Every decision that the reader made and the analyst might not expect."""
    said = []
    for layout in report.layouts:
        said += [f"{file} is read as {encoding}." for file, encoding in [*layout.encodings.items()][:_FILES_NAMED]]
        said += _about_columns(layout)
        if layout.rating_scale in _SHORT_SCALES:
            said.append(f"{layout.files[0]}: “{layout.roles['rating']}” {_SHORT_SCALES[layout.rating_scale]}.")
        elif layout.rating_scale not in (None, 5):
            said.append(
                f"{layout.files[0]}: ratings are out of {layout.rating_scale:g}, and were converted to 5 stars."
            )
        if layout.date_order:
            said.append(f"{layout.files[0]}: dates are read with the {layout.date_order.replace('-', ' ')}.")
    if report.relative_dates and report.export_date:
        start = day(pd.Timestamp(report.export_date))
        said.append(f"Relative dates such as “3 weeks ago” ({report.relative_dates:,} of them) count from {start}.")
    if set(report.languages) - {"en"}:
        named = [f"{language_name(code)} {count:,}" for code, count in report.languages.items()]
        listed = ", ".join(named[:_LANGUAGES_NAMED]) + (", …" if named[_LANGUAGES_NAMED:] else "")
        said.append(f"Languages: {listed}. Personality is read from English only; everything else from every language.")
    return [printable(remark) for remark in dict.fromkeys(said + report.notes)]


def _about_columns(layout: LayoutReport) -> list[str]:
    """A rating that is not plainly one, and the columns without a role that look as if they should have one."""
    said = []
    for column in layout.columns:
        if column.role == "rating" and column.stands_in:
            samples = ", ".join(column.samples)
            said.append(f"{layout.files[0]} has no overall rating, so “{column.name}” ({samples}) stands in for it.")
    for like in ("date", "rating", "restaurant"):
        if names := [f"“{column.name}”" for column in layout.columns if column.resembles == like]:
            looks = f"look like {like}s and are" if names[1:] else f"looks like a {like} and is"
            said.append(f"{layout.files[0]}: {', '.join(names)} {looks} not used as such.")
    return said


def printable(text: str) -> str:
    """A file's text on one line, without anything that a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in text)
