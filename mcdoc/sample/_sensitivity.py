"""Each input's share of an output's variance, and the share left to interactions."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mcdoc import _printing
from mcdoc._checks import Floats
from mcdoc._summaries import Moments
from mcdoc.methods.influence import first_order_share, pieces_for
from mcdoc.results.structures import Structure
from mcdoc.sample._draws import Draws

FEWEST_DRAWS = 100
# If the output jumps, a fit with k straight pieces can miss up to BLUR / k of a share.
BLUR = 2
# A standard error below this is only rounding, as for a constant input.
ROUNDING = 1e-12
# A sampler's inputs count as correlated if some pair's correlation is this many
# standard errors from 0, judged from at most this many rows. Chance alone does that for
# about one pair in 10^6.
CORRELATED, MOST_ROWS = 5, 50_000


class Shares(pd.DataFrame):
    """A DataFrame that prints the sentence in ``attrs["note"]`` below itself."""

    @property
    def _constructor(self) -> type["Shares"]:
        return Shares

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.attrs.get('note', '')}".rstrip()

    def _repr_html_(self) -> str:
        return f"{self.to_html()}<p>{escape(self.attrs.get('note', ''))}</p>"


def shares(draws: Draws, y: Floats, structure: Structure) -> Shares:
    """Make the table, for one output."""
    if len(y) < FEWEST_DRAWS or not (values := Moments.of(y)).sd:
        raise ValueError(
            f"sensitivity needs at least {FEWEST_DRAWS} draws of an output that "
            f"varies; got {len(y):,}, from {y.min():g} to {y.max():g}."
        )

    error = structure.error(y, values)
    scrambles = int(error.units) if error.is_scrambled else 1
    doubt = structure.doubt or draws.why_heavy(y) or error.no_upper or error.no_lower

    def row(share: float, influence: Floats, blur: float) -> list[float]:
        error = structure.error(influence, Moments.of(influence), values)
        error = error._replace(floor=max(error.floor, blur))
        low, high = (share, share) if error.se < ROUNDING else error.limits(share, 0.05)
        return np.clip([share, 0, 1] if doubt else [share, low, high], 0, 1).tolist()

    columns = {name: _as_numbers(x) for name, x in draws.inputs.items()}
    rows, left, terms, blurs = {}, 1.0, np.zeros(len(y)), 0.0
    for name, x in columns.items():
        share, influence = first_order_share(x, y, scrambles)
        blur = BLUR * abs(share) / pieces_for(len(y), abs(share))
        rows[name] = row(share, influence, blur)
        left, terms, blurs = left - share, terms - influence, blurs + blur
    table = Shares.from_dict(rows, "index", columns=["share", "low", "high"])
    table = Shares(
        table.rename_axis("input").sort_values("share", ascending=False, kind="stable")
    )

    if draws.correlated or (draws.correlated is None and _look_correlated(columns)):
        left = np.nan
        note = "The inputs are correlated, so their shares overlap: do not add them."
    else:
        left, low, high = row(left, terms, blurs)
        note = f"Left to interactions: {_printing.headline(left, low, high, 0.95)}"
    if doubt:
        note += f"\nNo limits can be set: {doubt}"
    table.attrs.update(interactions=left, note=note)
    return table


def _as_numbers(x: NDArray[Any]) -> Floats:
    if x.dtype.kind in "biuf" and np.isfinite(x).all():
        return x.astype(float, copy=False)
    return pd.Series(x).factorize(sort=x.dtype.kind == "f")[0].astype(float)


def _look_correlated(columns: dict[Any, Floats]) -> bool:
    """Test by ranks for correlations among inputs that do not declare theirs."""
    ranks = pd.DataFrame({k: x[:MOST_ROWS] for k, x in columns.items()}).rank()
    ranks = ranks.loc[:, ranks.std() > 0]
    if ranks.shape[1] < 2:
        return False
    z = ((ranks - ranks.mean()) / ranks.std()).to_numpy()
    # Each pair has its own standard error, since two rare events can coincide by
    # chance.
    scores = z.T @ z / np.sqrt(np.maximum(z.T**2 @ z**2, len(z)))
    return bool(abs(np.triu(scores, 1)).max() > CORRELATED)
