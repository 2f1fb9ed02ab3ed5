"""Check attempts at each exercise outside the browser, with the page's own modules.

No clock is read: each run is said to have taken a given number of seconds.
"""

import json
import re
import subprocess
import sys
from contextlib import ExitStack
from functools import cache

import pytest
import yaml
from mkdocs.exceptions import PluginError

from scripts.freshness import ROOT
from scripts.website import examples, fields, turns

NOTES = sorted((ROOT / "docs/notes").glob("*.md"))
RUNNER = ROOT / "docs/assets/js/runner"
ATTEMPTS = yaml.safe_load((ROOT / "tests/site/attempts.yml").read_text("utf-8"))
IMPORTS = {"python": "import math, random\nimport numpy as np\n", "r": ""}
QUICK, SLOW = 0.001, 3  # seconds a run: time for all runs, and for three
R_IS_SLOW = ["python", pytest.param("r", marks=pytest.mark.slow)]

# Each of these programs answers a line of JSON with a line of JSON.
MARKING = f"""
import {{ mark }} from "{RUNNER.as_uri()}/marking.mjs";
import {{ readRun }} from "{RUNNER.as_uri()}/one-run.mjs";
import {{ numbersSpent, readSurvey }} from "{RUNNER.as_uri()}/survey.mjs";
"""
MARKER = """
import { createInterface } from "node:readline";
const functions = {
  mark: (exercise, runs, seconds, rows = []) =>
    mark(exercise, runs.map(readRun), seconds, readSurvey(rows)),
  spent: (rows) => numbersSpent(readSurvey(rows)),
};
for await (const line of createInterface(process.stdin)) {
  const [name, ...given] = JSON.parse(line);
  console.log(JSON.stringify(functions[name](...given) ?? null));
}
"""
PYTHON = """
import json
functions = {"rerun": rerun, "survey": functools.partial(survey, rerun)}
for line in sys.stdin:
    name, *given = json.loads(line)
    print(json.dumps(functions[name](*given)), flush=True)
"""
R = """
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  asked <- jsonlite::parse_json(line)
  cat(jsonlite::toJSON(do.call(asked[[1]], asked[-1])), "\n")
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


@pytest.fixture(scope="module")
def ask(program, r_in, tmp_path_factory):
    """Put a question to one of the programs above, which stays open for the next."""
    folder = tmp_path_factory.mktemp("check")
    checkers = [
        "".join((RUNNER / f"{x}.{end}").read_text("utf-8") for x in ("check", "survey"))
        for end in ("py", "R")
    ]
    (folder / "check.R").write_text(
        f"local({{{checkers[1]}{R}}}, new.env(parent = baseenv()))"
    )

    @cache
    def start(name):
        if name == "python":
            command = [sys.executable, "-c", checkers[0] + PYTHON]
        elif name == "r":
            r_in(folder, "library(jsonlite)")  # skips the test if R lacks it
            command = [program("Rscript"), "check.R"]
        else:
            command = [program("node"), "--input-type=module", "-e", MARKING + MARKER]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes)
        return stack.enter_context(process)

    def answer(name, *question):
        process = start(name)
        print(json.dumps(question), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    with ExitStack() as stack:
        yield answer


@pytest.fixture
def run(ask):
    """Run code once, and give its estimate and standard error as texts."""
    return lambda language, code, seed: ask(
        language, "rerun", IMPORTS[language] + code, seed
    )


@pytest.fixture
def survey(ask):
    """Watch a run of code, and give a row for each of its calls for random numbers."""
    return lambda language, code, to_the_end=True: ask(
        language, "survey", IMPORTS[language] + code, 7, to_the_end
    )


@pytest.fixture
def check(ask, run, survey):
    """Run code to a verdict, whose `outcome` is its kind or a mistake's name."""

    def verdict(turn, language, code, seconds=QUICK):
        exercise, runs, said = json.loads(turn.marking()), [], None
        rows = survey(language, code, bool(turn.budget or turn.plan))
        while not said:
            runs.append(run(language, code, 1_000_003 * (len(runs) + 1)))
            said = ask("marker", "mark", exercise, runs, seconds * len(runs), rows)
        is_known = said["kind"] == "mistake"
        outcome = turn.mistakes[said["mistake"]].name if is_known else said["kind"]
        own = turn.advice.get(said.get("topic"))
        advice = [own] if own else said.get("cures", [])
        parts = [said["title"], said["text"], *advice, said.get("aside", "")]
        words = " ".join(" ".join(parts).split())
        return said | {"outcome": outcome, "words": words, "runs": len(runs)}

    return verdict


