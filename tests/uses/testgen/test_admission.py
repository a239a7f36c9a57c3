"""Compiled tests and factories are judged before they run, where nothing confines them."""

import pytest

from purity._base.errors import InputError
from purity._project.settings.model import Settings
from purity._scan.scanning import run_scan
from purity._uses.testing.coverage import instrument
from purity._uses.testing.generation.searching import Goal, search
from purity._uses.testing.risks import Risk
from purity._uses.testing.session import open_session

pytestmark = pytest.mark.usefixtures("no_hurry")

BOXES = """
using System.Collections;
using System.Collections.Generic;
namespace Shop;

public class Inbox : IEnumerable<int>
{
    public IEnumerator<int> GetEnumerator() { yield return 1; }
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    public int[] ToArray() { MARK; return [1]; }
}

public class Outbox : IEnumerable<int>
{
    public IEnumerator<int> GetEnumerator() { yield return 2; }
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

public static class Boxes { public static int[] ToArray(this Outbox box) { MARK; return [2]; } }
"""
STORES = """
public class Store
{
    public static Store Current = new();
    public virtual int Save() => 1;
}
public class DiskStore : Store { public override int Save() { MARK; return 1; } }
"""
EDITED = """// Written by purity testgen, and edited since.
using Xunit;
namespace RegressionTests;

public class SharingTests
{
    [Fact]
    public void Leaves() => Store.Current = new DiskStore();

    [Fact]
    public void Finds() => Assert.Equal(1, Store.Current.Save());
}
"""
VAULT = """
public class Vault
{
    internal Vault() { }
    public static Vault Open(int coins) { MARK; return new(); }
    public int Fee(int coins) => coins > 90 ? coins / 2 : coins + 1;
}"""
FACTORY = "public static class Factories { public static Vault Make() => Vault.Open(1); }"


@pytest.fixture(autouse=True)
def _unconfined(monkeypatch):
    monkeypatch.setattr("purity._uses.testing.session.why_unconfined", lambda _: "it needs Linux")


@pytest.fixture
def mark(tmp_path):
    return tmp_path / "mark"


@pytest.fixture
def project(sdk, tmp_path, mark):
    def write(code, statement='System.IO.File.AppendAllText(@"PATH", "x")'):
        (root := tmp_path / "code").mkdir()
        (root / "Code.cs").write_text(code.replace("MARK", statement.replace("PATH", str(mark))))
        return root

    return write


def generate(run, root, *flags):
    code, out, err = run("testgen", root, "--static-only", "--jobs=1", "--seconds=1", *flags)
    assert (code, err) == (0, "")
    return out


def search_with_factory(sdk, root, risk):
    (file := root.with_name("Factories.cs")).write_text(FACTORY)
    with open_session(run_scan(root, Settings(jobs=1), None), sdk, permitted=[risk]) as session:
        return search(session, instrument(session), 0, 1, lambda *_: None, Goal(factories=file))


def test_a_namesake_of_a_query_is_not_called(run, project, mark):
    generate(run, root := project(BOXES))
    assert not mark.exists()
    written = "".join(file.read_text() for file in root.glob("RegressionTests/*.cs"))
    assert "((IEnumerable<int>)new Inbox()).ToArray()" in written
    assert "new Outbox().ToArray()" not in written


def test_a_test_does_not_meet_an_unsafe_object_that_another_has_left(run, project, mark):
    (folder := mark.with_name("tests")).mkdir()
    (folder / "SharingTests.cs").write_text(EDITED)
    out = generate(run, project(STORES), "-o", folder)
    assert not mark.exists()
    assert out.startswith("Replayed 2 tests")


def test_a_factory_needs_the_permit_that_only_the_source_asks_for(sdk, project):
    root = project(VAULT, 'System.Xml.Linq.XDocument.Load(@"PATH")')
    with pytest.raises(InputError, match=r"Make\(\) reaches input or output.*--permit io"):
        search_with_factory(sdk, root, Risk.UNSEEN)


def test_a_factory_with_leave_for_input_and_output_is_called_few_times(sdk, project, mark):
    assert search_with_factory(sdk, project(VAULT), Risk.IO).cases
    assert len(mark.read_text()) < 200
