"""Settings of a project, a reference or a solution that change what is bound or what is built."""

import pytest


def project(properties="", items="", framework="net10.0", rest=""):
    return (
        f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>{framework}'
        f"</TargetFramework>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup>"
        f"{rest}</Project>"
    )


def defining_x(condition="true"):
    constants = "<DefineConstants>$(DefineConstants);X</DefineConstants>"
    return f'<PropertyGroup Condition="{condition}">{constants}</PropertyGroup>'


OPERATORS = """struct K { static int n;
    public static K operator +(K a, K b) => a;
    public static K operator checked +(K a, K b) { n++; return a; }
    static K Plain(K a) => a + a;
    static K Opted(K a) => unchecked(a + a); }
class Held { K k = new K() + new K(); static Held Make() => new Held(); }"""


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ("", "pure"),
        ("<CheckForOverflowUnderflow>true</CheckForOverflowUnderflow>", "impure"),
        ("<CheckForOverflowUnderflow>$([A]::B())</CheckForOverflowUnderflow>", "impure"),
        ("<CompilerResponseFile>a.rsp</CompilerResponseFile>", "impure"),
    ],
)
def test_checked_arithmetic(verdicts, properties, expected):
    found = verdicts({"a.csproj": project(properties), "a.rsp": "-checked+", "A.cs": OPERATORS})
    assert (found["K.Plain"], found["Held.Make"], found["K.Opted"]) == (expected, expected, "pure")


VERSIONED = """using System; using System.Collections.Generic;
using System.Runtime.CompilerServices;
[InterpolatedStringHandler] struct H { public H(int a, int b) { }
    public void AppendFormatted(int n) { } }
static class E { static int n;
    public static int Z(this IEnumerable<int> x) => n++;
    public static int Z(this ReadOnlySpan<int> x) => 0;
    public static int G<T>(IEnumerable<T> x) => n++;
    public static int G<T>(ReadOnlySpan<T> x) => 0;
    public static int S(Span<int> x) => n++;
    public static int S(ReadOnlySpan<int> x) => 0;
    public static int P(params int[] x) => n++;
    public static int P(params ReadOnlySpan<int> x) => 0;
    public static int R(int x) => n++;
    [OverloadResolutionPriority(1)] public static int R(long x) => 0;
    public static int T(string x) => n++;
    public static int T(H x) => 0; }
class A { static int field;
    int Receiver(int[] a) => a.Z();
    int Inferred(int[] a) => E.G(a);
    int Better(int[] a) => E.S(a);
    int Params() => E.P(1, 2);
    int Priority() => E.R(1);
    int Handler(int i) => E.T($"{i}");
    int Field { set { field = value; } } }"""
BEFORE_14 = {"Receiver", "Inferred", "Better", "set_Field"}
BEFORE_13 = BEFORE_14 | {"Params", "Priority"}


@pytest.mark.parametrize(
    ("framework", "version", "writing"),
    [
        ("net10.0", "", set()),
        ("net10.0", "latest", set()),
        ("net10.0", "13", BEFORE_14),
        ("net9.0", "", BEFORE_14),
        ("net8.0", "", BEFORE_13),
        ("netstandard2.0", "", BEFORE_13 | {"Handler"}),
        ("net10.0", "$([A]::B())", BEFORE_13 | {"Handler"}),
    ],
)
def test_the_language_version(scanned, framework, version, writing):
    text = project(f"<LangVersion>{version}</LangVersion>", framework=framework)
    methods = scanned({"a.csproj": text, "A.cs": VERSIONED}).methods
    own = (one for one in methods if one.id.startswith("M:A.") and "writes-static" in one.effects)
    assert {method.id[4:].partition("(")[0] for method in own} == writing


@pytest.mark.parametrize("version", ["latest", "default", "preview", "latestMajor"])
@pytest.mark.parametrize(
    ("framework", "doubtful"), [("net8.0", BEFORE_13), ("net9.0", BEFORE_14), ("net10.0", set())]
)
def test_the_latest_version_is_that_of_any_sdk(verdicts, version, framework, doubtful):
    text = project(f"<LangVersion>{version}</LangVersion>", framework=framework)
    found = verdicts({"a.csproj": text, "A.cs": VERSIONED})
    for name in {*BEFORE_13, "Handler"} - {"set_Field"}:
        assert found[f"A.{name}"] == ("unknown" if name in doubtful else "pure"), name


