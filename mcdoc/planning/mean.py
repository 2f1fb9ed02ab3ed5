"""How many draws estimate a mean to a given precision."""

from fractions import Fraction

from mcdoc import _checks
from mcdoc.methods.proportions import z_value
from mcdoc.planning._search import least


def draws_for_mean(
    sd: float, mean: float | None, name: str, target: float, level: float
) -> int:
    """Solve ``z * sd / sqrt(N) = error`` for N, for the target called `name`."""
    sd, alpha = _checks.positive("sd", sd), 1 - _checks.proportion("level", level)
    if name == "rel_error":
        if mean is None or not _checks.number("mean", mean):
            raise ValueError(
                f"rel_error needs a rough mean other than 0, got mean={mean}. For a "
                "mean near 0, such as a bias, give abs_error instead."
            )
        target = _checks.proportion(name, target) * abs(mean)
    # Read as the decimals that were typed, (0.2 / 0.005)**2 is 1600, not a hair more.
    ratio = Fraction(str(sd)) / Fraction(str(_checks.positive(name, target)))
    z = Fraction(1 if name == "se" else z_value(alpha))
    return least(lambda n: n >= 2 and n >= (z * ratio) ** 2)
