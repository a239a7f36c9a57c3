"""Code that cannot be bound in full: nothing may look harmless, and nothing traced be lost."""

from tests.csharp.binding.harness import check


def test_call_keeps_its_receiver_and_operands() -> None:
    check(
        "void M(Serilog.ILogger log, int n) => log.Write(n++, out var r, x => x.Y);",
        """
        log.?Serilog.ILogger.Write(n = ++(n), out r, (? x) => return x.?Serilog.ILogger.Write.?.Y)
        """,
    )


def test_static_member_of_a_missing_type() -> None:
    check("void M() { Log.Sink.Write(1); Log.Level = 2; }", "?Log.Sink.Write(1); ?Log.Level = 2")


def test_passing_storing_and_testing_are_resolved() -> None:
    check(
        """
        Gone g;
        object M(Gone x) { g = x; return x == null || x is Other ? x : (Gone)(object)x; }
        """,
        "this.g = x; return (object)if(((x == null) || is(x)): x | (Gone)(object)x)",
    )


def test_operators_conversions_and_formatting_are_not() -> None:
    check(
        """
        void M(Gone x, DateTime d) {
            _ = d - x;
            int n = x;
            x = "s";
            _ = (Other)x;
            _ = "" + x;
            foreach (var y in x) {}
        }
        """,
        """
        $1 = ?Gone.op_Subtraction(d, x); n = ?Gone.op_Implicit(x); x = ?Gone.op_Implicit('s'); $2
        = ?Other.op_Explicit(x); $3 = ('' + x.?Gone.ToString()); {$4 = x.?Gone.GetEnumerator();
        loop(y = $4.?Gone.GetEnumerator.?.Current, {})}
        """,
    )


def test_identically_named_missing_type_is_best() -> None:
    check("void F(Gone g) {} void F(string s) {} void M(Gone g) => F(g);", "this.C.F[Gone](g)")


def test_overloads_that_stay_open_are_all_kept() -> None:
    check(
        "void F(int i) {} void F(string s) {} void M() => F(Gone.Get());",
        "{$1 = ?Gone.Get(); either(this.C.F[int]((int)$1) | this.C.F[string]((string)$1))}",
    )


def test_name_may_be_inherited_from_a_missing_base() -> None:
    check(
        "class D : Base { void M() { Run(); transform.x = 1; ToString(); Math.Abs(1); } }",
        """
        this.?Base.Run(); this.?Base.transform.?Base.transform.?.x = 1; this.?Base.ToString();
        Math.Abs[int](1)
        """,
    )


def test_missing_base_constructor() -> None:
    check("class D : Base, IGone { D() {} }", "this.?Base.#ctor(); {}", name="D.#ctor")


def test_extension_on_a_missing_type_must_name_it() -> None:
    check(
        "void M(Gone g) { g.F(); g.G(); }",
        "E.F[Gone](g); g.?Gone.G()",
        outside="""
        static class E {
            public static void F(this Gone g) {}
            public static void G<T>(this T t) {}
        }
        """,
    )


def test_missing_using_may_supply_another_overload() -> None:
    check(
        "void M(string s) => s.Insert(1, 2);",
        "s.?System.String.Insert(1, 2)",
        outside="using Gone;",
    )


def test_dynamic() -> None:
    check(
        """
        void F(object o) {}
        void M(dynamic d) { d.X(1); F(d); int n = d + 1; object o = d; }
        """,
        """
        d.?dynamic:dynamic.X(1); this.?dynamic:C.F(d); n =
        ?dynamic:dynamic.op_Implicit(?dynamic:dynamic.op_Addition(d, 1)); o = d
        """,
    )
