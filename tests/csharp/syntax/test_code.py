"""How expressions, patterns and statements are read, above all where the grammar errs."""

import pytest
from msgspec.structs import fields, replace

from purity._csharp.syntax import tree
from purity._csharp.syntax.parser import parse


def show(value):
    """Writes a tree compactly: no lines, no trailing defaults, operators in parentheses."""
    match value:
        case tree.Name(_, identifier, qualifier, arguments):
            prefix = f"{show(qualifier)}." if qualifier else ""
            return prefix + identifier + (f"<{show(arguments)[1:-1]}>" if arguments else "")
        case (
            tree.Literal(value=inner)
            | tree.PredefinedType(keyword=inner)
            | tree.Argument(value=inner, name=None, modifier=None)
            | tree.Subpattern(path=(), pattern=inner)
            | tree.ConstantPattern(value=inner)
            | tree.ExpressionStatement(expression=inner)
        ):
            return show(inner)
        case (
            tree.Binary(_, operator, left, right)
            | tree.Assignment(_, operator, left, right)
            | tree.BinaryPattern(_, operator, left, right)
        ):
            return f"({show(left)} {operator} {show(right)})"
        case tree.Unary(_, operator, operand, is_postfix):
            return f"({show(operand)}{operator})" if is_postfix else f"({operator}{show(operand)})"
        case tree.Node():
            parts = [(getattr(value, each.name), each.default) for each in fields(value)[1:]]
            while parts and parts[-1][0] == parts[-1][1]:
                parts.pop()
            name = type(value).__name__.removesuffix("Pattern").removesuffix("Expression")
            return name + (f"({', '.join(show(part) for part, _ in parts)})" if parts else "")
        case tuple():
            return f"[{', '.join(map(show, value))}]"
    return str(value)


def read(body):
    unit = parse(f"class C {{ void M() {body} }}", frozenset())
    assert unit.problems == ()
    return tree.decode(unit.members[0].members[0].body)


def cases(table):
    """Each line is a snippet, then `-->`, then its tree. Indented lines continue it."""
    lines = table.replace("\n        ", " ").strip().splitlines()
    rows = [[side.strip() for side in line.split(" --> ")] for line in lines]
    return pytest.mark.parametrize(("code", "expected"), rows, ids=[row[0] for row in rows])


