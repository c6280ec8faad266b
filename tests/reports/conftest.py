"""One real browser for all the pages' tests."""

import os
import shutil

import pytest

SCREENS = {"desktop": {"width": 1280, "height": 900}, "phone": {"width": 320, "height": 640}}


@pytest.fixture(scope="session")
def browser():
    if not (path := shutil.which(os.environ.get("FORECAST_BROWSER") or "chromium")):
        pytest.skip("needs a browser: install chromium, or name one in FORECAST_BROWSER")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture(scope="session")
def tab(browser):
    """A page, and the list of its errors, dialogs and requests. A new one for each test would double their time."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(15_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(str(fault)))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    return page, faults


@pytest.fixture(params=SCREENS)
def visit(request, tab, tmp_path):
    """Opens HTML at a desktop's width, and again at a phone's. Any error, request or sideways scroll fails the test."""
    (page, faults), screen = tab, SCREENS[request.param]
    faults.clear()
    page.set_viewport_size(screen)
    page.emulate_media(media="null", color_scheme="light")

    def open_page(html, anchor=""):
        path = tmp_path / f"report-{len(list(tmp_path.iterdir()))}.html"
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri() + anchor)
        return page

    yield open_page
    assert not faults and page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]


@pytest.fixture
def violations():
    """What axe-core finds wrong with a page. It sees the light theme on a desktop and the dark one on a phone."""
    from axe_playwright_python.sync_playwright import Axe

    def audit(page):
        page.emulate_media(color_scheme="light" if page.viewport_size == SCREENS["desktop"] else "dark")
        found = Axe().run(page).response["violations"]
        return [(rule["id"], node["html"][:200]) for rule in found for node in rule["nodes"][:3]]

    return audit
