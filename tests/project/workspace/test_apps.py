"""A file-based app is compiled as its `#:` directives say."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from purity._project.workspace.loader import load_workspace

SDK = '<Project Sdk="Microsoft.NET.Sdk" />'
SUMS = "public static class Sums { public static int Twice(int n) => n * 2; }"
CALLER = "class Tool { int Four() => Sums.Twice(2); }"
COUNTED = "#:property DefineConstants=$(DefineConstants);X\n"


@pytest.mark.parametrize("path", ["", "app.cs"])
@pytest.mark.parametrize(
    "heading",
    [
        COUNTED,
        "#!/usr/bin/env dotnet\n// Why\n/* and\nhow */\n  #:property DefineConstants = A;X\r\n",
        "#:property Extra=X\n#:property DefineConstants=$(Extra)\n",
        "#:include more/settings.cs\n",
    ],
)
def test_properties(is_seen, path, heading):
    files = {"app.cs": heading, "more/settings.cs": COUNTED}
    assert is_seen(files, "app.cs", "X", path)
    assert not is_seen(files, "app.cs", "!X", path)


def test_directory_build_props_applies(is_seen):
    text = "<Project><PropertyGroup><DefineConstants>X</DefineConstants></PropertyGroup></Project>"
    assert is_seen({"Directory.Build.props": text, "app.cs": "#!/bin/x\n"}, "app.cs", "X")


@pytest.mark.parametrize(
    ("start", "is_app"),
    [
        ("using System;\nConsole.Beep();", True),
        ("using var s = Open();", True),
        ("using A;", False),
    ],
)
def test_a_lone_file_that_can_be_run_needs_no_directive(is_seen, start, is_app):
    text = "<Project><PropertyGroup><DefineConstants>X</DefineConstants></PropertyGroup></Project>"
    files = {"Directory.Build.targets": text, "app.cs": start}
    assert is_seen(files, "app.cs", "X", "app.cs") is is_app


def test_a_directive_in_a_comment_or_after_code_is_none(is_seen):
    assert not is_seen({"app.cs": f"/*\n{COUNTED}*/\n"}, "app.cs", "X")
    assert not is_seen({"app.cs": f'class S {{ string s = @"\n{COUNTED}"; }}'}, "app.cs", "X")


@pytest.mark.parametrize(
    "directive",
    [
        "#:project Lib/Lib.csproj",
        "#:project Lib",
        "#:project $(MSBuildProjectDirectory)\\Lib\\",
        "#:ref Lib/Sums.cs",
        "#:include Lib/*.cs",
    ],
)
def test_other_code(verdicts, directive):
    files = {"app.cs": f"{directive}\n{CALLER}", "Lib/Lib.csproj": SDK, "Lib/Sums.cs": SUMS}
    assert verdicts(files, "app.cs")["Tool.Four"] == "pure"


def test_each_app_is_a_project_of_its_own(scanned):
    files = {
        "a.cs": f"#:include shared/*.cs\n#:exclude shared/no.cs\n{CALLER}",
        "b.cs": f"#:sdk Microsoft.NET.Sdk.Web@10.0.0\n#:package Humanizer@2.*\n{CALLER}",
        "shared/sums.cs": f"#:include ../deep.cs\n{SUMS}",
        "shared/no.cs": "class No { void M() {} }",
        "deep.cs": "class Deep { void M() {} }",
    }
    report = scanned(files)
    assert [(method.file, method.project, method.verdict) for method in report.methods] == [
        ("a.cs", "a", "pure"),
        ("b.cs", "b", "unknown"),
        ("deep.cs", "a", "pure"),
        ("shared/no.cs", "(no project)", "pure"),
        ("shared/sums.cs", "a", "pure"),
    ]
    assert report.notices == ()


@pytest.mark.parametrize(
    ("directive", "words"),
    [
        ("#:project Gone", "project Gone was not found"),
        ("#:include gone.cs", "file gone.cs was not found"),
        ("#:include gone.dll", "DLL gone.dll was not found"),
        ("#:property Lone", "#:property Lone is not understood"),
        ("#:future x", "#:future x is not understood"),
    ],
)
def test_a_faulty_directive_is_reported(scanned, directive, words):
    report = scanned({"app.cs": f"{directive}\n{SUMS}"})
    assert [(notice.file, words in notice.message) for notice in report.notices] == [
        ("app.cs", True)
    ]
    assert len(report.methods) == 1


def test_packages_are_found_where_the_sdk_restores_them(dotnet, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(data := tmp_path / "data"))
    data.mkdir()
    (app := tmp_path / "app.cs").write_text("#:sdk Microsoft.NET.Sdk.Web\n#:package P@1\n")
    request = json.dumps({"$type": "GetProject", "EntryPointFileFullPath": str(app)})
    reply = subprocess.check_output([dotnet, "run-api"], input=request, text=True)
    artifacts = ElementTree.fromstring(json.loads(reply)["Content"]).findtext("*/ArtifactsPath")
    if not Path(artifacts).is_relative_to(tmp_path):
        pytest.skip("on this system the SDK's folder cannot be moved")
    assets = {
        "targets": {"net10.0": {"P/1": {"type": "package", "compile": {"P.dll": {}}}}},
        "libraries": {"P/1": {"path": "."}},
        "packageFolders": {str(tmp_path): {}},
    }
    (tmp_path / "P.dll").touch()
    Path(artifacts, "obj").mkdir(parents=True)
    Path(artifacts, "obj/project.assets.json").write_text(json.dumps(assets))
    (target,) = load_workspace(app).projects[0].targets
    assert target.assemblies == (tmp_path / "P.dll",)
    assert "global using Microsoft.AspNetCore.Builder;" in target.usings
