"""The format and its meaning, through a user's own pack."""

import json
import subprocess
import sys

import pytest

import purity
from tests.analysis.semantics.test_cases import faults

PACK = """format 1
packages Acme
namespaces Acme
let OPTIONS = int retries = 0,
    string tag = null

[class Acme.Box<T> : IEnumerable<T>]
#ctor(OPTIONS) => pure
void Add(T item) => writes this
T this[int index] { get; set; } => pure
+async T {First,Last}{,OrDefault}(OPTIONS) => pure
void Send(int times) => io:network
int Undescribed();
Size Size { get; };
get_Size : pure
Reset* : writes this

[enum Acme.Size]
Small Large

[interface Acme.IClock]
long Now() => nondeterministic:clock
Tick : vouched

[static class Acme.Boxes]
void Each<T>(this Box<T> box, Visit<T> visit) => pure
[delegate void Acme.Visit<T>(T item)]

[class Acme.Report]
#ctor(object[] faults) => pure
IList<object> Faults { get; } => returns this
[Acme.Summary]
#ctor : vouched
get_Faults : returns this, gives IList<object>, vouched

[Acme.*Client]
*Async : io:network
Retry : gives bool

[Acme.Behaviour]
get_place : gives Place
Find : gives T
[Acme.Place]
set_* Move : writes this
[Acme.Screen]
get_Main : gives Place, returns static

[Acme.Profile]
#ctor : vouched
Map : writes this, returns this, keeps arguments, gives Mapping, vouched
[Acme.Mapping]
With : writes this, returns this, vouched
* : writes this, returns this, keeps arguments, vouched
[Acme.*Request]
#ctor get_* : vouched
set_* : writes this, vouched
"""

TYPED = """using Acme;
class Cell { public int N; }
class Loud : IClock { public long Now() { System.Console.Beep(); return 0; }
    public void Tick() => System.Console.Beep(); }
class C {
    object Own() { var b = new Box<int>(tag: "a"); b.Add(1); b[0] = 2; return b; } // expect pure
    void Part(Cell c) => ((Cell)new Report([c]).Faults[0]).N++; // expect impure writes-argument
    void Named(Cell c) => ((Cell)new Summary(new[] { c }).Faults[0]).N++; // expect impure
    void OwnPart() => ((Cell)new Report([new Cell()]).Faults[0]).N++; // expect pure
    void Theirs(Box<int> b) => b[0] = 1; // expect impure writes-argument
    void Flows(Box<Cell> b) => b.LastOrDefault().N++; // expect impure writes-argument
    async void Twin(Box<Cell> b) => (await b.FirstAsync(1)).N++; // expect impure writes-argument
    void Runs(Box<Cell> b) => b.Each(c => c.N++); // expect impure writes-argument
    int Loops(Box<int> b) { foreach (var n in b) return n; return 0; } // expect pure
    bool Named(Box<int> b) => b.Size == Size.Large; // expect pure
    int NoEntry(Box<int> b) => b.Undescribed(); // expect unknown
    int NoMember(Box<int> b) => b.Count; // expect unknown
    void ByName(Box<int> b) => b.ResetAll(); // expect impure writes-argument
    void OnlyAdds() => new Box<int>().ResetAll(); // expect unknown
    void Overload(Box<int> b) => b.Send("a", 1); // expect impure io:network
    int WrongType(Box<int> b) => b.First("a"); // expect unknown
    long Joined(IClock c) => c.Now(); // expect impure io nondeterministic
    void JoinedByName(IClock c) => c.Tick(); // expect impure io
}
"""

BY_NAME = """using Acme;
class Cell { public int N; }
class C : Behaviour {
    static int count;
    object Calls(MailClient c) => c.SendAsync(); // expect impure io:network no-io:other
    object Static() => MailClient.PingAsync(); // expect impure io
    object Qualified() => Acme.MailClient.PingAsync(); // expect impure io
    object Other(MailClient c) => c.Send(); // expect unknown
    object Stranger(Mailer c) => c.SendAsync(); // expect unknown
    bool Runs(MailClient c) => c.Retry(() => count++); // expect impure writes-static
    void Inherited() => place.X = 1; // expect impure writes-this
    void Compound() => this.place.X += 1; // expect impure writes-this
    void Through(C other) { var p = other.place; p.Move(); } // expect impure writes-argument
    void Shared() => Screen.Main.Move(); // expect impure writes-static
    object Generic() => Find<MailClient>().SendAsync(); // expect impure io
    object Made() => new SendRequest { To = "a" }.To; // expect pure
    void Set(SendRequest r) => r.To = "a"; // expect impure writes-argument
    void Held(Cell c) { Cell d = new SendRequest { Tag = c }.Tag; d.N++; } // expect not-pure
}
class Plain : Profile {
    public Plain() => Map<Cell>(c => c.N).For(c => c.N).Reverse(); // expect pure
    void Later() => Map<Cell>().Reverse(); // expect impure writes-this
}
class Eager : Profile {
    public Eager() => Map<Cell>().With(() => System.Console.Beep()); // expect impure io
}
class Handed : Profile {
    public Handed(Theirs.Callback callback) => Map<Cell>().With(callback); // expect unknown
    public Handed(Theirs.Callback callback, int kept) => Map<Cell>(callback); // expect pure
    public Handed(SendRequest request) => Map<Cell>().With(request); // expect pure
}
class Extended : Profile { public Extended() => Map<Cell>().Beep(); } // expect not-pure
static class Extensions { public static void Beep<T>(this T t) => System.Console.Beep(); }
"""

