"""Build a small site in a copy of the project, and see what stops the build."""

import re
import shutil
import subprocess
import sys

import pytest

from scripts.freshness import ROOT, environment

CONTRIBUTING = (ROOT / "docs/reference/contributing.md").read_text("utf-8")
TOPIC, PAGE = (
    re.search(f"(?s)```{x}\n(.*?)```", CONTRIBUTING)[1] for x in ("python", "markdown")
)
DRAWS = (
    "import mcdoc, matplotlib.pyplot as plt\nmcdoc.plot.needles(rng=1)\nplt.show()\n"
)


@pytest.fixture
def project(tmp_path):
    for name in ("mcdoc", "scripts"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "docs/notebooks").mkdir(parents=True)
    config = (ROOT / "mkdocs.yml").read_text("utf-8")
    (tmp_path / "mkdocs.yml").write_text(
        re.sub(r"(?s)\nnav:.*?\n\n", "\n", config), "utf-8"
    )
    (tmp_path / "scripts/topics/dice.py").write_text(TOPIC)
    return tmp_path


def build(project, page):
    (project / "docs/index.md").write_text(page)
    return subprocess.run(
        [sys.executable, "-m", "mkdocs", "build"],
        cwd=project,
        env=environment() | {"PYTHONPATH": str(project)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def built(project, page):
    done = build(project, page)
    assert done.returncode == 0, done.stdout
    return {
        p.relative_to(project).as_posix(): p.read_bytes()
        for p in project.glob("site/**/*.html")
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("```python\n1 / 0\n```", "ZeroDivisionError"),
        ('=== "Tab"\n\n    ```python\n    undefined\n    ```', "NameError"),
        ("```py\n1 / 0\n```", "A code fence must name"),
        (r"$\nosuchcommand{x}$", "Bad TeX"),
        (r"$$\frac{1}{$$", "Bad TeX"),
        ("An open $x formula.", "Bad TeX"),
        ("<< nothing.here >>", "'nothing' is undefined"),
        ('<< dice.median | f(".2f") >>', "median"),
        ("[gone](gone.md)", "gone.md"),
        ("[gone](index.md#gone)", "#gone"),
    ],
)
def test_a_fault_on_a_page_fails_the_build(project, page, message):
    done = build(project, f"# Page\n\n{page}\n")
    assert done.returncode != 0 and message in done.stdout


@pytest.mark.slow
def test_a_failing_cell_fails_the_build(project):
    (project / "docs/notebooks/bad.py").write_text("# %%\n1 / 0\n")
    done = build(project, "# Page\n")
    assert done.returncode != 0 and "ZeroDivisionError" in done.stdout


@pytest.mark.slow
def test_clean_builds_are_equal_and_a_change_to_mcdoc_reaches_every_figure(project):
    (project / "docs/notebooks/needles.py").write_text(
        f"# %% [markdown]\n# # Needles\n\n# %%\n{DRAWS}mcdoc.Proportion(3, 10)"
    )
    page = f"{PAGE}\n```python\n{DRAWS}```\n"
    first = built(project, page)
    assert b"Their total averages 10." in first["site/index.html"]
    assert b"3 hits in 10 draws" in first["site/notebooks/needles/index.html"]
    shutil.rmtree(project / "build")
    assert built(project, page) == first

    style = project / "mcdoc/plot/style.py"
    style.write_text(style.read_text().replace("#0072b2", "#123456"))
    changed = built(project, page)
    for name in ("site/index.html", "site/notebooks/needles/index.html"):
        assert b"#0072b2" in first[name]
        assert b"#0072b2" not in changed[name] and b"#123456" in changed[name]


@pytest.mark.slow
def test_without_npm_the_site_has_no_run_buttons(project):
    said = subprocess.check_output(
        [sys.executable, "scripts/runtimes.py"],
        cwd=project,
        env={"PATH": "", "PYTHONPATH": str(project)},
        text=True,
    )
    assert "npm was not found" in said and said.count("\n") == 1
    page = "# Page\n\n```python\nprint(6 * 7)\n```\n\n```r\nrnorm(1)\n```\n"
    note = (ROOT / "docs/notes/integrals.md").read_text("utf-8")
    page += re.search(r"(?s)\n```yaml turn\n.*?```\n", note)[0]
    html = built(project, page)["site/index.html"]
    assert b"42" in html and b"rnorm" in html and b"run.js" not in html
    assert b"The exact answer is 2.589" in html and b"turn.js" not in html
    assert b"built without npm" in html
