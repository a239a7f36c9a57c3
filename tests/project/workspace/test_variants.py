"""Where a project may be built in several ways, a method is pure only if it is pure in each."""

import json

import pytest

from purity._project.workspace.loader import load_workspace
from purity._scan.reading.build_sets import plan_build_sets
from purity._scan.reading.inputs import read_inputs

UNIX = "'$(OS)' != 'Windows_NT'"
WINDOWS = "'$(OS)' == 'Windows_NT'"


def project(body="", framework="net10.0"):
    return f"""<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><TargetFrameworks>{framework}</TargetFrameworks></PropertyGroup>{body}</Project>"""


def defines(condition, symbol="X"):
    constants = f"<DefineConstants>$(DefineConstants);{symbol}</DefineConstants>"
    return f'<PropertyGroup Condition="{condition}">{constants}</PropertyGroup>'


def items(text):
    return f"<ItemGroup>{text}</ItemGroup>"


def obscure(number=0):
    return f"$([System.IO.File]::ReadAllText('{number}.txt').Contains('y'))"


def build_sets(root):
    return len(plan_build_sets(read_inputs(load_workspace(root))).build_sets)


@pytest.mark.parametrize(
    ("condition", "may_hold", "may_fail"),
    [
        (UNIX, True, True),
        ("$([MSBuild]::IsOSPlatform('OSX'))", True, True),
        ("$([MSBuild]::IsOSPlatform('OSX')) and '$(OS)' == 'Windows_NT'", False, True),
        ("'$([System.IO.Path]::DirectorySeparatorChar)' == '/'", True, True),
        ("'$(WINDIR)' == ''", True, True),
        ("Exists('/System/Library/Frameworks')", True, True),
        ("'$(NETCoreSdkRuntimeIdentifier)' == 'linux-arm64'", True, True),
        ("'$(MSBuildRuntimeType)' == 'Full'", True, True),
        (obscure(), True, True),
        (f"{obscure(0)} and !{obscure(1)} and {obscure(2)}", True, True),
        (f"{obscure()} and '$(Configuration)' == 'Debug'", False, True),
        ("'$(Optimize)' == 'true'", True, False),
        ("'$(DebugType)' == 'portable'", True, False),
        ("'$(NETCoreSdkVersion)' != ''", True, False),
        ("$([MSBuild]::VersionGreaterThanOrEquals($(NETCoreSdkVersion), 10.0.100))", True, False),
        ("$([MSBuild]::VersionGreaterThanOrEquals($(NETCoreSdkVersion), 10.0.300))", True, True),
        ("$(NETCoreAppMaximumVersion) >= 9.0", True, False),
        ("$(NETCoreAppMaximumVersion) > 10.0", True, True),
        ("'$(FileAlignment)' == '512'", True, True),
        ("'$(NobodySetsThis)' == 'true'", False, True),
    ],
)
def test_conditions_on_symbols(is_seen, condition, may_hold, may_fail):
    files = {"A.csproj": project(defines(condition))}
    assert (is_seen(files, "A.cs", "X"), is_seen(files, "A.cs", "!X")) == (may_hold, may_fail)


SETS_X = "<PropertyGroup><DefineConstants>$(DefineConstants);X</DefineConstants></PropertyGroup>"
ROUTES = {
    "a property": f'<PropertyGroup><P Condition="{UNIX}">1</P></PropertyGroup>'
    + defines("'$(P)' == '1'"),
    "a value": f'<PropertyGroup Condition="{obscure()}"><P>X</P></PropertyGroup>'
    + defines("true", "$(P)"),
    "a choice": f'<Choose><When Condition="{WINDOWS}" /><Otherwise>{SETS_X}</Otherwise></Choose>',
    "an import": f'<Import Project="Unix.props" Condition="{obscure()}" />',
    "an import's path": '<Import Project="$(OS).pro*" />',
    "a target": f'<Target Name="T" BeforeTargets="CoreCompile">{SETS_X}</Target>',
    "what another target sets": '<Target Name="S"><PropertyGroup><P>1</P></PropertyGroup></Target>'
    f"""<Target Name="T" DependsOnTargets="S" Condition="'$(P)' == '1'">{SETS_X}</Target>""",
    "a response file": "<PropertyGroup><CompilerResponseFile>a.rsp</CompilerResponseFile>"
    "</PropertyGroup>",
    "a platform": "<PropertyGroup><Platforms>AnyCPU;x64</Platforms></PropertyGroup>"
    + defines("'$(Configuration)|$(Platform)' == 'Release|x64'"),
    "another SDK": '<Sdk Name="Godot.NET.Sdk" />',
}