DOUBTFUL = """using Acme;
using Elsewhere;
class C { object Made() => new SendRequest(); } // expect unknown
class Exact : Profile { public Exact() => Map<int>(); } // expect pure
class Wild : Profile { public Wild() => Map<int>().Theirs(); } // expect unknown
"""

OWN_TYPE = """using Acme;
using Mine;
namespace Mine { class Box<T> { public void Send(int times) { } } }
class C { void Sends(Box<int> b) => b.Send(1); } // expect pure
"""


def write(folder, **files):
    for name, text in files.items():
        path = folder / name.replace("__", "/").replace("_", ".")
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")


def with_pack(folder, code, pack=PACK):
    write(folder, purity_toml='packs = ["acme.pack"]', acme_pack=pack, A_cs=code)
    return folder / "A.cs"


def verdicts(folder):
    return [method.verdict for method in purity.scan(folder, static_only=True, jobs=1).methods]


def run(*arguments):
    command = [sys.executable, "-m", "purity", *map(str, arguments), "--static-only"]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.parametrize(
    "code", [TYPED, BY_NAME, DOUBTFUL, OWN_TYPE], ids=["typed", "by-name", "doubtful", "own-type"]
)
def test_verdicts(tmp_path, code):
    assert list(faults(with_pack(tmp_path, code))) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[A]", ":1: expected 'format 1'"),
        ("format 2", ":1: format 2 is newer"),
        ("format 1\npackage A", ":2: expected a [Type] header"),
        ("format 1\nneeds nothing", ":2: no pack is called 'nothing'"),
        ("format 1\nsignatures ../x", ":2: no signatures"),
        ("format 1\n[A", ":2: expected types"),
        ("format 1\n[A<T>]", ":2: 'A<T>' is not a type"),
        ("format 1\n[class]\n[class A]\n[class A]", ":4: A is declared twice"),
        ("format 1\n[A]\n\nF : sings", ":4: 'sings' is not a clause"),
        ("format 1\n[A]\nF : io:disk", ":3: no kind 'io:disk'"),
        ("format 1\n[A]\nF : calls IGone.Run", ":3: no virtual member"),
        ("format 1\n[A]\nF : gives Gone", ":3: no type Gone"),
        ("format 1\n[A]\nF : writes item, vouched", ":3: without a signature"),
        ("format 1\n[A]\nF : forks $0, vouched", ":3: 'forks' needs a signature"),
        ("format 1\n[A]\nint F() => pure", ":3: a signature needs a header"),
        ("format 1\n[class A]\nint F(int a) : pure", ":3: 'F(int' is not a member"),
        ("format 1\n[class A]\nint F(( => pure", ":3: not one declaration in C#"),
        ("format 1\n[class A]\n# Note\nGone F() => pure", ":4: no type Gone"),
        ("format 1\n[class A]\nvoid F(int[] items) => writes item", ":3: no member of this line"),
        ("format 1\n[class A]\nvoid F(Action act) => runs $1", ":3: no member of this line"),
        ("format 1\n[class A]\nT F<T>() => deserializes U", ":3: no member of this line"),
        ("format 1\n[class A]\nobject P { get; } => returns frsh", ":3: no member of this line"),
        ("format 1\n[class A]\nvoid F(int[] a);\nF : writes b", ":4: no member of this line"),
        ("format 1\n[static class A]\nvoid F(this int[] a) => writes this", ":3: no member of"),
        ("format 1\n[class A : A]", ":2: A derives from itself"),
        ("format 1\n[A]\n" + "{a,b}" * 30 + " : pure", ":3: the braces stand for too many"),
    ],
)
def test_a_mistake_is_placed(tmp_path, text, message):
    with pytest.raises(purity.InputError) as raised:
        purity.scan(with_pack(tmp_path, "class C { }", text))
    assert f"acme.pack{message}" in str(raised.value)


def test_a_pack_that_is_not_there_is_named(tmp_path):
    write(tmp_path, purity_toml='packs = ["gone.pack"]', A_cs="class C { }")
    with pytest.raises(purity.InputError, match=r"gone\.pack"):
        purity.scan(tmp_path)


