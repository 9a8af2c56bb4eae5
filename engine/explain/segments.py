"""A part of the data to explain: some venues, one persona's guests, or both."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from engine.cuisines import CUISINES
from engine.source import Source
from engine.venue_groups import groups

FEWEST_VENUES = 2  # of a cuisine, a price level or a place


@dataclass(frozen=True)
class Segment:
    venue_ids: tuple[str, ...] = ()
    persona: int | None = None

    def __bool__(self) -> bool:
        return bool(self.venue_ids) or self.persona is not None

    def reviews(self, source: Source, size: int, *, seed: int, having: str = "kept") -> pd.DataFrame:
        """Up to `size` of its reviews at random, among the rows of the table `having`: row, user_id, venue_id."""
        conditions, parameters = ["true"], dict[str, object]()
        if self.venue_ids:
            conditions.append("venue_id IN (SELECT unnest($venue_ids))")
            parameters["venue_ids"] = list(self.venue_ids)
        if self.persona is not None:
            conditions.append("user_id IN (SELECT user_id FROM guest_personas WHERE persona = $persona)")
            parameters["persona"] = self.persona
        return source.query(
            f"""
            SELECT row, user_id, venue_id FROM kept SEMI JOIN (SELECT row FROM {having}) USING (row)
            WHERE {" AND ".join(conditions)} ORDER BY hash(row, $seed), row LIMIT $most
            """,
            **parameters,
            seed=seed,
            most=size,
        )


EVERYONE = Segment()


def named_segments(source: Source, personas: Mapping[int, str]) -> dict[str, Segment]:
    """The analyst's groups, these personas, and the cuisines, price levels and places that hold some of the venues."""
    segments = {f"Group: {name}": Segment(tuple(ids)) for name, ids in groups(source).items()}
    segments |= {f"Persona: {name}": Segment(persona=persona) for persona, name in personas.items()}
    kinds = {
        "Cuisine": f"cuisine AS label FROM (SELECT venue_id FROM venues) LEFT JOIN {CUISINES} USING (venue_id)",
        "Price": "repeat('$', round(price)::INT) AS label FROM venues",
        "Place": "city AS label FROM venues",
    }
    for kind, labelled in kinds.items():
        found = source.query(
            f"""
            WITH reviewed AS (SELECT venue_id, {labelled} SEMI JOIN kept USING (venue_id))
            SELECT label, list(venue_id ORDER BY venue_id) FROM reviewed WHERE label IS NOT NULL GROUP BY label
            HAVING count(*) >= $fewest AND count(*) < (SELECT count(DISTINCT venue_id) FROM reviewed)
            ORDER BY count(*) DESC, label
            """,
            fewest=FEWEST_VENUES,
        )
        segments |= {f"{kind}: {label}": Segment(tuple(ids)) for label, ids in found.values}
    return segments
