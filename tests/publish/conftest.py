import shutil
import sys

import pytest

PHONE = {"width": 360, "height": 740}
_QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. It lasts for one module, because Playwright holds the thread's event loop meanwhile."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not installed, so pages are not checked in a browser")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=_QUIET_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Opens a file offline, by default at phone width. It fails on a console error, a request or a sideways scroll."""
    pages, faults = [], []

    def open_(path, link="", **options):
        page = browser.new_page(**{"viewport": PHONE, "offline": True} | options)
        allowed = (path.as_uri(), "data:", "blob:")
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        page.goto(path.as_uri() + link)
        pages.append(page)
        return page

    yield open_
    overhangs = [page.evaluate("document.documentElement.scrollWidth - window.innerWidth") for page in pages]
    for page in pages:
        page.close()
    assert faults == []
    assert all(overhang <= 0 for overhang in overhangs)
