"""A real browser for tests: the Chromium on the PATH, through Playwright. Import both fixtures into a test module."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

_NAMES = "chromium", "chromium-browser", "google-chrome"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on the PATH; try: apt install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A tab with no cookies. An error in one of its scripts fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert not errors
