"""The symbols that Unity defines, from its version, its settings and what it builds for."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from purity._project.workspace.frameworks import Version, parse_version
from purity._project.workspace.model import Alternative

EDITOR = "UNITY_EDITOR"
TESTS = "UNITY_INCLUDE_TESTS"


class Platform(NamedTuple):
    names: tuple[str, ...]
    """As an `.asmdef` has them, in lower case."""
    groups: tuple[str, ...]
    """What its settings are kept under: a name, or in older projects a number."""
    symbols: tuple[str, ...]
    """The first is its alone."""


def _platform(names: str, groups: str, symbols: str) -> Platform:
    stems = symbols.split()
    prefixed = (f"{prefix}_{stem}" for prefix in ("UNITY", "PLATFORM") for stem in stems)
    return Platform(tuple(names.lower().split()), tuple(groups.split(",")), tuple(prefixed))


PLATFORMS = (
    _platform(
        "WindowsStandalone32 WindowsStandalone64", "Standalone,1", "STANDALONE_WIN STANDALONE"
    ),
    _platform("macOSStandalone", "Standalone,1", "STANDALONE_OSX STANDALONE"),
    _platform("LinuxStandalone64", "Standalone,1", "STANDALONE_LINUX STANDALONE"),
    _platform("Android", "Android,7", "ANDROID"),
    _platform("iOS", "iPhone,iOS,4", "IOS IPHONE"),
    _platform("WebGL", "WebGL,13", "WEBGL"),
    _platform("WSA", "Windows Store Apps,14", "WSA WSA_10_0 WINRT"),
    _platform("tvOS", "tvOS,25", "TVOS"),
    _platform("VisionOS", "VisionOS", "VISIONOS"),
    _platform("PS4", "PS4,19", "PS4"),
    _platform("PS5", "PS5,33", "PS5"),
    _platform("XboxOne", "XboxOne,21", "XBOXONE"),
    _platform("GameCoreXboxOne", "GameCoreXboxOne,32", "GAMECORE_XBOXONE GAMECORE"),
    _platform("GameCoreScarlett", "GameCoreScarlett,31", "GAMECORE_XBOXSERIES GAMECORE"),
    _platform("Switch", "Nintendo Switch,27", "SWITCH"),
    _platform("Lumin", "Lumin,28", "LUMIN"),
    _platform("Stadia", "Stadia,29", "STADIA"),
    _platform("EmbeddedLinux", "EmbeddedLinux", "EMBEDDED_LINUX"),
    _platform("QNX", "QNX", "QNX"),
)

_IN_EDITOR = f"{EDITOR} UNITY_EDITOR_64 {TESTS} DEBUG TRACE UNITY_ASSERTIONS ENABLE_PROFILER"
_HOSTS = (
    f"{_IN_EDITOR} UNITY_EDITOR_WIN",
    "",
    f"{_IN_EDITOR} UNITY_EDITOR_OSX",
    f"{_IN_EDITOR} UNITY_EDITOR_LINUX",
)
_BACKENDS = ("ENABLE_MONO", "ENABLE_IL2CPP")
_LIBRARIES = (
    "NET_STANDARD NET_STANDARD_2_0 NET_STANDARD_2_1 NETSTANDARD NETSTANDARD2_1",
    "NET_STANDARD_2_0",
    "NET_4_6 NET_UNITY_4_8",
    "NET_4_6",
)
_INPUT_SYSTEMS = (
    "ENABLE_LEGACY_INPUT_MANAGER",
    "ENABLE_INPUT_SYSTEM",
    "ENABLE_LEGACY_INPUT_MANAGER ENABLE_INPUT_SYSTEM",
)
# These follow the platform, the installed modules, the licence or the processor.
_OPTIONAL = """
    ENABLE_AR ENABLE_AUDIO ENABLE_BURST_AOT ENABLE_CACHING ENABLE_CLOTH ENABLE_CLOUD_SERVICES
    ENABLE_CLOUD_SERVICES_ADS ENABLE_CLOUD_SERVICES_ANALYTICS ENABLE_CLOUD_SERVICES_CRASH_REPORTING
    ENABLE_CLOUD_SERVICES_PURCHASING ENABLE_DIRECTOR ENABLE_MANAGED_JOBS ENABLE_MICROPHONE
    ENABLE_MULTIPLE_DISPLAYS ENABLE_NETWORK ENABLE_PHYSICS ENABLE_RUNTIME_GI ENABLE_SPRITES
    ENABLE_TERRAIN ENABLE_TEXTURE_STREAMING ENABLE_TILEMAP ENABLE_TIMELINE ENABLE_UNET
    ENABLE_UNITY_COLLECTIONS_CHECKS ENABLE_UNITYEVENTS ENABLE_UNITYWEBREQUEST ENABLE_VIDEO
    ENABLE_VIRTUALTEXTURING ENABLE_VR ENABLE_WEBCAM ENABLE_WINMD_SUPPORT ENABLE_WWW
    PLATFORM_ARCH_64 UNITY_64 UNITY_ADS UNITY_ANALYTICS UNITY_PRO_LICENSE UNITY_PURCHASING
    UNITY_SERVER UNITY_TEAM_LICENSE WINDOWS_UWP
