"""The demo city as an analysis."""

import tempfile
import threading
from pathlib import Path

from engine.analysis import job, library
from engine.analysis.analysis import open_analysis
from engine.analysis.folder import save_dataset
from engine.analysis.manifest import FILE_NAME

_one_tab_at_a_time = threading.Lock()


def demo_folder() -> Path:
    """The demo's analysis, written and started, with its one action on record, if it is not there."""
    folder = library.analyses_folder() / "demo-city"
    with _one_tab_at_a_time:
        if not (folder / FILE_NAME).exists():
            from engine.ingest.read import read_reviews
            from sample_data import stories
            from sample_data.city import write

            with tempfile.TemporaryDirectory() as scratch:
                reviews, venues = write(Path(scratch))
                save_dataset(read_reviews([reviews], venues=venues), folder, name="Demo city", invented=True)
            fix = stories.FIXED_VENUE.venue_id, stories.FIXED_POINT, stories.FIXED_ON, stories.FIXED_NOTE
            open_analysis(folder).record_action(*fix)
            job.start(folder)
    return folder
