"""Run a guide's first program, so that a topic can quote its results."""

import contextlib
import io
from typing import Any

import matplotlib.pyplot as plt

from scripts.freshness import ROOT
from scripts.website.examples import blocks


def program(page: str) -> str:
    """Give the code that a guide opens with."""
    return next(blocks((ROOT / page).read_text("utf-8"), "python"))


def run(code: str) -> dict[str, Any]:
    """Run a program, and give its variables, with its output as `printed`."""
    names: dict[str, Any] = {}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code.replace("plt.show()", ""), names)
    plt.close("all")
    names["printed"] = output.getvalue()
    return names
