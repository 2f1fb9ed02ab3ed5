"""These tests read the built site, so build it first: `make test` does."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.freshness import ROOT

SUB_PATH = "/some/project/"
WITHHELD = set()
PATIENCE = 120_000  # milliseconds, which only a failing test waits out


class Handler(SimpleHTTPRequestHandler):
    """Serve the site under a sub-path, as GitHub Pages does, and nothing outside it."""

    def translate_path(self, path):
        inside = path.startswith(SUB_PATH) and path.rpartition("/")[2] not in WITHHELD
        return super().translate_path(path[len(SUB_PATH) - 1 :] if inside else "/none")

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def address():
    assert (ROOT / "site/index.html").exists(), "Build the site first: make site"
    handler = partial(Handler, directory=ROOT / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.shutdown()


@pytest.fixture
def withheld():
    """The names of files that the server will say it lacks."""
    yield WITHHELD
    WITHHELD.clear()


@pytest.fixture(scope="module")
def browser(program):
    # The shell has no window to set up, so it opens a page in half the time.
    path = program(
        "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    )
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, address):
    """Open a page. A script error, missing file or outside request fails the test."""
    faults, contexts, requests = [], [], []

    def open_page(path, **options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE)
        fetched = set()
        requests.append(fetched)
        contexts[-1].on("request", lambda request: fetched.add(request.url))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on(
            "console", lambda line: line.type == "error" and faults.append(line.text)
        )
        page.fetched = fetched
        page.goto(address + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
    assert not [u for urls in requests for u in urls if not u.startswith(address)]


@pytest.fixture
def leave_and_return(address):
    """Go to another page and Back. Playwright caches no page, so it reloads."""

    def go(page):
        page.evaluate("window.isTheOldPage = true")
        page.goto(f"{address}revise/notation/")
        page.go_back()
        assert not page.evaluate("window.isTheOldPage")

    return go
