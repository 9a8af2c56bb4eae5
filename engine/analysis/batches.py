"""The batch map: per-review work on cached batches of tokenised reviews."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from engine.analysis.storage import PARQUET, appearing, table_path, write_table
from engine.columns import DATE, HEADLINE, LANGUAGE, RATING, ROW, TEXT, VENUE_ID
from engine.ingest.languages import detect_languages
from engine.processes import map_nearby
from engine.reader.dishes import DishReading
from engine.text.tokens import Tokens, tokenize

_REVIEWS, _TOKENS, _HEADLINES, _DISHES = "batch_reviews", "batch_tokens", "batch_headlines", "batch_dishes"
COLUMNS = (ROW, VENUE_ID, RATING, DATE, TEXT, HEADLINE, LANGUAGE)  # a change in any other reads no review again
ROWS, CONTENT = "batch_rows", "content"  # the table of a batch's rows, and its column with a hash of each review
_FEW_LIGHT_JOBS = 12
_SUPERSEDED = "superseded"
_ENCODED = {_TOKENS: ["words.list.element"]}  # read as numbers, without a string for each token


@dataclass(frozen=True)
class Batch:
    """Reviews that have text, with the columns in COLUMNS; `tokens.texts[i]` is the text of `reviews.iloc[i]`."""

    reviews: pd.DataFrame
    tokens: Tokens
    reading: DishReading | None = None  # for a stage that asks for it

    def with_columns(self, others: pd.DataFrame | None) -> "Batch":
        """`others` is indexed by row."""
        return self if others is None else Batch(self.reviews.join(others, on=ROW), self.tokens, self.reading)

    def in_languages(self, languages: Collection[str]) -> "Batch":
        chosen = np.flatnonzero(self.reviews[LANGUAGE].isin(languages))
        if len(chosen) == len(self.reviews):
            return self
        reviews = self.reviews.iloc[chosen].reset_index(drop=True)
        return Batch(reviews, self.tokens.take(chosen), self.reading and self.reading.take(chosen))


Superseded = Mapping[int, NDArray[np.integer]]
"""By the number of a batch: its rows that no longer count."""

Apply = Callable[..., dict[str, pd.DataFrame]]


class Job(NamedTuple):
    """`fill(folder, *arguments)` writes one batch's tables. A `light` one takes a tenth of a second or less."""

    fill: Callable[..., None]
    folder: Path
    arguments: tuple[Any, ...]
    light: bool = False

    def run(self) -> None:
        with appearing(self.folder) as draft:
            self.fill(draft, *self.arguments)


Filler = Callable[[list[Job]], Iterator[object]]
"""Gets the jobs done, somewhere, and yields once for each."""


def fill_locally(jobs: list[Job]) -> Iterator[object]:
    return map_nearby(Job.run, jobs, few=_FEW_LIGHT_JOBS if all(job.light for job in jobs) else 1)


def write_batch(folder: Path, reviews: pd.DataFrame) -> None:
    write_table(folder, ROWS, reviews[[ROW, CONTENT]])
    _write_headlines(folder, reviews[reviews[HEADLINE].notna()])
    reviews = reviews[reviews[TEXT].notna()]
    tokens = tokenize(reviews[TEXT].tolist())
    _write_tokens(folder, tokens)
    write_table(folder, _REVIEWS, reviews.drop(columns=[TEXT, CONTENT]))
    words = np.bincount(tokens.text_index[tokens.is_word], minlength=tokens.n_texts).astype(np.int32)
    write_table(folder, "text_lengths", reviews[[ROW]].assign(words=words))


def _write_tokens(folder: Path, tokens: Tokens) -> None:
    """Every text stage reads these again, which is quicker without nulls and without dictionaries of numbers."""
    table, path = tokens.to_arrow(), table_path(folder, _TOKENS)
    fields = (
        field.with_type(pa.large_list(field.type.value_field.with_nullable(False)))
        if pa.types.is_large_list(field.type)
        else field
        for field in table.schema
    )
    pq.write_table(table.cast(pa.schema(fields)), path, use_dictionary=_ENCODED[_TOKENS], compression="lz4")


def _write_headlines(folder: Path, reviews: pd.DataFrame) -> None:
    languages = reviews[LANGUAGE].astype("str")
    languages = languages.fillna(detect_languages(reviews[HEADLINE][languages.isna()].astype("str")))
    table = tokenize(reviews[HEADLINE].tolist()).to_arrow().append_column(ROW, pa.array(reviews[ROW]))
    pq.write_table(table.append_column(LANGUAGE, pa.array(languages)), table_path(folder, _HEADLINES))


