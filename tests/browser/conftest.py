"""Tests in Chromium and one in Firefox, which must be on PATH: `cargo build && web/build && pytest tests/browser`.

ONEHP names another binary than the debug build, and SCREENSHOTS a folder in which to keep a picture of every view.
"""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from visitor import PAGE, Visitor

# No test is timed. This only ends one that would wait for ever.
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def new_visitor(browser):
    """Opens the page in a browser of its own, offline. Any console message, dialog or request fails the test."""
    visitors = []

    def start(url=PAGE, **options):
        options = {"viewport": {"width": 1360, "height": 900}, "offline": url.startswith("file:"), **options}
        options.setdefault("locale", "en-US")
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options)
        visitors.append(Visitor(context, url))
        return visitors[-1]

    yield start
    for visitor in visitors:
        visitor.page.context.close()
    assert [event for visitor in visitors for event in visitor.events] == []


@pytest.fixture
def user(new_visitor):
    return new_visitor()
