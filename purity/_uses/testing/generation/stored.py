"""The C# files of a tests folder. Their text is the only form in which tests are stored.

A generated file's first line holds a checksum of the rest, which shows an edit, and its last
lines are a manifest of what it tests. Format 1 had no number in that line, and no manifest.
"""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import InputError
from purity._base.files import TEST_PROJECT
from purity._project.workspace.text import read_source
from purity._uses.testing.generation.styles import STYLES, Style

NAMESPACE: Final = Path(TEST_PROJECT).stem
FACTORIES: Final = "Factories.cs"

_SIGNATURE: Final = "Written by purity testgen"
_STAMPS: Final = (
    f"{_SIGNATURE} in format 2. It keeps this file up to date until you edit it. {{:08x}}",
    f"{_SIGNATURE}, which replaces this file until you edit it. {{:08x}}",
)
"""The newest format comes first."""
_COMMENTS: Final = {".cs": "// {}", ".csproj": "<!-- {} -->"}
_HEADING: Final = "// What these tests call."
_SUBJECT: Final = re.compile(r"// (\S+) in (\S+)")
_IMPORT: Final = re.compile(r"using ([\w.@]+);")
_ATTRIBUTE: Final = re.compile(r"(\s*)\[(?:Fact|Theory|Test|TestCase|TestMethod)\b")
_METHOD: Final = re.compile(r"\s*public [^(=]* (\w+)\(")
_OUTPUT_FOLDERS: Final = frozenset(("bin", "obj"))


class Authorship(Enum):
    GENERATED = auto()
    """Only such a file is ever changed or deleted."""
    EDITED = auto()
    USER = auto()


class Subject(NamedTuple):
    """A line of a manifest."""

    member: str
    """Its ID."""
    source: str
    """From the tests folder, and quoted as in a URL."""


class Part(NamedTuple):
    """A test, or a `using` directive. Either can be taken out of its file on its own."""

    name: str
    lines: range
    """Numbered from 1."""

    @property
    def is_test(self) -> bool:
        return self.name.isidentifier()


class TestFile(Struct, frozen=True, dict=True):
    name: str
    """Its path in the tests folder."""
    lines: tuple[str, ...]
    """In a generated file, the first is left for the stamp, and the manifest is not among them."""
    authorship: Authorship = Authorship.GENERATED
    subjects: frozenset[Subject] = frozenset()

    @property
    def code(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    @property
    def text(self) -> str:
        """That of a generated file."""
        listed = [f"// {member} in {source}" for member, source in sorted(self.subjects)]
        lines = (*self.lines[1:], *(("", _HEADING, *listed) if listed else ()))
        return stamped(self.name, "".join(f"{line}\n" for line in lines))

    @cached_property
    def parts(self) -> list[Part]:
        return list(_parts(self.lines))

    @property
    def tests(self) -> list[Part]:
        return [part for part in self.parts if part.is_test]

    @cached_property
    def imports(self) -> frozenset[str]:
        found = filter(None, map(_IMPORT.fullmatch, self.lines))
        return frozenset(match[1].replace("@", "") for match in found)

    @cached_property
    def classes(self) -> frozenset[str]:
        return frozenset(re.findall(r"\bclass (\w+)", self.code))

    @property
    def style(self) -> Style | None:
        return next((style for style in STYLES.values() if style.namespace in self.imports), None)

    def without(self, names: Collection[str]) -> Self:
        """Each test goes with one of the blank lines beside it."""
        dropped = {number for part in self.parts if part.name in names for number in part.lines}
        lines: list[str] = []
        for number, line in enumerate(self.lines, 1):
            follows_gap = number - 1 in dropped
            if number in dropped or (follows_gap and not line and lines[-1].strip() in ("", "{")):
                continue
            if follows_gap and line.strip() == "}" and not lines[-1]:
                lines.pop()
            lines.append(line)
        return replace(self, lines=tuple(lines))


def helper_file(name: str, code: str) -> TestFile:
    return TestFile(name, ("", *code.splitlines()))


def _parts(lines: Sequence[str]) -> Iterator[Part]:
    """Finds the tests that are laid out as the generator does. A user's may not be."""
    first, closing, name = 0, "", ""
    for number, line in enumerate(lines, 1):
        if _IMPORT.fullmatch(line):
            yield Part(line, range(number, number + 1))
        elif (attribute := _ATTRIBUTE.match(line)) and (name or not first):
            first, closing, name = number, attribute[1] + "}", ""
        elif first and not name and (method := _METHOD.match(line)):
            first, name = (0, "") if "=>" in line else (first, method[1])
        elif first and name and line.rstrip() == closing:
            yield Part(name, range(first, number + 1))
            first, name = 0, ""


def stamped(name: str, text: str) -> str:
    return f"{_stamp(_STAMPS[0], name, text)}\n{text}"


def _stamp(form: str, name: str, text: str) -> str:
    """It covers the name too, so a copy under another name is the user's."""
    checksum = zlib.crc32(f"{name}{text}".encode(errors="surrogateescape"))
    return _COMMENTS[Path(name).suffix].format(form.format(checksum))


def is_untouched(folder: Path, name: str, text: str) -> bool:
    first, _, rest = text.partition("\n")
    is_stamped = any(first == _stamp(form, name, rest) for form in _STAMPS)
    return is_stamped and not (folder / name).is_symlink()


def read_text(file: Path) -> str:
    """Without what Git may have done to its line ends."""
    return read_source(file).replace("\r\n", "\n")


def read_files(folder: Path) -> list[TestFile]:
    """In a project of the user's, only those that generated tests may need."""
    files = [_read(folder, path.relative_to(folder).as_posix()) for path in _sources(folder)]
    if (folder / TEST_PROJECT).exists():
        return files
    return [
        file
        for file in files
        if file.authorship is not Authorship.USER
        or file.name == FACTORIES
        or f"namespace {NAMESPACE}" in file.code
    ]


def _sources(folder: Path) -> Iterable[Path]:
    """Those in the folder, and those moved into its own folders."""
    try:
        inner = (path for path in folder.glob("*/") if path.name not in _OUTPUT_FOLDERS)
        own = (path for path in inner if not any(path.glob("*.csproj")))
        found = (*folder.glob("*.cs"), *(file for path in own for file in path.glob("*.cs")))
        return sorted(filter(Path.is_file, found))
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from error


def _read(folder: Path, name: str) -> TestFile:
    text = read_text(folder / name)
    code, heading, manifest = text.rpartition(f"\n{_HEADING}")
    subjects = frozenset(Subject(*found) for found in _SUBJECT.findall(manifest) if heading)
    if is_untouched(folder, name, text):
        lines = (code if heading else text).split("\n")
        return TestFile(name, ("", *lines[1:-1]), Authorship.GENERATED, subjects)
    is_edited = bool(heading) or f"// {_SIGNATURE}" in text
    authorship = Authorship.EDITED if is_edited else Authorship.USER
    return TestFile(name, tuple(text.split("\n")), authorship, subjects)
