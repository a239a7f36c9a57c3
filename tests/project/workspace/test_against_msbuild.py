"""MSBuild itself is the judge of projects that use most of what we evaluate."""

import json
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from purity._project.workspace.disk import Disk
from purity._project.workspace.loader import load_workspace
from purity._project.workspace.msbuild.machine import Machine
from purity._project.workspace.msbuild.properties import evaluate
from purity._project.workspace.msbuild.unknowns import UNKNOWN
from purity._project.workspace.msbuild.variants import MSBuild
from purity._project.workspace.questions import Inquiry

FILES = {
    "Directory.Build.props": """<Project><PropertyGroup>
      <ImplicitUsings>enable</ImplicitUsings>
      <DefineConstants>EARLY</DefineConstants>
      <Common>$(MSBuildThisFileDirectory)common/</Common>
      <Configuration>Ignored</Configuration>
    </PropertyGroup></Project>""",
    "Directory.Build.targets": """<Project><PropertyGroup>
      <Late>true</Late>
      <DefineConstants Condition="'$(TargetFrameworkIdentifier)' == '.NETFramework'"
        >$(DefineConstants);DESKTOP</DefineConstants>
    </PropertyGroup></Project>""",
    "app/App.csproj": r"""<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>
        <TargetFrameworks>net472;netstandard2.1;net10.0;net8.0-windows</TargetFrameworks>
        <DefineConstants>$(DefineConstants);$(MSBuildProjectName.ToUpper())</DefineConstants>
        <DefaultItemExcludes>$(DefaultItemExcludes);old/**</DefaultItemExcludes>
      </PropertyGroup>
      <Choose>
        <When Condition="$([MSBuild]::IsTargetFrameworkCompatible($(TargetFramework), 'net6.0'))">
          <PropertyGroup><DefineConstants>$(DefineConstants);SPANS</DefineConstants></PropertyGroup>
          <ItemGroup><Compile Remove="**\*.shim.cs" /></ItemGroup>
        </When>
        <Otherwise><ItemGroup><Using Remove="System.Linq" /></ItemGroup></Otherwise>
      </Choose>
      <ItemGroup Condition="'$(Late)' == 'true' and Exists('old')">
        <Linked Include="$(Common)**\*.cs" Exclude="$(Common)no?.cs" />
        <Compile Include="@(Linked)" />
        <Using Include="System.Math" Static="true" />
        <Using Include="System.Int32"><Alias>Id</Alias></Using>
      </ItemGroup>
    </Project>""",
}
SOURCES = """app/a.cs app/x/b.shim.cs app/old/c.cs app/.hidden/d.cs app/bin/e.cs
common/y/f.cs common/no1.cs"""


def directive(using):
    alias = f"{using['Alias']} = " if "Alias" in using else ""
    return f"global using {'static ' if 'Static' in using else alias}{using['Identity']};"


@pytest.mark.parametrize("framework", ["net472", "netstandard2.1", "net10.0", "net8.0-windows"])
def test_sources_symbols_and_usings_match(dotnet, tmp_path, framework):
    for name, text in (dict.fromkeys(SOURCES.split(), "") | FILES).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    project = tmp_path / "app/App.csproj"
    command = [
        *(dotnet, "msbuild", project, "-nodeReuse:false", "-target:AddImplicitDefineConstants"),
        f"-property:Configuration=Release;TargetFramework={framework}",
        *("-getItem:Compile,Using", "-getProperty:DefineConstants"),
    ]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    (ours,) = load_workspace(project, framework=framework).projects[0].targets
    assert {s.path for s in ours.sources} == {
        Path(i["FullPath"]) for i in theirs["Items"]["Compile"]
    }
    assert ours.symbols == set(theirs["Properties"]["DefineConstants"].split(";")) - {""}
    assert set(ours.usings) == set(map(directive, theirs["Items"]["Using"]))


def evaluated(dotnet, project, *options):
    command = [dotnet, "msbuild", project, "-nodeReuse:false", "-property:Configuration=Release"]
    return subprocess.run([*command, *options], capture_output=True, check=True).stdout


