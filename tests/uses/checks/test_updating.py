"""An update keeps the entries of code that it did not check, and drops those of deleted code."""

import json
import shutil
from pathlib import Path

import pytest

from tests.cli.projects import project

FALSE_CLAIM = "[Pure] public int F() => n++;"


def code_of(name, claim=FALSE_CLAIM):
    return f"public class {name} {{ static int n;\npublic int Q() => 1;\n{claim}\n}}"


def solution_of(*names):
    projects = "".join(f'<Project Path="{name}/{name}.csproj"/>' for name in names)
    return f"<Solution>{projects}</Solution>"


@pytest.fixture(autouse=True)
def two_solutions(write):
    for name in "AB":
        write(f"{name}/{name}.csproj", project("net8.0;net48"))
        write(f"{name}/{name}.cs", code_of(name))
        write(f"{name}.slnx", solution_of(name))
    write("Both.slnx", solution_of("A", "B"))


@pytest.fixture
def update(run):
    """The members of the baseline's findings and then its pure ones, without PUR008's."""

    def update(*arguments, file="purity-baseline.json"):
        flags = ("--static-only", "--update-baseline", "--baseline", file)
        assert run("check", *arguments, *flags).code == 0
        stored = json.loads(Path(file).read_text())
        found = [entry["member"] for entry in stored["findings"] if entry["rule"] == "PUR001"]
        return " ".join(member[2:] for member in (*found, *stored["pure"]))

    return update


WHOLE = "A.F B.F A.Q B.Q"


@pytest.mark.parametrize("file", ["purity-baseline.json", "ci/base.json", "A/base.json"])
@pytest.mark.parametrize("ending", [".slnx", "", "/{}.csproj", "/{}.cs"])
def test_parts_add_up_and_each_forgets_only_its_own(run, write, update, file, ending):
    write("ci/readme", "")
    a, b = (name + ending.format(name) for name in "AB")
    update(b, file=file)
    assert update(a, file=file) == update(b, file=file) == WHOLE
    assert run("check", "--baseline", file).code == 0
    write("A/A.cs", code_of("A", claim=""))
    assert update(a, file=file) == "B.F A.Q B.Q"
    write("A/A.cs", "class Other { }")
    assert update(a, file=file) == "B.F B.Q"


@pytest.mark.parametrize("file", ["purity-baseline.json", "ci/base.json"])
def test_a_baseline_that_names_no_folder_is_kept_whole(write, update, file):
    entry = {"rule": "PUR001", "member": "M:B.F"}
    write(file, json.dumps({"format": 1, "allowed": [], "findings": [entry], "pure": ["M:B.Q"]}))
    assert update("A", file=file) == update("A", file=file) == WHOLE


def test_a_mended_finding_and_a_deleted_project_are_dropped(write, update):
    update()
    write("A/A.cs", code_of("A", "[Pure] public int F() => 1;"))
    shutil.rmtree("B")
    assert update("A.slnx") == "A.F A.Q"
    assert json.loads(Path("purity-baseline.json").read_text())["findings"] == []


def test_a_caller_that_was_not_checked_keeps_nothing_alive(write, update):
    write("B/Use.cs", "class Use { void M(A a) { a.F(); System.Console.Beep(); } }")
    update()
    write("A/A.cs", code_of("A", claim=""))
    assert update("A.slnx") == "B.F A.Q B.Q"


@pytest.mark.parametrize("by_setting", [False, True])
def test_an_excluded_folder(write, update, by_setting):
    update()
    write("purity.toml", 'exclude = ["B/"]' if by_setting else "")
    assert update(*() if by_setting else ("--exclude", "B/")) == WHOLE


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("B/B.cs", code_of("B", "[Pure] public int F() { n++; return n }")),
        ("B/B.cs", code_of("B").replace("class", "clas")),
        ("B/B.cs", "public class B { static int n; /* cut off"),
        ("B/B.cs", code_of("B", f"<<<<<<< HEAD\n=======\n{FALSE_CLAIM}\n>>>>>>> topic")),
        ("B/B.cs", "\0\0\0\0" * 99 + "\1"),
        ("B/B.csproj", "<Project"),
    ],
)
def test_damaged_code(run, write, update, name, text):
    update()
    sound = Path(name).read_text()
    write(name, text)
    assert update("Both.slnx") == WHOLE
    write(name, sound)
    assert run("check").code == 0
    update("Both.slnx")
    assert "PUR008" not in Path("purity-baseline.json").read_text()


def test_a_project_that_is_not_checked_out(update):
    update()
    shutil.rmtree("B")
    assert update("Both.slnx") == WHOLE


