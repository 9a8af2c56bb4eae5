"""What an addition brought, in plain sentences for the Data page and the commands. Not Markdown."""

from dashboard.wording import counted
from dashboard.wording.reading import printable
from engine.columns import DATE, HEADLINE, RATING, REPLY, SUB_RATINGS, TEXT, USER_ID, VENUE_ID
from engine.ingest.history.ledger import Addition

FIELD_NAMES = {
    RATING: "stars",
    TEXT: "text",
    HEADLINE: "headline",
    REPLY: "reply",
    DATE: "date",
    USER_ID: "reviewer",
    VENUE_ID: "restaurant",
    **{name: f"{name.removeprefix('rating_')} rating" for name in SUB_RATINGS},
}
_NAMED = 3


def title(addition: Addition) -> str:
    if addition.kind == "merge":
        return printable("Merged “{}” into “{}”".format(*addition.renamed[0]))
    if not addition.files:
        return "Added reviews" if addition.number else "The first import"
    first, *others = addition.files
    return printable(first + (f" and {len(others):,} more" if others else ""))


def outcome(addition: Addition) -> str:
    if addition.kind == "merge":
        twice = f" {counted(addition.already_there, 'review')} that both had now count once." * bool(
            addition.already_there
        )
        return f"{counted(addition.updated, 'review')} moved.{twice}"
    if addition.kind == "venues":
        return f"A table of restaurants: {addition.updated_venues:,} updated."
    return f"{addition.new:,} new, {addition.updated:,} updated, {addition.already_there:,} already there."


def details(addition: Addition) -> list[str]:
    if addition.kind == "merge":
        return []
    said = []
    if addition.fields:
        changed = ", ".join(f"{FIELD_NAMES[name]} ({count:,})" for name, count in addition.fields.items())
        said.append(f"Updated: {changed}. The earlier versions are kept.")
    if addition.new_venues and addition.number:
        said.append(f"{counted(addition.new_venues, 'new restaurant')}.")
    if renamed := addition.renamed:
        more = f", and {len(renamed) - _NAMED:,} more have new names" if renamed[_NAMED:] else ""
        said.append(", ".join(f"“{old}” is now “{new}”" for old, new in renamed[:_NAMED]) + f"{more}.")
    if addition.outdated:
        said.append(f"It has an older version of {counted(addition.outdated, 'review')}. The newer one stands.")
    if addition.erased:
        said.append(f"Left out: {counted(addition.erased, 'review')} by reviewers who were erased.")
    return [printable(sentence) for sentence in said]
