"""Which methods have a body, how one is traversed, and that no input breaks the binder."""

import random
import re
from pathlib import Path

import pytest

from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bodies import bind_body
from purity._csharp.binding.walk import walk, written_calls
from purity._csharp.symbols.members import RefKind
from purity._csharp.syntax import limits
from tests.csharp.binding.harness import bind, compile_text
from tests.folders import CONFORMANCE

SAMPLES = sorted(CONFORMANCE.glob("*.cs"))


def nodes(text: str) -> list[bound.Node]:
    function = bind(text)
    assert function is not None
    return list(walk(function))


def causes(text: str) -> list[Cause]:
    return [each.cause for each in nodes(text) if isinstance(each, bound.Unresolved)]


@pytest.mark.parametrize("modifiers", ["public abstract", "static extern", "partial"])
def test_method_without_code_has_no_body(modifiers: str) -> None:
    assert bind(f"abstract partial class C {{ {modifiers} void M(); }}") is None


def test_body_that_does_not_parse_is_unresolved() -> None:
    assert causes("class C { void M() { int x = (1 + ; } }") == [Cause.SYNTAX_ERROR]


def test_extern_local_function_is_unresolved() -> None:
    assert causes("class C { void M() { F(); static extern void F(); } }") == [Cause.EXTERN]


def test_each_function_is_entered_once() -> None:
    found = nodes("class C { void M() { F(); F(); void F() { F(); M(); } void Unused() => M(); } }")
    assert sum(isinstance(each, bound.Call) for each in found) == 2


def test_readonly_reference_is_told_apart() -> None:
    found = nodes(
        "class C { void M(int[] a) { ref readonly var x = ref a[0]; ref var y = ref a[0]; } }"
    )
    kinds = {each.local.name: each.local.ref_kind for each in found if type(each) is bound.Variable}
    assert kinds == {"a": RefKind.VALUE, "x": RefKind.IN, "y": RefKind.REF}


def test_written_calls_leave_out_what_the_compiler_adds() -> None:
    function = bind(
        """
        struct S;
        static class E { extension<T>(T[] a) { public void G() {} } }
        class C {
            object field = new Random();
            C(int[] a, Action f) {
                _ = new List<S> { new S() };
                _ = from x in a select Math.Abs(x);
                a.G();
                f();
            }
        }
        """,
        "C.#ctor",
    )
    assert function is not None
    assert written_calls(function) == [
        "M:E.G``1(``0[])",
        "M:S.#ctor",
        "M:System.Collections.Generic.List`1.#ctor",
        "M:System.Math.Abs(System.Int32)",
    ]


def nested(call: str, depth: int) -> str:
    code = "1"
    for level in range(depth):
        code = f"{call}(x{level} => {code})"
    return code


def test_lambda_is_bound_once_for_overloads_that_share_its_inputs(monkeypatch) -> None:
    monkeypatch.setattr(limits, "MOST_TRIALS", 12)
    assert causes(f"class C {{ int M(int[] a) => {nested('a.Sum', 12)}; }}") == []


def test_lambdas_that_multiply_reach_a_limit(monkeypatch) -> None:
    monkeypatch.setattr(limits, "MOST_TRIALS", 50)
    overloads = "int F(Func<int, int> f) => 0; int F(Func<string, int> f) => 0;"
    assert Cause.LIMIT in causes(f"class C {{ {overloads} int M() => {nested('F', 30)}; }}")


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_code_that_does_not_compile_still_binds(sample: Path) -> None:
    """Swaps names at random. Walking fails on any node that is not part of a finished tree."""
    pieces = re.split(
        r"(\b[A-Z]\w*|\b[a-z]\b|\b(?:int|string|object)\b)", sample.read_text("utf-8")
    )
    generator = random.Random(sample.name)
    names = [*pieces[1::2], "dynamic", "Gone"]
    found: list[bound.Node] = []
    for _ in range(10):  # A short sample may come through one round unharmed.
        for index in range(1, len(pieces), 2):
            if generator.random() < 0.15:
                pieces[index] = generator.choice(names)
        functions = filter(None, map(bind_body, compile_text("".join(pieces)).methods))
        found = [node for function in functions for node in walk(function)]
        if any(isinstance(node, bound.Unresolved) for node in found):
            break
    assert any(isinstance(each, bound.Unresolved) for each in found)
