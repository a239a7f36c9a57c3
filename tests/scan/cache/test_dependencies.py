"""A piece is used again only where binding afresh would give the same, and seldom bound in vain.

To hold the binder to its dependencies on other code, run
`python -m tests.scan.cache.test_dependencies PATH [ONE_IN]`.
"""

import sys
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import pytest
from msgspec import msgpack

from purity._base.cache.store import NO_CACHE
from purity._base.deep_stack import run_deep
from purity._csharp.symbols.caching import forget
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.syntax.words import UNSPELLED, member_word, word_for
from purity._project.settings.model import Settings
from purity._scan.compiling import pieces
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.dependencies import Dependencies
from purity._scan.compiling.members import Share, compile_
from purity._scan.compiling.reuse import Pieces
from purity._scan.preparing import prepare
from purity._scan.reading.inputs import read_inputs
from purity._scan.reading.parsing import Parser
from purity._scan.reading.planning import Plan
from purity._scan.running.run import Run
from tests.folders import CASES
from tests.scan.properties.edits import scatter_types

IO = "System.Console.Beep();"
USER = "class User {{ {} }}"
BAG = "System.Collections.IEnumerable"
ENUMERATES = "public System.Collections.IEnumerator GetEnumerator() => null;"
JSON = "void F(Root r) => System.Text.Json.JsonSerializer.Serialize(r);"
INTEROP = "System.Runtime.InteropServices"
COMPILER = "System.Runtime.CompilerServices"

