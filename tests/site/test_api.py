"""The API pages: examples to paste, source to copy, and parameters said once."""

import doctest
import inspect
import pkgutil
import re
import sys

import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup

import mcdoc
from scripts.freshness import ROOT

SITE = ROOT / "site"
ENTRIES = {
    line.removeprefix("::: "): path.stem
    for path in sorted(ROOT.glob("docs/reference/api/*.md"))
    for line in path.read_text("utf-8").splitlines()
    if line.startswith("::: ")
}


@pytest.fixture(scope="module")
def entries():
    pages = {
        page: parse(SITE / "reference/api" / page) for page in set(ENTRIES.values())
    }
    return {name: pages[page].find(id=name).parent for name, page in ENTRIES.items()}


def parse(folder):
    return BeautifulSoup((folder / "index.html").read_bytes(), "html.parser")


def test_every_public_name_has_an_entry():
    public = {f"mcdoc.{name}" for name in mcdoc.__all__}
    public |= {f"mcdoc.plot.{name}" for name in mcdoc.plot.__all__}
    assert public - set(ENTRIES) == {"mcdoc.methods", "mcdoc.plot", "mcdoc.problems"}


@pytest.mark.parametrize("name", ENTRIES)
@pytest.mark.slow
def test_an_example_prints_or_plots_when_pasted(
    entries, name, capsys, monkeypatch, tmp_path
):
    shown = []
    monkeypatch.setattr(plt, "show", lambda: shown.extend(plt.gcf().axes))
    monkeypatch.chdir(tmp_path)
    for example in entries[name].select(".language-pycon code"):
        for left_behind in example.select(".gp, .go"):  # as the copy button does
            left_behind.decompose()
        exec(example.text, {"__name__": "__main__"})
        assert capsys.readouterr().out.strip() or shown


@pytest.mark.parametrize("name", ENTRIES)
def test_an_entry_shows_its_source_and_leads_to_its_whole_file(entries, name):
    call = pkgutil.resolve_name(name)
    (source,) = entries[name].select("details.source")
    assert source.select_one("pre code").text.strip() == inspect.getsource(call).strip()
    whole = parse(SITE / "reference/api" / ENTRIES[name] / source.a["href"])
    assert whole.select_one("pre code").text == inspect.getsource(
        inspect.getmodule(call)
    )


@pytest.mark.parametrize("name", ["Proportion", "Quantile", "Mixture"])
def test_a_class_that_readers_build_shows_its_signature(entries, name):
    shown = entries[f"mcdoc.{name}"].select_one(".doc-signature").text
    parameters = inspect.signature(getattr(mcdoc, name)).parameters
    assert re.findall(r"[(,]\s*(\w+)", shown) == list(parameters)


def test_a_signature_shows_its_defaults_as_values_and_not_as_private_names(entries):
    shown = [
        x.text for entry in entries.values() for x in entry.select(".doc-signature")
    ]
    named = r"= ?(?:_\w+|[A-Z_]{3,}\b)"
    assert shown and not [text for text in shown if re.search(named, text)]


def test_every_property_is_listed_under_its_own_anchor(entries):
    expected = [
        (name, key)
        for name in ENTRIES
        for key, member in vars(pkgutil.resolve_name(name)).items()
        if isinstance(member, property) and not key.startswith("_")
    ]
    assert expected
    assert not [(n, key) for n, key in expected if not entries[n].find(id=f"{n}.{key}")]


def test_the_copy_buttons_copy_what_can_be_pasted(visit, capsys):
    page = visit(
        "reference/api/problems/", permissions=["clipboard-read", "clipboard-write"]
    )

    def copy(selector):
        page.locator(selector).first.get_by_title("Copy to clipboard").click()
        return page.evaluate("navigator.clipboard.readText()")

    page.locator("details.source summary").first.click()
    assert copy("details.source") == inspect.getsource(mcdoc.problems.Problem).strip()
    exec(copy(".language-pycon"), {})
    assert capsys.readouterr().out == "simulated 0.24, exact 0.240902\n"


def test_a_parameter_is_explained_once_in_its_entry_and_links_to_any_detail(entries):
    descriptions = []
    for name, entry in entries.items():
        for listing in entry.select("ul"):
            names = [code.text for code in listing.select("li > b > code")]
            assert len(names) == len(set(names)), name
        descriptions += entry.select("li .doc-md-description")
    assert not [x.text for x in descriptions if x.text.strip().startswith("As for")]
    referring = [x for x in descriptions if re.search(r"as\sfor\s", x.text)]
    unlinked = [x.text for x in referring if not x.select("a[href*='#mcdoc.']")]
    assert referring and not unlinked


@pytest.mark.parametrize("name", mcdoc.methods.__all__)
@pytest.mark.slow
def test_a_method_is_shown_whole_and_prints_its_example_alone(name, capsys):
    function, page = getattr(mcdoc.methods, name), parse(SITE / "reference/api/methods")
    heading = page.find(id=f"mcdoc.methods.{name}")
    assert re.search(r"\(\d{4}\), ", function.__doc__) and "\n\n    " in inspect.getdoc(
        function
    )
    program, alone = heading.find_next("details").select_one("pre code").text, {}
    imported = {
        x.split()[1].split(".")[0]
        for x in program.splitlines()
        if re.match("import|from", x)
    }
    assert imported <= {"numpy", "scipy", *sys.stdlib_module_names}
    exec(program, alone)
    examples = doctest.DocTestParser().get_examples(function.__doc__)
    assert capsys.readouterr().out == "".join(x.want for x in examples)
    assert inspect.getsource(function).split('"""\n')[-1] in program
