"""The caller's settings hold on its workers."""

import sys

import pytest


@pytest.mark.skipif(sys.version_info < (3, 14), reason="all threads share one filter")
def test_warnings_made_errors_reach_workers_where_each_thread_has_its_filters(
    python, monkeypatch
):
    monkeypatch.setenv("PYTHON_CONTEXT_AWARE_WARNINGS", "1")  # as when free-threaded
    process = python("""
        import warnings, mcdoc
        from concurrent.futures import ThreadPoolExecutor
        def fit(rng):
            if (x := rng.normal()) > 0.5:
                warnings.warn("no convergence")
            return {"x": x}
        threads = ThreadPoolExecutor(1)
        threads.submit(abs, 1).result()  # started before the filter is set
        with warnings.catch_warnings(action="error"):
            for workers in 1, 2, threads:
                table = mcdoc.study(fit, {}, repeats=99, rng=1, workers=workers)
                print(table["error"].notna().sum())
    """)
    here, on_processes, on_threads = map(int, process.stdout.read().split())
    assert here == on_processes == on_threads > 0
