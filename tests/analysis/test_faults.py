"""What goes wrong on a real laptop. AFTERTASTE_KILLS=50 makes the killing a longer run."""

import errno
import io
import json
import os
import random
import time
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import engine
from engine.analysis import archive, job, library, locks
from engine.analysis.folder import save_dataset
from engine.analysis.manifest import FORMAT_VERSION
from engine.analysis.storage import table_path
from engine.errors import Damaged, in_plain_words


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_worker_killed_at_random_moments_loses_nothing(town, tmp_path, show):
    settings = engine.Settings(skip=("food", "topics", "personas", "recommenders", "drivers"))
    analysis = engine.analyze(town, tmp_path / "a", settings=settings)
    moments, rows = random.Random(0), len(analysis.table("review_sentiment"))
    for attempt in range(int(os.environ.get("AFTERTASTE_KILLS", 2))):
        analysis.edits.set("theme", "own_1", {"label": f"Parking {attempt}", "words": "parking"})
        job.start(analysis.root, settings=settings.changed([f"seed={attempt + 1}"]))
        wait_until(lambda: analysis.settings.seed == attempt + 1)  # noqa: B023
        time.sleep(moments.uniform(0, 3) if attempt else 0)
        job.cancel(analysis.root)
        wait_until(lambda: not analysis.running)

        reopened = engine.open_analysis(analysis.root)
        assert len(reopened.table("review_sentiment")) == rows
        assert all(reopened.table(name) is not None for name in reopened.table_names)
        assert reopened.edits.get("theme")["own_1"]["label"] == f"Parking {attempt}"
        if not attempt:
            page = show(analysis, "data", tab="Progress")
            assert any("cut off" in caption.value for caption in page.caption)

    finished = {stage for stage, state in analysis.stages.items() if state == "done"}
    ran = set()
    engine.update(analysis.root, progress=lambda stage, record: ran.add(stage) if record.state == "running" else None)
    assert not ran & finished
    unbroken = engine.analyze(town, tmp_path / "b", settings=analysis.settings)
    pd.testing.assert_frame_equal(analysis.table("review_sentiment"), unbroken.table("review_sentiment"))


def test_a_full_disk_is_named_and_the_run_resumes(small, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    small.edits.set("lexicon", "the", 1)
    with monkeypatch.context() as patch:
        patch.setattr("pyarrow.parquet.write_table", full)
        engine.update(small.root)
        assert "disk is full" in small.records["sentiment"].reason
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            engine.update(small.root)
    assert len(engine.open_analysis(small.root).table("review_sentiment")) > 0
    assert engine.update(small.root).stages["sentiment"] == "done"
    assert small.edits.get("lexicon") == {"the": 1}


def test_a_read_only_folder_opens_and_refuses_changes_clearly(small):
    small.edits.set("group", "Mine", ["v01"])
    before = {path: path.stat().st_mtime_ns for path in small.root.rglob("*") if path.name != locks.FILE_NAME}
    reader = engine.open_analysis(small.root, read_only=True)
    assert (len(reader.table("kept")) > 0, reader.stages["tokens"]) == (True, "done")
    with pytest.raises(engine.UserError, match="readonly"):
        reader.edits.set("group", "Mine", [])
    assert reader.edits.get("group") == {"Mine": ["v01"]}
    assert before == {path: path.stat().st_mtime_ns for path in small.root.rglob("*") if path.name != locks.FILE_NAME}
    assert "read-only" in in_plain_words(OSError(errno.EROFS, "Read-only file system", str(small.root)))


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:200])])
def test_a_damaged_table_is_named_and_made_again(small, harm):
    before = small.table("theme_mentions")
    small.edits.set("group", "Mine", ["v01"])
    harm(table_path(small.folder_of("themes"), "theme_mentions"))
    with pytest.raises(Damaged, match="missing or damaged"):
        engine.open_analysis(small.root).table("theme_mentions")
    repaired = engine.update(small.root)
    pd.testing.assert_frame_equal(repaired.table("theme_mentions"), before)
    assert repaired.edits.get("group") == {"Mine": ["v01"]}


def test_damaged_reviews_are_restored_from_the_original_files(small, town, quick):
    table_path(small.root / small.manifest.dataset.folder, "reviews").write_bytes(b"nonsense")
    with pytest.raises(engine.UserError, match="original files"):
        engine.update(small.root)
    assert len(engine.analyze(town, small.root, settings=quick).table("reviews")) == len(town.reviews)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": FORMAT_VERSION + 1}, "newer Aftertaste"),
        ({"dataset": {"folder": "../../elsewhere-1", "tables": ["reviews"]}}, "damaged"),
    ],
)
def test_a_manifest_that_is_not_for_us_is_refused_and_left_alone(small, town, change, message):
    path = small.root / "manifest.json"
    path.write_text(text := json.dumps(json.loads(path.read_text()) | change))
    for attempt in (engine.open_analysis, engine.update, lambda folder: engine.analyze(town, folder)):
        with pytest.raises(engine.UserError, match=message):
            attempt(small.root)
    assert path.read_text() == text


def test_a_second_run_is_refused_and_a_background_one_waits_its_turn(small):
    with locks.holding(small.root):
        with pytest.raises(engine.UserError, match="being worked on"):
            engine.update(small.root)
        job.start(small.root, settings=small.settings.changed(["seed=5"]))
        assert small.settings.seed == 0
    wait_until(lambda: not small.running)
    assert (small.settings.seed, small.stages["sentiment"]) == (5, "done")


def test_deleting_an_analysis_that_is_open_and_running(town):
    folder = library.new_folder("Town")
    save_dataset(town, folder)
    job.start(folder)
    analysis = engine.open_analysis(folder)
    wait_until(lambda: "running" in analysis.stages.values())
    library.delete(folder)
    time.sleep(0.5)
    assert (folder.exists(), library.list_analyses()) == (False, {})
    with pytest.raises(engine.UserError, match="not an analysis"):
        analysis.table("reviews")


def test_a_packed_analysis_opens_whole_elsewhere(small, tmp_path):
    small.edits.set("group", "Mine", ["v01"])
    archive.pack(small.root, tmp_path / "town.aftertaste")
    theirs = engine.open_analysis(archive.unpack(tmp_path / "town.aftertaste"))
    assert list(library.list_analyses()) == [theirs.root]
    assert (theirs.revision, theirs.stages) == (small.revision, small.stages)
    for name in small.table_names:
        pd.testing.assert_frame_equal(theirs.table(name), small.table(name))


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as made:
        for name, content in members.items():
            made.writestr(name, content)
    return file


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (io.BytesIO(b"not a zip"), "not a packed analysis"),
        (zipped(notes="hello"), "holds no manifest"),
        (zipped(**{"manifest.json": b" " * 5_000_000}), "would unpack to"),
        (zipped(**{"manifest.json": "{}", "../../../outside": "x"}), "damaged"),
    ],
)
def test_a_bad_packed_file_is_refused_and_leaves_nothing(file, message, tmp_path):
    with pytest.raises(engine.UserError, match=message):
        archive.unpack(file)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