def test_the_cache_follows_an_edited_pack(tmp_path):
    for clauses, verdict in (("pure", "pure"), ("io", "impure")):
        pack = f"format 1\n[static class A]\nvoid F() => {clauses}"
        with_pack(tmp_path, "class C { void M() => A.F(); }", pack)
        assert verdicts(tmp_path) == [verdict]


def test_explain_names_the_pack(tmp_path):
    with_pack(tmp_path, BY_NAME)
    text = run("explain", "C.Calls", tmp_path)
    assert "MailClient.SendAsync uses the network  says the pack acme" in text
    assert "Libraries do what their packs say." in text


def project(inside="", sdk="Microsoft.NET.Sdk"):
    return f'<Project Sdk="{sdk}"><ItemGroup>{inside}</ItemGroup></Project>'


@pytest.mark.parametrize(
    ("files", "pack"),
    [
        ({"A_csproj": project(sdk="Microsoft.NET.Sdk.Web")}, "aspnetcore"),
        ({"A_csproj": project(sdk="Microsoft.NET.Sdk.Worker")}, "logging"),
        (
            {"A_csproj": project('<FrameworkReference Include="Microsoft.AspNetCore.App"/>')},
            "options",
        ),
        ({"A_csproj": project('<PackageReference Include="dapper"/>')}, "dapper"),
        ({"A_csproj": project('<Reference Include="Dapper, Version=2.0"/>')}, "dapper"),
        (
            {
                "A_csproj": project(),
                "packages_config": '<packages><package id="Dapper"/></packages>',
            },
            "dapper",
        ),
        (
            {
                "A_csproj": project(),
                "Directory_Build_props": project('<PackageReference Include="AWSSDK.S3"/>', ""),
            },
            "aws",
        ),
        (
            {"A_csproj": project('<PackageReference Include="X"/>'), "B_cs": "using Dapper;"},
            "dapper",
        ),
        ({"B_cs": "class B { Newtonsoft.Json.Formatting f; }"}, "newtonsoft"),
    ],
)
def test_a_pack_is_chosen(tmp_path, files, pack):
    write(tmp_path, A_cs="class C { }", **files)
    assert pack in purity.scan(tmp_path, static_only=True).packs


def test_maui_brings_its_usings(tmp_path):
    properties = "<UseMaui>true</UseMaui><ImplicitUsings>enable</ImplicitUsings>"
    pack = "format 1\n[Microsoft.Maui.Storage.Preferences]\nSet : io:file"
    with_pack(tmp_path, 'class C { void M() => Preferences.Set("a", 1); }', pack)
    text = f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{properties}</PropertyGroup></Project>'
    write(tmp_path, A_csproj=text)
    assert verdicts(tmp_path) == ["impure"]


def test_a_project_without_packages_has_no_pack(tmp_path):
    write(tmp_path, A_csproj=project(), A_cs="using Dapper; namespace Dapper { class C { } }")
    assert purity.scan(tmp_path, static_only=True).packs == ()


def test_packs_pass_through_project_references(tmp_path):
    packages = ("Dapper", "Unheard.Of", "System.Text.Json")
    write(
        tmp_path,
        Low__Low_csproj=project("".join(f'<PackageReference Include="{p}"/>' for p in packages)),
        Low__A_cs="class A { }",
        Top__Top_csproj=project('<ProjectReference Include="../Low/Low.csproj"/>'),
        Top__B_cs="class B { object M() => new Dapper.DynamicParameters(); }",
    )
    summary = json.loads(run("scan", tmp_path, "--format", "json"))["summary"]
    assert (summary["pure"], summary["packs"]) == (1, ["dapper"])
    assert summary["unknown_packages"] == ["Unheard.Of"]
    text = run("scan", tmp_path)
    assert "Packs: dapper\nPackages with neither pack nor DLL: Unheard.Of\n" in text


@pytest.mark.parametrize(
    ("usings", "effects", "verdict"),
    [
        ("using Tills;", "[]", "pure"),
        ("using Tills; using Tills.Cards;", '["io"]', "impure"),
        ("using Tills; using Other;", '["io"]', "impure"),
        ("using Tills; using Other;", "[]", "unknown"),
        ("using Other;", '["io"]', "unknown"),
    ],
)
def test_a_declaration_may_name_a_missing_namespace(tmp_path, usings, effects, verdict):
    code = """class C {
        ChargeService service;
        object Field() => service.Create().Id;
        object Made() => new ChargeService();
        object Static() => Configuration.ApiKey;
    }"""
    write(tmp_path, purity_toml=f'[declare]\n"Tills.*" = {effects}', A_cs=usings + code)
    assert verdicts(tmp_path) == [verdict] * 3