@pytest.mark.parametrize("route", ROUTES)
def test_the_ways_to_a_symbol(is_seen, route):
    files = {"Unix.props": f"<Project>{SETS_X}</Project>", "a.rsp": "/d:X"}
    files["A.csproj"] = project(ROUTES[route])
    assert is_seen(files, "A.cs", "X")
    assert not is_seen(files, "A.cs", "DEBUG || NETFRAMEWORK")
    assert not is_seen(files, "A.cs", "X", define=["Y"])


@pytest.mark.parametrize(
    "text",
    [
        project(defines("true", "$([System.IO.File]::ReadAllText('symbols.txt'))")),
        project('<Import Project="Gone.props" />'),
        project("", "$([Some]::Frameworks())"),
        "<Project",
    ],
    ids=["a value", "an import", "the frameworks", "the project"],
)
def test_symbols_that_cannot_be_read_may_be_any(scanned, text):
    code = "class A { int n; int M() {\n#if X && !Y\nn++;\n#endif\nreturn 1; }\nint N() => 1; }"
    report = scanned({"A.csproj": text, "A.cs": code})
    assert [method.verdict for method in report.methods] == ["impure", "pure"]
    assert len(report.notices) == 1


def test_a_restored_package_may_define_symbols_and_add_sources(is_seen, verdicts, tmp_path):
    package = {
        "type": "package",
        "build": {"build/P.props": {}},
        "contentFiles": {
            "cs/N.cs": {"buildAction": "Compile"},
            "cs/no.cs": {"buildAction": "None"},
        },
    }
    assets = {
        "targets": {"net10.0": {"P/1": package}},
        "libraries": {"P/1": {"path": "p"}},
        "packageFolders": {str(tmp_path): {}},
    }
    files = {
        "A/A.csproj": project(),
        "A/obj/project.assets.json": json.dumps(assets),
        "p/build/P.props": '<Project><Import Project="inner/Q.props" /></Project>',
        "p/build/inner/Q.props": f"<Project>{SETS_X}</Project>",
        "p/cs/N.cs": IMPURE,
        "p/cs/no.cs": "damaged",
    }
    assert [is_seen(files, "A/A.cs", test, "A") for test in ("X", "!X", "Y")] == [True, True, False]
    assert verdicts({"A/A.cs": CALLER}, "A") == {"A.F": "impure", "A.G": "pure"}


def test_files_beside_the_project_set_properties(is_seen):
    files = {"A.csproj": project(defines("'$(Fast)' == 'yes'"))}
    assert is_seen(files | {"Directory.Build.rsp": "# Always\n-m -p:Fast=yes"}, "A.cs", "X")
    assert is_seen(files | {"A.csproj.user": f"<Project>{SETS_X}</Project>"}, "A.cs", "X")


@pytest.mark.parametrize(
    ("pin", "may_be_newer"),
    [('"version": "8.0.100"', False), ('"version": "8.0.100", "rollForward": "major"', True)],
)
def test_global_json_narrows_the_sdk(is_seen, pin, may_be_newer):
    files = {"global.json": f'{{"sdk": {{{pin}}} /* ours */}}'}
    files["A.csproj"] = project(defines("$(NETCoreAppMaximumVersion) >= 9"), "net8.0")
    assert is_seen(files, "A.cs", "X") is may_be_newer


PURE = "public static class Native { public static int M() => 1; }"
IMPURE = "public static class Native { static int n; public static int M() => n++; }"
CALLER = "class A { int F() => Native.M(); int G() => 1; }"


