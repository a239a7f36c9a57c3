"""A notice says whether code that was asked for went unread, which is what `check` fails on."""

import os

import pytest

import purity

SDK = '<Project Sdk="Microsoft.NET.Sdk">{}</Project>'
GOOD = "class A { int M() => 1; }"
BROKEN = "class B { int M() { return 1 } }"


def notices(root, files, scan="", **options):
    for name, text in ({"A/A.csproj": SDK.format(""), "A/A.cs": GOOD} | files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    report = purity.scan(root / scan, static_only=True, jobs=1, **options)
    return [(notice.file, notice.unread) for notice in report.notices]


def items(text):
    return {"A/A.csproj": SDK.format(f"<ItemGroup>{text}</ItemGroup>")}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"A/B.cs": BROKEN}, ("A/B.cs", True)),
        ({"A/B.cs": "\0\0\0\0"}, ("A/B.cs", True)),
        ({"A/A.csproj": "<Project"}, ("A/A.csproj", True)),
        ({"Directory.Build.props": "<Project"}, ("Directory.Build.props", True)),
        (items('<Compile Include="Gone.cs" />'), ("A/A.csproj", True)),
        (items('<ProjectReference Include="Gone.csproj" />'), ("A/A.csproj", True)),
        (items('<Reference Include="Gone.dll" />'), ("A/A.csproj", False)),
    ],
)
def test_what_was_asked_for(tmp_path, files, expected):
    assert notices(tmp_path, files) == [expected]


def test_a_project_that_a_solution_lacks(tmp_path):
    text = '<Solution><Project Path="A/A.csproj" /><Project Path="B/B.csproj" /></Solution>'
    assert notices(tmp_path, {"All.slnx": text}, "All.slnx") == [("All.slnx", True)]


def test_context_and_excluded_files_were_not_asked_for(tmp_path):
    files = items('<ProjectReference Include="../B/B.csproj" />')
    files |= {"B/B.csproj": "<Project", "B/B.cs": GOOD, "A/Old.cs": BROKEN}
    found = notices(tmp_path, files, "A", exclude=["Old.cs"])
    assert found == [("../B/B.csproj", False), ("Old.cs", False)]


def test_a_folder_that_cannot_be_listed(tmp_path, monkeypatch):
    def scandir(folder, real=os.scandir):
        if str(folder).endswith("Secret"):
            raise PermissionError(13, "Permission denied")
        return real(folder)

    monkeypatch.setattr(os, "scandir", scandir)
    assert notices(tmp_path, {"A/Secret/S.cs": ""}) == [("A/Secret", True)]
    assert notices(tmp_path, {}, exclude=["Secret/"]) == [("A/Secret", False)]
