import socket

import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

import engine
from engine.analysis.stages import tokens


def test_a_cluster_gives_the_same_tables_even_if_a_worker_is_killed(town, tmp_path, monkeypatch):
    monkeypatch.setattr(tokens, "BATCH_CHARACTERS", 40_000)
    settings = engine.Settings(skip=("personas", "recommenders"))
    local = engine.analyze(town, tmp_path / "local", settings=settings)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        victims = list(client.run(lambda: psutil.Process().pid).values())[:1]

        def kill_one_midway(stage, record):
            if stage == "sentiment" and record.progress > 0 and victims:
                assert record.state == "running"
                psutil.Process(victims.pop()).kill()

        monkeypatch.setattr("engine.analysis.runner._SECONDS_BETWEEN_WRITES", 0)
        monkeypatch.delattr("engine.analysis.batches.map_nearby")  # so that no batch can be filled on this side
        address = cluster.scheduler_address
        far = engine.analyze(town, tmp_path / "far", settings=settings, cluster=address, progress=kill_one_midway)
    assert len(list(far.root.glob("batches/reader-*"))) > 1
    assert not victims
    assert far.stages == local.stages
    vectors = [
        [path.read_bytes() for path in sorted(each.root.glob("batches/reader-*/*.npy"))] for each in (far, local)
    ]
    assert vectors[0] and vectors[0] == vectors[1]
    assert len(far.table("read_points")) > 500
    for name in local.table_names:
        pd.testing.assert_frame_equal(far.table(name), local.table(name), obj=name)


def test_a_scheduler_that_does_not_answer_is_named(small):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(engine.UserError, match="No Dask scheduler answers"):
            engine.update(small.root, cluster=f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