@pytest.mark.parametrize("condition", [UNIX, obscure()])
@pytest.mark.parametrize("is_first", [True, False])
def test_conditions_on_sources(verdicts, condition, is_first):
    body = f"""<Choose><When Condition="{condition}">{items('<Compile Remove="L.cs" />')}</When>
        <Otherwise>{items('<Compile Remove="R.cs" />')}</Otherwise></Choose>"""
    left, right = (PURE, IMPURE) if is_first else (IMPURE, PURE)
    found = verdicts({"A.csproj": project(body), "A.cs": CALLER, "L.cs": left, "R.cs": right})
    assert (found["A.F"], found["A.G"]) == ("impure", "pure")


def test_conditions_on_project_references(verdicts):
    body = items(
        f"""<ProjectReference Include="../W/W.csproj" Condition="{WINDOWS}" />
        <ProjectReference Include="../U/U.csproj" Condition="{UNIX}" />"""
    )
    files = {"A/A.csproj": project(body), "W/W.csproj": project(), "U/U.csproj": project()}
    files |= {"A/A.cs": CALLER, "W/N.cs": PURE, "U/N.cs": IMPURE}
    assert verdicts(files, "A") == {"A.F": "impure", "A.G": "pure"}


def test_frameworks_that_only_some_systems_build(is_seen):
    body = f"""<PropertyGroup Condition="{UNIX}">
        <TargetFrameworks>$(TargetFrameworks);net10.0-ios</TargetFrameworks></PropertyGroup>"""
    files = {"A.csproj": project(body + defines(WINDOWS))}
    assert is_seen(files, "A.cs", "IOS")
    assert not is_seen(files, "A.cs", "IOS && X")


@pytest.mark.parametrize(
    ("theirs", "expected"), [(WINDOWS, "pure"), (UNIX, "impure"), (obscure(), "impure")]
)
def test_projects_are_built_on_one_machine(verdicts, theirs, expected):
    reference = items('<ProjectReference Include="../B/B.csproj" />')
    files = {
        "A/A.csproj": project(defines(UNIX) + reference),
        "A/A.cs": "class A { void F() {\n#if X\nB.G();\n#endif\n} }",
        "B/B.csproj": project(defines(theirs)),
        "B/B.cs": "public class B { static int n;"
        "public static void G() {\n#if X\nn++;\n#endif\n} }",
    }
    assert verdicts(files)["A.F"] == expected


@pytest.mark.parametrize(
    ("body", "frameworks", "test"), [(defines(UNIX), "net8.0", "X"), ("", "net8.0;net48", "NET48")]
)
def test_an_override_in_one_build_counts_against_its_callers(verdicts, body, frameworks, test):
    reference = items('<ProjectReference Include="../B/B.csproj" />')
    files = {
        "A/A.csproj": project(body + reference, frameworks),
        "A/A.cs": f"class A : B {{ static int n;\n#if {test}\n"
        "public override int V() => n++;\n#endif\n}",
        "B/B.csproj": project("", "netstandard2.0"),
        "B/B.cs": "public class B { public virtual int V() => 1; public int F() => V(); }",
    }
    assert verdicts(files)["B.F"] == "impure"


@pytest.mark.parametrize(
    ("test", "count"), [("UNTESTED", 1), ("U || W", 1), ("U", 2), ("U && S0 && S1", 2)]
)
def test_only_code_that_differs_is_solved_again(is_seen, tmp_path, test, count):
    idle = "".join(f'<Unused{n} Condition="{obscure(n)}">1</Unused{n}>' for n in range(2, 40))
    body = defines(UNIX, "U") + defines(WINDOWS, "W") + f"<PropertyGroup>{idle}</PropertyGroup>"
    body += defines(obscure(0), "S0") + defines(obscure(1), "S1")
    assert is_seen({"A.csproj": project(body)}, "A.cs", test) is (test != "UNTESTED")
    assert build_sets(tmp_path) == count


def crowded(code):
    """The symbols before `Z` use up the scenarios."""
    names = [*(f"S{n}" for n in range(8)), "Z"]
    body = "".join(defines(obscure(name), name) for name in names)
    methods = "".join(
        f"int M{name}() {{\n#if {name}\nn++;\n#endif\nreturn 1; }}\n" for name in names[:-1]
    )
    fillers = {f"Fill{n}.cs": f"class Fill{n} {{ int n;\n{methods} }}" for n in range(3)}
    return {"A.csproj": project(body), **fillers, **code}


