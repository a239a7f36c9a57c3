"""What users see of Razor files and of generated code."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import purity
from purity._base.recipes import ProtoRecipe, RazorRecipe
from purity._csharp.generators.sources import parse_source
from tests.cli.projects import project
from tests.csharp.generators.test_cases import CASES

SITE = project().replace("Microsoft.NET.Sdk", "Microsoft.NET.Sdk.Web")
RULE = "public class Rule { public virtual int Apply() => 0; int Run(Rule r) => r.Apply(); }"
COUNTED = "class Counted : Rule { int calls; public override int Apply() => ++calls; }"
BLAZOR = """namespace Microsoft.AspNetCore.Components;
    public struct EventCallback {
        public static EventCallback Factory;
        public extern object Create<T>(object receiver, System.Action handler);
    }"""


def scanned(path="."):
    report = purity.scan(path, static_only=True, jobs=1)
    return {method.id: method for method in report.methods}, report.notices


def verdict_of(member):
    return scanned()[0][member].verdict


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_findings_are_at_their_own_lines_and_columns(run, write, folder, line_end):
    write("Site.csproj", SITE)
    write("Blazor.cs", BLAZOR)
    lines = [
        "<p>It's</p> @{ Name.Trim(); }",
        '<a @onclick="() => { Name.ToUpperInvariant(); }">',
        "@* purity: ignore PUR002 *@",
        "@{ Name.TrimEnd(); }",
        '<b>é</b> @code { string Name = ""; [Pure] int Next() => (Name += "a").Length; }',
    ]
    (folder / "Badge.razor").write_bytes(line_end.join(lines).encode())
    places = [line.split()[:2] for line in run("check").out.split("\n") if line.startswith("Badge")]
    assert places == [
        ["Badge.razor:1:21:", "PUR002"],
        ["Badge.razor:2:27:", "PUR002"],
        ["Badge.razor:5:47:", "PUR001"],
    ]


def test_explain_quotes_razor(run, write):
    write("Rule.cs", RULE)
    write("Badge.razor", f"<h1>Badge</h1>\n@code {{\n{COUNTED}\n}}")
    out = run("explain", "Rule.Run").out
    assert "Badge.razor:3" in out
    assert f"3 | {COUNTED}" in out


def test_annotate_edits_only_what_was_written_as_csharp(run, write, folder):
    razor = "@code { public int Twice(int n) => n * 2; }"
    write("Badge.razor", razor)
    write(
        "Words.cs",
        """using System.Text.RegularExpressions;
        partial class Words {
            [GeneratedRegex("a")] private static partial Regex Letter();
            [JsonSerializable(typeof(int))] partial class Context;
            int One() => 1;
        }""",
    )
    outcome = run("annotate", "--write")
    assert "1 method in 1 file" in outcome.out
    assert "not annotated" not in outcome.err
    assert (folder / "Badge.razor").read_text() == razor


@pytest.mark.parametrize(
    ("before", "message"),
    [
        ("@if (true) { <p> }", "the element has no end tag"),
        pytest.param("@if (true) { <p>" * 300, "the element has no end tag", id="many elements"),
        ("@if (true) {", "has no closing"),
        ("@Name(", "has no closing"),
        ("@* note", "the comment has no end"),
        ('<a href="', "the attribute's value has no end"),
        ("@code { void Draw() { <p> } }", "the element has no end tag"),
        ("@(1 +)", "syntax error"),
    ],
)
def test_damage_is_reported_and_hides_no_override(write, before, message):
    write("Rule.cs", RULE)
    write("Badge.razor", f"<h1>Badge</h1>\n{before}\n@code {{\n{COUNTED}\n}}")
    methods, notices = scanned()
    assert any(
        n.unread and n.message.startswith("line 2") and message in n.message for n in notices
    )
    assert methods["M:Rule.Run(Rule)"].verdict != "pure"


def test_a_baseline_keeps_the_members_of_a_razor_file_that_was_left_out(run, write, folder):
    write("Site.csproj", SITE)
    write("Rule.cs", RULE)
    write("Badge.razor", "@code { int Twice(int n) => n * 2; }")
    run("check", "--update-baseline")
    (baseline,) = folder.glob("*baseline*")
    assert "M:Site.Badge.Twice" in baseline.read_text()
    run("check", "--update-baseline", "--exclude", "*.razor")
    assert "M:Site.Badge.Twice" in baseline.read_text()


def test_an_edit_of_the_imports_reaches_the_cache(write):
    write("Site.csproj", SITE)
    write("Pages/Badge.razor", "@code { int One() => 1; }")
    for namespace in ("First", "Second"):
        write("_Imports.razor", f"@namespace {namespace}")
        assert list(scanned()[0]) == [f"M:{namespace}.Pages.Badge.One"]


def test_a_removed_file_is_no_part_of_its_project(write):
    write("Site.csproj", SITE.replace("<ItemGroup>", '<ItemGroup><Content Remove="Old/**" />'))
    write("Old/Badge.razor", "@code { int One() => 1; }")
    write("Badge.razor", "@code { int One() => 1; }")
    assert list(scanned("Site.csproj")[0]) == ["M:Site.Badge.One"]


def test_razor_is_read_rather_than_its_old_output(write):
    write("Site.csproj", SITE)
    write("Badge.razor", "@code { int One() => 1; int Use() => One(); }")
    old = "namespace Site; partial class Badge { int One() => System.Console.Read(); }"
    write("obj/Release/net8.0/generated/Badge_razor.g.cs", old)
    assert verdict_of("M:Site.Badge.Use") == "pure"


def test_a_proto_gives_way_to_its_real_output(write):
    write("A.csproj", project(items='<Protobuf Include="my_item.proto" />'))
    write("my_item.proto", "message Item { int32 id = 1; } enum Kind { ONE = 0; }")
    write("a.cs", "class A { object Id(Item item) => (item.Id, Kind.One); }")
    assert verdict_of("M:A.Id(Item)") == "pure"
    real = "public partial class Item { public int Id => System.Console.Read(); } enum Kind { One }"
    write("obj/Debug/net8.0/MyItem.cs", f"//     source: my_item.proto\n{real}")
    assert verdict_of("M:A.Id(Item)") == "impure"


MAUI = "http://schemas.microsoft.com/dotnet/2021/maui"
WINDOWS = "http://schemas.microsoft.com/winfx/2006/xaml/presentation"


def xaml(uri):
    language = "http://schemas.microsoft.com/winfx/2009/xaml"
    heading = f'xmlns="{uri}" xmlns:q="{language}" q:Class="App.View"'
    return f'<Page {heading}><Button q:Name="Go" /></Page>'


@pytest.mark.parametrize(
    ("uri", "property_", "namespace"),
    [
        (WINDOWS, "UseWPF", "System.Windows.Controls"),
        (WINDOWS, "UseUwp", "Windows.UI.Xaml.Controls"),
        (WINDOWS, "UseWinUI", "Microsoft.UI.Xaml.Controls"),
        (MAUI, "UseMaui", "Microsoft.Maui.Controls"),
        ("https://github.com/avaloniaui", "Other", "Avalonia.Controls"),
    ],
)
def test_each_toolkit_has_its_own_types(write, uri, property_, namespace):
    write("A.csproj", project(properties=f"<{property_}>true</{property_}>"))
    write("View.xaml", xaml(uri))
    write("View.xaml.cs", "namespace App; partial class View { int Sum() => Go.Taps + Depth; }")
    types = "public class Page { public int Depth; } public class Button { public int Taps; }"
    write("Toolkit.cs", f"namespace {namespace}; {types}")
    assert verdict_of("M:App.View.Sum") == "pure"


def test_xaml_gives_way_to_its_real_output(write):
    write("A.csproj", project())
    write("View.xaml", xaml(MAUI))
    write(
        "View.xaml.cs", "namespace App; partial class View { void M() => InitializeComponent(); }"
    )
    real = "namespace App; partial class View { void InitializeComponent() { } }"
    assert verdict_of("M:App.View.M") != "pure"
    write("obj/Release/net8.0/View.g.cs", real)
    assert verdict_of("M:App.View.M") == "pure"


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("View.xaml", "<Page>\n<Grid></Page>", "line 2: not valid XML: mismatched tag"),
        ("View.xaml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "line 1: XML document types"),
        ("a.proto", "message A {\nint32 b = 1;", "line 2: syntax error: the file ends"),
    ],
)
def test_a_damaged_input_of_a_generator_is_named(write, name, text, message):
    write("A.csproj", project(items='<Protobuf Include="*.proto" />'))
    write("a.cs", RULE)
    write(name, text)
    (notice,) = scanned()[1]
    assert notice.file == name
    assert notice.message.startswith(message)


def test_top_level_statements_are_one_member_with_their_functions(run, write):
    write("Program.cs", "var name = args[0];\nShow(() => { name.Trim(); return 1; });\n"
        "static void Show(Func<int> get) => Console.WriteLine(get());")  # fmt: skip
    (method,) = json.loads(run("scan", "--format", "json", "--static-only").out)["methods"]
    assert (method["id"], method["line"]) == ("M:Program.{Main}$(System.String[])", 1)
    assert "io" in method["effects"]
    assert "Program.cs:2:19: PUR002" in run("check").out


@pytest.mark.parametrize(
    ("name", "recipe"),
    [
        ("site/Pages/Syntax.razor", RazorRecipe((), (), "A.razor", "")),
        ("site/Pages/My-Dir/Index.cshtml", RazorRecipe((), (), "A.cshtml", "")),
        ("contracts/Protos/basket.proto", ProtoRecipe((), True, True, True)),
    ],
)
@settings(derandomize=True, max_examples=60, deadline=None)
@given(data=st.data())
def test_no_cut_crashes_a_generator(name, recipe, data):
    text = (CASES / name).read_text()
    start = data.draw(st.integers(0, len(text)))
    cut = text[:start] + text[start + data.draw(st.sampled_from([1, 3, 20, len(text)])) :]
    problems = parse_source(cut, frozenset(), recipe, []).problems
    assert not [problem for problem in problems if "internal" in problem.message]
    assert all(1 <= problem.line <= cut.count("\n") + 1 for problem in problems)
