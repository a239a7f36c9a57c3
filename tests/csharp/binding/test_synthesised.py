"""Constructors, and the bodies that the compiler supplies."""

from tests.csharp.binding.harness import check


def test_constructor_runs_initialisers_then_base_then_body() -> None:
    check(
        "class D : A { int x = 1; int P { get; } = 2; D() : base(3) { P = 4; } }",
        """
        this.x = 1; this.<P>k__BackingField = 2; this.A.ctor[int](3); {this.<P>k__BackingField =
        4}
        """,
        outside="class A { public A(int n) {} }",
        name="D.#ctor",
    )


def test_chained_constructor_skips_initialisers() -> None:
    check(
        "class D { int x = 1; D(int n) {} D() : this(2) {} }",
        "this.D.ctor[int](2); {}",
        name="D.#ctor",
    )


def test_primary_constructor() -> None:
    check(
        "class D(int n) : A(n) { int x = n; }",
        "this.<n>P = n; this.x = n; this.A.ctor[int](n)",
        outside="class A(int n);",
        name="D.#ctor",
    )


def test_static_constructor() -> None:
    check("static int x = 1; const int Y = 2; int z = 3;", "x = 1", name="#cctor")


def test_automatic_accessor() -> None:
    check("int P { get; set; }", "this.<P>k__BackingField = value", name="set_P")


def test_event_accessor() -> None:
    check("event Action E;", "this.E = (this.E + value)", name="add_E")


def test_record_constructor() -> None:
    check(
        "record R(int X) { int y = X; }", "this.y = X; this.<X>k__BackingField = X", name="R.#ctor"
    )


def test_record_equals() -> None:
    check(
        "record R(int X, Version V, object O) : B;",
        """
        return &&(this.B.Equals[B]((B)other), (this.<X>k__BackingField ==
        other.<X>k__BackingField),
        this.<V>k__BackingField.~IEquatable.Equals[T](other.<V>k__BackingField),
        this.<O>k__BackingField.~Object.Equals[object]((object)other.<O>k__BackingField))
        """,
        outside="record B;",
        name="R.Equals(C.R)",
    )


def test_record_hash() -> None:
    check(
        "record R(int X, string S);",
        """
        return (this.<X>k__BackingField.Int32.GetHashCode() +
        this.<S>k__BackingField.String.GetHashCode())
        """,
        name="GetHashCode",
    )


def test_record_printing() -> None:
    check(
        "record R(int X) { public object O; int hidden; }",
        """
        return {builder.StringBuilder.Append[string](format(this.O));
        builder.StringBuilder.Append[string](format(this.@X)); True}
        """,
        name="PrintMembers",
    )


def test_record_deconstruct() -> None:
    check("record struct R(int X);", "X = this.@X", name="Deconstruct")
