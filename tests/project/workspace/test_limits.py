"""Projects that go round in circles, or grow without end, are still scanned."""

import pytest

import purity


def project(body=""):
    return f'<Project Sdk="Microsoft.NET.Sdk">{body}</Project>'


def properties(text):
    return f"<PropertyGroup>{text}</PropertyGroup>"


def items(text):
    return f"<ItemGroup>{text}</ItemGroup>"


def refers(*paths):
    return items(f'<ProjectReference Include="{";".join(paths)}" />')


def scan(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    report = purity.scan(root, static_only=True, jobs=1)
    return [method.id for method in report.methods], [each.message for each in report.notices]


SOURCE = {"A.cs": "class A { int M() => 1; }"}
LARGE = properties("<P>0123456789</P>" + "<P>$(P)$(P)</P>" * 16)
TOO_MUCH = "expand to over 10,000,000 characters"
CASES = {
    "a property doubles": (properties("<P>x$(P)$(P)</P>" * 100), TOO_MUCH),
    "many copies": (
        LARGE + properties("".join(f"<Q{n}>$(P).</Q{n}>" for n in range(99))),
        TOO_MUCH,
    ),
    "one long value": (LARGE + properties(f"<Q>{'$(P)' * 10_000}</Q>"), TOO_MUCH),
    "a replacement squares": (
        LARGE + properties("<DefineConstants>$(P.Replace('0', $(P)))</DefineConstants>"),
        "part of DefineConstants",
    ),
    "items double": (items('<Compile Include="@(Compile);@(Compile)" />' * 100), None),
    "one long list": (
        LARGE + items(f'<X Include="$(P)" /><Using Include="{"@(X)" * 10_000}" />'),
        TOO_MUCH,
    ),
    "nested functions": (
        properties(f"<DefineConstants>{'$(P.Trim(' * 5000}{'))' * 5000}</DefineConstants>"),
        "part of DefineConstants",
    ),
    "a long condition": (items(f'<Compile Condition="{"false or " * 10_000}true" />'), None),
    "many frameworks": (
        properties(
            f"<TargetFrameworks>{';'.join(f'net{n}.0' for n in range(999))}</TargetFrameworks>"
        ),
        "over 100 target frameworks",
    ),
    "it imports itself": ('<Import Project="A.csproj;*.csproj" />', None),
    "it refers to itself": (refers("A.csproj"), "closes a cycle"),
}


@pytest.mark.parametrize("case", CASES)
def test_one_project(tmp_path, case):
    body, notice = CASES[case]
    methods, notices = scan(tmp_path, SOURCE | {"A.csproj": project(body)})
    assert methods == ["M:A.M"]
    assert [notice in each for each in notices] == ([True] if notice else [])


def test_patterns_that_a_backtracking_matcher_would_never_finish(tmp_path):
    stars, folders = "*a" * 20 + "*c*c", "**/a/" * 15 + "c/**"
    files = {
        f"{'a/' * 40}{'a' * 60}.cs": SOURCE["A.cs"],
        "A.csproj": project(items(f'<Compile Remove="**/{stars};{folders}" />')),
        ".gitignore": f"{stars}\n{folders}",
    }
    assert scan(tmp_path, files) == (["M:A.M"], [])


def test_imports_in_a_ring_are_each_read_once(tmp_path):
    ring = {
        f"{n}.props": f"""<Project>{properties(f"<P>$(P){n}</P>")}
            <Import Project="{(n + 1) % 3}.props" /></Project>"""
        for n in range(3)
    }
    body = '<Import Project="0.props" />' + properties("<DefineConstants>P$(P)</DefineConstants>")
    files = {"A.csproj": project(body), "A.cs": f"#if P012\n{SOURCE['A.cs']}\n#endif"}
    assert scan(tmp_path, files | ring) == (["M:A.M"], [])


def test_projects_that_all_refer_to_each_other(tmp_path):
    files = {}
    for n in range(30):
        files[f"P{n}/P{n}.csproj"] = project(refers("../*/*.csproj"))
        files[f"P{n}/C.cs"] = f"class C{n} {{ int M() => 1; }}"
    methods, notices = scan(tmp_path, files)
    assert len(methods) == 30
    assert len(notices) == 30 * 31 // 2  # One of each pair, and each project's to itself.


def test_references_and_imports_through_links_that_lead_back(tmp_path):
    try:
        for name in ("x", "y"):
            (tmp_path / name).symlink_to(tmp_path, target_is_directory=True)
    except OSError:
        pytest.skip("this account cannot create symbolic links")
    imports = '<Import Project="x/A.props;y/A.props" />'
    files = {
        "A.csproj": project(imports + refers("x/A.csproj", "y/x/A.csproj")),
        "A.props": f"<Project>{imports}</Project>",
    }
    expected = ["M:A.M"], ["the reference to A.csproj closes a cycle; it is ignored"]
    assert scan(tmp_path, SOURCE | files) == expected
