"""Unity projects are compiled as the editor would, for itself and for each platform."""

import json

import pytest

from purity._project.workspace.loader import load_workspace

SETTINGS = """PlayerSettings:
  scriptingDefineSymbols:
    1: DESK;STEAM
    Android: PHONE;LONG;
      WRAPPED
    Server: HEADLESS
  platformArchitecture:
    iPhone: NOT_A_SYMBOL
  activeInputHandler: 1
"""
PROJECT = {
    "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 2022.3.7f1\n",
    "ProjectSettings/ProjectSettings.asset": SETTINGS,
}
PURE = "public static class Native { public static int M() => 1; }"
IMPURE = "public static class Native { static int n; public static int M() => n++; }"
CALLER = "class Game { int F() => Native.M(); }"


def asmdef(name, **fields):
    return json.dumps({"name": name, **fields})


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("UNITY_2019_4_OR_NEWER && UNITY_2022_3_OR_NEWER && UNITY_2022_3_7 && UNITY_2022", True),
        ("!UNITY_5_3_OR_NEWER || UNITY_2023_1_OR_NEWER || UNITY_6000_0_OR_NEWER", False),
        ("UNITY_EDITOR", True),
        ("!UNITY_EDITOR", True),
        ("UNITY_EDITOR_OSX && UNITY_IOS", True),
        ("UNITY_EDITOR_WIN && !UNITY_EDITOR", False),
        ("UNITY_WEBGL && !UNITY_EDITOR && ENABLE_IL2CPP", True),
        ("UNITY_ANDROID && UNITY_IOS", False),
        ("STEAM && UNITY_STANDALONE_LINUX", True),
        ("PHONE && WRAPPED", True),
        ("PHONE && DESK", False),
        ("HEADLESS && UNITY_SERVER", True),
        ("NOT_A_SYMBOL || OURS || DEVELOPMENT_BUILD || NET10_0", False),
        ("ENABLE_LEGACY_INPUT_MANAGER || !ENABLE_INPUT_SYSTEM", False),
        ("ENABLE_VR", True),
    ],
)
def test_symbols(is_seen, condition, expected):
    assert is_seen(PROJECT, "Assets/A.cs", condition) is expected


@pytest.mark.parametrize("path", ["", "Game", "Game/Assets/Scripts", "Game/Assets/Scripts/A.cs"])
@pytest.mark.parametrize(
    "text", ["-define:X", "# -d:Y\n-nowarn:1 /d:W;X", '"-define:W,X"', "@b.rsp"]
)
def test_response_files(is_seen, path, text):
    files = PROJECT | {"Assets/csc.rsp": text, "Assets/b.rsp": "-d:X"}
    files = {f"Game/{name}": text for name, text in files.items()}
    assert is_seen(files, "Game/Assets/Scripts/A.cs", "X", path)
    assert not is_seen(files, "Game/Assets/Scripts/A.cs", "!X || Y", path)


def test_an_assembly_may_have_its_own_response_file(is_seen):
    files = PROJECT | {"Assets/csc.rsp": "-d:X", "Assets/L/L.asmdef": asmdef("L")}
    assert not is_seen(files, "Assets/L/A.cs", "!X")
    files["Assets/L/csc.rsp"] = "-d:Y"
    assert is_seen(files, "Assets/L/A.cs", "X && Y")
    assert not is_seen(files, "Assets/L/A.cs", "!Y")


@pytest.mark.parametrize("path", ["", "Assembly-CSharp.csproj"])
def test_a_generated_project_file_shows_only_one_build(is_seen, path):
    generated = """<Project><PropertyGroup><DefineConstants>UNITY_EDITOR</DefineConstants>
        </PropertyGroup><ItemGroup><Compile Include="Assets/A.cs" /></ItemGroup></Project>"""
    files = PROJECT | {"Assembly-CSharp.csproj": generated}
    assert is_seen(files, "Assets/A.cs", "!UNITY_EDITOR", path)


