"""Runs the stages whose inputs changed, and records each one's state in the manifest."""

import importlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path

from engine.analysis.batches import Filler, fill_locally
from engine.analysis.context import Context
from engine.analysis.edits import Edits
from engine.analysis.folder import remove_damaged, remove_unused
from engine.analysis.manifest import Manifest, Output, StageRecord, read_manifest, write_manifest
from engine.analysis.settings import Settings
from engine.analysis.stage_list import STAGES, Stage
from engine.analysis.storage import appearing, digest
from engine.errors import CannotRun, UserError, in_plain_words

Progress = Callable[[str, StageRecord], None]
"""Called with a stage's name and record whenever either moves on."""

_OUTPUT_FILE = "output.json"
_SECONDS_BETWEEN_WRITES = 0.3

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
    for stage in stages:
        run.advance(stage)
    remove_unused(folder, keep=(before, manifest))  # a page may still be reading the previous results


class _Run:
    def __init__(self, folder: Path, manifest: Manifest, progress: Progress | None, filler: Filler) -> None:
        self.folder, self.manifest, self.progress, self.filler = folder, manifest, progress, filler
        self.written_at = 0.0

    def advance(self, stage: Stage) -> None:
        record = self.manifest.stages[stage.name]
        try:
            self._set_output(stage, self._produce(stage, record))
            record.state, record.reason, record.progress = "done", "", 1
        except CannotRun as error:
            self._set_output(stage, None)
            record.state, record.reason = "skipped", str(error)
        except Exception as error:  # one stage's fault must not cost the analyst the others
            if not isinstance(error, UserError | OSError | BrokenExecutor):
                logger.exception("The stage %s failed", stage.name)
            record.state, record.reason = "failed", in_plain_words(error)
        self._publish(stage)

    def _produce(self, stage: Stage, record: StageRecord) -> Output:
        if stage.name in self.manifest.settings.skip:
            raise CannotRun(f"“{stage.title}” is switched off in the settings.")
        for needed in stage.needs:
            upstream = self.manifest.stages[needed]
            if upstream.state == "skipped":
                raise CannotRun(upstream.reason)
            if upstream.state == "failed":
                raise UserError(upstream.reason)

        def on_progress(fraction: float, message: str) -> None:
            record.progress, record.reason = min(max(float(fraction), record.progress), 1), message
            if time.monotonic() - self.written_at > _SECONDS_BETWEEN_WRITES:
                self._publish(stage)

        context = Context(self.folder, self.manifest, stage, Edits(self.folder).snapshot(), on_progress, self.filler)
        if stage.stands and (standing := context.before_small_addition()):
            return standing
        target = context.folder
        if not target.exists():
            record.state, record.progress = "running", 0
            self._publish(stage)
            start = time.perf_counter()
            with appearing(target) as context.folder:
                importlib.import_module(f"engine.analysis.stages.{stage.name}").run(context)
                (context.folder / _OUTPUT_FILE).write_text(context.output.model_dump_json(), encoding="utf-8")
            record.seconds = round(time.perf_counter() - start, 2)
        return Output.model_validate_json((target / _OUTPUT_FILE).read_bytes())

    def _set_output(self, stage: Stage, output: Output | None) -> None:
        """Results built on a model that has been replaced would be mislabelled, so they are withdrawn."""
        record = self.manifest.stages[stage.name]
        if record.output and (output is None or output.model != record.output.model):
            for name, later in self.manifest.stages.items():
                if stage.name in (*STAGES[name].needs, *STAGES[name].uses):
                    later.output = None
        record.output = output

    def _publish(self, stage: Stage) -> None:
        write_manifest(self.folder, self.manifest)
        self.written_at = time.monotonic()
        if self.progress:
            self.progress(stage.name, self.manifest.stages[stage.name].model_copy())
