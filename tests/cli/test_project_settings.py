"""A scan gives each project, and each folder, the settings nearest to it."""

import json

import pytest

import purity
from purity import Definition, InputError, Kind
from purity._project.settings.model import Settings
from purity._scan.preparing import prepare

CODE = """\
using System;
namespace {name};
public class C
{{
    public static void Say() => Console.Beep();
    public static object Now() => DateTime.UtcNow;
    public static void Mail() => Mailer.Send();
    public static void Flagged()
    {{
#if LOUD
        System.IO.File.Delete("a");
#endif
    }}
}}
"""
PLAIN = {"Say": "impure", "Now": "pure", "Mail": "unknown", "Flagged": "pure"}


def project(body="", frameworks="net8.0"):
    properties = f"<PropertyGroup><TargetFrameworks>{frameworks}</TargetFrameworks></PropertyGroup>"
    return f'<Project Sdk="Microsoft.NET.Sdk">{properties}<ItemGroup>{body}</ItemGroup></Project>'


@pytest.fixture(autouse=True)
def solution(write):
    write(
        "All.slnx", '<Solution><Project Path="A/A.csproj"/><Project Path="B/B.csproj"/></Solution>'
    )
    for name in "AB":
        write(f"{name}/{name}.csproj", project())
        write(f"{name}/C.cs", CODE.format(name=name))


def verdicts(path, name, **options):
    methods = purity.scan(path, static_only=True, jobs=1, **options).methods
    own = (method for method in methods if method.id.startswith(f"M:{name}."))
    return {method.id.rpartition(".")[2]: method.verdict for method in own}


@pytest.mark.parametrize(
    ("settings", "changes"),
    [
        ('definition = "deterministic"', {"Now": "impure"}),
        ('allow = ["io:console"]', {"Say": "pure"}),
        ('define = ["LOUD"]', {"Flagged": "impure"}),
        ('[declare]\n"Mailer.*" = []', {"Mail": "pure"}),
    ],
)
def test_a_project_has_its_own_settings_alone_or_not(write, settings, changes):
    assert verdicts(".", "A") == PLAIN  # The cache now holds an answer without them.
    write("A/purity.toml", settings)
    for path in (".", "All.slnx", "A/A.csproj"):
        assert verdicts(path, "A") == PLAIN | changes
    assert verdicts(".", "B") == PLAIN


def test_the_nearest_file_wins_key_by_key_and_flags_win_over_all(write):
    outer = 'definition = "deterministic"\nallow = ["logs"]\n[declare]\n"Mailer.*" = []'
    write("purity.toml", outer)
    write("A/purity.toml", 'allow = ["io"]\n[declare]\n"A.C.Flagged" = ["writes-static"]')
    assert verdicts(".", "A") == {
        "Say": "pure",
        "Now": "impure",
        "Mail": "pure",
        "Flagged": "impure",
    }
    assert verdicts(".", "A", allow=[])["Say"] == "impure"
    write("A/purity.toml", "root = true")
    assert verdicts(".", "A") == PLAIN


def test_a_method_names_its_definition_where_that_is_not_the_reports(write, run):
    write("A/purity.toml", 'definition = "strict"\nallow = ["io:console"]')
    report = json.loads(run("scan", "--format", "json").out)
    first, last = report["methods"][0], report["methods"][-1]
    assert report["definition"] == "side-effect-free"
    assert (first["definition"], first["allowed"]) == ("strict", ["io:console"])
    assert not {"definition", "allowed"} & last.keys()
    cached = purity.scan(".").methods[0]
    assert (cached.definition, cached.allowed) == (Definition.STRICT, (Kind.CONSOLE,))
    assert "4 with other settings" in run("scan").out
    assert "Definition  strict" in run("explain", "A.C.Now").out


def test_a_project_is_predicted_by_the_forest_of_its_definition(write):
    write("A/purity.toml", 'definition = "strict"')
    alone, together = (purity.scan(path, jobs=1).methods[2] for path in ("A", "."))
    assert alone.pure_probability is not None
    assert together.pure_probability == alone.pure_probability


def test_a_declaration_holds_for_its_projects_code_whoever_calls_that(write):
    write("A/purity.toml", '[declare]\n"Mailer.*" = []\n"Gone.*" = []')
    write("B/B.csproj", project('<ProjectReference Include="../A/A.csproj" />'))
    write("B/D.cs", "namespace B; class D { static void Through() => A.C.Mail(); }")
    for path in (".", "B"):
        assert verdicts(path, "B") == PLAIN | {"Through": "pure"}
    [notice] = purity.scan(".", static_only=True).notices
    assert (notice.file, notice.message) == (
        "A/purity.toml",
        "the declaration of Gone.* matches nothing",
    )


