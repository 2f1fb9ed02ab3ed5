import contextlib
import os
import shutil
import signal
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(scope="session")
def program():
    """Find a program. Without it a test is skipped, except in CI."""

    def find(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"{names[0]} is not installed"
        )

    return find


@pytest.fixture
def r(program, tmp_path):
    """Run R code as a script, and give what it printed."""

    def run(code):
        (tmp_path / "example.R").write_text(code)
        command = [
            program("Rscript"),
            "-e",
            "options(warn = 2); source('example.R', print.eval = TRUE)",
        ]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    return run


@pytest.fixture
def python(tmp_path):
    """Start a script in a process of its own, which cannot outlive the test."""
    started = []

    def start(code):
        script = tmp_path / f"script{len(started)}.py"
        script.write_text(textwrap.dedent(code), encoding="utf-8")
        started.append(
            subprocess.Popen(
                [sys.executable, "-u", script],
                cwd=tmp_path,
                stdout=subprocess.PIPE,
                text=True,
                start_new_session=True,
            )
        )
        return started[-1]

    yield start
    for process in started:
        if os.name == "posix":  # its workers too. macOS refuses a group that has ended
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        else:
            process.kill()
        process.communicate()
