"""Chooses the methods to mark. A file may be in many builds, and its text must suit them all."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple

from purity._base.recipes import is_razor
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.generated_members import is_generated
from purity._csharp.symbols.scopes import Scope, scope_of
from purity._csharp.syntax.declarations import MethodDeclaration
from purity._project.workspace.frameworks import Family, parse_framework
from purity._project.workspace.model import Target
from purity._scan.analysis import Program
from purity._scan.running.local_settings import LocalSettings
from purity._scan.scanning import Scan
from purity._uses.annotation.spelling import CONTRACTS
from purity._uses.claims.attributes import claims_in
from purity._uses.claims.proofs import Candidate

_FIRST_WITH_CONTRACTS: Final = {
    Family.CORE: (2, 0),
    Family.STANDARD: (2, 0),
    Family.FRAMEWORK: (4, 0),
}
_GENERATED_NAME: Final = re.compile(r"\.(?:designer|generated|g|g\.i)\.cs$", re.IGNORECASE)


class Sighting(NamedTuple):
    """A method's declaration in one build."""

    symbols: frozenset[str]
    scope: Scope
    syntax: MethodDeclaration
    is_wanted: bool


class Request(NamedTuple):
    sightings: Sequence[Sighting]
    lacking: str | None
    """A framework that the file is compiled for, and that lacks the attribute."""


def requests_in(
    scan: Scan, candidates: Sequence[Candidate], settings: LocalSettings
) -> dict[str, Request]:
    """By name, the files in which some build wants a method marked."""
    programs = scan.analysis.programs

    @cache
    def claimed_by(attributes: tuple[str, ...]) -> set[str]:
        return {
            key
            for program in programs
            for key, claim in claims_in(program.compilation, attributes).items()
            # Analysers read only the method that a call names, so an inherited claim is too little.
            if claim.inherited_from is None
        }

    files: dict[str, list[Sighting]] = defaultdict(list)
    for program, method, is_proven in candidates:
        source = None if is_generated(method) else method.source
        if source and isinstance(source.syntax, MethodDeclaration) and not is_razor(source.file):
            claimed = claimed_by(settings.pure_attributes(source.file))
            is_wanted = is_proven and source.is_listed and method.key not in claimed
            sighting = Sighting(program.target.symbols, scope_of(source), source.syntax, is_wanted)
            files[source.file].append(sighting)
    lacking = {
        source.name: target.framework for target in _too_old(programs) for source in target.sources
    }
    return {
        name: Request(files[name], lacking.get(name))
        for name in sorted(files)
        if any(each.is_wanted for each in files[name]) and not _GENERATED_NAME.search(name)
    }


def _too_old(programs: Sequence[Program]) -> Iterator[Target]:
    for project in {each.project.name: each.project for each in programs}.values():
        builds = [each for each in programs if each.project is project]
        for target in project.targets:
            framework = parse_framework(target.framework)
            # Targets that read alike are analysed as one, so this one may have no build of its own.
            own = [each for each in builds if each.target is target] or builds
            is_old = framework.version < _FIRST_WITH_CONTRACTS.get(framework.family, ())
            if is_old and not all(_supplies_attribute(each.compilation) for each in own):
                yield target


def _supplies_attribute(compilation: Compilation) -> bool:
    found = compilation.find_type(f"{CONTRACTS}.PureAttribute")
    return bool(found and found.is_source and not compilation.namespaces.is_foreign_internal(found))
