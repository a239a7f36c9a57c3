"""The shipped signatures of the base library, seen as symbols."""

import pytest

from purity._csharp.symbols.core import well_known
from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.types import TypeKind, Variance


def find(full_name, member_id):
    members = base_library().find_type(full_name).all_members
    (found,) = [each for each in members if each.id[2:] == f"{full_name}.{member_id}"]
    return found


@pytest.mark.parametrize(
    ("full_name", "kind"),
    [
        ("System.Enum", TypeKind.CLASS),
        ("System.Int32", TypeKind.STRUCT),
        ("System.DayOfWeek", TypeKind.ENUM),
        ("System.Func`2", TypeKind.DELEGATE),
        ("System.IDisposable", TypeKind.INTERFACE),
    ],
)
def test_kinds(full_name, kind):
    assert base_library().find_type(full_name).kind is kind


def test_supertypes_are_substituted():
    text = well_known("System.String")
    supertypes = well_known("System.Collections.Generic.List`1", text).supertypes
    assert supertypes[0] == well_known("System.Object")
    assert well_known("System.Collections.Generic.IEnumerable`1", text) in supertypes


def test_variance():
    parameters = base_library().find_type("System.Func`2").type_parameters
    assert [each.variance for each in parameters] == [Variance.IN, Variance.OUT]


def test_members():
    parse = find("System.Int32", "TryParse(System.String,System.Int32@)")
    assert parse.key == "|M:System.Int32.TryParse(System.String,System.Int32@)"
    assert parse.parameters[1].ref_kind is RefKind.OUT
    assert find("System.Int32", "MaxValue").value == 2**31 - 1
    assert find("System.String", "Chars(System.Int32)").is_indexer
    assert find("System.Span`1", "Item(System.Int32)").returns_ref
    assert find("System.String", "ToString").overridden is find("System.Object", "ToString")


def test_explicit_implementations_cannot_be_named():
    assert len(base_library().find_type("System.Collections.Generic.List`1").members("Add")) == 1