@pytest.mark.parametrize("language", R_IS_SLOW)
@pytest.mark.parametrize("path", NOTES, ids=lambda path: path.stem)
def test_the_starter_fails_the_solution_passes_and_each_mistake_is_named(
    check, path, language
):
    assert exercises(path), "Every note needs an exercise."
    for turn in exercises(path):
        solution = turn.solutions[language]
        codes = {"unmarked": turn.starters[language], "right": solution}
        for mistake in turn.mistakes:
            old, new = mistake.edits[language]
            assert solution.count(old) == 1, old
            codes[mistake.name] = solution.replace(old, new)
        said = [check(turn, language, code, SLOW) for code in codes.values()]
        assert [x["outcome"] for x in said] == [*codes], said


def test_every_exercise_has_attempts_in_other_styles():
    assert set(ATTEMPTS) == {x.name for path in NOTES for x in exercises(path)}


@pytest.mark.slow
@pytest.mark.parametrize("language", turns.LANGUAGES)
@pytest.mark.parametrize("name", ATTEMPTS)
def test_attempts_in_other_styles(check, name, language):
    given = ATTEMPTS[name].get("given", {}).get(language, "")
    attempts = [pair for x in ATTEMPTS[name][language] for pair in x.items()]
    assert 2 <= [x for x, _ in attempts].count("right") <= len(attempts) - 2
    for outcome, code in attempts:
        loops = re.search(r"\bfor |\bwhile |replicate|apply", code)
        seconds = SLOW if loops and outcome != "noisy" else 0.2
        said = check(named(name), language, f"{given}\n{code}", seconds)
        assert said["outcome"] == outcome, (code, said)


PAYOUTS = {
    "python": "z = np.random.default_rng(1).normal(size={})\n"
    "pay = lambda z: np.maximum(np.exp(z / 2) - 1, 0)\nv = {}\n"
    "estimate, var = v.mean(), v.var()\nestimate_se = {}",
    "r": "set.seed(1); z <- rnorm({})\npay <- function(z) pmax(exp(z / 2) - 1, 0)\n"
    "v <- {}\nestimate <- mean(v); var <- var(v)\nestimate_se <- {}",
}
PAIRS = "(pay(z) + pay(-z)) / 2"


@pytest.mark.parametrize("language", R_IS_SLOW)
@pytest.mark.parametrize(
    ("draws", "values", "se", "words"),
    [
        (5000, PAIRS, "(var / 5000) ** 0.5", "^Not precise enough.*cut the var"),
        (10000, PAIRS, "(var / 10000) ** 0.5", "^Not precise enough.*cut the var"),
        (5000, PAIRS, "(var / 10000) ** 0.5", "^Not yet.*`estimate_se` is too small"),
        (10000, "pay(z)", "var / 100", "^Not yet.*`estimate_se` is too small"),
        (10000, "pay(z)", "var ** 0.5", "^Not yet.*`estimate_se` is too large"),
        (90000, "pay(z)", "var ** 0.5 / 300", "^Not yet.*90,000 random.*is 10,000"),
    ],
)
def test_a_standard_error_and_a_budget_are_measured(
    check, language, draws, values, se, words
):
    code = PAYOUTS[language].format(draws, values, se)
    said = check(named("option-on-a-budget"), language, code)
    assert re.search(words, said["words"]), said


@pytest.mark.parametrize("language", R_IS_SLOW)
@pytest.mark.parametrize("seconds", [0.2, 40])
@pytest.mark.parametrize(
    ("draws", "coefficient", "words"),
    [
        (10000, 0.5, r"is 0.0022, which is just over the 0.002 .* cut the variance"),
        (4000, 0.774, r"is 0.002\d, which is just over .* Use all 10,000"),
    ],
)
def test_a_narrow_miss_of_a_stated_standard_error_is_not_right(
    check, language, seconds, draws, coefficient, words
):
    values = f"pay(z) - {coefficient} * (2.718281828 ** (z / 2) - 1.133148453)"
    code = PAYOUTS[language].format(draws, values, f"(var / {draws}) ** 0.5")
    said = check(named("option-on-a-budget"), language, code, seconds)
    assert said["kind"] == "noisy" and re.search(words, said["words"]), said


