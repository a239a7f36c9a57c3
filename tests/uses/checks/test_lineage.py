"""A baseline still knows a method whose ID has changed, by an edit or by a restore."""

import json

import pytest

LOUD = "{ System.Console.Beep(); return 1; }"


@pytest.fixture
def found(run):
    def found(*flags):
        findings = json.loads(run("check", "--static-only", "--format", "json", *flags).out)
        return [f"{one['rule']} {one['severity']} {one['message']}" for one in findings["findings"]]

    return found


@pytest.mark.parametrize(
    "after",
    [
        "namespace Shop; class Cart { int Tax(int net, bool loud) LOUD }",
        "namespace Shop; class Cart { int Tax(long net) LOUD }",
        "namespace Shop; class Cart { int Tax(ref int net) LOUD }",
        "namespace Shop; class Cart { int Tax() LOUD }",
        "namespace Shop; class Cart { int Tax<T>(T net) LOUD }",
        "namespace Shop; class Cart<T> { int Tax(int net) LOUD }",
        "namespace Store; class Cart { int Tax(int net) LOUD }",
    ],
)
def test_a_method_that_turns_impure_under_another_id_is_reported(after, write, found):
    write("a.cs", "namespace Shop; class Cart { int Tax(int net) => 1; }")
    found("--update-baseline")
    write("a.cs", after.replace("LOUD", "=> 1;"))
    assert found() == []
    write("a.cs", after.replace("LOUD", LOUD))
    (finding,) = found()
    assert finding.startswith("PUR006 warning Cart.Tax was pure as Shop.Cart.Tax(int), but now")
    assert found("--update-baseline") == found() == []


def test_an_overload_that_was_never_pure_is_no_heir(write, found):
    loud = f"int Tax(string net) {LOUD}"
    write("a.cs", f"class Cart {{ int Tax(int net) => 1; {loud} }}")
    found("--update-baseline")
    write("a.cs", f"class Cart {{ int Tax(int net) => 1; {loud} int Tax(char net) {LOUD} }}")
    assert found() == []
    write("a.cs", f"class Cart {{ {loud} }}")
    assert found() == []
    write("a.cs", f"class Cart {{ int Tax(long net) {LOUD} {loud} }}")
    assert len(found()) == 1


WITHOUT_NAMESAKES = {
    "format": 1,
    "allowed": ["uses-this", "reads-static", "nondeterministic", "reads-culture", "throws"],
    "findings": [],
    "pure": ["M:Cart.Tax(System.Int32)"],
}
"""As release 0.1 wrote it."""


def test_an_overload_of_another_build_is_not_gone(write, found):
    pure = "\n#if FAST\nint Tax(int net) => 1;\n#endif\n"
    write("a.cs", f"class Cart {{ {pure} int Tax(string net) {LOUD} }}")
    write("purity-baseline.json", json.dumps(WITHOUT_NAMESAKES))
    assert found() == []


def test_a_baseline_that_lists_no_namesakes_lets_none_through(write, found):
    write("a.cs", f"class Cart {{ int Tax(string net) {LOUD} }}")
    write("purity-baseline.json", json.dumps(WITHOUT_NAMESAKES))
    (finding,) = found()
    assert finding.startswith("PUR006 warning Cart.Tax may have been pure as Cart.Tax(int), but")
    assert found("--update-baseline") == found() == []


def test_brackets_in_a_contracts_name_do_not_make_two_calls_alike(write, found):
    write("purity.toml", '[[check.contracts]]\nname = "No I/O (core)"\nforbid = ["io"]')
    code = "class A { void F(string path) => System.IO.File.Delete(path); }"
    write("a.cs", code)
    found("--update-baseline")
    write("a.cs", code.replace("File", "Directory"))
    assert len(found()) == 1


USER = """
    #nullable enable
    using Acme;
    class C : IRated {
        int n;
        int Known(Json[] all, Json? one) => 1;
        int Known(Json one) => ++n;
        int IRated.Rate => 2;
        [Pure] int Claimed(Json one) => ++n;
        void Tidy(Json one, string name) { name.Trim(); }
    }"""
PACKAGE = "namespace Acme; class Json { public int Size; } interface IRated { int Rate { get; } }"


@pytest.mark.parametrize("states", [("", PACKAGE), (PACKAGE, "")], ids=["restored", "removed"])
def test_a_restore_changes_no_entry(states, write, found, folder):
    write("a.cs", USER)
    write("package.cs", states[0])
    found("--update-baseline")
    before = (folder / "purity-baseline.json").read_text()
    assert before.count("M:C.") == 6
    write("package.cs", states[1])
    assert found() == found("--update-baseline") == []
    assert (folder / "purity-baseline.json").read_text() == before
    write("a.cs", USER.replace("=> 1;", LOUD))
    assert found()[0].startswith("PUR006 warning C.Known was pure, but now")


def test_what_is_unknown_until_a_restore_gets_no_entry(write, found, folder):
    write("a.cs", "class C { int Size(Acme.Json one) => one.Size; }")
    write("package.cs", PACKAGE)
    found("--update-baseline")
    before = (folder / "purity-baseline.json").read_text()
    write("package.cs", "")
    found("--update-baseline")
    assert (folder / "purity-baseline.json").read_text() == before
