"""Runs on a real Dask cluster: worker processes on the loopback address."""

import os
import traceback

import numpy as np
import pytest
from scipy import stats

import mcdoc
from mcdoc._engine.pool import Pool

Client = pytest.importorskip("dask.distributed").Client
pytestmark = pytest.mark.xdist_group("cluster")
RUN = {"inputs": stats.norm(), "draws": 5 * 10**6, "rng": 1}


@pytest.fixture(scope="module")
def client():
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        yield client


def test_a_killed_worker_changes_nothing(client, tmp_path):
    killed, parent = tmp_path / "killed", os.getpid()

    def fatal_once(x):
        if len(x) >= 512 and os.getpid() != parent and not killed.exists():
            killed.touch()
            os._exit(1)
        return x > 1

    result = mcdoc.probability(fatal_once, **RUN, workers=client.get_executor())
    assert killed.exists()
    assert result == mcdoc.probability(lambda x: x > 1, **RUN)


@pytest.mark.timeout(120)
def test_an_exception_brings_its_traceback_and_stops_a_huge_run(client):
    def fragile(x):
        if len(x) >= 512:
            raise KeyError("the model broke")
        return x > 1

    with pytest.raises(KeyError, match="the model broke") as caught:
        mcdoc.probability(
            fragile, stats.norm(), draws=10**12, workers=client.get_executor()
        )
    assert "in fragile" in "".join(traceback.format_exception(caught.value))
    assert client.submit(abs, -1).result(timeout=30) == 1  # the cluster is free again


def test_compiled_loops_and_studies_travel(client):
    pytest.importorskip("numba")
    workers = client.get_executor()
    run = {
        "inputs": mcdoc.sampler(lambda rng: rng.normal(), jit=True),
        "draws": 1000,
        "rng": 1,
    }
    assert mcdoc.expectation(np.abs, **run, workers=workers) == mcdoc.expectation(
        np.abs, **run
    )

    study = {
        "replicate": lambda rng, n: {"x": rng.normal(n)},
        "scenarios": {"n": [1, 2]},
    }
    study |= {"repeats": 50, "rng": 1}
    assert mcdoc.study(**study, workers=workers).equals(mcdoc.study(**study))


def test_a_client_given_as_workers_is_explained(client):
    with pytest.raises(TypeError, match="get_executor"):
        mcdoc.probability(lambda x: x > 1, **RUN, workers=client)


def test_a_mended_cause_does_not_bring_the_old_error_back(client, tmp_path):
    table = tmp_path / "limit.txt"

    def limit(_):
        return table.read_text()

    pool = Pool(client.get_executor())
    with pytest.raises(FileNotFoundError) as held:
        list(pool.in_order(limit, range(1)))
    table.write_text("1")
    assert list(pool.in_order(limit, range(1))) == ["1"]
    assert held.value
