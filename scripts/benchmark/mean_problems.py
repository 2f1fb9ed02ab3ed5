"""Means to estimate, each written as one would write it, with no variance reduction.

`design="auto"` was tuned on `TUNED`. `UNSEEN` was fixed beforehand, and played no part
in the tuning. Run this module to record their true values, by methods that do not use
mcdoc: a formula, quadrature, or a long run with its standard error.
"""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss
from scipy import integrate, linalg, stats
from scipy.special import ndtr, ndtri

from mcdoc._checks import Floats
from scripts.freshness import ROOT

TRUTHS = ROOT / "scripts" / "benchmark" / "mean_truths.json"
RATE, VOLATILITY = 0.05, 0.2
DRIFT, DISCOUNT = RATE - VOLATILITY**2 / 2, np.exp(-RATE)
Function = Callable[[Floats], Floats]


class Problem(NamedTuple):
    """A function of one array, its SciPy distribution, and a way to the true mean."""

    function: Function
    inputs: Any
    exact: Callable[[], float] | None = None
    smoothed: Function | None = None  # has the same mean, and suits a long run better

    @property
    def dimension(self) -> int:
        """Count the numbers in a draw."""
        return len(self.inputs.mean())


def normals(count: int) -> Any:
    """Give the distribution of so many standard normals."""
    return stats.norm(np.zeros(count))


def prices(z: Floats, spot: float = 100) -> Floats:
    """Follow a share for a year, with a shock for each date."""
    dt = 1 / z.shape[1]
    return spot * np.exp((DRIFT * dt + VOLATILITY * dt**0.5 * z).cumsum(axis=1))


def lognormal_call(mu: Any, sd: Any, strike: float) -> Any:
    """Give E max(X - strike, 0), where log X has that mean and SD."""
    d = (mu - np.log(strike)) / sd
    return np.exp(mu + sd**2 / 2) * ndtr(d + sd) - strike * ndtr(d)


def asian(strike: float, dates: int = 52) -> Problem:
    """A call on the average price."""

    def exact() -> float:
        # As in `asian_problem`: carry back the density of the log of the later prices.
        grid, step = np.linspace(-0.5, 5.5, 601, retstep=True)
        mu, sd = DRIFT / dates, VOLATILITY / dates**0.5
        onward = step * stats.norm.pdf(grid[:, None] - np.log1p(np.exp(grid)), mu, sd)
        density = stats.norm.pdf(grid, mu, sd)
        for _ in range(dates - 2):
            density = onward @ density
        rest = np.log(100 * (1 + np.exp(grid)) / dates)
        return DISCOUNT * step * density @ lognormal_call(mu + rest, sd, strike)

    def payoff(z: Floats) -> Floats:
        return DISCOUNT * np.maximum(prices(z).mean(axis=1) - strike, 0)

    return Problem(payoff, normals(dates), exact)


def basket(shares: int = 20, rho: float = 0.4) -> Problem:
    """A call on the average of correlated shares, with unequal volatilities."""
    sds = np.linspace(0.15, 0.45, shares)
    root = np.linalg.cholesky(rho + (1 - rho) * np.eye(shares))

    def payoff(z: Floats) -> Floats:
        final = 100 * np.exp(RATE - sds**2 / 2 + sds * (z @ root.T))
        return DISCOUNT * np.maximum(final.mean(axis=1) - 100, 0)

    def smoothed(z: Floats) -> Floats:
        """Integrate out the common factor, above the root that Newton's steps find."""
        own, b = sds * (1 - rho) ** 0.5 * z, sds * rho**0.5
        parts, y = 100 * np.exp(RATE - sds**2 / 2 + own) / shares, np.zeros((len(z), 1))
        for _ in range(4):
            total = (terms := parts * np.exp(b * y)).sum(axis=1)
            y -= (np.log(total / 100) * total / (terms @ b))[:, None]
        above = (parts * np.exp(b**2 / 2) * ndtr(b - y)).sum(axis=1)
        return DISCOUNT * (above - 100 * ndtr(-y[:, 0]))

    return Problem(payoff, normals(shares), smoothed=smoothed)


