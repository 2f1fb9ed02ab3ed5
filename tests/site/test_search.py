"""What a student, a researcher and an engineer find first."""

import json
import re

import pytest
from playwright.sync_api import expect

from scripts.freshness import ROOT
from scripts.website.search import listed_terms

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
# The theme heads each result with its page, and then gives the page's best section.
BEST = ".md-search-result__item:first-child > .md-search-result__link"


@pytest.fixture
def search(visit):
    page = visit("notes/seeds/", viewport={"width": 1280, "height": 900})
    status = page.locator(".md-search-result__meta")

    def find(query):
        for text, wanted in [("", "Type to start"), (query, "matching")]:
            page.locator(".md-search__input").fill(text)
            page.keyboard.press("End")  # the theme listens for keys
            expect(status).to_contain_text(wanted)
        return page.locator(BEST)

    return find


def test_the_first_result_teaches_the_topic(search, address):
    wrong = {}
    for query, place in (STUDENT | RESEARCHER | ENGINEER).items():
        found = search(query).last.get_attribute("href").removeprefix(address)
        if place not in (found, found.partition("#")[0]):
            wrong[query] = found
    assert not wrong


def test_enter_opens_the_best_section(search, address):
    page = search("rule of three").page
    page.keyboard.press("Enter")
    expect(page).to_have_url(address + ENGINEER["rule of three"])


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
