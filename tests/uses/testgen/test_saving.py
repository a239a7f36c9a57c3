"""A run keeps the tests of whatever it did not call."""

import shutil
from unittest.mock import Mock

import pytest

from purity._base.errors import InputError
from purity._uses.testing.generation import saving
from purity._uses.testing.generation.saving import Snapshot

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
    outcome = run("testgen", root / path, *assemblies, "-o", root / "tests", "--jobs=1", *flags)
    assert outcome.code == 0, outcome
    return outcome.err


def written(root):
    return {file.name: file.read_text() for file in (root / "tests").glob("*.cs*")}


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
    ("path", "assemblies", "flags", "is_replayed"),
    [
        (".", "A", ("--exclude", "B/"), False),
        ("A", "A", (), False),
        (".", "A", (), False),
        (".", "AB", ("--type", "Lone"), True),
        (".", "AB", ("--exclude", "Part.cs"), True),
    ],
)
def test_what_was_left_out_keeps_its_tests(run, root, path, assemblies, flags, is_replayed):
    before = written(root)
    warnings = generate(run, root, path, *assemblies, flags=(*flags, "--accept"))
    assert ("OtherTests.cs: did not replay" not in warnings) == is_replayed
    assert written(root) == before


def test_a_namesake_in_another_project_replaces_nothing(run, sdk, root):
    before = written(root)["LoneTests.cs"]
    (root / "B" / "Lone.cs").write_text(SOURCES["A/Lone.cs"].replace("3", "33"))
    build(sdk, root / "B")
    warnings = generate(run, root, "B", "B", flags=["--accept"])
    assert "tests a Lone.Three() that this run lacks" in warnings
    assert written(root)["LoneTests.cs"] == before


def test_only_the_tests_of_code_that_has_gone_are_deleted(run, sdk, root):
    (root / "A" / "Part.cs").write_text("")
    (root / "A" / "Lone.cs").unlink()
    build(sdk, root / "A")
    notes = generate(run, root, "A", "A", flags=["--accept"])
    assert "deleted what has nothing left to test: LoneTests.cs" in notes
    files = written(root)
    assert files.keys() == {"CalcTests.cs", "OtherTests.cs", "RegressionTests.csproj"}
    assert ("One" in files["CalcTests.cs"], "Two" in files["CalcTests.cs"]) == (True, False)


def test_a_file_that_is_edited_during_the_run_is_not_replaced(tmp_path):
    (file := tmp_path / "CartTests.cs").write_text("generated")
    snapshot = Snapshot(tmp_path)
    file.write_text("edited")
    with pytest.raises(InputError, match=r"CartTests\.cs: was changed during the run"):
        snapshot.save({"ATests.cs": "new", "CartTests.cs": "newer"})
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(file, "edited")]


def test_a_full_disk_loses_no_test(tmp_path, monkeypatch):
    (tmp_path / "OldTests.cs").write_text("old")
    snapshot = Snapshot(tmp_path)
    monkeypatch.setattr(saving, "replace_file", Mock(side_effect=OSError(28, "No space")))
    with pytest.raises(InputError, match="No space"):
        snapshot.save({"OldTests.cs": None, "NewTests.cs": "new"})
    assert (tmp_path / "OldTests.cs").read_text() == "old"
