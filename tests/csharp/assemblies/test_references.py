"""Scans code that calls into `Acme.cs`, of which the scan is given only the compiled form."""

import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import purity
from purity import InputError, Verdict
from purity._cli import main
from purity._project.settings.model import Settings
from purity._scan.reading import references
from purity._scan.scanning import run_scan

ACME = Path(__file__).with_name("Acme.cs")
CALLER = "class C { static int M() => Acme.Tools.Add(1, 2); }"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>{}</Project>"""
USER_OF_EVERYTHING = """
using Acme;
class C : Shape, IPlugin {
    public override int Area() => Tools.Cached() + Tools.Captured(1) + Tools.Locked();
    public int Run() => Tools.Show(new Counted(1) with { N = new Point().Twice() }).Length;
    object M(Cell c) => (Tools.Chain(c), Tools.Later(c), c.Size, new Source().Text, Sides());
}
class Apart { int M() => 1; }
"""


@pytest.fixture(scope="module")
def acme(compile_library, tmp_path_factory):
    """The assembly. Its reference assembly is in `ref`, beside it."""
    folder = tmp_path_factory.mktemp("acme")
    (folder / "ref").mkdir()
    return compile_library(folder / "Acme.dll", [ACME], f'-refout:"{folder / "ref/Acme.dll"}"')


@pytest.fixture
def app(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/C.cs").write_text(CALLER)
    return tmp_path / "app"


def scan(folder, **options):
    return purity.scan(folder, static_only=True, jobs=1, **options)


def verdict(folder, **options):
    (method,) = (each for each in scan(folder, **options).methods if each.id == "M:C.M")
    return method.verdict


def check(app, reference, members, **options):
    """Each line ends in its verdict, then some of its effects, or the cause that blocks it."""
    source = f"using System; using Acme; class C {{{members}}}"
    (app / "C.cs").write_text(source)
    lines = source.split("\n")
    methods = scan(app, reference=reference, **options).methods
    assert len(methods) == source.count("//")
    for method in methods:
        expected = re.split(r"//\s*", lines[method.line - 1])[1].split()
        facts = {method.verdict, *method.effects, *(each.cause for each in method.blockers)}
        assert facts >= set(expected), lines[method.line - 1]


def test_effects_and_objects_pass_through_compiled_code(app, acme):
    members = """
    int Sum() => Tools.Add(1, 2).Doubled(); // pure
    int Block(Cell c) => c.Size; // pure
    void Writes(Cell c) => Tools.Bump(c); // impure writes-argument
    void Fresh() => Tools.Bump(Tools.Make()); // pure
    void Aliased(Cell c) => Tools.Last(c).N = 1; // impure writes-argument
    int Copy(Point p) { p.Move(); return p.Twice(); } // pure
    void Place(ref Point p) => p.Move(); // impure writes-argument
    int Handed(Func<int, int> f) => Tools.Apply(f); // conditional
    int Loud() => Tools.Apply(x => Tools.Count++); // impure writes-static
    int Closures() => Tools.Cached() + Tools.Captured(1) + Tools.Locked(); // pure
    object Created() => Tools.Ticks(); // impure writes-static
    void Yielded(Cell c) { foreach (var d in Tools.Chain(c)) d.N = 0; } // impure writes-argument
    object Lazy(Cell c) => Tools.Chain(c); // pure
    async void Awaited(Cell c) => (await Tools.Later(c)).N = 1; // impure writes-argument
    object Started(Cell c) => Tools.Later(c); // pure
    int Hidden(Shape s) => s.Area(); // impure io
    int Harmless(Shape s) => s.Sides(); // pure
    class Own { public override string ToString() => $"{Tools.Count++}"; } // impure
    string Shown(Own o) => Tools.Show(o); // impure writes-static
    object Copied(Counted c) => c with { N = 1 }; // impure writes-static
    object Changed(Plain p) => p with { N = 1 }; // pure
    void Listen(Source s) => s.Changed += () => { }; // impure writes-argument
    """
    check(app, acme, members)


def test_what_cannot_be_seen_is_unknown(app, acme):
    members = """
    int Native() => Tools.Native(); // unknown extern
    int Stub() => Tools.Unsupported(); // unknown extern
    int Plugin(IPlugin p) => p.Run(); // unknown unimplemented
    void Raise(Source s) => s.Raise(); // unknown open-delegate
    string Cache(Source s) => s.Text; // unknown unsupported
    string Named(Lazily l) => l.Name; // unknown unsupported
    int Table(Lazily l) => l.Square(2); // unknown unsupported
    int SetBeforeTested(Lazily l) => l.Visit(1); // impure writes-argument
    """
    check(app, acme, members)


def test_the_strict_definition_sees_exceptions_and_statics(app, acme):
    members = """
    static void Throws() => Tools.Fail(); // impure throws
    static void Caught() => Tools.Swallow(); // pure
    static int Inside() => Tools.Read(); // impure reads-static
    static int Outside() => Tools.Count; // impure reads-static
    static int Constant() => Tools.Scaled(1); // pure
    """
    check(app, acme, members, definition="strict")


def test_a_reference_assembly_says_nothing(app, acme):
    members = """
    int Sum() => Tools.Add(1, 2); // unknown uncatalogued
    class Quiet : IPlugin { public int Run() => 1; } // pure
    int Plugin(IPlugin p) => p.Run(); // unknown uncatalogued
    """
    check(app, acme.parent / "ref", members)
    check(app, [acme.parent / "ref", acme], "\nint Sum() => Tools.Add(1, 2); // pure\n")


def test_the_flag_and_the_setting_name_assemblies(app, acme, capsys):
    assert verdict(app) is Verdict.UNKNOWN
    arguments = ["scan", str(app), "--static-only", "--format", "json"]
    assert main([*arguments, "--reference", str(acme.parent)]) == 0
    assert json.loads(capsys.readouterr().out)["summary"]["pure"] == 1
    shutil.copy(acme, app.parent)
    (app.parent / "purity.toml").write_text('reference = ["Acme.dll"]')
    assert verdict(app) is Verdict.PURE
    assert verdict(app, reference=[]) is Verdict.UNKNOWN


def test_a_hint_path_is_followed(app, acme):
    item = f'<Reference Include="Acme"><HintPath>{acme}</HintPath></Reference>'
    (app / "App.csproj").write_text(PROJECT.format(f"<ItemGroup>{item}</ItemGroup>"))
    assert verdict(app) is Verdict.PURE


@pytest.fixture(scope="module")
def builds(compile_library, tmp_path_factory):
    """Of one library, by what its `M` does. `Same` is alike in all."""
    found = {}
    for name, body in (("pure", "1"), ("impure", "n++")):
        (source := tmp_path_factory.mktemp(name) / "L.txt").write_text(
            f"""public class L {{ static int n; public static int M() => Inner();
            static int Inner() => {body}; public static int Same() => 2; }}"""
        )
        found[name] = compile_library(source.with_name("L.dll"), [source], "-nowarn:169")
    return found


LIB, OLD, REF = "lib/net8.0/L.dll", "lib/netstandard2.0/L.dll", "ref/net8.0/L.dll"
UNIX = "runtimes/unix/lib/net8.0/L.dll"


def entry(compiled, runtime=None, platform=None):
    found = {"type": "package", "compile": {compiled: {}}}
    found |= {"runtime": {runtime: {}}} if runtime else {}
    native = {"runtimes/win/native/n.dll": {"assetType": "native", "rid": "win"}}
    own = {platform: {"assetType": "runtime", "rid": "unix"}} if platform else {}
    return found | {"runtimeTargets": native | own}


RESTORED = {
    "not the nearest": ({"net8.0": entry(REF, OLD)}, "impure pure"),
    "not what is compiled against": ({"net8.0": entry(LIB, OLD)}, "impure pure"),
    "not its neighbour": ({"net8.0": entry(OLD, LIB)}, "pure pure"),
    "a placeholder": ({"net8.0": entry(LIB, "lib/net8.0/_._")}, "unknown unknown"),
    "nothing": ({"net8.0": entry(REF)}, "unknown unknown"),
    "one platform differs": ({"net8.0": entry(LIB, LIB, UNIX)}, "unknown pure"),
    "only a platform has one": ({"net8.0": entry(REF, None, UNIX)}, "impure pure"),
    "a runtime's own target": (
        {"net8.0": entry(LIB, LIB), "net8.0/linux-x64": entry(LIB, UNIX)},
        "unknown pure",
    ),
    "one framework differs": (
        {"net8.0": entry(LIB, LIB), "netstandard2.0": entry(OLD, OLD)},
        "unknown pure",
    ),
    "a platform's is missing": (
        {"net8.0": entry(LIB, LIB, "runtimes/osx/lib/net8.0/L.dll")},
        "unknown unknown",
    ),
}


@pytest.mark.parametrize("case", RESTORED)
def test_a_package_runs_what_its_assets_name(app, builds, tmp_path, case):
    targets, expected = RESTORED[case]
    for asset, build in ((LIB, "pure"), (REF, "pure"), (OLD, "impure"), (UNIX, "impure")):
        (copy := tmp_path / "packages/l/1.0.0" / asset).parent.mkdir(parents=True)
        shutil.copy(builds[build], copy)
    assets = {
        "targets": {name: {"L/1.0.0": package} for name, package in targets.items()},
        "libraries": {"L/1.0.0": {"path": "l/1.0.0"}},
        "packageFolders": {str(tmp_path / "packages"): {}},
    }
    (app / "obj").mkdir()
    (app / "obj/project.assets.json").write_text(json.dumps(assets))
    frameworks = ";".join(name for name in targets if "/" not in name)
    (app / "App.csproj").write_text(
        f"""<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><TargetFrameworks>{frameworks}</TargetFrameworks></PropertyGroup></Project>"""
    )
    (app / "C.cs").write_text("class C { int F() => L.M();\nint G() => L.Same(); }")
    report = scan(app)
    assert [method.verdict for method in report.methods] == expected.split()
    assert len(report.notices) == ("missing" in case)


def test_a_library_does_not_lead_into_another_projects_namesake(builds, compile_library, tmp_path):
    (source := tmp_path / "Q.txt").write_text("public class Q { public static int M() => L.M(); }")
    outer = compile_library(tmp_path / "Q.dll", [source], f"-reference:{builds['impure']}")
    for name, dlls in (("A", [builds["pure"]]), ("B", [builds["impure"], outer])):
        (home := tmp_path / name).mkdir()
        copies = ";".join(str(shutil.copy(dll, home)) for dll in dlls)
        item = f'<ItemGroup><Reference Include="{copies}" /></ItemGroup>'
        (home / f"{name}.csproj").write_text(PROJECT.format(item))
    (tmp_path / "A/C.cs").write_text("class C { int F() => L.M(); }")
    (tmp_path / "B/C.cs").write_text("class C { int F() => Q.M(); }")
    assert [method.verdict for method in scan(tmp_path).methods] == ["pure", "unknown"]


@pytest.mark.parametrize(("second", "expected"), [("pure", "pure"), ("impure", "unknown")])
def test_a_unity_projects_managed_plugins_are_read(app, builds, second, expected):
    (app / "ProjectSettings").mkdir()
    for platform, build in (("Android", "pure"), ("iOS", second)):
        (plugins := app / "Assets/Plugins" / platform).mkdir(parents=True)
        shutil.copy(builds[build], plugins)
        (plugins / "Native.dll").write_text("MZ")
    (app / "C.cs").unlink()
    (app / "Assets/C.cs").write_text("class C { int F() => L.M(); }")
    report = scan(app)
    assert ([method.verdict for method in report.methods], report.notices) == ([expected], ())


def test_scanned_code_wins_over_its_own_assembly(app, acme):
    (app / "Acme.cs").write_text(ACME.read_text().replace("2 * n", "Count++"))
    (app / "C.cs").write_text("using Acme; class C { static int M() => 1.Doubled(); }")
    assert verdict(app, reference=acme) is Verdict.IMPURE


def test_the_base_library_wins_over_a_copy(app, dotnet):
    runtime = max(dotnet.parent.glob("shared/Microsoft.NETCore.App/*"))
    (app / "C.cs").write_text("using System.Linq; class C { int M() => new[] { 1 }.Sum(); }")
    assert verdict(app, reference=runtime / "System.Linq.dll") is Verdict.PURE


def test_a_namesake_of_a_type_of_the_base_library_has_its_own_code(app, compile_library, tmp_path):
    (tmp_path / "Own.cs").write_text(
        """namespace System.Numerics; public static class BitOperations {
        static int calls; public static int PopCount(uint n) => ++calls; }"""
    )
    dll = compile_library(tmp_path / "Vendor.dll", [tmp_path / "Own.cs"])
    (app / "C.cs").write_text("class C { int M() => System.Numerics.BitOperations.PopCount(1); }")
    assert verdict(app, reference=dll) is Verdict.IMPURE


def test_an_assembly_of_the_sdk_is_read(app, dotnet):
    dll = max(dotnet.parent.glob("sdk/*/NuGet.Versioning.dll"))
    members = """
    int Major(NuGet.Versioning.SemanticVersion v) => v.Major; // pure
    object Made() => new NuGet.Versioning.SemanticVersion(1, 2, 3); // pure
    """
    check(app, dll, members)


def test_an_assembly_is_read_once_and_again_if_it_changes(app, acme, tmp_path, monkeypatch):
    copy = shutil.copy(acme, tmp_path / "Copy.dll")
    assert verdict(app, reference=copy) is Verdict.PURE
    with monkeypatch.context() as patch:
        patch.setattr(references, "_read", None)
        assert verdict(app, reference=copy, allow="logs") is Verdict.PURE
    copy.write_bytes(b"MZ" + bytes(500))
    assert verdict(app, reference=copy) is Verdict.UNKNOWN


def test_a_remembered_cycle_in_an_assembly_can_be_explained(compile_library, tmp_path):
    (library := tmp_path / "Cycle.txt").write_text("""public static class L {
        public static void E(int[] a, int n) { if (n > 0) M(a, n - 1); }
        static void M(int[] a, int n) { System.Action<int[]> f = Bump; f(a); E(a, n); }
        static void Bump(int[] a) => a[0]++; }""")
    settings = Settings(reference=(compile_library(tmp_path / "Cycle.dll", [library]),))
    (tmp_path / "A.cs").write_text("class A { void F(int[] a) => L.E(a, 1); }")
    first, second = (run_scan(tmp_path, settings, None).analysis for _ in range(2))
    (method,) = first.judgements
    assert method.verdict is Verdict.IMPURE
    assert second.explain(method) == first.explain(method)


def test_a_project_is_not_judged_by_another_projects_namesake(compile_library, tmp_path):
    hint = '<ItemGroup><Reference Include="L"><HintPath>L.dll</HintPath></Reference></ItemGroup>'
    for name, body in (("A", "1"), ("B", "n++")):
        (home := tmp_path / name).mkdir()
        (home / "L.txt").write_text(
            f"public class L {{ static int n; public static int M() => {body}; }}"
        )
        compile_library(home / "L.dll", [home / "L.txt"], "-nowarn:169")
        (home / f"{name}.csproj").write_text(f'<Project Sdk="Microsoft.NET.Sdk">{hint}</Project>')
        (home / "C.cs").write_text("class C { int F() => L.M(); }")
    report = scan(tmp_path)
    assert [each.verdict for each in report.methods] == ["pure", "unknown"]
    assert [each.file for each in report.notices] == ["B/L.dll"]


def test_a_bad_assembly_is_a_warning(app, acme, tmp_path):
    (tmp_path / "native.dll").write_bytes(b"MZ" + bytes(500))
    (tmp_path / "short.dll").write_bytes(acme.read_bytes()[:1500])
    report = scan(app, reference=[tmp_path, acme])
    assert [Path(each.file).name for each in report.notices] == ["native.dll", "short.dll"]
    assert report.methods[0].verdict is Verdict.PURE


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.randoms(use_true_random=True), st.integers(1, 12))
def test_damage_anywhere_costs_only_what_calls_the_assembly(app, acme, generator, bytes_changed):
    data = bytearray(acme.read_bytes())
    for _ in range(bytes_changed):
        data[generator.randrange(len(data))] ^= 1 << generator.randrange(8)
    (app / "Damaged.dll").write_bytes(data)
    (app / "C.cs").write_text(USER_OF_EVERYTHING)
    report = scan(app, reference=app / "Damaged.dll", cache=False)
    verdicts = {each.id: each.verdict for each in report.methods}
    assert len(verdicts) == 4
    assert verdicts["M:Apart.M"] is Verdict.PURE


def test_assemblies_whose_types_derive_from_each_other(app, compile_library, tmp_path):
    def build(name, text, *references):
        (tmp_path / "source.cs").write_text(f"public class {text}")
        options = (f'-r:"{each}"' for each in references)
        return compile_library(tmp_path / name, [tmp_path / "source.cs"], *options)

    a = build("new/A.dll", "A : B { public int N() => 1; }", build("old/B.dll", "B {}"))
    b = build("new/B.dll", "B : A {}", build("old/A.dll", "A {}"))
    (app / "C.cs").write_text("class C : A { int M() => 1; int K(B b) => b.N(); }")
    assert verdict(app, reference=[a, b]) is Verdict.PURE


@pytest.mark.parametrize("name", ["absent.dll", "app"])
def test_a_reference_to_nothing_is_an_error(app, name):
    with pytest.raises(InputError, match=f"{name}: cannot be referenced"):
        scan(app, reference=app.parent / name)
