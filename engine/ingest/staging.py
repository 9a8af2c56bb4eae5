"""Uploaded files and the analyst's choices about them, kept on disk until the analysis starts."""

import re
import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel

from engine.home import data_folder
from engine.ingest.options import ReadOptions

KEPT_DAYS = 7
_TOKEN = re.compile(r"[0-9a-f]{24}")
_UNSAFE = re.compile(r'[<>:"|?*\x00-\x1f\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")
_NAME_BYTES = 120
_FOLDERS_DEEP = 3


class Choices(BaseModel, frozen=True):
    reading: ReadOptions = ReadOptions()
    merged_labels: dict[str, str] = {}
    name: str | None = None
    own_venues: list[str] | None = None
    add: bool | None = None
    newest: bool = False
    min_reviews_per_reviewer: int = 1
    min_reviews_per_venue: int = 1


@dataclass(frozen=True)
class Staged:
    """One import under way. Its `token` is safe to put in a URL."""

    token: str

    @classmethod
    def create(cls) -> "Staged":
        """A new import. Those that were abandoned over a week ago are cleared away."""
        for folder in _uploads().glob("*"):
            if _TOKEN.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > KEPT_DAYS * 86_400:
                cls(folder.name).discard()
        staged = cls(secrets.token_hex(12))
        staged._files.mkdir(parents=True)
        return staged

    @classmethod
    def find(cls, token: str | None) -> "Staged | None":
        return cls(token) if token and _TOKEN.fullmatch(token) and cls(token)._files.is_dir() else None

    @property
    def _files(self) -> Path:
        return _uploads() / self.token / "files"

    @property
    def paths(self) -> list[Path]:
        """The files and folders, in the order in which they came."""
        return sorted(self._files.glob("*"), key=lambda path: (path.stat().st_mtime_ns, path.name))

    @property
    def fingerprint(self) -> tuple[tuple[str, int], ...]:
        """Changes whenever the files do."""
        return tuple((str(path), path.stat().st_mtime_ns) for path in sorted(self._files.rglob("*")))

    @property
    def choices(self) -> Choices:
        path = self._files.with_name("choices.json")
        return Choices.model_validate_json(path.read_bytes()) if path.exists() else Choices()

    def choose(self, **changes: Any) -> None:
        """Change some fields of the choices, or of their reading options."""
        current = self.choices.model_dump()
        reading = {name: changes.pop(name) for name in [*changes] if name in ReadOptions.model_fields}
        draft = self._files.with_name("choices.draft")
        choices = Choices(**current | changes | {"reading": current["reading"] | reading})
        draft.write_text(choices.model_dump_json(), encoding="utf-8")
        draft.replace(draft.with_suffix(".json"))

    def add(self, name: str, content: bytes) -> None:
        """Store a file. One with the name of another gets a number; the same file again is stored once."""
        wanted = path = self._files / safe_name(name)
        number = 1
        while path.exists() and (path.is_dir() or path.read_bytes() != content):
            number += 1
            path = wanted.with_stem(f"{wanted.stem} {number}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def remove(self, name: str) -> None:
        for path in self.paths:
            if path.name == name:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def discard(self) -> None:
        shutil.rmtree(self._files.parent, ignore_errors=True)


def safe_name(name: str) -> PurePosixPath:
    """A relative path that stays in its folder and is valid on every system, as close to `name` as that allows."""
    parts = []
    for part in re.split(r"[/\\]", name):
        part = _WINDOWS_DEVICE.sub(r"\1_", _UNSAFE.sub("_", part).rstrip(". ").lstrip())
        if part:
            parts.append(part.encode()[-_NAME_BYTES:].decode(errors="ignore"))
    return PurePosixPath(*parts[-_FOLDERS_DEEP - 1 :] or ["reviews"])


def _uploads() -> Path:
    return data_folder() / "uploads"