def test_a_folder_within_a_project_may_have_settings_too(write):
    write("A/Shell/purity.toml", 'allow = ["io"]')
    write("A/Shell/D.cs", "namespace A; class D { static void Main() => C.Say(); }")
    assert verdicts(".", "A") == PLAIN | {"Main": "pure"}


def test_excludes_are_relative_to_their_own_file(write):
    write("A/purity.toml", 'exclude = ["/C.cs"]')
    assert (verdicts(".", "A"), verdicts(".", "B")) == ({}, PLAIN)
    assert verdicts(".", "A", exclude=[]) == PLAIN


def test_the_settings_in_an_excluded_folder_are_not_read(write):
    write("A/purity.toml", "not TOML")
    with pytest.raises(InputError, match=r"A.purity\.toml: not valid TOML"):
        purity.scan(".")
    write("purity.toml", 'exclude = ["A/"]')
    assert (verdicts(".", "A"), verdicts(".", "B")) == ({}, PLAIN)


def test_a_pack_is_for_the_project_that_names_it(write):
    write("A/mail.pack", "format 1\nnamespaces Acme\n[Acme.Mailer]\nSend : io:network")
    write("A/purity.toml", 'packs = ["mail.pack"]')
    for name in "AB":
        write(f"{name}/C.cs", "using Acme;\n" + CODE.format(name=name))
    assert (verdicts(".", "A")["Mail"], verdicts(".", "B")["Mail"]) == ("impure", "unknown")


def test_a_reference_is_for_the_project_that_names_it(write, folder):
    write("A/Acme.dll", "")
    write("A/purity.toml", 'reference = ["Acme.dll"]')
    workspace, _ = prepare(folder, Settings())
    assert [[dll.name for dll in one.assemblies] for one in workspace.projects] == [
        ["Acme.dll"],
        [],
    ]


def test_a_project_may_choose_its_framework(write):
    for name in "AB":
        write(f"{name}/{name}.csproj", project(frameworks="net8.0;net48"))
        write(f"{name}/C.cs", CODE.format(name=name).replace("LOUD", "NET48"))
    write("A/purity.toml", 'framework = "net8.0"')
    assert (verdicts(".", "A")["Flagged"], verdicts(".", "B")["Flagged"]) == ("pure", "impure")


def test_a_solutions_settings_reach_its_projects_in_other_folders(write):
    write("build/All.slnx", '<Solution><Project Path="../A/A.csproj"/></Solution>')
    write("build/purity.toml", 'allow = ["io"]')
    write("A/purity.toml", 'definition = "deterministic"')
    assert verdicts("build/All.slnx", "A") == PLAIN | {"Say": "pure", "Now": "impure"}


@pytest.mark.parametrize(
    ("outer", "inner", "reported"),
    [
        ("", '[check.rules]\nPUR001 = "off"', "B"),
        ('[check.rules]\nPUR001 = "off"', '[check.rules]\nPUR001 = "warning"', "A"),
        ('[check.rules]\nPUR001 = "off"', '[check.rules]\nPUR002 = "note"', ""),
        ("", '[check.ignore]\nPUR001 = ["*.Say"]', "B"),
        ("", 'allow = ["io:console"]', "B"),
        ("", "[check]\npure-attributes = []", "B"),
    ],
)
def test_check_takes_each_projects_rules(write, run, outer, inner, reported):
    write("purity.toml", f'check.pure-attributes = ["Clean"]\n{outer}')
    write("A/purity.toml", inner)
    for name in "AB":
        code = CODE.format(name=name).replace("public static void Say", "[Clean] static void Say")
        write(f"{name}/C.cs", code)
    rows = run("check", "--static-only").out.splitlines()
    assert "".join(row[0] for row in rows if " PUR001 " in row) == reported


def test_a_baseline_remembers_what_pure_meant_in_each_project(write, run):
    write("A/purity.toml", 'allow = ["io"]')
    assert run("check", "--update-baseline").code == 0
    assert run("check", "A", "--update-baseline").code == 0
    assert [run("check", path).code for path in (".", "A", "B")] == [0, 0, 0]
    write("A/purity.toml", "")
    assert "made when a pure method could have io\n" in run("check").err


def test_annotate_takes_each_projects_attributes(write, run):
    write("A/purity.toml", 'check.pure-attributes = ["Clean"]')
    for name in "AB":
        write(
            f"{name}/C.cs",
            f"public class {name}\n{{\n    [Clean]\n    public int One() => 1 + 1;\n}}\n",
        )
    diff = run("annotate").out
    assert "B/C.cs" in diff
    assert "A/C.cs" not in diff


def test_check_refuses_a_misspelt_rule_in_a_projects_settings(write, run):
    write("A/purity.toml", '[check.rules]\nPUR01 = "off"')
    outcome = run("check")
    assert outcome.code == 2
    assert "purity.toml:2: check: rules: no rule 'PUR01'" in outcome.err
