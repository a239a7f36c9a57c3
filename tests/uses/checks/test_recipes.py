"""The manual's MSBuild target, taken from the manual and run by MSBuild."""

import os
import re
import shutil
import subprocess
import sysconfig

from tests.folders import CHECKOUT

QUOTES_A_DIAGNOSTIC = """
    namespace Shop;
    static class Noisy
    {
        static void F(string s) { s.Replace("fatal error CS1: x", "b.cs:1:2: warning: y"); }
    }
"""
TEXT_TOO = """
    <Project>
      <Target Name="Text" AfterTargets="PurityCheck">
        <Exec Command="purity check --static-only" IgnoreExitCode="true" />
      </Target>
    </Project>
"""


def test_a_build_shows_the_findings_and_nothing_else_as_warnings(dotnet, folder, write):
    example = shutil.copytree(CHECKOUT / "data/example", folder / "my shop")
    (target,) = re.findall(r"```xml\n(.*?)```", (CHECKOUT / "docs/ci.md").read_text(), re.DOTALL)
    write("my shop/Directory.Build.targets", target)
    write("my shop/Directory.Build.props", TEXT_TOO.strip())
    write("my shop/Noisy.cs", QUOTES_A_DIAGNOSTIC)
    discounts = (example / "Discounts.cs").read_text()
    claim = "[System.Diagnostics.Contracts.Pure] Money Saving(Cart cart);"
    write("my shop/Discounts.cs", discounts.replace("Money Saving(Cart cart);", claim))
    # With no packages to be had, only the SDK's own framework can be built.
    (example / "Catalogue.cs").unlink()
    write(
        "nuget.config", "<configuration><packageSources><clear /></packageSources></configuration>"
    )
    newest = max(int(each.name.split(".")[0]) for each in (dotnet.parent / "sdk").glob("*.*"))
    project = (example / "Shop.csproj").read_text()
    project = re.sub(r"<PackageReference .*/>", "", re.sub(r"net\d+\.0", f"net{newest}.0", project))
    write("my shop/Shop.csproj", project)

    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    built = subprocess.run(
        [dotnet, "build", "--disable-build-servers", "-tl:off"],
        cwd=example,
        env={**os.environ, "PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert built.returncode == 0, built.stdout
    assert "fatal error CS1" in built.stdout
    warnings = re.findall(r"(?m)^.*?(\w+\.cs)\(\d+,\d+\): warning (\w+): .*csproj\]$", built.stdout)
    assert set(warnings) == {("Discounts.cs", "PUR001"), ("Noisy.cs", "PUR002")}
    assert re.search(r"\b2 Warning\(s\)", built.stdout), built.stdout
