"""Run each exercise's code outside the browser, and mark it as the page would."""

import json
import subprocess
from functools import cache

import numpy as np
import pytest
import yaml
from mkdocs.exceptions import PluginError
from scipy import stats

from scripts.freshness import ROOT
from scripts.website import examples, fields, turns

NOTES = sorted((ROOT / "docs/notes").glob("*.md"))
MARK = f"""
import {{ readFileSync }} from "node:fs";
import {{ mark }} from "{(ROOT / "docs/assets/js/marking.mjs").as_uri()}";
const runs = JSON.parse(readFileSync(0, "utf8"));
const verdicts = runs.map(([exercise, found]) => mark(JSON.parse(exercise), found));
console.log(JSON.stringify(verdicts));
"""
LEFT_IN_R = """
left <- function(code, names) {
  eval(parse(text = code), made <- list2env(list(print = invisible)))
  for (x in mget(names, made, ifnotfound = list(NULL)))
    cat(if (is.null(x)) "missing" else sprintf("%.17g", x), "")
  cat("\\n")
}
"""


@cache
def exercises(path):
    blocks = examples.blocks(path.read_text("utf-8"), "yaml turn")
    text = "".join(f"```yaml turn\n{block}```\n" for block in blocks)
    values = {topic: fields.load(topic) for topic in fields.generate([text])}
    return turns.declared(fields.fill(text, path.name, **values), path.name)


def named(name):
    [turn] = [x for path in NOTES for x in exercises(path) if x.name == name]
    return turn


def variables(turn):
    return ["estimate", turn.count, "estimate_se"]


def in_python(turn, code):
    exec(code, made := {"print": lambda _: None})
    values = map(made.get, variables(turn))
    return ["missing" if x is None else repr(float(x)) for x in values]


@pytest.fixture
def mark(program):
    """Mark each of a list of what runs left in their variables."""

    def verdicts(turn, runs):
        said = subprocess.check_output(
            [program("node"), "--input-type=module", "-e", MARK],
            input=json.dumps([[turn.marking(), [*map(str, x)]] for x in runs]),
            encoding="utf-8",
        )
        return json.loads(said)

    return verdicts


def outcomes(verdicts):
    """Give each verdict's kind, or the number of the mistake that it names."""
    return [verdict.get("mistake", verdict["kind"]) for verdict in verdicts]


def attempts(turn, language):
    """List the starter, the solution, and the solution with each mistake put in."""
    solution = turn.solutions[language]
    edits = [mistake.edits[language] for mistake in turn.mistakes]
    assert edits and all(solution.count(old) == 1 for old, _ in edits), edits
    return [turn.starters[language], solution, *(solution.replace(*x) for x in edits)]


@pytest.mark.parametrize("language", turns.LANGUAGES)
@pytest.mark.parametrize("path", NOTES, ids=lambda path: path.stem)
def test_the_starter_fails_the_solution_passes_and_each_mistake_is_named(
    mark, r, path, language
):
    assert exercises(path), "Every note needs an exercise."
    for turn in exercises(path):
        codes = attempts(turn, language)
        if language == "python":
            runs = [in_python(turn, code) for code in codes]
        else:
            names = ", ".join(map(repr, variables(turn)))
            calls = [f"left({json.dumps(code)}, c({names}))" for code in codes]
            runs = map(str.split, r(LEFT_IN_R + "\n".join(calls)).splitlines())
        expected = ["unmarked", "right", *range(len(turn.mistakes))]
        assert outcomes(mark(turn, runs)) == expected


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTES, ids=lambda path: path.stem)
def test_any_seed_passes_and_no_standard_error_is_understated(mark, path):
    seeds = range(100)
    for turn in exercises(path):
        answers = [turn.answer, *(mistake.answer for mistake in turn.mistakes)]
        codes = attempts(turn, "python")[1:]
        for i, (code, (value, sd)) in enumerate(zip(codes, answers, strict=True)):
            reseeded = [code.replace("rng(1)", f"rng({seed})") for seed in seeds]
            runs = [in_python(turn, x) for x in reseeded[: 10 if i else None]]
            assert set(outcomes(mark(turn, runs))) == {i - 1 if i else "right"}
            estimates, draws = np.array([x[:2] for x in runs], float).T
            # The scaled squared errors are chi-squared, or less for a quieter method.
            most = sd**2 * stats.chi2(len(runs)).isf(1e-5) + 1e-9
            assert np.sum(draws * (estimates - value) ** 2) <= most