def test_a_stated_standard_error_is_right_only_once_it_is_confirmed(check):
    turn = named("option-on-a-budget")
    assert check(turn, "python", turn.solutions["python"])["title"] == "Right."
    hurried = check(turn, "python", turn.solutions["python"], SLOW)
    assert hurried["title"] == "Right, as far as Check can tell."
    assert "confirm" in hurried["words"]


@pytest.mark.parametrize("language", R_IS_SLOW)
@pytest.mark.parametrize("seconds", [1.5, 40])
@pytest.mark.parametrize(
    ("name", "draws", "kind"),
    [
        ("plan-a-coverage-study", 10_000, "noisy"),
        ("plan-a-coverage-study", 16_400, "noisy"),
        ("plan-a-coverage-study", 38_000, "noisy"),
        ("plan-a-coverage-study", 38_415, "right"),
        pytest.param("three-delays", 400_000, "noisy", marks=pytest.mark.slow),
        pytest.param("three-delays", 450_000, "right", marks=pytest.mark.slow),
    ],
)
def test_a_choice_of_n_is_judged_alike_at_any_speed(
    check, language, seconds, name, draws, kind
):
    turn = named(name)
    code, changes = re.subn(
        r"(?m)^([Nm] (=|<-)) .*", rf"\1 {draws}", turn.solutions[language]
    )
    said = check(turn, language, code, seconds)
    assert changes == 1 and said["kind"] == kind, said
    assert (f"{draws:,} draws, which is too few" in said["words"]) == (kind == "noisy")


@pytest.mark.parametrize(
    ("name", "kind"), [("three-dice", "right"), ("wald-coverage", "wrong")]
)
def test_a_calculation_is_not_right_where_a_simulation_is_asked_for(check, name, kind):
    said = check(named(name), "python", f"estimate = {named(name).answer}")
    assert said["kind"] == kind and "You calculated it" in said["words"]


# One draw of each exercise, and how the draws in `x` make its estimate.
ONE_DRAW = yaml.safe_load((ROOT / "tests/site/one_draw.yml").read_text("utf-8"))
SINGLE_DRAWS = {
    "python": {
        "no size": "rng = np.random.default_rng(1)\nx = np.array([{draw}])",
        "seed in the loop": "x = np.array([\n"
        "    {draw} for _ in range(20) for rng in [np.random.default_rng(1)]\n])",
    },
    "r": {
        "no size": "set.seed(1); x <- {draw}",
        "seed in the loop": "x <- replicate(20, {{ set.seed(1); {draw} }})",
    },
}
MEANS = {"python": "x.mean()", "r": "mean(x)"}


@pytest.mark.parametrize("language", R_IS_SLOW)
@pytest.mark.parametrize("name", ATTEMPTS)
def test_a_single_draw_is_named_in_every_exercise(check, name, language):
    parts = ONE_DRAW[name]
    given = ATTEMPTS[name].get("given", {}).get(language, "")
    summary = parts.get("summary", MEANS)[language]
    for style in SINGLE_DRAWS[language].values():
        draws = style.format(draw=parts[language])
        code = f"{given}\n{draws}\nestimate = {summary}\nestimate_se = 0"
        for seconds in (0.9, SLOW):
            said = check(named(name), language, code, seconds)
            words = said["words"]
            if "again and again" in words:
                assert (said["runs"] - 1) * seconds <= 10  # no overtime
            assert re.search("like a single draw.*Set the seed once.*size=", words), (
                code
            )
            assert "as many draws" not in words


ADVICE = yaml.safe_load((ROOT / "tests/site/advice.yml").read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("title", "language"),
    [(title, x) for title in ADVICE for x in turns.LANGUAGES if x in ADVICE[title]],
)
def test_the_advice_fits_the_code(check, title, language):
    case = ADVICE[title]
    code = case.get("given", "") + case[language]
    said = check(named(case["exercise"]), language, code, case.get("seconds", 0.1))
    assert re.search(case["words"], said["words"]), said


