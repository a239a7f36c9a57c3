"""A run keeps the tests of whatever it did not call."""

import shutil

import pytest

from purity._uses.testing.generation.saving import _stamp

SOURCES = {
    "A/Calc.cs": "namespace Acme.@event; public partial class Calc { public int One() => 1; }",
    "A/Part.cs": "namespace Acme.@event; public partial class Calc { public int Two() => 2; }",
    "A/Lone.cs": "public class Lone { public int Three() => 3; }",
    "B/Other.cs": "public class Other { public int Four() => 4; }",
}


def build(sdk, folder):
    output = folder.parent / "bin" / f"{folder.name}.dll"
    output.parent.mkdir(exist_ok=True)
    return sdk.compile_library(folder.glob("*.cs"), output, options=["-debug:embedded"])


def generate(run, root, path, *names, flags=()):
    assemblies = [each for name in names for each in ("--assembly", root / "bin" / f"{name}.dll")]
    outcome = run("testgen", root / path, *assemblies, "-o", root / "tests", "--jobs", "1", *flags)
    assert outcome.code == 0, outcome.err
    return outcome.err


def written(root):
    return {file.name: file.read_text() for file in (root / "tests").iterdir()}


@pytest.fixture(scope="module")
def original(run, sdk, tmp_path_factory):
    root = tmp_path_factory.mktemp("original")
    for name, text in SOURCES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    for name in "AB":
        (root / name / f"{name}.csproj").write_text('<Project Sdk="Microsoft.NET.Sdk" />')
        build(sdk, root / name)
    generate(run, root, ".", "A", "B")
    return root


@pytest.fixture
def root(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def test_a_namespace_may_be_a_keyword(original):
    assert "using Acme.@event;" in written(original)["CalcTests.cs"]


@pytest.mark.parametrize(
    ("path", "assemblies", "flags", "message"),
    [
        (".", "A", ("--exclude", "B/"), "did not call: OtherTests.cs"),
        ("A", "A", (), "did not call: OtherTests.cs"),
        (".", "A", (), "did not call: OtherTests.cs"),
        (".", "AB", ("--type", "Lone"), "did not call: CalcTests.cs, OtherTests.cs"),
        (".", "AB", ("--exclude", "Part.cs"), "not replaced, since it tests Calc.Two()"),
    ],
)
def test_what_was_left_out_keeps_its_tests(run, root, path, assemblies, flags, message):
    before = written(root)
    assert message in generate(run, root, path, *assemblies, flags=flags)
    assert written(root) == before


def test_a_namesake_in_another_project_replaces_nothing(run, sdk, root):
    before = written(root)["LoneTests.cs"]
    (root / "B" / "Lone.cs").write_text(SOURCES["A/Lone.cs"].replace("3", "33"))
    build(sdk, root / "B")
    assert "LoneTests.cs: not replaced" in generate(run, root, "B", "B")
    assert written(root)["LoneTests.cs"] == before


def test_only_the_tests_of_code_that_has_gone_are_deleted(run, sdk, root):
    (root / "A" / "Part.cs").write_text("")
    (root / "A" / "Lone.cs").unlink()
    build(sdk, root / "A")
    # An earlier release named no subjects.
    (old := root / "tests" / "OldTests.cs").write_text(f"{_stamp(old, '// Old')}\n// Old")
    assert "deleted what has nothing left to test: LoneTests.cs" in generate(run, root, "A", "A")
    files = written(root)
    assert files.keys() == {
        "CalcTests.cs",
        "OldTests.cs",
        "OtherTests.cs",
        "RegressionTests.csproj",
    }
    assert "Two" not in files["CalcTests.cs"]
