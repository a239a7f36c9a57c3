"""What names mean. Each snippet has a field `x`, whose type is the answer."""

import pytest

from purity._csharp.symbols.types import MissingType
from tests.csharp.symbols.snippets import compile_files, member


def check(source, expected, *other_files, **options):
    found = member(compile_files(source, *other_files, **options), "x").type
    assert (f"missing {found.name}" if isinstance(found, MissingType) else repr(found)) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("class T {} class C<T> { T x; }", "T"),
        ("namespace A { class T {} namespace B { class C { T x; } } }", "A.T"),
        ("class T {} namespace A { class T {} class C { global::T x; } }", "T"),
        ("class T {} namespace A { class T {} } namespace B { using A; class C { T x; } }", "A.T"),
        ("using A; class T {} namespace A { class T {} } class C { T x; }", "T"),
        ("using S = System; class C { S::Uri x; }", "System.Uri"),
        (
            "using P = (int, bool); class C { P x; }",
            "System.ValueTuple`2<System.Int32, System.Boolean>",
        ),
        (
            "using static System.Environment; class C { SpecialFolder x; }",
            "System.Environment.SpecialFolder",
        ),
        ("class B<T> { public class N {} } class C : B<int> { N x; }", "B`1.N<System.Int32>"),
        ("class N {} class B { class N {} } class C : B { N x; }", "N"),
        ("class N {} interface I { class N {} } class C : I { N x; }", "N"),
        (
            "class C : List<C.N> { class N {} Enumerator x; }",
            "System.Collections.Generic.List`1.Enumerator<C.N>",
        ),
        ("class dynamic {} class C { dynamic x; }", "dynamic"),
        ("class C<T> where T : struct { T? x; }", "System.Nullable`1<T>"),
        ("class C { Text.StringBuilder x; }", "missing Text.StringBuilder"),
        ("using L = Serilog.ILogger; class C { L x; }", "missing Serilog.ILogger"),
        ("using A = B; using B = A; class C { A x; }", "missing B"),
        ("class A : B.N {} class B : A.N {} class C { A.N x; }", "missing A.N"),
    ],
)
def test_names(source, expected):
    check(source, expected)


def test_only_global_usings_reach_other_files():
    source = "class C { StringBuilder x; }"
    check(source, "System.Text.StringBuilder", "global using System.Text;")
    check(source, "missing StringBuilder", "using System.Text;")


def test_each_part_of_a_type_has_its_own_usings():
    check("partial class C { Stream x; }", "missing Stream", "using System.IO; partial class C {}")


def test_file_types_stay_in_their_file():
    check("namespace N; file class F {} class C { N.F x; }", "N.F")
    check("class C { F x; }", "missing F", "file class F {}")


def test_source_wins_over_libraries():
    source = "namespace System { struct Index {} } class C { Index x; }"
    assert member(compile_files(source), "x").type.definition.is_source


def test_references_are_transitive():
    low = compile_files("public class T {}", name="Low")
    check("class C { T x; }", "T", references=[compile_files(name="Middle", references=[low])])


def test_internals_of_a_reference_are_a_last_resort():
    library = "namespace N { class Uri {} class Only {} }"
    references = [compile_files(library, name="Library")]
    check("namespace N; class C { Uri x; }", "System.Uri", references=references)
    check("namespace N; class C { Only x; }", "N.Only", references=references)
    friendly = compile_files(
        f'[assembly: InternalsVisibleTo("App" + Key)] {library}', name="Library"
    )
    check("namespace N; class C { Uri x; }", "N.Uri", references=[friendly])


def test_extensions_come_nearest_first():
    compilation = compile_files(
        """using System.Linq;
        static class Private { static void Zip(this int a) {} }
        namespace Unseen { static class U { public static void Zip(this int a) {} } }
        namespace N {
            static class Near { extension(int a) { public int Zip => 1; } }
            class C { int x; }
        }"""
    )
    groups = member(compilation, "x").source.scope.extension_members("Zip")
    owners = [{each.owner.definition.name for each in group} for group in groups]
    assert owners == [
        {"Near"},
        {"Enumerable", "AsyncEnumerable", "ParallelEnumerable", "Queryable"},
    ]


def test_tuple_names_are_kept_but_not_compared():
    compilation = compile_files("class C { List<(int a, int b)> x; List<(int, int)> y; }")
    named, plain = member(compilation, "x").type, member(compilation, "y").type
    assert named == plain
    assert hash(named) == hash(plain)
    assert named.members("this[]")[0].type.element_names == ("a", "b")
    assert plain.members("this[]")[0].type.element_names == ()
