"""Documentation IDs. Each expectation is what Roslyn's `GetDocumentationCommentId` returns."""

import pytest

from purity._analysis.ir.program import name_of
from tests.csharp.symbols.snippets import compile_files


def check(source, *expected):
    listed = [each.id for each in compile_files(source).methods if each.source.is_listed]
    assert listed == list(expected)


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("ref int a, in T b, out string? c", "System.Int32@,`0@,System.String@"),
        ("int[,][] a", "System.Int32[][0:,0:]"),
        ("int* a, void** b", "System.Int32*,System.Void**"),
        ("int? a, T? b", "System.Nullable{System.Int32},`0"),
        ("dynamic a, nint b", "System.Object,System.IntPtr"),
        ("(int a, T b) pair", "System.ValueTuple{System.Int32,`0}"),
        ("(T,T,T,T,T,T,T,T) a", "System.ValueTuple{`0,`0,`0,`0,`0,`0,`0,System.ValueTuple{`0}}"),
        ("List<T>.Enumerator a", "System.Collections.Generic.List{`0}.Enumerator"),
        ("delegate*<int, void> a, T b", ",`0"),
        ("T a, __arglist", "`0,"),
        ("Gone a, Gone? b, System.Gone c", "Gone,System.Nullable{Gone},System.Gone"),
        ("Gone<int>.Inner<T> a", "Gone{System.Int32}.Inner{`0}"),
    ],
)
def test_parameters(parameters, expected):
    check(f"class C<T> {{ void M({parameters}) {{}} }}", f"M:C`1.M({expected})")


def test_type_parameters_are_counted_across_outer_types():
    check(
        "namespace N; class C<T> { class D<U> { void M<V>(T t, U u, D<V> d) {} } }",
        "M:N.C`1.D`1.M``1(`0,`1,N.C{`0}.D{``0})",
    )


def test_special_members():
    check("class C { C() {} static C() {} ~C() {} }", "M:C.#ctor", "M:C.#cctor", "M:C.Finalize")


def test_only_accessors_with_bodies_are_listed():
    check(
        """class C {
            int Automatic { get; set; }
            int P { get => 1; init {} }
            [System.Runtime.CompilerServices.IndexerName("At")] int this[string s] => 1;
            event Action E { add {} remove {} }
        }""",
        "M:C.get_P",
        "M:C.set_P(System.Int32)",
        "M:C.get_At(System.String)",
        "M:C.add_E(System.Action)",
        "M:C.remove_E(System.Action)",
    )


def test_operators():
    check(
        """class C {
            public static C operator -(C a) => a;
            public static C operator checked -(C a, C b) => a;
            public static implicit operator int(C a) => 1;
            public static explicit operator checked byte(C a) => 1;
            public void operator +=(int a) {}
            public void operator ++() {}
        }""",
        "M:C.op_UnaryNegation(C)",
        "M:C.op_CheckedSubtraction(C,C)",
        "M:C.op_Implicit(C)~System.Int32",
        "M:C.op_CheckedExplicit(C)~System.Byte",
        "M:C.op_AdditionAssignment(System.Int32)",
        "M:C.op_IncrementAssignment",
    )


def test_explicit_implementations():
    check(
        """interface I<A, B> { int P { get; } void M<U>(U? u) where U : struct; }
        class C<T> : I<int?, T[]> {
            int I<int?, T[]>.P => 1;
            void I<int?, T[]>.M<U>(U? u) {}
        }""",
        "M:C`1.I{System#Int32?,T[]}#get_P",
        "M:C`1.I{System#Int32?,T[]}#M``1(System.Nullable{``0})",
    )


def test_explicit_implementations_of_a_missing_interface():
    check("class C : Gone { void Gone.M() {} int Gone.P => 1; }", "M:C.Gone#M", "M:C.get_Gone#P")


def test_extension_blocks():
    check(
        """static class E {
            extension(string s) { public int Size => 1; }
            extension<T>(IEnumerable<T> s) { public void Has<U>(U u, T t) {} }
            extension<T>(ref T s) where T : struct { public void Reset() {} }
        }""",
        "M:E.<G>$34505F560D9EACF86A87F3ED1F85E448.get_Size",
        "M:E.<G>$E09FCB5EB13C1AE2FC524F6744DE5322`1.Has``1(``0,`0)",
        "M:E.<G>$BCF902721DDD961E5243C324D8379E5C`1.Reset",
    )


def test_top_level_statements():
    check("Console.WriteLine();", "M:Program.{Main}$(System.String[])")


def test_keys_stay_unique_where_ids_do_not():
    twice = "file class F { void M() {} } class Loose { void M() {} } Console.Beep();"
    pointers = "class C { void M(delegate*<int> a) {} void M(delegate*<long> a) {} }"
    keys = [each.key for each in compile_files(twice, twice, pointers).methods]
    assert len(keys) == len(set(keys))
    assert "App|M:Loose.M" in keys
    assert [name_of(key) for key in keys].count("C.M") == 2
