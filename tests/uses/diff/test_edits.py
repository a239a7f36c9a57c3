"""What `purity diff` says of each sort of edit.

A case replaces some text of one small shop. A line that it expects to be blamed ends in `//!`,
with the effects gained there and then the members and endpoints that gain them.
"""

import json
import re

import pytest

from purity._uses.diff.formats.wording import name_of

PROJECT = """<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup>
<TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>
</PropertyGroup></Project>"""

SHOP = """
namespace Shop;

public interface IPrices { int Of(int item); }
public class FixedPrices : IPrices { public int Of(int item) => item * 2; }

public class Cart(IPrices prices)
{
    static int rate = 2;
    readonly List<int> items = new();
    Action changed = () => { };
    int visits;

    public int Total() => Sum() * rate;
    int Sum() => items.Sum(item => prices.Of(item));
    List<int> Items() => new List<int>(items);
    public int Least() { var all = Items(); all.Sort(); return all[0]; }
    public void Notify() => changed();
    public void Reset() { }
    public void Visit() { visits++; }
    public static int Parse(string text) { try { return Strict(text); } catch { return 0; } }
    static int Strict(string text) => text.Length > 0 ? 1 : throw new FormatException();

    public static List<int> Squares(int count)
    {
        var squares = new List<int>();
        for (var i = 0; i < count; i++) squares.Add(i * i);
        return squares;
    }

    public void Save(string path)
    {
        var stamp = DateTime.UtcNow.Ticks;
        File.WriteAllBytes(path, new byte[stamp % 7]);
        visits = 0;
    }
}

public static class Api
{
    public static void Map(WebApplication app)
    {
        app.MapGet("/total", (Cart cart) => cart.Total());
        app.MapPost("/save", (Cart cart) => cart.Save("cart"));
    }
}
"""

WRITE = "File.WriteAllBytes(path, new byte[stamp % 7]);"
RESET = "public void Reset() { }"
EXIT = "AppDomain.CurrentDomain.ProcessExit +="
TOTAL = "Cart.Sum, Cart.Total, GET /total"

HARMLESS = {
    "reformatting": {"\n": "\n\n  ", "{ ": "{ /* note */ "},
    "a renamed method": {"Save": "Store"},
    "a renamed type": {"Cart": "Basket"},
    "a renamed namespace": {"namespace Shop": "namespace Acme.Store"},
    "a renamed field": {"visits": "hits"},
    "everything renamed": {"Save": "Store", "Cart": "Basket", "visits": "hits", "Shop": "Acme"},
    "a renamed route": {'"/save"': '"/store"'},
    "another parameter": {"string path)": "string path, int copies = 1)"},
    "an extracted method": {WRITE: "Write(path, stamp);", RESET: RESET + (
        f"static void Write(string path, long stamp) {{ {WRITE} }}"
    )},
    "an extracted write of a renamed field": {
        "visits = 0;": "Forget();", RESET: RESET + "void Forget() => visits = 0;", "visits": "hits",
    },
    "an extracted class": {
        WRITE: "Disk.Write(path, stamp);",
        "public static class Api": "static class Disk { public static void Write(string path, long"
        f" stamp) => Put(path, stamp); static void Put(string path, long stamp) {{ {WRITE} }} }}"
        "public static class Api",
    },
    "an extracted write to a new list": {
        "squares.Add(i * i);": "Put(squares, i);",
        RESET: RESET + "static void Put(List<int> list, int i) => list.Add(i * i);",
    },
    "an extracted throw": {
        "throw new FormatException()": "Fail()",
        RESET: RESET + "static int Fail() => throw new FormatException();",
    },
    "a local function": {WRITE: f"Write(); void Write() {{ {WRITE} }}"},
    "a handler given a name": {
        '(Cart cart) => cart.Save("cart"));\n    }': "Keep);\n    }"
        'static void Keep(Cart cart) => cart.Save("cart");'
    },
    "a method made static in another type": {
        "public void Visit() { visits++; }": "",
        "    int visits;": "    internal int visits;",
        "public static class Api\n{": "public static class Api\n{"
        "public static void Visit(this Cart cart) { cart.visits++; }",
    },
    "an inlined method": {
        "return Strict(text);": "return text.Length > 0 ? 1 : throw new FormatException();",
        "static int Strict(string text) => text.Length > 0 ? 1 : throw new FormatException();": "",
    },
    "a new pure method": {RESET: RESET + "public int Count() => items.Count;"},
}  # fmt: skip

