"""Everything needed to follow a guest live, as the personas stage stores it."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from engine.columns import VENUE_ID
from engine.errors import Damaged
from engine.recommenders.id_map import IdMap
from engine.recommenders.models.nmf_p import NmfP
from engine.recommenders.stored import FILE_NAME, Stored

FOLDER = "atlas"


@dataclass(frozen=True)
class FittedPersonas(Stored):
    """`documents` (n_users + 1, n_venues) holds the guests' stars. `venues` is in the id map's order."""

    model: NmfP
    id_map: IdMap = field(metadata={FILE_NAME: "roster"})
    documents: sparse.csr_array
    venues: pd.DataFrame
    persona_names: np.ndarray
    topic_names: np.ndarray

    @cached_property
    def number_of(self) -> dict[str, int]:
        """Each venue's number, by its id."""
        return {venue_id: number for number, venue_id in enumerate(self.venues[VENUE_ID])}

    def stars_of(self, user_id: str) -> dict[int, float]:
        """The stored document of a guest, empty for a stranger: stars by venue number."""
        row = self.documents[self.id_map.user_numbers([user_id])]
        return dict(zip(row.indices.tolist(), row.data.tolist(), strict=True))


@lru_cache(2)
def load_fitted(stage_folder: Path) -> FittedPersonas:
    """A stage's folder never changes, so pages and people share what was loaded."""
    try:
        return FittedPersonas.load(stage_folder / FOLDER)
    except (OSError, ValueError, EOFError) as error:
        raise Damaged(f"The personas' model is missing or damaged: {stage_folder / FOLDER}") from error
