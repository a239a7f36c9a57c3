"""What fails the run, and the three ways to stop it: settings, comments and the baseline."""

import json

import pytest

from purity._uses.checks.rules import RULE_CODES, RULES

SHOP = """
    namespace Shop;
    class Cart
    {
        int reads;
        [Pure] int Peek() => ++reads;
        void Tidy(string name) { name.Trim(); }
        static int Tax(int net) => net / 5;
        static int Gross(int net) => net + Tax(net);
        static int Twice(int net) => 2 * Gross(net);
    }
"""
DISABLE = "#pragma warning disable PUR002"
NOISY = SHOP.replace("=> net / 5;", "{ System.Console.Beep(); return 1; }")


@pytest.fixture
def found(run):
    """Each finding as `rule severity member`, having checked that the exit code agrees."""

    def found(*arguments):
        code, out, _ = run("check", "--format", "json", "--static-only", *arguments)
        findings = json.loads(out)["findings"]
        assert code == any(each["severity"] == "warning" for each in findings)
        return [
            f"{each['rule']} {each['severity']} {each['member'].split('(')[0].split('.')[-1]}"
            for each in findings
        ]

    return found


def test_no_two_rules_share_a_code():
    assert len(set(RULE_CODES)) == len(RULES)


def test_clean_code_passes(write, run):
    write("a.cs", "class C { [Pure] int F() => 1; }")
    assert run("check") == (0, "0 findings\n", "")


def test_a_prediction_is_only_a_note(write, run):
    write("a.cs", "class C { [Pure] void F(Acme.Writer w) { w.WriteLine(1); w.Flush(); } }")
    code, out, _ = run("check", "--format", "json")
    (finding,) = json.loads(out)["findings"]
    assert (code, finding["severity"], finding["basis"]) == (0, "note", "predicted")


def test_a_claim_is_held_to_the_projects_definition(write, found):
    write("a.cs", "class C { [Pure] long Now() => System.DateTime.UtcNow.Ticks; }")
    assert found() == []
    assert found("--definition", "deterministic") == ["PUR001 warning Now"]


def test_a_claim_binds_other_projects_and_each_finding_comes_once(write, found):
    project = '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{}</PropertyGroup>{}</Project>'
    frameworks = "<TargetFrameworks>net8.0;net48</TargetFrameworks>"
    reference = '<ItemGroup><ProjectReference Include="../A/A.csproj" /></ItemGroup>'
    write("A/A.csproj", project.format(frameworks, ""))
    write("A/I.cs", "public interface I { [Pure] int F(); }")
    write("B/B.csproj", project.format(frameworks, reference))
    source = """
        class C : I { int n; public int F() => ++n; void G(string s) { s.Trim();
        #if NET48
            s.ToUpperInvariant();
        #endif
        } }
    """
    write("B/C.cs", source)
    assert found() == ["PUR001 warning F", "PUR002 warning G", "PUR002 warning G"]


def test_a_test_may_call_only_to_see_that_nothing_throws(write, found):
    project = "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>{}</PropertyGroup></Project>"
    write("a.cs", "class C { void F(string s) { int.Parse(s); } void G(string s) { s.Trim(); } }")
    write("A.csproj", project.format(""))
    assert found() == ["PUR002 warning G", "PUR002 note F"]
    write("A.csproj", project.format("<IsTestProject>true</IsTestProject>"))
    assert found() == ["PUR002 warning G"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ["PUR001 warning Peek", "PUR002 warning Tidy"]),
        ('rules = { PUR001 = "off", PUR002 = "note" }', ["PUR002 note Tidy"]),
        ('ignore.PUR001 = ["Shop.Cart.*"]', ["PUR002 warning Tidy"]),
        ('ignore.PUR002 = ["System.String.Trim"]', ["PUR001 warning Peek"]),
        ('ignore.PUR002 = ["M:Shop.Cart.Tidy(System.String)"]', ["PUR001 warning Peek"]),
        ('ignore.PUR002 = ["Cart"]', ["PUR001 warning Peek", "PUR002 warning Tidy"]),
    ],
)
def test_settings(write, found, settings, expected):
    write("a.cs", SHOP)
    write("purity.toml", f"[check]\n{settings}")
    assert found() == expected


