"""A visitor who has only the site can install the package."""

import json
import os
import subprocess
import sys
import tarfile
import venv
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from scripts.freshness import ROOT
from scripts.website import fields, package
from scripts.website.examples import blocks

DOWNLOADS = ROOT / "site/downloads"
CLIPBOARD = ["clipboard-read", "clipboard-write"]


def copy(block):
    block.get_by_title("Copy to clipboard").click()
    return block.page.evaluate("navigator.clipboard.readText()")


def commands(visit, address):
    page = visit("guides/start/", permissions=CLIPBOARD)
    expect(page.locator(".install code").first).to_contain_text(address)
    return [copy(block) for block in page.locator(".install .highlight").all()]


def new_environment(folder):
    """Make a virtual environment, and give a function that runs commands in it."""
    venv.create(folder / "env", with_pip=True)
    variables = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    variables["PATH"] = f"{folder / 'env/bin'}{os.pathsep}{variables['PATH']}"

    def shell(command):
        return subprocess.check_output(
            command, shell=True, cwd=folder, env=variables, text=True
        )

    return shell


def test_the_commands_carry_the_address_that_the_site_is_served_from(visit, address):
    assert commands(visit, address) == [
        f'python -m pip install "mcdoc{extras} @ {address}downloads/{package.WHEEL}"'
        for extras in ("", "[fast,dask]")
    ]


def test_with_javascript_the_reader_is_not_told_to_download_the_wheel(visit):
    expect(visit("guides/start/").locator(".download-first")).to_have_count(0)


@pytest.mark.parametrize("site", ["", "https://example.org/notes/"])
def test_without_javascript_the_steps_suit_what_the_build_knows(site, monkeypatch):
    monkeypatch.setenv("SITE_URL", site)
    text = fields.fill((ROOT / "docs/guides/start.md").read_text("utf-8"), "start")
    steps, commands = text.split('<div class="install"')
    expected = [
        f'"mcdoc{x} @ {site}downloads/{package.WHEEL}"'
        if site
        else f'"./{package.WHEEL}{x}"'
        for x in ("", "[fast,dask]")
    ]
    assert ("First [download the wheel]" in steps) == (not site)
    assert list(blocks(commands, "bash"))[:2] == [
        f"python -m pip install {x}\n" for x in expected
    ]


@pytest.mark.slow
def test_without_javascript_the_steps_install_the_package(visit, tmp_path):
    page = visit("guides/start/", java_script_enabled=False)
    if not page.locator(".download-first").count():
        pytest.skip("this build's command names the public site")
    with page.expect_download() as download:
        page.get_by_role("link", name="download the wheel").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    shell = new_environment(tmp_path)
    shell(page.locator(".install code").first.inner_text().strip() + " --no-deps")
    assert f"Version: {package.__version__}" in shell("python -m pip show mcdoc")


def test_without_javascript_the_command_still_names_the_wheel(visit):
    page = visit("guides/start/", java_script_enabled=False)
    assert package.WHEEL in page.locator(".install code").first.inner_text()
    link = page.get_by_role("link", name="wheel", exact=True)
    assert page.request.get(link.evaluate("a => a.href")).body().startswith(b"PK")


def test_windows_has_its_own_way_into_an_environment(visit):
    page = visit("guides/start/")
    page.locator(".tabbed-labels").get_by_text("Windows").click()
    expect(page.get_by_text(r"env\Scripts\activate")).to_be_visible()
    expect(page.get_by_text("env/bin/activate")).to_be_hidden()


def test_the_built_command_says_as_much_as_the_build_knows(monkeypatch):
    monkeypatch.setenv("SITE_URL", "https://example.org/notes")
    wheel = f"https://example.org/notes/downloads/{package.WHEEL}"
    assert package.install("pip", "[fast]") == f'pip install "mcdoc[fast] @ {wheel}"'
    monkeypatch.delenv("SITE_URL")
    advice, command = package.install("pip").splitlines()
    assert "save the wheel" in advice and command == f'pip install "./{package.WHEEL}"'


@pytest.mark.parametrize("name", [x.stem for x in ROOT.glob("docs/notebooks/*.py")])
def test_a_notebook_says_how_to_install_on_the_page_and_once_saved(
    visit, address, name
):
    command = f'%pip install "mcdoc @ {address}downloads/{package.WHEEL}"'
    page = visit(f"notebooks/{name}/")
    expect(page.locator("article pre").first).to_have_text(command)
    with page.expect_download() as download:
        page.locator("a[download][href^='blob:']").click()
    assert download.value.suggested_filename == f"{name}.ipynb"
    notebook = json.loads(download.value.path().read_text("utf-8"))
    nbformat.validate(notebook)
    assert f"```text\n{command}\n```" in notebook["cells"][1]["source"]


def test_the_downloads_hold_the_package_and_are_the_same_on_any_day(
    tmp_path, monkeypatch
):
    sources = {x.relative_to(ROOT).as_posix() for x in ROOT.glob("mcdoc/**/*.py")}
    with zipfile.ZipFile(DOWNLOADS / package.WHEEL) as wheel:
        assert {name for name in wheel.namelist() if name.endswith(".py")} == sources
    with tarfile.open(DOWNLOADS / package.ARCHIVE) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert names >= sources | {"LICENSE", "pyproject.toml"}

    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    package.build(tmp_path)
    for name in (package.WHEEL, package.ARCHIVE):
        assert (tmp_path / name).read_bytes() == (DOWNLOADS / name).read_bytes()


def test_the_link_to_the_repository_is_not_one_that_the_theme_looks_up(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("# Page")
    (tmp_path / "mkdocs.yml").write_text(
        f"INHERIT: {ROOT / 'mkdocs.yml'}\nnav: []\nhooks: []\nplugins: []\nwatch: []\n"
        f"theme: {{ custom_dir: {ROOT / 'scripts/website/overrides'} }}"
    )
    repository = "https://github.com/example/mcdoc"
    command = [sys.executable, "-m", "mkdocs", "build"]
    subprocess.check_call(
        command, cwd=tmp_path, env=os.environ | {"REPO_URL": repository}
    )
    html = BeautifulSoup((tmp_path / "site/index.html").read_bytes(), "html.parser")
    assert html.select(f"header a[href='{repository}']")
    assert not html.select("[data-md-component=source]")  # which calls GitHub's API


@pytest.mark.slow
def test_the_command_installs_what_the_home_page_needs(visit, address, tmp_path):
    shell = new_environment(tmp_path)
    shell(commands(visit, address)[0])
    home = BeautifulSoup((ROOT / "site/index.html").read_bytes(), "html.parser")
    (tmp_path / "example.py").write_text(home.select_one(".language-python code").text)
    assert shell("python example.py") == home.select_one(".output code").text
    assert str(tmp_path) in shell("python -c 'import mcdoc; print(mcdoc.__file__)'")
