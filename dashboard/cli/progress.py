"""A progress bar per stage, in the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from engine.analysis import runner
from engine.analysis.manifest import StageRecord
from engine.analysis.stage_list import STAGES


@contextmanager
def stage_bars() -> Iterator[runner.Progress]:
    columns = TextColumn("{task.description}"), BarColumn(20), TextColumn("{task.fields[status]}", markup=False)
    tasks: dict[str, TaskID] = {}
    ran: set[str] = set()  # the others' seconds are of an earlier run
    with Progress(*columns, console=Console(stderr=True)) as bars:

        def show(stage: str, record: StageRecord) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(STAGES[stage].title, total=1, status="")
            if record.state == "running":
                ran.add(stage)
            done = record.state == "done" and record.seconds is not None and stage in ran
            status = f"{record.seconds:.1f} s" if done else record.reason if record.state == "running" else record.state
            bars.update(tasks[stage], completed=record.progress, status=status)

        yield show
