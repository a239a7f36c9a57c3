"""The tests generated for the example project and one more class, under the real NUnit."""

import re
import shutil
from argparse import Namespace

import pytest

from benchmarks.regression.__main__ import measure
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.scanning import run_scan
from purity._uses.testing.building import Assembly
from purity._uses.testing.session import open_session


@pytest.fixture(scope="module")
def measured(sdk, example, samples, build_shop, nunit, tmp_path_factory):
    folder = shutil.copytree(example, tmp_path_factory.mktemp("example") / "Shop")
    shutil.copy(samples / "Loyalty.cs", folder)
    shop = build_shop(folder)
    references = (shop.with_name("Acme.Json.dll"),)
    scan = run_scan(folder, Settings(reference=references), ForestChoice(None, None))
    with open_session(scan, sdk, [Assembly(shop)]) as session:
        options = Namespace(seed=0, nunit=nunit, checked=False, mutants=100)
        return "\n".join(measure(session, options))


def row(measured, check):
    cells = re.search(rf"^\| {check} +\|(.*)\|$", measured, re.MULTILINE)[1].split("|")
    return dict(zip(("assertions", "observers", "kills"), map(int, cells), strict=True))


def test_every_test_passes_in_five_orders(measured):
    orders = re.findall(r"(\d+) of (\d+) tests pass", measured)
    assert len(orders) == 5
    assert all(passed == total and int(total) > 40 for passed, total in orders)


def test_the_added_observers_kill_more_mutants(measured):
    assert row(measured, "purity")["kills"] > row(measured, "method-local")["kills"] > 0
