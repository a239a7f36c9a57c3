"""Endpoints in each output, under the filters, and as what `explain` is asked about."""

import json
import re
import shlex

import pytest

import purity
from tests.folders import CHECKOUT

PROJECT = """\
<Project Sdk="Microsoft.NET.Sdk.Web">
  <PropertyGroup>
    <TargetFramework>net10.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
  </PropertyGroup>
</Project>
"""
PROGRAM = """\
var app = WebApplication.Create();
app.MapGet("/items/{id:int}", (int id) => id);
app.MapGet("/items/{name}", (string name) => File.ReadAllText(name));
app.MapGet("/items/new", Api.New);
app.MapPost("/twice", () => 1);
app.MapPost("/twice", () => 2);
app.Map("/files/{**path}", () => 1);
app.MapGroup("/v1").MapMore();
app.MapDefaultControllerRoute();
"""
API = """\
public static class Api
{
    public static int New() => Missing.Count();
    public static void MapMore(this RouteGroupBuilder group) => group.MapPut("more", () => 1);
}
public class HomeController { public int Index() => 1; }
"""


@pytest.fixture(autouse=True)
def application(write):
    write("Web.csproj", PROJECT)
    write("Program.cs", PROGRAM)
    write("Api.cs", API)


def routes(**options):
    return [endpoint.route for endpoint in purity.scan(".", static_only=True, **options).endpoints]


def test_json_has_a_record_for_each_in_order(run):
    endpoints = json.loads(run("scan", "--static-only", "--format", "json").out)["endpoints"]
    places = [(endpoint["file"], endpoint["line"]) for endpoint in endpoints]
    assert places == sorted(places)
    assert endpoints[4] == {
        "route": "GET /items/{name}",
        "file": "Program.cs",
        "line": 3,
        "member": None,
        "verdict": "impure",
        "effects": ["io"],
        "kinds": ["io:file"],
    }


def test_code_without_any_says_so(run, write):
    write("plain/C.cs", "class C { int One() => 1; }")
    assert json.loads(run("scan", "plain", "--format", "json").out)["endpoints"] == []
    assert run("scan", "plain", "--endpoints").out == "No endpoints to show.\n"
    assert "Endpoints" not in run("scan", "plain").out
    assert "the scanned code has none" in run("explain", "GET /", "plain").err


def test_a_listed_handler_has_its_methods_verdict_and_basis(write):
    write("Api.cs", API.replace("=> Missing.Count();", "{ Missing.Save(); return 1; }"))
    report = purity.scan(".", threshold=0.5)
    endpoint = next(endpoint for endpoint in report.endpoints if endpoint.route == "GET /items/new")
    method = next(method for method in report.methods if method.id == endpoint.member)
    assert method.basis is purity.Basis.PREDICTED
    for field in ("verdict", "basis", "confidence"):
        assert getattr(endpoint, field) == getattr(method, field)


def test_a_virtual_method_group_has_its_overrides_effects(write):
    write(
        "Virtual.cs",
        """\
        class Quiet
        {
            public virtual void Run() { }
            void Map(WebApplication app) => app.MapGet("/run", Run);
        }
        class Loud : Quiet { public override void Run() => Console.Beep(); }
        """,
    )
    endpoint = purity.scan(".", static_only=True).endpoints[-1]
    assert (endpoint.member, endpoint.kinds) == ("M:Quiet.Run", ("io:console",))


def test_loose_files_need_no_using_directive(write):
    write("loose/Program.cs", PROGRAM.replace("Api.New", "() => 0"))
    found = [endpoint.route for endpoint in purity.scan("loose/Program.cs").endpoints]
    assert {"GET /items/{id:int}", "ANY /files/{**path}"} < set(found)


def test_an_edit_elsewhere_reaches_a_cached_files_routes(write):
    assert "PUT /v1/more" in routes(jobs=1)
    write("Program.cs", PROGRAM.replace("/v1", "/v2"))
    write("Api.cs", f"\n\n{API}")
    cached = purity.scan(".", jobs=1).endpoints
    assert cached == purity.scan(".", jobs=2, cache=False).endpoints
    assert [(endpoint.route, endpoint.line) for endpoint in cached[:2]] == [
        ("GET /items/new", 5),
        ("PUT /v2/more", 6),
    ]


