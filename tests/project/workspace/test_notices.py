"""A warning goes into reports that are shared, so its paths start at the scanned folder."""

import pytest


def project(inside):
    framework = "<PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>"
    return f'<Project Sdk="Microsoft.NET.Sdk">{framework}{inside}</Project>'


@pytest.fixture
def warnings(scanned):
    def warnings(inside):
        files = {"src/A/A.csproj": project(inside), "src/A/a.cs": "class A {}", "src/x.dll": "junk"}
        return [(notice.file, notice.message) for notice in scanned(files, "src").notices]

    return warnings


@pytest.mark.parametrize(("path", "shown"), [("src/x.props", "x.props"), ("x.props", "../x.props")])
def test_a_path_in_a_message_is_relative(warnings, tmp_path, path, shown):
    found = warnings(f'<Import Project="{tmp_path / path}" />')
    assert found == [("A/A.csproj", f"the import {shown} was not found")]


def test_an_import_that_the_sdk_makes_is_put_down_to_the_project(warnings):
    name = "CustomAfterDirectoryBuildTargets"
    found = warnings(f"<PropertyGroup><{name}>gone.targets</{name}></PropertyGroup>")
    assert found == [("A/A.csproj", f"the import $({name}) was not found")]


def test_an_assembly_is_named_from_the_scanned_folder(warnings):
    reference = '<Reference Include="x"><HintPath>../x.dll</HintPath></Reference>'
    assert [file for file, _ in warnings(f"<ItemGroup>{reference}</ItemGroup>")] == ["x.dll"]
