"""`purity annotate` on files as people keep them. What it adds is in `tests/uses/annotation`."""

import codecs
import os
import subprocess

import pytest

from purity._cli import annotate
from tests.cli.projects import project, project_testing

BEFORE = "// Größe…\nclass A\n{\n    int M() => 1;\n}"
AFTER = (
    "// Größe…\nusing System.Diagnostics.Contracts;\n\nclass A\n{\n    [Pure]\n    int M() => 1;\n}"
)


@pytest.mark.parametrize(
    ("mark", "encoding", "line_end"),
    [
        (b"", "utf-8", "\n"),
        (b"", "utf-8", "\r"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\n"),
        (b"", "cp1252", "\r\n"),
    ],
)
def test_encoding_and_line_ends_are_kept(run, folder, mark, encoding, line_end):
    file = folder / "a.cs"
    file.write_bytes(mark + BEFORE.replace("\n", line_end).encode(encoding))
    assert run("annotate", "--write") == (0, "Added [Pure] to 1 method in 1 file.\n", "")
    assert file.read_bytes() == mark + AFTER.replace("\n", line_end).encode(encoding)


def test_the_diff_changes_nothing_and_git_applies_it(run, folder):
    (folder / "src").mkdir()
    names = ["a b.cs", "名前.cs", *(['q"\t.cs'] if os.name == "posix" else [])]

    def contents(text):
        return [
            f"\ufeff{text}".replace("A", f"A{i}").replace("\n", "\r\n").encode()
            for i in range(len(names))
        ]

    files = [folder / "src" / name for name in names]
    for file, data in zip(files, contents(BEFORE), strict=True):
        file.write_bytes(data)
    code, diff, _ = run("annotate", "src")
    assert (code, [file.read_bytes() for file in files]) == (0, contents(BEFORE))
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=diff.encode(), check=True)
    assert [file.read_bytes() for file in files] == contents(AFTER)


def test_a_method_must_be_pure_in_every_project_that_compiles_it(run, write):
    write("Shared.cs", "class S { int A() => Local.Get(); int B() => 1; }")
    for name, body in {"One": "1", "Two": "n++"}.items():
        write(f"{name}/{name}.csproj", project(items='<Compile Include="../Shared.cs" />'))
        write(
            f"{name}/Local.cs",
            f"class Local {{ static int n; public static int Get() => {body}; }}",
        )
    assert "+class S { int A() => Local.Get(); [Pure] int B() => 1; }" in run("annotate").out
    outcome = run("annotate", "One/One.csproj")
    assert "Shared.cs" not in outcome.out
    assert "../Shared.cs: not annotated: it is a link, or lies outside" in outcome.err


def test_an_override_in_a_test_keeps_the_claim_off(run, write):
    write("Lib/Lib.csproj", project())
    write("Lib/A.cs", "public class A { public virtual int M() => 1; }")
    assert "[Pure]" in run("annotate").out
    write("Tests/Tests.csproj", project_testing("Lib"))
    write("Tests/Spy.cs", "class Spy : A { int calls; public override int M() => calls++; }")
    assert run("annotate").out == ""


def test_a_framework_without_the_attribute_is_named(run, write):
    write("Old.csproj", project("net8.0;net35"))
    write("a.cs", BEFORE)
    outcome = run("annotate")
    assert outcome.out == ""
    assert "a.cs: not annotated: net35 has no System.Diagnostics.Contracts.Pure" in outcome.err


def test_jetbrains_package_need_not_be_restored(run, write):
    write("a.cs", "using JetBrains.Annotations;\nclass A { int M() => 1; }\n")
    added = [each for each in run("annotate").out.splitlines() if each.startswith("+")]
    assert added == ["+++ b/a.cs", "+class A { [Pure] int M() => 1; }"]


def test_invalid_bytes_are_not_rewritten(run, folder):
    data = codecs.BOM_UTF8 + b"// \xff\nclass A { int M() => 1; }"
    (folder / "a.cs").write_bytes(data)
    assert "a.cs: not annotated: some of its bytes" in run("annotate", "--write").err
    assert (folder / "a.cs").read_bytes() == data


def test_one_read_only_file_stops_all_writing(run, write, folder):
    write("a.cs", BEFORE)
    write("b.cs", BEFORE.replace("A", "B"))
    (folder / "b.cs").chmod(0o444)
    outcome = run("annotate", "--write")
    assert (outcome.code, (folder / "a.cs").read_text("utf-8")) == (2, BEFORE)
    assert "b.cs: cannot be written: it is read-only" in outcome.err


def test_a_file_edited_during_the_scan_is_left_alone(run, write, folder, monkeypatch):
    def scan_then_edit(options, scan_with=annotate.scan_with):
        scan = scan_with(options)
        write("a.cs", f"// Saved just now.\n{BEFORE}")
        return scan

    write("a.cs", BEFORE)
    monkeypatch.setattr(annotate, "scan_with", scan_then_edit)
    assert "a.cs: not annotated: it has changed" in run("annotate", "--write").err
    assert "Pure" not in (folder / "a.cs").read_text("utf-8")


def test_a_projects_own_attribute_counts_as_a_claim(run, write):
    write("a.cs", "class A { [NoEffects] int M() => 1; }")
    assert "[Pure]" in run("annotate").out
    write("purity.toml", '[check]\npure-attributes = ["NoEffects"]')
    assert run("annotate") == (0, "", "purity: there is nothing to annotate\n")
