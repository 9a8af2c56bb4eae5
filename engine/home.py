"""Where Aftertaste keeps a user's files."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("AFTERTASTE_HOME") or platformdirs.user_data_path("aftertaste", appauthor=False))
