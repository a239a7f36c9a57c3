"""Builds the code that the tests verify."""

from pathlib import Path

import pytest

from purity._uses.testing.sdk import find_sdk


@pytest.fixture(scope="session")
def sdk(dotnet):
    return find_sdk(dotnet)


@pytest.fixture(scope="session")
def vendor(sdk, tmp_path_factory):
    """An assembly that builds beside it can refer to."""
    source = Path(__file__).with_name("Vendor.cs")
    return sdk.compile_library([source], tmp_path_factory.mktemp("built") / "Vendor.dll")
