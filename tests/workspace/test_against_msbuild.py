"""MSBuild itself is the judge of one project that uses most of what we evaluate."""

import json
import subprocess
from pathlib import Path

import pytest

from purity._workspace.loader import load_workspace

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