@cases(r"""
    a + b * c - d --> ((a + (b * c)) - d)
    a ?? b ?? throw e --> (a ?? (b ?? Throw(e)))
    a = b += c --> (a = (b += c))
    a ? b : c ? d : e --> Conditional(a, b, Conditional(c, d, e))
    a == b as C ?? d --> ((a == As(b, C)) ?? d)
    -a..^b --> Range((-a), (^b))
    a[..] --> ElementAccess(a, [Range(None, None)])
    a * b switch { _ => 1 } --> (a * Switch(b, [SwitchArm(Discard, None, 1)]))
    -a with { B = 1 } --> With((-a), [MemberInitializer(B, 1)])
    await a.b + 1 --> (Await(a.b) + 1)
    !a!.b --> (!a.b)
    F(a < b, c > d) --> Invocation(F, [(a < b), (c > d)])
    F(G<A, B>(1)) --> Invocation(F, [Invocation(G<A, B>, [1])])
    a + G<A>(b) --> (a + Invocation(G<A>, [b]))
    a < b >> 1 --> (a < (b >> 1))
    x is T ? a : b --> Conditional(Is(x, T), a, b)
    x is T ? [a] : b --> Conditional(Is(x, T), Collection([a]), b)
    c ? ref a : ref b --> Conditional(c, Ref(a), Ref(b))
    (a) - b * c --> (a - (b * c))
    x * (a.b) - c --> ((x * a.b) - c)
    (a) * b --> (a * b)
    (a) & b --> (a & b)
    (a) ^ b --> (a ^ b)
    (xs)[0].y --> ElementAccess(xs, [0]).y
    (xs[0]) - 1 --> (ElementAccess(xs, [0]) - 1)
    (xs[0])[1] --> ElementAccess(ElementAccess(xs, [0]), [1])
    (fs[0])(1) --> Invocation(ElementAccess(fs, [0]), [1])
    (fs[0])(a) + 1 --> (Invocation(ElementAccess(fs, [0]), [a]) + 1)
    (a) is -1 --> Is(a, (-1))
    (a) && b --> (a && b)
    (T)where --> Cast(T, where)
    from a in (b) where (c) select d --> Query([FromClause(None, a, b), WhereClause(c),
        SelectClause(d)])
    *--p = async() --> ((*(--p)) = Invocation(async))
    (int)-a --> Cast(int, (-a))
    (T)(a) + b --> (Cast(T, a) + b)
    (T)(a, b) --> Cast(T, Tuple([a, b]))
    (T)~a --> Cast(T, (~a))
    (List<T>)[a] --> Cast(List<T>, Collection([a]))
    a = *p++ --> (a = (*(p++)))
    *p++ = 3 --> ((*(p++)) = 3)
    *p-- += 3 --> ((*(p--)) += 3)
    p->x --> (*p).x
    a! = b --> (a = b)
    [.. xs ?? [], 1] --> Collection([Spread((xs ?? Collection([]))), 1])
    a?.b.c() --> ConditionalAccess(a, Invocation(Placeholder.b.c))
    (a?.b).c --> ConditionalAccess(a, Placeholder.b).c
    a?[0]?.b = c
        --> ConditionalAccess(a, ConditionalAccess(ElementAccess(Placeholder, [0]),
        (Placeholder.b = c)))
    global::A.@class.\u0062 --> Alias(global).A.class.b
    typeof(A<,>) --> TypeOf(A<OmittedType, OmittedType>)
    typeof(int[][,]) --> TypeOf(ArrayType(ArrayType(int, 2)))
    new int[1, 2][] --> NewArray(ArrayType(int), 2, [1, 2])
    stackalloc[] { 1 } --> NewArray(None, 1, [], Initializer([1]), True)
    new A(1) { B = { 2 } } --> New(A, [1], Initializer([MemberInitializer(B, Initializer([2]))]))
    new() { [1] = 2 } --> New(None, [], Initializer([IndexInitializer([1], 2)]))
    new[] { a = 1 } --> NewArray(None, 1, [], Initializer([(a = 1)]))
    new { a.b, C = 1, } --> NewAnonymous([a.b, Argument(1, C)])
    F(n: ref a) --> Invocation(F, [Argument(a, n, ref)])
    F(out var b) --> Invocation(F, [Argument(Declaration(var, b), None, out)])
    var (a, _) = b --> (Tuple([Declaration(var, a), Declaration(var, _)]) = b)
    static async x => x --> Lambda([Parameter(x)], x, [static, async])
    async () => x --> Lambda([], x, [async])
    (ref x, y) => x --> Lambda([Parameter(x, None, [ref]), Parameter(y)], x)
    int (int x = 1) => x --> Lambda([Parameter(x, int, [], 1)], x, [], int)
    delegate { } --> Lambda(None, Block([]))
    $"{{a}} {b,-1:x2} \" {"}"}" --> InterpolatedString([Interpolation(b, (-1), x2),
        Interpolation(})], [{a} ,  " , ])
    @$"\""{(a ? b : c)}" --> InterpolatedString([Interpolation(Conditional(a, b, c))], [\", ])
    from _ in a select 1 --> Query([FromClause(None, _, a), SelectClause(1)])
    from a in b group c by d into e select f
        --> Query([FromClause(None, e, Query([FromClause(None, a, b), GroupClause(c,
        d)])), SelectClause(f)])
    from a in b join T c in d on e equals f into g select h
        --> Query([FromClause(None, a, b), JoinClause(T, c, d, e, f, g), SelectClause(h)])
    from a in b orderby c descending, d select e
        --> Query([FromClause(None, a, b), OrderByClause([Ordering(c, True),
        Ordering(d)]), SelectClause(e)])
    F(async, await) ? with : async.x --> Conditional(Invocation(F, [async, await]), with, async.x)
""")
def test_expressions(code, expected):
    assert show(read(f"=> {code};")) == expected


def test_raw_interpolation_counts_braces():
    assert show(read('=> $$"""{a} {{{b:x}}} "" """;')) == (
        'InterpolatedString([Interpolation(b, None, x)], [{a} {, } "" ])'
    )


@cases("""
    A.B --> A.B
    int --> Type(int)
    List<T> --> Type(List<T>)
    T[] --> Type(ArrayType(T))
    T y --> Type(T, y)
    var _ --> Type(None)
    nameof(a) --> Invocation(nameof, [a])
    not A or B --> (Not(A) or B)
    not null and not "" --> (Not(None) and Not())
    A or B and C --> (A or (B and C))
    E.A or E.B --> (E.A or E.B)
    not E.A --> Not(E.A)
    not (A or B) --> Not((A or B))
    not (A) --> Not(A)
    not -1 --> Not((-1))
    not (1, 2) --> Not(Recursive(None, [1, 2]))
    not [] --> Not(List([]))
    not [1] --> Not(List([1]))
    not { } --> Not(Recursive(None, None))
    not { } y --> Not(Recursive(None, None, [], y))
    not T y --> Not(Type(T, y))
    not R(1) --> Not(Recursive(R, [1]))
    (A) or (B) --> (A or B)
    A or (B) --> (A or B)
    > 1 and <= A.B --> (Relational(>, 1) and Relational(<=, A.B))
    (int)A.B --> Cast(int, A.B)
    R(1) --> Recursive(R, [1])
    A.R(S(_), b: 2) --> Recursive(A.R, [Recursive(S, [Discard]), Subpattern([b], 2)])
    R(> 1) { } y --> Recursive(R, [Relational(>, 1)], [], y)
    var (a, (_, b)) --> Recursive(None, [Type(None, a), Recursive(None, [Type(None),
        Type(None, b)])])
    (1, int y) --> Recursive(None, [1, Type(int, y)])
    (A a, B b) --> Recursive(None, [Type(A, a), Type(B, b)])
    (T)B --> Cast(T, B)
    (int)B --> Cast(int, B)
    (T)A.B --> Cast(T, A.B)
    not (T)B --> Not(Cast(T, B))
    (not null, { }) --> Recursive(None, [Not(None), Recursive(None, None)])
    R(not < 1, not (1)) --> Recursive(R, [Not(Relational(<, 1)), Not(1)])
    (not A, B) --> Recursive(None, [Not(A), B])
    R(var a, not B) --> Recursive(R, [Type(None, a), Not(B)])
    { A.B: 1, } --> Recursive(None, None, [Subpattern([A, B], 1)])
    [1, ..] --> List([1, Slice])
    [_, .. var r] y --> List([Discard, Slice(Type(None, r))], y)
""")
def test_patterns_read_alike_everywhere(code, expected):
    assert show(read(f"=> x is {code} && p;")) == f"(Is(x, {expected}) && p)"
    for guard in ("g", "(g)", "!g"):
        arm = read(f"=> x switch {{ {code} when {guard} => 1 }};").arms[0]
        switch = read(f"{{ switch (x) {{ case {code} when {guard}: break; }} }}").statements[0]
        label = switch.sections[0].labels[0]
        assert show(arm.pattern) == show(label.pattern) == expected
        assert show(arm.guard) == show(label.guard) == show(read(f"=> {guard};"))
    assert show(read(f"=> x switch {{ {code} => 1 }};").arms[0].pattern) == expected


