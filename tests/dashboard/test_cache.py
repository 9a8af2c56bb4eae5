import threading
from types import SimpleNamespace

import engine
from dashboard.cache import CachedAnalysis
from dashboard.shell import read_ahead
from engine.analysis.tables import Tables
from engine.insights.personas.portraits import cards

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


class AtOnce(threading.Thread):
    def start(self):
        self.run()


def test_what_was_read_ahead_needs_no_query(demo_copy, monkeypatch):
    monkeypatch.setattr(read_ahead, "LARGE", 1)
    at_once = SimpleNamespace(main_thread=threading.main_thread, Thread=AtOnce)
    monkeypatch.setattr(read_ahead, "threading", at_once)
    analysis, expected = CachedAnalysis(demo_copy.root), cards(demo_copy)
    read_ahead.start(analysis)
    monkeypatch.setattr(Tables, "query", None)
    assert [card[:3] for card in cards(analysis)] == [card[:3] for card in expected]
