"""Names: locals, members, and what hides what."""

from tests.csharp.binding.harness import check


def test_local_hides_field() -> None:
    check(
        "int x; void M(int y) { { var x = y; x++; } x++; }",
        "{x = y; x = ++(x)}; this.x = ++(this.x)",
    )


def test_color_color() -> None:
    check(
        "Color Color { get; } void M() { Color.S(); Color.I(); }",
        "Color.S(); this.@Color.Color.I()",
        outside="class Color { public static void S() {} public void I() {} }",
    )


def test_property_that_cannot_be_called_yields_to_an_extension() -> None:
    check(
        "int M(List<int> l) => l.Count + l.Count();",
        "return (l.@Count + Enumerable.Count<int>[IEnumerable<TSource>]((IEnumerable<int>)l))",
    )


def test_tuple_names_survive_generics() -> None:
    check(
        "int M(List<(int a, int b)> x, List<(int b, int a)> y) => x[0].a + y[0].a;",
        "return (x.@this[0].Item1 + y.@this[0].Item2)",
    )


def test_base_call_is_not_dispatched() -> None:
    check(
        "class D : A { void M() { base.F(); F(); } }",
        "this.A.F(); this.~A.F()",
        outside="class A { public virtual void F() {} }",
    )


def test_static_abstract_member_keeps_its_type_parameter() -> None:
    check(
        "T M<T>(T x) where T : System.Numerics.INumber<T> => x + T.One;",
        "return ~T:IAdditionOperators.op_Addition[TSelf,TOther](x, ~T:@One)",
    )


def test_using_static() -> None:
    check(
        "double M() => Sqrt(PI);",
        "return Math.Sqrt[double](PI)",
        outside="using static System.Math;",
    )


def test_captured_primary_parameter_is_a_field() -> None:
    check("class D(int n) { int M() => n; }", "return this.<n>P")


def test_field_keyword() -> None:
    check(
        "int P { get => field; set => field = value; }",
        "this.<P>k__BackingField = value",
        name="set_P",
    )


def test_event_is_a_field_inside_its_class() -> None:
    check(
        "event Action E; void M(C c) { c.E += null; E?.Invoke(); }",
        "c.C.add_E[Action](null); if((this.E != null): invoke(this.E))",
    )


def test_local_function_is_one_shared_function() -> None:
    check(
        "int M() { return F(1); int F(int n) => F(n - 1); }",
        "return invoke((int n) => return invoke(fn1, (n - 1)), 1); fn1",
    )


def test_switch_sections_share_their_locals() -> None:
    check(
        """
        void M(object o) {
            switch (o) { case int i: var s = i; break; case string i: s = i.Length; break; }
        }
        """,
        "if(o: {{i = (int)o; is(o)}; s = i; {}} | {{i = (string)o; is(o)}; s = i.@Length; {}})",
    )


def test_constants_and_nameof() -> None:
    check("string M() { const byte b = 1; return b + nameof(M); }", "{}; return (format(1) + 'M')")
