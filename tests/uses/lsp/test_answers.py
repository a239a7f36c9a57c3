"""Findings, hints and hovers, and how they follow the editor and the disk."""

import shutil

from lsprotocol.types import Position, Range

from purity._base.spans import Span
from purity._cli import main
from purity._uses.lsp.answers import Member
from purity._uses.lsp.hints import hints_in
from purity._uses.lsp.text import Text
from tests.uses.lsp.editing import covered, hints, hover, marks, write
from tests.uses.reports import samples

FILES = {
    "Till.cs": """using System.Diagnostics.Contracts;
class Till
{
    [Pure] int Sum(Cart cart) => cart.Total();
    void Print(IPrinter printer) => printer.Print(new Cart().Size);
    int Lazily(Cart cart) => ((System.Func<int>)(() => cart.Total()))();
    int Tax(IRates rates) => Acme.Rates_2.Of(1) + rates.Rate();
}
interface IRates { int Rate(); }
interface IPrinter { void Print(int size); }
class Silent : IPrinter { public void Print(int size) { } }
class Loud : IPrinter { public void Print(int size) => System.Console.Write(size); }
""",
    "Cart.cs": """class Cart
{
    int total;
    public Cart() { total = 1; }
    public int Total()
    {
        return total;
    }
    public int Size => System.DateTime.Now.Day;
    void Tidy(string name) { name.Trim(); }
}
""",
}
COUNTING = FILES["Cart.cs"].replace("return total;", "total++;\n        return total;")


def test_unsaved_text_changes_the_findings_of_a_closed_file(client, project):
    till, cart = project(FILES)
    client.open(cart)
    client.edit(cart, COUNTING)
    client.settle()
    assert marks(client, till) == [("PUR001", "Sum")]
    texts = {till.as_uri(): FILES["Till.cs"], cart.as_uri(): COUNTING}
    chain = client.diagnostics[till.as_uri()][0]["relatedInformation"]
    assert [
        (one["message"], covered(texts[one["location"]["uri"]], one["location"]["range"]))
        for one in chain
    ] == [
        ("Till.Sum calls Cart.Total", "Total()"),
        ("Cart.Total writes Cart.total", "total++"),
    ]
    client.close(cart)
    client.settle()
    assert marks(client, till) == []


def test_each_method_has_a_hint(client, project):
    till, cart = project(FILES)
    client.open(till)
    client.open(cart)
    assert hints(client, cart) == ["pure", "pure", "pure: nondeterministic:clock", "pure"]
    assert hints(client, till)[1] == "impure: io:console, nondeterministic:clock"
    assert hints(client, till)[3] == "unknown: unimplemented, unresolved"


def test_a_prediction_is_marked_as_one():
    member = Member(samples.predicted(), Span(1, 5, 1, 8), None)
    line = Range(Position(0, 0), Position(0, 0))
    [hint] = hints_in(line, Text("int Fee() => 1;", len), [member], samples.report())
    assert (hint.label, hint.position) == ("pure? (predicted, 0.97)", Position(0, 15))


def test_hover_explains_what_a_call_runs(client, project):
    till, cart = project(FILES)
    client.open(till)
    client.open(cart, COUNTING)
    link = f"({cart.as_uri()}#L7,9)"
    for call in ("Total();", "Total()))"):
        assert f"- [Cart.Total]{link} writes Cart.total" in hover(client, till, call)
    dispatched = hover(client, till, "Print(new")
    assert dispatched.startswith("IPrinter.Print(int) is **impure**.")
    assert "[Loud.Print](" in dispatched
    assert "Allowed: [nondeterministic:clock](" in hover(client, till, "Size")
    assert hover(client, till, "Cart().").startswith("Cart.#ctor() is **pure**.")
    assert hover(client, till, "Write").startswith("Console.Write(int) is **impure**.")
    assert r"Acme.Rates\_2.Of cannot be seen" in hover(client, till, "Of(1)")
    assert hover(client, till, "Rate();\n").startswith("IRates.Rate() is **unknown**.")
    assert hover(client, till, "cart.Total") is None


def test_hover_shows_what_a_library_runs_for_this_caller(client, project):
    text = """using MediatR; using Microsoft.EntityFrameworkCore;
    record Ping : IRequest<int>;
    class Handler : IRequestHandler<Ping, int> {
        public async Task<int> Handle(Ping p, CancellationToken t) => Console.Read();
    }
    class Chatty { public override string ToString() => Console.ReadLine(); }
    class Api(IMediator mediator, DbSet<Ping> pings) {
        Task<int> A() => mediator.Send(new Ping());
        object B() => pings.Where(ping => ping != null).ToList();
        string C() => string.Format("{0}", new Chatty());
    }"""
    packages = ("MediatR", "Microsoft.EntityFrameworkCore")
    references = "".join(f'<PackageReference Include="{name}" />' for name in packages)
    csproj = f"""<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{references}</ItemGroup>
        <PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup></Project>"""
    file, _ = project({"A.cs": text, "A.csproj": csproj})
    client.open(file)
    for call, kind in (("Send", "io:console"), ("ToList", "io:database"), ("Format", "io:console")):
        assert f"**{kind}**" in hover(client, file, call)
    assert "io:database" not in hover(client, file, "Where")