def test_each_kind_of_use_is_bound_as_by_any_sdk(verdicts):
    source = """using System; using System.Linq;
    class K { static int n, field;
        public K(Span<int> x) { n++; }
        public K(ReadOnlySpan<int> x) { }
        int this[Span<int> x] => n++;
        int this[ReadOnlySpan<int> x] => 0;
        public static int operator +(K k, Span<int> x) => n++;
        public static int operator +(K k, ReadOnlySpan<int> x) => 0;
        static int Same(Span<int> x) => 0;
        static int Same(ReadOnlySpan<int> x) => 0;
        static K Made(int[] a) => new K(a);
        int Indexed(int[] a) => this[a];
        int Added(int[] a) => this + a;
        int Field => field;
        static int Agreed(int[] a) => Same(a);
        static bool Library(int[] a) => a.Contains(1); }"""
    text = project("<LangVersion>latest</LangVersion>", framework="net8.0")
    found = verdicts({"a.csproj": text, "K.cs": source})
    for name in ("Made", "Indexed", "Added", "get_Field"):
        assert found[f"K.{name}"] == "unknown", name
    assert found["K.Agreed"] == found["K.Library"] == "pure"


def test_the_latest_version_is_that_of_the_pinned_sdk(verdicts):
    files = {"a.csproj": project("<LangVersion>latest</LangVersion>", framework="net8.0")}
    files |= {"global.json": '{"sdk": {"version": "9.0.100"}}', "A.cs": VERSIONED}
    found = verdicts(files)
    assert (found["A.Receiver"], found["A.Params"]) == ("impure", "pure")


HOOKS = [
    f"Custom{when}{what}"
    for when in ("Before", "After")
    for what in (
        "MicrosoftCommonProps",
        "MicrosoftCommonTargets",
        "MicrosoftCSharpTargets",
        "DirectoryBuildTargets",
    )
]


@pytest.mark.parametrize(
    "hook", [*HOOKS, "CustomAfterDirectoryBuildProps", "BeforeMicrosoftNETSdkTargets"]
)
def test_a_file_that_a_property_imports(is_seen, hook):
    setting = (
        f"<PropertyGroup><{hook}>$(MSBuildThisFileDirectory)x.targets</{hook}></PropertyGroup>"
    )
    files = {"a.csproj": project(), "Directory.Build.props": f"<Project>{setting}</Project>"}
    assert is_seen(files | {"x.targets": f"<Project>{defining_x()}</Project>"}, "A.cs", "X")


@pytest.mark.parametrize(
    ("metadata", "symbol", "expected"),
    [
        ("", "X || PROD", False),
        ('AdditionalProperties="A=1;Loud=true"', "X", True),
        ('Properties="Loud=true"', "X", True),
        ('SetConfiguration="Configuration=Prod"', "PROD", True),
    ],
)
def test_a_reference_sets_properties_all_the_way_down(is_seen, metadata, symbol, expected):
    files = {
        "a/a.csproj": project(items=f'<ProjectReference Include="../m/m.csproj" {metadata}/>'),
        "a/A.cs": "class A { }",
        "m/m.csproj": project(items='<ProjectReference Include="../l/l.csproj"/>'),
        "l/l.csproj": project(rest=defining_x("'$(Loud)' == 'true'")),
    }
    assert is_seen(files, "l/L.cs", symbol) is expected


SOLUTIONS = {
    "a.slnx": """<Solution><Project Path="a/a.csproj">
        <BuildType Solution="{}|*" Project="Prod"/></Project></Solution>""",
    "a.sln": """Project("{{FAE0}}") = "a", "a\\a.csproj", "{{AB-12}}"
        {{AB-12}}.{}|Any CPU.ActiveCfg = Prod|Any CPU""",
}


@pytest.mark.parametrize("name", SOLUTIONS)
@pytest.mark.parametrize("mapped", ["Release", "Staging"])
def test_a_solution_maps_release_to_another_configuration(is_seen, name, mapped):
    files = {name: SOLUTIONS[name].format(mapped), "a/a.csproj": project()}
    for path in (name, ""):
        assert is_seen(files, "a/A.cs", "PROD", path) is (mapped == "Release")


