"""What a dispatched call runs on an instance of `C`."""

from purity._csharp.symbols.hierarchy import virtual_table
from tests.csharp.symbols.snippets import compile_files


def check(source, called, *expected):
    table = virtual_table(compile_files(source).find_type("C"))
    (targets,) = [targets for method, targets in table.items() if method.id == f"M:{called}"]
    assert [each.id.removeprefix("M:") for each in targets] == list(expected)


def test_the_last_override_runs_whichever_is_named():
    source = """
        class A { public virtual A M() => null; }
        class B : A { public override B M() => null; }
        class C : B { public override C M() => null; }"""
    check(source, "A.M", "C.M")
    check(source, "B.M", "C.M")


def test_new_starts_another_slot():
    source = """
        class A { public virtual void M() {} }
        class B : A { public new virtual void M() {} }
        class C : B { public override void M() {} }"""
    check(source, "A.M", "A.M")
    check(source, "B.M", "C.M")


def test_generic_overloads_are_told_apart():
    source = """
        class B<T> { public virtual void M<U>(T t, U u) {} public virtual void M<U>(U u, T t) {} }
        class C : B<object> { public override void M<V>(dynamic t, V u) {} }"""
    check(source, "B`1.M``1(`0,``0)", "C.M``1(System.Object,``0)")
    check(source, "B`1.M``1(``0,`0)", "B`1.M``1(``0,`0)")


def test_accessors_are_overridden_one_by_one():
    source = """
        class A { public virtual int P { get; set; } }
        class B : A { public override int P => 1; }
        class C : B { public override int P { set {} } }"""
    check(source, "A.get_P", "B.get_P")
    check(source, "A.set_P(System.Int32)", "C.set_P(System.Int32)")


def test_an_abstract_method_has_no_target():
    check(
        "abstract class C { public abstract override string ToString(); }", "System.Object.ToString"
    )


def test_explicit_implementations_win():
    source = "class C : IDisposable { public void Dispose() {} void IDisposable.Dispose() {} }"
    check(source, "System.IDisposable.Dispose", "C.System#IDisposable#Dispose")


def test_an_implementation_may_be_inherited_then_overridden():
    source = """
        interface I { void M(); }
        class A { public virtual void M() {} }
        class B : A, I {}
        class C : B { public override void M() {} }"""
    check(source, "I.M", "C.M")


def test_hiding_changes_nothing_unless_the_interface_is_listed_again():
    base = "interface I { void M(); } interface J : I {} class B : I { public void M() {} }"
    check(base + "class C : B { public new void M() {} }", "I.M", "B.M")
    check(base + "class C : B, J { public new void M() {} }", "I.M", "C.M")
    check(base + "class C : B, I { public new int M() => 1; }", "I.M", "B.M")


def test_each_construction_of_an_interface_has_a_target():
    source = """
        interface I<T> { void M(T t); }
        class B : I<int> { public void M(int t) {} }
        class C : B, I<bool> { public new void M(int t) {} public void M(bool t) {} }"""
    check(source, "I`1.M(`0)", "B.M(System.Int32)", "C.M(System.Boolean)")


def test_the_most_specific_default_runs():
    interfaces = "interface I { void M() {} } interface J : I { void I.M() {} }"
    check(interfaces + "class C : I {}", "I.M", "I.M")
    check(interfaces + "class C : I, J {}", "I.M", "J.I#M")
    check(interfaces + "class C : J { public void M() {} }", "I.M", "C.M")


def test_static_abstract_members():
    source = """
        interface I<T> where T : I<T> { static abstract T operator -(T a); }
        struct C : I<C> { public static C operator -(C a) => a; }"""
    check(source, "I`1.op_UnaryNegation(`0)", "C.op_UnaryNegation(C)")


def test_library_ancestors():
    source = "class C : System.IO.MemoryStream { public override void Flush() {} }"
    check(source, "System.IO.Stream.Flush", "C.Flush")
    check(source, "System.IDisposable.Dispose", "System.IO.Stream.Dispose")


def test_records_implement_equality():
    source = "record B; record C : B;"
    check(source, "System.IEquatable`1.Equals(`0)", "C.Equals(B)", "C.Equals(C)")


def test_a_missing_type_never_loses_an_override():
    source = """
        class B { public virtual void M(Lib.Gone g) {} }
        class C : B { public override void M(Gone g) {} }"""
    check(source, "B.M(Lib.Gone)", "B.M(Lib.Gone)", "C.M(Gone)")


def test_a_missing_ancestor_never_loses_an_implementation():
    source = """class C : Gone {
        public override string ToString() => "";
        void IDisposable.Dispose() {}
    }"""
    check(source, "System.Object.ToString", "C.ToString")
    check(source, "System.IDisposable.Dispose", "C.System#IDisposable#Dispose")


def test_cyclic_inheritance_is_cut():
    source = """
        interface I : J {} interface J : I {}
        class B : C, I {} class C : B, J { public override int GetHashCode() => 1; }"""
    check(source, "System.Object.GetHashCode", "C.GetHashCode")
    assert compile_files(source).find_type("C").has_missing_ancestor
