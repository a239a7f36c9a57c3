"""A private member that reflection may set holds more than what scanned code stores in it."""

import pytest

import purity

SHAPES = """using System; using System.Collections.Generic;
class A {
    [MARK] Func<int> field = () => 1;
    [MARK] readonly Func<int> frozen = () => 1;
    [MARK] static Func<int> shared = () => 1;
    [MARK] Func<int> Property { get; set; } = () => 1;
    [field: MARK] Func<int> Backed { get; } = () => 1;
    Func<int> behind = () => 1, given = () => 1;
    [MARK] Func<int> Written { set => behind = value; }
    [MARK] void Supply(Func<int> value) => given = value;
    [MARK] string text;
    int Field() => field();
    int Frozen() => frozen();
    int Shared() => shared();
    int Automatic() => Property();
    int Backing() => Backed();
    int Setter() => behind();
    int Method() => given();
    string Cache() => text ??= "a";
}"""
USERS = ("Field", "Frozen", "Shared", "Automatic", "Backing", "Setter", "Method", "Cache")


def pure_users(folder, attribute):
    (folder / "A.cs").write_text(SHAPES.replace("MARK", attribute))
    methods = purity.scan(folder, static_only=True, jobs=1).methods
    pure = {method.id for method in methods if method.verdict == "pure"}
    return tuple(name for name in USERS if f"M:A.{name}" in pure)


@pytest.mark.parametrize(
    "attribute",
    ["System.Text.Json.Serialization.JsonInclude", "SerializeField", "Inject", "Acme.Unheard"],
)
def test_any_attribute_may_ask_for_a_value(tmp_path, attribute):
    assert pure_users(tmp_path, attribute) == ()


@pytest.mark.parametrize("attribute", ["Obsolete", "JsonIgnore"])
def test_an_inert_one_does_not(tmp_path, attribute):
    assert pure_users(tmp_path, attribute) == USERS
