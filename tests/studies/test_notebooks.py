"""Run the notebooks' cells as a reader would: with other numbers, and out of order."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "docs/notebooks"
pytestmark = pytest.mark.skipif(not NOTEBOOKS.exists(), reason="needs the site's pages")


@pytest.fixture
def cells(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: plt.gcf().canvas.draw())

    def read(name, edits):
        text = (NOTEBOOKS / name).read_text("utf-8")
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new)
        return re.split(r"(?m)^# %%.*\n", text)

    return read


@pytest.mark.parametrize(
    ("seconds", "answer"),
    [(7200, "too short for one run"), (0.001, "3,600,000 and a margin of 0.00041")],
)
def test_choose_n_for_very_slow_and_very_fast_runs(cells, capsys, seconds, answer):
    edits = {"seconds_each = 2.0": f"seconds_each = {seconds}"}
    exec("".join(cells("choosing-n.py", edits)), {})
    assert answer in capsys.readouterr().out


def test_the_study_extends_twice_and_needs_no_failure(cells, capsys):
    edits = {"[15, 50]": "[80]", "[0.1, 0.3]": "[0.4]", "0.93": "0.8", "s=2": "s=1"}
    code = cells("coverage-study.py", edits)
    [extend] = (cell for cell in code if cell.startswith("extended = "))
    names = {"__name__": "__main__"}
    for cell in [*code, extend, extend, code[-1]]:
        exec(cell, names)
    printed = capsys.readouterr().out
    assert "no replicate raised" in printed and printed.count("(80, 200)") == 2
    names["folder"].cleanup()