def test_each_runtime_identifier(is_seen):
    listed = "<RuntimeIdentifiers>linux-x64;win-x64</RuntimeIdentifiers>"
    for name, expected in (("win-x64", True), ("osx-x64", False)):
        text = project(listed, rest=defining_x(f"'$(RuntimeIdentifier)' == '{name}'"))
        assert is_seen({"a.csproj": text}, "A.cs", "X") is expected


@pytest.mark.parametrize("aliased", ["l", "m"])
def test_extern_aliases(verdicts, aliased):
    library = """namespace N { public class B { static int n; public int G() => RESULT; }
        public static class E { static int n; public static int X(this int i) => RESULT; } }"""
    items = "".join(
        f'<ProjectReference Include="../{name}/{name}.csproj" Aliases="{alias}"/>'
        for name, alias in ({"l": "", "m": ""} | {aliased: "old"}).items()
    )
    files = {"a/a.csproj": project(items=items), "l/l.csproj": project(), "m/m.csproj": project()}
    files |= {"l/B.cs": library.replace("RESULT", "1"), "m/B.cs": library.replace("RESULT", "n++")}
    files["a/U.cs"] = """extern alias old;
        namespace P { using N; class U { int New() => new B().G(); int Extended() => 1.X(); } }
        namespace Q { using old::N; class U { int New() => new B().G(); int Extended() => 1.X();
            int Colons() => new old::N.B().G(); int Dot() => new old.N.B().G(); } }"""
    found = verdicts(files, "a/a.csproj")
    plain, old = ("impure", "pure") if aliased == "l" else ("pure", "impure")
    assert found == {"P.U.New": plain, "P.U.Extended": plain} | {
        f"Q.U.{name}": old for name in ("New", "Extended", "Colons", "Dot")
    }


def target(text, name="T"):
    return f'<Target Name="{name}" BeforeTargets="CoreCompile">{text}</Target>'


OUTPUT = '<Output TaskParameter="Include" ItemName="Compile"/>'
FED = target('<ItemGroup><More Include="../s/B.cs"/></ItemGroup>', "Feed") + target(
    '<ItemGroup><Compile Include="@(More)"/></ItemGroup>'
)


@pytest.mark.parametrize(
    ("text", "file", "is_built"),
    [
        (project(), "a/node_modules/x/B.cs", True),
        (project().replace(".Sdk", ".Sdk.Web"), "a/node_modules/x/B.cs", False),
        (project("<BaseOutputPath>out/</BaseOutputPath>"), "a/bin/B.cs", True),
        (project(), "a/bin/B.cs", False),
        (
            project(rest=target(f'<CreateItem Include="../s/*.cs">{OUTPUT}</CreateItem>')),
            "s/B.cs",
            True,
        ),
        (project(rest=FED), "s/B.cs", True),
        (project("<CompilerResponseFile>x.rsp</CompilerResponseFile>"), "s/B.cs", True),
    ],
)
def test_what_is_built_is_read(verdicts, text, file, is_built):
    files = {"a/a.csproj": text, "a/A.cs": "class A { }", "a/x.rsp": "# note\n-nologo ../s/B.cs"}
    found = verdicts(files | {file: "class B { int n; int G() => n++; }"}, "a/a.csproj")
    assert found == ({"B.G": "impure"} if is_built else {})


@pytest.mark.parametrize(
    "text",
    [
        project(rest='<Import Project="../shared/s.projitems" Label="Shared"/>'),
        project(items='<ProjectReference Include="../l/l.csproj"/>'),
        project("<CompilerResponseFile>x.rsp</CompilerResponseFile>"),
        project(rest=target(f"<Generate>{OUTPUT}</Generate>")),
    ],
)
def test_what_cannot_be_read_is_marked(scanned, text):
    report = scanned({"a.csproj": text, "A.cs": "class A { }"})
    assert [notice.unread for notice in report.notices] == [True]


def test_generated_tests_do_not_take_over_loose_files(scanned):
    items = '<PackageReference Include="xunit"/><Compile Include="../A.cs"/>'
    files = {"RegressionTests/RegressionTests.csproj": project(items=items)}
    files |= {"RegressionTests/ATests.cs": "class T { void F() { } }"}
    report = scanned(files | {"A.cs": "class A { int F() => 1; }"})
    assert [(one.project, one.id) for one in report.methods] == [("(no project)", "M:A.F")]
