"""Overload resolution, type inference and arguments."""

from tests.csharp.binding.harness import check


def test_narrowest_numeric_parameter_wins() -> None:
    check(
        """
        void F(long x) {}
        void F(double x) {}
        void F(uint x) {}
        void M(int i, byte b) { F(i); F(b); }
        """,
        "this.C.F[long](i); this.C.F[uint](b)",
    )


def test_constant_fits_a_narrower_parameter() -> None:
    check(
        "void F(byte x) {} void F(object x) {} void M() { F(200 + 1); F(200 + 100); }",
        "this.C.F[byte](201); this.C.F[object]((object)300)",
    )


def test_nullable_does_not_convert_to_its_underlying_type() -> None:
    check(
        """
        void F(int x) {}
        void F(object x) {}
        void M(int? i) { F(i + 1); F(i ?? 0); F(i ?? i); }
        """,
        """
        this.C.F[object]((object)(i + 1)); this.C.F[int](coalesce(i, 0));
        this.C.F[object]((object)coalesce(i, i))
        """,
    )


def test_signed_beats_unsigned() -> None:
    check("void F(int x) {} void F(uint x) {} void M(byte b) => F(b);", "this.C.F[int](b)")


def test_defaults_are_filled_and_named_arguments_ordered() -> None:
    check(
        'void F(int a, int b = 2, string c = "c") {} void M() => F(c: "x", a: 1);',
        "this.C.F[int,int,string](1, 2, 'x')",
    )


def test_params_span_beats_params_array() -> None:
    check(
        """
        void F(params int[] x) {}
        void F(params ReadOnlySpan<int> x) {}
        void M(int[] a) { F(1, 2); F(a); }
        """,
        "this.C.F[ReadOnlySpan<int>](new ReadOnlySpan<int>{1, 2}); this.C.F[int[]](a)",
    )


def test_params_collection_is_built_by_add() -> None:
    check(
        "void F(params List<int> x) {} void M() => F(1);",
        "this.C.F[List<int>]({$1 = new List.ctor(); $1.List.Add[T](1); $1})",
    )


def test_non_generic_beats_generic_only_in_a_tie() -> None:
    check(
        'void F<T>(T x) {} void F(object x) {} void M(object o) { F(o); F("s"); }',
        "this.C.F[object](o); this.C.F<string>[T]('s')",
    )


def test_more_specific_generic_wins() -> None:
    check(
        "void F<T>(T x) {} void F<T>(List<T> x) {} void M(List<int> l) => F(l);",
        "this.C.F<int>[List<T>](l)",
    )


def test_constraints_rule_out_a_candidate() -> None:
    check(
        """
        void F<T>(T x, int y = 0) where T : class {}
        void F<T>(T x, long y = 0) where T : struct {}
        void M() => F(1);
        """,
        "this.C.F<int>[T,long](1, 0)",
    )


def test_priority_overrides_betterness() -> None:
    check(
        """
        [System.Runtime.CompilerServices.OverloadResolutionPriority(1)] void F(object x) {}
        void F(string x) {}
        void M() => F("s");
        """,
        "this.C.F[object]((object)'s')",
    )


def test_derived_method_hides_a_better_base_method() -> None:
    check(
        "void M(B b) => b.F(1);",
        "b.B.F[object]((object)1)",
        outside="class A { public void F(int x) {} } class B : A { public void F(object x) {} }",
    )


def test_override_belongs_to_its_base_but_is_the_target() -> None:
    check(
        "void M(B b) { b.F(1); b.G(); }",
        "b.B.F[long](1); b.~B.G()",
        outside="""
        class A { public virtual void F(int x) {} public virtual void G() {} }
        class B : A {
            public override void F(int x) {}
            public void F(long x) {}
            public override void G() {}
        }
        """,
    )


def test_inaccessible_overload_is_passed_over() -> None:
    check(
        "void M(A a) => a.F(1);",
        "a.A.F[long](1)",
        outside="class A { void F(int x) {} public void F(long x) {} }",
    )


def test_lambda_result_chooses_the_overload() -> None:
    check(
        "double M(List<string> l) => l.Sum(s => s.Length * 0.5);",
        """
        return
        Enumerable.Sum<string>[IEnumerable<TSource>,Func<TSource,double>]((IEnumerable<string>)l,
        (string s) => return (s.@Length * 0.5))
        """,
    )


def test_lambda_body_that_does_not_bind_rules_out_an_overload() -> None:
    check(
        """
        void F(Action<int> a) {}
        void F(Action<string> a) {}
        void M() => F(x => x.Trim());
        """,
        "this.C.F[Action<string>]((string x) => x.String.Trim())",
    )


def test_inference_runs_through_lambdas_and_method_groups() -> None:
    check(
        "object M(string[] a) => a.Select(int.Parse).Select(i => i > 0);",
        """
        return
        (object)Enumerable.Select<int,bool>[IEnumerable<TSource>,Func<TSource,TResult>](Enumerable.Select<string,int>[IEnumerable<TSource>,Func<TSource,TResult>]((IEnumerable<string>)a,
        &Int32.Parse[string]), (int i) => return (i > 0))
        """,
    )


def test_async_lambda_infers_through_any_task_type() -> None:
    check(
        "void F<T>(Func<ValueTask<T>> f) {} void M() => F(async () => 1);",
        "this.C.F<int>[Func<ValueTask<T>>](() => return 1)",
    )


def test_inference_joins_bounds() -> None:
    check(
        "T F<T>(T a, T b) => a; void M(string s, object o) { F(s, o); F(1, 2L); }",
        "this.C.F<object>[T,T]((object)s, o); this.C.F<long>[T,T](1, 2)",
    )


def test_method_called_on_its_own_type_argument() -> None:
    check(
        """
        class L<A> { L<B> Map<B>(Func<A, B> f) => null; void M<B>(L<B> l) => l.Map(b => 1); }
        """,
        "l.L.Map<int>[Func<A,B>]((B b) => return 1)",
    )


def test_array_prefers_a_span_extension() -> None:
    check(
        "bool M(int[] a) => a.Contains(1);",
        "return MemoryExtensions.Contains<int>[ReadOnlySpan<T>,T]((ReadOnlySpan<int>)a, 1)",
    )


def test_out_variable_takes_the_parameters_type() -> None:
    check(
        "int M(string s) => int.TryParse(s, out var n) ? n : 0;",
        "return if(Int32.TryParse[string,int](s, out n): n | 0)",
    )


def test_only_method_is_taken_even_if_rejected() -> None:
    check('void F(int x) {} void M() => F("s");', "this.C.F[int]((int)'s')")


def test_extension_block_members() -> None:
    check(
        "void M(string s) { s.F(); _ = s.P; string.G(); }",
        "E.F[string](s); $1 = @P[s]; E.G()",
        outside="""
        static class E {
            extension(string s) { public void F() {} public int P => 1; public static void G() {} }
        }
        """,
    )


def test_many_generic_overloads_are_sifted() -> None:
    check(
        "void M(K<B, int> k) => k.F();",
        "E.F<int>[K<B,T>](k)",
        outside="""
        interface K<in F, T> {}
        class A {}
        class B : A {}
        class D {}
        static class E {
            public static void F<T>(this K<A, T> k) {}
            public static void F<T>(this K<B, T> k) {}
            public static void F<T>(this K<D, T> k) {}
            public static void F<T>(this List<T> k) {}
            public static void F<T>(this T[] k) {}
        }
        """,
    )