def digital(dates: int = 16, rho: float = -0.5) -> Problem:
    """Pays 1 if a share ends above 105. Its volatility wanders, as in SABR."""

    def steps(z: Floats) -> Floats:
        """Give each date's SD, which follows from the earlier shocks."""
        moves = 0.5 * z / dates**0.5 - 0.5**2 / 2 / dates
        return VOLATILITY / dates**0.5 * np.exp(moves.cumsum(axis=1) - moves)

    def payoff(z: Floats) -> Floats:
        first, second = z[:, :dates], z[:, dates:]
        sd, shocks = steps(first), rho * first + (1 - rho**2) ** 0.5 * second
        growth = RATE + (sd * shocks - sd**2 / 2).sum(axis=1)
        return DISCOUNT * (growth > np.log(1.05))

    def smoothed(z: Floats) -> Floats:
        sd = steps(first := z[:, :dates])
        mu = RATE + (sd * rho * first - sd**2 / 2).sum(axis=1) - np.log(1.05)
        return DISCOUNT * ndtr(mu / np.sqrt((1 - rho**2) * (sd**2).sum(axis=1)))

    return Problem(payoff, normals(2 * dates), smoothed=smoothed)


def barrier(dates: int = 32, level: float = 90, spot: float = 100) -> Problem:
    """A call at 100 that is void if the price is at or below a level on any date."""

    def exact() -> float:
        nodes, weights = leggauss(400)
        x, mu, sd = np.log(level) + 1 + nodes, DRIFT / dates, VOLATILITY / dates**0.5
        onward = stats.norm.pdf(x[:, None] - x, mu, sd) * weights
        alive = stats.norm.pdf(x - np.log(spot), mu, sd)
        for _ in range(dates - 2):
            alive = onward @ alive
        return DISCOUNT * (weights * alive) @ lognormal_call(x + mu, sd, 100)

    def payoff(z: Floats) -> Floats:
        path = prices(z, spot)
        return DISCOUNT * np.maximum(path[:, -1] - 100, 0) * (path.min(axis=1) > level)

    return Problem(payoff, normals(dates), exact)


def barrier_delta(bump: float) -> tuple[Function, Any, float]:
    """Give a monthly barrier call's change with its spot, its inputs and its mean."""
    up, down = (barrier(12, 95, 100 + side * bump / 2) for side in (1, -1))
    assert up.exact and down.exact
    exact = (up.exact() - down.exact()) / bump
    return lambda z: (up.function(z) - down.function(z)) / bump, up.inputs, exact


def lookback(dates: int = 32) -> Problem:
    """Pays the highest price, the first included, less the last."""

    def exact() -> float:
        """Use Spitzer's identity for the maximum of a random walk."""
        t, highest = np.arange(1, dates + 1) / dates, [1.0]
        terms = 1 + lognormal_call(DRIFT * t, VOLATILITY * t**0.5, 1)
        for n in range(1, dates + 1):
            highest.append(terms[:n] @ highest[::-1] / n)
        return 100 * (DISCOUNT * highest[-1] - 1)

    def payoff(z: Floats) -> Floats:
        path = prices(z)
        return DISCOUNT * (np.maximum(path.max(axis=1), 100) - path[:, -1])

    return Problem(payoff, normals(dates), exact)


def bond(months: int = 250) -> Problem:
    """Monthly coupons and the principal, discounted at Vasicek's short rate."""
    payments = np.append(np.full(months - 1, 0.4), 100.4)
    lags = np.subtract.outer(np.arange(months), np.arange(months))
    effects = (
        0.015 / 12**0.5 * np.tril(0.99**lags)
    )  # of each shock on each month's rate

    def value(z: Floats) -> Floats:
        rates = RATE + z @ effects.T
        return np.exp(-rates.cumsum(axis=1) / 12) @ payments

    def exact() -> float:
        variances = ((effects.cumsum(axis=0) / 12) ** 2).sum(axis=1)
        return np.exp(variances / 2 - RATE * np.arange(1, months + 1) / 12) @ payments

    return Problem(value, normals(months), exact)


