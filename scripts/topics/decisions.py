"""The guides by job: the figures that they quote from their own programs."""

import io
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import mcdoc
from scripts.guide_programs import program, run
from scripts.outputs import Outputs

SHORT_DAY, SHORT_RUNS = 50, 1000
COST_MARGIN, RUIN_MARGIN = 5, 0.002
# These repeat the arguments of calls that the guides show in their text.
SCORE_MARGIN, MINUTES_MARGIN = 0.02, 0.02
NOMINAL_COVERAGE, POOR_COVERAGE = 0.95, 0.93


def make(out: Outputs) -> None:
    out.values(
        trial=trial(run(program("docs/guides/trial.md"))),
        studies=studies(run(program("docs/guides/studies.md"))),
        evaluation=evaluation(run(program("docs/guides/evaluation.md")), out),
        plans=plans(run(program("docs/guides/plans.md")), out),
        risk=risk(run(program("docs/guides/risk.md")), out),
        forecast=forecast(run(program("docs/guides/forecast.md"))),
    )


def trial(names: dict[str, Any]) -> dict[str, Any]:
    rates = mcdoc.performance(names["checks"], reject="rejects").set_index("effect")
    rows = rates[["value", "low", "high", "failed"]].to_dict("index")
    settings = ["n", "EFFECT", "SD", "ICC", "PATIENTS", "LOST", "ALPHA"]
    return {name.lower(): names[name] for name in settings} | {
        "power": rows[names["EFFECT"]],
        "null": rows[names["NULL"]],
        "repeats": names["checks"]["replicate"].nunique(),
    }


def studies(names: dict[str, Any]) -> dict[str, Any]:
    coverage = names["summary"].query("measure == 'coverage'").sort_values("value")
    return {
        "needed": mcdoc.draws_to_detect(NOMINAL_COVERAGE, POOR_COVERAGE),
        "sizes": names["scenarios"]["n"],
        "repeats": names["table"]["replicate"].nunique(),
        "failed": names["table"].attrs["failed"],
        "worst": coverage[["n", "skewed", "value", "mcse"]].to_dict("records")[0],
    }


def questions_needed(answers: pd.DataFrame, a: str, b: str, samples: int) -> int:
    """Plan an evaluation from only the first few answers to each question."""
    kept = answers.groupby(["model", "question"]).head(samples)
    scores = mcdoc.Sample(kept.pivot_table("score", "question", "model"))
    return scores.difference(a, b).draws_needed(abs_error=SCORE_MARGIN)


def evaluation(names: dict[str, Any], out: Outputs) -> dict[str, Any]:
    answers, scores, lead = (names[x] for x in ("answers", "scores", "lead"))
    a, b = lead.names
    samples = [1, 2, 4, 8]
    needed = [questions_needed(answers, a, b, k) for k in samples]
    columns = {"Samples per question": samples, "Questions needed": needed}
    out.table("questions", columns, [",", ","])
    own = answers[answers["model"] == a]
    clustered = mcdoc.summarise(own["score"], cluster=own["question"])
    first, second = (scores[x].mean() for x in (a, b))
    lows, highs = zip(first.interval(), second.interval(), strict=True)
    return {
        "a": a,
        "b": b,
        "scores": [first.estimate, second.estimate],
        "overlap": bool(max(lows) < min(highs)),
        "lead": lead.estimate,
        **lead.interval()._asdict(),
        "anytime": lead.interval(anytime=True),
        "blanks": int(names["blanks"][[a, b]].sum()),
        "questions": scores.draws,
        "samples": len(own) // scores.draws,
        "answers": len(own),
        "effective": round(round(clustered.effective_draws), -1),
        "too_short": clustered.efficiency**0.5,
    }


def plans(names: dict[str, Any], out: Outputs) -> dict[str, Any]:
    runs, baseline = names["runs"], names["BASELINE"]
    first, second = runs.table.mean().nsmallest(2).index
    gap, saving = runs.difference(second, first), runs.difference(baseline, first)
    found = {
        "baseline": baseline,
        "first": first,
        "second": second,
        "rivals": runs.best(lowest=True)[1:],
        "gain": sum(runs[x].mean().se ** 2 for x in (first, second)) / gap.se**2,
        "needed": gap.draws_needed(MINUTES_MARGIN),
        "guess": gap.draws_needed(MINUTES_MARGIN, assurance=0.5),
        "repeats": runs.draws,
        "count": len(names["PLANS"]),
        "customers": names["CUSTOMERS"],
        "warm_up": names["WARM_UP"],
        "saving": saving.estimate,
        **saving.interval()._asdict(),
    }
    names.update(CUSTOMERS=SHORT_DAY, WARM_UP=0)
    rng, (desks, speed) = out.rng("short"), names["PLANS"][baseline]
    days = [names["one_run"](rng, baseline)["minutes"] for _ in range(SHORT_RUNS)]
    short = mcdoc.summarise(days).interval()._asdict()
    return found | {
        "short": {"customers": SHORT_DAY, "runs": SHORT_RUNS, **short},
        "exact": long_run_stay(desks, names["SERVICE"] / speed),
    }


def risk(names: dict[str, Any], out: Outputs) -> dict[str, Any]:
    sample, model, p80 = (names[x] for x in ("sample", "model", "p80"))
    text = io.StringIO(names["FILE"].getvalue())
    register = pd.read_csv(text, dtype=str, keep_default_na=False)
    out.table("register", register.to_dict("records"), [""] * register.shape[1])
    changes = sample.drivers(model, lambda s: s.quantile(0.8))["change"]
    apart = mcdoc.simulate(model, names["items"], draws=sample.draws, rng=sample.seed)
    return {
        "driver": changes.index[0],
        "change": round(changes.iloc[0]),
        "flood": round(changes["flood"]),
        "flood_share": sample.sensitivity()["share"]["flood"],
        "within": COST_MARGIN,
        "needed": p80.draws_needed(abs_error=COST_MARGIN),
        "p80": round(p80.estimate),
        "apart": round(apart.quantile(0.8).estimate),
    }


def forecast(names: dict[str, Any]) -> dict[str, Any]:
    wealth = names["sample"]["wealth"]
    paths = wealth.table[list(wealth)].to_numpy()
    low, high = np.quantile(paths, [0.05, 0.95], axis=0, method="inverted_cdf")
    return {
        "within": RUIN_MARGIN,
        "needed": names["ruin"].draws_needed(abs_error=RUIN_MARGIN),
        "inside": ((low <= paths) & (paths <= high)).all(axis=1).mean(),
    }


def long_run_stay(desks: int, service: float) -> float:
    """Give an M/M/c queue's mean time in the system, at one arrival a minute."""
    full = stats.poisson.pmf(desks, service) * desks / (desks - service)
    waits = full / (full + stats.poisson.cdf(desks - 1, service))  # Erlang's C formula
    return service + waits * service / (desks - service)