HARMFUL = {
    "an effect far down": {
        "=> item * 2; }": "=> item * DateTime.Now.Hour; }"
        f" //! nondeterministic:clock: FixedPrices.Of, {TOTAL}"
    },
    "a further kind in an impure method": {
        WRITE: WRITE + "Console.Beep(); //! io:console: Cart.Save, POST /save"
    },
    "a new method": {RESET: RESET + 'void Drop() => File.Delete("a"); //! io:file: Cart.Drop'},
    "a new method with a kind that its caller had": {
        WRITE: WRITE + "Drop();",
        RESET: RESET + 'void Drop() => File.Delete("a"); //! io:file: Cart.Drop',
    },
    "a new method that repeats an old call": {
        RESET: RESET + f"public void Copy(string path, int stamp) {{ {WRITE} }}"
        " //! io:file: Cart.Copy"
    },
    "another parameter and an effect": {
        "Sum() * rate": "Sum(true) * rate",
        "int Sum() => items.Sum(item => prices.Of(item));": "int Sum(bool loud) { Console.Beep();"
        f" return items.Sum(item => prices.Of(item)); }} //! io:console: {TOTAL}",
    },
    "a rename and an effect": {
        "Save": "Store", WRITE: WRITE + "Console.Beep(); //! io:console: Cart.Store, POST /save",
    },
    "an extraction and an effect": {
        WRITE: "Write(path, stamp);",
        RESET: RESET + f"static void Write(string path, long stamp) {{ {WRITE}\n"
        "Console.Beep(); } //! io:console: Cart.Write, Cart.Save, POST /save",
    },
    "a new call of old code": {
        RESET: 'public void Reset() => Save("a");'
        " //! writes-this, io:file, nondeterministic:clock: Cart.Reset"
    },
    "a new call of extracted code": {
        WRITE: "Write(path, stamp);",
        RESET: 'public void Reset() => Write("a", 1); //! io:file: Cart.Reset\n'
        f"static void Write(string path, long stamp) {{ {WRITE} }}",
    },
    "two edits on one path": {
        "=> item * 2; }": "{ Console.Beep(); return 2; } }"
        f" //! io:console: FixedPrices.Of, {TOTAL}",
        "=> Sum() * rate;": "{ Console.Clear(); return Sum() * rate; }"
        " //! io:console: Cart.Total, GET /total",
    },
    "a new implementation": {
        "public class Cart": "class LivePrices : IPrices { public int Of(int item) =>"
        f" Random.Shared.Next(); }} //! nondeterministic:random: LivePrices.Of, {TOTAL}\n"
        "public class Cart"
    },
    "an effect in a lambda": {
        "item => prices.Of(item));": "item => prices.Of(item) + visits++);"
        " //! writes-this, writes-argument: Cart.Sum, Cart.Total, GET /total"
    },
    "an effect in a stored delegate": {
        "() => { };": "() => Console.Beep(); //! io:console: Cart.Notify"
    },
    "an effect in a mapped lambda": {
        "=> cart.Total());": "=> cart.Total() + Console.Read()); //! io:console: GET /total"
    },
    "a new endpoint of old code": {
        "app.MapPost": 'app.MapGet("/visit", (Cart cart) => cart.Visit());'
        " //! writes-argument: GET /visit\napp.MapPost"
    },
    "a copy that is no longer made": {
        "=> new List<int>(items);": "=> items; //! writes-this: Cart.Least"
    },
    "a catch that is gone": {
        "try { return Strict(text); } catch { return 0; } }": "return Strict(text); }"
        " //! throws: Cart.Parse"
    },
    "a static that now changes": {
        RESET: "public void Reset() {\nrate = 3; }"
        " //! writes-static, reads-static: Cart.Reset, Cart.Total, GET /total"
    },
    "an initialiser": {
        "public class FixedPrices : IPrices {": "public class FixedPrices : IPrices {"
        " Guid id = Guid.NewGuid(); //! nondeterministic:random: FixedPrices.#ctor\n"
    },
    "a handler of an event": {
        RESET: f"public void Reset() {{ {EXIT} (_, _) => Console.Beep(); }}"
        " //! io:console: Cart.Reset"
    },
    "a lambda that is returned": {
        RESET: RESET + "public Action Later() => () => Console.Beep(); //! io:console: Cart.Later"
    },
    "a lambda in a table": {
        RESET: RESET + "public List<Action> Jobs = [() => Console.Beep()];"
        " //! io:console: Cart.#ctor"
    },
    "a call of unseen code": {RESET: "public void Reset() => Mail.Send(); //! unknown: Cart.Reset"},
}  # fmt: skip


def edited(replacements):
    text = SHOP
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.fixture
def diff(run, write):
    def diff(before, after):
        for folder, text in (("old", before), ("new", after)):
            write(f"{folder}/Shop.csproj", PROJECT)
            write(f"{folder}/Shop.cs", text)
        outcome = run("diff", "old", "new", "--format", "json")
        assert (outcome.code, outcome.err) == (0, "")
        return json.loads(outcome.out)["edits"]

    return diff


def said(edits, change):
    return {
        edit["line"]: (
            edit["effects"],
            {name_of(s["id"]) for s in edit["members"] + edit["endpoints"]},
        )
        for edit in edits
        if edit["change"] == change
    }


def marked(text):
    marks = ((at, re.search("//! (.*): (.*)", row)) for at, row in enumerate(text.split("\n"), 1))
    return {at: (mark[1].split(", "), set(mark[2].split(", "))) for at, mark in marks if mark}


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit_gives_nothing(name, diff):
    assert diff(SHOP, edited(HARMLESS[name])) == []