def queue(customers: int = 20, load: float = 0.8) -> Problem:
    """The mean wait of those who follow the first customer of an M/M/1 queue."""

    def wait(times: Floats) -> Floats:
        now, total = np.zeros((2, len(times)))
        for service, gap in zip(times.T[::2], times.T[1::2], strict=True):
            now = np.maximum(now + service - gap, 0)
            total += now
        return total / customers

    def exact() -> float:
        """Follow the distribution of the number that each arrival finds."""
        found, total, stays = np.eye(customers + 1)[0], 0.0, load / (1 + load)
        served = np.subtract.outer(counts := np.arange(customers + 1), counts) + 1
        onward = np.where(served >= 0, stays * (1 - stays) ** served, 0)
        onward[:, 0] = (1 - stays) ** (counts + 1)
        for _ in range(customers):
            found = found @ onward
            total += load * found @ counts
        return total / customers

    return Problem(wait, stats.expon(scale=[load, 1] * customers), exact)


def project() -> Problem:
    """The time to finish 13 tasks with triangular durations, some waiting on others."""
    arcs = [(0, 1), (0, 2), (1, 2), (1, 3), (1, 5), (2, 5), (2, 6)]
    arcs += [(3, 4), (3, 7), (4, 5), (4, 7), (5, 8), (6, 8)]
    least = np.array([6, 9, 3, 4, 10, 7, 11, 9, 12, 3, 8, 8, 5])

    def finish(durations: Floats) -> Floats:
        reached = np.zeros((9, len(durations)))
        for (start, end), duration in zip(arcs, durations.T, strict=True):
            reached[end] = np.maximum(reached[end], reached[start] + duration)
        return reached[7:].max(axis=0)

    return Problem(finish, stats.triang(0.25, least, 1.5 * least))


def keister(dimension: int = 9) -> Problem:
    """Keister's integral of cos(|x|) exp(-|x|²)."""

    def height(radius: Any) -> Any:
        return np.pi ** (dimension / 2) * np.cos(radius / 2**0.5)

    return Problem(
        lambda z: height(np.linalg.norm(z, axis=1)),
        normals(dimension),
        lambda: stats.chi(dimension).expect(height, epsabs=1e-11, epsrel=1e-11),
    )


def borehole() -> Problem:
    """The flow of water through a borehole, with uniform inputs."""
    low = np.array([0.05, 100, 63_070, 990, 63.1, 700, 1120, 9855])
    high = np.array([0.15, 50_000, 115_600, 1110, 116, 820, 1680, 12_045])

    def flow(x: Floats) -> Floats:
        rw, r, tu, hu, tl, hl, length, kw = x.T
        log = np.log(r / rw)
        drag = 1 + 2 * length * tu / (log * rw**2 * kw) + tu / tl
        return 2 * np.pi * tu * (hu - hl) / (log * drag)

    def exact() -> float:
        """Use a product of Gauss's rules. The flow is linear in the two heads."""
        nodes, weights = zip(*map(leggauss, [8, 60, 5, 1, 5, 1, 7, 6]), strict=True)
        x, w = (np.reshape(np.meshgrid(*a), (8, -1)).T for a in (nodes, weights))
        return flow(low + (high - low) * (x + 1) / 2) @ (w / 2).prod(axis=1)

    return Problem(flow, stats.uniform(low, high - low), exact)


def g_function(dimension: int = 12) -> Problem:
    """Sobol's product of kinks, which any rotation spoils."""
    a = np.arange(dimension)
    return Problem(
        lambda u: ((abs(4 * u - 2) + a) / (1 + a)).prod(axis=1),
        stats.uniform(np.zeros(dimension)),
        lambda: 1.0,
    )


