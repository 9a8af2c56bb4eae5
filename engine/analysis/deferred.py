"""Fitting a recommender that the stage put off, when someone asks for it by name."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.analysis.edits import Edits
from engine.analysis.manifest import Manifest, read_manifest
from engine.analysis.results import Results
from engine.analysis.stages.trials import model_settings
from engine.columns import USER_ID, VENUE_ID
from engine.recommenders.gather import gather_visits
from engine.recommenders.id_map import IdMap
from engine.recommenders.protocol import Recommender
from engine.recommenders.registry import MODELS
from engine.recommenders.visits import UNKNOWN


class _Whole(Results):
    """The analysis as the stage read it: no filter or mask of the asker's may change what a model learns."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._manifest, self.edits = read_manifest(root), Edits(root, read_only=True)

    @property
    def manifest(self) -> Manifest:
        return self._manifest


def fit_deferred(root: Path, name: str) -> Recommender:
    """The model learns from the reviews that the stage's own did, and numbers guests and venues as they do."""
    analysis = _Whole(root)
    roster = IdMap.load(analysis.folder_of("recommenders") / "roster")
    visits, now, rows = gather_visits(analysis)
    n_users, unnamed = roster.visited.shape[0] - 1, np.arange(visits.n_users - len(now.guests)) + len(roster.guests)
    users = np.append(roster.user_numbers(now.guests[USER_ID]), unnamed)[visits.users]
    venues = roster.venue_numbers(now.venues[VENUE_ID])[visits.venues]
    seen = rows < analysis.manifest.outputs()["recommenders"].learned_from
    visits = replace(
        visits,
        users=users.astype(np.int32),
        venues=venues.astype(np.int32),
        n_users=n_users,
        venue_facts=roster.venues.merge(visits.venue_facts, how="left"),
    ).take(seen & (users != UNKNOWN) & (users < n_users) & (venues != UNKNOWN))
    return MODELS[name].model.fit(visits, model_settings(analysis), seed=analysis.manifest.settings.seed)
