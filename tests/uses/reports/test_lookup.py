"""From what a user types to the method that they mean."""

import pytest

from purity import Basis, InputError, Level, Verdict
from purity._analysis.verdicts.records import Judgement
from purity._base.spans import Span
from purity._uses.reports.lookup import find_method
from purity._uses.reports.names import signature


def judgement(id, file, line, project="Shop"):
    return Judgement(
        id=id,
        project=project,
        file=file,
        span=Span(line, 9, line, 14),
        extent=Span(line - 1, 5, line + 3, 6),
        kind="method",
        verdict=Verdict.PURE,
        basis=Basis.STATIC,
        level=Level.PURE,
        effects=(),
        conditions=(),
        blockers=(),
        failure=None,
        calls=(),
    )


METHODS = [
    judgement("M:Shop.Cart.#ctor", "src/Cart.cs", 10),
    judgement("M:Shop.Cart.Add(Shop.Item)", "src/Cart.cs", 20),
    judgement("M:Shop.Cart.Add(Shop.Item,System.Int32)", "src/Cart.cs", 30),
    judgement("M:Shop.Cart.Total", "src/Cart.cs", 40),
    judgement("M:Shop.Cart.SubTotal", "src/Cart.cs", 42),
    judgement("M:Shop.Cart.get_Count", "src/Cart.cs", 50),
    judgement("M:Shop.Cart.System#IDisposable#Dispose", "src/Cart.cs", 60),
    judgement("M:Shop.Box`1.Map``1(System.Func{`0,``0})", "src/Box.cs", 10),
    judgement("M:Shop.Sum.op_Addition(Shop.Sum,Shop.Sum)", "src/Sum.cs", 10),
    judgement("M:Shop.Sum.op_UnaryNegation(Shop.Sum)", "src/Sum.cs", 20),
    judgement("M:Shop.Sum.op_LessThan(Shop.Sum,Shop.Sum)", "src/Sum.cs", 30),
    judgement("M:Shop.Sum.op_Explicit(Shop.Sum)~System.Int32", "src/Sum.cs", 40),
    judgement("M:Shop.Sum.get_Item(System.Nullable{System.Int32})", "src/Sum.cs", 50),
    judgement("M:Shop.Sum.Finalize", "src/Sum.cs", 60),
    judgement("M:Old.Cart.Empty", "old/Cart.cs", 10),
]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("M:Shop.Cart.Add(Shop.Item)", "Cart.Add(Item)"),
        ("Shop.Cart.Add(Shop.Item,System.Int32)", "Cart.Add(Item, int)"),
        ("Add(Item, int)", "Cart.Add(Item, int)"),
        ("Add(Item)", "Cart.Add(Item)"),
        ("Total", "Cart.Total()"),
        ("Total()", "Cart.Total()"),
        ("cart.total", "Cart.Total()"),
        ("subto", "Cart.SubTotal()"),
        ("Cart.Count", "Cart.get_Count()"),
        ("Cart.Cart", "Cart.#ctor()"),
        ("Cart.Dispose", "Cart.IDisposable.Dispose()"),
        ("Cart.IDisposable.Dispose", "Cart.IDisposable.Dispose()"),
        ("Box<T>.Map<U>", "Box.Map(Func<T, M>)"),
        ("Box`1.Map", "Box.Map(Func<T, M>)"),
        ("Sum.operator +", "Sum.op_Addition(Sum, Sum)"),
        ("operator-(Sum)", "Sum.op_UnaryNegation(Sum)"),
        ("operator <", "Sum.op_LessThan(Sum, Sum)"),
        ("explicit operator int", "Sum.op_Explicit(Sum) to int"),
        ("Sum.this[]", "Sum.get_Item(int?)"),
        ("Item(int?)", "Sum.get_Item(int?)"),
        ("~Sum", "Sum.Finalize()"),
        ("Cart.cs:22:9", "Cart.Add(Item)"),
        ("Cart.cs(22,9):", "Cart.Add(Item)"),
        ("Cart.cs:line 22", "Cart.Add(Item)"),
        ("src/Cart.cs:10", "Cart.#ctor()"),
        ("Cart.cs:22", "Cart.Add(Item)"),
        ("Cart.cs:42", "Cart.SubTotal()"),
        ("C:\\code\\old\\Cart.cs:10", "Cart.Empty()"),
        ("./src/box.cs:9", "Box.Map(Func<T, M>)"),
    ],
)
def test_finds(query, expected):
    assert [signature(each.id) for each in find_method(query, METHODS)] == [expected]


@pytest.mark.parametrize(
    ("query", "complaint", "listed"),
    [
        ("Add", "'Add' matches 2 methods", ["src/Cart.cs:20", "src/Cart.cs:30"]),
        ("Cart.cs:10", "matches 2 methods", ["src/Cart.cs:10", "old/Cart.cs:10"]),
        ("Totl", "no method matches 'Totl'; the nearest", ["src/Cart.cs:40"]),
        ("Add(string)", "no method matches", ["src/Cart.cs:20", "src/Cart.cs:30"]),
        ("Zebra", "no method matches 'Zebra'", []),
        ("Box.cs:99", "no method at Box.cs:99", ["src/Box.cs:10"]),
        ("art.cs:10", "no methods were found in a file called 'art.cs'", []),
    ],
)
def test_refuses(query, complaint, listed):
    with pytest.raises(InputError) as raised:
        find_method(query, METHODS)
    first, *rest = str(raised.value).splitlines()
    assert complaint in first
    assert [each.split()[-1] for each in rest] == listed


