"""Everything needed to follow a guest live, as the personas stage stores it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import VENUE_ID
from engine.recommenders.id_map import IdMap
from engine.recommenders.models.nmf_p import NmfP
from engine.recommenders.personas.documents import documents_of
from engine.recommenders.personas.names import marks_of, persona_names, topic_names
from engine.recommenders.settings import ModelSettings
from engine.recommenders.stored import FILE_NAME, Stored
from engine.recommenders.tags import DISH, dish_tags
from engine.recommenders.visits import LIKED, Visits


@dataclass(frozen=True)
class FittedPersonas(Stored):
    """`documents` (n_users + 1, n_venues) holds the guests' stars. `venues` is in the id map's order."""

    model: NmfP
    id_map: IdMap = field(metadata={FILE_NAME: "roster"})
    documents: sparse.csr_array
    venues: pd.DataFrame
    persona_names: np.ndarray
    topic_names: np.ndarray

    @classmethod
    def fit(cls, visits: Visits, id_map: IdMap, venues: pd.DataFrame, settings: ModelSettings, *, seed: int) -> Self:
        model, dishes = NmfP.fit(visits, settings, seed=seed), dish_tags(visits).str.removeprefix(DISH)
        by_persona = model.personas.counts(visits.take(~(visits.ratings < LIKED))).T + 1e-6
        by_topic = model.personas.topic_counts - model.personas.topic_counts.min(axis=1, keepdims=True) + 1e-6
        return cls(
            model=model,
            id_map=id_map,
            documents=documents_of(visits),
            venues=venues,
            persona_names=np.array(persona_names(marks_of(by_persona, venues, dishes))),
            topic_names=np.array(topic_names(marks_of(by_topic, venues, dishes))),
        )

    @cached_property
    def number_of(self) -> dict[str, int]:
        """Each venue's number, by its id."""
        return {venue_id: number for number, venue_id in enumerate(self.venues[VENUE_ID])}

    def stars_of(self, user_id: str) -> dict[int, float]:
        """The stored document of a guest, empty for a stranger: stars by venue number."""
        row = self.documents[self.id_map.user_numbers([user_id])]
        return dict(zip(row.indices.tolist(), row.data.tolist(), strict=True))
