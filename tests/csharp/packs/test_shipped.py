"""Every shipped pack is read whole, and gives the verdicts in `cases`."""

from pathlib import Path

import pytest

from purity._csharp.library.pack_members.checking import check_pack
from purity._csharp.library.packs.coverage import shipped_coverage
from purity._csharp.library.packs.format import Pack, shipped_packs
from purity._csharp.library.packs.symbols import PackSet
from purity._project.workspace.loader import load_workspace
from purity._scan.reading.inputs import read_inputs
from purity._scan.reading.packs import PackChoice
from tests.analysis.semantics.test_cases import faults
from tests.csharp.packs.lint import idle_entries, shadowed_entries

CASES = sorted((Path(__file__).parent / "cases").glob("*.cs"))


@pytest.fixture(scope="module")
def packs():
    return PackSet(shipped_packs().values())


@pytest.mark.parametrize("name", shipped_packs())
def test_a_pack_has_no_mistake(packs, name):
    pack = packs.packs[name]
    assert pack.coverage.packages
    assert pack.coverage.namespaces
    assert vars(shipped_coverage()[name]) == vars(pack.coverage)
    assert set(pack.needs) <= packs.packs.keys()
    check_pack(packs, pack)
    assert list(shadowed_entries(pack)) == []


@pytest.mark.parametrize("name", [name for name, pack in shipped_packs().items() if pack.stores])
def test_every_name_is_in_the_stored_signatures(packs, name):
    assert list(idle_entries(packs, packs.packs[name])) == []


def test_a_line_that_an_earlier_one_hides_is_found():
    text = """format 1
[Acme.Client]
Get* Load(String) : pure
GetAll Load Load(String) G* : io:network
"""
    assert list(shadowed_entries(Pack("own", "own.pack", text))) == [
        "own.pack:4: GetAll is decided at own.pack:3",
        "own.pack:4: Load is decided at own.pack:3",
    ]


def test_no_type_is_declared_twice(packs):
    names = [name for library in packs.libraries(packs.packs) for name in library.type_names]
    assert sorted(names) == sorted(set(names))


def test_a_name_that_matches_nothing_is_found():
    text = """format 1
signatures aspnetcore
[Microsoft.Extensions.Logging.{ILogger,ILoger}]
Log Lgo IsEnabled(String) : logs
"""
    pack = Pack("own", "own.pack", text)
    assert list(idle_entries(PackSet([pack]), pack)) == [
        "own.pack:3: no type matches Microsoft.Extensions.Logging.ILoger",
        "own.pack:4: no member matches Lgo",
        "own.pack:4: no member matches IsEnabled",
    ]


def test_every_pack_is_chosen_by_a_case():
    choices = (PackChoice(read_inputs(load_workspace(path)), ()) for path in CASES)
    assert shipped_packs().keys() - {name for choice in choices for name in choice.used} == set()


def test_choosing_no_pack_parses_none(tmp_path):
    path = tmp_path / "plain.cs"
    path.write_text("using System.IO; class C { } // As Newtonsoft.Json does.", encoding="utf-8")
    shipped_packs.cache_clear()
    assert PackChoice(read_inputs(load_workspace(path)), ()).used == ()
    assert shipped_packs.cache_info().misses == 0


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_expectations_hold(path):
    assert list(faults(path)) == []
