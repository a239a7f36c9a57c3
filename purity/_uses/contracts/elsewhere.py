"""Searches the code that a contract governs, and that the scan was not asked about.

Checking one project of many is no reason to refuse a contract about another. This goes by the
text alone, and only decides whether to complain.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Final

from purity._base.errors import InputError
from purity._base.recipes import RAZOR_SUFFIXES
from purity._project.settings.model import Contract
from purity._project.workspace.disk import Disk
from purity._project.workspace.model import Workspace
from purity._project.workspace.text import read_source
from purity._uses.contracts.patterns import Pattern, is_project

_UNSEARCHED: Final = ("bin", "obj", "node_modules")
_NAMESPACE: Final = re.compile(r"^\s*namespace\s+([\w.]+)", re.MULTILINE)
_TYPE: Final = re.compile(r"\b(?:class|struct|interface|record)\s+(?=(\w+))")
_ENDPOINT: Final = re.compile(
    r"Controller\b|PageModel\b|@page\b|\.Map(?:Get|Post|Put|Patch|Delete|Methods|Group)"
)
_WORKFLOW: Final = re.compile(r"\[Workflow\b|OrchestrationTrigger|TaskOrchestrat")


class Elsewhere:
    def __init__(self, workspace: Workspace, settings_file: str) -> None:
        self._workspace, self._folder = workspace, Path(settings_file).parent

    def may_hold(self, contract: Contract) -> bool:
        """Whether the contract may select something there."""
        if contract.preset and not contract.selectors:
            return any(map(_WORKFLOW.search, self._texts()))
        return any(True for _ in self._texts()) and all(
            any(self.may_match(key, pattern) for pattern in patterns)
            for key, patterns in contract.selectors.items()
        )

    def may_match(self, key: str, text: str) -> bool:
        if key == "projects":
            projects = (path for path in self._files if path.suffix in (".csproj", ".asmdef"))
            return any(is_project(text, path.stem) for path in projects)
        if key == "except":
            return self.may_match("endpoints" if "/" in text else "members", text)
        if key == "endpoints":
            return any(map(_ENDPOINT.search, self._texts()))
        pattern = Pattern(text, may_be_short=key != "members")
        if key in ("implements", "attributes"):
            words = re.findall(r"\w+", pattern.last.removesuffix("Attribute"))
            return any(all(word in code for word in words) for code in self._texts())
        return any(_may_declare(code, pattern) for code in self._texts())

    def _texts(self) -> Iterator[str]:
        for path in self._files:
            if path.suffix.lower() in (".cs", *RAZOR_SUFFIXES):
                with suppress(InputError):
                    yield read_source(path)

    @cached_property
    def _files(self) -> Sequence[Path]:
        projects = [project for project in self._workspace.projects if project.listed_sources]
        scanned = {source.path for project in projects for source in project.listed_sources}
        scanned.update(project.path for project in projects)
        files = map(Path, Disk().walk(os.path.realpath(self._folder), _is_searched))
        return [path for path in files if path not in scanned]


def _is_searched(folder: str) -> bool:
    name = Path(folder).name
    return not name.startswith(".") and name.lower() not in _UNSEARCHED


def _may_declare(code: str, pattern: Pattern) -> bool:
    homes = [f"{namespace}." for namespace in _NAMESPACE.findall(code)] or [""]
    types = [home + name for home in homes for name in _TYPE.findall(code)]
    member = pattern.last.strip("*#")
    members = [f"{name}.{pattern.last}" for name in types if member in code]
    return pattern.fits((*types, *members))
