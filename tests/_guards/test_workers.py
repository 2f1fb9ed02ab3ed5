import threading

import pytest

import mcdoc


@pytest.mark.parametrize(
    "call",
    [
        "mcdoc.expectation(abs, mcdoc.sampler(mymodel.draw), **run)",
        "mcdoc.probability(lambda x: x, mcdoc.sampler(mymodel.rare), **run)",
    ],
)
def test_a_setting_that_processes_miss_is_refused(python, tmp_path, call):
    (tmp_path / "mymodel.py").write_text(
        "EFFECT = 0\n"
        "def draw(rng): return rng.normal(EFFECT)\n"
        "def rare(rng): return rng.normal(EFFECT / 5) > 3\n"
    )
    process = python(f"""
        import mcdoc, mymodel
        run = dict(draws=10_000, rng=1, workers=2)
        print({call}.draws)
        mymodel.EFFECT = 5
        try:
            {call}
        except ValueError as error:
            print(error)
    """)
    honest, refusal = process.stdout.readlines()
    assert honest == "10000\n" and "different results on a worker" in refusal


def test_threads_that_differ_only_in_large_chunks_are_refused():
    def inputs(rng, size):  # as when large chunks overlap in time, and share a buffer
        on_thread = threading.current_thread() is not threading.main_thread()
        return rng.normal(0.01 * (on_thread and size > 99), size=size)

    with pytest.raises(ValueError, match="different results on a worker"):
        mcdoc.expectation(abs, inputs, draws=1e4, rng=1, workers=2)
