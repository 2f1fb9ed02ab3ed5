import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="sets the handler by LD_PRELOAD")
def test_a_compiled_loop_runs_under_a_ctrl_c_handler_set_in_c(
    python, program, tmp_path, monkeypatch
):
    pytest.importorskip("numba")
    (tmp_path / "host.c").write_text("""
        #include <signal.h>
        static void heard(int number) {}
        __attribute__((constructor)) static void set(void) { signal(SIGINT, heard); }
    """)
    build = [program("cc"), "-shared", "-fPIC", "-o", "host.so", "host.c"]
    subprocess.run(build, cwd=tmp_path, check=True)
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "host.so"))
    process = python("""
        import signal, mcdoc
        inputs = mcdoc.sampler(lambda rng: rng.random(), jit=True)
        run = mcdoc.probability(lambda x: x < 2, inputs, draws=100)
        signal.raise_signal(signal.SIGINT)  # the handler is still there to take it
        print(run.hits, signal.getsignal(signal.SIGINT))
    """)
    assert process.stdout.read() == "100 None\n"