@pytest.mark.parametrize("language", R_IS_SLOW)
def test_a_survey_stops_early_in_a_long_loop(ask, survey, language):
    loop = {
        "python": "while True: np.random.rand()",
        "r": "repeat runif(1)",
    }[language]
    assert ask("marker", "spent", survey(language, loop, to_the_end=False)) == 5000
    assert survey(language, "") == []


SEEDINGS = {
    "python": [
        "np.random.default_rng({}).random()",
        "np.random.default_rng(seed=[{}, 2]).random()",
        "np.random.default_rng({}).spawn(2)[1].random()",
        "np.random.default_rng(np.random.SeedSequence({}).spawn(2)[1]).random()",
        "np.random.default_rng(np.random.PCG64({})).random()",
        "np.random.Generator(np.random.PCG64({}).jumped()).random()",
        "np.random.Generator(np.random.PCG64DXSM(seed={})).random()",
        "np.random.Generator(np.random.MT19937({})).random()",
        "np.random.Generator(np.random.SFC64({})).random()",
        "np.random.Generator(np.random.Philox(key={})).random()",
        "np.random.RandomState({}).rand()",
        "np.random.RandomState(np.random.MT19937({})).rand()",
        "(x := np.random.RandomState()).seed({}) or x.rand()",
        "np.random.seed({}) or np.random.rand()",
        "np.random.seed(seed=np.int64({})) or np.random.sample()",
        "random.seed({}) or random.gauss()",
        "random.seed(a='word {}') or random.random()",
        "random.Random({}).random()",
    ],
    "r": [
        "{{ set.seed({}); runif(1) }}",
        "{{ base::set.seed(seed = -{}L); stats::rnorm(1) }}",
        "{{ set.seed({}, kind = 'Wichmann-Hill'); runif(1) }}",
        "{{ RNGkind('Mersenne', 'Box-Muller'); set.seed({}); rnorm(1) }}",
        """{{ set.seed({}, "L'Ecuyer-CMRG")
        .Random.seed <- parallel::nextRNGStream(.Random.seed); runif(1) }}""",
    ],
}


@pytest.mark.parametrize("language", SEEDINGS)
def test_any_seeding_is_fresh_in_each_run_and_keeps_its_meaning_within_one(
    ask, run, survey, language
):
    for draw in SEEDINGS[language]:
        code = f"estimate = {draw}\nestimate_se = {draw}"
        first, same = run(language, code.format(1, 1), 11)
        again, other = run(language, code.format(1, 2), 1200)
        assert first == same and len({first, again, other}) == 3, draw
        assert ask("marker", "spent", survey(language, code.format(1, 1))) == 2, draw


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "x = np.random.randn(5, 2); np.random.choice(x[0], 99)"),
        (
            "python",
            "g = np.random.default_rng(); g.choice(g.random(10), 9, p=[.1] * 10)",
        ),
        ("python", "random.choices([random.normalvariate() for _ in range(10)], k=99)"),
        (
            "python",
            "np.random.randint(10**6, size=10) / 10**6",
        ),  # nothing else is drawn
        ("r", "sample(10**6, 10) / 10**6"),
        ("r", "sample(c(rexp(4), rt(6, 2)), 99, TRUE)"),
    ],
)
def test_a_budget_counts_draws_and_not_resampling(ask, survey, language, code):
    assert ask("marker", "spent", survey(language, code)) == 10


NO_ANSWER = [
    ("x = 1", "x <- 1", "has no value"),
    ("def main(): estimate = 2\nmain()", "(\\() estimate <- 2)()", "function's scope"),
    ("1 / 0", "1 +", "stopped at an error"),
    ("estimate = float('nan')", "estimate <- NA", "is NaN"),
    ("estimate = -1e999", "estimate <- -1 / 0", "is infinite"),
    ("estimate = [1, 2]", "estimate <- 1:2", "many values"),
    ("estimate = []", "estimate <- numeric()", "is empty"),
    ("estimate = '2.589'", "estimate <- '2.589'", "is text"),
    ("estimate = 2 > 1", "estimate <- 2 > 1", "true or false"),
    ("estimate = len; raise SystemExit", "estimate <- mean", "is not a number"),
    ("estimate = 2.589", "estimate <- 2.589", "a result that never varies"),
    (
        "estimate = random.gauss(2.589, 0.01); assert estimate < 2.595",
        "estimate <- rnorm(1, 2.589, 0.01); stopifnot(estimate < 2.595)",
        "code stopped at an error",
    ),
]


