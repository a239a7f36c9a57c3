"""A random solution of two projects, and random edits to it.

Its methods call each other at random, across files and projects and in cycles, so that an edit
reaches far, and the order in which the solver meets them matters.
"""

# ruff: noqa: E501
from pathlib import Path

FILES, METHODS = 5, 4
STATEMENTS = (
    *["{call}(a, b);", "b = {call}(b, a.Next);", "{call}(new Node(), new Node());"] * 3,
    "a = new Node {{ Next = b }};",
    "a.Next.Next = b;",
    "a.Value = Shared.Limit;",
    "b = a.Step(b);",
    "b = new Leaf().Step(a);",
    "Shared.Apply(x => {call}(x, b), a);",
    "Shared.Hook = x => {call}(x, x);",
    "Shared.Hook = x => x;",
    "b = Shared.Hook(a);",
    "if (Shared.Limit > 3) Shared.Count++;",
    "_ = Shared.Count;",
    "_ = a.Text + Shared.Name;",
    "_ = a.Size;",
    "Gone.Use(a);",
    "\n#if OLD\nb.Value++;\n#endif\n",
    "\n#if MIDDLE\nb = a;\n#endif\n",
    "b = a.Twice();",
    "b = a + b;",
    "b = Shared.Pick(1, a);",
    "b = new Maker(a).Made;",
    "foreach (var n in a) b = n;",
    "using (var m = new Maker(b)) a = m.Made;",
    "b = Tools.Of(a);",
    "b = new Leaf().Inherited();",
    "Pair p = default; p.Fill(a);",
    "\n\n",
    "",
)
SHARED = """
public partial class Node {{
    public Node Next; public int Value; string text;
    public string Text => text ??= {text};
    int size; public int Size => size.Lazily();
    public virtual Node Step(Node b) {{ var a = this; {body} return b; }}
}}
public sealed partial class Leaf : Node {{ public override Node Step(Node b) => b; }}
#if MIDDLE
public class Middle : Node {{ public override Node Step(Node b) => Next = b; }}
#endif
public static partial class Shared {{
    public const int Limit = {limit};
    internal static int count; public static int Count {{ get => count; set => count = value; }}
    internal static System.Func<Node, Node> Hook = x => x;
    public static Node Apply(System.Func<Node, Node> f, Node a) => f(a);
    static string name; public static string Name => Lazily(ref name);
    static string Lazily(ref string slot) => {lazily};
}}
"""
HELPER = (
    "static class Slots {{ extension(ref int n) {{ internal int Lazily() {{ {} return n; }} }} }}"
)
DECLARATIONS = {
    "Lib/Twice.cs": (
        "static class Twices { public static Node Twice(this Node a) => a; }",
        "static class Twices { public static Node Twice(this object a) => Shared.Hook(null); }",
        "namespace Far { static class Twices { public static Node Twice(this Node a) => a; } }",
    ),
    "Lib/NodeMore.cs": (
        "public partial class Node { public static Node operator +(Node a, Node b) => a; }",
        "public partial class Node { public Node Twice() { Value++; return this; } }",
        "public partial class Node { public virtual Node Inherited() => Next = this; }",
        "public partial class Node { public Walk GetEnumerator() => new(this); }",
        "#if OLD\npublic partial class Node { public Node Twice() => Next = null; }\n#endif",
    ),
    "Lib/Walk.cs": (
        "public class Walk(Node n) { public Node Current => n; public bool MoveNext() => true; }",
        "public class Walk(Node n) { public Node Current => n.Next = n; bool MoveNext() => true; }",
    ),
    "Lib/Pick.cs": (
        "public static partial class Shared { public static Node Pick(long n, Node a) => a; }",
        "public static partial class Shared { public static Node Pick(int n, Node a) => a.Step(a); }",
        "partial class Shared { internal static Node Pick(int n, Node a) { return a.",
    ),
    "Lib/Maker.cs": (
        "public class Maker(Node n) : System.IDisposable { public Node Made => n; }",
        "public class Maker { public Maker(object o) { } public Node Made; void Dispose() { } }",
        "public ref struct Maker(Node n) { public Node Made => n; public void Dispose() => n.Value++; }",
    ),
    "Lib/Tools.cs": (
        "namespace Far { public static class Tools { public static Node Of(Node a) => a; } }",
        "public static class Tools { public static Node Of(Node a) => a.Next = a; }",
    ),
    "Lib/Pair.cs": (
        "public struct Pair { int n; public void Fill(Node a) => n++; }",
        "public struct Pair { Node n; public void Fill(Node a) => (n = a).Value++; }",
        "public class Pair { public void Fill(Node a) { } }",
    ),
    "Lib/Usings.cs": ("global using Far;", "global using Tools = Far.Tools;"),
    "App/Usings.cs": ("global using Far;", "#if OLD\nglobal using Pair = Maker;\n#endif"),
}
"""The texts that each of these files may have. It may also be absent."""
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFrameworks>net8.0;net7.0;net6.0</TargetFrameworks>
    <DefineConstants Condition="'$(TargetFramework)' == 'net6.0'">OLD</DefineConstants>
    <DefineConstants Condition="'$(TargetFramework)' == 'net7.0'">MIDDLE</DefineConstants>
  </PropertyGroup>
  <ItemGroup>{}</ItemGroup>
