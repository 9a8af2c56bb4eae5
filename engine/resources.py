"""Reading the word lists and patterns that ship as data files."""

import tomllib
from pathlib import Path
from typing import Any


def read_lines(path: Path) -> list[str]:
    """The lines of a list, without blank lines and `#` comment lines."""
    lines = (line.strip() for line in path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))