# ruff: noqa: E501
# Each has the code of `User`, the other files, and two texts for the `§` in those.
EDITS = {
    "an overload": ("int F() => A.M(1);", "class A { public static int M(long x) => 1; § }", "", "public static int M(int x) => 2;"),
    "a name that was missing": ("int F() => A.M();", "§", "", "class A { public static int M() => 1; }"),
    "a nearer type": ("int F() => System.Math.Abs(1);", "§", "", "namespace System { class Math { public static int Abs(int x) => x; } }"),
    "a namespace that was missing": ("void F() => X.M();", "§|global using Gone;", "", "namespace Gone { }"),
    "a member of a result": ("int F() => A.B().N;", "class A { public static B B() => null; }|class B { § }", "public int N;", "public int N => 1;"),
    "an inherited member": ("int F(B b) => b.N;", "class B : A { }|class A { § }", "public int N;", "public int N => 1;"),
    "a base": ("int F(B b) => b.N;", "class B § { }|class A { public int N; }", "", ": A"),
    "an inherited nested type": ("object F() => new B.N();", "class B : A { }|class A { § }", "", "public class N { }"),
    "an extension": ("int F(string s) => s.M();", "static class E { § }", "", "public static int M(this string s) => 1;"),
    "an extension property": ("int F(string s) => s.P;", "static class E { extension(string s) { § } }", "", "public int P => 1;"),
    "an extension operator": ("object F(A a) => a + a;", "class A { }|static class E { extension(A) { § } }", "", "public static A operator +(A l, A r) => l;"),
    "an operator of a result": ("object F() => -A.B();", "class A { public static B B() => null; }|class B { § }", "", "public static B operator -(B b) => b;"),
    "a conversion of a parameter": ("void F() => A.M(1);", "class A { public static void M(B b) { } public static void M(object o) { } }|class B { § }", "", "public static implicit operator B(int n) => null;"),
    "a constructor": ("object F() => new A(1);", "class A { public A(long n) { } § }", "", "public A(int n) { }"),
    "a target-typed constructor": ("void F() => A.M(new(1));", "class A { public static void M(B b) { } }|class B { public B(long n) { } § }", "", "public B(int n) { }"),
    "a primary constructor's parameter": ("object F() => new A(1);", "class A(B b);|class B { § }", "", "public static implicit operator B(int n) => null;"),
    "an aliased constructor": ("object F() => new X(1);", "global using X = A;|class A { public A(long n) { } § }", "", "public A(int n) { }"),
    "an aliased namespace": ("object F() => new X.A();", "global using X = N;|namespace N { class B { } § }", "", "class A { }"),
    "a global alias": ("object F() => new X();", "global using X = §;|class A { } class B { }", "A", "B"),
    "a type that a signature imports": ("int F() => A.B().N;", "using X.Y; class A { public static B B() => null; }|namespace X.Y { class B { public int N § } }", ";", "=> 1;"),
    "an imported extension's class": ("int F(string s) => s.M();", "global using X;|namespace X { § partial class E { } }|namespace X { partial class E { public static int M(this string s) => 1; } }", "", "static"),
    "a global import": ("object F() => new A();", "§|namespace N { class A { } }", "", "global using N;"),
    "a static import": ("int F() => M();", "global using static A;|class A { § }", "", "public static int M() => 1;"),
    "another file's library import": ("void F() => A.B().Clear();", "§ class A { public static StringBuilder B() => null; }", "", "using System.Text;"),
    "another file's own import": ("int F() => A.B().N;", "using §; class A { public static B B() => null; }|namespace X { class B { public int N; } } namespace Y { class B { public int N; } }", "X", "Y"),
    "a collection's Add": ("A F() => [1];", f"class A : {BAG} {{ {ENUMERATES} public void Add(object o) {{ }} § }}", "", "public void Add(object o, int n = 0) { } public void Add(string s) { } A(int n) { }"),
    "a params collection": ("void F() => B.M(1);", f"class B {{ public static void M(params A a) {{ }} }}|class A : {BAG} {{ {ENUMERATES} § }}", "", "public void Add(object o) { }"),
    "a collection's builder": ("A F() => [1];", f'[{COMPILER}.CollectionBuilder(typeof(B), "Make")] class A : {BAG} {{ {ENUMERATES} }}|class B {{ § }}', "", "public static A Make(System.ReadOnlySpan<object> s) => null;"),
    "an enumerator's Dispose": ("void F(A a) { foreach (var x in a) { } }", "class A { public E GetEnumerator() => default; }|ref struct E { public int Current => 0; public bool MoveNext() => true; § }", "", "public void Dispose() { }"),
    "an awaiter": ("async void F(A a) => await a;", "class A { public W GetAwaiter() => null; }|class W { § }", "", "public void GetResult() { }"),
    "an asynchronous disposal": ("async void F(A a) { await using (a) { } }", "class A { § }", "", "public System.Threading.Tasks.ValueTask DisposeAsync() => default;"),
    "a deconstruction": ("void F(A a) { var (x, y) = a; }", "class A { § }", "", "public void Deconstruct(out int x, out int y) => x = y = 0;"),
    "a slice": ("object F(A a) => a[1..];", "class A { public int Length => 1; § }", "", "public A Slice(int s, int n) => this;"),
    "a query": ("object F(A a) => from x in a select x + 1;", "class A { § }", "", "public A Select(System.Func<int, int> f) => this;"),
    "a property pattern": ("bool F(A a) => a is { N: 1 };", "class A { public int N § }", ";", "=> 1;"),
    "a handler": ('void F() => A.M($"{1}");', f"class A {{ public static void M(H h) {{ }} }}|[{COMPILER}.InterpolatedStringHandler] class H {{ public H(int a, int b §) {{ }} public void AppendFormatted(int n) {{ }} }}", "", ", out bool on"),
    "a struct's field": ("void F(A a) => a.Next = a.S;", "class A { public S S, Next; }|struct S { T t; }|struct T { § }", "int n;", "object o;"),
    "an overlapping field": ("object F(A a) => a.X;", f"class A {{ [{INTEROP}.FieldOffset(0)] public object X; § }}", "", f"[{INTEROP}.FieldOffset(0)] public object Y;"),
    "a chain of constants": ("bool F(string s) => s.Equals(s, A.C);", "class A { public const System.StringComparison C = B.D; }|class B { public const System.StringComparison D = System.StringComparison.§; }", "Ordinal", "CurrentCulture"),
    "a ref helper's body": ("string t; string F() => A.Lazily(ref t);", 'class A { public static string Lazily(ref string s) => s § ""; }', "??=", "+="),
    "a part's modifier": ("void F(A a) => a.M();", "partial class A { public virtual void M() { } }|§ partial class A { }", "", "sealed"),
    "a serialised getter": (JSON, "sealed class Root { public Leaf Leaf { get; set; } }|sealed class Leaf { § }", "", f"public int N {{ get {{ {IO} return 1; }} }}"),
    "a base's virtual method": ("class Inner : B { }", "class B : A { }|class A { § }", "", "public virtual void M() { }"),
    "an interface's implementation": ("class Inner : A, I { }", "interface I { void M(); }|class A { § }", "", "public void M() { }"),
    "an interface behind a missing base": ("class Inner : Gone { void I.M() { } }", "interface I { void M(); § }", "", "void N() { }"),
    "a delegate's signature": ("void F() => A.M(x => x.N++);", "class A { public static void M(D d) { } }|delegate void D(§ x);|class X { public int N; } class Y { public int N; }", "X", "Y"),
    "a partial method": ("void F() => M(); partial void M();", "partial class User { § }", "", "partial void M() { }"),
    "another part's culture": ("string F() => 1.5.ToString(C);", "using System.Globalization; partial class User { static readonly CultureInfo C = §; }", "CultureInfo.InvariantCulture", "null"),
    "another part's initialiser": ("public User() { }", "partial class User { static int s; int n = §; }", "1", "s++"),
    "a namesake in an earlier file": ("int F() => 1;", "§", "", "struct User { }"),
}  # fmt: skip

