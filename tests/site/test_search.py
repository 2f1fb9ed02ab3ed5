"""What a student, a researcher and an engineer find first."""

import inspect
import json
import re

import pytest
from playwright.sync_api import expect

import mcdoc
from scripts.freshness import ROOT
from scripts.website.search import listed_terms, synonyms

# A place with no anchor accepts any section of its page.
STUDENT = {
    "law of large numbers": "notes/why-it-converges/#the-theorem",
    "LLN": "notes/why-it-converges/#the-theorem",
    "WLLN": "notes/why-it-converges/#the-theorem",
    "central limit theorem": "notes/why-it-converges/#the-square-root-rate",
    "standard error": "notes/why-it-converges/#how-far-off-is-it",
    "What is the standard error?": "notes/why-it-converges/#how-far-off-is-it",
    "chebyshev": "notes/why-it-converges/#how-far-off-is-it",
    "Buffon": "notes/estimating/#buffons-needle",
    "Buffon’s needle": "notes/estimating/#buffons-needle",
    "bootstrapping": "notes/bootstrap/",
    "bootstap": "notes/bootstrap/",
    "power analysis": "guides/trial/",
    "permut": "notes/permutation-tests/",
    "randomization test": "notes/permutation-tests/",
    "p-value": "notes/permutation-tests/",
    "set.seed": "notes/seeds/#setting-the-seed",
    "histogram": "notes/beyond-probabilities/#the-whole-density",
    "inverse CDF": "notes/random-variables/#the-inverse-transform",
    "accept reject": "notes/random-variables/#rejection-sampling",
    "Monte Carlo integration": "notes/integrals/",
    "curse of dimensionality": "notes/integrals/#against-a-grid",
    "boot.ci": "notes/bootstrap/#with-scipy",
    "bootstrap a regression": "notes/bootstrap/#a-regression-slope",
    "correlation test": "notes/permutation-tests/#a-correlation",
    "flashcards": "revise/cards/",
}
RESEARCHER = {
    "sample size": "notes/how-many/",
    "replications": "notes/how-many/",
    "iterations": "notes/how-many/",
    "how many simulations do I need": "notes/how-many/",
    "number of Monte Carlo samples": "notes/how-many/",
    "margin of error": "notes/how-many/#precision-against-cost",
    "confidence intervals": "notes/intervals/",
    "Clopper-Pearson": "notes/intervals/#the-repairs",
    "coverage probability": "notes/intervals/#true-coverage",
    "mean squared error": "notes/comparing-estimators/",
    "simulation study": "guides/studies/",
    "MCMC": "notes/dependent-draws/#metropolis",
    "Metropolis-Hastings": "notes/dependent-draws/#metropolis",
    "effective sample size": "notes/dependent-draws/#effective-sample-size",
    "burn in": "notes/dependent-draws/#burn-in",
    "common random numbers": "notes/fewer-draws/#common-random-numbers",
    "reproducibility": "notes/seeds/#setting-the-seed",
}
ENGINEER = {
    "rule of three": "notes/rare-events/#what-no-hits-tells-you",
    "zero failures": "notes/rare-events/#what-no-hits-tells-you",
    "relative error": "notes/rare-events/#absolute-and-relative-error",
    "percentile": "notes/beyond-probabilities/#mean-variance-and-quantile",
    "importance sampling": "guides/importance/",
    "variance reduction": "notes/fewer-draws/",
    "antithetic variates": "notes/fewer-draws/#antithetic-pairs",
    "control variates": "notes/fewer-draws/#control-variates",
    "quasi-Monte Carlo": "notes/fewer-draws/#sobol-points",
    "QMC": "notes/fewer-draws/#sobol-points",
    "Cholesky": "notes/random-variables/#correlated-normals",
    "when to stop": "guides/stopping/",
    "parallel": "guides/speed/",
    "pip install": "guides/start/#install",
    "draws_needed": "reference/api/intervals/#mcdoc.draws_needed",
    "mcdoc.quantile": "reference/api/estimators/#mcdoc.quantile",
}
AS_TYPED = {
    "value at risk": "guides/risk/#losses",
    "PERT": "guides/risk/#project",
    "sensitivity": "guides/risk/#project",
    "power curve": "notes/power/#the-power-curve",
    "GUM": "guides/measurement/",
    "clusters": "notes/dependent-draws/#clusters",
    "how do I do a power analysis": "guides/trial/",
    "error bars for an LLM benchmark": "guides/evaluation/",
    "can I use SimPy": "guides/plans/",
    "price a barrier option": "guides/options/",
    "why does my answer change every time": "notes/seeds/#setting-the-seed",
    "when does the bootstrap fail": "notes/bootstrap/#where-it-breaks",
    "MCMC convergence": "notes/dependent-draws/#where-it-breaks",
    "p value is zero": "notes/permutation-tests/#why-add-one",
    "99th percentile": "notes/beyond-probabilities/#mean-variance-and-quantile",
    "montecarlo": "notes/estimating/",
    "why is my estimate different each time I run it": "notes/seeds/#setting-the-seed",
    "how do I get the same random numbers again": "notes/seeds/#setting-the-seed",
    "is 10000 simulations enough": "notes/how-many/",
    "how accurate is monte carlo": "notes/why-it-converges/#how-far-off-is-it",
    "why does the error go down with square root of n": (
        "notes/why-it-converges/#the-square-root-rate"
    ),
    "my simulation is too slow": "guides/speed/",
    "what if the event never happens in my simulation": (
        "notes/rare-events/#what-no-hits-tells-you"
    ),
    "probability estimate is 0": "notes/rare-events/#what-no-hits-tells-you",
    "confidence interval goes above 1": "notes/intervals/#how-wald-fails",
    "difference between wilson and wald": "notes/intervals/",
    "how to generate exponential random variable from uniform": (
        "notes/random-variables/#the-inverse-transform"
    ),
    "has my chain converged": "notes/dependent-draws/#where-it-breaks",
    "how long should burn in be": "notes/dependent-draws/#burn-in",
    "bootstrap small sample": "notes/bootstrap/#where-it-breaks",
    "P95": "notes/beyond-probabilities/",
    "why doesn't my average settle down": "notes/why-it-converges/#where-it-breaks",
    "how many decimal places should I report": (
        "notes/convergence-table/#common-mistakes"
    ),
    "calculate pi with random numbers": "notes/estimating/#buffons-needle",
    "where can I download the package": "guides/start/#install",
    "std error": "notes/why-it-converges/#how-far-off-is-it",
    "pvalue": "notes/permutation-tests/",
    "quasirandom numbers": "notes/fewer-draws/#sobol-points",
    "who invented buffons needle": "notes/estimating/#buffons-needle",
    "why divide by n-1": "notes/comparing-estimators/#dividing-by-n-or-by-n-1",
    "can I stop the simulation early": "guides/stopping/",
    "hall_interval": "reference/api/methods/#mcdoc.methods.hall_interval",
    "clopper_pearson": "reference/api/methods/#mcdoc.methods.clopper_pearson",
    "subset_simulation": "reference/api/methods/#mcdoc.methods.subset_simulation",
    "add an exercise": "reference/contributing/#add-an-exercise",
    "continuous integration": "reference/contributing/#continuous-integration",
    "Jeffreys": "notes/intervals/",
    "Agresti-Coull": "notes/intervals/",
    "boot strap": "notes/bootstrap/",
    "what does coverage mean": "notes/intervals/#true-coverage",
    "when does monte carlo integration not work": "notes/integrals/#where-it-breaks",
    "how many patients do I need for a survival study": "guides/trial/",
    "stepped wedge power": "guides/trial/",
    "my histogram shows counts instead of density": (
        "notes/beyond-probabilities/#the-whole-density"
    ),
    "I get a different answer every time I run it": "notes/seeds/#setting-the-seed",
    "confidence interval goes below zero": "notes/intervals/#how-wald-fails",
    "which input has the biggest effect on the output": "guides/risk/#project",
    "my job got killed halfway, can I continue": "guides/studies/#keep-the-results",
    "how to use all my CPUs": "guides/speed/#use-every-core",
    "sample from a custom pdf": "notes/random-variables/",
    "generate two variables with a given correlation": (
        "notes/random-variables/#correlated-normals"
    ),
    "is the difference between two prompts significant": "guides/evaluation/",
    "how many MCMC samples to throw away at the start": (
        "notes/dependent-draws/#burn-in"
    ),
    "why does the error shrink so slowly": (
        "notes/why-it-converges/#the-square-root-rate"
    ),
    "knock-out option is overpriced": "guides/options/#time-step",
    "compute vega by finite differences": "guides/options/#greeks",
    "probability of a one in a billion failure": "guides/importance/",
    "chance the project finishes on time": "guides/risk/",
    "combine uncertainties of several instruments": "guides/measurement/",
    "model did not converge in some replications": "guides/studies/#when-fits-fail",
    "reviewer asks why 1000 repetitions": "notes/how-many/",
    "export results table to LaTeX": "guides/studies/",
    "area under a curve using random points": "notes/integrals/",
    "p-value came out as exactly zero": "notes/permutation-tests/#why-add-one",
    "how many bootstrap resamples are enough": "notes/bootstrap/#two-kinds-of-error",
    "I have a CSV of simulation output and want error bars": "guides/own-results/",
    "pip says externally managed environment": "guides/start/#install",
    "keep running until the answer is accurate to 1%": "guides/stopping/",
    "the running average never settles down": "notes/why-it-converges/#where-it-breaks",
    "what is the numpy equivalent of rnorm": "revise/notation/#r-to-python",
}
PRACTITIONER = {
    "chance of finishing on time": "guides/risk/#schedule",
    "@RISK alternative": "guides/risk/#excel",
    "standard deviation vs standard error": (
        "notes/beyond-probabilities/#how-good-are-they"
    ),
    "reduce the error without more samples": "notes/fewer-draws/",
    "safe withdrawal rate": "guides/forecast/",
    "how many test examples are enough": "guides/evaluation/",
    "is 10000 runs enough": "notes/how-many/",
    "how do I value a path dependent payoff": "guides/options/",
    "reliability index": "guides/importance/",
    "target half-width": "guides/stopping/",
}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
# The theme heads each result with its page, and then gives the page's best section.
BEST = ".md-search-result__item:first-child > .md-search-result__link"


