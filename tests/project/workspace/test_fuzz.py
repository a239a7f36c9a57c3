"""Whatever the files hold, loading gives a workspace that has lost no source, or a clear error."""

import json
import subprocess
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purity._base.errors import InputError
from purity._project.workspace.loader import load_workspace
from purity._project.workspace.msbuild.functions import STATIC_METHODS, STRING_METHODS

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

SOURCES = ["A/a.cs", "A/sub/s.cs", "B/b.cs"]
FILES = {
    "Directory.Build.props": """<Project><PropertyGroup>
      <Root>$([System.IO.Path]::Combine('$(MSBuildThisFileDirectory)', `B`))</Root>
    </PropertyGroup></Project>""",
    "A/A.csproj": """<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup><TargetFrameworks>net8.0;net48</TargetFrameworks></PropertyGroup>
      <ItemGroup Condition="Exists('$(Root.Trim())') or '@(X)' != ''">
        <Compile Remove="**/s*.cs" /><ProjectReference Include="$(Root)\\B.csproj" />
      </ItemGroup></Project>""",
    "B/B.csproj": '<Project><ItemGroup><Compile Include="b.cs" /></ItemGroup></Project>',
    "A/obj/project.assets.json": json.dumps(
        {
            "targets": {"net8.0": {"P/1": {"type": "package", "compile": {"lib/P.dll": {}}}}},
            "libraries": {"P/1": {"path": "p/1"}},
            "packageFolders": {"/absent": {}},
        }
    ),
    "All.sln": 'Project("{F}") = "A", "A\\A.csproj", "{1}"\r\nEndProject\r\n',
    "All.slnx": '<Solution><Folder><Project Path="A/A.csproj" /></Folder></Solution>',
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def lay_out(root, changed):
    for name, text in (dict.fromkeys(SOURCES, "") | FILES | changed).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def listed(path):
    projects = load_workspace(path).projects
    return {source.name for project in projects for source in project.sources if source.listed}


def joined(pieces, most):
    return st.lists(pieces, max_size=most).map("".join)


INSERTIONS = st.binary(max_size=3) | st.sampled_from(
    [each.encode() for each in (*"$@()';*?/\\\"<>&[]{}", "%00", "\\u0000", "\\ud800", "&#0;", "..")]
)


@seeded
@given(
    st.sampled_from(sorted(FILES)),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 6), INSERTIONS), min_size=1, max_size=3),
)
def test_damage_to_any_file(root, name, edits):
    data = bytearray(FILES[name].encode())
    for place, length, inserted in edits:
        place %= len(data) + 1
        data[place : place + length] = inserted
    lay_out(root, {name: bytes(data)})
    if not name.startswith("All."):
        assert listed(root) >= set(SOURCES)
        return
    try:
        assert "A/a.cs" in listed(root / name)
    except InputError as error:
        assert str(error).startswith(f"{root / name}: ")


