"""Finds the members and endpoints that a contract selects."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Final, NamedTuple

from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import Procedure, Role, assembly_of, id_of
from purity._analysis.verdicts.records import Judgement
from purity._base.routes import UNKNOWN
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.members import Method
from purity._project.settings.model import Contract
from purity._scan.analysis import Analysis, Program
from purity._scan.judging.endpoints import Address
from purity._scan.running.local_settings import LocalSettings
from purity._uses.contracts.patterns import Pattern, is_project, names_of, wildcard
from purity._uses.contracts.terms import ACTIVITIES, FRAMEWORKS, Framework
from purity._uses.reports.names import full_name

_INITIALISERS: Final = (Role.CONSTRUCTOR, Role.TYPE_INITIALIZER)
_PLACEHOLDER: Final = re.compile(r"\{(?!\?)[^/]*\}")
"""A route's parameter, whose name and constraints a pattern need not repeat."""


class Candidate(NamedTuple):
    """A member, or the lambda of an endpoint, in one build."""

    program: Program
    procedure: Procedure
    routes: tuple[str, ...] = ()


class Selection(NamedTuple):
    chosen: Sequence[tuple[Candidate, Framework | None]]
    unfollowed: Sequence[Judgement]
    """The selected endpoints whose code was not found."""
    idle: Sequence[tuple[str, str]]
    """The keys and patterns of selectors that match nothing, where others of that key do."""


class Selector:
    """Serves all the contracts of one scan."""

    def __init__(self, analysis: Analysis, settings: LocalSettings) -> None:
        self._analysis, self._settings = analysis, settings
        self._attributes = cache(_attributes_by_key)
        self._ancestors = cache(_ancestors_by_type)
        self._framework_of_build = cache(_only_framework)

    def select(self, contract: Contract, *, is_everywhere: bool = False) -> Selection:
        """Only among the files that its settings govern, unless it `is_everywhere`."""
        governs = cache(
            lambda file: (
                is_everywhere or (contract.name, contract) in self._settings.of(file).contracts
            )
        )
        pool = self._handlers if contract.endpoints else self._members
        candidates = [
            candidate
            for candidate in pool
            if governs(candidate.procedure.file) and _admits_project(contract, candidate)
        ]
        idle: list[tuple[str, str]] = []
        for key, patterns in contract.selectors.items():
            matching = {text: self._matching(key, text, candidates) for text in patterns}
            idle += ((key, text) for text, found in matching.items() if not found)
            candidates = [candidates[at] for at in sorted(set[int]().union(*matching.values()))]
        excepted = {text: self._matching("except", text, candidates) for text in contract.except_}
        left_out = set[int]().union(*excepted.values())
        candidates = [one for at, one in enumerate(candidates) if at not in left_out]
        if candidates:
            idle += (("except", text) for text, found in excepted.items() if not found)
        chosen = [
            (candidate, self._framework(candidate) if contract.preset else None)
            for candidate in candidates
            if not contract.preset or self._is_workflow(contract, candidate)
        ]
        unfollowed = [
            judgement
            for address, judgement in (self._unfollowed if contract.endpoints else ())
            if governs(address.file) and _selects_unfollowed(contract, address, judgement)
        ]
        return Selection(chosen, unfollowed, idle)

    def _matching(self, key: str, text: str, candidates: Sequence[Candidate]) -> set[int]:
        """The positions of the candidates that one pattern of a selector matches."""
        numbered = enumerate(candidates)
        if key == "except":
            members = self._matching("members", text, candidates)
            return members | {at for at, one in numbered if _is_route(text, one.routes)}
        if key == "endpoints":
            return {at for at, one in numbered if _is_route(text, one.routes, may_guess=True)}
        if key == "projects":
            return {at for at, one in numbered if is_project(text, one.program.project.name)}
        if key == "members":
            return {at for at, one in numbered if _is_member(text, one.procedure.member)}
        if key == "implements":
            return {at for at, one in numbered if self._implements(one, text)}
        return {at for at, one in numbered if self._bears(one, text)}

    def _implements(self, candidate: Candidate, text: str) -> bool:
        ancestors = self._ancestors(candidate.program.compilation).get(
            candidate.procedure.owner, ()
        )
        return any(_is_type(text, name, is_missing) for name, is_missing in ancestors)

    def _bears(self, candidate: Candidate, text: str) -> bool:
        names = self._attributes(candidate.program.compilation).get(candidate.procedure.key, ())
        wanted = text.strip("[]").removesuffix("Attribute")
        return bool(names) and any(_is_type(wanted, name, is_missing=True) for name in names)

    def _is_workflow(self, contract: Contract, candidate: Candidate) -> bool:
        """Activities are often written beside their workflow."""
        is_chosen = contract.selectors or self._marked_by(candidate)
        return bool(is_chosen) and not any(self._bears(candidate, name) for name in ACTIVITIES)

    def _marked_by(self, candidate: Candidate) -> Framework | None:
        """A static member of a workflow's class counts only where the workflow calls it."""
        formals = candidate.procedure.formals
        has_receiver = bool(formals) and formals[0].is_receiver
        for framework in FRAMEWORKS:
            if any(self._bears(candidate, name) for name in framework.triggers):
                return framework
            if has_receiver and (
                any(self._bears(candidate, name) for name in framework.attributes)
                or any(self._implements(candidate, name) for name in framework.bases)
            ):
                return framework
        return None

    def _framework(self, candidate: Candidate) -> Framework | None:
        return self._marked_by(candidate) or self._framework_of_build(candidate.program.compilation)

    @cached_property
    def _members(self) -> list[Candidate]:
        """The listed members, and the unwritten constructors that run fields' initialisers."""
        listed = {(one.project, one.id, one.file) for one in self._analysis.judgements}
        by_project = cache(_procedures_by_project)
        return [
            Candidate(program, procedure)
            for program in self._analysis.programs
            for procedure in by_project(program.solution)[program.project.name]
            if procedure.file in program.files and procedure.key in program.solution.units
            if procedure.role in _INITIALISERS
            or (program.project.name, id_of(procedure.key), procedure.file) in listed
        ]

    @cached_property
    def _handlers(self) -> list[Candidate]:
        programs = {(one.solution, one.project.name): one for one in self._analysis.programs}
        anywhere = {one.solution: one for one in self._analysis.programs}
        return [
            Candidate(
                programs.get((solution, judgement.project), anywhere[solution]),
                solution.linker.procedure(key),
                (address.route, *address.aliases),
            )
            for address, judgement in self._analysis.endpoints.items()
            for solution, key in self._analysis.code_of_endpoint(address)
        ]

    @cached_property
    def _unfollowed(self) -> list[tuple[Address, Judgement]]:
        endpoints = self._analysis.endpoints.items()
        return [one for one in endpoints if not self._analysis.code_of_endpoint(one[0])]


