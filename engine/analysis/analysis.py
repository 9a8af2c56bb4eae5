"""An analysis folder, opened for reading."""

from collections.abc import Iterable
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.analysis import datasets, job
from engine.analysis.edits import Edits
from engine.analysis.filters import EVERYTHING, Filter
from engine.analysis.manifest import FILE_NAME, Manifest, StageRecord, State, read_manifest
from engine.analysis.results import Results
from engine.analysis.settings import Settings
from engine.analysis.storage import digest
from engine.ingest.history.changes import updates_of, versions_of
from engine.ingest.history.ledger import Addition
from engine.insights.actions import verdicts
from engine.insights.actions.records import KIND as ACTION
from engine.insights.actions.records import Action, actions, new_action, stored_actions
from engine.insights.inbox import lists, marks
from engine.recommenders.serving.feedback import Feedback

if TYPE_CHECKING:
    import shap

    from engine.recommenders.personas.fitted import FittedPersonas
    from engine.recommenders.serving.guests import Guest
    from engine.recommenders.serving.service import Serving

_STOPPED = "The run was cancelled or cut off before this step. Resuming carries on from here."


class Analysis(Results):
    """It always shows the folder's latest results, also while a run is adding to them."""

    def __init__(self, folder: Path, only: Filter = EVERYTHING, *, read_only: bool = False) -> None:
        super().__init__(folder, only)
        self.edits = Edits(folder, read_only=read_only)
        self.feedback = Feedback(self, self.edits)
        self._read: tuple[object, Manifest] = (None, read_manifest(folder))
        self._served: tuple[str, Serving] | None = None

    def __repr__(self) -> str:
        return f"Analysis({str(self.root)!r})"

    @property
    def manifest(self) -> Manifest:
        try:
            status = (self.root / FILE_NAME).stat()
        except FileNotFoundError:
            return read_manifest(self.root)
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        if stamp != self._read[0]:
            self._read = (stamp, read_manifest(self.root))
        return self._read[1]

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def settings(self) -> Settings:
        return self.manifest.settings

    @property
    def running(self) -> bool:
        return job.is_running(self.root)

    @property
    def records(self) -> dict[str, StageRecord]:
        """Each stage's state, progress, time and reason. One left unfinished with no run under way is "stopped"."""
        unfinished = () if self.running else ("waiting", "running")
        return {
            name: record.model_copy(update={"state": "stopped", "reason": _STOPPED})
            if record.state in unfinished
            else record
            for name, record in self.manifest.stages.items()
        }

    @property
    def stages(self) -> dict[str, State]:
        return {name: record.state for name, record in self.records.items()}

    @property
    def additions(self) -> list[Addition]:
        """The first import and every change to the reviews since, the oldest first."""
        return datasets.load_additions(self.root, self.manifest)

    def versions(self, rows: Iterable[int]) -> pd.DataFrame:
        """These reviews as each export had them, the oldest version first."""
        return versions_of(datasets.load_ledger(self.root, self.manifest), list(rows))

    def updates(self, addition: int) -> pd.DataFrame:
        """Each field that an addition changed in a known review, `before` and `after`."""
        return updates_of(datasets.load_ledger(self.root, self.manifest), addition)

    def incidents(self, *, new: bool = False) -> pd.DataFrame:
        """The reviews that report one, the surest and gravest first. With `new`, those of the latest addition."""
        return lists.incidents(self, lists.Tray(new=new))

    def unhappy_reviews(self, *, new: bool = False) -> pd.DataFrame:
        """Those without an incident, the newest first."""
        return lists.unhappy(self, lists.Tray(new=new))

    def mark_handled(self, row: int, note: str | None = None) -> None:
        """Without a `note`, it keeps the one that it has."""
        self.edits.set(marks.KIND, str(int(row)), marks.new_mark(self, row, note)._asdict())

    def reopen(self, row: int) -> None:
        """Take back `mark_handled`, with its note."""
        self.edits.remove(marks.KIND, str(int(row)))

    def record_action(self, venue: str, point: str, day: date | str, note: str = "") -> Action:
        """Note what a restaurant did about a complaint from `day` on. `venue` and `point` are ids or labels."""
        action = new_action(self, venue, point, day, note)
        self.edits.set(ACTION, action.key, action.stored)
        return action

    def remove_action(self, action: Action) -> None:
        for key, stored in stored_actions(self).items():
            if stored.key == action.key:
                self.edits.remove(ACTION, key)

    @property
    def actions(self) -> list[Action]:
        """The latest first."""
        return actions(self)

    def verdict(self, action: Action) -> verdicts.Verdict:
        """Whether its complaint fell by more than it would have anyway."""
        return verdicts.verdict(self, action)

    @property
    def revision(self) -> str:
        """Changes whenever a table or an edit does."""
        return digest(self.results_key, self.edits.snapshot().by_kind)

    @property
    def serving(self) -> "Serving":
        """The fitted recommenders, loaded on first use."""
        from engine.analysis.deferred import fit_deferred
        from engine.insights.recommenders.comparison import default_list_model
        from engine.recommenders.serving.service import Serving

        fitted = self._output("recommenders")  # says why, if there are none
        key = self.results_key
        if self._served is None or self._served[0] != key:
            default = default_list_model(self)
            fit = partial(fit_deferred, self.root)
            self._served = (
                key,
                Serving(self, self.feedback, learned_from=fitted.learned_from, default_model=default, fit_deferred=fit),
            )
        return self._served[1]

    @property
    def fitted_personas(self) -> "FittedPersonas":
        """The fitted personas, loaded on first use."""
        from engine.recommenders.personas.fitted import load_fitted

        return load_fitted(self.folder_of("personas"))

    def search(self, query: str, k: int = 10) -> pd.DataFrame:
        """The `k` reviews that best answer a question in any language, the best first: row, start, end, score, field.

        `start:end` are characters of the review's `field`, its text or its headline. A `score` under 0.5 is a near
        miss, which pages do not count. The query may have "quoted phrases", OR and -minus.
        """
        from engine.insights.reviews.search import best_answers

        return best_answers(self, query, k)

    def guest(self, user_id: str | None = None) -> "Guest":
        """A guest to follow live, through ratings, personas and lists. Without an id, a newcomer."""
        from engine.recommenders.serving.guests import Guest

        return Guest(self, user_id)

    def predict(self, pairs: pd.DataFrame, model: str = "hybrid") -> NDArray[np.floating]:
        """The stars that each `user_id` would give each `venue_id`."""
        return self.serving.predict(pairs, model=model)

    def recommend(self, user_ids: Iterable[str], k: int = 10, model: str | None = None, **options: Any) -> pd.DataFrame:
        """The `k` best venues that each guest has not reviewed: user_id, rank, venue_id, score, basis, fallback.

        The options are `variety` and the filters `cuisine`, `price`, `near`, `within_km` and `dish`.
        Inactive venues are left out, unless `include_inactive`.
        """
        return self.serving.recommend(user_ids, k=k, model=model, **options)

    def recommend_group(self, user_ids: Iterable[str], k: int = 10, **options: Any) -> pd.DataFrame:
        """One list for guests who go out together, by the `strategy` "average" or "least_misery"."""
        return self.serving.recommend_group(user_ids, k=k, **options)

    def similar_venues(self, venue_id: str, k: int = 10, **filters: Any) -> pd.DataFrame:
        """The venues most like this one: rank, venue_id, score, basis."""
        return self.serving.similar_venues(venue_id, k=k, **filters)

    def explain(self, pairs: pd.DataFrame) -> "shap.Explanation":
        """SHAP values of the hybrid's forecasts. With the base value, each row adds up to `predict(pairs)`."""
        from engine.insights.explanations.cases import shap_explanation

        return shap_explanation(self, *self.serving.hybrid_features(pairs))


def open_analysis(folder: str | Path, only: Filter = EVERYTHING, *, read_only: bool = False) -> Analysis:
    """With `only`, the view `kept`, and so every statistic, covers just the reviews that pass that filter."""
    return Analysis(Path(folder).expanduser().resolve(), only, read_only=read_only)