@pytest.fixture
def search(visit):
    page = visit("notes/seeds/", viewport={"width": 1280, "height": 900})
    status = page.locator(".md-search-result__meta")

    def find(query):
        for text, wanted in [("", "Type to start"), (query, "matching")]:
            page.locator(".md-search__input").fill(text)
            expect(status).to_contain_text(wanted)
        return page.locator(BEST)

    return find


@pytest.mark.parametrize(
    "queries",
    [
        STUDENT | RESEARCHER | ENGINEER,
        PRACTITIONER,
        pytest.param(AS_TYPED, marks=pytest.mark.slow),
    ],
    ids=["terms", "practitioner", "as typed"],
)
def test_the_first_result_teaches_the_topic(search, address, queries):
    wrong = {}
    for query, place in queries.items():
        found = search(query).last.get_attribute("href").removeprefix(address)
        if place not in (found, found.partition("#")[0]):
            wrong[query] = found
    assert not wrong


def first_three(search, query):
    """Give the section that each of the first three results leads to."""
    results = search(query).page.locator(".md-search-result__item").all()[:3]
    links = [x.locator("> .md-search-result__link").last for x in results]
    return [link.get_attribute("href").partition("#")[2] for link in links]


@pytest.mark.parametrize(
    "module",
    [
        mcdoc,
        pytest.param(mcdoc.plot, marks=pytest.mark.slow),
        pytest.param(mcdoc.methods, marks=pytest.mark.slow),
    ],
    ids=lambda module: module.__name__,
)
def test_a_calls_entry_is_among_the_first_three_results_for_its_name(search, module):
    names = [x for x in module.__all__ if not inspect.ismodule(getattr(module, x))]
    found = {name: first_three(search, name) for name in names}
    assert not {k: x for k, x in found.items() if f"{module.__name__}.{k}" not in x}