def test_a_fetched_package_is_not_listed(verdicts):
    generated = '<Project><ItemGroup><Compile Include="Library/P/N.cs" /></ItemGroup></Project>'
    files = {"P.csproj": generated, "Library/P/N.cs": PURE, "Assets/G.cs": CALLER}
    assert list(verdicts(PROJECT | files)) == ["Game.F"]


def test_scripts_are_sorted_into_assemblies(scanned, tmp_path):
    homes = {
        "Assets/Scripts": "Assembly-CSharp",
        "Assets/Logs": "Assembly-CSharp",
        "Assets/Scripts/Editor/Deep": "Assembly-CSharp-Editor",
        "Assets/Plugins/X": "Assembly-CSharp-firstpass",
        "Assets/Plugins/X/Editor": "Assembly-CSharp-Editor-firstpass",
        "Assets/Core/Editor": "Core",
        "Assets/Core/Inner": "Inner",
        "Assets/ByName": "Core",
        "Assets/ByGuid": "Core",
        "Assets/Samples~": "(no project)",
        "Assets/Off": "(no project)",
        "Packages/com.us.tools/Tests": "Tests",
    }
    files = PROJECT | {
        ".gitignore": "[Ll]ogs/",
        "Assets/Core/File.asmdef": asmdef("Core"),
        "Assets/Core/File.asmdef.meta": "fileFormatVersion: 2\nguid: 12ab\n",
        "Assets/Core/Inner/I.asmdef": asmdef("Inner", autoReferenced=False),
        "Assets/ByName/R.asmref": '{"reference": "Core"}',
        "Assets/ByGuid/R.asmref": '{"reference": "GUID:12ab"}',
        "Assets/Off/Off.asmdef": asmdef("Off", defineConstraints=["NEVER || !UNITY_2022"]),
        "Packages/com.us.tools/Tests/T.asmdef": asmdef(
            "Tests", references=["GUID:12ab", "Inner", "UnityEngine.TestRunner"]
        ),
    }
    files |= {f"{home}/C.cs": f"class C{n} {{ void M() {{}} }}" for n, home in enumerate(homes)}
    report = scanned(files)
    assert {method.file.removesuffix("/C.cs"): method.project for method in report.methods} == homes
    projects = {project.name: project for project in load_workspace(tmp_path).projects}
    assert projects["Tests"].references == ("Core", "Inner")
    assert {"Core", "Inner"} & set(projects["Assembly-CSharp"].references) == {"Core"}
    assert [name for name, project in projects.items() if project.is_test] == ["Tests"]


@pytest.mark.parametrize(
    ("reference", "expected"), [("P", "pure"), ("I", "impure"), ("", "unknown")]
)
def test_a_name_means_what_the_references_say(verdicts, reference, expected):
    files = {f"Assets/{name}/{name}.asmdef": asmdef(name) for name in "PI"}
    files |= {"Assets/G/G.asmdef": asmdef("G", references=[reference]), "Assets/G/G.cs": CALLER}
    files |= {"Assets/P/N.cs": PURE, "Assets/I/N.cs": IMPURE}
    assert verdicts(PROJECT | files)["Game.F"] == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"excludePlatforms": ["Android"]}, {"includePlatforms": ["Android"]}),
        ({"includePlatforms": ["Editor"]}, {"excludePlatforms": ["Editor"]}),
        ({"defineConstraints": ["!PHONE"]}, {"defineConstraints": ["NEVER || PHONE"]}),
    ],
)
def test_assemblies_that_take_turns(verdicts, first, second):
    files = {"Assets/A/A.asmdef": asmdef("A", **first), "Assets/B/B.asmdef": asmdef("B", **second)}
    files |= {"Assets/A/N.cs": PURE, "Assets/B/N.cs": IMPURE, "Assets/G.cs": CALLER}
    assert verdicts(PROJECT | files)["Game.F"] == "impure"


def test_an_assembly_has_the_symbols_of_its_platforms_only(is_seen):
    assert not is_seen(PROJECT, "Assets/Editor/A.cs", "!UNITY_EDITOR")
    files = PROJECT | {"Assets/L/L.asmdef": asmdef("L", includePlatforms=["iOS", "Android"])}
    assert is_seen(files, "Assets/L/A.cs", "UNITY_IOS")
    assert not is_seen(files, "Assets/L/A.cs", "UNITY_EDITOR || UNITY_WEBGL")


