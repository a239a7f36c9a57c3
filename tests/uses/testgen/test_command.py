"""`purity testgen`, from the command line to the files."""

import re
from xml.etree import ElementTree

import pytest

from purity._uses.reports.logs import defused

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>{}</TargetFramework></PropertyGroup>
</Project>"""
NO_FEEDS = "<configuration><packageSources><clear /></packageSources></configuration>"


@pytest.fixture
def project(sdk, tmp_path):
    folder = tmp_path / "R&D" / "Sums"
    folder.mkdir(parents=True)
    (folder / "Sums.csproj").write_text(PROJECT.format(sdk.framework))
    (folder / "nuget.config").write_text(NO_FEEDS)
    return folder


def test_it_builds_the_project_and_writes_beside_it(run, project):
    (project / "Sum.cs").write_text("public static class Sum { public static int One() => 1; }")
    code, out, _ = run("testgen", project)
    written = project.with_name("Sums.RegressionTests")
    assert (code, out.splitlines()[0]) == (0, f"Wrote 1 xunit test of 1 member to {written}")
    assert "Assert.Equal(1, Sum.One());" in (written / "SumTests.cs").read_text()
    reference = ElementTree.parse(written / "RegressionTests.csproj").find("*/ProjectReference")
    assert reference.get("Include") == "../Sums/Sums.csproj"


def test_a_failed_build_shows_the_compilers_message(run, project):
    (project / "Sum.cs").write_text("public class Sum { public int One() => two; }")
    code, _, err = run("testgen", project)
    assert code == 2
    assert "Sum.cs(1,40): CS0103: The name 'two' does not exist" in err
    assert "\\x" not in err
    assert defused(err) == err


@pytest.mark.parametrize(
    ("flags", "settings"), [(("--define", "SAFE"), ""), ((), 'define = ["SAFE"]')]
)
def test_it_does_not_build_other_code_than_it_scans(run, project, flags, settings):
    (project / "Sum.cs").write_text("public class Sum { }")
    (project / "purity.toml").write_text(settings)
    code, _, err = run("testgen", project, *flags)
    assert code == 2
    assert "dotnet build would not use the symbols" in err


def test_with_no_sdk_it_says_what_to_install(run, example, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("DOTNET_ROOT", raising=False)
    code, _, err = run("testgen", example)
    assert code == 2
    assert "install the .NET SDK" in err


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "cannot be read"), (b"text", "is not a .NET assembly"), (b"MZ..", "cannot be loaded")],
)
def test_a_bad_assembly_is_named(run, sdk, example, tmp_path, content, message):
    bad = tmp_path / "Bad.dll"
    if content:
        bad.write_bytes(content)
    code, _, err = run("testgen", example, "--assembly", bad, "-o", tmp_path / "out")
    assert code == 2
    assert f"{bad}: {message}" in err
    assert not (tmp_path / "out").exists()


def test_a_filter_that_matches_nothing_is_refused(run, example, shop):
    code, _, err = run("testgen", example, "--assembly", shop, "--type", "Trolley")
    assert code == 2
    assert "--type Trolley: no scanned type" in err


def test_it_writes_beside_the_users_files(run, example, shop, contents, tmp_path):
    command = ("testgen", example, "--assembly", shop, "--output", tmp_path, "--threshold", 0.9)
    (mine := tmp_path / "CartTests.cs").write_text("// Mine")
    out = run(*command).out
    assert int(re.search(r"analysis adds (\d+)%", out)[1]) > 0
    assert (mine.read_text(), "new Cart(" in (tmp_path / "Cart2Tests.cs").read_text()) == (
        "// Mine",
        True,
    )
    written = sum(file.read_text().count("[Fact]") for file in tmp_path.glob("*.cs"))
    assert out.startswith(f"Wrote {written} xunit tests")
    assert "// Predicted pure (0." in (tmp_path / "CatalogueTests.cs").read_text()
    before = contents(tmp_path)
    code, out, err = run(*command)
    assert (code, err, contents(tmp_path)) == (0, "", before)
    assert out.startswith(f"Replayed {written} tests")


def test_a_filtered_type_still_gets_its_arguments(run, example, shop, tmp_path):
    assert run("testgen", example, "--assembly", shop, "-o", tmp_path, "--type", "Cart").code == 0
    assert [each.name for each in tmp_path.glob("*Tests.cs")] == ["CartTests.cs"]
    assert "new Product(" in (tmp_path / "CartTests.cs").read_text()
