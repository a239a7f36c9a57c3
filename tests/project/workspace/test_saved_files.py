"""A solution gives the same report however its files were saved, and wherever they lie."""

import codecs
import json
import os
import subprocess
import sys
from unicodedata import normalize

import pytest

import purity
from purity._project.workspace.loader import load_workspace

FILES = {
    "All.sln": """Microsoft Visual Studio Solution File, Format Version 12.00
Project("{F}") = "Café", "MON CAFÉ\\café.CSPROJ", "{1}"
EndProject
""",
    "All.slnx": '<Solution>\n<Project Path="mon café\\Café.csproj" />\n</Solution>\n',
    "purity.toml": '# Déjà vu\nexclude = ["Généré.cs"]\n[declare]\n"Mètre.Règle" = ["io"]\n',
    ".gitignore": "# Déjà vu\nIgnoré.cs\n",
    "Directory.Build.props": """<?xml version="1.0" encoding="utf-8"?>
<Project>
  <PropertyGroup>
    <DefineConstants>
      FAST;
    </DefineConstants>
    <Common>$(MSBuildThisFileDirectory)PARTAGÉ\\</Common>
  </PropertyGroup>
</Project>
""",
    "Mon Café/Café.csproj": """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
  <ItemGroup Condition="Exists('$(Common)')">
    <Compile Remove="périmé\\**" />
    <Linked Include="$(Common)*È*.CS" />
    <Compile Include="@(Linked)" />
  </ItemGroup>
</Project>
""",
    "Mon Café/Tasse.cs": """// Déjà vu
class Tasse
{
    int gorgées;
#if FAST
    void Boire() => gorgées++;
#endif
    int Mesurer() => Mètre.Règle();
}
""",
    "Mon Café/Généré.cs": "class A { int Excluded() => 1; }",
    "Mon Café/Ignoré.cs": "class B { int Ignored() => 1; }",
    "Mon Café/Périmé/C.cs": "class C { int Removed() => 1; }",
    "Partagé/Mètre.cs": "class Mètre\n{\n    public static int Règle() => 1;\n}\n",
}
EXPECTED = {
    ("Mon Café/Tasse.cs", 6, "M:Tasse.Boire", "impure"),
    ("Mon Café/Tasse.cs", 8, "M:Tasse.Mesurer", "impure"),
    ("Mon Café/Ignoré.cs", 1, "M:B.Ignored", "pure"),
    ("Partagé/Mètre.cs", 3, "M:Mètre.Règle", "impure"),
}


def check(root, encode=str.encode, spell=str):
    for name, text in FILES.items():
        (root / spell(name)).parent.mkdir(parents=True, exist_ok=True)
        (root / spell(name)).write_bytes(encode(text))
    for solution in ("All.sln", "All.slnx"):
        report = purity.scan(root / solution, static_only=True, jobs=1, cache=False)
        assert report.notices == ()
        found = {(normalize("NFC", m.file), m.line, m.id, m.verdict) for m in report.methods}
        assert found == EXPECTED


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF8 * 2, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_encodings_and_line_ends(tmp_path, mark, encoding, line_end):
    check(tmp_path, lambda text: mark + text.replace("\n", line_end).encode(encoding))


def test_the_end_of_file_mark_that_dos_tools_append(tmp_path):
    check(tmp_path, lambda text: text.encode() + b"\x1a")


def test_names_whose_accents_are_separate_characters(tmp_path):
    check(tmp_path, spell=lambda name: normalize("NFD", name))


def test_a_locale_that_knows_only_ascii(tmp_path):
    check(tmp_path)
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "purity", "scan", tmp_path / "All.sln", "--format=json"]
    output = subprocess.check_output(command, env=os.environ | locale)
    found = json.loads(output)["methods"]
    assert {(m["file"], m["line"], m["id"], m["verdict"]) for m in found} == EXPECTED


@pytest.mark.parametrize(
    "folder", ["My%20App", "a;b", "it's (x86)", "$(P) @(I)", "[1] #!", "日本語", "bin", ".hidden"]
)
def test_the_folder_around_the_solution_may_have_any_name(tmp_path, folder):
    check(tmp_path / folder)


@pytest.mark.parametrize("declaration", ['"EXPANDED"', 'SYSTEM "symbol.txt"'])
@pytest.mark.parametrize("file", ["A.csproj", "Directory.Build.props"])
def test_entities_are_never_expanded(tmp_path, file, declaration):
    (tmp_path / "symbol.txt").write_text("EXPANDED")
    (tmp_path / "A.cs").write_text("class A { void M() {} }")
    (tmp_path / "A.csproj").write_text('<Project Sdk="Microsoft.NET.Sdk" />')
    (tmp_path / file).write_text(
        f"""<!DOCTYPE Project [<!ENTITY e {declaration}>]><Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><DefineConstants>&e;</DefineConstants></PropertyGroup></Project>"""
    )
    report = purity.scan(tmp_path, static_only=True, jobs=1)
    assert [method.id for method in report.methods] == ["M:A.M"]
    assert "EXPANDED" not in load_workspace(tmp_path).projects[0].targets[0].symbols
    (notice,) = report.notices
    assert notice.file == file
    assert "entities are not allowed" in notice.message
