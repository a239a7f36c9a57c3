"""The benchmark, on the example project and one more class."""

import re
import shutil

import pytest

from benchmarks.regression.__main__ import measure, parser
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
    options = parser().parse_args([str(folder), f"--assembly={shop}", "--runs=3"])
    with open_session(scan, sdk, [Assembly(shop)]) as session:
        text = "\n".join(measure(session, options))
    rows = re.findall(r"^\| (.*?) +\| +([\d.]+)%? \|$", text, re.MULTILINE)
    return {name: float(figure) for name, figure in rows}


def test_every_test_passes_in_other_orders_cultures_and_zones(measured):
    assert (measured["Failures in 3 runs"], measured["Tests"] > 20) == (0, True)


def test_the_tests_are_short(measured):
    assert measured["Lines in the median test"] < 15


def test_the_benchmark_sees_what_is_missed_too(measured):
    assert 50 < measured["Statements run"] < 100
    assert measured["Mutants killed"] <= measured["Mutants reached"] < 100