# The SDK's private workings, its own location, and lists that the other tests compare by effect.
PLUMBING = re.compile(
    r"^_|DependsOn$|^DisableLogTask|^(NetCoreRoot|RoslynTargetsPath|SolutionDir)$"
    r"|^(DefineConstants|DefaultItemExcludes|DefaultExcludesInProjectFolder)$"
)
CONDITIONS = [
    "'$(OS)' == 'Unix'",
    "$([MSBuild]::IsOSPlatform('Linux'))",
    "$([MSBuild]::IsOsUnixLike())",
    "'$([System.IO.Path]::DirectorySeparatorChar)' == '/'",
    "$(NETCoreSdkRuntimeIdentifier.StartsWith('win'))",
    "'$(Optimize)' == 'true'",
    "'$(MSBuildRuntimeType)' == 'Core'",
    "$(NETCoreAppMaximumVersion) >= 10.0",
    "$([MSBuild]::VersionGreaterThanOrEquals($(NETCoreSdkVersion), 10.0.100))",
    "$([System.Text.RegularExpressions.Regex]::IsMatch('$(TargetFramework)', '^net1'))",
]


def test_this_machines_build_is_among_the_variants(dotnet, tmp_path):
    groups = (
        f"""<PropertyGroup Condition="{condition}">
          <DefineConstants>$(DefineConstants);S{number}</DefineConstants></PropertyGroup>
        <ItemGroup Condition="{condition}"><Compile Remove="{number}.cs" /></ItemGroup>"""
        for number, condition in enumerate(CONDITIONS)
    )
    (project := tmp_path / "A.csproj").write_text(
        f"""<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
        <TargetFramework>net10.0</TargetFramework></PropertyGroup>{"".join(groups)}</Project>"""
    )
    for name in (*range(len(CONDITIONS)), "kept"):
        (tmp_path / f"{name}.cs").touch()
    options = (
        "-target:AddImplicitDefineConstants",
        "-getItem:Compile",
        "-getProperty:DefineConstants",
    )
    theirs = json.loads(evaluated(dotnet, project, *options))
    symbols = set(theirs["Properties"]["DefineConstants"].split(";"))
    files = {item["Identity"] for item in theirs["Items"]["Compile"]}

    targets = load_workspace(project).projects[0].targets
    ours = [(target.symbols, {source.name for source in target.sources}) for target in targets]
    assert (symbols, files) in ours


NET10 = "<TargetFramework>net10.0</TargetFramework>"
LAYOUTS = {
    "library": ("", "", "<TargetFramework>netstandard2.0</TargetFramework>"),
    "web": (".Web", "<UseArtifactsOutput>true</UseArtifactsOutput>", NET10),
    "worker": (
        ".Worker",
        "<ArtifactsPath>$(MSBuildThisFileDirectory)out</ArtifactsPath>",
        f"{NET10}<TargetFrameworks>net10.0</TargetFrameworks>",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_property_that_the_sdk_sets_is_taken_as_empty(dotnet, tmp_path, layout):
    """Ours is its value, or unknown. It is compared as the project's text and its items see it."""
    sdk, shared, own = LAYOUTS[layout]
    (tmp_path / "Directory.Build.props").write_text(
        f"<Project><PropertyGroup>{shared}</PropertyGroup></Project>"
    )
    text = f'<Project Sdk="Microsoft.NET.Sdk{sdk}"><PropertyGroup>{{}}</PropertyGroup></Project>'
    (project := tmp_path / "A.csproj").write_text(text.format(own))
    whole = ElementTree.fromstring(evaluated(dotnet, project, "-preprocess"))
    groups = (group for group in whole if group.tag.endswith("PropertyGroup"))
    tags = {element.tag.rpartition("}")[2] for group in groups for element in group}
    names = sorted(name for name in tags if not PLUMBING.search(name))
    copies = "".join(f"<Early{name}>$({name})</Early{name}>" for name in names)
    project.write_text(text.format(copies + own))
    wanted = ",".join(f"{name},Early{name}" for name in names)
    (options := tmp_path / "options.rsp").write_text(f"-getProperty:{wanted}")
    theirs = json.loads(evaluated(dotnet, project, f"@{options}"))["Properties"]

    def values(inquiry):
        disk, fixed = Disk(), {"configuration": "Release"}
        read = MSBuild(disk).read
        ours = evaluate(str(project), read(str(project)), fixed, Machine(inquiry), disk, read)
        return {name: ours.get(name) for name in theirs}

    def plain(value):
        path = os.path.join(tmp_path, value.strip().lower().replace("\\", "/"))  # noqa: PTH118
        return os.path.normpath(path).lower()

    variants = [
        values(Inquiry({"the operating system": system, "the processor": processor}))
        for system in range(3)
        for processor in range(2)
    ]
    wrong = {
        name: (value, variants[0][name])
        for name, value in theirs.items()
        if value.strip()
        and not any(UNKNOWN in ours[name] or plain(ours[name]) == plain(value) for ours in variants)
    }
    assert len(names) > 400
    assert wrong == {}
