"""Among very many overloads few are tried, and the outcome is that of trying them all."""

from collections import Counter
from random import Random

import pytest

from purity._csharp.binding import conversions, index, lookup, overloads
from purity._csharp.binding.bodies import bind_body
from purity._csharp.symbols.caching import forget
from tests.csharp.binding.harness import Speller, compile_text

# What is declared once, what is declared for each `#`, and a use, all in a static class.
KINDS = {
    "extension": ("", "public static int F(this T# t, long k = 0) => 0;", "d.F(1)"),
    "static": ("", "static int F(int k, T# t) => 0;", "F(1, d)"),
    "named": ("", "static int F(int k = 0, T# t = null) => 0;", "F(t: d)"),
    "params": ("", "static int F(params T#[] t) => 0;", "F(d, d)"),
    "generic": ("", "static int F<X>(T# t, X x) => 0;", "F(d, 1) + F<long>(d, 1)"),
    "type argument": ("", "static int F(IEnumerable<T#> t) => 0;", "F(new List<D#>())"),
    "constraint": (
        "",
        "} static class E# { public static int F<X>(this X x) where X : T# => 0;",
        "d.F()",
    ),
    "wrapper": (
        "",
        "class W# { public static implicit operator W#(T# t) => null; } static int F(W# w) => 0;",
        "F(d)",
    ),
    "instance": ("class V", "public int F(T# t) => 0;", "new V().F(d)"),
    "constructor": ("class V", "internal V(T# t) { }", "new V(d)"),
    "indexer": ("class V", "public int this[T# t] => 0;", "new V()[d]"),
    "operator": ("class V", "public static int operator +(V v, T# t) => 0;", "new V() + d"),
    "conversion from": ("class V", "public static implicit operator V(T# t) => null;", "(V)d"),
    "conversion to": ("class V", "public static explicit operator T#(V v) => null;", "(D#)new V()"),
}


def program(kind: str, count: int) -> str:
    holder, declaration, use = KINDS[kind]

    def repeated(template):
        return "\n".join(template.replace("#", str(number)) for number in range(count))

    declared = f"{holder} {{ {repeated(declaration)} }}" if holder else repeated(declaration)
    uses = repeated(f"static class U# {{ static object Use(D# d) => {use}; }}")
    return f"{repeated('class T# { } class D# : T# { }')} static class C {{ {declared} {uses} }}"


def spelled_uses(text: str) -> list[str]:
    forget()
    uses = [method for method in compile_text(text).methods if method.name.startswith("Use")]
    return [Speller().body(bind_body(method).body) for method in uses]


@pytest.mark.parametrize("kind", KINDS)
def test_the_work_grows_no_faster_than_the_code(kind, monkeypatch):
    calls = Counter()
    for module, name in (
        (overloads, "applicable"),
        (conversions, "encompasses"),
        (lookup, "is_accessible"),
    ):
        function = getattr(module, name)
        counted = lambda *given, function=function: calls.update("n") or function(*given)  # noqa: E731
        monkeypatch.setattr(module, name, counted)
    spelled_uses(program(kind, 30))
    small = calls.pop("n")
    found = spelled_uses(program(kind, 90))
    assert calls["n"] <= 3.3 * small
    assert not any("?" in use or "either" in use for use in found)
    monkeypatch.setattr(index, "MANY", 1000)
    assert found == spelled_uses(program(kind, 90))


DECLARATIONS = """
    interface I { } interface J : I { } interface IOut<out X> { } interface IIn<in X> { }
    class A { } class B : A, J { } class G<X> : IOut<X>, IIn<X> { } class H : G<B> { }
    struct S : I { } enum E { } class Partly : Absent { } class Marked : A, IAbsent { }
    class From { public static implicit operator From(A a) => null; }
    class Small { public static implicit operator Small(byte b) => null; }
    class To { public static implicit operator B(To t) => null; } class Heir : To { }
    struct Count { public static implicit operator int(Count c) => 0; }
    class Box<X> { public static implicit operator Box<X>(X x) => null; }
"""
PLAIN = "I J A B H S S? E E? Partly Marked From Small To Heir Count Absent object string int int?"
PLAIN += " long byte char double dynamic Enum Array IEnumerable IDisposable X Y"
WRAPPERS = "#[] G<#> IOut<#> IIn<#> Box<#> List<#> IEnumerable<#> ReadOnlySpan<#> Memory<#> (#,int)"
VALUES = ["0", "1", "300", "null", '"a"', '$"{1}"', "(1, 2)", "default", "new[] { 1 }"]


@pytest.mark.parametrize("seed", range(3))
def test_no_overload_that_fits_is_left_out(seed, monkeypatch):
    random = Random(seed)
    plain = PLAIN.split()
    wrapped = [wrapper.replace("#", inner) for wrapper in WRAPPERS.split() for inner in plain]
    members = []
    for number in range(25):
        wanted = random.sample(plain, 2) + random.sample(wrapped, 3)
        members += [f"static void F{number}({type_} p) {{ }}" for type_ in wanted]
        into = [
            f"public static implicit operator V{number}({type_} p) => null;" for type_ in wanted
        ]
        out = [
            f"public static implicit operator {type_}(V{number} p) => default;" for type_ in wanted
        ]
        members.append(f"class V{number} {{ {' '.join(into + out)} }}")
        for type_ in random.sample(plain, 8) + random.sample(wrapped, 8):
            code = f"F{number}(p); V{number} v = p; v = (V{number})p; p = v; p = ({type_})v;"
            value = random.choice(VALUES)
            code += f" F{number}({value}); v = {value};"
            members.append(f"static void Use{number}({type_} p) {{ {code} }}")
    text = f"{DECLARATIONS} class C<X, Y> where Y : B {{ {' '.join(members)} }}"
    monkeypatch.setattr(index, "MANY", 1000)
    expected = spelled_uses(text)
    monkeypatch.setattr(index, "MANY", 1)
    assert spelled_uses(text) == expected
