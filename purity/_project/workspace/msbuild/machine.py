"""The machine that builds a project. Its system, processor and SDK are questions."""

import re
from collections.abc import Callable

from msgspec import Struct

from purity._project.workspace.frameworks import Family, parse_framework, parse_version
from purity._project.workspace.json_files import read_json
from purity._project.workspace.msbuild.unknowns import MSBUILD_MINOR, SDK_PATCH
from purity._project.workspace.questions import Inquiry

_SDKS = (10, 11, 9, 8)
_LANGUAGE_LEAD = 4
_SYSTEM_FOLDER = re.compile(
    r"[a-z]:/[^/]*|/(?:applications|bin|etc|lib|lib64|library|proc|system|usr)(?=/|$)"
)


class Sdks(Struct, frozen=True):
    """The SDKs that can build a project."""

    oldest: int = 0
    newest: int | None = None
    exact: str = ""


class _Pin(Struct, rename="camel"):
    version: str = ""
    roll_forward: str = ""


class _GlobalJson(Struct):
    sdk: _Pin | None = None


def pinned_sdks(path: str) -> Sdks:
    """The SDKs that a `global.json` allows. Raises `InputError` if it is damaged."""
    pin = read_json(path, _GlobalJson, "a global.json file").sdk or _Pin()
    major, policy = parse_version(pin.version)[0], pin.roll_forward.lower()
    if not major or policy in ("major", "latestmajor"):
        return Sdks(major)
    return Sdks(major, major, pin.version if policy == "disable" else "")


class Machine(Struct, frozen=True):
    inquiry: Inquiry
    sdks: Sdks = Sdks()

    def system(self) -> str:
        return self.inquiry.ask("the operating system", ("windows", "linux", "osx"))

    def runs(self, system: str) -> bool:
        return system.lower().replace("macos", "osx") == self.system()

    def runtime_identifier(self) -> str:
        processor = self.inquiry.ask("the processor", ("x64", "arm64"))
        return f"{self.system().replace('windows', 'win')}-{processor}"

    def runtime_type(self) -> str:
        """Visual Studio's MSBuild runs on .NET Framework, and the SDK's on .NET."""
        is_windows = self.runs("windows")
        return self.inquiry.ask("the MSBuild", ("Core", "Full")) if is_windows else "Core"

    def sdk_major(self) -> int:
        return self.sdks.newest or max(self.inquiry.ask("the SDK", _SDKS), self.sdks.oldest)

    def sdk_version(self) -> str:
        return self.sdks.exact or f"{self.sdk_major()}.0.{SDK_PATCH}"

    def msbuild_major(self) -> int:
        sdk = self.sdk_major()
        return 18 if sdk >= 10 else 17 if sdk >= 6 else 16

    def newest_language(self) -> int:
        """The C# version of the newest SDK that may be used: SDK 10 has C# 14."""
        return (self.sdks.newest or max(_SDKS)) + _LANGUAGE_LEAD

    def oldest_language(self, framework: str) -> int:
        """The C# version of the oldest SDK that may be used, and that knows the framework."""
        oldest = (self.sdks.newest or max(min(_SDKS), self.sdks.oldest)) + _LANGUAGE_LEAD
        return max(oldest, parse_version(self.default_language(framework))[0])

    def default_language(self, framework: str) -> str:
        """As the compiler's own targets choose it."""
        parsed = parse_framework(framework)
        if parsed.family is Family.CORE and parsed.version >= (5,):
            return f"{parsed.version[0] + _LANGUAGE_LEAD}.0"
        first_with_8 = {Family.CORE: (3,), Family.STANDARD: (2, 1)}.get(parsed.family)
        return "8.0" if first_with_8 and parsed.version >= first_with_8 else "7.3"

    def guess(self, claim: str) -> bool:
        """Whether something that cannot be evaluated holds."""
        return self.inquiry.ask(claim, (False, True))


def is_system_path(path: str, project_folder: str) -> bool:
    """Whether a path, as written, is one that only some machines have."""
    top = _SYSTEM_FOLDER.match(path.strip().replace("\\", "/").lower())
    return top is not None and not project_folder.replace("\\", "/").lower().startswith(top[0])


MACHINE_FUNCTIONS: dict[str, Callable[..., str | int | bool]] = {
    "msbuild::isosbsdlike": lambda machine: False,
    "msbuild::isosplatform": Machine.runs,
    "msbuild::isosunixlike": lambda machine: not machine.runs("windows"),
    "system.io.path::directoryseparatorchar": (
        lambda machine: "\\" if machine.runs("windows") else "/"
    ),
    "system.operatingsystem::islinux": lambda machine: machine.runs("linux"),
    "system.operatingsystem::ismacos": lambda machine: machine.runs("osx"),
    "system.operatingsystem::isosplatform": Machine.runs,
    "system.operatingsystem::iswindows": lambda machine: machine.runs("windows"),
    "system.runtime.interopservices.runtimeinformation::isosplatform": Machine.runs,
    # MSBuild has none of these. They are for `Sdk.props`.
    "machine::defaultlanguage": Machine.default_language,
    "machine::msbuildmajor": Machine.msbuild_major,
    "machine::msbuildversion": lambda machine: f"{machine.msbuild_major()}.{MSBUILD_MINOR}",
    "machine::runtimeidentifier": Machine.runtime_identifier,
    "machine::runtimetype": Machine.runtime_type,
    "machine::sdkmajor": Machine.sdk_major,
    "machine::sdkversion": Machine.sdk_version,
}