@pytest.mark.parametrize("name", HARMFUL)
def test_a_harmful_edit_is_reported_at_its_cause(name, diff):
    after = edited(HARMFUL[name])
    edits = diff(SHOP, after)
    assert (said(edits, "gained"), said(edits, "lost")) == (marked(after), {})


@pytest.mark.parametrize(
    "after",
    [
        f"void Hook() {{ {EXIT} (_, _) => Console.Clear(); }}",
        f"void Listen() {{ {EXIT} (sender, e) => {{ Console.Beep(); }}; }}",
        f"void Hook() {{ {EXIT} Bye; }} void Bye(object sender, EventArgs e) => Console.Beep();",
    ],
)
def test_a_handler_that_keeps_its_effects_gives_nothing(after, diff):
    before = f"void Hook() {{ {EXIT} (_, _) => Console.Beep(); }}"
    assert diff(f"class A {{ {before} }}", f"class A {{ {after} }}") == []


def test_a_loss_is_shown_where_the_effect_was(diff):
    before = edited(HARMFUL["an effect far down"])
    edits = diff(before, SHOP)
    assert (said(edits, "gained"), said(edits, "lost")) == ({}, marked(before))


def test_a_member_is_said_to_be_new_renamed_or_removed(diff):
    after = edited(HARMFUL["a rename and an effect"] | HARMFUL["a new method"])
    after = after.replace("public void Visit() { visits++; }", "")
    members = [member for edit in diff(SHOP, after) for member in edit["members"]]
    assert [(member["id"], member["status"], member["was"]) for member in members] == [
        ("M:Shop.Cart.Drop", "new", None),
        ("M:Shop.Cart.Store(System.String)", "renamed", "M:Shop.Cart.Save(System.String)"),
        ("M:Shop.Cart.Visit", "removed", None),
    ]


def test_a_route_with_another_verb_is_a_new_one(diff):
    edits = diff(SHOP, edited({"MapPost": "MapGet"}))
    routes = {(one["id"], one["status"]) for edit in edits for one in edit["endpoints"]}
    assert routes == {("GET /save", "new"), ("POST /save", "removed")}


@pytest.mark.parametrize("file", ["Clock", "Timer"])
def test_twins_that_are_all_renamed_keep_to_their_own_modules(file, run, write):
    now = "set.HasValue ? set.Value : System.DateTime.UtcNow"
    clock = "static System.DateTime? set; static void Reset() => set = null;"
    clock += f"static System.DateTime Now() => {now};"
    for module in "ABC":
        text = f"namespace {module}; class Clock {{ {clock} }}"
        write(f"old/{module}/Clock.cs", text)
        if module == "A":
            text = text.replace(now, "set ?? System.DateTime.UtcNow")
        write(f"new/{module}/{file}.cs", text.replace("Clock", "Timer"))
    assert run("diff", "old", "new").out == "No effects changed since old\n"


def test_the_chain_leads_from_the_edit_to_the_effect(diff):
    (edit,) = diff(SHOP, edited({RESET: 'public void Reset() => Strict("");'}))
    assert [link["action"] for link in edit["chain"]] == ["calls Cart.Strict", "throws"]


def test_a_member_that_no_longer_parses_has_lost_nothing(run, write):
    write("old/Shop.cs", "class A { void F() { System.Console.Beep(); } }")
    write("new/Shop.cs", "class A { void F() { System.Console.Beep() } }")
    outcome = run("diff", "old", "new", "--fail-on", "io")
    assert "gained unknown" in outcome.out
    assert "lost" not in outcome.out
    assert outcome.code == 1
    assert "could not be read" in outcome.err


def test_a_further_syntax_error_in_a_file_that_had_one_fails_too(run, write):
    code = "class A { void F() { System.Console.Beep() }\nvoid G() { BODY } }"
    write("old/Shop.cs", code.replace("BODY", ""))
    write("new/Shop.cs", "\n" + code.replace("BODY", ""))
    assert run("diff", "old", "new", "--fail-on", "io").code == 0
    write("new/Shop.cs", code.replace("BODY", "System.Console.Beep()"))
    assert run("diff", "old", "new", "--fail-on", "io").code == 1


def test_tests_are_left_out_unless_they_are_all_that_is_scanned(run, write):
    project = "<Project Sdk='Microsoft.NET.Sdk'><PropertyGroup>{}</PropertyGroup></Project>"
    for folder, code in (("old", ""), ("new", "System.Console.Beep();")):
        write(f"{folder}/App/App.csproj", project.format(""))
        write(f"{folder}/App/A.cs", "class A { }")
        write(f"{folder}/Tests/Tests.csproj", project.format("<IsTestProject>true</IsTestProject>"))
        write(f"{folder}/Tests/T.cs", f"class T {{ void F() {{ {code} }} }}")
    assert run("diff", "old", "new").out == "No effects changed since old\n"
    assert "+ T.F" in run("diff", "old/Tests", "new/Tests").out
