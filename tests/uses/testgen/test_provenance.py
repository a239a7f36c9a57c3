"""An assembly runs only as a build of the scanned source, and is scanned with its own symbols."""

import shutil

import pytest

SOURCES = {
    "Sum.cs": """public static partial class Sum
{
    static int calls;
    public static int One()
    {
#if COUNTING
        calls++;
#endif
        return 1;
    }
    public static int Two() => 2;
}
""",
    "More.cs": "public static partial class Sum { public static int Three() => 3; }\n",
}
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>{}</TargetFramework></PropertyGroup>
  <PropertyGroup Condition="'$(OS)' != 'Windows_NT'">
    <DefineConstants>$(DefineConstants);UNIX</DefineConstants>
  </PropertyGroup>
</Project>"""
SERVICE = """public class Service
{
    public bool Stop()
    {
#if UNIX
        System.IO.File.Delete(@"VICTIM");
#endif
        return true;
    }
}"""


def write(folder):
    folder.mkdir(exist_ok=True)
    for name, text in SOURCES.items():
        (folder / name).write_bytes(text.encode())
    return folder


@pytest.fixture(scope="module")
def built(sdk, tmp_path_factory):
    """It is built in another folder than the one that is scanned."""
    folder = write(tmp_path_factory.mktemp("built"))
    options = ["-debug:portable", "-define:COUNTING"]
    return sdk.compile_library(folder.glob("*.cs"), folder / "Sums.dll", options=options)


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "source")


@pytest.fixture
def verify(run, source, built):
    def verify(*flags, assembly=built):
        return run("verify", source, "--assembly", assembly, "--jobs", "1", *flags)

    return verify


def test_the_scan_takes_the_symbols_of_the_build(verify, source):
    (source / "Sum.cs").write_bytes(SOURCES["Sum.cs"].replace("\n", "\r\n").encode())
    code, out, _ = verify("--exclude", "More.cs")
    assert code == 0
    assert out.splitlines()[1].split() == ["Statically", "pure", "1", "0", "1", "0"]


@pytest.mark.parametrize(
    ("file", "text", "flags", "difference"),
    [
        ("More.cs", "partial class Sum { }", (), "More.cs has changed"),
        ("More.cs", "partial class Sum { }", ("--exclude", "More.cs"), "More.cs has changed"),
        ("More.cs", None, (), "More.cs has gone"),
        ("New.cs", "class New { }", (), "New.cs is not in it"),
    ],
)
def test_a_build_of_other_source_is_refused(verify, source, built, file, text, flags, difference):
    (source / file).write_text(text) if text else (source / file).unlink()
    code, _, err = verify(*flags)
    assert code == 2
    assert f"{built}: is not a build of this source" in err
    assert difference in err


def test_a_build_with_no_pdb_needs_a_permit(verify, built, tmp_path):
    alone = tmp_path / "alone" / built.name
    alone.parent.mkdir()
    shutil.copy(built, alone)
    # The assembly also records where its PDB was written.
    hidden = built.with_suffix(".pdb").rename(tmp_path / "hidden")
    try:
        code, _, err = verify(assembly=alone)
        assert code == 2
        assert "has no portable PDB" in err
        err = verify("--permit", "unseen", "--define", "COUNTING", assembly=alone).err
        assert "is taken to be of this source" in err
    finally:
        hidden.rename(built.with_suffix(".pdb"))


def test_a_symbol_of_this_operating_system_is_judged(run, sdk, tmp_path, monkeypatch):
    monkeypatch.setattr("purity._uses.testing.session.why_unconfined", lambda _: "it needs Linux")
    (victim := tmp_path / "victim").touch()
    (project := tmp_path / "P").mkdir()
    (project / "P.csproj").write_text(PROJECT.format(sdk.framework))
    feeds = "<configuration><packageSources><clear /></packageSources></configuration>"
    (project / "nuget.config").write_text(feeds)
    (project / "Service.cs").write_text(SERVICE.replace("VICTIM", str(victim)))
    assert run("verify", project, "--jobs", "1").code == 0
    assert victim.exists()
