"""Operators and conversions."""

from tests.csharp.binding.harness import check


def test_boxing_and_upcasts_are_written() -> None:
    check(
        "void M(int i, List<int> l) { object o = i; IEnumerable<int> e = l; long n = i; }",
        "o = (object)i; e = (IEnumerable<int>)l; n = i",
    )


def test_user_defined_operator_is_a_call() -> None:
    check(
        "bool M(TimeSpan a, TimeSpan? b) => a + b > a;",
        """
        return
        TimeSpan.op_GreaterThan[TimeSpan,TimeSpan]((TimeSpan)(TimeSpan?)TimeSpan.op_Addition[TimeSpan,TimeSpan](a,
        (TimeSpan)b), a)
        """,
    )


def test_null_test_calls_a_class_operator_only() -> None:
    check(
        "bool M(Version v, TimeSpan? t) => v == null && t == null;",
        "return (Version.op_Equality[Version,Version](v, null) && (t == null))",
    )


def test_implicit_and_explicit_operators() -> None:
    check(
        "int M() { A a = 1; return (int)a; }",
        "a = A.op_Implicit[byte]((byte)1); return (int)A.op_Explicit[A](a)",
        outside="""
        class A {
            public static implicit operator A(byte b) => null;
            public static explicit operator short(A a) => 0;
        }
        """,
    )


def test_implicit_operator_feeds_a_built_in_one() -> None:
    check(
        "int M(A a) => a * 2;",
        "return (A.op_Implicit[A](a) * 2)",
        outside="class A { public static implicit operator int(A a) => 0; }",
    )


def test_checked_operator() -> None:
    check(
        "A M(A a) => checked(a + a) + a;",
        "return A.op_Addition[A,A](A.op_CheckedAddition[A,A](a, a), a)",
        outside="""
        class A {
            public static A operator +(A a, A b) => a;
            public static A operator checked +(A a, A b) => a;
        }
        """,
    )


def test_true_and_false_operators() -> None:
    check(
        "void M(A a) { if (a && a) {} }",
        "if(A.op_True[A](if(A.op_False[A](a): a | A.op_BitwiseAnd[A,A](a, a))): {})",
        outside="""
        class A {
            public static A operator &(A a, A b) => a;
            public static bool operator true(A a) => true;
            public static bool operator false(A a) => true;
        }
        """,
    )


def test_instance_compound_operator() -> None:
    check(
        "void M(A a) { a += 1; }",
        "{a.A.op_AdditionAssignment[int](1); a}",
        outside="class A { public void operator +=(int n) {} }",
    )


def test_extension_operator() -> None:
    check(
        "int[] M(int[] a) => a * 2;",
        "return E.op_Multiply<int>[T[],int](a, 2)",
        outside="""
        static class E { extension<T>(T[]) { public static T[] operator *(T[] a, int n) => a; } }
        """,
    )


def test_compound_assignment_evaluates_its_receiver_once() -> None:
    check(
        "List<int> F() => null; void M() => F()[0] += 1;",
        "{$1 = this.C.F(); $1.@this[0] = ($1.@this[0] + 1)}",
    )


def test_compound_assignment_does_not_copy_a_struct() -> None:
    check(
        "S[] F() => null; void M() => F()[0].X++;",
        "{$1 = this.C.F(); $1[0].X = ++($1[0].X)}",
        outside="struct S { public int X; }",
    )


def test_assignment_if_null() -> None:
    check('string s; string M() => s ??= "";', "return coalesce(this.s, this.s = '')")


def test_concatenation_formats_what_is_no_string() -> None:
    check(
        'string M(string s, int i, object o) => s + i + $"{o} {s}";',
        "return ((s + format(i)) + (format(o) + s))",
    )


def test_format_provider_makes_holes_invariant() -> None:
    check(
        """
        string M(double d) => string.Create(null, $"{d}") + FormattableString.Invariant($"{d}");
        """,
        """
        return (String.Create[IFormatProvider,DefaultInterpolatedStringHandler](null,
        +(invariant(d))) + FormattableString.Invariant[FormattableString](+(invariant(d))))
        """,
    )


def test_tuple_equality_and_conversion() -> None:
    check(
        "bool M((Version, int) t) { (object, long) u = t; return t == (null, 1); }",
        """
        u = new(Item1: (object)t.Item1, Item2: t.Item2); return
        (Version.op_Equality[Version,Version](t.Item1, null) && (t.Item2 == 1))
        """,
    )


def test_delegates_and_method_groups() -> None:
    check(
        """
        void M(Action a) {
            a += a.Invoke;
            var f = (int x) => x;
            System.Linq.Expressions.Expression<Func<int>> e = () => 1;
        }
        """,
        "a = (a + &a.Action.Invoke); f = (int x) => return x; e = tree() => return 1",
    )


def test_pointers() -> None:
    check(
        """
        void M(int[] a) {
            fixed (int* p = a) { *(p + 1) = p[0]; }
            Span<int> s = stackalloc int[2];
        }
        """,
        "{p = (int*)a; {(p + 1)[] = p[0]}}; s = new Span<int>{2}",
    )


def test_references() -> None:
    check(
        """
        ref int M(int[] a, bool b) {
            ref var r = ref a[0];
            r = ref a[1];
            return ref b ? ref r : ref a[2];
        }
        """,
        "r := ref a[0]; r := ref a[1]; return ref {$1 := if(b: ref r | ref a[2]); $1}",
    )
