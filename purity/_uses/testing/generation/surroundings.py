"""What the folders above the tests ask of a test project."""

import re
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct

from purity._project.workspace.frameworks import parse_framework
from purity._project.workspace.json_files import read_json
from purity._project.workspace.msbuild.machine import pinned_sdks
from purity._uses.testing.generation.styles import STYLES

_SWITCHES: Final = (
    "TestingPlatformDotnetTestSupport",
    *(style.platform_switch for style in STYLES.values()),
)
_OPT_IN: Final = re.compile(rf"<({'|'.join(_SWITCHES)})\b[^>]*>\s*true\s*<".encode(), re.IGNORECASE)


class Surroundings(NamedTuple):
    framework: str
    has_testing_platform: bool
    """Whether `dotnet test` runs Microsoft.Testing.Platform there, and not VSTest."""


class _Test(Struct):
    runner: str = ""


class _GlobalJson(Struct):
    test: _Test | None = None


def surroundings_of(folder: Path, framework: str) -> Surroundings:
    """`framework` is that of the newest SDK, which a `global.json` may rule out."""
    places = (folder.resolve(), *folder.resolve().parents)
    properties = filter(Path.is_file, (place / "Directory.Build.props" for place in places))
    has_platform = any(_OPT_IN.search(file.read_bytes()) for file in properties)
    if file := next(filter(Path.is_file, (place / "global.json" for place in places)), None):
        test = read_json(str(file), _GlobalJson, "a global.json file").test or _Test()
        has_platform |= test.runner.lower() == "microsoft.testing.platform"
        newest = pinned_sdks(str(file)).newest
        if newest and newest < parse_framework(framework).version[0]:
            framework = f"net{newest}.0"
    return Surroundings(framework, has_platform)
