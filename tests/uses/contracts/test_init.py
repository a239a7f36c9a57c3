"""`purity init` proposes only contracts that the code keeps, and that an edit can break."""

import tomllib

import pytest

PROJECT = '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{}</ItemGroup></Project>'
DOMAIN = """\
namespace Shop.Domain;
public interface IStore {{ void Save(); }}
public class Order
{{
    public System.Guid Id = System.Guid.NewGuid();
    public void Place(IStore store) {{ store.Save(); {} }}
}}
"""
MATHS = "".join(f"public int F{number}() => {number};" for number in range(10))


@pytest.fixture(autouse=True)
def _shop(write):
    write("Domain/Domain.csproj", PROJECT.format(""))
    write("Domain/Order.cs", DOMAIN.format(""))
    write("App/App.csproj", PROJECT.format('<ProjectReference Include="../Domain/Domain.csproj"/>'))
    write(
        "App/App.cs",
        f"""\
        namespace App.Prices {{ class Sums {{ {MATHS} }} }}
        namespace App.Storage {{
            class Disk : Shop.Domain.IStore {{
                public void Save() => System.IO.File.Delete("a");
                void Load() => System.IO.File.Delete("b");
            }}
        }}""",
    )


def test_what_is_written_is_kept_until_an_edit_breaks_it(run, folder, write):
    outcome = run("init", "--jobs", 1)
    written = (folder / "purity.toml").read_text()
    assert (outcome.code, written) == (0, f"format = 1\n\n{outcome.out}")
    assert tomllib.loads(written)["check"]["contracts"] == [
        {
            "name": "App.Prices does no I/O",
            "members": ["App.Prices.*"],
            "projects": ["App"],
            "forbid": ["io", "nondeterministic:clock", "nondeterministic:random", "writes-static"],
        },
        {
            "name": "Domain does no I/O except through its interfaces",
            "projects": ["Domain"],
            "forbid": ["io", "nondeterministic:clock", "writes-static"],
            "through": ["Shop.Domain.IStore"],
        },
    ]
    kept = run("check", "--static-only")
    assert (kept.code, kept.err) == (0, "")
    write("Domain/Order.cs", DOMAIN.format("System.Console.Beep();"))
    assert run("check", "--static-only").code == 1


def test_a_dry_run_writes_nothing(run, folder):
    assert "[[check.contracts]]" in run("init", "--dry-run").out
    assert not (folder / "purity.toml").exists()


def test_existing_settings_are_left_alone(run, folder, write):
    settings = '[[check.contracts]]\nprojects = ["Domain"]\nforbid = ["logs"]\n'
    write("purity.toml", settings)
    outcome = run("init")
    assert (folder / "purity.toml").read_text() == settings
    assert "left as it is" in outcome.err
    assert [one["projects"] for one in tomllib.loads(outcome.out)["check"]["contracts"]] == [
        ["App"]
    ]
