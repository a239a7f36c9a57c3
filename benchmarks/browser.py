"""Opens a report in headless Chromium, from a file and with no network."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

from purity._uses.testing.sdk import ToolError

_FLAGS = (
    "--headless",
    "--window-size=1440,1040",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
_PATIENCE_SECONDS = 120


@contextmanager
def chromium() -> Iterator[WebDriver]:
    """Both programs must be on the path, since Selenium would otherwise download them."""
    names = ("chromium", "chromium-browser", "google-chrome")
    browser, driver = (
        next(filter(None, map(shutil.which, names)), None),
        shutil.which("chromedriver"),
    )
    if not (browser and driver):
        raise ToolError("needs chromium and chromedriver on PATH")
    options = Options()
    options.binary_location = browser
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in _FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # It will not start as root otherwise.
    with WebDriver(options, Service(driver)) as opened:
        yield opened


def load(browser: WebDriver, page: Path, fragment: str = "") -> None:
    """Returns once the page has drawn itself, or has said why it cannot."""
    browser.get("about:blank")
    browser.get(page.as_uri() + fragment)
    WebDriverWait(browser, _PATIENCE_SECONDS, poll_frequency=0.02).until(
        lambda _: not browser.find_element("id", "status").text.startswith("Loading")
    )
