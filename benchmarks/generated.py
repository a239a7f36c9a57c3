"""Code of awkward shapes, at any size. In each, the verdict of `Probe` rests on the whole shape."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

from purity._csharp.syntax.limits import LONGEST_FILE

SMALLEST: Final = 3

Files: TypeAlias = Mapping[str, str | Path]
"""By name, the text of each file or the target of each link."""


class Shape(NamedTuple):
    generate: Callable[[int], str | Files]
    size: int
    verdict: str = "impure"


def write(shape: Shape, size: int, folder: Path) -> None:
    generated = shape.generate(size)
    for name, content in ({"a.cs": generated} if isinstance(generated, str) else generated).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            (folder / name).symlink_to(content, target_is_directory=True)
        else:
            (folder / name).write_text(content, encoding="utf-8")


def _each(count: int, template: str, separator: str = "\n") -> str:
    """Repeats the template, with `#` for a number and `@` for the next."""
    copies = (template.replace("#", str(n)).replace("@", str(n + 1)) for n in range(count))
    return separator.join(copies)


def _class(members: str, others: str = "") -> str:
    return (
        "using System; using System.Collections.Generic; using System.Linq;\n"
        f"class A {{\nstatic int count;\n{members}\n}}\n{others}\n"
    )


def _method(statements: str, others: str = "") -> str:
    return _class(f"static void Probe(int[] a, int x) {{\n{statements}\n}}", others)


# One large member


def _sum(n: int) -> str:
    return _class(f"static int Probe(int x) => count++ + {_each(n, 'x * #', ' + ')};")


def _array(n: int) -> str:
    cells = ",".join(f"{cell * 7919 % 256:#04x}" for cell in range(n // 5))
    return _class(f"static int[] Probe() => new int[] {{ {cells}, count++ }};")


def _dictionary(n: int) -> str:
    entries = _each(n, '{ "k#", new[] { # + x } },')
    return _method(
        f'var d = new Dictionary<string, int[]> {{ {entries} {{ "", new[] {{ count++ }} }} }};'
    )


def _fluent_calls(n: int) -> str:
    fluent = "class F { public int[] Held; public F And(int x) => this; }"
    return _method(f"new F {{ Held = a }}{_each(n, '.And(#)')}.Held[0] = 1;", fluent)


def _locals(n: int) -> str:
    steps = _each(n, "var v@ = v#; if (x > #) { var w = v#; v@ = w; }")
    return _method(f"var v0 = a; {steps} v{n}[0] = 1;")


def _else_ifs(n: int) -> str:
    return _method(f"int[] b; {_each(n, 'if (x == #) { b = null; } else')} b = a; b[0] = 1;")


def _nested_blocks(n: int) -> str:
    blocks = _each(n, "if (x > #) { var v@ = v#;")
    return _method(f"var v0 = a; {blocks} v{n}[0] = 1; {'}' * n}")


def _switch(n: int) -> str:
    sections = _each(n, "case #: var v# = new int[#]; b = v#; break;")
    return _method(f"int[] b; switch (x) {{ {sections} default: b = a; break; }} b[0] = 1;")


def _conditionals(n: int) -> str:
    return _method(f"int[] b = {_each(n, 'x == # ? null :')} x < 0 ? new[] {{ count++ }} : a;")


def _lambdas(n: int) -> str:
    return _method(f"Action f = () => a[0]++; {_each(n, 'Action f# = () => x += #;')} f();")


def _cache_lookalike(n: int) -> str:
    steps = _each(n, "var v# = x; if (x > #) v# = 0;")
    return _class(f"static int Probe(int x) {{ {steps} count = x; return count; }}")


def _filled_trie(n: int) -> str:
    """Each call makes objects that every later call can reach."""
    trie = """class Trie : System.Collections.IEnumerable {
        class Node { public char Letter; public Node Child, Sibling; public int[] Match; }
        Node root = new(); Dictionary<char, Node> wide;
        public void Add(string key, int[] value) {
            var node = root;
            foreach (var letter in key) {
                var next = node.Child;
                while (next != null && next.Letter != letter) next = next.Sibling;
                if (next == null) node.Child = next = new Node { Sibling = node.Child };
                if (letter > 127) (wide ??= new()).Add(letter, next);
                node = next;
            }
            node.Match = value;
        }
        public System.Collections.IEnumerator GetEnumerator() => wide.GetEnumerator(); }"""
    entries = _each(n, '{ "k#", new[] { # + 1 } },')
    return _class(f"static Trie Probe() => new() {{ {entries} }};", trie)


def _model_builder(n: int) -> str:
    model = """class Column { public Table Owner; public int Width;
            public Column Wide(int width) { Width = width; return this; } }
        class Table { public Model Model; List<Column> columns = new();
            public Column Add() { var c = new Column { Owner = this }; columns.Add(c); return c; }
            public void Owns(string name, Action<Table> fill) => Model.Add(name, fill); }
        class Model { Dictionary<string, Table> tables = new();
            public void Add(string name, Action<Table> fill) {
                if (!tables.TryGetValue(name, out var t)) tables[name] = t = new() { Model = this };
                fill(t); } }"""
    columns = "t.Add().Wide(#);" * 10
    tables = _each(n, f'm.Add("T#", t => {{ {columns} t.Owns("O#", o => o.Add().Wide(1)); }});')
    return _class(f"static void Probe(Model m) {{ {tables} }}", model)


def _parser_actions(n: int) -> str:
    action = "case #: top = new Tree { Left = stack.Pop(), Right = stack.Peek() };"
    cases = _each(n, f"{action} stack.Push(top); break;")
    members = f"Stack<Tree> stack; Tree top; void Probe(int x) {{ switch (x) {{ {cases} }} }}"
    return _class(members, "class Tree { public Tree Left, Right; }")


def _typed_actions(n: int) -> str:
    """Merging the objects of each type is not enough, since each has its own."""
    cases = _each(n, "case #: stack.Push(new C# { Left = stack.Pop() }); stack.Peek().N++; break;")
    members = f"Stack<Tree> stack; void Probe(int x) {{ switch (x) {{ {cases} }} }}"
    types = _each(n, "class C# : Tree { }")
    return _class(members, f"class Tree {{ public Tree Left; public int N; }} {types}")


def _nested_lambdas(n: int) -> str:
    calls = _each(n, "a.Max(v# =>", " ")
    return _method(f"var most = {calls} count++{')' * n};")


def _rival_lambdas(n: int) -> str:
    """Each overload gives the lambda another parameter type, so the trials multiply."""
    overloads = (f"static T F<T>(Func<{each}, T> f) => f(default);" for each in ("int", "string"))
    calls = _each(n, "F(v# => v#.Length +", " ")
    return _class(f"{' '.join(overloads)} static int Probe() => {calls} 0{')' * n};")


def _doubled_types(n: int) -> str:
    """Written out, the last variable's type has 2^n parts."""
    steps = _each(n, "var v@ = (v#, v#);")
    return _method(f"var v0 = x; {steps} v{n}.ToString();")


