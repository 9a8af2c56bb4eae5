"""What a running stage reads from and writes to."""

import shutil
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.util import hash_pandas_object

from engine.analysis import batches
from engine.analysis.edits import EditSnapshot
from engine.analysis.manifest import Manifest, Output
from engine.analysis.results import Results
from engine.analysis.stage_list import STAGES, Stage, folders_read
from engine.analysis.storage import PARQUET, appearing, digest, table_path, write_table
from engine.columns import LANGUAGE, ROW
from engine.errors import CannotRun
from engine.ingest.languages import language_name
from engine.resources import ENGINE, fingerprint

SMALL_ADDITION = 0.02

_FIT_ROWS = """
    SELECT row, words, language FROM splits JOIN text_lengths USING (row) JOIN reviews USING (row)
    WHERE fits ORDER BY row
"""
_FIT_SET = "SELECT bit_xor(md5_number(row::VARCHAR))::VARCHAR FROM splits WHERE fits"


class Context(Results):
    """A stage sees the dataset, the stages that it declares, and the tables that it has written so far."""

    def __init__(
        self,
        root: Path,
        manifest: Manifest,
        stage: Stage,
        edits: EditSnapshot,
        on_progress: Callable[[float, str], None],
        filler: batches.Filler = batches.fill_locally,
    ) -> None:
        super().__init__(root)
        self._manifest, self._stage, self._on_progress, self._filler = manifest, stage, on_progress, filler
        self.edits = edits
        self.settings = manifest.settings
        self.fitted_through = manifest.fitted_through
        settings = self.settings.model_dump(include={*stage.settings, *(["seed"] if stage.seeded else [])})
        for group, name in (ignored.split(".") for ignored in stage.ignores):
            del settings[group][name]
        shipped = [fingerprint(ENGINE / folder) for folder in sorted(folders_read(stage))]
        self.method = digest(stage.version, settings, shipped)  # the hash of all that it depends on but the data
        own_edits = [*(edits.get(kind) for kind in stage.edits), stage.corrections and manifest.corrections_learned]
        sources = [output.uncorrected or output.folder for output in (manifest.dataset, *self._outputs().values())]
        uncorrected = digest(self.method, manifest.fitted_through, sources, own_edits)
        followed = [output.folder for name, output in self._outputs().items() if name in stage.follows]
        key = digest(uncorrected, [edits.get(kind) for kind in stage.corrections], followed)
        upstream = [output.folder if STAGES[name].stands else output.basis for name, output in self._outputs().items()]
        basis = digest(self.method, manifest.fitted_through, upstream, own_edits)
        self.output = Output(
            folder=f"stages/{stage.name}-{key}",
            basis=basis,
            uncorrected=uncorrected,
            lineage=digest(self.method, manifest.fitted_through, manifest.fitted_on),
            learned_from=manifest.rows_given,
            through=manifest.additions,
        )
        self.folder = root / self.output.folder  # while the stage runs, the runner points this at a draft

    @property
    def manifest(self) -> Manifest:
        return self._manifest

    def _outputs(self) -> dict[str, Output]:
        return {name: output for name, output in super()._outputs().items() if name in self._stage.upstream}

    def _table_paths(self) -> dict[str, Path]:
        return super()._table_paths() | {name: table_path(self.folder, name) for name in self.output.tables}

    def before_small_addition(self) -> Output | None:
        """The stage's last output, if all that has changed since are corrections, and a few new or edited reviews."""
        last = self.manifest.stages[self._stage.name].output
        if last and last.basis == self.output.basis:
            unseen = len(self.unseen_by(last))
            return last if unseen <= SMALL_ADDITION * (self.manifest.n_reviews - unseen) else None
        return None

    def before_additions(self) -> Output | None:
        """The stage's last output, if its method and the reviews that the models learn from are still the same."""
        last = self.manifest.stages[self._stage.name].output
        return last if last and last.lineage == self.output.lineage else None

    def before_corrections(self) -> Output | None:
        """The stage's last output, if all that has changed since are corrections."""
        last = self.manifest.stages[self._stage.name].output
        return last if last and last.uncorrected == self.output.uncorrected else None

    def take_over(self, last: Output) -> None:
        """Make an earlier output this one, as it is."""
        shutil.copytree(self.root / last.folder, self.folder, dirs_exist_ok=True)
        self.output = last.model_copy(update={"folder": self.output.folder})

    def progress(self, fraction: float, message: str = "") -> None:
        self._on_progress(fraction, message)

    def long_query(self, sql: str, /, **parameters: object) -> pd.DataFrame:
        """As `query`, and three times as fast for a string of every review. Whole numbers with gaps become floats."""
        return self._opened().run(sql, parameters, by_arrow=True)

    def write(self, name: str, frame: pd.DataFrame | pa.Table) -> None:
        write_table(self.folder, name, frame)
        self._wrote(name)

    def write_query(self, name: str, sql: str, /, **parameters: object) -> None:
        """Write the result of a query without holding it in memory."""
        options = f"FORMAT parquet, COMPRESSION {PARQUET['compression']}, ROW_GROUP_SIZE {PARQUET['row_group_size']}"
        self.query(f"COPY ({sql}) TO $file ({options})", file=str(table_path(self.folder, name)), **parameters)
        self._wrote(name)

    def sample(
        self,
        max_words: int,
        *,
        languages: Collection[str] | None = None,
        reading: bool = False,
        columns: Collection[str] = (),
    ) -> batches.Batch:
        """A seeded sample of the reviews that a text model may learn from. See `map`."""
        rows = self.query(_FIT_ROWS)
        if rows.empty:
            raise CannotRun("No review with text is left to learn from once the screening's minimums are applied.")
        if languages is not None and (rows := rows[rows[LANGUAGE].isin(languages)]).empty:
            raise CannotRun(f"No review is in {' or '.join(map(language_name, languages))}.")
        rows = rows.iloc[np.random.default_rng(self.settings.seed).permutation(len(rows))]
        chosen = rows[ROW][rows.words.cumsum() - rows.words < max_words]
        readings = self.batches_of("reader") if reading else []
        batch = batches.read_batch(self.batches_of("tokens"), chosen.to_numpy(), readings, self._superseded())
        return batch.with_columns(self._other_columns(columns))

    def earlier_model(self) -> Path | None:
        """The folder of the model that the stage fitted last, for a refit to start from."""
        models = self.root.glob(f"models/{self._stage.name}-*")
        return max(models, key=lambda folder: folder.stat().st_mtime_ns, default=None)

    def fit(self, function: Callable[[Path], object], *occasions: object) -> Path:
        """The folder that `function` fills with a model. It outlasts edits and additions, but not its `occasions`."""
        upstream = [output.model for output in self._outputs().values()]
        key = digest(self.output.lineage, upstream, self.query(_FIT_SET).iloc[0, 0], *occasions)
        self.output.model = f"models/{self._stage.name}-{key}"
        folder = self.root / self.output.model
        if not folder.exists():
            with appearing(folder) as draft:
                function(draft)
        return folder

    def map(
        self,
        apply: batches.Apply,
        *arguments: object,
        languages: Collection[str] | None = None,
        reading: bool = False,
        columns: Collection[str] = (),
    ) -> None:
        """Write the tables of `apply(batch, *arguments)` over all batches.

        The arguments are model folders, settings and JSON-like values; a batch is redone only when one changes.
        A batch holds only the reviews in `languages`, if given. With `reading`, it has what the reader found of dishes.
        It also has those of `columns` that the reviews have.
        """
        named = [argument.name if isinstance(argument, Path) else argument for argument in arguments]
        key = digest(self.method, apply.__qualname__, named, languages and sorted(languages))
        sources = self.batches_of("tokens")
        readings = [(folder,) for folder in self.batches_of("reader")] if reading else [()] * len(sources)
        others, jobs = self._other_columns(columns), {}
        for source, read in zip(sources, readings, strict=True):
            own = None if others is None else others.loc[pd.read_parquet(table_path(source, batches.ROWS))[ROW]]
            content = None if own is None else int(hash_pandas_object(own).sum())
            batch_key = digest(key, source.name, [folder.name for folder in read], content)
            jobs[batch_key] = (source, read, languages, own, apply, arguments)
        folders = self.fill_batches(batches.apply_to_batch, jobs)
        for name in sorted({path.stem for folder in folders for path in folder.glob("*.parquet")}):
            self.gather(folders, name)

    def fill_batches(self, fill: Callable[..., None], jobs: dict[str, tuple[Any, ...]]) -> list[Path]:
        """One cached folder per key of `jobs`, filled in the workers by `fill(folder, *arguments)`."""
        names = [f"batches/{self._stage.name}-{key}" for key in jobs]
        self.output.batches += names
        folders = [self.root / name for name in names]
        so_far = self.manifest.stages[self._stage.name].progress
        missing = [
            batches.Job(fill, folder, each, light=bool(self._stage.corrections))
            for folder, each in zip(folders, jobs.values(), strict=True)
            if not folder.exists()
        ]
        for done, _ in enumerate(self._filler(missing) if missing else (), 1):
            self.progress(so_far + (0.95 - so_far) * done / len(missing), "Going through the reviews")
        return folders

    def gather(self, folders: list[Path], name: str, firsts: Mapping[str, NDArray[np.int32]] | None = None) -> None:
        """`folders` has one for each batch of the stage "tokens", in their order."""
        batches.gather(folders, name, self.folder, firsts or {}, self._superseded())
        self._wrote(name)

    def _superseded(self) -> batches.Superseded:
        return batches.read_superseded(self.folder if self._stage.name == "tokens" else self.folder_of("tokens"))

    def _other_columns(self, names: Collection[str]) -> pd.DataFrame | None:
        if not (wanted := {*names} - {*batches.COLUMNS}):
            return None
        sql = "SELECT COLUMNS(lambda name: list_contains($names, name)) FROM full_reviews"
        others = self.query(sql, names=[ROW, *wanted]).set_index(ROW)
        return others if others.shape[1] else None

    def _wrote(self, name: str) -> None:
        if name not in self.output.tables:
            self.output.tables.append(name)
        if self._tables:  # which saves a new connection
            self._tables.paths = self._table_paths()