def read_headlines(folder: Path) -> Batch:
    """The headlines of a batch, also of reviews without a text, with their row and language."""
    table = pq.read_table(table_path(folder, _HEADLINES), use_threads=False)
    return Batch(table.select([ROW, LANGUAGE]).to_pandas(), Tokens.from_arrow(table))


def write_superseded(folder: Path, rows: Sequence[NDArray[np.integer]]) -> None:
    """`rows[i]` are the reviews of batch i that a later batch has in a newer version."""
    numbers = np.repeat(np.arange(len(rows)), [len(each) for each in rows]).astype(np.int32)
    write_table(folder, _SUPERSEDED, pd.DataFrame({"batch": numbers, ROW: np.concatenate([numbers[:0], *rows])}))


def read_superseded(folder: Path) -> Superseded:
    listed = pd.read_parquet(table_path(folder, _SUPERSEDED))
    return {number: rows.to_numpy() for number, rows in listed.groupby("batch")[ROW]}


def write_dish_reading(folder: Path, reading: DishReading) -> None:
    pq.write_table(reading.table, table_path(folder, _DISHES), **PARQUET)


def read_batch(
    folders: Sequence[Path],
    rows: NDArray[np.integer] | None = None,
    readings: Sequence[Path] = (),
    superseded: Superseded | None = None,
) -> Batch:
    """The reviews of one or more batches as one; only `rows`, if given. `readings` are the reader's same batches."""
    frames, masks = [], []
    for number, folder in enumerate(folders):
        frame = pq.ParquetFile(table_path(folder, _REVIEWS)).read(use_threads=False).to_pandas(use_threads=False)
        live = ~np.isin(frame[ROW], (superseded or {}).get(number, []))
        masks.append(live if rows is None else live & np.isin(frame[ROW], rows))
        frames.append(frame[masks[-1]])

    def joined(sources: Sequence[Path], name: str) -> pa.Table:
        files = (pq.ParquetFile(table_path(source, name), read_dictionary=_ENCODED.get(name)) for source in sources)
        tables = (file.read(use_threads=False) for file in files)
        parts = (table if mask.all() else table.filter(mask) for table, mask in zip(tables, masks, strict=True))
        return pa.concat_tables(parts, promote_options="permissive")  # an older batch's lists may hold nulls

    tokens = Tokens.from_arrow(joined(folders, _TOKENS))
    reviews = pd.concat(frames, ignore_index=True).assign(**{TEXT: pd.array(tokens.texts, dtype="str")})
    return Batch(reviews, tokens, DishReading(joined(readings, _DISHES)) if readings else None)


def apply_to_batch(
    folder: Path,
    source: Path,
    readings: tuple[Path, ...],
    languages: Collection[str] | None,
    others: pd.DataFrame | None,
    apply: Apply,
    arguments: tuple[Any, ...],
) -> None:
    batch = read_batch([source], readings=readings).with_columns(others)
    batch = batch if languages is None else batch.in_languages(languages)
    for name, frame in apply(batch, *arguments).items() if len(batch.reviews) else ():
        write_table(folder, name, frame)


def gather(
    folders: Sequence[Path], name: str, target: Path, firsts: Mapping[str, NDArray[np.int32]], superseded: Superseded
) -> None:
    """Join the batches' parts of a table into one file, which queries read much faster.

    A column in `firsts` counts from 0 in each part, and in the whole from that batch's number.
    """
    parts = []
    for number, folder in enumerate(folders):
        if (path := table_path(folder, name)).exists():
            part = pq.ParquetFile(path).read(use_threads=False)
            if number in superseded:
                part = part.filter(~np.isin(part[ROW], superseded[number]))
            for column, first in firsts.items():
                part = part.set_column(part.column_names.index(column), column, pc.add(part[column], first[number]))
            parts.append(part)
    parts = [part for part in parts if len(part)] or parts[:1]  # an empty part may not know its types
    whole = pa.concat_tables(parts, promote_options="permissive")
    if np.any(np.diff([part[ROW][end].as_py() for part in parts if len(part) for end in (0, -1)])[1::2] < 0):
        whole = whole.take(np.argsort(whole[ROW].to_numpy(), kind="stable"))  # an edited review keeps its place
    write_table(target, name, whole)