@pytest.mark.parametrize("name", ["three-dice", "three-delays", "chance-of-a-miss"])
def test_every_count_of_hits_at_the_fewest_draws(mark, name):
    turn = named(name)
    law = stats.binom(turn.least, turn.answer[0])
    hits = np.arange(law.ppf(1e-12), law.isf(1e-12))
    runs = [(k / turn.least, turn.least, "missing") for k in hits]
    failed = np.array(outcomes(mark(turn, runs)), object) != "right"
    assert 0 < law.pmf(hits) @ failed < 2e-4


OTHER_METHODS = {
    "logarithmic-integral": [
        "m = 10**4; x, y = rng.uniform(2, 5, m), rng.uniform(0, 2, m)\n"
        "estimate = 6 * np.mean(y < 1 / np.log(x))",
        "from scipy.special import expi; estimate = expi(np.log(5)) - expi(np.log(2))",
        "m = 10**5; estimate = 2.589",
    ],
    "benford-mean": [
        "m = 10**4; x = rng.uniform(1, 10, m)\n"
        "estimate = x[rng.random(m) < 1 / (x * np.log(10))].mean()",
        "estimate, estimate_se = 3.909, 0",
    ],
    "option-on-a-budget": [
        "m = 10**4; z = rng.standard_normal(m)\n"
        "pairs = np.maximum(np.exp([z / 2, -z / 2]) - 1, 0).mean(axis=0)\n"
        "estimate, estimate_se = pairs.mean(), pairs.std() / m**0.5",
        "m = 10**5; estimate = np.maximum(rng.lognormal(0, 0.5, m) - 1, 0).mean()",
    ],
    "three-delays": [
        "m = 10**4; t = rng.gamma(3, 9, m)\n"
        "w = (t > 26) * (9 / 2) ** 3 * np.exp(t / 9 - t / 2)\n"
        "estimate, estimate_se = w.mean(), w.std() / m**0.5",
    ],
}


@pytest.mark.parametrize("name", OTHER_METHODS)
def test_other_right_methods_pass(mark, name):
    turn, opening = named(name), turns.LANGUAGES["python"].opening
    runs = [in_python(turn, opening + code) for code in OTHER_METHODS[name]]
    assert set(outcomes(mark(turn, runs))) == {"right"}


def test_a_short_or_noisy_run_is_neither_passed_nor_blamed(mark):
    turn = named("three-dice")
    (exact, sd), (tied, _) = turn.answer, turn.mistakes[0].answer
    cases = [
        ((0.21, 100, "missing"), "noisy", "at least 10,000"),
        ((tied, 100, "missing"), "noisy", "at least 10,000"),
        ((0, 5, 0), "noisy", "at least 10,000"),
        ((0.21, 10**5, 0.05), "noisy", "Bring `estimate_se` below"),
        ((exact + 6 * sd / 10**2.5, 10**5, "missing"), "noisy", "6 standard errors"),
        ((0.4, 10**5, "missing"), "wrong", "too high"),
        ((0.21, "missing", "missing"), "unmarked", "draws in `m`"),
        ((0.21, "many", "missing"), "unmarked", "draws in `m`"),
        ((0.21, -5, "missing"), "unmarked", "draws in `m`"),
        ((0.21, 10**5, "nan"), "unmarked", "`estimate_se` should be"),
    ]
    verdicts = mark(turn, [found for found, _, _ in cases])
    for verdict, (_, kind, words) in zip(verdicts, cases, strict=True):
        assert verdict["kind"] == kind and words in verdict["text"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"least": 10}, "too few draws"),
        ({"name": "a/b"}, "its name"),
        ({"r": {"given": ""}}, "solution"),
        ({"hnit": "?"}, "hnit"),
        ({}, "More than one exercise is named a"),
    ],
)
def test_a_bad_declaration_stops_the_build(change, message):
    mistake = {"answer": [0.6, 0.5], "reason": "", "python": [], "r": []}
    good = {
        **dict.fromkeys(["name", "title", "question", "hint", "explanation"], "a"),
        **{language: {"given": "", "solution": ""} for language in turns.LANGUAGES},
        **{"count": "m", "least": 10**4, "answer": [0.5, 0.5], "mistakes": [mistake]},
    }
    pages = [f"```yaml turn\n{yaml.dump(x)}```\n" for x in (good, good | change)]
    with pytest.raises(PluginError, match=message):
        turns.check_names(dict(zip("ab", pages, strict=True)))
