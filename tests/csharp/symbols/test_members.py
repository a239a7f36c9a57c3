"""Members as written, and as the compiler completes them."""

import pytest

from purity._csharp.symbols.core import well_known
from purity._csharp.symbols.members import Method, Synthesis
from purity._csharp.symbols.types import Attribute
from tests.csharp.symbols.snippets import compile_files, member


def check_synthesised(source, expected):
    """`expected` lists the methods that the compiler adds to `C`, by the end of their IDs."""
    members = compile_files(source).find_type("C").all_members
    added = [each for each in members if isinstance(each, Method) and each.synthesis]
    assert sorted(each.id.removeprefix("M:C.") for each in added) == sorted(expected.split())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class C { const int A = 1; }", "#ctor"),
        ("class C { C(int a) {} }", ""),
        ("struct C { static int A = 1; }", "#cctor"),
        ("static class C { static int A = 1; static C() {} }", ""),
        ("struct C(int a);", "#ctor(System.Int32)"),
        ("struct C { int P { get; set => field = value; } }", "get_P"),
        ("struct C { event Action E; }", "add_E(System.Action) remove_E(System.Action)"),
        ("interface C { int P { get; } event Action E; }", ""),
        ("delegate void C(int a);", "Invoke(System.Int32)"),
        (
            "record struct C(int A) { public override string ToString() => null; }",
            """#ctor(System.Int32) get_A set_A(System.Int32) Deconstruct(System.Int32@)
            Equals(C) Equals(System.Object) GetHashCode op_Equality(C,C) op_Inequality(C,C)
            PrintMembers(System.Text.StringBuilder)""",
        ),
        (
            """record B(int A) { public sealed override string ToString() => null; }
            record C(int A) : B(A);""",
            """#ctor(System.Int32) #ctor(C) Deconstruct(System.Int32@) get_EqualityContract
            Equals(C) Equals(B) Equals(System.Object) GetHashCode op_Equality(C,C)
            op_Inequality(C,C) PrintMembers(System.Text.StringBuilder)""",
        ),
    ],
)
def test_synthesised_methods(source, expected):
    check_synthesised(source, expected)


def test_a_captured_parameter_does_not_collide_with_a_field():
    definition = compile_files("class C(int a) { long a = a; }").find_type("C")
    (written,) = definition.members("a")
    assert definition.captured_parameter("a").synthesis is Synthesis.CAPTURED_PARAMETER
    assert [each for each in definition.fields if each.has_initializer] == [written]


def test_initialisers_run_in_order():
    source = (
        "class C { int B { get; } = 1; const int K = 1; int n; int A = 2; event Action E = null; }"
    )
    fields = [each for each in compile_files(source).find_type("C").fields if each.has_initializer]
    assert [(each.associated or each).name for each in fields] == ["B", "A", "E"]


def test_partial_members_are_joined():
    compilation = compile_files(
        """partial class C {
            [Obsolete] partial void M(int a = 7);
            partial void Never();
            partial int P { get; }
        }""",
        "partial class C { partial void M(int a) {} partial int P => 1; }",
    )
    method = member(compilation, "M")
    assert (method.source.file, method.parameters[0].default) == ("1.cs", 7)
    assert method.attributes == (Attribute("System.ObsoleteAttribute"),)
    assert member(compilation, "Never").is_unimplemented_partial
    assert member(compilation, "P").backing_field is None
    assert member(compilation, "get_P").source.file == "1.cs"


def test_extension_block_members_are_static_and_take_the_receiver():
    compilation = compile_files(
        """static class E {
            extension<T>(List<T> list) { public T Top => default; public static void S() {} }
        }"""
    )
    text = well_known("System.String")
    top = member(compilation, "Top").construct((text,))
    assert top.type == text
    assert top.getter.is_static
    assert [each.type for each in top.getter.parameters] == [top.extended_type]
    assert top.extended_type.arguments == (text,)
    assert not member(compilation, "S").is_extension
    assert compilation.find_type("E").members("Top") == ()


def test_construction_substitutes_both_kinds_of_parameter():
    compilation = compile_files("class C<T> { public U M<U>(T[] a) => default; C<int> x; }")
    (method,) = member(compilation, "x").type.members("M")
    constructed = method.construct((well_known("System.String"),))
    assert repr(constructed.return_type) == "System.String"
    assert repr(constructed.parameters[0].type.element) == "System.Int32"
    assert constructed.definition is member(compilation, "M")


def test_an_override_inherits_constraints():
    compilation = compile_files(
        """abstract class B<T> { public abstract void M<U>(U u) where U : class, IList<T>; }
        class C : B<int> { public override void M<V>(V v) {} }"""
    )
    (parameter,) = compilation.find_type("C").members("M")[0].type_parameters
    assert parameter.is_reference_type
    assert repr(parameter.constraints) == "(System.Collections.Generic.IList`1<System.Int32>,)"


def test_the_entry_point_is_async_only_if_it_awaits():
    assert member(compile_files("await Work(); return 1;"), "<Main>$").is_async
    plain = member(compile_files("Run(async () => { await Work(); return 1; });"), "<Main>$")
    assert (plain.synthesis, plain.return_type) == (Synthesis.TOP_LEVEL_STATEMENTS, None)


def test_nonsense_declarations_do_not_crash():
    compilation = compile_files("class C<T, T> : T, int[] { void P { get; } int Q { } }")
    assert [each.name for each in compilation.methods] == ["get_P", "get_Q", ".ctor"]


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        ("int X = -7 / 2 + -7 % 2", -4),
        ("long X = 1 << 31", -(2**31)),
        ("uint X = ~0u >> 1", 2**31 - 1),
        ("int X = -1 >>> 28", 15),
        ("byte X = unchecked((byte)(int.MaxValue - 1))", 254),
        ("int X = (int)(E.B | E.D) + 'a'", 110),
        ("double X = Y / 4.0, Y = 1", 0.25),
        ('string X = nameof(E.A) + "!"', "A!"),
        ("bool X = !(1 > 2) && true", True),
        ("int X = Y, Y = X", None),
        ("int X = sizeof(ulong) + sizeof(char)", 10),
        ("int X = 1 / 0", None),
        ("int X = Gone.Value", None),
        ('string X = "a" * 3', None),
    ],
)
def test_constants(declaration, expected):
    source = f"enum E {{ A = 3, B, C = B * 2, D }} class K {{ const {declaration}; }}"
    assert member(compile_files(source), "X").value == expected
