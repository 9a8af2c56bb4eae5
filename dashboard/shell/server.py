"""Starting the dashboard with the project's own Streamlit settings, from any folder."""

import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

EXTRA_FOLDER = "AFTERTASTE_OPEN"  # an analysis outside the data folder, to open first

_PACKAGE = Path(__file__).parents[1]


def streamlit_options() -> dict[str, Any]:
    """The settings in .streamlit/config.toml, which a wheel holds inside this package, by their dotted names."""
    packaged = _PACKAGE / ".streamlit" / "config.toml"
    path = packaged if packaged.exists() else _PACKAGE.parent / ".streamlit" / "config.toml"
    return dict(_flattened(tomllib.loads(path.read_text(encoding="utf-8"))))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def serve(folder: Path | None, changes: dict[str, Any]) -> None:
    """Run until interrupted. The settings go in as flags, which outrank any Streamlit configuration of the user's."""
    from streamlit import net_util
    from streamlit.web import bootstrap

    # Streamlit would ask Amazon for this computer's public address when another site's page tries to connect.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    if folder:
        os.environ[EXTRA_FOLDER] = str(folder.resolve())
    options = streamlit_options() | changes
    bootstrap.load_config_options(options)
    bootstrap.run(str(_PACKAGE / "app.py"), False, [], options)
