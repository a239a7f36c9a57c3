"""The gate never passes code that it did not check."""

import json

import pytest

from purity._csharp.binding import bodies
from purity._csharp.syntax import limits
from purity._scan.compiling import members as compiling
from tests.cli.projects import project
from tests.project.workspace.test_variants import crowded
from tests.uses.checks.test_formats import validated

SOUND = "class A { [Pure] int F() => 1; }"
SOLUTION = '<Solution><Project Path="A/A.csproj"/><Project Path="B/B.csproj"/></Solution>'
CONFLICT = "<<<<<<< HEAD\nint G() => 1;\n=======\nint G() => 2;\n>>>>>>> topic"
# The path to check, the files, and what the finding says.
CASES = {
    "in a body": (".", {"a.cs": "class A { int n; int F() { n++; return n } }"}, "A.F was not"),
    "in a heading": (".", {"a.cs": "clas A { int F() => 1; }"}, "syntax error"),
    "in a field": (".", {"a.cs": "class A { int n = ); }"}, "syntax error"),
    "open comment": (".", {"a.cs": f"{SOUND}\n/* class B {{ }}"}, "not checked"),
    "open #if": (".", {"a.cs": f"{SOUND}\n#if X\nclass B {{ }}"}, "not checked"),
    "merge markers": (".", {"a.cs": f"class A {{\n{CONFLICT}\n}}"}, "not checked"),
    "binary": (".", {"a.cs": SOUND, "b.cs": "\0\0\0\0" * 99 + "\1"}, "a binary file"),
    "missing project": (
        "S.slnx",
        {"S.slnx": SOLUTION, "A/A.csproj": project(), "A/a.cs": SOUND},
        "B/B.csproj was not found",
    ),
    "damaged project": (".", {"A.csproj": "<Project", "a.cs": SOUND}, "default settings"),
    "missing source": (
        ".",
        {"A.csproj": project(items='<Compile Include="gone.cs" />'), "a.cs": SOUND},
        "gone.cs was not found",
    ),
    "razor": (".", {"a.cs": SOUND, "P.razor": "@code { int F() => 1;"}, "no closing }"),
}
WITHOUT_CODE = {
    "empty folder": (".", {"notes.txt": ""}, "no C# files"),
    "empty project": ("A.csproj", {"A.csproj": project()}, "no C# files"),
    "empty solution": ("S.slnx", {"S.slnx": "<Solution />"}, "no C# project"),
    "no project there": ("S.slnx", {"S.slnx": SOLUTION}, "A/A.csproj was not found"),
}


@pytest.fixture
def lay_out(write):
    def lay_out(case):
        path, files, expected = (CASES | WITHOUT_CODE)[case]
        for name, text in files.items():
            write(name, text)
        return path, expected

    return lay_out


def findings(run, *arguments):
    code, out, _ = run("check", "--format", "json", "--no-cache", "--jobs", 1, *arguments)
    found = json.loads(out)["findings"]
    assert code == any(finding["severity"] == "warning" for finding in found)
    return [(finding["rule"], finding["member"]) for finding in found]


@pytest.mark.parametrize("case", CASES | WITHOUT_CODE)
@pytest.mark.parametrize("name", ["text", "msbuild", "json", "sarif"])
def test_every_format_says_what_was_not_checked(run, lay_out, case, name):
    path, expected = lay_out(case)
    code, out, _ = run("check", path, "--format", name)
    if name == "sarif":
        out = json.dumps(validated(out)["results"])
    elif name == "json":
        out = json.dumps(json.loads(out)["findings"])
    assert (code, "PUR008" in out, expected in out) == (1, True, True), out
    assert name != "msbuild" or "): warning PUR008: " in out


@pytest.mark.parametrize("case", CASES)
def test_it_can_be_baselined(run, lay_out, case):
    path, _ = lay_out(case)
    assert run("check", path, "--update-baseline").code == 0
    assert findings(run, path) == []


@pytest.mark.parametrize("case", CASES | WITHOUT_CODE)
@pytest.mark.parametrize("setting", ['rules.PUR008 = "off"', 'ignore.PUR008 = ["*"]'])
def test_it_can_be_switched_off(run, write, lay_out, case, setting):
    path, _ = lay_out(case)
    write("purity.toml", f"check.{setting}")
    assert findings(run, path) == []