def test_an_excluded_file_has_none_but_still_gives_prefixes():
    assert routes(exclude="Program.cs") == ["PUT /v1/more", "ANY /Home/Index/{id?}"]


def test_long_chains_of_groups_and_texts_stay_small(write):
    doubling = "path += path;\n" * 60
    chain = '.MapGroup("g")' * 50
    write(
        "Program.cs",
        f'var app = WebApplication.Create(); var path = "a";\n{doubling}'
        f'app.MapGet(path, () => 1); app{chain}.MapGet("", () => 1);',
    )
    *_, doubled, chained = sorted(routes(), key=lambda route: (route[:3] == "GET", "g/" in route))
    assert "{?}" in doubled
    assert chained == "GET " + "/g" * 50


def test_the_summary_counts_them(run):
    assert "Endpoints: 6 pure, 1 impure, 1 unknown" in run("scan", "--static-only").out


@pytest.mark.parametrize(
    ("flags", "shown"),
    [
        ("--effect io:file", ["/items/{name}"]),
        ("--verdict unknown", ["/items/new"]),
        ("--name /twice", ["/twice", "/twice"]),
        ("--name Api.New", ["/items/new"]),
        ("--name /items --min-confidence 0.5", ["/items/{id:int}", "/items/{name}"]),
    ],
)
def test_filters_narrow_the_table(run, flags, shown):
    table = run("scan", "--endpoints", "--static-only", *flags.split()).out
    assert re.findall(r" (/\S*)", table) == shown


def test_the_table_replaces_an_earlier_one(run):
    assert [run("scan", "--endpoints", "-o", "routes.txt").code for _ in range(2)] == [0, 0]


def test_formats_without_endpoints_are_refused(run):
    outcome = run("scan", "--endpoints", "--format", "csv")
    assert (outcome.code, "choose table or json" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("query", "heading"),
    [
        ("GET /items/{id:int}", "GET /items/{id:int} is pure"),
        ("get /ITEMS/{ID}", "GET /items/{id:int} is pure"),
        ("GET items/7/", "GET /items/{id:int} is pure"),
        ("GET https://localhost:5001/items/seven?page=2", "GET /items/{name} is impure"),
        ("/items/new", "GET /items/new is unknown"),
        ("DELETE /files/a/b.txt", "ANY /files/{**path} is pure"),
        ("GET /", "ANY /Home/Index/{id?} is pure"),
        ("GET /home/index/3", "ANY /Home/Index/{id?} is pure"),
        ("POST /twice Program.cs:6", "POST /twice is pure"),
        ("/somewhere/Api.cs:3", "Api.New() is unknown"),
    ],
)
def test_explain_finds_an_endpoint(run, query, heading):
    assert run("explain", query, "--static-only").out.startswith(heading)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("POST /twice", "matches 2 endpoints; ask as in 'POST /twice Program.cs:5'"),
        ("GET /twice", "the nearest:\n  POST /twice  Program.cs:5"),
        ("PUT /v1/mroe", "the nearest:\n  PUT /v1/more  Api.cs:4"),
        ("PATCH /nothing/like/any/of/them", "'purity scan --endpoints' lists them"),
    ],
)
def test_explain_helps_unless_just_one_matches(run, query, message):
    outcome = run("explain", query, "--static-only")
    assert outcome.code == 2
    assert message in outcome.err


def test_the_walkthrough_shows_real_output(run, monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    page = (CHECKOUT / "docs" / "applications.md").read_text(encoding="utf-8")
    samples = re.findall(r"```console\n\$ purity (.*)\n((?s:.*?))```", page)
    assert len(samples) == page.count("$ purity") > 0
    for command, output in samples:
        assert run(*shlex.split(command)).out == output
