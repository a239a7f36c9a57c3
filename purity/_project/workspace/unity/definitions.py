"""Unity's assembly definition files: `.asmdef`, and the `.asmref` that adds a folder to one."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from purity._base.errors import InputError
from purity._project.workspace.json_files import read_json
from purity._project.workspace.text import read_source
from purity._project.workspace.unity.symbols import EDITOR, PLATFORMS, TESTS

_TEST_RUNNERS = (
    "UnityEngine.TestRunner",
    "UnityEditor.TestRunner",
    "GUID:27619889b8ba8c24980f49ee34dbb44a",
    "GUID:0acc523941302664db1f4e527237feb3",
)


class VersionDefine(Struct, frozen=True):
    name: str = ""
    expression: str = ""
    define: str = ""


class Definition(Struct, frozen=True, rename="camel"):
    name: str
    references: tuple[str, ...] = ()
    """Names, or `GUID:` and the number in the other's `.meta` file."""
    include_platforms: tuple[str, ...] = ()
    exclude_platforms: tuple[str, ...] = ()
    define_constraints: tuple[str, ...] = ()
    version_defines: tuple[VersionDefine, ...] = ()
    auto_referenced: bool = True
    override_references: bool = False
    precompiled_references: tuple[str, ...] = ()
    optional_unity_references: tuple[str, ...] = ()

    @property
    def is_test(self) -> bool:
        return (
            "TestAssemblies" in self.optional_unity_references
            or TESTS in self.define_constraints
            or any(name in _TEST_RUNNERS for name in self.references)
        )

    def constraints(self) -> tuple[tuple[str, ...], ...]:
        """When it is compiled, as `Variation.constraints` has it. Tests are always read."""
        written = (text for text in self.define_constraints if text.strip() not in ("", TESTS))
        clauses = (tuple("".join(text.split()).split("||")) for text in written)
        return (*clauses, *self._platform_constraints())

    def _platform_constraints(self) -> list[tuple[str, ...]]:
        """In the editor only the name `Editor` counts, whatever platform it is set to build for."""
        included = {name.lower() for name in self.include_platforms}
        excluded = {name.lower() for name in self.exclude_platforms}
        if not included:
            absent = [platform for platform in PLATFORMS if excluded.issuperset(platform.names)]
            clauses: list[tuple[str, ...]] = [(EDITOR, f"!{one.symbols[0]}") for one in absent]
            return [*clauses, (f"!{EDITOR}",)] if "editor" in excluded else clauses
        present = [platform for platform in PLATFORMS if not included.isdisjoint(platform.names)]
        players = tuple(platform.symbols[0] for platform in present)
        # A platform that is not known here may be any.
        is_known = included <= {"editor", *(name for one in PLATFORMS for name in one.names)}
        if "editor" in included:
            return [(EDITOR, *players)] if is_known else []
        return [(f"!{EDITOR}",), players] if is_known else [(f"!{EDITOR}",)]


class _Reference(Struct):
    reference: str


def read_definition(path: str) -> Definition:
    """Raises `InputError` if the `.asmdef` is damaged."""
    return read_json(path, Definition, "an assembly definition")


def read_reference(path: str) -> str:
    """Raises `InputError` if the `.asmref` is damaged."""
    return read_json(path, _Reference, "an assembly definition reference").reference


def guid_of(path: str) -> str | None:
    """What other definitions may call this one."""
    with suppress(InputError):
        if found := re.search(r"^guid:\s*(\w+)", read_source(Path(f"{path}.meta")), re.MULTILINE):
            return f"GUID:{found[1]}"
    return None