PROPERTIES = st.sampled_from(
    [
        "P",
        "Q",
        "TargetFramework",
        "TargetFrameworks",
        "TargetFrameworkVersion",
        "DefineConstants",
        "BaseIntermediateOutputPath",
        "DefaultItemExcludes",
        "MSBuildThisFileDirectory",
    ]
)
WORDS = st.sampled_from(
    [
        *"()'`,;!%$@*?. é²",
        *[
            "a.cs",
            "A.csproj",
            "B/B.csproj",
            "Directory.Build.props",
            "sub/",
            "../A/",
            "**/",
            "x.dll",
            "net8.0",
            "net",
            "true",
            "0",
            "-1",
            "1.5",
            "-99999999999999999999",
            "%00",
            "%2A",
            "%3B",
            "%FF",
            "@(X)",
            "@(Compile)",
            "@(X->'%(Name)')",
            "%(X)",
        ],
        "x" * 300,
    ]
)
FUNCTIONS = st.sampled_from(
    [
        *(f"P.{name}" for name in STRING_METHODS),
        *("[" + name.replace("::", "]::") for name in STATIC_METHODS),
        "[MSBuild]::GetPathOfFileAbove",
        "[MSBuild]::GetDirectoryNameOfFileAbove",
        "[MSBuild]::NormalizeDirectory",
        "[System.IO.File]::Exists",
    ]
)
VALUES = st.recursive(
    joined(WORDS | PROPERTIES.map("$({})".format), 3),
    lambda inner: st.builds(
        lambda name, arguments: f"$({name}({', '.join(arguments)}))",
        FUNCTIONS,
        st.lists(inner | inner.map("'{}'".format), max_size=3),
    ),
    max_leaves=4,
)
CONDITIONS = st.one_of(
    st.just(""),
    VALUES,
    VALUES.map("!Exists('{}')".format),
    st.builds("'{}' {} '{}'".format, VALUES, st.sampled_from(["==", "!=", "<", "or"]), VALUES),
).map(quoteattr)
PROPERTY_GROUPS = st.builds(
    "<PropertyGroup><{0} Condition={1}>{2}</{0}></PropertyGroup>".format,
    PROPERTIES,
    CONDITIONS,
    VALUES.map(escape),
)
ITEM_GROUPS = st.builds(
    "<ItemGroup><{0} {1}={2} {3}={4} /></ItemGroup>".format,
    st.sampled_from(["Compile", "X", "ProjectReference", "Reference", "Using"]),
    st.sampled_from(["Include", "Remove", "Update"]),
    VALUES.map(quoteattr),
    st.sampled_from(["Exclude", "HintPath", "Alias", "Condition"]),
    VALUES.map(quoteattr),
)
IMPORTS = VALUES.map(quoteattr).map("<Import Project={} />".format)
CHOICES = st.builds("<Choose><When Condition={}>{}</When></Choose>".format, CONDITIONS, ITEM_GROUPS)


@seeded
@given(
    st.sampled_from(["A/A.csproj", "B/B.csproj", "Directory.Build.props"]),
    joined(PROPERTY_GROUPS | ITEM_GROUPS | IMPORTS | CHOICES, 6),
)
def test_any_well_formed_project(root, name, body):
    lay_out(root, {name: FILES[name].replace("</Project>", f"{body}</Project>")})
    assert listed(root) >= set(SOURCES)


KEYS = st.sampled_from(
    [
        "targets",
        "libraries",
        "packageFolders",
        "net8.0",
        "P/1",
        "type",
        "package",
        "compile",
        "path",
        "lib/P.dll",
        ".NETFramework,Version=v4.8",
        "\x00",
    ]
)


@seeded
@given(
    st.recursive(
        st.none() | st.integers() | KEYS,
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
        max_leaves=10,
    )
)
def test_any_json_as_restored_assets(root, value):
    lay_out(root, {"A/obj/project.assets.json": json.dumps(value)})
    assert listed(root) == set(SOURCES)


TRACKED = [
    "a.cs",
    "ab.cs",
    "b.cs",
    "a/a.cs",
    "a/b/a.cs",
    "a/b/b.cs",
    "b/a/a.cs",
    "b/a.cs/b.cs",
    "[a].cs",
    "!a.cs",
    "#.cs",
]
PATTERNS = joined(
    st.sampled_from(
        [*"ab*?/!#[ ", "**/", "/**", ".cs", "[ab]", "[!a]", "[^b]", "\\[", "\\#", "\\!"]
    ),
    5,
)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    for name in TRACKED:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


@seeded
@given(st.lists(PATTERNS, max_size=4), st.lists(PATTERNS, max_size=2))
def test_what_is_ignored_is_what_git_ignores(repository, outer, inner):
    (repository / ".gitignore").write_text("\n".join([*outer, "!/b.cs"]))
    (repository / "a/.gitignore").write_text("\n".join(inner))
    command = "git -c core.ignoreCase=false ls-files --others --exclude-per-directory=.gitignore"
    theirs = subprocess.check_output(command.split(), cwd=repository, text=True).split()
    assert listed(repository) == {name for name in theirs if name.endswith(".cs")}