def test_past_the_bound_only_what_depends_on_it_is_unknown(scanned, tmp_path):
    code = """class A { static int n;
        int Doubtful() {
        #if Z
            n++;
        #endif
            return 1; }
        int Caller() => Doubtful();
        int Impure() {
        #if Z
            n--;
        #endif
            return n++; }
        int Plain() => 1; }"""
    report = scanned(crowded({"A.cs": code}))
    own, others = report.methods[:4], report.methods[4:]
    assert [method.verdict for method in own] == ["unknown", "unknown", "impure", "pure"]
    assert [blocker.cause for blocker in own[0].blockers] == ["variant"]
    assert {method.verdict for method in others} == {"impure", "unknown"}
    assert (build_sets(tmp_path), report.notices) == (32, ())


HIDDEN = {
    "an override": (
        "class D : B { static int n;\n#if Z\npublic override int V() => n++;\n#endif\n}",
        "int F(B b) => b.V();",
    ),
    "a type": (
        "#if Z\nclass D : B { static int n; public override int V() => n++; }\n#endif",
        "int F(B b) => b.V();",
    ),
    "a base": (
        "class D\n#if Z\n: I\n#endif\n{ static int n; public int V() => n++; }",
        "int F(I i) => i.V();",
    ),
    "an overload": (
        "class D { static int n; public static int O(long x) => 1;\n"
        "#if Z\npublic static int O(int x) => n++;\n#endif\n}",
        "int F() => D.O(1);",
    ),
    "an alias": (
        "#if Z\nusing T = Dirty;\n#else\nusing T = B;\n#endif\n"
        "class Dirty { static int n; public static int S() => n++; }\n"
        "class D { public static int G() => T.S(); }",
        "int F() => D.G();",
    ),
    "an initialiser": (
        "class D { static int n;\n#if Z\nint id = n++;\n#endif\n}",
        "object F() => new D();",
    ),
    "an operator": (
        "class D { static int n;\n#if Z\npublic static bool operator ==(D a, D b) => n++ > 0;\n"
        "public static bool operator !=(D a, D b) => true;\n#endif\n}",
        "bool F(D a, D b) => a == b;",
    ),
}


@pytest.mark.parametrize("case", HIDDEN)
def test_past_the_bound_a_declaration_in_doubt_puts_its_users_in_doubt(scanned, case):
    declaration, user = HIDDEN[case]
    base = """interface I { int V(); }
        class B : I { public virtual int V() => 1;
        public static int S() => 1; }"""
    code = {"A.cs": f"class A {{\n{user}\nint Plain() => 1; }}", "B.cs": base, "D.cs": declaration}
    report = scanned(crowded(code))
    assert [method.verdict for method in report.methods[:2]] == ["unknown", "pure"]
    is_hidden = case not in ("a base", "an alias", "an initialiser")
    assert [(notice.file, notice.unread) for notice in report.notices] == [
        ("D.cs", True)
    ] * is_hidden


def test_sources_chosen_in_too_many_ways_are_all_in_doubt(verdicts):
    body = items("".join(f'<Compile Remove="{n}.cs" Condition="{obscure(n)}" />' for n in range(9)))
    found = verdicts({"A.csproj": project(body), "A.cs": CALLER, "8.cs": PURE})
    assert set(found.values()) == {"unknown"}


def test_the_cache_follows_an_edit_that_only_moves_the_doubt(scanned):
    """Neither text has the `#if`'s code in it, so their trees differ only in their lines."""
    doubtful, plain = "{\n#if Z\nn++;\n#endif\nreturn 1; }", "{\n\n\n\nreturn 1; }"
    for body, expected in ((plain, "pure"), (doubtful, "unknown"), (plain, "pure")):
        files = crowded({"A.cs": f"class A {{ int n; int M() {body} }}"})
        files |= {"Z.cs": "#if Z\n#endif"}
        assert scanned(files).methods[0].verdict == expected