UNRELATED = {
    "another method": ("int F() => A.M();", "class A { public static int M() => 1; § }", "", "public static int N() => 1;"),
    "a namesake in another type": ("int F() => A.M();", "class A { public static int M() => 1; }|class B { § }", "", "int M() => 1;"),
    "another type": ("int F() => A.M();", "class A { public static int M() => 1; } §", "", "class B { }"),
    "a constructor that is not called": ("int F(A a) => a.N;", "class A { public int N; A(long n) { } § }", "", "A(int n) { }"),
    "a library import": ("int F(A a) => a.N;", "§ class A { public int N; }", "", "using System.Linq;"),
    "an import of scanned code": ("int F(A a) => a.N;", "§ class A { public int N; }|namespace X { class B { } }", "", "using X;"),
    "a further part": ("int F(A a) => a.N;", "public partial class A { public int N; }|§", "", "partial class A { int m; }"),
    "a global alias": ("int F() => 1;", "§", "", "global using Lock = object;"),
    "a half-typed body": ("int F() => A.M();", "class A { public static int M() { return 1 § } }", ";", "+ ;"),
    "another part": ("int F() => 1;", "partial class User { § }", "", "int G() => 2;"),
}  # fmt: skip


class Builder:
    """Makes the pieces of a folder, again and again."""

    def __init__(self, root):
        self.root, self.parser = root, Parser()
        self.pieces = Pieces(self.parser.shelf)

    def codebase(self):
        workspace, options = prepare(self.root, Settings(cache=False, jobs=1))
        inputs, self.run = read_inputs(workspace), Run(options, NO_CACHE)
        plan = Plan(inputs, self.run)
        return Codebase(plan, self.parser.parse(plan.readings, inputs, self.run))

    def bindings(self):
        self.pieces.of(self.codebase(), self.run)
        (bindings,) = self.pieces.bindings.values()
        return dict(bindings)


def states(root, user, others, *fillings):
    """The bindings that reuse gives, and fresh ones, for each filling in turn."""
    is_partial = "partial class User" in others
    (root / "User.cs").write_text("partial " * is_partial + USER.format(user))
    builder = Builder(root)
    for filling in fillings:
        for number, text in enumerate(others.replace("§", filling).split("|")):
            (root / f"Other{number}.cs").write_text(text)
        yield builder.bindings(), Builder(root).bindings()


def codes(bindings):
    return {name: binding.piece for name, binding in bindings.items()}


@pytest.mark.parametrize("name", EDITS)
def test_what_depends_on_an_edit_is_bound_again(tmp_path, name):
    user, others, before, after = EDITS[name]
    found = list(states(tmp_path, user, others, before, after, before))
    assert [codes(reused) for reused, _ in found] == [codes(fresh) for _, fresh in found]
    watched = "Other0.cs/" if "initialiser" in name else "User.cs"
    assert codes(found[0][1])[watched] != codes(found[1][1])[watched]


@pytest.mark.parametrize("name", UNRELATED)
def test_what_does_not_is_left_alone(tmp_path, name):
    (before, _), (after, fresh) = states(tmp_path, *UNRELATED[name])
    assert codes(after) == codes(fresh)
    assert after["User.cs"].origin == before["User.cs"].origin


def test_a_namespace_that_goes_is_missed_by_an_import_that_came_after_the_binding(tmp_path):
    files = "§0 class A { public static Lost L; }|§1"
    states_ = (("", "namespace X { }"), ("using X;", "namespace X { }"), ("using X;", ""))
    fillings = (files.replace("§0", using).replace("§1", space) for using, space in states_)
    found = list(states(tmp_path, "void F() => A.L.M();", "§", *fillings))
    assert [codes(reused) for reused, _ in found] == [codes(fresh) for _, fresh in found]
    assert codes(found[1][1])["User.cs"] != codes(found[2][1])["User.cs"]