def test_a_project_names_its_own_attribute(write, found):
    write("a.cs", "class C { int n; [Calm] int F() => ++n; }")
    assert found() == []
    write("purity.toml", '[check]\npure-attributes = ["Acme.CalmAttribute"]')
    assert found() == ["PUR001 warning F"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            '[check.rules]\n\npur002 = "off"',
            ":3: check: rules: no rule 'pur002'; did you mean 'PUR002'",
        ),
        ('[check.rules]\nPUR002 = "error"', ":2: check: rules: PUR002: no severity 'error'"),
        ('[check.ignore]\nPUR002 = "A.*"', ":2: check: ignore: PUR002: expected a list"),
        ("[check]\npure_attributes = []", ":2: check: no setting 'pure_attributes'; did you mean"),
        ("[check]\nallow = []", ":2: check: move 'allow' above"),
        ("check = 1", ":1: check: expected a table"),
    ],
)
def test_a_mistake_in_the_settings_names_its_line(write, run, settings, expected):
    write("a.cs", SHOP)
    write("purity.toml", settings)
    code, _, err = run("check")
    assert (code, expected in err) == (2, True), err


@pytest.mark.parametrize(
    ("member", "is_silenced"),
    [
        ("void F() {\n s.Trim(); // purity: ignore PUR002\n }", True),
        ("void F() {\n // purity: ignore PUR001, PUR002 as it\n // warms up\n s.Trim(); }", True),
        ("void F() {\n // purity: ignore PUR002\n s\n .Trim()\n .Trim(); }", True),
        ("// purity: ignore PUR002\n [Obsolete]\n void F() {\n\n s.Trim(); }", True),
        ("// purity: ignore PUR002\n int P {\n get {\n s.Trim(); return 1; } }", True),
        ("void F() {\n s.Trim(); /* Purity: Ignore pur002 */\n }", True),
        ("void F() {\n /* slow, so\n purity: ignore PUR002 */\n\n s.Trim(); }", True),
        ("#pragma warning disable CS0168, PUR002 // why\n int n;\n void F() { s.Trim(); }", True),
        (f"{DISABLE}\n#pragma warning restore CS0168\n void F() {{ s.Trim(); }}", True),
        (f"{DISABLE}\n#pragma warning restore PUR002\n void F() {{ s.Trim(); }}", False),
        (f"{DISABLE}\n#pragma warning restore\n void F() {{ s.Trim(); }}", False),
        (f"void F() {{ s.Trim(); }}\n{DISABLE}", False),
        ("#pragma warning disable\n void F() { s.Trim(); }", False),
        ("void F() {\n s.Trim(); // purity: ignore PUR001\n }", False),
        ("void F() {\n s = null; // purity: ignore PUR002\n s.Trim(); }", False),
        ('void F() {\n s.Replace("// purity: ignore PUR002", ""); }', False),
        ('void F() {\n s = @"\n // purity: ignore PUR002\n"; s.Trim(); }', False),
    ],
)
def test_comments(write, found, member, is_silenced):
    write("a.cs", f"class C {{ string s;\n{member}\n}}")
    assert (found() == []) is is_silenced


def test_a_comment_that_names_no_rule_is_pointed_out(write, run):
    write(
        "a.cs",
        "class C { void F(string s) { s.Trim(); } } // purity: ignore\n// purity: ignore PUR2",
    )
    code, _, err = run("check")
    assert code == 1
    assert "a.cs: line 1: the comment ignores nothing" in err
    assert "a.cs: line 2: the comment names PUR2" in err