@pytest.mark.parametrize(
    ("query", "entry"),
    [
        ("simulate()", "simulate"),
        ("mcdoc.Sample", "Sample"),
        ("sample.drivers", "Sample.drivers"),
        ("plot.coverage(", "plot.coverage"),
    ],
)
def test_a_name_that_is_typed_as_code_finds_its_entry_first(search, query, entry):
    assert first_three(search, query)[0] == f"mcdoc.{entry}"


def test_enter_opens_the_best_section(search, address):
    page = search("rule of three").page
    page.keyboard.press("Enter")
    expect(page).to_have_url(address + ENGINEER["rule of three"])


def test_a_question_word_changes_nothing(search):
    plain = search("thinning").last.get_attribute("href")
    for word in ["what is", "why", "when", "how does"]:
        best = search(f"{word} thinning").last
        assert best.get_attribute("href") == plain and not best.locator("del").count()


@pytest.mark.slow
@pytest.mark.parametrize("start", ["click", "tap", "key", "address"])
def test_the_index_loads_when_a_reader_starts_to_search(visit, start):
    page = visit("notes/seeds/", **(PHONE if start == "tap" else {}))
    page.wait_for_load_state("networkidle")
    assert not [url for url in page.fetched if "search_index" in url]
    with page.context.expect_event("request", lambda x: "search_index" in x.url):
        if start == "click":
            page.locator(".md-search__input").click()
        elif start == "tap":
            page.locator(".md-header__button[for=__search]").tap()
        elif start == "key":
            page.keyboard.press("/")
        else:
            page.goto(f"{page.url}?q=Buffon")
    if start != "address":
        page.keyboard.type("Buffon")
    expect(page.locator(".md-search__input")).to_have_value("Buffon")
    expect(page.locator(BEST).last).to_contain_text("needle")


