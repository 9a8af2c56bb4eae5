"""The answers to the themes' questions. Each is cached like a batch, so that an edit asks no other question again."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd

from engine.analysis.context import Context
from engine.analysis.manifest import Manifest, Output
from engine.analysis.results import Results
from engine.analysis.storage import appearing, digest, table_path, write_table
from engine.columns import ROW
from engine.questions.bit_sets import among
from engine.questions.clauses import answering_clauses
from engine.questions.matching import terms_of
from engine.questions.syntax import parse
from engine.questions.whole_words import may_hold
from engine.source import Source

_TABLE = "answered"


class Asked(NamedTuple):
    question: str
    exact: bool

    @property
    def terms(self) -> list[str]:
        """An answer holds one of these. Empty if it need not, as when the meaning will do."""
        question = parse(self.question)
        by_words = self.exact or not any(each.words for each in question.alternatives)
        return terms_of(question, exact=True) if by_words else []


def saved_answers(context: Context, questions: Collection[Asked]) -> dict[Asked, pd.DataFrame]:
    """Words are looked for in one pass, and after an addition only in the reviews that it brought or changed."""
    index = context.ran("search") and context.folder_of("search").name
    stems = {asked: f"batches/themes-{digest(context.method, asked)}" for asked in questions}
    names = {
        asked: stem + digest(context.manifest.dataset.folder, not asked.terms and index)
        for asked, stem in stems.items()
    }
    context.output.batches += names.values()
    missing = [asked for asked, name in names.items() if not (context.root / name).exists()]

    def save(asked: Asked, source: Source, *known: pd.DataFrame) -> None:
        found = [*known]
        if not known or _may_answer(source, asked):
            found.append(answering_clauses(source, asked.question, exact=asked.exact))
        with appearing(context.root / names[asked]) as folder:
            write_table(folder, _TABLE, pd.concat(found).sort_values(ROW))

    def load(name: str) -> pd.DataFrame:
        return pd.read_parquet(table_path(context.root / name, _TABLE))

    last, by_words = context.before_additions(), [asked for asked in missing if asked.terms]
    earlier = {
        asked: name for name in (last.batches if last else ()) for asked in by_words if name.startswith(stems[asked])
    }
    if last and earlier:
        returned = context.query("SELECT row FROM reviews WHERE added > $through", through=last.through)[ROW]
        unseen = pd.Series([*context.unseen_by(last), *returned], dtype="int32")
        with _only(context, *among(ROW, unseen, "rows")) as source:
            for asked, name in earlier.items():
                save(asked, source, load(name)[lambda known: ~known[ROW].isin(unseen)])
    if afresh := [asked for asked in by_words if asked not in earlier]:
        with _only(context, *may_hold([term for asked in afresh for term in asked.terms])) as source:
            for asked in afresh:
                save(asked, source)
    for asked in missing:
        if asked not in by_words:
            save(asked, context)
    return {asked: load(name) for asked, name in names.items()}


def _may_answer(source: Source, asked: Asked) -> bool:
    condition, parameters = may_hold(asked.terms)
    return not source.query(f"SELECT row FROM reviews WHERE {condition} LIMIT 1", **parameters).empty


class _SomeReviews(Results):
    """The table `reviews` of its folder, and no other."""

    def __init__(self, folder: Path, context: Context) -> None:
        super().__init__(folder)
        self._manifest, self.edits = context.manifest, context.edits

    @property
    def manifest(self) -> Manifest:
        return self._manifest

    def _outputs(self) -> dict[str, Output]:
        return {}

    def _table_paths(self) -> dict[str, Path]:
        return {"reviews": table_path(self.root, "reviews")}


@contextmanager
def _only(context: Context, condition: str, parameters: dict[str, object]) -> Iterator[Source]:
    with TemporaryDirectory(dir=context.folder) as folder:
        file = str(table_path(Path(folder), "reviews"))
        sql = f"COPY (FROM reviews WHERE {condition}) TO $file (FORMAT parquet, COMPRESSION lz4)"
        context.query(sql, file=file, **parameters)
        yield _SomeReviews(Path(folder), context)
