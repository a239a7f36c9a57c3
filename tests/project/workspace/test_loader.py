"""Each test lays out files, and states the projects expected. `(Name.cs)` is context only."""

import json

import pytest

from purity._base.errors import InputError
from purity._project.workspace.loader import load_workspace

LOOSE = "(no project)"


def project(items="", properties="<TargetFramework>net8.0</TargetFramework>", rest=""):
    return (
        f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{properties}</PropertyGroup>'
        f"<ItemGroup>{items}</ItemGroup>{rest}</Project>"
    )


def refers(*names):
    return "".join(f'<ProjectReference Include="..\\{name}\\{name}.csproj" />' for name in names)


@pytest.fixture
def check(tmp_path):
    def check(files, sources, expected, *, scan="", notices=(), **options):
        for name, text in (dict.fromkeys(sources.split(), "") | files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        workspace = load_workspace(tmp_path / scan, **options)
        found = {
            each.name: " ".join(s.name if s.listed else f"({s.name})" for s in each.sources)
            for each in workspace.projects
        }
        assert list(found.items()) == list(expected.items())
        assert len(workspace.notices) == len(notices), workspace.notices
        for notice, words in zip(workspace.notices, notices, strict=True):
            assert words in f"{notice.file}: {notice.message}"
        return workspace.projects

    return check


def test_a_folder_without_projects_skips_output_and_what_git_ignores(check):
    files = {".gitignore": "*.gen.cs\nout/\n!\n", "s/.gitignore": "!keep.gen.cs\n/b.cs"}
    skipped = "bin/a.cs s/obj/a.cs a.gen.cs out/a.cs s/b.cs Library/a.cs ProjectSettings/a"
    expected = {LOOSE: "b.cs s/keep.gen.cs", "Assembly-CSharp": "Assets/Library/a.cs"}
    loose, _ = check(files, " ".join((skipped, *expected.values())), expected)
    assert "global using System.Linq;" in loose.targets[0].usings


def test_outer_ignore_rules_apply_unless_they_ignore_what_was_asked_for(check):
    files = {".git/HEAD": "", ".gitignore": "*.gen.cs\nvendor/"}
    check(files, "src/a.cs src/a.gen.cs", {LOOSE: "a.cs"}, scan="src")
    check(files, "vendor/lib/a.cs", {LOOSE: "a.cs"}, scan="vendor/lib")
    check({".gitignore": "vendor/lib/*"}, "", {LOOSE: "a.cs"}, scan="vendor/lib")


@pytest.mark.parametrize(
    ("excludes", "kept"),
    [
        (["*.g.cs"], "a.cs gen/deep/c.cs"),
        ([".\\gen\\deep"], "a.cs gen/b.g.cs"),
        (["gen/", "!c.cs"], "a.cs gen/deep/c.cs"),
        (["/c.cs", "a.cs/"], "a.cs gen/b.g.cs gen/deep/c.cs"),
    ],
)
def test_excludes(check, excludes, kept):
    check({}, "a.cs gen/b.g.cs gen/deep/c.cs", {LOOSE: kept}, excludes=excludes)


def test_a_lone_file_is_scanned_alone(check):
    check({}, "a.cs b.cs", {LOOSE: "a.cs"}, scan="a.cs")


@pytest.mark.parametrize(
    ("scan", "expected"),
    [
        ("", {"B": "B/b.cs", "C": "C/c.cs", "A": "A/a.cs A/s/s.cs"}),
        ("A", {"B": "(../B/b.cs)", "A": "a.cs s/s.cs"}),
        ("A/A.csproj", {"B": "(../B/b.cs)", "A": "a.cs s/s.cs"}),
        ("A/a.cs", {"B": "(../B/b.cs)", "A": "a.cs (s/s.cs)"}),
        ("A/s", {"B": "(../../B/b.cs)", "A": "(../a.cs) s.cs"}),
        ("All.sln", {"B": "(B/b.cs)", "A": "A/a.cs A/s/s.cs"}),
        ("All.slnx", {"B": "(B/b.cs)", "A": "A/a.cs A/s/s.cs"}),
    ],
)
def test_the_rest_is_context(check, scan, expected):
    files = {
        "A/A.csproj": project(refers("B")),
        "B/B.csproj": project(),
        "C/C.csproj": project(),
        "All.sln": 'Project("{F}") = "A", "a\\A.csproj", "{1}"\r\nProject("{2}") = "x", "x", "{3}"',
        "All.slnx": '<Solution><Folder><Project Path="A/A.csproj" /></Folder></Solution>',
    }
    check(files, "A/a.cs A/s/s.cs B/b.cs C/c.cs", expected, scan=scan)


def test_globs_links_and_wrong_case_leave_removed_files_loose(check):
    items = r'<Compile Remove="OLD\**" /><Compile Include="..\COMMON\*.cs;..\É%20x.cs" />'
    files = {"A/A.csproj": project(items).encode("utf-16"), "é x.cs": ""}
    expected = {LOOSE: "A/old/x/o.cs Common/deep/d.cs", "A": "A/a.cs Common/c.cs é x.cs"}
    check(files, "A/a.cs A/old/x/o.cs Common/c.cs Common/deep/d.cs", expected)


def test_excluded_and_generated_files_still_inform_their_project(check):
    files = {"A.csproj": project(), ".gitignore": "obj/"}
    sources = "a.cs x/x.cs obj/Debug/net8.0/g.cs obj/Debug/net8.0/A.AssemblyInfo.cs"
    check(files, sources, {"A": "a.cs (obj/Debug/net8.0/g.cs) (x/x.cs)"}, excludes=["x/"])


@pytest.mark.parametrize(
    ("scan", "expected"),
    [
        ("", "A/a.cs A/s/Logs/l.cs A/s/i.cs"),
        ("A/A.csproj", "a.cs s/Logs/l.cs s/i.cs"),
        ("All.slnx", "A/a.cs A/s/Logs/l.cs A/s/i.cs"),
        ("A/s", "(../a.cs) Logs/l.cs i.cs"),
        ("A/s/i.cs", "(../a.cs) (Logs/l.cs) i.cs"),
    ],
)
def test_what_a_project_compiles_is_listed_though_git_ignores_it(check, scan, expected):
    files = {
        ".git/HEAD": "",
        ".gitignore": "[Ll]ogs/\ni.cs",
        "A/A.csproj": project(),
        "All.slnx": '<Solution><Project Path="A/A.csproj" /></Solution>',
    }
    check(files, "A/a.cs A/s/i.cs A/s/Logs/l.cs Logs/loose.cs", {"A": expected}, scan=scan)


def test_an_ignored_project_is_listed_if_a_solution_or_a_project_names_it(check):
    files = {f"{name}/{name}.csproj": project() for name in ("Logs", "Build", "Old")} | {
        ".gitignore": "Logs/\nBuild/\nOld/",
        "A/A.csproj": project(refers("Logs")),
        "All.slnx": '<Solution><Project Path="Build/Build.csproj" /></Solution>',
    }
    expected = {"Logs": "Logs/l.cs", "Build": "Build/b.cs", "A": "A/a.cs"}
    check(files, "A/a.cs Logs/l.cs Build/b.cs Old/o.cs", expected)


@pytest.mark.parametrize(
    ("name", "solution"), [("Part.slnf", "All.slnx"), ("filters/Part.slnf", "..\\All.sln")]
)
def test_a_solution_filter_selects_its_projects(check, name, solution):
    chosen = {"solution": {"path": solution, "projects": ["A\\A.csproj", "Gone/Gone.csproj"]}}
    files = {f"{each}/{each}.csproj": project() for each in "BC"} | {
        "A/A.csproj": project(refers("B")),
        name: f"// Only A.\n{json.dumps(chosen)[:-1]},}}",
    }
    up = "../" * name.count("/")
    expected = {"B": f"({up}B/b.cs)", "A": f"{up}A/a.cs"}
    sources = "A/a.cs B/b.cs C/c.cs All.sln All.slnx"
    check(files, sources, expected, scan=name, notices=["Gone.csproj was not found"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not a solution filter"),
        ('{"solution": {"path": "Gone.sln", "projects": ["A.csproj"]}}', "Gone.sln was not found"),
        ('{"solution": {"path": "All.sln", "projects": []}}', "names no C# project"),
    ],
)
def test_a_faulty_solution_filter(check, text, cause):
    with pytest.raises(InputError, match=cause):
        check({"Part.slnf": text}, "All.sln", {}, scan="Part.slnf")


@pytest.mark.parametrize(
    ("item", "notice"),
    [
        (r'<Reference Include="L"><HintPath>lib\L.dll</HintPath></Reference>', "DLL L.dll was"),
        ('<Reference Include="L" HintPath="$(Nowhere)/L.dll" />', "DLL L.dll was"),
        ('<Reference Include="lib/L.dll;lib/M.exe" />', "DLLs L.dll, M.exe were"),
        ('<ProjectReference Include="../B/B.csproj" />', "project B.csproj was"),
        ('<ProjectReference Include="../F/F.fsproj" />', "project F.fsproj was"),
    ],
)
def test_a_missing_reference_is_named(check, item, notice):
    files = {"A.csproj": project(item + '<Reference Include="System.Xml" />')}
    check(files, "a.cs", {"A": "a.cs"}, notices=[f"A.csproj: the referenced {notice} not found"])


@pytest.mark.parametrize(
    ("setting", "folder", "frameworks", "pivot"),
    [
        ("<UseArtifactsOutput>true</UseArtifactsOutput>", "artifacts", "Framework", "release"),
        (
            "<UseArtifactsOutput>true</UseArtifactsOutput>",
            "artifacts",
            "Frameworks",
            "debug_net8.0",
        ),
        ("<ArtifactsPath>$(MSBuildThisFileDirectory)o</ArtifactsPath>", "o", "Framework", "debug"),
    ],
)
@pytest.mark.parametrize("home", ["", "src/"])
def test_artifacts_are_output(check, tmp_path, setting, folder, frameworks, pivot, home):
    assets = {
        "targets": {"net8.0": {"P/1": {"type": "package", "compile": {"P.dll": {}}}}},
        "libraries": {"P/1": {"path": "p"}},
        "packageFolders": {str(tmp_path): {}},
    }
    files = {
        "Directory.Build.props": f"<Project><PropertyGroup>{setting}</PropertyGroup></Project>",
        f"{home}A.csproj": project("", f"<Target{frameworks}>net8.0</Target{frameworks}>"),
        f"{folder}/obj/A/project.assets.json": json.dumps(assets),
        f"{folder}/publish/A/release/Template.csproj": project(),
    }
    generated = f"{folder}/obj/A/{pivot}/g.cs"
    sources = f"{home}a.cs p/P.dll {generated} {folder}/publish/A/release/t.cs {folder}/x.cs"
    names = sorted((f"{home}a.cs", generated))
    expected = " ".join(f"({name})" if name == generated else name for name in names)
    (a,) = check(files, sources, {"A": expected})
    assert [dll.name for dll in a.assemblies] == ["P.dll"]


def test_an_old_style_project_with_a_shared_one(check):
    files = {
        "A/A.csproj": r"""<?xml version="1.0" encoding="utf-16"?>
        <Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
          <PropertyGroup>
            <Platform Condition=" '$(Platform)' == '' ">AnyCPU</Platform>
            <TargetFrameworkVersion>v4.7.2</TargetFrameworkVersion>
          </PropertyGroup>
          <PropertyGroup Condition="'$(Configuration)|$(Platform)' == 'Release|AnyCPU'">
            <DefineConstants>TRACE;FAST</DefineConstants>
          </PropertyGroup>
          <ItemGroup>
            <Compile Include="a.cs;gone.cs" />
            <Reference Include="L"><HintPath>..\lib\L.dll</HintPath></Reference>
          </ItemGroup>
          <Import Project="..\S\S.projitems" />
          <Import Project="$(MSBuildToolsPath)\Microsoft.CSharp.targets" />
        </Project>""",
        "S/S.projitems": """<Project><ItemGroup>
          <Compile Include="$(MSBuildThisFileDirectory)s.cs" /></ItemGroup></Project>""",
    }
    sources, expected = "A/a.cs A/b.cs S/s.cs lib/L.dll", {"A": "../S/s.cs a.cs"}
    (a,) = check(files, sources, expected, scan="A/A.csproj", notices=["gone.cs was not found"])
    assert [(t.framework, t.symbols) for t in a.targets] == [("net472", {"TRACE", "FAST"})]
    assert [dll.name for dll in a.assemblies] == ["L.dll"]


def test_each_framework_has_its_own_sources_and_symbols(check):
    items = """<Compile Remove="old.cs" Condition="'$(TargetFramework)' != 'net48'" />"""
    files = {"A.csproj": project(items, "<TargetFrameworks>net48;net8.0;</TargetFrameworks>")}
    (a,) = check(files, "a.cs old.cs", {"A": "a.cs old.cs"})
    assert [(t.framework, len(t.sources), "NET" in t.symbols) for t in a.targets] == [
        ("net8.0", 1, True),
        ("net48", 2, False),
    ]
    (a,) = check(files, "", {"A": "a.cs"}, framework="net8.0", defines=["X"])
    assert [target.symbols for target in a.targets] == [{"X"}]
    with pytest.raises(InputError, match=r"choose from net8\.0, net48"):
        check(files, "", {}, framework="net9.0")


def test_cycles_are_broken_and_analysers_are_not_references(check):
    analyser = '<ProjectReference Include="../C/C.csproj" ReferenceOutputAssembly="false" />'
    files = {
        "A/A.csproj": project(refers("B") + analyser),
        "B/B.csproj": project(refers("A")),
        "C/C.csproj": project(),
    }
    expected = {"B": "(../B/b.cs)", "A": "a.cs"}
    b, a = check(files, "A/a.cs B/b.cs", expected, scan="A", notices=["closes a cycle"])
    assert (a.references, b.references) == (("B",), ())


def test_the_assembly_is_named_as_the_project_says(check):
    files = {
        "A/A.csproj": project("", "<AssemblyName>Shop.$(MSBuildProjectName)</AssemblyName>"),
        "B/B.csproj": project("", "<AssemblyName>$([No]::Such())</AssemblyName>"),
    }
    projects = check(files, "A/a.cs B/b.cs", {"A": "A/a.cs", "B": "B/b.cs"})
    assert [each.assembly for each in projects] == ["Shop.A", "B"]


def test_projects_of_one_name_stay_apart(check):
    files = {"x/A.csproj": project(), "y/A.csproj": project()}
    check(files, "x/a.cs y/a.cs", {"x/A.csproj": "x/a.cs", "y/A.csproj": "y/a.cs"})


@pytest.mark.parametrize(
    ("name", "package", "expected"),
    [
        ("A", "Microsoft.NET.Test.Sdk", True),
        ("A.Tests", "NUnit", True),
        ("Assertions", "NUnit", False),
        ("A.Tests", "Serilog", False),
    ],
)
def test_test_projects(check, name, package, expected):
    files = {f"{name}.csproj": project(f'<PackageReference Include="{package}" />')}
    assert check(files, "a.cs", {name: "a.cs"})[0].is_test is expected


def test_restored_packages(check, tmp_path):
    assets = {
        "targets": {
            name: {"P/1": {"type": "package", "compile": {"lib/_._": {}, f"lib/{dll}": {}}}}
            for name, dll in [(".NETFramework,Version=v4.8", "Old.dll"), ("net8.0", "New.dll")]
        },
        "libraries": {"P/1": {"path": "p/1"}},
        "packageFolders": {str(tmp_path / "absent"): {}, str(tmp_path / "cache"): {}},
    }
    files = {
        "A.csproj": project("", "<TargetFrameworks>net48;net8.0</TargetFrameworks>"),
        "obj/project.assets.json": json.dumps(assets),
    }
    (a,) = check(files, "a.cs cache/p/1/lib/Old.dll cache/p/1/lib/New.dll", {"A": "a.cs"})
    assert [[dll.name for dll in t.assemblies] for t in a.targets] == [["New.dll"], ["Old.dll"]]
    check({"obj/project.assets.json": "{"}, "", {"A": "a.cs"}, notices=["not a NuGet assets"])


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("<Project", "not valid XML"),
        ("<html />", "not <Project>"),
        ('<!DOCTYPE p [<!ENTITY e "x">]><Project>&e;</Project>', "entities are not allowed"),
        (project(rest="<Choose><When>" * 5000 + "</When></Choose>" * 5000), "nested too deeply"),
        (project(rest='<Import Project="A.csproj" /><Import Project="x" />'), "x was not found"),
        (project('<Compile Include="$([A]::B())" />'), "cannot evaluate <Compile"),
        (
            project(
                "", "<DefineConstants>$(DefineConstants)x$(DefineConstants)</DefineConstants>" * 60
            ),
            "expand to over",
        ),
    ],
    ids=range(7),
)
def test_a_faulty_project_is_reported_and_still_scanned(check, text, notice):
    check({"A.csproj": text}, "a.cs", {"A": "a.cs"}, notices=[notice])


def test_a_name_that_is_not_unicode_can_still_be_printed(check, tmp_path):
    try:
        (tmp_path / "caf\udce9.cs").touch()
    except OSError:
        pytest.skip("this file system takes only Unicode names")
    check({}, "", {LOOSE: r"caf\udce9.cs"})


def test_link_cycles_end(check, tmp_path):
    try:
        (tmp_path / "again").symlink_to(tmp_path, target_is_directory=True)
        (tmp_path / "self").symlink_to(tmp_path / "self")
    except OSError:
        pytest.skip("this account cannot create symbolic links")
    check({"A.csproj": project()}, "a.cs", {"A": "a.cs"})


@pytest.mark.parametrize(
    ("scan", "cause"),
    [
        ("absent", "no such file"),
        ("", "no C# files"),
        ("notes.txt", "expected a folder"),
        ("empty.sln", "names no C# project"),
    ],
)
def test_unusable_paths(check, scan, cause):
    with pytest.raises(InputError, match=cause):
        check({}, "notes.txt empty.sln", {}, scan=scan)