def test_a_file_is_known_by_its_path_from_the_baseline(run, write):
    write("src/a.cs", f"{SOUND}\nclas B {{ }}")
    run("check", "--update-baseline")
    write("src/b.cs", "clas C { }")
    assert findings(run) == findings(run, "src") == [("PUR008", "!:src/b.cs")]
    assert findings(run, "--exclude", "b.cs") == []
    write("purity.toml", 'check.ignore.PUR008 = ["src/b.*"]')
    assert findings(run) == []


def test_a_comment_silences_a_member(run, write):
    write("a.cs", "class A {\n// purity: ignore PUR008\nint F() {\nreturn ); }\nint G() => ); }")
    assert findings(run) == [("PUR008", "M:A.G")]


def test_callers_of_damaged_code_get_no_finding_of_their_own(run, write):
    write("a.cs", "class A { [Pure] int F() => G();\nint G() { return ); } }")
    assert findings(run) == [("PUR008", "M:A.G")]


def test_a_claim_that_rests_on_damaged_code_outside_the_scan(run, write):
    write("A.csproj", project())
    write("a.cs", "class A { [Pure] int F() => B.G(); int Unclaimed() => B.G(); }")
    write("b.cs", "class B { public static int G() { return ); } }")
    assert findings(run, "a.cs") == [("PUR008", "M:A.F")]


def test_a_file_beyond_the_size_limit_is_one_finding(run, write, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_FILE", 20)
    write("a.cs", "class A {\nint F() => 1;\nint G() => 2; }")
    assert findings(run) == [("PUR008", "!:a.cs")]


@pytest.mark.parametrize("error", [RecursionError(), KeyError("bug")])
def test_a_member_that_could_not_be_compiled(run, write, monkeypatch, error):
    def lower_member(method, *rest, lower=compiling.lower_member, **options):
        if method.name == "G":
            raise error
        return lower(method, *rest, **options)

    monkeypatch.setattr(compiling, "lower_member", lower_member)
    write("a.cs", "class A { [Pure] int F() => G();\nint G() => 1; }")
    assert findings(run) == [("PUR008", "M:A.G")]


def test_an_initialiser_that_could_not_be_compiled(run, write, monkeypatch):
    def lower_member(method, *rest, lower=compiling.lower_member, **options):
        if method.id == "M:A.#cctor":
            raise KeyError("bug")
        return lower(method, *rest, **options)

    monkeypatch.setattr(compiling, "lower_member", lower_member)
    write("a.cs", "class A { static object o = new(); int G() => 1; }")
    assert findings(run) == [("PUR008", "M:A.#cctor")]


def test_a_member_beyond_the_binders_limit(run, write, monkeypatch):
    def bind(context, *rest, bind=bodies._bind):
        if context.body.method.name == "G":
            raise limits.LimitError("too many trials")
        return bind(context, *rest)

    monkeypatch.setattr(bodies, "_bind", bind)
    write("a.cs", "class A { [Pure] int F() => G();\nint G() => 1; }")
    assert findings(run) == [("PUR008", "M:A.G")]


def test_code_that_is_nested_too_deeply(run, write):
    depth = limits.DEEPEST_CODE + 1
    write("a.cs", f"class A {{ [Pure] int F() => G();\nint G() => {'(' * depth}1{')' * depth}; }}")
    assert findings(run) == [("PUR008", "M:A.G")]


def test_a_claim_that_depends_on_a_build_that_was_not_analysed(run, write):
    body = "{\n#if Z\nn++;\n#endif\nreturn 1; }"
    code = f"class A {{ static int n; [Pure] int F() {body} int Unclaimed() {body} }}"
    for name, text in crowded({"A.cs": code}).items():
        write(name, text)
    assert findings(run) == [("PUR008", "M:A.F")]


def test_a_missing_library_is_no_finding(run, write):
    write("a.cs", "class A { [Pure] int F() => Acme.Tax.Rate(); }")
    assert findings(run, "--static-only") == []


def test_a_baseline_is_not_made_from_nothing(run, folder):
    assert run("check", "--update-baseline").code == 2
    assert list(folder.iterdir()) == []
