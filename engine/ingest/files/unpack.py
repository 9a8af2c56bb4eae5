"""The files inside folders, zip archives and gzip files, within the limits."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path, PurePosixPath

from engine.errors import UserError
from engine.ingest import limits
from engine.ingest.files.table import File

DATA_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".item", ".inter", ".json", ".jsonl", ".ndjson", ".geojson"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".pq", ".gz", ".zip"),
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DOCUMENT_PARTS = {"[Content_Types].xml", "Index/Document.iwa"}  # Word and PowerPoint; Numbers and Pages
_DAMAGED = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError)


@dataclass
class Unpacker:
    """Yields files one by one. `passed_over` collects what a folder or archive held that is no data file."""

    passed_over: list[str] = field(default_factory=list)
    _files: int = 0
    _unpacked_bytes: int = 0

    def files(self, paths: Sequence[Path]) -> Iterator[File]:
        for path, name in zip(paths, _display_names(paths), strict=True):
            if not path.is_dir():
                yield from self._open(_load(path, name), depth=0)
                continue
            found = (inner.relative_to(path).as_posix() for inner in sorted(path.rglob("*")) if inner.is_file())
            wanted = [inside for inside in found if self._wanted(inside)]
            self._expect(len(wanted))
            for inside in wanted:
                yield from self._open(_load(path / inside, f"{name}/{inside}" if len(paths) > 1 else inside), depth=0)

    def _wanted(self, name: str) -> bool:
        if not (wanted := is_data_file(name)) and not _is_hidden(name):
            self.passed_over.append(name)
        return wanted

    def _open(self, file: File, *, depth: int) -> Iterator[File]:
        self._files += 1
        self._expect(0)
        if depth > limits.ARCHIVE_DEPTH:
            raise UserError(f"{file.name} lies in archives more than {limits.ARCHIVE_DEPTH} deep, which is the limit.")
        if not file.data.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            yield file
            return
        try:
            yield from (self._unzip if file.data.startswith(b"PK") else self._gunzip)(file, depth)
        except _DAMAGED as error:
            raise UserError(f"{file.name} is damaged or incomplete, and cannot be unpacked ({error}).") from error

    def _expect(self, more_files: int) -> None:
        if self._files + more_files > limits.FILES:
            raise UserError(f"There are more than {limits.FILES:,} files, which is the limit.")

    def _gunzip(self, file: File, depth: int) -> Iterator[File]:
        with gzip.GzipFile(fileobj=io.BytesIO(file.data)) as packed:
            data = packed.read(self._allowance(file) + 1)
        self._spend(file, len(data))
        yield from self._open(File(file.name.removesuffix(".gz"), data, file.modified), depth=depth + 1)

    def _unzip(self, file: File, depth: int) -> Iterator[File]:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if _WORKBOOK_PARTS & set(archive.namelist()):
                self._spend(file, sum(member.file_size for member in archive.infolist()))
                yield file
                return
            if _DOCUMENT_PARTS & set(archive.namelist()):
                raise UserError(f"{file.name} is a document, not a table of reviews. Save its table as CSV or xlsx.")
            members = [member for member in archive.infolist() if not member.is_dir() and self._wanted(member.filename)]
            self._expect(len(members))
            self._spend(file, sum(member.file_size for member in members))  # zipfile reads no more than is declared
            for member in sorted(members, key=lambda member: member.filename):
                if member.flag_bits & 1:
                    raise UserError(f"{file.name} is protected by a password. Unpack it first.")
                inner = File(f"{file.name}/{member.filename}", archive.read(member), _saved_on(member, file))
                yield from self._open(inner, depth=depth + 1)

    def _allowance(self, file: File) -> int:
        by_ratio = max(limits.SMALL_BYTES, limits.PACKING_RATIO * len(file.data))
        return min(by_ratio, limits.UNPACKED_BYTES - self._unpacked_bytes)

    def _spend(self, file: File, size: int) -> None:
        if size > self._allowance(file):
            raise UserError(
                f"{file.name} unpacks to more than {self._allowance(file) / 1e6:,.0f} MB. The limit is "
                f"{limits.PACKING_RATIO} times an archive's own size, and {limits.UNPACKED_BYTES / 1e9:g} GB in all."
            )
        self._unpacked_bytes += size


def is_data_file(name: str) -> bool:
    """Whether a file of this name, inside a folder or an archive, is read."""
    path = PurePosixPath(name)
    about = path.stem.lower().startswith(("readme", "licen"))
    return path.suffix.lower() in DATA_SUFFIXES and not about and not _is_hidden(name)


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX", "~$")) and part != ".." for part in PurePosixPath(name).parts)


def _display_names(paths: Sequence[Path]) -> list[str]:
    """File names; with as much of their folders as tells them apart, if some are the same."""
    paths = [path.absolute() for path in paths]
    if len({path.name for path in paths}) == len(paths):
        return [path.name for path in paths]
    common = os.path.commonpath([path.parent for path in paths])
    return [path.relative_to(common).as_posix() for path in paths]


def _load(path: Path, name: str) -> File:
    name = os.fsencode(name).decode(errors="replace")
    try:
        status = path.stat()
        if status.st_size > limits.FILE_BYTES:
            raise UserError(f"{name} is larger than {limits.FILE_BYTES / 1e9:g} GB, which is the limit. Split it.")
        return File(name, path.read_bytes(), date.fromtimestamp(status.st_mtime))
    except OSError as error:
        raise UserError(f"{path} cannot be opened: {error.strerror}.") from error


def _saved_on(member: zipfile.ZipInfo, archive: File) -> date:
    year, month, day = member.date_time[:3]
    return date(year, month, day) if year > 1980 else archive.modified  # 1980 is what zip writes for "unknown"
