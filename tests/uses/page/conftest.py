"""One browser for all the page's tests, and the pages that several of them read."""

import shutil
from contextlib import ExitStack

import pytest

from benchmarks.browser import chromium
from purity._cli import main
from purity._uses.testing.sdk import ToolError
from tests.folders import CHECKOUT
from tests.uses.page.pages import FILES, Page

CONTRACTS = """check.contracts = [
    { name = "No files", members = ["Lending.*"], forbid = ["io:file"], except = ["*.Api.*"] },
    { name = "<b>Reads</b> stay local", endpoints = ["GET *"], forbid = ["io:network"] },
    { name = "Misspelt", members = ["Lendng.*"], forbid = ["io"] },
]"""


@pytest.fixture(scope="session")
def browser():
    with ExitStack() as stack:
        try:
            yield stack.enter_context(chromium())
        except ToolError as error:
            pytest.skip(str(error))


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page") / "&lt;b&gt; $data"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    assert main(["scan", str(folder), "--static-only", "-o", str(folder / "scan.html")]) == 0
    return folder


@pytest.fixture(scope="session")
def application(tmp_path_factory):
    """The page of the example application."""
    folder = shutil.copytree(CHECKOUT / "data/example-app", tmp_path_factory.mktemp("app") / "app")
    (folder / "purity.toml").write_text(CONTRACTS)
    assert main(["scan", str(folder), "--static-only", "-o", str(folder / "scan.html")]) == 0
    return folder / "scan.html"


@pytest.fixture
def blank(browser):
    yield Page(browser)
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {})
    browser.execute_script("localStorage.clear()")
    # A script error, or anything that the page's policy stopped it from loading.
    assert browser.get_log("browser") == []


@pytest.fixture
def page(blank, folder):
    return blank.open(folder / "scan.html")
