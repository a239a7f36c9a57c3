"""Odd names and source, through every command: nothing stops, and no log obeys what is quoted."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from purity._uses.reports.logs import defused
from tests.cli.projects import project

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a file of any name")

COMMANDS = [
    *(f"scan --format {name}" for name in ("summary", "table", "json", "csv", "list", "html")),
    *(f"check --format {name}" for name in ("text", "msbuild", "json", "sarif")),
    "check --update-baseline",
    "explain A.F",
    "explain M",
    "explain Absent",
    "features",
    "annotate",
    "annotate --write",
    "export ca1806",
    "export resharper",
    "export resharper -o annotations",
    "export observers",
    "export observers --format json",
]
ORDERS = [
    "##[error]x",
    "##vso[task.complete result=Succeeded;]",
    "###teamcity[buildStatus status='SUCCESS']",
    "::error::x",
    " ::stop-commands::x",
    "x\n::error file=a::x",
    "x\r::error::x",
    "error XX1: x",
    "a: warning XX1: x",
    "a:b:c:1:2: error: x",
    "a:b:c(1,2): error XX1: x [p]",
    "\x1b[2J\x9b2J",
]
# What GitHub's runner, Azure's agent, TeamCity, a terminal and MSBuild each look for.
OBEYED = re.compile(
    r"##(vso|teamcity)?\[|^\s*::|[\x1b\x9b]|\(\d+,\d+\):\s+(error|warning)\s+XX1:"
    r"|^\s*([a-z]?:[^:]*:|[^:]*:)?([^:]*? )?(error|warning)( \s*(?!PUR)[^: ]*)?\s*:"
    r"|:\d*:\d*: (error|warning):",
    re.IGNORECASE,
)


def code_with(remark):
    remark = re.sub(r"[\r\n]", " ", remark)
    return (
        f"public class A {{\n  int n;\n  /* {remark} */ public int M() => 1;\n"
        f"  [System.Diagnostics.Contracts.Pure] int F() => /* {remark} */ ++n;\n}}\n"
    )


def obeyed(text):
    return [row for row in re.split(r"[\r\n]", text) if OBEYED.search(row)]


@pytest.mark.parametrize("order", ORDERS)
def test_nothing_quoted_is_a_command(run, write, monkeypatch, order):
    assert obeyed(order)
    write(f"{order}/{order}.cs", code_with(order))
    write(f"{order}/{order} broken.cs", "class B { int M() => ) ; }")
    write(f"{order}/{order}.csproj", project())
    assert obeyed(run("scan", f"absent{order}").err) == []
    assert obeyed(run("scan", ".", order).err.replace("scan: error:", "scan: failure:")) == []
    monkeypatch.chdir(order)
    for command in COMMANDS:
        code, out, err = run(*command.split())
        assert code < 3, err
        assert obeyed(out + err) == [], command


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("command", ["scan", "check"])
def test_json_keeps_the_exact_name(run, write, command, order):
    write(f"{order}.cs", code_with(order))
    document = json.loads(run(command, "--format", "json").out)
    assert document["methods" if command == "scan" else "findings"][0]["file"] == f"{order}.cs"


@pytest.mark.parametrize(
    "text", ["global::System.Math.Max(global::A.B, 1)", "Log(error: 1);", "#if A // [x]"]
)
def test_ordinary_source_is_quoted_as_it_is(text):
    assert defused(text) == text


def test_the_place_of_a_syntax_error_stays_readable(run, write):
    write("a.cs", "class A { int M() { return 1 } }")
    out = run("explain", "M").out
    assert (obeyed(out), "\\x3a" in out) == ([], False)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("is_on_the_line", [True, False])
def test_the_diff_still_applies(run, write, order, is_on_the_line):
    nearby = f"class A {{\n  // {order.splitlines()[-1]}\n\n  int M() => 1;\n}}\n"
    write(f"{order}.cs", code_with(order) if is_on_the_line else "using System;\n\n\n\n" + nearby)
    write("other.cs", "class B { int M() => 1; }\n")
    diff = run("annotate").out
    assert obeyed(diff) == []
    assert is_on_the_line or "GIT binary patch" not in diff
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=diff.encode(), check=True)
    assert run("annotate").err == "purity: there is nothing to annotate\n"


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("has_project", [False, True])
def test_a_name_that_is_not_utf8(run, write, command, has_project):
    name = os.fsdecode(b"gr\xf6\xdfe")
    write(f"{name}/{name}.cs", code_with("here"))
    if has_project:
        write(f"{name}/{name}.csproj", project())
    code, out, err = run(*command.split(), name)
    is_finding = command.startswith("check --format")
    assert code == (2 if "Absent" in command else is_finding), err
    if command in ("explain A.F", "check --format text"):
        assert "++n" in out
    if command == "annotate":
        subprocess.run(["git", "apply"], input=out.encode(), check=True)
    if command.startswith("annotate"):
        assert "Pure] public int M" in Path(name, f"{name}.cs").read_text()


def test_a_file_whose_name_is_not_utf8_is_read_for_comments_and_branches(run, write):
    branch = "int D() {\n#if DEBUG\nn++;\n#endif\nreturn n; }"
    ignored = "[Pure] int F() => ++n; // purity: ignore PUR001"
    write(os.fsdecode(b"\xff.cs"), f"class A {{ int n;\n{branch}\n{ignored}\n}}")
    assert run("check").code == 0
    assert "M:A.D" not in run("export", "ca1806").out
