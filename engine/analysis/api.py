"""Running an analysis and waiting for it."""

from pathlib import Path

from engine.analysis import locks
from engine.analysis.analysis import Analysis, open_analysis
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
) -> Analysis:
    """Analyse `dataset` into a new folder, or over an earlier analysis, redoing only what changed."""
    check_settings(settings or Settings())
    save_dataset(dataset, Path(folder).expanduser(), name=name, settings=settings)
    return update(folder, progress=progress)


def add_reviews(dataset: Dataset, folder: str | Path, *, progress: Progress | None = None) -> Analysis:
    """Add the reviews that the analysis has not seen. They go through the text models as fitted."""
    save_dataset(dataset, Path(folder).expanduser(), add=True)
    return update(folder, progress=progress)


def update(
    folder: str | Path, *, settings: Settings | None = None, refit: bool = False, progress: Progress | None = None
) -> Analysis:
    """Finish a stopped run and apply edits or new settings. With `refit`, text models learn from added reviews too."""
    analysis = open_analysis(folder)
    with locks.holding(analysis.root):
        run_stages(analysis.root, settings=settings, refit=refit, progress=progress)
    return analysis
