"""The `sends` clause in a user's own pack, and across projects."""

import pytest

import purity
from purity import Verdict
from purity._base.errors import InputError
from purity._csharp.library.entries import parse_clauses

PACK = """format 1
packages Acme.Bus
namespaces Acme
[interface Acme.IBus]
void Post(object message) => sends message to IHandler.Handle
[interface Acme.IHandler<T>]
void Handle(T message) => pure
"""
HANDLER = "class {0} : Acme.IHandler<Ping> {{ public void Handle(Ping ping) {{ {1} }} }}"
BEEP = "System.Console.Beep();"


def project(folder, name, source, items=""):
    (folder / name).mkdir(exist_ok=True)
    (folder / name / f"{name}.csproj").write_text(
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework>'
        f"</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>"
    )
    (folder / name / "Code.cs").write_text(source)


def verdict_of_sender(folder):
    report = purity.scan(folder, static_only=True, jobs=1)
    return next(method.verdict for method in report.methods if "Sender.Run" in method.id)


def test_a_handler_in_a_later_project_runs_and_one_in_a_test_project_does_not(tmp_path):
    (tmp_path / "bus.pack").write_text(PACK)
    (tmp_path / "purity.toml").write_text('packs = ["bus.pack"]')
    sender = (
        "public class Ping {} class Sender { void Run(Acme.IBus bus) => bus.Post(new Ping()); }"
    )
    project(tmp_path, "Core", sender)
    core = '<ProjectReference Include="../Core/Core.csproj" />'
    xunit = '<PackageReference Include="xunit" />'
    project(tmp_path, "Core.Tests", HANDLER.format("Fake", BEEP), core + xunit)
    assert verdict_of_sender(tmp_path) is Verdict.UNKNOWN

    project(tmp_path, "Host", HANDLER.format("Real", ""), core)
    assert verdict_of_sender(tmp_path) is Verdict.PURE

    project(tmp_path, "Host", HANDLER.format("Real", BEEP), core)
    assert verdict_of_sender(tmp_path) is Verdict.IMPURE


@pytest.mark.parametrize(
    "clause", ["sends", "sends message", "sends message to Handle", "sends 1 to IHandler.Handle"]
)
def test_a_malformed_clause_is_refused(clause):
    with pytest.raises(InputError, match=r"bus\.pack:4: .* is not like 'sends message to"):
        parse_clauses(clause, "bus.pack:4")
