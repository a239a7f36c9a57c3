"""Contracts through `purity check`: selectors, formats, ignoring, the baseline and mistakes."""

import json

import pytest

PROJECT = '<Project Sdk="Microsoft.NET.Sdk{}"><ItemGroup>{}</ItemGroup></Project>'
ORDER = """\
namespace Shop.Domain;
public interface IRule { }
public class QuietAttribute : System.Attribute { }
public class Order : IRule
{
    public void Print() => System.Console.WriteLine();
}
public class Invoice : Missing.Base<int>, Other.IAudited
{
    [Quiet] public void Print() => System.Console.WriteLine();
    public void Plain() => System.Console.WriteLine();
}
"""
PROGRAM = """\
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Mvc;
var app = WebApplication.Create();
app.MapGet("/orders/{id}", () => System.Console.WriteLine());
app.MapPost("/orders", () => System.Console.WriteLine());
app.Map("/any", () => new System.Collections.Generic.List<int>().ForEach(
    x => System.Console.WriteLine()));
public class ItemsController : ControllerBase
{
    [HttpGet("/items")] public void List() => Helper();
    void Helper() => System.Console.WriteLine();
}
"""


@pytest.fixture
def contract(write):
    write("Domain/Domain.csproj", PROJECT.format("", ""))
    write("Domain/Order.cs", ORDER)
    write("Web/Web.csproj", PROJECT.format(".Web", ""))
    write("Web/Program.cs", PROGRAM)
    xunit = (
        '<PackageReference Include="xunit"/><PackageReference Include="Microsoft.NET.Test.Sdk"/>'
    )
    write("Domain.Tests/Domain.Tests.csproj", PROJECT.format("", xunit))
    test = "namespace Shop.Domain.Tests; class T { void M() => System.Console.WriteLine(); }"
    write("Domain.Tests/T.cs", test)

    def settle(lines, file="purity.toml", forbid='forbid = ["io"]'):
        write(file, f'[[check.contracts]]\nname = "Quiet"\n{forbid}\n{lines}\n')

    return settle


@pytest.fixture
def check(run):
    return lambda *arguments: run("check", "--static-only", "--jobs", 1, *arguments)


def places(outcome):
    findings = json.loads(outcome.out)["findings"]
    warnings = (found for found in findings if found["severity"] == "warning")
    return [f"{found['file'].rpartition('/')[2]}:{found['line']}" for found in warnings]


@pytest.mark.parametrize(
    ("selectors", "expected"),
    [
        ('members = ["Shop.Domain.*"]', ["Order.cs:6", "Order.cs:10", "Order.cs:11"]),
        ('members = ["Shop.Domain.Order", "M:*.Plain"]', ["Order.cs:6", "Order.cs:11"]),
        ('projects = ["Domain*"]\nexcept = ["*.Print"]', ["Order.cs:11"]),
        ('projects = ["*.Tests"]', ["T.cs:1"]),
        ('implements = ["IRule"]', ["Order.cs:6"]),
        ('implements = ["Missing.Base<T>"]\nmembers = ["*.Print"]', ["Order.cs:10"]),
        ('implements = ["Other.IAudited"]', ["Order.cs:10", "Order.cs:11"]),
        ('attributes = ["Quiet"]', ["Order.cs:10"]),
        ('endpoints = ["GET *"]', ["Program.cs:4", "Program.cs:7", "Program.cs:10"]),
        ('endpoints = ["* /orders*"]\nexcept = ["GET *"]', ["Program.cs:5"]),
    ],
)
def test_selectors(contract, check, selectors, expected):
    contract(selectors)
    outcome = check("--format", "json")
    assert (outcome.code, places(outcome), outcome.err) == (1, expected, "")


def test_a_contract_governs_only_the_files_beneath_it(contract, check):
    contract("", file="Domain/purity.toml")
    assert places(check("--format", "json")) == ["Order.cs:6", "Order.cs:10", "Order.cs:11"]


def test_an_inner_contract_replaces_its_namesake(contract, check):
    contract('members = ["*.Order", "ItemsController"]')
    contract('attributes = ["Quiet"]', file="Domain/purity.toml")
    assert places(check("--format", "json")) == ["Order.cs:10", "Program.cs:11"]


