"""Compiles a tests folder against stand-ins for the test frameworks, less what does not compile."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Final, NamedTuple

from purity._base.assets import asset_folder
from purity._uses.testing.generation.stored import NAMESPACE, TestFile
from purity._uses.testing.sdk import ToolError
from purity._uses.testing.session import Session

_ERROR: Final = re.compile(r"\bfile(\d+)\.cs\((\d+),\d+\): error (.*)")


class PartId(NamedTuple):
    file: str
    name: str
    """Empty for the whole file."""


class Rejection(NamedTuple):
    line: int
    message: str
    """The compiler's, from its code on."""


class Compiled(NamedTuple):
    assembly: Path
    rejections: dict[PartId, Rejection]


def compile_tests(
    session: Session, files: Sequence[TestFile], references: Sequence[Path]
) -> Compiled:
    """A rejected part is blanked, so that every other line keeps its number."""
    folder = Path(tempfile.mkdtemp(dir=session.scratch))
    stand_ins = sorted((asset_folder("data") / "frameworks").glob("*.cs"))
    sources = [folder / f"file{index}.cs" for index in range(len(files))]
    rejections: dict[PartId, Rejection] = {}
    while True:
        for source, file in zip(sources, files, strict=True):
            source.write_text(_code(file, rejections), encoding="utf-8", errors="replace")
        try:
            assembly = session.sdk.compile_library(
                (*stand_ins, *sources),
                folder / f"{NAMESPACE}.dll",
                references=references,
                options=("-warn:0", "-nullable:annotations", "-debug:embedded"),
            )
        except ToolError as error:
            found = {
                _part_at(files[int(index)], int(line)): Rejection(int(line), message.strip())
                for index, line, message in reversed(_ERROR.findall(error.printed))
            }
            if found.keys() <= rejections.keys():
                raise ToolError("the tests do not compile", error.printed) from error
            # The other errors may be mere results of those outside any part.
            whole = {part: rejection for part, rejection in found.items() if not part.name}
            rejections |= whole or found
        else:
            return Compiled(assembly, rejections)


def _part_at(file: TestFile, line: int) -> PartId:
    return PartId(file.name, next((part.name for part in file.parts if line in part.lines), ""))


def _code(file: TestFile, rejections: dict[PartId, Rejection]) -> str:
    if PartId(file.name, "") in rejections:
        return ""
    rejected = (part for part in file.parts if PartId(file.name, part.name) in rejections)
    blank = {number for part in rejected for number in part.lines}
    return "\n".join("" if number in blank else line for number, line in enumerate(file.lines, 1))
