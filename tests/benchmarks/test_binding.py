"""Roslyn judges our method IDs and call targets on the project's own C#."""

from functools import cache
from pathlib import Path

import pytest

import purity
from benchmarks.binding import compare, describe
from benchmarks.roslyn.oracle import Method, ask_roslyn
from benchmarks.scanning import Scanned
from purity._uses.testing.sdk import find_sdk
from tests.folders import CONFORMANCE

HARD_CASES = Path(__file__).with_name("binding.cs")
FIXTURES = [HARD_CASES, *sorted(CONFORMANCE.glob("*.cs"))]


@cache
def roslyn_methods(dotnet, fixture):
    return ask_roslyn(find_sdk(dotnet), fixture).methods


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_we_agree_with_roslyn(dotnet, fixture):
    roslyn = roslyn_methods(dotnet, fixture)
    result = compare(roslyn, purity.scan(fixture, static_only=True, calls=True, jobs=1).methods)
    assert roslyn
    assert not result.disagreements, "\n".join(describe(result, examples=20))


def test_the_oracle_lists_written_calls_to_original_definitions(dotnet):
    methods = {method.id: method for method in roslyn_methods(dotnet, HARD_CASES)}
    assert not any(method.unbound for method in methods.values())
    assert "M:Hard.Ids.Outer`1.get_Automatic" not in methods
    assert "M:Hard.Ids.Money.get_Digit(System.Int32)" in methods
    assert methods["M:Hard.Ids.Outer`1.#ctor"].calls == ()
    assert methods["M:Hard.Calls.Inference.NoTargets``1(System.Func{System.Int32})"].calls == (
        "M:System.Math.Sign(System.Int32)",
    )
    assert methods["M:Hard.Calls.Overloads.Extension(System.Int32[])"].calls == (
        "M:Hard.Calls.Extensions.Visit(System.String)",
        "M:Hard.Calls.Extensions.Visit``1(System.Collections.Generic.IEnumerable{``0})",
    )


def test_disagreements_are_counted_and_classified():
    roslyn = [
        Method("M:A.F", "a.cs", 1, ("M:A.G(X)", "M:A.H", "M:B.#ctor")),
        Method("M:A.G(X)", "a.cs", 2, ()),
        Method("M:A.H", "a.cs", 3, ()),
    ]
    ours = [
        Scanned("M:A.F", "a.cs", 1, "pure", calls=("M:A.G(Y)", "M:A.H")),
        Scanned("M:A.G(Y)", "a.cs", 2, "pure"),
    ]
    result = compare(roslyn, ours)
    assert (result.shared_methods, result.roslyn_methods) == (1, 3)
    assert (result.shared_calls, result.roslyn_calls, result.our_calls) == (1, 3, 2)
    assert [disagreement.kind for disagreement in result.disagreements] == [
        "wrong overload",
        "missed source constructor",
        "method ID differs",
        "method not listed",
    ]
