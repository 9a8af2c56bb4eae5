"""`aftertaste digest`: the one command that a scheduler runs."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import engine
from dashboard.cli import app
from engine.analysis import additions, api, locks
from engine.analysis.manifest import read_manifest, write_manifest
from engine.analysis.new_exports import DIGESTED

EXPORTS = Path(__file__).with_name("exports")


@pytest.fixture
def analysis(stored):
    return stored("week1")


@pytest.fixture
def folder(tmp_path):
    """It holds the first import, as a folder of downloads would."""
    (tmp_path / "exports").mkdir()
    shutil.copy(EXPORTS / "week1.csv", tmp_path / "exports")
    return tmp_path / "exports"


@pytest.fixture
def run(analysis, folder, monkeypatch):
    """The exit code and the digest, which is written into the folder itself. No stage runs."""

    def skip_stages(root, **_):
        manifest = read_manifest(root)
        for record in manifest.stages.values():
            record.state = "skipped"
        write_manifest(root, manifest)

    def digest(*options):
        arguments = ["digest", folder, "--add-to", analysis.root, "--out", folder / "digest.txt", *options]
        done = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
        return done.exit_code, (folder / "digest.txt").read_text(encoding="utf-8")

    monkeypatch.setattr(api, "run_stages", skip_stages)
    return digest


@pytest.fixture
def download(sample, folder):
    """download(name, text) saves an export with one new review of one star."""

    def save(name, text, without=()):
        review = sample("week1").head(1).assign(review_id=name, reviewer=name, rating=1, text=text)
        review.drop(columns=list(without)).to_csv(folder / f"{name}.csv", index=False)

    return save


def test_all_new_exports_are_in_the_digest_and_a_second_run_changes_nothing(analysis, run, download):
    download("maps", "The soup was stone cold and nobody cared about it at all.")
    download("travel", "We waited two hours for a table that we had booked.")
    code, digest = run()
    assert (code, [addition.files for addition in analysis.additions[1:]]) == (0, [["maps.csv"], ["travel.csv"]])
    assert digest.startswith("2 new reviews") and "stone cold" in digest and "two hours" in digest
    assert len(analysis.unhappy_reviews(new=True)) == 2
    assert run() == (0, digest) and len(analysis.additions) == 3

    analysis.edits.set(DIGESTED, "2", "2020-01-06")
    assert run()[1].startswith("Nothing new") and "stone cold" not in run()[1]


def test_an_export_waits_for_a_run_under_way_and_once_undone_stays_out(analysis, run, download):
    download("mistake", "This review belongs to another company altogether, sorry.")
    with locks.holding(analysis.root), pytest.raises(engine.UserError, match="being worked on"):
        run()
    assert "another company" in run()[1]
    additions.undo(analysis.root)
    assert "another company" not in run()[1] and analysis.manifest.n_reviews == 12


def test_a_file_that_cannot_be_added_is_named_and_stops_no_other(analysis, folder, run, download):
    shutil.copy(EXPORTS / "wrong_file.csv", folder)
    pd.DataFrame({"name": ["Olive Tree"], "cuisine": "Greek", "city": "Leeds"}).to_csv(
        folder / "venues.csv", index=False
    )
    download("nameless", "No column says which restaurant this one is about.", without=["restaurant"])
    download("good", "The soup was stone cold and nobody cared about it at all.")
    code, digest = run()
    assert (code, analysis.manifest.n_reviews) == (1, 13) and "stone cold" in digest
    refused = [line.split()[0] for line in digest.splitlines() if "was not added" in line]
    assert sorted(refused) == ["nameless.csv", "wrong_file.csv"]