def test_a_deleted_folder_takes_its_findings_with_it(client, project):
    _, cart = project({"Till.cs": FILES["Till.cs"], "Shop.Core/Cart.cs": FILES["Cart.cs"]})
    assert client.diagnostics[cart.as_uri()]
    shutil.rmtree(cart.parent)
    changes = [{"uri": cart.parent.as_uri(), "type": 3}]
    client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
    client.settle()
    assert client.diagnostics[cart.as_uri()] == []


def test_a_half_typed_member_keeps_its_answers_and_so_do_its_callers(client, project):
    till, cart = project(FILES | {"Cart.cs": COUNTING})
    client.open(till)
    client.open(cart)
    typed = COUNTING
    for before, after in (("total++;", "total++;\n        if (total >"), ("class", "\n\nclass")):
        client.edit(cart, typed := typed.replace(before, after))
        client.settle()
        assert hints(client, cart)[1:3] == [
            "was impure: writes-this",
            "pure: nondeterministic:clock",
        ]
        assert hints(client, till)[0] == "was impure: writes-argument"
        assert ("PUR001", "Sum") in marks(client, till)
        warnings = [one["code"] for one in client.diagnostics[cart.as_uri()] if one["severity"] < 3]
        assert warnings == ["PUR002"]
    assert "before the syntax error" in hover(client, cart, "Total")
    assert "#L9,9)" in hover(client, cart, "Total")
    client.edit(cart, FILES["Cart.cs"])
    client.settle()
    assert (hints(client, cart)[1], marks(client, till)) == ("pure", [])


def test_it_follows_files_projects_settings_and_the_baseline(client, project):
    sdk = '<Project Sdk="Microsoft.NET.Sdk">{}</Project>'
    till, cart, csproj = project(FILES | {"Shop.csproj": sdk.format("")})
    extra, settings = till.with_name("Extra.cs"), till.with_name("purity.toml")

    def after(file, text):
        write(client, file, text)
        client.settle()
        return [code for source in (till, cart, extra) for code, _ in marks_if_there(source)]

    def marks_if_there(file):
        return marks(client, file) if client.diagnostics.get(file.as_uri()) else []

    assert after(cart, COUNTING) == ["PUR001", "PUR002"]
    assert after(settings, '[check.rules]\nPUR001 = "off"') == ["PUR002"]
    conditional = '#if LOUD\nclass Extra { void F() { "a".Trim(); } }\n#endif'
    assert after(extra, conditional) == ["PUR002"]
    loud = "<PropertyGroup><DefineConstants>LOUD</DefineConstants></PropertyGroup>"
    assert after(csproj, sdk.format(loud)) == ["PUR002", "PUR002"]
    assert after(extra, None) == ["PUR002"]
    main(["check", str(till.parent), "--static-only", "--update-baseline"])
    baseline = till.with_name("purity-baseline.json")
    assert after(baseline, baseline.read_text()) == []


def test_a_contract_is_held_on_unsaved_text_and_a_mistake_in_one_is_shown(client, project):
    contracts = (
        '[[check.contracts]]\nname = "Quiet"\nmembers = ["Cart.*"]\nforbid = ["io"]\n'
        '[[check.contracts]]\nname = "Idle"\nmembers = ["Crt.*"]\nforbid = ["io"]\n'
    )
    _, cart, settings = project(FILES | {"purity.toml": contracts})
    assert marks(client, settings) == [("PUR007", 'name = "Idle"')]
    client.open(cart)
    found = client.edit(cart, FILES["Cart.cs"].replace("name.Trim()", "new Loud().Print(1)"))
    assert marks(client, cart) == [("PUR007", "Print(1)")]
    assert "Console.Write" in found[0]["relatedInformation"][-1]["message"]


def test_broken_settings_are_told_and_can_be_mended(client, project):
    _, cart = project(FILES)
    client.open(cart)
    write(client, cart.with_name("purity.toml"), "definition = 1")
    told = client.until(lambda message: message.get("method") == "window/showMessage")
    assert "purity.toml" in told["params"]["message"]
    assert (marks(client, cart), hints(client, cart)) == ([], [])
    write(client, cart.with_name("purity.toml"), None)
    client.settle()
    assert marks(client, cart) == [("PUR002", "Trim()")]
