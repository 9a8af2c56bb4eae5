"""Fixtures for all tests: an empty data folder, a small analysed demo city, and its pages."""

import gc
import os
import shutil
import sys
from pathlib import Path

import hypothesis
import pytest
from filelock import FileLock

import engine
from dashboard.shell.server import EXTRA_FOLDER
from engine import processes
from sample_data import city

APP = Path(__file__).parents[1] / "dashboard" / "app.py"

# Tests run side by side, a process per core. Threads that spin while they wait would take the cores from each other.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
processes.IDLE_SECONDS = 3600  # new workers would import torch again
hypothesis.settings.register_profile("untimed", deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow])
hypothesis.settings.load_profile("untimed")


def pytest_collection_finish():
    """The garbage collector need not walk the imported libraries again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test touches the user's own analyses."""
    monkeypatch.setenv("AFTERTASTE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """AppTest leaves its script as __main__, which a process spawned by a later test would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    """The dashboard turns a fault of its own into a sentence. A test wants the traceback."""

    def raise_it(error):
        raise error

    monkeypatch.setattr("dashboard.guard._fault", raise_it)


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    """A scratch folder that all of pytest-xdist's workers see."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def demo(shared_folder):
    """The demo city, analysed once. Read it only; to change it, use `demo_copy`.

    AFTERTASTE_TEST_DEMO names a folder that keeps it from one test run to the next. Delete that when a stage changes.
    """
    folder = Path(os.environ.get("AFTERTASTE_TEST_DEMO", shared_folder / "demo"))
    with FileLock(shared_folder / "demo.lock"):
        if not folder.exists():
            reviews, venues = city.write(shared_folder / "demo files")
            engine.analyze(engine.read_reviews([reviews], venues=venues), folder)
    return engine.open_analysis(folder)


@pytest.fixture
def demo_copy(demo, tmp_path):
    return engine.open_analysis(shutil.copytree(demo.root, tmp_path / "copy"))


@pytest.fixture(scope="session")
def briefly():
    """Settings of the recommenders with which every model is still fitted, but not for long."""
    return {
        **{name: {"epochs": 1} for name in ("svd", "svdpp", "nmf", "ncf", "two_tower", "dl", "dl_p")},
        "als": {"iterations": 1, "factors": 8},
        "hybrid": {"trees": 3, "folds": 2},
        "ranker": {"trees": 3, "rehearsals": 1},
        "personas": {"passes": 2},
    }


@pytest.fixture
def analyse(tmp_path):
    """analyse(reviews, venues=None, **settings) saves the frames as CSV, reads them and analyses them."""

    def run(reviews, venues=None, *, folder="analysis", replace=False, **settings):
        reviews.to_csv(tmp_path / "reviews.csv", index=False)
        if venues is not None:
            venues.to_csv(tmp_path / "venues.csv", index=False)
        dataset = engine.read_reviews(
            [tmp_path / "reviews.csv"], venues=None if venues is None else tmp_path / "venues.csv"
        )
        return engine.analyze(dataset, tmp_path / folder, settings=engine.Settings(**settings), replace=replace)

    return run


@pytest.fixture
def show(monkeypatch):
    """show(analysis, "topics", **query) runs that page without a browser, checks it for faults, returns the AppTest."""
    from streamlit.testing.v1 import AppTest, local_script_runner
    from streamlit.util import calc_hash

    # Every AppTest would search all installed packages for components, which takes longer than most pages do.
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", lambda *_, **__: [])
    poll = local_script_runner.require_widgets_deltas

    def wait(runner, timeout):  # polling every millisecond would take the interpreter from the page each time
        runner._script_thread.join(timeout)
        poll(runner, 1)

    monkeypatch.setattr(local_script_runner, "require_widgets_deltas", wait)

    def run(analysis, view, /, **query):
        monkeypatch.setenv(EXTRA_FOLDER, str(analysis.root))
        app = AppTest.from_file(APP, default_timeout=120)
        app._page_hash = calc_hash(view)  # `switch_page` knows a page's URL only after a run of another page
        app.query_params.update(query)
        app.run()
        assert not app.exception, [(error.message, error.stack_trace[-2:]) for error in app.exception]
        return app

    return run
