"""Syntax that hides calls."""

from tests.csharp.binding.harness import check


def test_target_typing() -> None:
    check(
        """
        void M(bool b) {
            List<int> l = b ? new() : null;
            int? n = b switch { true => 1, _ => null };
            l = default;
        }
        """,
        """
        l = if(b: new List.ctor() | null); n = if(b: {(b == True); (int?)1} | {True; null}); l =
        const(List<int>)
        """,
    )


def test_object_and_collection_initialisers() -> None:
    check(
        "object M() => new A { X = 1, L = { 2 }, [3] = 4 };",
        """
        return (object){$1 = new A.ctor(); $1.X = 1; $2 = $1.@L; $2.List.Add[T](2); $1.@this[3] =
        4; $1}
        """,
        outside="""
        class A { public int X; public List<int> L { get; } public int this[int i] { set {} } }
        """,
    )


def test_collection_expressions() -> None:
    check(
        """
        void M(int[] a) {
            List<int> l = [1, .. a];
            IEnumerable<long> e = [2];
            System.Collections.Immutable.ImmutableArray<int> i = [3];
        }
        """,
        """
        l = {$1 = new List.ctor(); $1.List.Add[T](1); $1.List.Add[T](enumerate(a)); $1}; e = new
        IEnumerable<long>{2}; i = ImmutableArray.Create<int>[ReadOnlySpan<T>](new
        ReadOnlySpan<int>{3})
        """,
    )


def test_with_clones_unless_a_copy_constructor_is_written() -> None:
    check(
        "void M(R r, W w) { _ = r with { X = 1 }; _ = w with { }; }",
        "$1 = {$2 = clone(r); $2.@X = 1; $2}; $3 = {$4 = new W.ctor[W](w); $4}",
        outside="record R(int X); record W { protected W(W other) {} }",
    )


def test_conditional_access_and_assignment() -> None:
    check(
        "C next; int n; int? M() { next?.n = 1; return ToString()?.Length; }",
        """
        if((this.next != null): this.next.n = 1); return {$1 = this.~Object.ToString(); if(($1 !=
        null): $1.@Length)}
        """,
    )


def test_indices_and_ranges() -> None:
    check(
        """
        void M(int[] a, List<int> l, string s) { _ = a[1..]; l[^1] = a[^1]; _ = s[..2]; }
        """,
        """
        $1 = new int[]{a[..(1)]}; {$2 = (l.@Count - ^(1)); l.@this[$2] = a[^(1)]}; $3 = {$4 =
        (s.@Length - ..(2)); s.String.Substring[int,int]($4, const(int))}
        """,
    )


def test_deconstruction_reads_before_it_stores() -> None:
    check(
        """
        void M(int a, int b, KeyValuePair<int, string> p) { (a, b) = (b, a); var (k, v) = p; }
        """,
        """
        {$1 = b; $2 = a; a = $1; b = $2; new(Item1: $1, Item2: $2)};
        {p.KeyValuePair.Deconstruct[TKey,TValue](out $3, out $4); $5 = $3; $6 = $4; k = $5; v =
        $6; new(Item1: $5, Item2: $6)}
        """,
    )


def test_patterns() -> None:
    check(
        "bool M(object o) => o is A(var x) { L: [1, .. var rest] } a and not null;",
        """
        return ({$1 = (A)o; $1.A.Deconstruct[int](out $2); {x = $2; is($2)}; $3 = $1.@L;
        {$3.@Length; $4 = $3[const(Index)]; ($4 == 1); $5 = new int[]{$3[const(Range)]}; {rest =
        $5; is($5)}; is($3)}; a = $1; is(o)} && !(((A)o == null)))
        """,
        outside="class A { public int[] L { get; } public void Deconstruct(out int x) => x = 0; }",
    )


def test_library_collection_is_enumerated() -> None:
    check(
        """
        void M(Dictionary<int, string> d, IEnumerable e) {
            foreach (var (k, v) in d) {}
            foreach (string s in e) {}
        }
        """,
        """
        {loop({$1 = enumerate(d); $1.KeyValuePair.Deconstruct[TKey,TValue](out $2, out $3); $4 =
        $2; $5 = $3; k = $4; v = $5; new(Item1: $4, Item2: $5)}, {})}; {loop(s =
        (string)enumerate(e), {})}
        """,
    )


def test_scanned_enumerator_is_written_out() -> None:
    check(
        "void M(A a) { foreach (var x in a) {} }",
        """
        {$1 = a.A.GetEnumerator(); try(loop($1.E.MoveNext(), x = $1.@Current, {}) |
        $1.E.Dispose())}
        """,
        outside="""
        class A { public E GetEnumerator() => default; }
        struct E : IDisposable {
            public int Current => 0;
            public bool MoveNext() => false;
            public void Dispose() {}
        }
        """,
    )