_pattern: Final = lru_cache(maxsize=1 << 10)(Pattern)


@lru_cache(maxsize=1 << 17)
def _is_member(text: str, key: str) -> bool:
    """An editor asks this of every member after each edit."""
    return _pattern(text, may_be_short=False).fits(names_of(key))


def _procedures_by_project(solution: Solution) -> dict[str, list[Procedure]]:
    found = defaultdict(list)
    for procedure in solution.linker.scanned.values():
        if procedure.key == procedure.member:
            found[assembly_of(procedure)].append(procedure)
    return found


def _admits_project(contract: Contract, candidate: Candidate) -> bool:
    """`Shop.Domain.*` is not meant for `Shop.Domain.Tests`, so a test project must be named."""
    project = candidate.program.project
    return not project.is_test or any(
        is_project(text, project.name) and not text.endswith("*") for text in contract.projects
    )


def _is_route(text: str, routes: Sequence[str], *, may_guess: bool = False) -> bool:
    """An endpoint that answers any verb is one of each verb's.

    With `may_guess`, a part of a route that is not known may be whatever fits.
    """
    verb, _, template = f"* {text}".partition(" ") if text[0] == "/" else text.partition(" ")
    wanted = _PLACEHOLDER.sub("{}", template or verb).lower()
    for route in routes:
        own_verb, _, own_template = route.lower().partition(" ")
        has_verb = own_verb == "any" or re.fullmatch(wildcard(verb), own_verb, re.IGNORECASE)
        path = _PLACEHOLDER.sub("{}", own_template).rstrip("/")
        if has_verb and any(
            re.fullmatch(wildcard(wanted), spelling) or (may_guess and _may_be(spelling, wanted))
            for spelling in (own_template, path, f"{path}/")
        ):
            return True
    return False


def _may_be(path: str, wanted: str) -> bool:
    """Whether a path with unknown parts starts and ends as a pattern does."""
    known, literal = path.split(UNKNOWN), wanted.split("*")
    starts_alike = known[0].startswith(literal[0]) or literal[0].startswith(known[0])
    ends_alike = known[-1].endswith(literal[-1]) or literal[-1].endswith(known[-1])
    return len(known) > 1 and starts_alike and ends_alike


def _selects_unfollowed(contract: Contract, address: Address, judgement: Judgement) -> bool:
    routes = (address.route, *address.aliases)
    return (
        any(_is_route(text, routes, may_guess=True) for text in contract.endpoints)
        and not any(_is_route(text, routes) for text in contract.except_)
        and any(is_project(text, judgement.project) for text in contract.projects or ("*",))
    )


@lru_cache(maxsize=1 << 14)
def _is_type(text: str, name: str, is_missing: bool) -> bool:
    """A missing type is known only as it was written, which may be shorter than the pattern."""
    pattern = _pattern(text)
    return pattern.covers((name,)) or (is_missing and pattern.name.endswith(f".{name}"))


def _ancestors_by_type(compilation: Compilation) -> dict[str, list[tuple[str, bool]]]:
    """The names of each type and of all that it derives from, each with whether it is missing."""
    return {
        definition.key: [
            *((full_name(known.full_name), False) for known in (definition, *definition.ancestors)),
            *((full_name(missing.name), True) for missing in definition.missing_ancestors),
        ]
        for definition in compilation.source_types
    }


def _attributes_by_key(compilation: Compilation) -> dict[str, list[str]]:
    """The names of each method's attributes, as C# spells them."""
    return {
        method.key: [name.removesuffix("Attribute") for name in _attributes_on(method)]
        for method in compilation.methods
    }


def _attributes_on(method: Method) -> Iterator[str]:
    """Its own, its property's and its parameters', and those of its type and that type's bases."""
    definition = method.owner.definition
    bases = (base.definition for base in definition.supertypes if base.definition.is_source)
    for bearer in (method, method.associated, *method.parameters, definition, *bases):
        yield from (attribute.name for attribute in (bearer.attributes if bearer else ()))


def _only_framework(compilation: Compilation) -> Framework | None:
    used = [one for one in FRAMEWORKS if any(map(compilation.find_type, one.types))]
    return used[0] if len(used) == 1 else None
