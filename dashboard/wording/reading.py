"""How files were read, in plain sentences for the Data page and the `check` command. Not Markdown."""

import pandas as pd

from dashboard.wording import counted, day
from engine.ingest.languages import language_name
from engine.ingest.outlook import Summary
from engine.ingest.report import LayoutReport, Report

_LANGUAGES_NAMED = 5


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
        if layout.rating_scale not in (None, 5):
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


def printable(text: str) -> str:
    """A file's text on one line, without anything that a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in text)
