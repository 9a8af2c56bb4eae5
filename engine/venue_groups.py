"""The groups of venues that the analyst has saved."""

from engine.source import Source

GROUP = "group"  # the kind of edit: a group's name -> its venue ids
OWN_GROUP = "My restaurants"
RIVALS = "rivals"  # the kind of edit: a venue's id -> those of the rivals chosen for it
MERGED = "merged_venues"  # the table of venue_id and merged_into


def merged_venues(source: Source) -> dict[str, str]:
    """The id that each restaurant which was merged into another now counts under."""
    return dict(source.table(MERGED).to_numpy()) if source.has(MERGED) else {}


def groups(source: Source) -> dict[str, list[str]]:
    """The analyst's saved groups of venues, their own first."""
    return dict(sorted(saved_venues(source, GROUP).items(), key=lambda group: group[0] != OWN_GROUP))


def saved_venues(source: Source, kind: str) -> dict[str, list[str]]:
    """The edits of a kind that lists venues, each under the id that it has now."""
    merged = merged_venues(source)
    return {
        name: list(dict.fromkeys(merged.get(venue_id, venue_id) for venue_id in ids))
        for name, ids in source.edits.get(kind).items()
        if ids
    }