def test_a_project_that_only_one_framework_references_bears_only_on_its_users(tmp_path):
    project = '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFrameworks>net8.0;net6.0</TargetFrameworks></PropertyGroup><ItemGroup>{}</ItemGroup></Project>'
    reference = '<ProjectReference Include="../{0}/{0}.csproj" {1} />'
    newer = """Condition="'$(TargetFramework)' == 'net8.0'" """
    files = {
        "App/App.csproj": project.format(reference.format("A", "") + reference.format("B", newer)),
        "App/Typed.cs": "class Typed { int F() => B.M(); }",
        "App/Extended.cs": "class Extended { int F(string s) => s.N(); }",
        "App/Other.cs": "class Other { int F() => A.M(); }",
        "A/A.csproj": project.format(""),
        "A/A.cs": "public class A { public static int M() => 1; }",
        "B/B.csproj": project.format(""),
        "B/B.cs": "public static class B { public static int M() => 1; public static int N(this string s) => 1; }",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    builder = Builder(tmp_path)
    builder.pieces.of(builder.codebase(), builder.run)
    new, old = (
        own for build, own in builder.pieces.bindings.items() if build.project.name == "App"
    )
    assert [name for name in new if new[name].piece != old[name].piece] == [
        "App/Extended.cs",
        "App/Typed.cs",
    ]
    assert new["App/Other.cs"].origin == old["App/Other.cs"].origin


def test_the_shares_of_a_partial_type_add_up_to_the_whole(tmp_path):
    parts = (
        "partial record R(int N) { static int s = 1; partial void M(); public partial int P { get; } event System.Action E; partial class In { int F() => 1; } }",
        "partial record R { R() : this(2) { } partial void M() { s++; } public partial int P => field; int A { get; set; } = s; public override int GetHashCode() => 1; class Own { } }",
        "partial record R { ~R() { } public static R operator -(R r) => r; partial class In { In() { } } } class Other { int G() => 1; }",
    )
    for number, text in enumerate(parts):
        (tmp_path / f"{number}.cs").write_text(text)
    builder = Builder(tmp_path)
    codebase = builder.codebase()
    ((build, found),) = builder.pieces.of(codebase, builder.run).items()
    types = dict.fromkeys(codebase.compilation(build).source_types, Share.WHOLE)
    whole, _ = compile_(types, "", is_test=False, with_calls=False)
    assert len(found) == 4
    for field in ("procedures", "types", "listings"):
        shares = [item for piece in found for item in getattr(piece.unpack(), field)]
        assert sorted(map(msgpack.encode, shares)) == sorted(
            map(msgpack.encode, getattr(whole, field))
        )


_READS_A_PART = {"_holds_references", "inline_array_element", "_implements_explicitly"}
"""These go through all of a type's members for its storage or its `Dispose`, which have words."""
_MAKES_NO_DIFFERENCE = {"_reach", "_by_parameter", "subclass_slots"}
"""Those that only narrow a search, or whose result is the same for any scanned type."""


def unforeseen_lookups(root, one_in=1):
    """Watches each portion being bound with new symbols, so that no answer is remembered."""
    first = Builder(root).codebase()
    build = first.builds[-1]
    number, asked = len(first.builds) - 1, set()
    members, every = SourceType.members, SourceType.all_members

    def note(definition, name):
        callers, frame = set(), sys._getframe()
        while frame := frame.f_back:
            callers.add(frame.f_code.co_name)
        is_excused = name is None and callers & _READS_A_PART
        if not (is_excused or callers & _MAKES_NO_DIFFERENCE):
            path = ".".join(word_for(one.name) for one in reversed(definition.enclosing_types))
            asked.add((path, name))

    def all_members(definition):
        note(definition, None)
        known = vars(definition)
        return known.get("all_members") or every.__get__(definition)

    def named(definition, name):
        note(definition, name)
        return members(definition, name)

    watched = property(all_members, lambda self, value: vars(self).update(all_members=value))
    for portion in islice(pieces.portions_of(first, build), 0, None, one_in):
        forget()
        asked.clear()
        with patch.multiple(SourceType, members=named, all_members=watched):
            order = pieces.order_for(first, number, portion)
            ((_, consulted),) = pieces.compile_batch(Codebase(first.plan, first.parsed), [order])
        (encoded,) = pieces.search_batch(first, [pieces.Inquiry(number, portion, consulted)])
        dependencies = msgpack.decode(encoded, type=Dependencies)
        for path, name in asked:
            special = {None: "<any>", ".ctor": UNSPELLED, ".cctor": UNSPELLED, "this[]": UNSPELLED}
            if not dependencies.meet({path: {special.get(name) or member_word(name)}}):
                yield portion, path, name


@pytest.mark.parametrize("case", ["binding", "cache_helpers", "sequences", "values"])
def test_the_binder_looks_up_nothing_that_its_dependencies_leave_out(tmp_path, case):
    for name, text in scatter_types((CASES / f"{case}.cs").read_text(encoding="utf-8")).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert run_deep(lambda: list(unforeseen_lookups(tmp_path))) == []


if __name__ == "__main__":
    lookups = unforeseen_lookups(Path(sys.argv[1]), *map(int, sys.argv[2:]))
    run_deep(lambda: [print(*lookup) for lookup in lookups])
