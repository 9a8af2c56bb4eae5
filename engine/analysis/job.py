"""Running an analysis in a process of its own, which outlives the page that started it."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from engine.analysis import locks
from engine.analysis.settings import Settings
from engine.processes import rare_collections

LOG_FILE = "run.log"
_MODULE = "engine.analysis.job"
_JOBS = "jobs"  # a file per job, named by its process id and holding its start time
# By default idle threads spin, and take the cores from the pages and from each other.
_SHARING_CORES = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_THREAD_TIMEOUT": "4"}


def start(folder: Path, *, settings: Settings | None = None, refit: bool = False) -> None:
    """Bring the analysis up to date in the background, after any run that is under way."""
    folder = folder.resolve()
    request = {"settings": settings and settings.model_dump(mode="json"), "refit": refit}
    with (folder / LOG_FILE).open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", _MODULE, str(folder), json.dumps(request)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            env=_SHARING_CORES | os.environ,
        )
    (folder / _JOBS).mkdir(exist_ok=True)
    entry = folder / _JOBS / str(process.pid)
    entry.write_text(str(psutil.Process(process.pid).create_time()))

    def clear_up() -> None:
        process.wait()
        entry.unlink(missing_ok=True)

    threading.Thread(target=clear_up, daemon=True).start()


def is_running(folder: Path) -> bool:
    return bool(_processes(folder)) or locks.is_held(folder)


def cancel(folder: Path) -> None:
    """Stop the background runs. Finished stages stay, and the next run carries on from there."""
    family = []
    for process in _processes(folder):
        with suppress(psutil.NoSuchProcess):
            process.suspend()  # so that it starts no more workers
            family += [process, *process.children(recursive=True)]
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(family[:1], timeout=5)


def _processes(folder: Path) -> list[psutil.Process]:
    """The live jobs. The start time tells a job from a later process that was given the same id."""
    found = []
    for entry in (folder / _JOBS).glob("*"):
        with suppress(psutil.Error, OSError, ValueError):
            process = psutil.Process(int(entry.name))
            if abs(process.create_time() - float(entry.read_text())) < 2 and _MODULE in process.cmdline():
                found.append(process)
    return found


def _work(folder: Path, request: str) -> None:
    with locks.holding(folder, wait=True), rare_collections():
        from engine.analysis.runner import run_stages

        asked = json.loads(request)
        settings = asked["settings"] and Settings.model_validate(asked["settings"])
        run_stages(folder, settings=settings, refit=asked["refit"])
    (folder / _JOBS / str(os.getpid())).unlink(missing_ok=True)


if __name__ == "__main__":
    _work(Path(sys.argv[1]), sys.argv[2])