def tranche(loans: int = 60, rho: float = 0.3) -> Problem:
    """The defaults beyond the fifth, among loans that share one factor."""
    limit, counts = ndtri(0.04), np.arange(loans + 1)

    def loss(z: Floats) -> Floats:
        health = rho**0.5 * z[:, -1:] + (1 - rho) ** 0.5 * z[:, :-1]
        return np.maximum((health < limit).sum(axis=1) - 5.0, 0)

    def given(y: float) -> float:
        p = ndtr((limit - rho**0.5 * y) / (1 - rho) ** 0.5)
        chances = stats.binom.pmf(counts, loans, p)
        return stats.norm.pdf(y) * chances @ np.maximum(counts - 5, 0)

    return Problem(loss, normals(loans + 1), lambda: integrate.quad(given, -9, 9)[0])


def wing() -> Problem:
    """The weight of a light aircraft's wing, with uniform inputs."""
    low = np.array([150, 220, 6, -10, 16, 0.5, 0.08, 2.5, 1700, 0.025])
    high = np.array([200, 300, 10, 10, 45, 1, 0.18, 6, 2500, 0.08])

    def weight(x: Floats) -> Floats:
        area, fuel, aspect, sweep, q, taper, chord, load, gross, paint = x.T
        cos = np.cos(np.radians(sweep))
        shape = (aspect / cos**2) ** 0.6 * taper**0.04 * (100 * chord / cos) ** -0.3
        loads = fuel**0.0035 * q**0.006 * (load * gross) ** 0.49
        return 0.036 * area**0.758 * shape * loads + area * paint

    return Problem(weight, stats.uniform(low, high - low))


def reservoir(months: int = 24) -> Problem:
    """The demand that a reservoir fails to meet, with lognormal inflows by season."""

    def shortfall(inflows: Floats) -> Floats:
        level, short = np.full(len(inflows), 3.0), np.zeros(len(inflows))
        for inflow in inflows.T:
            level = level + inflow - 1.1
            short, level = short + np.maximum(-level, 0), level.clip(0, 5)
        return short

    seasons = 1 + 0.5 * np.cos(np.arange(months) * np.pi / 6)
    return Problem(shortfall, stats.lognorm(0.5, scale=seasons))


def epidemic(days: int = 100) -> Problem:
    """The share ever infected in an SIR model, whose contact rate varies by day."""

    def infected(z: Floats) -> Floats:
        well, ill, mood = np.full(len(z), 0.999), 0.001, 0.0
        for shock in z.T:
            mood = 0.9 * mood + 0.1 * shock
            new = 0.2 * np.exp(mood) * well * ill
            well, ill = well - new, 0.9 * ill + new
        return 1 - well

    waves = np.linalg.svd(np.tri(days))[2]  # a random walk's principal components
    return Problem(infected, normals(days), smoothed=lambda z: infected(z @ waves))


def stop_loss(claims: int = 12, retention: float = 30) -> Problem:
    """The part of a year's total claims above a retention. Each is exponential."""
    means = np.linspace(1, 3, claims)

    def exact() -> float:
        """Take the total as a Markov chain's time to pass a state for each claim."""
        rates = (np.eye(claims, k=1) - np.eye(claims)) / means[:, None]
        still_to_come = means[::-1].cumsum()[::-1]
        return linalg.expm(retention * rates)[0] @ still_to_come

    return Problem(
        lambda x: np.maximum(x.sum(axis=1) - retention, 0),
        stats.expon(scale=means),
        exact,
    )


