"""Every `Try` in Subjects.cs is run, whatever its verdict, and must do as its comment says."""

import re
from pathlib import Path

import pytest

from purity._project.settings.model import Settings
from purity._scan.scanning import run_scan
from purity._uses.testing.building import Assembly
from purity._uses.testing.risks import Risk
from purity._uses.testing.session import open_session
from purity._uses.testing.verification.campaign import search

SOURCE = Path(__file__).with_name("Subjects.cs")
EXPECTED = dict(re.findall(r"(?m)^\w+ (?:class|struct) (\w+).* // (.+)$", SOURCE.read_text()))


def class_of(member):
    return re.match(r"M:Subjects\.(\w+)", member)[1]


@pytest.fixture(scope="module")
def built(sdk, vendor):
    return sdk.compile_library(
        [SOURCE], vendor.with_name("Subjects.dll"), references=[vendor], options=["-debug:embedded"]
    )


@pytest.fixture(scope="module")
def results(sdk, built, tmp_path_factory):
    source = tmp_path_factory.mktemp("subjects") / SOURCE.name
    source.write_text(SOURCE.read_text())
    scan = run_scan(source, Settings(jobs=1), None)
    with open_session(scan, sdk, [Assembly(built)], [Risk.UNSEEN]) as session:
        targets = {each.id for each in scan.report.methods if re.search(r"[.#]Try\b", each.id)}
        return search(session, targets, seed=0, seconds=600)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_mutation_is_witnessed_and_a_cache_is_not(results, name):
    (member,) = (each for each in results.calls if class_of(each) == name)
    witness = results.witnesses.get(member)
    assert (witness.changes[0].path if witness else "none") == EXPECTED[name]


def test_a_library_constructor_that_leaves_memory_is_not_used(results):
    assert not [each for each in results.finishers if class_of(each) == "Journalled"]


def test_the_reproductions_compile(sdk, built, vendor, results, tmp_path):
    public = [each.code for member, each in results.witnesses.items() if ".Inner." not in member]
    body = "\n".join(line for code in public for line in ("{", *code, "}"))
    (source := tmp_path / "All.cs").write_text(
        f"using System.Linq; class All {{ void Run() {{\n{body}\n}} }}"
    )
    assert sdk.compile_library([source], tmp_path / "All.dll", references=[built, vendor]).exists()


def test_a_change_that_needs_a_second_call_is_reproduced_with_two(results):
    assert results.witnesses["M:Subjects.LateCounter.Try"].code == (
        "var lateCounter = new Subjects.LateCounter();",
        "lateCounter.Try();",
        "lateCounter.Try();",
    )
