"""Runs the stages whose inputs changed, and records each one's state in the manifest."""

import importlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path

from engine.analysis.batches import Filler, fill_locally
from engine.analysis.context import Context
from engine.analysis.edits import Edits
from engine.analysis.manifest import Manifest, Output, StageRecord, read_manifest, write_manifest
from engine.analysis.schedule import side_by_side
from engine.analysis.settings import Settings
from engine.analysis.stage_list import STAGES, Stage
from engine.analysis.storage import appearing, digest
from engine.analysis.upkeep import remove_damaged, remove_unused
from engine.errors import CannotRun, UserError, in_plain_words
from engine.processes import IMPORTING, dismiss_workers

Progress = Callable[[str, StageRecord], None]
"""Called with a stage's name and record whenever either moves on, in the caller's thread. Stages overlap."""

_OUTPUT_FILE = "output.json"
_SECONDS_BETWEEN_WRITES = 0.3
_REVIEWS_WORTH_NEW_WORKERS = 10_000  # by then each holds half a gigabyte of text models

logger = logging.getLogger(__name__)


def check_settings(settings: Settings) -> None:
    if unknown := [name for name in settings.skip if name not in STAGES]:
        raise UserError(f"There is no stage “{unknown[0]}” to skip. The stages are: {', '.join(STAGES)}.")


def run_stages(
    folder: Path,
    *,
    settings: Settings | None = None,
    refit: bool = False,
    progress: Progress | None = None,
    filler: Filler = fill_locally,
) -> None:
    """Bring the analysis up to date. The caller holds its lock."""
    before = read_manifest(folder)
    manifest = before.model_copy(deep=True)
    manifest.settings = settings or manifest.settings
    if refit:
        manifest.fitted_through = manifest.additions
        made = [Edits(folder).get(kind) for stage in STAGES.values() for kind in stage.corrections]
        manifest.corrections_learned = digest(made) if any(made) or manifest.corrections_learned else ""
    check_settings(manifest.settings)
    remove_damaged(folder, manifest)
    stages = [stage for stage in STAGES.values() if not stage.only_with or getattr(manifest.settings, stage.only_with)]
    manifest.stages = {
        stage.name: manifest.stages.get(stage.name, StageRecord()).model_copy(update={"state": "waiting", "reason": ""})
        for stage in stages
    }
    run = _Run(folder, manifest, progress, filler)
    with side_by_side(stages, run.produce, n_reviews=manifest.n_reviews) as news:
        for stage, ended in news:
            if ended:
                run.settle(stage, ended)
            else:
                run.report(stage)
    remove_unused(folder, keep=(before, manifest))  # a page may still be reading the previous results


class _Run:
    """`produce` runs in a thread for each stage, and changes only that stage's record."""

    def __init__(self, folder: Path, manifest: Manifest, progress: Progress | None, filler: Filler) -> None:
        self.folder, self.manifest, self.progress, self.filler = folder, manifest, progress, filler
        self.written_at, self.started = 0.0, set[str]()

    def report(self, stage: Stage) -> None:
        if stage.name not in self.started or time.monotonic() - self.written_at > _SECONDS_BETWEEN_WRITES:
            self.started.add(stage.name)
            self._publish(stage)

    def settle(self, stage: Stage, ended: Future[Output]) -> None:
        record = self.manifest.stages[stage.name]
        try:
            self._set_output(stage, ended.result())
            record.state, record.reason, record.progress = "done", "", 1
        except CannotRun as error:
            self._set_output(stage, None)
            record.state, record.reason = "skipped", str(error)
        except Exception as error:  # one stage's fault must not cost the analyst the others
            if not isinstance(error, UserError | OSError | BrokenExecutor):
                logger.exception("The stage %s failed", stage.name)
            record.state, record.reason = "failed", in_plain_words(error)
        self._publish(stage)

    def produce(self, stage: Stage, moved_on: Callable[[], None]) -> Output:
        record = self.manifest.stages[stage.name]
        for name in (stage.name, *stage.off_with):
            if name in self.manifest.settings.skip:
                raise CannotRun(f"“{STAGES[name].title}” is switched off in the settings.")
        for needed in stage.needs:
            upstream = self.manifest.stages[needed]
            if upstream.state == "skipped":
                raise CannotRun(upstream.reason)
            if upstream.state == "failed":
                raise UserError(upstream.reason)

        def on_progress(fraction: float, message: str) -> None:
            record.progress, record.reason = min(max(float(fraction), record.progress), 1), message
            moved_on()

        context = Context(self.folder, self.manifest, stage, Edits(self.folder).snapshot(), on_progress, self.filler)
        if stage.stands and (standing := context.before_small_addition()):
            return standing
        target = context.folder
        if not target.exists():
            record.state, record.progress = "running", 0
            moved_on()
            if stage.bulky and self.manifest.n_reviews > _REVIEWS_WORTH_NEW_WORKERS:
                dismiss_workers()
            start = time.perf_counter()
            with IMPORTING:
                module = importlib.import_module(f"engine.analysis.stages.{stage.name}")
            with appearing(target) as context.folder:
                module.run(context)
                (context.folder / _OUTPUT_FILE).write_text(context.output.model_dump_json(), encoding="utf-8")
            record.seconds = round(time.perf_counter() - start, 2)
        return Output.model_validate_json((target / _OUTPUT_FILE).read_bytes())

    def _set_output(self, stage: Stage, output: Output | None) -> None:
        """Results built on a model that has been replaced would be mislabelled, so they are withdrawn."""
        record = self.manifest.stages[stage.name]
        if record.output and (output is None or output.model != record.output.model):
            for name, later in self.manifest.stages.items():
                if stage.name in STAGES[name].upstream:
                    later.output = None
        record.output = output

    def _publish(self, stage: Stage) -> None:
        write_manifest(self.folder, self.manifest)
        self.written_at = time.monotonic()
        if self.progress:
            self.progress(stage.name, self.manifest.stages[stage.name].model_copy())
