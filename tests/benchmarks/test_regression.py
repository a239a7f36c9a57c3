"""The benchmark of generated tests counts what a suite of known strength should get."""

import pytest

from benchmarks.regression import mutants
from benchmarks.regression.nunit import DEBIAN_NUNIT, Suite
from purity._project.settings.model import Settings
from purity._scan.preparing import prepare
from purity._uses.testing.sdk import find_sdk

CODE = """public static class Sums {
    static readonly int Start = 5;
    public static int Asserted(int a, int b) => a + b;
    public static int Observed(int a, int b) => a * b;
    public static int Ignored(int a, int b) => a - b;
    public static int Unreached(int a, int b) => a / b;
    public static int First() => Start;
    public static int Up(int a, int b) { while (a != b) { a++; } return a; }
}"""
TESTS = """using NUnit.Framework;
public class SumsTests {
    [Test] public void Results() { Assert.AreEqual(5, Sums.Asserted(2, 3)); Sums.Ignored(2, 3); }
    [Test] public void State() {
        if (Mutant.HasEveryObserver) Assert.AreEqual(6, Sums.Observed(2, 3));
    }
    [Test] public void Static() => Assert.AreEqual(5, Sums.First());
    [Test] public void Loop() => Assert.AreEqual(3, Sums.Up(1, 3));
}"""


def test_each_mutant_meets_its_fate(dotnet, tmp_path):
    if not DEBIAN_NUNIT.exists():
        pytest.skip("needs NUnit, from Debian's libnunit-framework2.6.3-cil")
    sdk = find_sdk(dotnet)
    (source := tmp_path / "Sums.cs").write_text(CODE)
    target = prepare(source, Settings())[0].projects[0].targets[0]
    original = sdk.compile_library([source], tmp_path / "Sums.dll")
    (folder := tmp_path / "mutated").mkdir()
    mutated = mutants.mutate(sdk, target, original, folder / "Sums.dll", mutants.Sampling(100, 0))
    (tests := tmp_path / "Tests.cs").write_text(TESTS)
    suite = Suite(sdk, tmp_path / "suite", [tests], [DEBIAN_NUNIT, folder / "Sums.dll"])
    with suite.harness(mutated="Sums.dll") as harness:
        kills = mutants.count_kills(harness, mutated.sites)
    assert (len(kills.statements), len(mutated.statements)) == (7, 8)
    assert [sorted(site.line for site in sites) for sites in (mutated.sites, *kills[1:])] == [
        [2, 3, 4, 5, 6, 8, 8],
        [2, 3, 4, 5, 8, 8],
        [2, 3, 4, 8, 8],
        [2, 3, 8, 8],
    ]
