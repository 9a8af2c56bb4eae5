"""A failed write leaves the previous file whole, and a killed run leaves no worker."""

import errno
import os
import subprocess
import sys

import pandas as pd
import psutil
import pytest

import engine
from dashboard.report import spreadsheets
from engine.analysis import archive
from engine.analysis.edits import Edits
from engine.analysis.folder import save_dataset


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx", "table.parquet", "all.aftertaste"])
def test_a_failed_write_leaves_the_previous_file(name, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "reviews.csv").write_text("stars,text\n5,Good\n")
    save_dataset(engine.read_reviews(tmp_path / "reviews.csv"), tmp_path / "analysis")
    target = tmp_path / "out" / name
    target.parent.mkdir()
    target.write_text("last week's")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        if target.suffix == archive.SUFFIX:
            archive.pack(tmp_path / "analysis", target)
        spreadsheets.save(pd.DataFrame({"a": [1]}), target)
    assert [path.read_text() for path in target.parent.iterdir()] == ["last week's"]


def test_edits_are_kept_in_a_folder_of_any_name(tmp_path):
    folder = tmp_path / "50% #1 é"
    folder.mkdir()
    with pytest.raises(engine.UserError, match="read-only"):
        Edits(folder, read_only=True).set("group", "Mine", [])
    assert not list(folder.iterdir())
    Edits(folder).set("group", "Mine", ["v1"])
    assert Edits(folder, read_only=True).get("group") == {"Mine": ["v1"]}


def test_workers_end_with_a_killed_run():
    script = "import os, time; from engine.processes import pool; pool = pool()\n"
    script += "worker = pool.submit(os.getpid).result(); pool.submit(time.sleep, 200); print(worker, flush=True)\n"
    with subprocess.Popen([sys.executable, "-c", script + "time.sleep(200)"], stdout=subprocess.PIPE) as run:
        worker = psutil.Process(int(run.stdout.readline()))
        run.kill()
    _, left = psutil.wait_procs([worker], timeout=10)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)
