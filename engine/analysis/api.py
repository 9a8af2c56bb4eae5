"""Running an analysis and waiting for it.

`cluster` is the address of a Dask scheduler, to which the per-review work, and so the reviews, are then sent.
"""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from engine.analysis import additions, erasure, locks
from engine.analysis.analysis import Analysis, open_analysis
from engine.analysis.batches import Filler, fill_locally
from engine.analysis.cluster import cluster_filler
from engine.analysis.folder import save_dataset
from engine.analysis.runner import Progress, check_settings, run_stages
from engine.analysis.settings import Settings
from engine.ingest.dataset import Dataset
from engine.ingest.read import Paths


def analyze(
    dataset: Dataset,
    folder: str | Path,
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
    name: str | None = None,
    replace: bool = False,
    cluster: str | None = None,
) -> Analysis:
    """Analyse `dataset` into a new folder, or over an earlier analysis, redoing only what changed.

    It refuses to drop reviews that the earlier analysis has and `dataset` lacks, but for `replace`.
    """
    check_settings(settings or Settings())
    save_dataset(dataset, Path(folder).expanduser(), name=name, settings=settings, replacing=replace)
    return update(folder, progress=progress, cluster=cluster)


def add_reviews(
    dataset: Dataset,
    folder: str | Path,
    *,
    anyway: bool = False,
    newest: bool = False,
    progress: Progress | None = None,
    cluster: str | None = None,
) -> Analysis:
    """Add an export's new reviews, and update those that it repeats. They go through the text models as fitted.

    One that seems not to belong is refused, but for `anyway`. One that looks older than what the analysis has only
    fills gaps, but for `newest`.
    """
    additions.add(dataset, Path(folder).expanduser(), anyway=anyway, newest=newest)
    return update(folder, progress=progress, cluster=cluster)


def add_venues(
    files: Paths, folder: str | Path, *, encoding: str | None = None, progress: Progress | None = None
) -> Analysis:
    """Add a table of restaurants. Its names, cuisines, prices and places replace those known so far."""
    additions.add_venues(files, Path(folder).expanduser(), encoding=encoding)
    return update(folder, progress=progress)


def merge_venues(folder: str | Path, this: str, into: str, *, progress: Progress | None = None) -> Analysis:
    """Count one restaurant's reviews, past and future, as another's. Each is given by its id or its name."""
    additions.merge_venues(Path(folder).expanduser(), this, into)
    return update(folder, progress=progress)


def undo_addition(folder: str | Path, number: int | None = None, *, progress: Progress | None = None) -> Analysis:
    """Take back one of `Analysis.additions`, by default the last."""
    additions.undo(Path(folder).expanduser(), number)
    return update(folder, progress=progress)


def erase_reviewer(folder: str | Path, reviewer: str, *, progress: Progress | None = None) -> Analysis:
    """Erase a reviewer, by id or name, for good. Every model is fitted again, and later additions leave them out."""
    erasure.erase_reviewer(Path(folder).expanduser(), reviewer)
    return update(folder, progress=progress)


def update(
    folder: str | Path,
    *,
    settings: Settings | None = None,
    refit: bool = False,
    progress: Progress | None = None,
    cluster: str | None = None,
) -> Analysis:
    """Finish a stopped run, repair damage, and apply edits or new settings.

    With `refit`, every model learns from added reviews too.
    """
    analysis = open_analysis(folder)
    connection: AbstractContextManager[Filler] = cluster_filler(cluster) if cluster else nullcontext(fill_locally)
    with locks.holding(analysis.root), connection as filler:
        run_stages(analysis.root, settings=settings, refit=refit, progress=progress, filler=filler)
    return analysis
