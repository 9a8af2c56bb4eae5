from concurrent.futures import ThreadPoolExecutor

from engine.recommenders.stopwatch import count_workers_seconds, processor_seconds


def test_a_thread_is_charged_with_its_own_workers_and_no_others():
    def spent():
        start = processor_seconds()
        count_workers_seconds(100)
        return processor_seconds() - start

    start = processor_seconds()
    with ThreadPoolExecutor(1) as other:
        assert other.submit(spent).result() >= 99 > processor_seconds() - start