@pytest.mark.parametrize("language", turns.LANGUAGES)
def test_what_is_no_answer_gets_a_plain_message(check, language):
    turn = named("logarithmic-integral")
    for python, r, words in NO_ANSWER:
        said = check(turn, language, r if language == "r" else python)
        assert said["outcome"] == "unmarked" and words in said["words"], said


def test_it_stops_when_the_verdict_is_clear_or_the_time_is_up(check):
    turn, code = named("logarithmic-integral"), "estimate = random.gauss({}, 0.005)"
    assert check(turn, "python", code.format(3))["runs"] <= 10
    assert check(turn, "python", code.format(turn.answer))["runs"] <= 50
    hurried = check(turn, "python", code.format(turn.answer), seconds=1)
    assert hurried["outcome"] == "right" and hurried["runs"] <= 10
    assert "could have gone unseen" in hurried["words"]


@pytest.mark.parametrize(
    ("seconds", "number", "words"),
    [
        (1, 10, "too high"),
        (2, 5, None),
        (2, 10, "too high"),
        (6, 5, "suggest that there is a bias"),
    ],
)
def test_only_slow_code_that_hints_at_a_bias_gets_over_ten_seconds(
    ask, seconds, number, words
):
    """Ten runs prove this bias, and five only hint at it."""
    exercise = {"answer": 1, "se": 0.01, "mistakes": [[1.03, 1.03]]}
    runs = [[str(1.004 + 0.001 * (-1) ** i), "0"] for i in range(number)]
    said = ask("marker", "mark", exercise, runs, seconds * number)
    assert words in said["text"] if words else not said


def test_a_few_slow_runs_may_round_to_the_same_answer(check):
    said = check(named("three-dice"), "python", "estimate = 0.212", seconds=2)
    assert said["title"] == "Right, as far as Check can tell."


@pytest.mark.parametrize("seconds", [6, 40])
def test_a_slow_loop_does_not_get_a_near_mistake_through(check, seconds):
    code = "estimate = np.random.binomial(10**3, 0.2, 100).mean() / 10**3"
    said = check(named("three-dice"), "python", code, seconds)
    assert (said["outcome"], said["title"]) == ("distinct", "Not yet.")


@pytest.mark.parametrize(
    ("seconds", "estimates", "kind"),
    [
        (40, [1.014], "right"),  # nearer to the answer than to the mistake
        (40, [1.016, 1.034, 1.03], "mistake"),
        (40, [1.017, 1.016, 1.018], "right"),  # three runs are the most, even in doubt
        (40, [1.031, 1.029], "mistake"),
        (6, [1.031, 1.029, 1.031, 1.029, 1.03], "mistake"),  # 30 seconds are the most
        (6, [1.04], "mistake"),  # one run proves it, so nobody waits
    ],
)
def test_slow_code_near_a_mistake_gets_just_the_runs_that_are_due(
    ask, seconds, estimates, kind
):
    exercise = {"answer": 1, "se": 0.01, "mistakes": [[1.03, 1.03]]}
    runs = [[str(x + 1e-6), "0"] for x in estimates]  # so as not to look rounded
    *before, last = [
        ask("marker", "mark", exercise, runs[:n], seconds * n)
        for n in range(1, len(runs) + 1)
    ]
    assert not any(before) and last["kind"] == kind


NORMAL = """
let state = 1; // of a Lehmer generator
const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
const normal = () =>
  Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
"""
SIMULATION = """
const [checks, seconds, bias, sd, reportsSe] = JSON.parse(process.argv[1]);
const exercise = { answer: 1, se: 0.01, mistakes: [[1.03, 1.03]], reportsSe };
let passed = 0;
for (let check = 0; check < checks; check++) {
  let verdict;
  for (const runs = []; !verdict; ) {
    runs.push({ estimate: 1 + (bias + sd * normal()) / 100, se: sd / 100 });
    verdict = mark(exercise, runs, seconds * runs.length, []);
  }
  passed += verdict.kind === "right";
}
console.log(passed);
"""


