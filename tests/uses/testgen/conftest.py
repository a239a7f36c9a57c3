"""Builds the samples once, and runs the command on them."""

import contextlib
import io
import math
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from benchmarks.regression.nunit import DEBIAN_NUNIT
from purity._base.assets import asset_folder
from purity._cli import main
from purity._uses.testing.generation.campaign import Campaign
from purity._uses.testing.sdk import find_sdk


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


ACME_JSON = """
namespace Acme.Json;

public static class JsonText { public static string Serialize(object value) => $"\\"{value}\\""; }

public class JsonMap(string text)
{
    public static JsonMap Parse(string text) => new(text);
    public bool ContainsKey(string key) => text.Contains($"\\"{key}\\":");
}

public class JsonWriter
{
    public string Text { get; private set; } = "";
    public void WriteStartArray() => Text += "[";
    public void WriteValue(string value) => Text += JsonText.Serialize(value);
    public void WriteEndArray() => Text += "]";
}
"""


@pytest.fixture(scope="session")
def run():
    def run(*arguments):
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8") for _ in range(2))
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main([str(each) for each in arguments])
        return Outcome(code, *(each.detach().getvalue().decode() for each in (out, err)))

    return run


@pytest.fixture(scope="session")
def sdk(dotnet):
    return find_sdk(dotnet)


@pytest.fixture(scope="module")
def no_hurry():
    """Only the budget of work ends a search, however busy the machine is."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Campaign, "_time_left", lambda *_: math.inf)
        yield


@pytest.fixture(scope="session")
def nunit():
    if not DEBIAN_NUNIT.exists():
        pytest.skip("needs NUnit, from Debian's libnunit-framework2.6.3-cil")
    return DEBIAN_NUNIT


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def example():
    return asset_folder("data") / "example"


@pytest.fixture(scope="session")
def build_shop(sdk, tmp_path_factory):
    """The one package that the example needs is made up, so it is built here too."""
    package = tmp_path_factory.mktemp("package")
    (source := package / "Json.cs").write_text(ACME_JSON)
    library = sdk.compile_library([source], package / "Acme.Json.dll")

    def build(project):
        folder = tmp_path_factory.mktemp("shop")
        spaces = ("System", "System.Collections.Generic", "System.IO", "System.Linq")
        (usings := tmp_path_factory.mktemp("usings") / "Usings.cs").write_text(
            "".join(f"global using {each};" for each in spaces)
        )
        json = Path(shutil.copy(library, folder))
        sources = [usings, *project.glob("*.cs")]
        return sdk.compile_library(
            sources, folder / "Shop.dll", references=[json], options=["-debug:embedded"]
        )

    return build


@pytest.fixture(scope="session")
def shop(build_shop, example):
    return build_shop(example)


@pytest.fixture(scope="session")
def contents():
    """The bytes of each file in a folder."""
    return lambda folder: {file.name: file.read_bytes() for file in folder.iterdir()}