def test_a_file_shared_by_projects_gives_an_answer_for_each():
    shared = [judgement("M:A.F", "A.cs", 3, project) for project in ("Client", "Server")]
    assert find_method("F", shared) == shared


def test_a_long_list_of_candidates_is_cut():
    many = [judgement(f"M:T{n}.Run", "A.cs", n) for n in range(25)]
    with pytest.raises(InputError, match=r"and 5 more$"):
        find_method("Run", many)


@pytest.mark.parametrize(
    ("id", "expected"),
    [
        ("M:N.A.F(System.Int32[0:,0:],System.String@)", "A.F(int[,], string&)"),
        ("M:N.E.<G>$34505F56`1.get_IsEmpty", "E.get_IsEmpty()"),
        ("M:N.A.op_Implicit(N.A)~System.Int32", "A.op_Implicit(A) to int"),
        ("M:N.A`2.F(`1,System.Nullable{System.Char})", "A.F(T1, char?)"),
        ("M:N.A.F(System.Int32[0:,0:,0:])", "A.F(int[,,])"),
    ],
)
def test_signatures(id, expected):
    assert signature(id) == expected


OVERLOADS = {
    "System.IntPtr": ["nint", "IntPtr", "global::System.IntPtr", "nint n", "this nint @class"],
    "System.UIntPtr": ["nuint", "UIntPtr"],
    "System.Int32": ["int", "Int32", "System.Int32", "int n = F(1, 2)", "[Tag(1, 2)] int n"],
    "System.Int32@": ["ref int", "out int n", "in int", "scoped ref readonly int n", "Int32&"],
    "System.Int64@": ["long", "System.Int64@"],
    "System.Nullable{System.Int32}": ["int?", "Nullable<int>", "Nullable`1", "Nullable{Int32}"],
    "System.Object": ["object", "dynamic", "object?"],
    "System.String": ["string", "string? text = null", "String"],
    "System.String[]": ["string[]", "params string?[]? rest"],
    "System.Int32[0:,0:]": ["int[,]", "System.Int32[0:,0:]"],
    "System.Int32[0:,0:][]": ["int[][,]"],
    "System.Byte*": ["byte*", "byte *p"],
    "System.Void*": ["void*"],
    "System.ValueTuple{System.Int32,System.String}": [
        "(int, string)",
        "(int Count, string? Name) pair",
        "ValueTuple<int, string>",
    ],
    "System.Nullable{System.ValueTuple{System.Int32,System.Int32}}[]": ["(int x, int y)?[]"],
    f"System.ValueTuple{{{'System.Char,' * 7}System.ValueTuple{{System.Byte}}}}": [
        f"({'char, ' * 7}byte)"
    ],
    "System.Collections.Generic.List{System.IntPtr}": ["List<nint>", "Generic.List<IntPtr>?"],
    "System.Collections.Generic.List{``0}": ["List<T>", "List<TItem> items", "List<M>"],
    "Shop.Box{System.Int32}.Lid": ["Box<int>.Lid", "Lid", "Shop.Box<int>+Lid"],
    "Shop.Item": ["Item", "item", "Shop.Item?"],
    "ILogger": ["ILogger", "Serilog.ILogger"],
    "System.Char,": ["char, delegate* unmanaged[Cdecl]<int, void> f"],
}


@pytest.mark.parametrize(
    ("declared", "written"),
    [(declared, written) for declared, spellings in OVERLOADS.items() for written in spellings],
)
def test_a_parameter_is_found_however_it_is_spelt(declared, written):
    methods = [judgement(f"M:Wide.F({types})", "A.cs", 1) for types in OVERLOADS]
    assert [found.id for found in find_method(f"Wide.F({written})", methods)] == [
        f"M:Wide.F({declared})"
    ]


@pytest.mark.parametrize("written", ["long?", "ref string", "int[,,]", "(int, int)", "<", "}{,["])
def test_another_type_is_not_taken_for_it(written):
    methods = [judgement(f"M:Wide.F({types})", "A.cs", 1) for types in OVERLOADS]
    with pytest.raises(InputError, match="no method matches"):
        find_method(f"Wide.F({written})", methods)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("explicit operator nint", "op_Explicit(V)~System.IntPtr"),
        ("explicit operator int?(V v)", "op_Explicit(V)~System.Nullable{System.Int32}"),
        ("V.op_Explicit(V) to nint", "op_Explicit(V)~System.IntPtr"),
        ("V.this[nint i]", "get_Item(System.IntPtr)"),
        ("V.this[string]", "set_Item(System.String,System.Int32)"),
        ("operator checked +", "op_CheckedAddition(V,V)"),
        ("operator +=(V)", "op_AdditionAssignment(V)"),
    ],
)
def test_operators_and_indexers_are_found_as_they_are_declared(query, expected):
    members = [
        "op_Explicit(V)~System.IntPtr",
        "op_Explicit(V)~System.Nullable{System.Int32}",
        "get_Item(System.IntPtr)",
        "set_Item(System.String,System.Int32)",
        "op_CheckedAddition(V,V)",
        "op_AdditionAssignment(V)",
    ]
    methods = [judgement(f"M:V.{member}", "V.cs", 1) for member in members]
    assert [found.id for found in find_method(query, methods)] == [f"M:V.{expected}"]