</Project>"""


class Program:
    def __init__(self, root: Path, random):
        self.root, self.random = root, random
        self.names = {n: f"{'App' if n == FILES - 1 else 'Lib'}/F{n}.cs" for n in range(FILES)}
        self.methods = {n: [self.method(m) for m in range(METHODS)] for n in range(FILES)}
        self.shared = {"text": '"t"', "body": "", "limit": 1, "lazily": 'slot ??= "n"'}
        self.initialiser, self.filling, self.settings, self.app = "0", "if (n == 0) n = 1;", "", ""
        self.declarations = {name: random.choice(texts) for name, texts in DECLARATIONS.items()}
        self.saved = {}

    def statements(self):
        def call():
            return f"C{self.random.randrange(FILES)}.M{self.random.randrange(METHODS)}"

        chosen = self.random.choices(STATEMENTS, k=self.random.randrange(4))
        return " ".join(each.format(call=call()) for each in chosen)

    def method(self, number, first="Node a"):
        return f"public static Node M{number}({first}, Node b) {{ {self.statements()} return b; }}"

    def files(self):
        files = {
            **self.declarations,
            "Lib/Lib.csproj": PROJECT.format('<InternalsVisibleTo Include="App" />'),
            "App/App.csproj": PROJECT.format(
                f'<ProjectReference Include="../Lib/Lib.csproj" />{self.app}'
            ),
            "purity.toml": self.settings,
            "Lib/Slots.cs": HELPER.format(self.filling),
            "Lib/Shared.cs": SHARED.format(**self.shared),
            "Lib/Leaf.cs": f"public sealed partial class Leaf {{ int seed = {self.initialiser}; }}",
        }
        for number, name in self.names.items():
            members = "\n".join(self.methods[number])
            files[name] = f"public static class C{number} {{\n{members}\n}}"
        return files

    def save(self):
        """Gives the paths that have changed."""
        old, self.saved = self.saved, self.files()
        changed = sorted({name for name, _ in old.items() ^ self.saved.items()})
        for name in changed:
            (self.root / name).parent.mkdir(exist_ok=True)
            (self.root / name).unlink(missing_ok=True)
            if name in self.saved:
                (self.root / name).write_text(self.saved[name])
        return [self.root / name for name in changed]

    def edit(self):
        random = self.random
        file, number = random.randrange(FILES), random.randrange(METHODS)
        match random.randrange(32):
            case 0:
                self.names[file] = f"{random.choice(('Lib', 'App'))}/{random.random()}.cs"
            case 1:
                self.names.pop(file, None)
            case 2:
                self.methods[file][number] = random.choice(("", self.method(number, "in Node a")))
            case 3:
                self.shared["limit"] = 10 - self.shared["limit"]
            case 4:
                self.shared["text"] = random.choice(('"t"', "Value.ToString()", "Shared.Name"))
            case 5:
                self.shared["lazily"] = random.choice(('slot ??= "n"', 'slot += "n"'))
            case 6:
                self.shared["body"] = self.statements()
            case 7:
                self.initialiser = random.choice(("0", "\n\nShared.Count++"))
            case 8:
                self.methods[file][number] = "\n" + self.methods[file][number]
            case 9:
                self.filling = "n++;" if "if" in self.filling else "if (n == 0) n = 1;"
            case 10:
                declared = '[declare]\n"Gone.*" = ["writes-argument"]'
                self.settings = random.choice(("", 'allow = ["writes-this"]', declared))
            case 11:
                self.app = "" if self.app else '<PackageReference Include="xunit" />'
            case 12:
                name = random.choice([*DECLARATIONS])
                self.declarations.pop(name, None)
            case kind if kind < 24:
                name = random.choice([*DECLARATIONS])
                self.declarations[name] = random.choice(DECLARATIONS[name])
            case _:
                self.methods[file][number] = self.method(number)
