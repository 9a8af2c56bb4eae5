"""The batch map: per-review work on cached batches of tokenised reviews."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from engine.analysis.storage import PARQUET, appearing, table_path, write_table
from engine.columns import ROW, TEXT
from engine.processes import map_apart
from engine.text.tokens import Tokens, tokenize

_REVIEWS, _TOKENS = "batch_reviews", "batch_tokens"


@dataclass(frozen=True)
class Batch:
    """Reviews that have text in an analysed language; `tokens.texts[i]` is the text of `reviews.iloc[i]`."""

    reviews: pd.DataFrame
    tokens: Tokens


Apply = Callable[..., dict[str, pd.DataFrame]]


class Job(NamedTuple):
    """`fill(folder, *arguments)` writes one batch's tables."""

    fill: Callable[..., None]
    folder: Path
    arguments: tuple[Any, ...]

    def run(self) -> None:
        with appearing(self.folder) as draft:
            self.fill(draft, *self.arguments)


Filler = Callable[[list[Job]], Iterator[object]]
"""Gets the jobs done, somewhere, and yields once for each."""


def fill_locally(jobs: list[Job]) -> Iterator[object]:
    return map_apart(Job.run, jobs)


def write_batch(folder: Path, reviews: pd.DataFrame) -> None:
    tokens = tokenize(reviews[TEXT].tolist())
    pq.write_table(tokens.to_arrow(), table_path(folder, _TOKENS))
    write_table(folder, _REVIEWS, reviews.drop(columns=TEXT))
    words = np.bincount(tokens.text_index[tokens.is_word], minlength=tokens.n_texts).astype(np.int32)
    write_table(folder, "text_lengths", reviews[[ROW]].assign(words=words))


def read_batch(folders: Sequence[Path], rows: NDArray[np.integer] | None = None) -> Batch:
    """The reviews of one or more batches as one; only `rows`, if given."""
    frames, tables = [], []
    for folder in folders:
        frame = pd.read_parquet(table_path(folder, _REVIEWS))
        table = pq.read_table(table_path(folder, _TOKENS), use_threads=False)
        wanted = np.ones(len(frame), bool) if rows is None else np.isin(frame[ROW], rows)
        frames.append(frame[wanted])
        tables.append(table if wanted.all() else table.filter(wanted))
    tokens = Tokens.from_arrow(pa.concat_tables(tables))
    reviews = pd.concat(frames, ignore_index=True)
    return Batch(reviews.assign(**{TEXT: pd.array(tokens.texts, dtype="str")}), tokens)


def apply_to_batch(folder: Path, source: Path, apply: Apply, arguments: tuple[Any, ...]) -> None:
    for name, frame in apply(read_batch([source]), *arguments).items():
        write_table(folder, name, frame)


def gather(folders: Sequence[Path], name: str, target: Path) -> None:
    """Join the batches' parts of a table into one file, which queries read much faster."""
    parts = [pq.read_table(path) for folder in folders if (path := table_path(folder, name)).exists()]
    parts = [part for part in parts if len(part)] or parts[:1]  # an empty part may not know its types
    pq.write_table(pa.concat_tables(parts, promote_options="permissive"), table_path(target, name), **PARQUET)