# Many members


def _call_chain(n: int) -> str:
    links = _each(n, "static void M#(int[] a) => M@(a);")
    return _class(
        f"static void Probe(int[] a) => M0(a); {links} static void M{n}(int[] a) => a[0]++;"
    )


def _recursion(n: int) -> str:
    links = _each(n, "static void M#(int[] a) => M@(a);")
    last = f"static void M{n}(int[] a) {{ a[0]++; M0(a); }}"
    return _class(f"static void Probe(int[] a) => M0(a); {links} {last}")


def _implementations(n: int) -> str:
    harmless = _each(n, "class C# : I { public int Get(I other) => other.Get(this) + #; }")
    last = "class Last : I { int n; public int Get(I other) => n++; }"
    others = f"interface I {{ int Get(I other); }} {harmless} {last}"
    return _class("static int Probe(I i) => i.Get(i);", others)


def _visitors(n: int) -> str:
    node = """class N# : Node { public Node L#, R#; public N#(Node l, Node r) { L# = l; R# = r; }
        public override T Accept<T>(IVisitor<T> v) => v.Visit(this); }"""
    rewrite = """public virtual Node Visit(N# n) {
        Node l = n.L#.Accept(this), r = n.R#.Accept(this);
        return l == n.L# && r == n.R# ? n : new N#(l, r); }"""
    count = "public int Visit(N# n) => seen++ + n.L#.Accept(this) + n.R#.Accept(this);"
    types = f"""abstract class Node {{ public abstract T Accept<T>(IVisitor<T> v); }}
        interface IVisitor<T> {{ {_each(n, "T Visit(N# n);")} }} {_each(n, node)}
        class Rewriter : IVisitor<Node> {{ {_each(n, rewrite)} }}
        class Counter : IVisitor<int> {{ int seen; {_each(n, count)} }}"""
    return _class("static int Probe(Node n, Counter c) => n.Accept(c);", types)


def _registry(n: int) -> str:
    """Each service asks the registry for another, so all are one recursion."""
    entries = _each(n, "makers[#] = r => new S#(r);")
    registry = f"""class Registry {{ static Dictionary<int, Func<Registry, object>> makers = new();
        static Registry() {{ {entries} makers[-1] = r => Console.Read(); }}
        public object Get(int key) => makers[key](this); }}"""
    services = _each(n, "class S# { object o; public S#(Registry r) { o = r.Get(@); } }")
    return _class("static object Probe(Registry r) => r.Get(0);", f"{registry} {services}")


def _overloads(n: int) -> str:
    overloads = _each(n, "static int F(C# c) => #; static int G#(C# c) => F(c);")
    last = f"static int F(C{n} c) => count++; static int Probe(C{n} c) => F(c);"
    return _class(f"{overloads} {last}", _each(n + 1, "class C# { }"))


