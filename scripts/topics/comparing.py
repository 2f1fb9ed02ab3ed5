"""Comparing estimators: mean against median, and divisors for the variance."""

from typing import Any

import numpy as np
import pandas as pd

import mcdoc
from scripts.outputs import Outputs

N, REPEATS = 20, 5000


def centres(rng: np.random.Generator, tails: str) -> list[dict[str, Any]]:
    x = rng.standard_normal(N) if tails == "light" else rng.laplace(0, 0.5**0.5, N)
    return [
        {"method": "mean", "estimate": x.mean()},
        {"method": "median", "estimate": np.median(x)},
    ]


def variances(rng: np.random.Generator) -> list[dict[str, Any]]:
    x = rng.standard_normal(10)
    return [
        {"method": "n", "estimate": x.var()},
        {"method": "n−1", "estimate": x.var(ddof=1)},
    ]


def shrunken(rng: np.random.Generator) -> list[dict[str, Any]]:
    x = rng.standard_normal(10)
    return [
        {"method": "n", "estimate": x.var()},
        {"method": "n + 1", "estimate": x.var(ddof=-1)},
    ]


def make(out: Outputs) -> None:
    tails = {"tails": ["light", "heavy"]}
    table = mcdoc.study(centres, tails, repeats=REPEATS, rng=out.seed("centres"))
    summary = mcdoc.performance(table, truth=0, by="tails")
    summary = summary.sort_values("tails", ascending=False, kind="stable")
    out.figure("mse", mcdoc.plot.performance(summary, "mse"))
    bias = summary.query("measure == 'bias'")
    mse = summary.query("measure == 'mse'").set_index(["tails", "method"])["value"]
    rows = [
        row | {"Measure": f"{row['Measure']}, {kind}"}
        for kind in tails["tails"]
        for row in _measures(table[table["tails"] == kind], truth=0)
    ]
    out.table("centres", rows, ["", *[".4f"] * 4])

    table = mcdoc.study(variances, {}, repeats=REPEATS, rng=out.seed("variances"))
    out.table("variances", _measures(table, truth=1), ["", *[".4f"] * 4])
    out.values(
        n=N,
        repeats=REPEATS,
        largest_z=(abs(bias["value"]) / bias["mcse"]).max(),
        ratios=[mse[kind, "median"] / mse[kind, "mean"] for kind in tails["tails"]],
    )
    _paired(out)


def _paired(out: Outputs) -> None:
    """Two MSEs whose intervals overlap, and their difference on the same samples."""
    table = mcdoc.study(shrunken, {}, repeats=REPEATS, rng=out.seed("paired"))
    summary = mcdoc.performance(table, truth=1, reference="n")
    found = {(row["method"], row["measure"]): row for row in summary.to_dict("records")}
    a, b, gap = (
        found["n + 1", "mse"],
        found["n", "mse"],
        found["n + 1", "mse_difference"],
    )
    titles = {"value": "MSE", "mcse": "MCSE", "low": "Lower", "high": "Upper"}
    rows = [
        {"Divisor": name} | {title: row[key] for key, title in titles.items()}
        for name, row in [("n + 1", a), ("n", b), ("Difference", gap)]
    ]
    out.table("paired", rows, ["", *[".4f"] * 4])
    out.values(
        overlap=a["high"] > b["low"] and b["high"] > a["low"],
        paired_z=abs(gap["value"]) / gap["mcse"],
        unpaired_z=abs(gap["value"]) / np.hypot(a["mcse"], b["mcse"]),
    )


def _measures(table: pd.DataFrame, truth: float) -> list[dict[str, Any]]:
    """Give a row for each measure, with each method's value and its MCSE."""
    errors = table.pivot(index="replicate", columns="method", values="estimate") - truth
    terms = {
        "Bias": errors,
        "Variance": (errors - errors.mean()) ** 2,
        "MSE": errors**2,
    }
    rows = []
    for measure, averaged in terms.items():
        row: dict[str, Any] = {"Measure": measure}
        for method, column in averaged.items():
            row |= {str(method): column.mean(), f"MCSE ({method})": column.sem()}
        rows.append(row)
    return rows