def passes(program, *settings, code=SIMULATION):
    """Count the checks that pass, in a simulation."""
    command = [program("node"), "--input-type=module", "-e", MARKING + NORMAL + code]
    return int(subprocess.check_output([*command, json.dumps(settings)]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("checks", "seconds", "bias", "sd", "reports_se", "is_right"),
    [
        (20_000, 40, 0.05, 1, False, True),
        (20_000, 5, 0.05, 1, False, True),
        (20_000, SLOW, 0.05, 1, False, True),
        (5_000, 0.25, 0.05, 1, True, True),
        (2_000, QUICK, 0.05, 1, False, True),
        (1_000, QUICK, 0.4, 0.3, False, False),
        (1_000, QUICK, 0, 1.5, False, False),
        (2_000, SLOW, 3, 0.3, False, False),
        (2_000, 1, 0.5, 0.1, False, False),
        (2_000, 2, 0.5, 0.1, False, False),
        (20_000, 2, 0.05, 1, False, True),
    ],
)
def test_the_rule_errs_less_than_once_in_a_thousand(
    program, checks, seconds, bias, sd, reports_se, is_right
):
    """The right code here has all the noise and the bias that the exercise allows."""
    passed = passes(program, checks, seconds, bias, sd, reports_se)
    assert (checks - passed if is_right else passed) < checks / 1000


PLANNED = """
const [checks, seconds, draws, name, each] = JSON.parse(process.argv[1]);
const [answer, plan] = [0.878, { draws: 38415, functions: "norm" }];
const exercise = { answer, se: 0.0017, mistakes: [], numbersPerDraw: 5, plan };
const calls = [{ name, numbers: each * draws, times: 1, differentTimes: 1 }];
const sd = Math.sqrt(draws * answer * (1 - answer));
let passed = 0;
for (let check = 0; check < checks; check++) {
  let verdict;
  for (const runs = []; !verdict; ) {
    runs.push({ estimate: Math.round(draws * answer + sd * normal()) / draws });
    verdict = mark(exercise, runs, seconds * runs.length, calls);
  }
  passed += verdict.kind === "right";
}
console.log(passed);
"""


@pytest.mark.slow
@pytest.mark.parametrize("function", [("normal", 5), ("standard_t", 1)])
@pytest.mark.parametrize("seconds", [SLOW, 40])
def test_a_plan_is_judged_by_its_draws_and_not_by_luck(program, seconds, function):
    """An even number of draws is the likeliest to share a factor with its hits."""
    assert passes(program, 5000, seconds, 38_416, *function, code=PLANNED) > 4995
    assert passes(program, 200, seconds, 38_400, *function, code=PLANNED) == 0


@pytest.mark.parametrize(("seconds", "rate"), [(6, 0.024), (40, 0.06)])
def test_the_nearest_mistake_seldom_passes_in_a_slow_loop(program, seconds, rate):
    """A starter's draws give about 0.7 of the exercise's standard error."""
    checks = 2000
    most = rate + 4 * (rate * (1 - rate) / checks) ** 0.5  # the measured rate and 4 SE
    assert passes(program, checks, seconds, 3, 0.7, False) < most * checks


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"se": 0.05}, "too large to tell slip"),
        ({"answers": {"right": 0.5}}, "slip"),
        ({"name": "a/b"}, "its name"),
        ({"r": {"given": ""}}, "solution"),
        ({"advice": {"nosy": "?"}}, "never shows advice on nosy"),
        ({"hnit": "?"}, "hnit"),
        ({}, "More than one exercise is named a"),
    ],
)
def test_a_bad_declaration_stops_the_build(change, message):
    mistake = {"answer": "slip", "reason": "", "python": [], "r": []}
    good = {
        **dict.fromkeys(["name", "title", "question", "hint", "explanation"], "a"),
        **{language: {"given": "", "solution": ""} for language in turns.LANGUAGES},
        **{"se": 0.01, "answers": {"right": 0.5, "slip": 0.6}, "mistakes": [mistake]},
        "numbers_per_draw": 1,
    }
    pages = [f"```yaml turn\n{yaml.dump(x)}```\n" for x in (good, good | change)]
    with pytest.raises(PluginError, match=message):
        turns.check_names(dict(zip("ab", pages, strict=True)))