def _extension_overloads(n: int) -> str:
    """No call matches an overload exactly."""
    types = _each(n + 1, "class B# { } class D# : B# { }")
    overloads = _each(n, "public static int F(this B# b, long k = 0) => #;")
    last = f"static int count; public static int F(this B{n} b, long k = 0) => count++;"
    calls = _each(n, "static int G#(D# d) => d.F(1);")
    extensions = f"static class E {{ {overloads} {last} }}"
    return _class(f"{calls} static int Probe(D{n} d) => d.F(1);", f"{types} {extensions}")


def _ambiguous_overloads(n: int) -> str:
    overloads = _each(n, "static int F(C# c) => #;")
    probe = "static int F(string s) => count++; static int Probe() => F(Missing.Value);"
    return _class(f"{overloads} {probe}", _each(n, "class C# { }"))


def _constants(n: int) -> str:
    overloads = "static int F(byte b) => count++; static int F(long l) => 0;"
    constants = f"{_each(n, 'const int K# = K@;')} const int K{n} = 1;"
    return _class(f"{constants} {overloads} static int Probe() => F(K0);")


def _inheritance(n: int) -> str:
    chain = _each(n, "class C@ : C# { public override int Get() => base.Get(); }")
    root = "class C0 { int n; public virtual int Get() => n++; }"
    return _class(f"static int Probe(C{n} c) => c.Get();", f"{root} {chain}")


def _broken_file(n: int) -> str:
    return _call_chain(n).replace("static int count;", "static void Broken() { count = ; }")


def _long_file(n: int) -> str:
    """It is past the limit at any size, and at the full one needs no padding to be so."""
    methods = _each(n, f"static void M#(int[] a) {{ {'a[0] += 1; ' * 90}}}")
    return _class(f"static void Probe(int[] a) => M0(a); {methods}").ljust(LONGEST_FILE + 1)


# Cycles


def _cyclic_inheritance(n: int) -> str:
    cycle = f"{_each(n, 'class C# : C@ { }')} class C{n} : C0 {{ public int Get() => 0; }}"
    return _class("static int Probe(C0 c) => c.Get();", cycle)


def _cyclic_projects(n: int) -> Files:
    files = {}
    for number in range(n):
        following = (number + 1) % n
        files[f"P{number}/P{number}.csproj"] = (
            '<Project Sdk="Microsoft.NET.Sdk">'
            "<PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>"
            f'<ItemGroup><ProjectReference Include="../P{following}/P{following}.csproj" />'
            "</ItemGroup></Project>"
        )
        files[f"P{number}/C.cs"] = f"public class C{number} {{ public int Get() => {number}; }}"
    files["P0/A.cs"] = _class("static int Probe(C1 c) => count += c.Get();")
    return files


def _cyclic_links(n: int) -> Files:
    files: dict[str, str | Path] = {"a.cs": _class("static int Probe(C1 c) => count += c.Get();")}
    for number in range(n):
        files[f"d{number}/C.cs"] = f"class C{number} {{ public int Get() => {number}; }}"
        files[f"d{number}/next"] = Path(f"../d{(number + 1) % n}")
        files[f"d{number}/up"] = Path("..")
    return files


SHAPES: Final = {
    "sum": Shape(_sum, 10_000),
    "array-bytes": Shape(_array, 5_000_000),
    "dictionary": Shape(_dictionary, 10_000),
    "fluent-calls": Shape(_fluent_calls, 5_000),
    "locals": Shape(_locals, 5_000),
    "else-ifs": Shape(_else_ifs, 5_000),
    "nested-blocks": Shape(_nested_blocks, 1_000),
    "switch": Shape(_switch, 5_000),
    "conditionals": Shape(_conditionals, 5_000),
    "lambdas": Shape(_lambdas, 5_000),
    "cache-lookalike": Shape(_cache_lookalike, 5_000),
    "filled-trie": Shape(_filled_trie, 20_000, "pure"),
    "model-builder": Shape(_model_builder, 1_000),
    "parser-actions": Shape(_parser_actions, 3_000),
    "typed-actions": Shape(_typed_actions, 3_000),
    "nested-lambdas": Shape(_nested_lambdas, 100),
    "rival-lambdas": Shape(_rival_lambdas, 100, "unknown"),
    "doubled-types": Shape(_doubled_types, 100, "unknown"),
    "call-chain": Shape(_call_chain, 10_000),
    "recursion": Shape(_recursion, 5_000),
    "implementations": Shape(_implementations, 2_000),
    "visitors": Shape(_visitors, 300),
    "registry": Shape(_registry, 3_000),
    "overloads": Shape(_overloads, 1_000),
    "extension-overloads": Shape(_extension_overloads, 3_000),
    "ambiguous-overloads": Shape(_ambiguous_overloads, 1_000, "unknown"),
    "constants": Shape(_constants, 10_000),
    "inheritance": Shape(_inheritance, 200),
    "broken-file": Shape(_broken_file, 10_000),
    "long-file": Shape(_long_file, 20_000, "unknown"),
    "cyclic-inheritance": Shape(_cyclic_inheritance, 2_000, "unknown"),
    "cyclic-projects": Shape(_cyclic_projects, 200),
    "cyclic-links": Shape(_cyclic_links, 1_000),
}
