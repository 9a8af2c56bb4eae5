"""Reading the word lists and patterns that ship as data files."""

import hashlib
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

ENGINE = Path(__file__).parent
_NOT_DATA = {".py", ".pyi", ".md"}


def read_lines(path: Path) -> list[str]:
    """The lines of a list, without blank lines and `#` comment lines."""
    lines = (line.strip() for line in path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def fingerprint(folder: Path) -> str:
    """A hash of the word lists and weights at a path. Code, model cards and what only training reads do not count."""
    whole = hashlib.sha256()
    for path in sorted(folder.rglob("*")) if folder.is_dir() else [folder]:
        name = path.relative_to(folder)
        unread = any(part in ("training", "__pycache__") or part.startswith(".") for part in name.parts)
        if path.is_file() and path.suffix not in _NOT_DATA and not unread:
            whole.update(name.as_posix().encode() + _hash_of(path, path.stat().st_mtime_ns))
    return whole.hexdigest()


@cache
def _hash_of(path: Path, _modified: int) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