def test_each_format_names_the_contract(contract, check):
    contract('implements = ["IRule"]')
    message = "Order.Print breaks the contract 'Quiet': it reaches the console (io:console)"
    text = check().out
    assert f"PUR007 {message}" in text
    assert text.endswith("contract Quiet: 2 members, 1 finding\n1 finding\n")
    assert f"warning PUR007: {message}" in check("--format", "msbuild").out
    document = json.loads(check("--format", "json").out)
    assert document["contracts"] == [{"name": "Quiet", "members": 2, "warnings": 1, "notes": 0}]
    (finding,) = document["findings"]
    assert (finding["contract"], finding["offence"]) == ("Quiet", "io:console")
    assert finding["subject"] == "M:System.Console.WriteLine"
    (result,) = json.loads(check("--format", "sarif").out)["runs"][0]["results"]
    assert (result["ruleId"], result["properties"]["contract"]) == ("PUR007", "Quiet")
    assert result["codeFlows"]


@pytest.mark.parametrize("forbidden", ["io", "logs"])
def test_a_report_with_contracts_can_be_replaced(contract, check, forbidden):
    contract('implements = ["IRule"]', forbid=f'forbid = ["{forbidden}"]')
    assert check("-o", "report.txt").code == check("-o", "report.txt").code != 2


@pytest.mark.parametrize(
    "setting",
    [
        '[check.ignore]\nPUR007 = ["*.Order.*"]',
        '[check.ignore]\nPUR007 = ["System.Console.WriteLine"]',
        '[check.rules]\nPUR007 = "note"',
        '[check.rules]\nPUR007 = "off"',
    ],
)
def test_settings_silence_it(contract, check, setting):
    contract(f'implements = ["IRule"]\n{setting}')
    assert check().code == 0


def test_a_comment_silences_one_call(contract, check, write):
    contract('members = ["A"]')
    write(
        "Domain/A.cs",
        """\
        class A {
            void M() {
                System.Console.Beep(); // purity: ignore PUR007
                System.Console.Beep();
            }
            // purity: ignore PUR007
            void N() {
                System.Console.Beep();
            }
        }""",
    )
    assert places(check("--format", "json")) == ["A.cs:4"]


@pytest.mark.parametrize(
    ("edited", "is_new"),
    [
        ("void Other() { }\n\nvoid M() { Out.Go(); }", False),
        ("void M() { Out.Go(); Out.Go(); }", True),
        ("void M() { Out.Go(); } void N() { Out.Go(); }", True),
        ('void M() { Out.Go(); System.IO.File.Delete("a"); }', True),
    ],
)
def test_the_baseline_holds_only_the_breaches_that_it_saw(contract, check, write, edited, is_new):
    outside = "class Out { public static void Go() => System.Console.Beep(); }"
    contract('members = ["A"]')
    write("Domain/A.cs", f"class A {{ void M() {{ Out.Go(); }} }} {outside}")
    assert check("--update-baseline").code == 0
    write("Domain/A.cs", f"class A {{ {edited} }} {outside}")
    assert check().code == is_new


def test_a_new_kind_behind_an_accepted_call_is_reported(contract, check, write):
    contract('members = ["A"]')
    code = "class A {{ void M() => Out.Go(); }} class Out {{ public static void Go() {{ {} }} }}"
    write("Domain/A.cs", code.format("System.Console.Beep();"))
    check("--update-baseline")
    write("Domain/A.cs", code.format('System.Console.Beep(); System.IO.File.Delete("a");'))
    (finding,) = json.loads(check("--format", "json").out)["findings"]
    assert finding["offence"] == "io:file"


@pytest.mark.parametrize(
    ("selectors", "reason"),
    [
        ('members = ["Domain.*"]', "'Domain.*' under members matches nothing; a name starts"),
        ('projects = ["Core"]', "the projects are Domain, Domain.Tests, Web"),
        ('projects = ["Web"]\nimplements = ["IRule"]', "matches nothing that the other selectors"),
        ('implements = ["IRule"]\nexcept = ["*"]', "is left out"),
        ('preset = "workflow"', "nothing is marked as a workflow"),
    ],
)
def test_a_contract_that_selects_nothing_is_an_error(contract, check, folder, selectors, reason):
    contract(selectors)
    for outcome in (check(), check("--update-baseline")):
        assert outcome.code == 2
        assert "purity.toml:2: the contract 'Quiet' selects nothing: " in outcome.err
        assert reason in outcome.err
    assert not (folder / "purity-baseline.json").exists()


def test_a_contract_may_be_about_code_that_was_not_asked_for(contract, check):
    contract('members = ["Shop.Domain.*"]')
    outcome = check("Web")
    assert outcome.code == 0
    assert "selects nothing in this part of the code" in outcome.err
    contract('members = ["Shop.Domian.*"]')
    assert check("Web").code == 2


