import threading
from types import SimpleNamespace

import pytest

import engine
from dashboard.cache import CachedAnalysis, ask
from dashboard.shell import read_ahead
from dashboard.shell.navigation import VIEWS
from engine.analysis.tables import Tables
from engine.insights.restaurants.venues import league
from engine.insights.scope import NARROWED
from engine.venue_groups import GROUP, OWN_GROUP

COUNT = "SELECT count(*) AS n FROM kept WHERE rating >= $least"


def test_an_answer_is_remembered_for_its_own_values_and_filter_only(demo):
    whole, seafood = CachedAnalysis(demo.root), CachedAnalysis(demo.root, engine.Filter(cuisines=("Seafood",)))
    for _ in range(2):
        for analysis in (whole, seafood):
            plain = engine.open_analysis(demo.root, analysis.only)
            for least in (1, 5):
                answer = analysis.query(COUNT, least=least)
                assert answer.equals(plain.query(COUNT, least=least))
                answer.loc[0, "n"] = -1  # a caller's change must not reach the next one


def test_a_figure_is_remembered_until_an_edit(demo_copy):
    analysis = CachedAnalysis(demo_copy.root)
    first = ask(analysis, league)
    first["own"] = True
    assert not league(analysis)["own"].any()
    analysis.edits.set(GROUP, OWN_GROUP, [first["venue_id"][0]])
    assert league(analysis)["own"].sum() == ask(analysis, league)["own"].sum() == 1


@pytest.fixture
def readers(monkeypatch):
    """The threads that would read ahead, not started."""
    held = []

    class Held(threading.Thread):
        def start(self):
            held.append(self)

    monkeypatch.setattr(read_ahead, "LARGE", 1)
    monkeypatch.setattr(read_ahead, "threading", SimpleNamespace(main_thread=threading.main_thread, Thread=Held))
    return held


@pytest.fixture
def queries(monkeypatch):
    """The SQL that has reached DuckDB."""
    asked, query = [], Tables.query
    monkeypatch.setattr(Tables, "query", lambda self, sql, /, **bound: asked.append(sql) or query(self, sql, **bound))
    return asked


def test_no_page_counts_all_reviews_after_they_were_read_ahead_under_its_filter(demo_copy, show, readers, queries):
    show(demo_copy, "reviews", period="2y")
    readers.pop().run()
    queries.clear()
    for view in (view for view in VIEWS if view.filtered):
        show(demo_copy, view.name, period="2y")
        assert not [sql for sql in queries if NARROWED.search(sql) and "$scope_venues" not in sql], view.name


def test_reading_ahead_gives_way_to_a_newer_filter(demo_copy, show, readers, queries):
    for period in ("2y", "12m", "12m"):
        show(demo_copy, "reviews", period=period)
    outdated, _ = readers
    queries.clear()
    outdated.run()
    assert not queries
