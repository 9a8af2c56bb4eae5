import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import engine
from engine.analysis.schedule import side_by_side
from engine.analysis.stage_list import STAGES, Stage
from engine.processes import dismiss_workers, map_apart, pool

FORK = [
    Stage(name="root", title=""),
    Stage(name="left", title="", needs=("root",)),
    Stage(name="right", title="", uses=("root", "not asked for")),
    Stage(name="join", title="", needs=("left",), uses=("right",)),
]


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setenv("AFTERTASTE_THREADS", "2")


def test_stages_overlap_but_start_only_when_the_caller_has_dealt_with_what_they_read(two_cores):
    meeting, settled = threading.Barrier(2), []

    def work(stage, moved_on):
        before = set(settled)
        if stage.name in ("left", "right"):
            meeting.wait(30)
        return before

    seen = {}
    with side_by_side(FORK, work) as news:
        for stage, ended in news:
            time.sleep(0.01)
            seen[stage.name] = ended.result()
            settled.append(stage.name)
    assert seen == {"root": set(), "left": {"root"}, "right": {"root"}, "join": {"root", "left", "right"}}


def test_on_one_core_the_stages_run_in_their_order(monkeypatch):
    monkeypatch.setenv("AFTERTASTE_THREADS", "1")
    with side_by_side(list(STAGES.values()), lambda stage, moved_on: moved_on()) as news:
        told = [(stage.name, bool(ended)) for stage, ended in news]
    assert told == [(name, ended) for name in STAGES for ended in (False, True)]


def test_on_a_large_file_the_recommenders_have_the_memory_to_themselves(two_cores):
    with side_by_side(list(STAGES.values()), lambda stage, moved_on: moved_on(), n_reviews=10**6) as news:
        told = [stage.name for stage, _ in news]
    place = 2 * list(STAGES).index("recommenders")
    assert told[place : place + 2] == ["recommenders", "recommenders"]


def test_a_short_map_does_not_wait_for_a_long_one(two_cores):
    def taken():
        for number in range(100):
            sent.append(number)
            yield -number

    sent = []
    long = map_apart(abs, taken())
    assert next(long) == 0
    assert list(map_apart(abs, [-7])) == [7]
    assert len(sent) < 10
    assert list(long) == list(range(1, 100))


def test_an_interrupted_run_stops_its_stages_and_starts_no_more(two_cores):
    started, stopped = [], []

    def work(stage, moved_on):
        started.append(stage.name)
        try:
            while True:
                moved_on()
                time.sleep(0.001)
        finally:
            stopped.append(stage.name)

    with pytest.raises(KeyboardInterrupt), side_by_side(FORK, work) as news:
        next(news)
        raise KeyboardInterrupt
    assert started == stopped == ["root"]


def test_progress_is_told_in_the_callers_thread_and_the_comparison_is_off_with_the_recommenders(small, quick):
    threads = set()
    settings = quick.model_copy(update={"skip": tuple({*quick.skip, "recommenders"} - {"evaluation"})})
    engine.update(small.root, settings=settings, refit=True, progress=lambda *_: threads.add(threading.get_ident()))
    assert threads == {threading.get_ident()}
    assert small.records["evaluation"].reason == "“Recommenders” is switched off in the settings."


def test_every_thread_gets_the_same_workers():
    with ThreadPoolExecutor(1) as other:
        assert other.submit(pool).result() is pool()
    assert pool().submit(os.getppid).result() == os.getpid()


def test_workers_are_dismissed_only_when_no_map_needs_them():
    busy, before = map_apart(abs, range(50)), pool()
    next(busy)
    dismiss_workers()
    assert (list(busy), pool()) == (list(range(1, 50)), before)
    dismiss_workers()
    assert pool() is not before
    assert list(map_apart(abs, [-1])) == [1]