@pytest.mark.slow
def test_search_says_that_it_could_not_load_and_tries_again(browser, address, withheld):
    withheld.add("search_index.json")
    with browser.new_page() as page:  # since `visit` allows no missing file
        page.goto(f"{address}?q=Buffo")
        expect(page.locator(BEST)).to_contain_text("could not be loaded")
        withheld.clear()
        page.locator(".md-search__input").fill("Buffon")
        expect(page.locator(BEST).last).to_contain_text("needle")


@pytest.mark.parametrize(
    "anchor", ["", pytest.param("#buffons-needle", marks=pytest.mark.slow)]
)
def test_on_a_phone_a_result_on_the_same_page_is_landed_on(visit, anchor):
    page = visit(f"notes/estimating/{anchor}", **PHONE)
    page.evaluate("scrollTo(0, 300)")
    page.locator(".md-header__button[for=__search]").tap()
    page.locator(".md-search__input").fill("Buffon")
    expect(page.locator("body")).to_have_attribute("data-md-scrolllock", "")
    page.locator(BEST).last.tap()
    expect(page.locator(".md-search__inner")).to_have_css("opacity", "0")
    expect(page.locator("body")).not_to_have_attribute("data-md-scrolllock", "")
    assert 0 < page.locator("#buffons-needle").bounding_box()["y"] < 150


def test_an_excerpt_is_whole_sentences_with_the_words_marked(search):
    for query in ["Chebyshev", "rule of three", "resample", "Jeffreys"]:
        excerpt = search(query).last.locator("p")
        assert re.fullmatch(r"[A-Z].{30,600}[.?]", excerpt.inner_text())
        marked = " ".join(excerpt.locator("mark").all_inner_texts())
        assert query.split()[-1].lower() in marked.lower()


def test_a_word_that_a_result_lacks_is_shown_as_missing(search):
    expect(search("bootstrap zzzzqq").last.locator("del")).to_have_text("zzzzqq")


def test_odd_queries_find_nothing_and_break_nothing(search):
    for query in ["zzzzqq", "the", "*:^~", "<xyzzy>", "__proto__", "q" * 500]:
        assert search(query).count() == 0
    assert search("constructor bootstrap").count() > 0


def test_every_listed_term_leads_to_a_section_and_to_one_only():
    index = json.loads((ROOT / "site/search/search_index.json").read_text("utf-8"))
    listed = listed_terms()
    assert set(listed) <= {section["location"] for section in index["docs"]}
    terms = [term.lower() for found in listed.values() for term in found]
    assert len(terms) == len(set(terms))


def test_a_synonym_is_one_word_in_one_group():
    words = [word for group in synonyms() for word in group]
    assert len(words) == len(set(words))
    assert all(re.fullmatch(r"[a-z\d]+", word) for word in words)
