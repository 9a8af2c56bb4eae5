"""Running an analysis and waiting for it.

`cluster` is the address of a Dask scheduler, to which the per-review work, and so the reviews, are then sent.
"""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from engine.analysis import locks
from engine.analysis.analysis import Analysis, open_analysis
from engine.analysis.batches import Filler, fill_locally
from engine.analysis.cluster import cluster_filler
from engine.analysis.folder import save_dataset
from engine.analysis.runner import Progress, check_settings, run_stages
from engine.analysis.settings import Settings
from engine.ingest.dataset import Dataset


def analyze(
    dataset: Dataset,
    folder: str | Path,
    *,
    settings: Settings | None = None,
    progress: Progress | None = None,
    name: str | None = None,
    cluster: str | None = None,
) -> Analysis:
    """Analyse `dataset` into a new folder, or over an earlier analysis, redoing only what changed."""
    check_settings(settings or Settings())
    save_dataset(dataset, Path(folder).expanduser(), name=name, settings=settings)
    return update(folder, progress=progress, cluster=cluster)


def add_reviews(
    dataset: Dataset, folder: str | Path, *, progress: Progress | None = None, cluster: str | None = None
) -> Analysis:
    """Add the reviews that the analysis has not seen. They go through the text models as fitted."""
    save_dataset(dataset, Path(folder).expanduser(), add=True)
    return update(folder, progress=progress, cluster=cluster)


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
