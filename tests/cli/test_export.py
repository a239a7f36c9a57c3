"""`purity export`. Which methods are observers is tested with the test generator."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from purity._base.assets import asset_folder
from purity._base.vocabulary import Effect
from purity._project.settings.model import Settings
from purity._scan.observations.records import Change, Witness
from purity._scan.observations.standing import keep
from purity._scan.scanning import run_scan
from purity._uses.testing.sdk import find_sdk
from tests.cli.projects import project, project_testing

DROPPED = Path(__file__).with_name("Dropped.cs")
PURE = "M:JetBrains.Annotations.PureAttribute.#ctor"


def ids_in(settings):
    return settings.partition("additional_use_results_methods =")[2].strip().split("|")


@pytest.mark.parametrize("name", [".editorconfig", ".globalconfig"])
def test_the_compiler_warns_of_just_the_dropped_results(run, write, folder, dotnet, name):
    # Without its package, which cannot be restored offline, and for the SDK's own framework.
    ignored = shutil.ignore_patterns("Catalogue.cs", "*.csproj", "bin", "obj", ".*")
    shutil.copytree(asset_folder("data") / "example", folder, ignore=ignored, dirs_exist_ok=True)
    shutil.copy(DROPPED, folder)
    switches = "<ImplicitUsings>true</ImplicitUsings><AllowUnsafeBlocks>true</AllowUnsafeBlocks>"
    write("Shop.csproj", project(find_sdk(dotnet).framework, properties=switches))
    write(
        "nuget.config", "<configuration><packageSources><clear /></packageSources></configuration>"
    )
    assert run("export", "ca1806", "--output", name) == (0, "", "")

    command = [dotnet, "build", "--disable-build-servers", "--tl:off"]
    built = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert built.returncode == 0, built.stdout
    warned = set(re.findall(r"(\w+\.cs)\((\d+),\d+\): warning CA1806", built.stdout))
    lines = enumerate(DROPPED.read_text("utf-8").splitlines(), 1)
    assert warned == {(DROPPED.name, str(n)) for n, text in lines if text.endswith("// CA1806")}


def test_an_id_must_be_pure_in_every_project(run, write):
    for name, body in {"One": "1", "Two": "n++"}.items():
        write(f"{name}/{name}.csproj", project())
        write(f"{name}/A.cs", f"class A {{ int n; int M() => {body}; int N() => n; }}")
    assert ids_in(run("export", "ca1806").out) == ["M:A.N"]


def test_code_that_no_scanned_build_compiles_is_not_vouched_for(run, write):
    write("A.csproj", project("net8.0;net48"))
    write(
        "a.cs",
        """class A { int n;
            int Debug() {
            #if DEBUG
                n++;
            #endif
                return n; }
            int Caller() => Debug() + 1;
            #if DEBUG
            int Hook() => n++;
            #else
            int Hook() => n;
            #endif
            int Hooked() => Hook() + 1;
            [System.Diagnostics.Conditional("DEBUG")] void Validate() {
            #if DEBUG
                if (n < 0) throw new System.Exception();
            #endif
            }
            int Valid() { Validate(); return n; }
            int Both() =>
            #if NET48
                n;
            #else
                -n;
            #endif
        }""",
    )
    assert ids_in(run("export", "ca1806").out) == ["M:A.Both", "M:A.Hook", "M:A.Valid"]
    assert re.findall(r"\[Pure\]\s+int (\w+)", run("annotate").out) == ["Hook", "Valid", "Both"]


@pytest.mark.parametrize(
    "hidden",
    [
        "#if DEBUG\nclass B : A { int n; public override int V() => n++; }\n#endif",
        "#if DEBUG\nclass B : I { int n; int I.V() => n++; }\n#endif",
        "public clas B : A { int n; public override int V() { return n++; } }",
    ],
)
def test_an_override_that_was_not_read_bars_a_proof(run, write, hidden):
    write(
        "a.cs",
        """interface I { int V(); }
        class A : I { public virtual int V() => 1; int Use(I i) => i.V();
            public virtual int W() => 2; }""",
    )
    write("b.cs", hidden)
    assert ids_in(run("export", "ca1806").out) == ["M:A.W"]


def test_an_override_in_a_razor_file_bars_a_proof(run, write):
    write("a.cs", "public class A { public virtual int V() => 1; public virtual int W() => 2; }")
    write("P.razor", "<p>It's</p> @code { class B : A { int n; public override int V() => n++; } }")
    assert ids_in(run("export", "ca1806").out) == ["M:A.W"]


@pytest.mark.parametrize("command", [["annotate"], ["export", "ca1806"]])
def test_a_scan_of_a_part_says_what_an_unseen_override_could_undo(run, write, command):
    write("a.cs", "class A { public virtual int V() => 1; int Use() => V(); int Own() => 2; }")
    assert "outside this scan could make 2 methods impure" in run(*command, "a.cs").err
    assert "outside this scan" not in run(*command).err


def test_an_allowed_change_is_not_vouched_for_but_allowed_logging_is(run, write):
    logs = "int Log() { System.Diagnostics.Trace.WriteLine(n); return n; }"
    write("a.cs", f"class A {{ int n; int Next() => ++n; {logs} }}")
    outcome = run("export", "ca1806", "--allow", "writes-this", "--allow", "logs")
    assert ids_in(outcome.out) == ["M:A.Log"]


def test_a_method_that_waits_may_be_called_for_that_alone(run, write):
    write(
        "a.cs",
        """class A { System.Threading.Tasks.Task<int> t; void Use() { Finish(); }
            bool Wait() => t.Wait(10); int Finish() => Take() + 1;
            int Take() => t.GetAwaiter().GetResult(); bool IsDone() => t.IsCompleted; }""",
    )
    assert ids_in(run("export", "ca1806").out) == ["M:A.IsDone"]
    assert run("check").out == "0 findings\n"


def test_an_interface_needs_an_implementation_and_a_fake_does_not_count(run, write):
    write("Lib/Lib.csproj", project())
    write(
        "Lib/A.cs",
        """public interface I { int M(); } public interface IUnused { int M(); }
        class A : I { int I.M() => 1; }""",
    )
    write("Tests/Tests.csproj", project_testing("Lib"))
    write("Tests/Spy.cs", "class Spy : I { int calls; public int M() => calls++; }")
    assert ids_in(run("export", "ca1806").out) == ["M:I.M"]


def test_neither_a_guess_nor_an_inexact_id_is_exported(run, write):
    write(
        "a.cs",
        """using Acme;
        class A { bool Guess(string s) => Json.IsValid(s);
            int Inexact(Json j) => 1; int M() => 1; }""",
    )
    outcome = run("export", "ca1806")
    assert ids_in(outcome.out) == ["M:A.M"]
    assert "left out 1 pure method with a parameter of a missing type" in outcome.err


@pytest.mark.parametrize(("kind", "name"), [("ca1806", ".editorconfig"), ("resharper", "a.xml")])
def test_only_its_own_files_are_replaced(run, write, folder, kind, name):
    write("a.cs", "public class A { public int M() => 1; }")
    assert [run("export", kind, "-o", name).code for _ in range(2)] == [0, 0]
    for text in ((folder / name).read_text() + "root = true\n", "root = true\n"):
        write(name, text)
        outcome = run("export", kind, "-o", name)
        assert (outcome.code, (folder / name).read_text()) == (2, text)
        assert f"{name}: not replaced" in outcome.err


def test_resharper_gets_a_file_for_each_assembly(run, write, folder):
    write("One/One.csproj", project(properties="<AssemblyName>Acme.Core</AssemblyName>"))
    write(
        "One/A.cs",
        "public class 箱<T> { public int M(T[] ts) => 1; int Private() => 1; public void V() { } }",
    )
    write("Two/Two.csproj", project())
    write("Two/B.cs", "public class B { }")
    write("Tests/Tests.csproj", project(items='<PackageReference Include="xunit" />'))
    write("Tests/T.cs", "public class T { public int M() => 1; }")
    assert "it builds 2 assemblies" in run("export", "resharper").err
    assert run("export", "resharper", "-o", "out/ExternalAnnotations").code == 0

    core, two = sorted((folder / "out" / "ExternalAnnotations").iterdir())
    assert (core.name, two.name) == tuple(
        f"{n}.ExternalAnnotations.xml" for n in ("Acme.Core", "Two")
    )
    assert [(each.tag, each.attrib) for each in ElementTree.parse(core).iter()] == [
        ("assembly", {"name": "Acme.Core"}),
        ("member", {"name": "M:箱`1.M(`0[])"}),
        ("attribute", {"ctor": PURE}),
    ]
    assert run("export", "resharper", "One").out == core.read_text("utf-8")


def test_an_assembly_name_stays_text_and_inside_the_folder(run, write, folder):
    write(
        "A.csproj",
        project(properties="<AssemblyName>../\"&lt;/script&gt;&amp;=cmd'я</AssemblyName>"),
    )
    write("a.cs", "public class A { public int M() => 1; }")
    assert run("export", "resharper", "-o", "out").code == 0
    [file] = (folder / "out").iterdir()
    assert ElementTree.parse(file).getroot().get("name") == "../\"</script>&=cmd'я"


def test_observers_come_as_a_list_or_as_json(run, write, folder):
    write("a.cs", "public class A { public int Count { get; set; } public int Next() => Count++; }")
    assert run("export", "observers") == (0, "M:A.get_Count\n", "")
    assert run("export", "observers", "-o", "a.json").code == 0
    text = (folder / "a.json").read_text()
    assert text == run("export", "observers", "--format", "json").out
    [observed] = json.loads(text)["types"]
    assert [each["id"] for each in observed["observers"]] == ["M:A.get_Count"]


def test_a_flag_for_observers_is_refused_elsewhere(run):
    outcome = run("export", "ca1806", "--format", "json")
    assert outcome == (2, "", "purity: --format is only for observers, not for ca1806\n")


def test_files_of_no_project_are_named_after_their_folder(run, write):
    write("Acme.Core/a.cs", "public class A { public int M() => 1; }")
    assert '<assembly name="Acme.Core">' in run("export", "resharper", "Acme.Core").out


def test_a_witnessed_mutation_outranks_a_proof(run, write, folder):
    write("a.cs", "public class A { public int M() => 1; public int N() => 2; }")
    analysis = run_scan(folder, Settings(), None).analysis
    witness = Witness((Change(Effect.WRITES_THIS, "this.n", "0", "1"),), "", ())
    keep(folder, analysis, {analysis.judgements[0]: witness})
    assert ids_in(run("export", "ca1806").out) == ["M:A.N"]