def best_of(shares: int = 5) -> Problem:
    """A call on the best of several independent shares, with unequal volatilities."""
    sds = np.linspace(0.15, 0.35, shares)
    mus = np.log(100) + RATE - sds**2 / 2

    def payoff(z: Floats) -> Floats:
        return DISCOUNT * np.maximum(np.exp(mus + sds * z).max(axis=1) - 110, 0)

    def exceeds(price: float) -> float:
        return 1 - ndtr((np.log(price) - mus) / sds).prod()

    return Problem(
        payoff, normals(shares), lambda: DISCOUNT * integrate.quad(exceeds, 110, 3e3)[0]
    )


def overheating(hours: int = 24, memory: float = 0.9, limit: float = 3) -> Problem:
    """Is 1 if a temperature, an AR(1) process that starts at 0, ever passes a limit."""

    def passes(z: Floats) -> Floats:
        now, highest = np.zeros((2, len(z)))
        for shock in z.T:
            now = memory * now + shock
            highest = np.maximum(highest, now)
        return (highest > limit).astype(float)

    def exact() -> float:
        """Carry forward the density of the paths that are still below the limit."""
        nodes, weights = leggauss(400)
        x, weights = limit + 12 * (nodes - 1), 12 * weights
        onward = stats.norm.pdf(x[:, None] - memory * x) * weights
        below = np.linalg.matrix_power(onward, hours - 1) @ stats.norm.pdf(x)
        return 1 - weights @ below

    return Problem(passes, normals(hours), exact)


def corner_peak(dimension: int = 10) -> Problem:
    """Genz's smooth function with a peak in one corner of the unit cube."""
    a = np.linspace(0.02, 0.2, dimension)

    def given(t: float) -> float:
        """Use x⁻ᵏ = E exp(-T (x - 1)), where T is gamma with the shape k."""
        return np.prod(-np.expm1(-a * t) / (a * t))

    return Problem(
        lambda u: (1 + u @ a) ** -(dimension + 1.0),
        stats.uniform(np.zeros(dimension)),
        lambda: stats.gamma(dimension + 1).expect(given, epsabs=1e-13, epsrel=1e-11),
    )


TUNED = {
    "Asian call": asian(100),
    "Asian call, strike 135": asian(135),
    "Basket": basket(),
    "Digital": digital(),
    "Barrier": barrier(),
    "Lookback": lookback(),
    "Bond": bond(),
    "Queue": queue(),
    "Project network": project(),
    "Keister": keister(),
    "Borehole": borehole(),
    "Sobol's g": g_function(),
    "Loan tranche": tranche(),
    "Wing weight": wing(),
    "Reservoir": reservoir(),
    "Epidemic": epidemic(),
}
# The tuned problems with the least gain, because of their jumps or many kinks.
ROUGH = [
    "Digital",
    "Barrier",
    "Lookback",
    "Queue",
    "Project network",
    "Loan tranche",
    "Reservoir",
]
UNSEEN = {
    "Stop-loss": stop_loss(),
    "Best of five": best_of(),
    "Overheating": overheating(),
    "Corner peak": corner_peak(),
}


def truth(problem: Problem) -> dict[str, float]:
    """Give the mean, its standard error and one value's SD, by SciPy's Sobol points."""

    def scramble(function: Function, seed: int, blocks: int) -> Floats:
        points = stats.qmc.Sobol(problem.dimension, rng=10**6 + seed)
        u = (points.random(2**13) + 2**-31 for _ in range(blocks))
        return np.concatenate([function(problem.inputs.ppf(block)) for block in u])

    values = scramble(problem.function, 0, 16)
    if problem.exact:
        mean, se = problem.exact(), 0.0
    else:
        function = problem.smoothed or problem.function
        means = [scramble(function, seed, 64).mean() for seed in range(1, 9)]
        mean, se = np.mean(means), stats.sem(means)
    assert abs(values.mean() - mean) < 4 * stats.sem(values)
    return {"mean": float(mean), "se": float(se), "sd": float(values.std())}


if __name__ == "__main__":
    truths = {name: truth(problem) for name, problem in (TUNED | UNSEEN).items()}
    TRUTHS.write_text(json.dumps(truths, indent=1) + "\n", "utf-8")