def test_a_caller_of_damaged_code(write, update):
    write("A/Use.cs", "class Use { [Pure] int F(A a) => a.F(); int Q(A a) => a.Q(); }")
    before = update()
    write("A/A.cs", code_of("A").replace("=>", "=> )"))
    assert update() == before


@pytest.mark.parametrize(
    "claim",
    [
        f"#if NET48\n{FALSE_CLAIM}\n#endif",
        "[Pure] public int F() =>\n#if NET48\nn++;\n#else\n1;\n#endif",
        "[Pure] public int F() => G();\nint G() =>\n#if NET48\nn++;\n#else\n1;\n#endif",
    ],
)
@pytest.mark.parametrize("flags", [("--framework", "net8.0"), ("--define", "OTHER")])
def test_another_build(write, update, claim, flags):
    write("A/A.cs", code_of("A", claim))
    assert update() == update(*flags) == WHOLE


def test_a_file_of_another_framework(write, update):
    removal = """<Compile Remove="{}.cs" Condition="'$(TargetFramework)' == '{}'" />"""
    items = removal.format("Old", "net8.0") + removal.format("New", "net48")
    write("A/A.csproj", project("net8.0;net48", items=items))
    write("A/A.cs", code_of("A", "[Pure] public int F() => Port.G();"))
    write("A/Old.cs", "class Port { static int n; public static int G() => n++; }")
    write("A/New.cs", "class Port { public static int G() => 1; }")
    assert update() == update("--framework", "net8.0") == WHOLE


def test_an_override_in_another_solution(write, update):
    reference = '<ProjectReference Include="../A/A.csproj" />'
    write("B/B.csproj", project(items=reference))
    write("A/A.cs", code_of("A", "[Pure] public int F() => V(); public virtual int V() => 1;"))
    write("B/Sub.cs", "class Sub : A { int n; public override int V() => n++; }")
    assert update() == update("A.slnx") == "A.F B.F A.Q A.V B.Q"


@pytest.mark.parametrize(
    "program", ["class Program {{ static void Main() {{ {} }} }}", "{}\nclass Other {{ }}"]
)
def test_one_id_in_two_solutions(run, write, update, program):
    write("A/Program.cs", program.format(";"))
    write("B/Program.cs", program.format('"a".Trim(); System.Console.Beep();'))
    assert run("check", "B.slnx").out.count("PUR002") == 1
    update("B.slnx")
    update("A.slnx")
    assert run("check", "B.slnx").code == run("check", "A.slnx").code == 0


@pytest.mark.parametrize(
    "member",
    [
        "[Pure] public int P => n++;",
        "[Pure] public int this[int i] => n++;",
        "[Pure] public B() => n++;",
        "[Pure] public static B operator +(B b) { n++; return b; }",
        "class Inner<T> { [Pure] int F<U>(U u) => n++; }",
        "interface I { int F(); } class C : I { [Pure] int I.F() => n++; }",
    ],
)
def test_each_kind_of_member_is_found_in_unchecked_text(write, update, member):
    write("B/B.cs", "namespace Acme.Shop;\n" + code_of("B", member))
    before = update()
    assert len(before.split()) == 4
    assert update("A.slnx") == before


def test_the_update_says_how_much_it_kept(run):
    run("check", "--update-baseline")
    assert "2 of them not checked now" in run("check", "A.slnx", "--update-baseline").err


def test_entries_outlast_a_missing_library(run, write, update):
    library = "namespace L; public class Cell { public int N; public static int Hits; }"
    write("L/L.csproj", project())
    write("L/L.cs", library)
    write("A/A.csproj", project(items='<ProjectReference Include="../L/L.csproj"/>'))
    members = "[Pure] int F() => Cell.Hits++; int P(Cell c) => c.N; int Q(Cell c) => 1;"
    write("A/A.cs", f"using L; class A {{ {members} }}")
    before = update("A")
    assert before == "A.F A.P(L.Cell) A.Q(L.Cell)"
    write("A/A.csproj", project(items='<PackageReference Include="L"/>'))
    for _ in range(2):
        assert set(update("A").split()) >= set(before.split())
    write("A/A.csproj", project(items='<ProjectReference Include="../L/L.csproj"/>'))
    assert run("check", "A", "--static-only").code == 0
    assert update("A") == before


def test_an_update_that_allows_more_is_refused(run, update):
    update()
    stored = Path("purity-baseline.json").read_text()
    code, _, err = run("check", "--static-only", "--update-baseline", "--allow", "writes-static")
    assert (code, "could not have writes-static" in err) == (2, True)
    assert Path("purity-baseline.json").read_text() == stored