@cases("""
    a * b; --> LocalDeclaration(PointerType(a), [Declarator(b)])
    await x; --> Await(x)
    await using var a = b; --> LocalDeclaration(var, [Declarator(a, b)], [await, using])
    scoped ref int a = ref b; --> LocalDeclaration(RefType(int), [Declarator(a, Ref(b))])
    (int a, B) t; --> LocalDeclaration(TupleType([int, B], [a, None]), [Declarator(t)])
    if (async) ; else throw; --> If(async, Block([]), Throw(None))
    for (a++, b++; ; c++) ; --> For([(a++), (b++)], None, [(c++)], Block([]))
    await foreach (T a in b) ; --> ForEach(Declaration(T, a), b, Block([]), True)
    foreach (var (a, b) in c) ;
        --> ForEach(Tuple([Declaration(var, a), Declaration(var, b)]), c, Block([]))
    do continue; while (a); --> Do(Jump(continue), a)
    a: goto a; --> Labeled(a, Jump(goto))
    yield return this; --> Return(This, True)
    unchecked { yield break; } --> Block([Jump(yield break)], unchecked)
    using (a) lock (b) ; --> Using(a, Lock(b, Block([])))
    try { } catch (E e) when (a) { } --> Try(Block([]), [Catch(E, e, a, Block([]))])
    switch (a) { case 1: default: return; }
        --> Switch(a, [SwitchSection([CaseLabel(1), CaseLabel(None)], [Return])])
    static T F<T>() => a; --> LocalFunction(F, [TypeParameter(T)], [], T, a, [static])
""")
def test_statements(code, expected):
    assert show(read(f"{{ {code} }}").statements) == f"[{expected}]"


@pytest.mark.parametrize(
    ("code", "kind", "value"),
    [
        ("2147483647", "int", 2**31 - 1),
        ("0x8000_0000", "uint", 2**31),
        ("4294967296", "long", 2**32),
        ("0xFFFFFFFFFFFFFFFF", "ulong", 2**64 - 1),
        ("0b11u", "uint", 3),
        ("010Lu", "ulong", 10),
        ("0x1d", "int", 29),
        ("1e3", "double", 1000.0),
        (".5F", "float", 0.5),
        ("1_0m", "decimal", 10.0),
        ("'\"'", "char", 34),
        (r"'\''", "char", 39),
        (r"'\e'", "char", 27),
        (r"'\uD800'", "char", 0xD800),
        ("'\u00e9'", "char", 0xE9),
        (r'"a\x41\n\\" /* " */', "string", "aA\n\\"),
        (r'"\uD83D\uDE00 \uD800"', "string", "\U0001f600 \ufffd"),
        ('"// \U0001f600"u8', "utf8", "// \U0001f600"),
        ('@"a""\\\n"', "string", 'a"\\\n'),
        ('""', "string", ""),
        ('@""""', "string", '"'),
        ('"""a "b" c"""u8', "utf8", 'a "b" c'),
        ('""""\n  a\n\n   """\n  """"', "string", 'a\n\n """'),
        ("true", "bool", True),
        ("null", "null", None),
    ],
)
def test_literals(code, kind, value):
    assert replace(read(f"=> {code};"), span=1) == tree.Literal(1, kind, value)


def test_a_call_in_a_chain_has_its_own_line():
    calls = tree.walk(read("=> a\n.First()\n.Second();"))
    assert [call.line for call in calls if isinstance(call, tree.Invocation)] == [3, 2]


def test_walk_goes_in_source_order():
    nodes = tree.walk(read("{ if (a) b(c, d); }"))
    assert [node.identifier for node in nodes if isinstance(node, tree.Name)] == list("abcd")