def test_a_test_assembly_does_not_count_against_the_game(verdicts):
    files = {
        "Assets/G/G.asmdef": asmdef("G"),
        "Assets/G/B.cs": "public class B { public virtual int V() => 1; int F() => V(); }",
        "Assets/T/T.asmdef": asmdef(
            "T", references=["G"], optionalUnityReferences=["TestAssemblies"]
        ),
        "Assets/T/D.cs": "class D : B { static int n; public override int V() => n++; }",
    }
    assert verdicts(PROJECT | files) == {"B.V": "pure", "B.F": "pure", "D.V": "impure"}


@pytest.mark.parametrize(
    ("name", "expression", "is_locked", "expected"),
    [
        ("com.a", "", False, (True, False)),
        ("com.a", "1.2", False, (True, False)),
        ("com.a", "1.10", False, (False, True)),
        ("com.a", "[1.0,1.4.0)", False, (False, True)),
        ("com.a", "[1.4.0]", False, (True, False)),
        ("com.a", "1.4.0-preview.2", False, (True, True)),
        ("com.git", "1.0", False, (True, True)),
        ("com.other", "", False, (True, True)),
        ("com.other", "", True, (False, True)),
        ("com.indirect", "(1,3]", True, (True, False)),
        ("Unity", "2022.2", False, (True, False)),
        ("Unity", "6000.0", False, (False, True)),
    ],
)
def test_version_defines(is_seen, name, expression, is_locked, expected):
    entry = {"name": name, "expression": expression, "define": "X"}
    manifest = {"dependencies": {"com.a": "1.4.0", "com.git": "https://example.com/a.git"}}
    files = PROJECT | {
        "Assets/L/L.asmdef": asmdef("L", versionDefines=[entry]),
        "Packages/manifest.json": json.dumps(manifest),
    }
    if is_locked:
        files["Packages/packages-lock.json"] = (
            '{"dependencies": {"com.indirect": {"version": "3"}}}'
        )
    assert tuple(is_seen(files, "Assets/L/A.cs", test) for test in ("X", "!X")) == expected


@pytest.mark.parametrize("path", ["", "Runtime", "Runtime/A.cs"])
def test_a_package_alone_may_be_built_by_any_version(is_seen, path):
    files = {"package.json": "{}", "Runtime/R.asmdef": asmdef("R")}
    assert is_seen(files, "Runtime/A.cs", "UNITY_2020_1_OR_NEWER && !UNITY_2022_1_OR_NEWER", path)
    assert not is_seen(
        files, "Runtime/A.cs", "UNITY_2022_1_OR_NEWER && !UNITY_2020_1_OR_NEWER", path
    )


@pytest.mark.parametrize(
    ("name", "text", "unread"),
    [
        ("Assets/L/L.asmdef", "{", True),
        ("Assets/L/L.asmdef", '{"references": 1}', True),
        ("Assets/L/L.asmref", "[]", True),
        ("Assets/L/L.asmref", '{"reference": "Gone"}', False),
        ("ProjectSettings/ProjectSettings.asset", "\0\0\0\0", False),
    ],
)
def test_damage_is_reported_and_leaves_the_symbols_open(scanned, name, text, unread):
    code = "class A { int n; int M() {\n#if X\nn++;\n#endif\nreturn 1; } }"
    report = scanned(PROJECT | {name: text, "Assets/L/A.cs": code})
    assert [(notice.file, notice.unread) for notice in report.notices] == [(name, unread)]
    assert [method.verdict for method in report.methods] == ["impure"]


def test_an_assembly_that_no_known_build_compiles_is_reported(scanned):
    definition = asmdef("L", includePlatforms=["iOS"], defineConstraints=["UNITY_ANDROID"])
    report = scanned(PROJECT | {"Assets/L/L.asmdef": definition, "Assets/L/A.cs": PURE})
    assert [(notice.file, notice.unread) for notice in report.notices] == [("Assets/L/A.cs", True)]
