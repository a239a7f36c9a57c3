"""Fixtures that every stage's tests may use."""

import os
import shutil
import signal
from pathlib import Path
from typing import NoReturn

import pytest


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """No test reads or writes the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PURITY_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _interruptible():
    """A shell's background job ignores Ctrl-C, and so would the processes that tests start."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def _lack(reason: str) -> NoReturn:
    if os.environ.get("PURITY_REQUIRE_DOTNET"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def dotnet() -> Path:
    """The `dotnet` executable, with links resolved so that `sdk/` and `packs/` are beside it."""
    found = shutil.which("dotnet")
    if found is None and (root := os.environ.get("DOTNET_ROOT")):
        found = shutil.which("dotnet", path=root)
    # A runtime-only installation has the executable too, but no compiler.
    if found is not None and (Path(found).resolve().parent / "sdk").is_dir():
        return Path(found).resolve()
    _lack("needs the .NET SDK, on PATH or at DOTNET_ROOT")


@pytest.fixture(scope="session")
def aspnetcore(dotnet) -> Path:
    """The folder of ASP.NET Core's own assemblies."""
    if folders := sorted(dotnet.parent.glob("shared/Microsoft.AspNetCore.App/10.*")):
        return folders[-1]
    _lack("needs the ASP.NET Core 10 runtime, beside the .NET SDK")