"""
_MINORS = {5: range(3, 7), **dict.fromkeys(range(2017, 2024), range(1, 5)), 6000: range(10)}
_RELEASES = [(major, minor) for major, minors in _MINORS.items() for minor in minors]
_DEFINITIONS = re.compile(r"^  scriptingDefineSymbols:.*\n((?:    .*\n?)*)", re.MULTILINE)
_ENTRY = re.compile(r"^    (\S[^:\n]*):(.*(?:\n      .*)*)", re.MULTILINE)
_INPUT_HANDLER = re.compile(r"^  activeInputHandler: ([012])\b", re.MULTILINE)


def unity_alternatives(version: Version | None, settings: str) -> tuple[Alternative, ...]:
    """`settings` is the text of `ProjectSettings.asset`. A lone answer is certain."""
    settings = "\n".join(settings.splitlines())
    defined = _definitions(settings)
    platforms = (
        " ".join((*platform.symbols, *(defined.get(group, "") for group in platform.groups)))
        for platform in PLATFORMS
    )
    known = {group for platform in PLATFORMS for group in platform.groups}
    # A dedicated server, or a platform that is not listed here, has settings of its own.
    desktop = " ".join(PLATFORMS[2].symbols)
    others = (
        f"{desktop} UNITY_SERVER {symbols}" if group == "Server" else symbols
        for group, symbols in defined.items()
        if group not in known
    )
    handler = _INPUT_HANDLER.search(settings)
    versions = [version] if version else [release for release in _RELEASES if release[0] > 5][::-1]
    questions = {
        "the editor or a player": _HOSTS,
        "the platform": [*platforms, *others],
        "the version": [_version_symbols(release) for release in versions],
        "the scripting backend": _BACKENDS,
        "the base library": _LIBRARIES,
        "the input system": [_INPUT_SYSTEMS[int(handler[1])]] if handler else _INPUT_SYSTEMS,
    }
    return (
        *(_alternative(f"Unity: {question}", answers) for question, answers in questions.items()),
        *(Alternative.of_presence(f"Unity: {symbol}", [symbol]) for symbol in _OPTIONAL.split()),
    )


def editor_version(text: str) -> Version | None:
    """From the text of `ProjectVersion.txt`."""
    found = re.search(r"m_EditorVersion:\s*(\d+\.\d+\S*)", text)
    return parse_version(found[1]) if found else None


def _alternative(question: str, answers: Sequence[str]) -> Alternative:
    return Alternative(question, tuple(frozenset(answer.split()) for answer in answers))


def _definitions(settings: str) -> Mapping[str, str]:
    block = _DEFINITIONS.search(settings)
    entries = _ENTRY.findall(block[1]) if block else []
    return {group: " ".join(re.findall(r"\w+", symbols)) for group, symbols in entries}


def _version_symbols(version: Version) -> str:
    major, minor, patch = (*version, 0)[:3]
    reached = [release for release in (*_RELEASES, (major, minor)) if release <= (major, minor)]
    return " ".join(
        (
            f"UNITY_{major} UNITY_{major}_{minor} UNITY_{major}_{minor}_{patch}",
            *(f"UNITY_{year}_{number}_OR_NEWER" for year, number in reached),
            "CSHARP_7_OR_LATER CSHARP_7_3_OR_NEWER" if version >= (2018, 3) else "",
        )
    )