def test_foreach_by_reference() -> None:
    check(
        "void M(Span<int> s) { foreach (ref var x in s) x = 0; }",
        """
        {$1 = s.Span.GetEnumerator(); loop($1.Enumerator.MoveNext(), x := ref $1.@Current, x = 0)}
        """,
    )


def test_using_disposes_after_the_rest_of_the_block() -> None:
    check(
        "void M() { using var a = new A(); using (new B()) {} }",
        """
        a = new A.ctor(); try({{$1 = new B.ctor(); try({} | $1.~IDisposable.Dispose())}} |
        a.A.Dispose())
        """,
        outside="""
        class A : IDisposable { public void Dispose() {} }
        class B : IDisposable { void IDisposable.Dispose() {} public void Dispose() {} }
        """,
    )


def test_awaiting() -> None:
    check(
        "async Task<int> M(Task<int> t, A a) { await a; return await t; }",
        """
        {$1 = a.A.GetAwaiter(); $1.@IsCompleted; $1.A.OnCompleted[Action](const(Action));
        $1.A.GetResult()}; return await(t)
        """,
        outside="""
        class A {
            public A GetAwaiter() => this;
            public bool IsCompleted => true;
            public void OnCompleted(Action a) {}
            public void GetResult() {}
        }
        """,
    )


def test_query() -> None:
    check(
        """
        object M(int[] a) => from x in a let y = x + 1 where y > 0 from z in a select x + z;
        """,
        """
        return (object)Enumerable.SelectMany<<anonymous x
        y><int,int>,int,int>[IEnumerable<TSource>,Func<TSource,IEnumerable<TCollection>>,Func<TSource,TCollection,TResult>](Enumerable.Where<<anonymous
        x y><int,int>>[IEnumerable<TSource>,Func<TSource,bool>](Enumerable.Select<int,<anonymous x
        y><int,int>>[IEnumerable<TSource>,Func<TSource,TResult>]((IEnumerable<int>)a, (int x) =>
        return new(x: x, y: (x + 1))), (<anonymous x y><int,int> $1) => return ($1.y > 0)),
        (<anonymous x y><int,int> $2) => return (IEnumerable<int>)a, (<anonymous x y><int,int> $3,
        int z) => return ($3.x + z))
        """,
    )


def test_query_join_order_and_group() -> None:
    check(
        """
        object M(int[] a, IEnumerable e) => from x in a join int y in e on x equals y orderby y
            descending group x by y;
        """,
        """
        return (object)Enumerable.GroupBy<<anonymous x
        y><int,int>,int,int>[IEnumerable<TSource>,Func<TSource,TKey>,Func<TSource,TElement>]((IEnumerable<<anonymous
        x y><int,int>>)Enumerable.OrderByDescending<<anonymous x
        y><int,int>,int>[IEnumerable<TSource>,Func<TSource,TKey>](Enumerable.Join<int,int,int,<anonymous
        x
        y><int,int>>[IEnumerable<TOuter>,IEnumerable<TInner>,Func<TOuter,TKey>,Func<TInner,TKey>,Func<TOuter,TInner,TResult>]((IEnumerable<int>)a,
        Enumerable.Cast<int>[IEnumerable](e), (int x) => return x, (int y) => return y, (int x,
        int y) => return new(x: x, y: y)), (<anonymous x y><int,int> $1) => return $1.y),
        (<anonymous x y><int,int> $2) => return $2.y, (<anonymous x y><int,int> $3) => return
        $3.x)
        """,
    )


def test_try_lock_and_labels() -> None:
    check(
        """
        void M() {
            again: try { lock (this) throw null; }
            catch (Exception e) when (e is null) {}
            catch { goto again; }
        }
        """,
        """
        label(); try-all({lock(this, throw(null))} | {e = caughtexception(); (e == null); {}} |
        {{{}}})
        """,
    )


def test_iterator() -> None:
    check("IEnumerable<object> M() { yield return 1; yield break; }", "yield (object)1; return")


def test_scanned_interpolation_handler() -> None:
    check(
        'void F(H h) {} void M(int i) => F($"a{i}");',
        """
        this.C.F[H]({$1 = new H.ctor[int,int](const(int), const(int));
        $1.H.AppendLiteral[string](const(string)); $1.H.AppendFormatted<int>[T](i); $1})
        """,
        outside="""
        [System.Runtime.CompilerServices.InterpolatedStringHandler] struct H {
            public H(int a, int b) {}
            public void AppendLiteral(string s) {}
            public void AppendFormatted<T>(T t) {}
        }
        """,
    )