def test_a_baseline_survives_moved_code_but_admits_nothing_new(write, found, folder):
    write("a.cs", SHOP)
    assert found("--update-baseline") == []
    (folder / "a.cs").unlink()
    write("src/moved.cs", "\n\n" + SHOP)
    assert found() == found("src") == []
    write("src/moved.cs", SHOP.replace("name.Trim();", "name.Trim();\nname.Trim();"))
    assert found() == ["PUR002 warning Tidy"]


def test_a_baseline_holds_whether_or_not_a_parameters_type_is_restored(write, found):
    write("a.cs", "using Acme; class C { int n; [Pure] int F(Json[] all, int i) => ++n; }")
    write("package.cs", "namespace Acme; class Json { }")
    found("--update-baseline")
    write("package.cs", "")
    assert found() == []


def test_lost_purity_is_reported_at_its_cause(write, found, run):
    write("a.cs", SHOP)
    found("--update-baseline")
    write("a.cs", NOISY)
    assert found() == ["PUR006 warning Tax"]
    assert "output (io:console): Cart.Tax calls Console.Beep; 2 callers" in run("check").out
    assert found("--update-baseline") == found() == []


def test_purity_that_is_only_in_doubt_is_a_note(write, found):
    write("a.cs", SHOP)
    found("--update-baseline")
    write("a.cs", SHOP.replace("net / 5", "Acme.Rates.Of(net)"))
    assert found() == ["PUR006 note Tax"]


def test_accepting_a_suspicion_does_not_accept_its_proof(write, found):
    lazy = "class C { object o; object Peek() => o; [Pure] object F() => o ??= new(); }"
    write("a.cs", lazy)
    assert found() == ["PUR001 note F"]
    assert found("--update-baseline") == found() == []
    write("a.cs", lazy.replace("??=", "="))
    assert found() == ["PUR001 warning F"]
    found("--update-baseline")
    write("a.cs", lazy)
    assert found() == []


def test_updating_from_a_part_keeps_the_rest(write, found, folder):
    write("a/a.cs", SHOP)
    write("b/b.cs", SHOP.replace("Cart", "Till"))
    found("--update-baseline")
    whole = (folder / "purity-baseline.json").read_text()
    for part in (["b"], ["--exclude", "a/"]):
        found(*part, "--update-baseline")
        assert (folder / "purity-baseline.json").read_text() == whole
    (folder / "a/a.cs").unlink()
    found("--update-baseline")
    assert "Cart" not in (folder / "purity-baseline.json").read_text()


def test_an_update_keeps_the_entries_of_a_rule_that_is_off(write, found):
    write("a.cs", SHOP)
    found("--update-baseline")
    write("purity.toml", 'check.rules.PUR002 = "off"')
    found("--update-baseline")
    write("purity.toml", "")
    assert found() == []


def test_a_named_baseline_must_exist_unless_it_is_being_made(write, run, found):
    write("a.cs", SHOP)
    code, _, err = run("check", "--baseline", "old.json")
    assert (code, "old.json: cannot be read" in err) == (2, True)
    found("--baseline", "old.json", "--update-baseline")
    assert found("--baseline", "old.json") == [] != found()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<<<<<<< HEAD", "not a baseline, or a damaged one"),
        ('{"format": 1, "methods": []}', "not a baseline, or a damaged one"),
        ('{"format": 2}', "format 2 is newer"),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--update-baseline"]])
def test_a_bad_baseline_is_refused_and_left_alone(write, run, folder, text, expected, flags):
    write("a.cs", SHOP)
    write("purity-baseline.json", text)
    code, _, err = run("check", *flags)
    assert (code, f"purity-baseline.json: {expected}" in err) == (2, True)
    assert (folder / "purity-baseline.json").read_text() == text


def test_a_baseline_is_not_misused(write, run):
    write("a.cs", SHOP)
    run("check", "--update-baseline")
    assert "a pure method could have" in run("check", "--definition", "strict").err
    assert "that is the baseline" in run("check", "-o", "purity-baseline.json").err
