"""A restaurant's cuisines: all that its file lists, of which the column `cuisine` is only the first."""

# SQL for a row per `venue_id` and `cuisine`.
CUISINES = """(
    SELECT DISTINCT venue_id, cuisine FROM (
        SELECT venue_id, unnest(list_append(coalesce(string_split(tags, '|'), []), cuisine)) AS cuisine FROM venues
    ) WHERE cuisine IS NOT NULL
)"""