@pytest.mark.parametrize(
    ("line", "is_warned_of"),
    [
        ('forbid-calls = ["System.Threading.Task.Run"]', True),
        ('forbid-calls = ["DateTiem.Now"]', True),
        ('forbid-calls = ["datetime.now"]', True),
        ('except = ["Invoice"]', True),
        ('forbid-calls = ["FileStream.ReadExactly", "Math.Abs(double)", "Text.Json"]', False),
        ('forbid-calls = ["Shop.Infrastucture.*"]', True),
        ('through = ["IRulle"]', True),
        ('members = ["Shop.Domain.*", "Shop.Domian.*"]', True),
        ('forbid-calls = ["Task.Run", "DateTime.Now", "System.IO", "System.Math.A*"]', False),
        ('forbid-calls = ["Newtonsoft.Json.JsonConvert", "System.Data.SqlClient.*"]', False),
        ('through = ["IRule", "Shop.Domain.Invoice.Print", "Plain"]', False),
    ],
)
def test_a_name_that_matches_nothing_is_warned_of(contract, check, line, is_warned_of):
    contract(f'projects = ["Domain"]\n{line}')
    assert ("the contract 'Quiet': " in check().err) == is_warned_of


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("Task.Runn", "is no method, property or variable of System.Threading.Tasks.Task"),
        ("Math.Abs(string)", "matches no overload"),
        ("Task.Factory.StartNew", "name the type that declares StartNew"),
    ],
)
def test_a_ban_that_could_never_be_broken_is_an_error(contract, check, pattern, reason):
    contract(f'projects = ["Domain"]\nforbid-calls = ["{pattern}"]')
    outcome = check()
    assert outcome.code == 2
    assert reason in outcome.err


@pytest.mark.parametrize(
    ("selectors", "count"),
    [
        ('endpoints = ["* /api/admin/*"]', 2),
        ('endpoints = ["* /health"]', 1),
        ('endpoints = ["*"]\nexcept = ["* /api/admin/*"]', 2),
    ],
)
def test_a_route_that_is_not_known_is_selected_if_it_may_fit(
    contract, check, write, selectors, count
):
    routes = ('"/api/admin/a"', '"/health"', '"/api/" + System.Console.Title')
    maps = "".join(f"app.MapGet({route}, () => System.Console.Beep());\n" for route in routes)
    write("Web/Program.cs", PROGRAM.partition("app.Map")[0] + maps)
    contract(selectors)
    assert len(places(check("--format", "json"))) == count


@pytest.mark.parametrize("route", ["GET /items/{n}", "GET /items/{id:int}/", "* /items/{id}/*"])
def test_a_route_is_matched_without_its_constraints(contract, check, write, route):
    source = 'app.MapGet("/items/{id:int}", (int id) => System.Console.Beep());'
    write("Web/Program.cs", f"{PROGRAM.partition('app.Map')[0]}{source}")
    contract(f'endpoints = ["{route}"]')
    assert len(places(check("--format", "json"))) == 1


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[check.contracts]\nforbid = ["io"]', ":1: check: contracts: start each contract with [["),
        (
            '[[check.contracts]]\nmembers = ["A"]',
            ":2: check: contracts: the contract forbids nothing",
        ),
        ('[[check.contracts]]\nforbid = ["io:databse"]', "did you mean 'io:database'?"),
        ('[[check.contracts]]\nforbid = ["io"]\nforbid_calls = []', ":3: check: contracts: no set"),
        ('[[check.contracts]]\nforbid = ["io"]\n[[check.contracts]]\nforbid = "io"', ":4: "),
        ('[[check.contracts]]\nforbid = ["io"]\nmembers = []', "an empty list selects nothing"),
        ('[[check.contracts]]\nforbid = ["io"]\nendpoints = ["orders"]', "is no route"),
        ('[[check.contracts]]\nforbid = ["io"]\nthrough = ["*"]', "would allow every call"),
        ('[[check.contracts]]\nforbid = ["io"]\nexclude = ["A"]', "write 'except'"),
        ('[[check.contracts]]\npreset = "workflows"', "did you mean 'workflow'?"),
        ('[[check.contracts]]\nname = "A"\nforbid = ["io"]\n' * 2, ":5: check: contracts: another"),
    ],
)
def test_a_mistake_is_named_with_its_line(write, check, text, complaint):
    write("A.cs", "class A { void M() { } }")
    write("purity.toml", text)
    outcome = check()
    assert outcome.code == 2
    assert complaint in outcome.err
