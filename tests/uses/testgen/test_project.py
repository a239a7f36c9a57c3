"""The written project builds where users put it."""

import shutil
import subprocess
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from purity._base.assets import asset_folder
from purity._uses.testing.generation.project import project_file
from purity._uses.testing.generation.styles import MSTEST, NUNIT, XUNIT
from purity._uses.testing.generation.surroundings import surroundings_of

CLASHING = """
namespace Acme.@event
{
    public class Task { public int Hours() => 3; }
    public class Timer { public bool IsSet(Task task) => task.Hours() > 0; }
}"""
INHERITED = """<Project>
  <PropertyGroup>
    <LangVersion>9</LangVersion>
    <TargetFrameworks>{framework}</TargetFrameworks>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <GenerateDocumentationFile>true</GenerateDocumentationFile>
    <NoWarn Condition="'$(MSBuildProjectName)' == 'Work'">1591</NoWarn>
    <RestorePackagesPath>$(MSBuildThisFileDirectory).packages</RestorePackagesPath>
  </PropertyGroup>
  <PropertyGroup Condition="$(MSBuildProjectName.EndsWith('Tests'))">
    <TargetFrameworks>net48;netstandard2.0</TargetFrameworks>
  </PropertyGroup>
  <ItemGroup Condition="$(MSBuildProjectName.EndsWith('Tests'))">
    <Using Include="FluentAssertions" />
    <PackageReference Include="xunit.v3" />
  </ItemGroup>
</Project>"""
FEED = '<configuration><packageSources><clear /><add key="own" value="feed" /></packageSources></configuration>'  # noqa: E501
NUSPEC = """<package><metadata>
  <id>{}</id><version>{}</version><authors>-</authors><description>Empty</description>
</metadata></package>"""


@pytest.fixture(scope="module")
def written(run, sdk, tmp_path_factory):
    root = tmp_path_factory.mktemp("repository")
    (root / "Directory.Build.props").write_text(INHERITED.format(framework=sdk.framework))
    (root / "nuget.config").write_text(FEED)
    for folder in ("feed", "Work"):
        (root / folder).mkdir()
    for name, version in NUNIT.packages:
        with ZipFile(root / "feed" / f"{name}.{version}.nupkg", "w") as package:
            package.writestr(f"{name}.nuspec", NUSPEC.format(name, version))
    (root / "Work" / "Work.csproj").write_text('<Project Sdk="Microsoft.NET.Sdk" />')
    (root / "Work" / "Work.cs").write_text(CLASHING)
    code, _, err = run("testgen", root / "Work", "--style=nunit", "--static-only", "--jobs=1")
    assert code == 0, err
    return root / "Work.RegressionTests"


def test_it_builds_whatever_it_inherits(sdk, written):
    folder = shutil.copytree(written, written.with_name("Copy"))
    for name in ("log.cs", "nunit.cs"):  # The packages are empty.
        shutil.copy(asset_folder("data") / "frameworks" / name, folder)
    command = (sdk.dotnet, "build", folder, "-c", "Release", "--disable-build-servers")
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


def test_the_tests_compile_beside_implicit_usings(sdk, written, nunit, tmp_path):
    usings = tmp_path / "Usings.cs"
    usings.write_text("global using System.Threading; global using System.Threading.Tasks;")
    references = [nunit, *written.parent.glob("Work/bin/Release/*/Work.dll")]
    tests, output = list(written.glob("*.cs")), tmp_path / "Tests.dll"
    assert "new Acme.@event.Timer()" in (written / "TimerTests.cs").read_text()
    sdk.compile_library([usings, *tests], output, references=references)
    sdk.compile_library(tests, output, references=references, options=["-langversion:9"])


def test_loose_files_need_not_suit_implicit_usings(run, sdk, tmp_path):
    user = "public static class User { public static int Of() => new Task().Hours(); }"
    (tmp_path / "Work.cs").write_text(f"using Acme.@event;\n{user}\n{CLASHING}")
    assert run("testgen", tmp_path, "--static-only", "--jobs=1").code == 0
    assert "User.Of()" in (tmp_path / "RegressionTests" / "UserTests.cs").read_text()
    assert "<Using Include" not in (tmp_path / "RegressionTests/RegressionTests.csproj").read_text()


def project_under(root, style):
    folder = root / "src" / "Tests"
    text = project_file([style], surroundings_of(folder, "net10.0"), [], folder)
    return ElementTree.fromstring(text)


@pytest.mark.parametrize(
    ("style", "switch", "package"),
    [
        (XUNIT, "UseMicrosoftTestingPlatformRunner", "xunit.v3"),
        (NUNIT, "EnableNUnitRunner", "NUnit3TestAdapter"),
        (MSTEST, "EnableMSTestRunner", "MSTest"),
    ],
)
@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("global.json", '{ /* Ours. */ "test": { "runner": "Microsoft.Testing.Platform" } }'),
        ("Directory.Build.props", "<EnableMSTestRunner>true</EnableMSTestRunner>"),
    ],
)
def test_it_follows_the_testing_platform(tmp_path, style, switch, package, file, text):
    assert project_under(tmp_path, style).findtext(f"*/{switch}") is None
    (tmp_path / file).write_text(text)
    project = project_under(tmp_path, style)
    assert (project.findtext(f"*/{switch}"), project.findtext("*/OutputType")) == ("true", "Exe")
    packages = {item.get("Include") for item in project.iter("PackageReference")}
    assert package in packages - {"xunit"} == packages


@pytest.mark.parametrize(("policy", "framework"), [("minor", "net8.0"), ("major", "net10.0")])
def test_it_targets_what_the_pinned_sdk_can_build(tmp_path, policy, framework):
    pin = f'{{"sdk": {{"version": "8.0.100", "rollForward": "{policy}"}}}}'
    (tmp_path / "global.json").write_text(pin)
    assert project_under(tmp_path, XUNIT).findtext("*/TargetFramework") == framework
