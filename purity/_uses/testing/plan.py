"""Decides which members may be run, by their source and by their IL. One not scanned may not."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Final

from msgspec import Struct

from purity._analysis.effects.behaviour import Behaviour
from purity._base.vocabulary import Basis, EffectOrKind, Verdict
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.types import find_attribute
from purity._scan.analysis import Program
from purity._scan.scanning import Scan
from purity._scan.subjects import subjects_of
from purity._uses.testing.hazards import Hazard
from purity._uses.testing.risks import Risk, charged_risks, latent_risks, may_only_dispose

_MODULE_INITIALISER: Final = "System.Runtime.CompilerServices.ModuleInitializerAttribute"
_UNINSPECTED: Final[Mapping[str, Hazard]] = MappingProxyType({})
_RISKS: Final = {Hazard.IO: Risk.IO, Hazard.NATIVE: Risk.UNSEEN, Hazard.UNPROVEN: Risk.UNPROVEN}


class Entry(Struct, frozen=True):
    """A method or a static field, joined over every build that has it."""

    owner: str
    """The full name of its type."""
    is_listed: bool
    """False in a project that is only referred to."""
    effects: frozenset[EffectOrKind]
    risks: frozenset[Risk]
    sources: frozenset[Path]
    """The file that declares it, or its type, with links resolved. Namesakes have several."""


class Plan(Struct, frozen=True):
    entries: Mapping[str, Entry]
    """By documentation-comment ID."""
    permitted: frozenset[Risk]

    def may_call(self, member: str) -> bool:
        return member in self.entries and self.entries[member].risks <= self.permitted

    def obstacle(self, member: str) -> Risk | None:
        """The gravest of its risks that is not permitted."""
        barred = self.entries[member].risks - self.permitted
        return next((risk for risk in Risk if risk in barred), None)

    @property
    def tolerated(self) -> Hazard:
        """What code that was not scanned may have."""
        tolerated = Hazard.VARYING
        for hazard, risk in _RISKS.items():
            tolerated |= hazard if risk in self.permitted else Hazard(0)
        return tolerated


def owners_in(scan: Scan) -> dict[str, str]:
    """The full name of the type of each member that a plan has, by the member's ID."""
    members = (member for program in subjects_of(scan) for member in _members(program))
    return {member.id: member.owner.definition.full_name for member in members}


def plan_for(
    scan: Scan, permitted: Collection[Risk] = (), hazards: Mapping[str, Hazard] = _UNINSPECTED
) -> Plan:
    programs = subjects_of(scan)
    trusted = _trusted(scan, hazards)
    latent = {each: latent_risks(each, trusted) for each in {one.solution for one in programs}}
    entries: dict[str, Entry] = {}
    for program in programs:
        for member, entry in _entries(scan, program, latent[program.solution], trusted, hazards):
            entries[member] = _joined(entries.get(member, entry), entry)
    return Plan(entries, frozenset(permitted))


def _trusted(scan: Scan, hazards: Mapping[str, Hazard]) -> set[str]:
    """The members that may be run though they call a missing library.

    Without them no prediction could be used or checked.
    """
    predicted = (
        each.id
        for each in scan.report.methods
        if (each.basis is Basis.PREDICTED and each.verdict is not Verdict.IMPURE)
        or (each.basis is Basis.OBSERVED and each.pure_probability is not None)
    )
    harmless = (member for member, hazard in hazards.items() if ".#ctor" in member and not hazard)
    return {*predicted, *harmless}


def _entries(
    scan: Scan,
    program: Program,
    latent: Mapping[Risk, set[str]],
    trusted: Collection[str],
    hazards: Mapping[str, Hazard],
) -> Iterator[tuple[str, Entry]]:
    solution = program.solution
    listed = {source.name for source in program.target.sources if source.listed}

    def risks_of(member: Method | Field) -> set[Risk]:
        if isinstance(member, Field):
            return {risk for risk, keys in latent.items() if member.owner.definition.key in keys}
        charged = charged_risks(solution, member.key, trusts_libraries=member.id in trusted)
        return charged | {risk for risk, keys in latent.items() if member.key in keys}

    methods = _methods(program)
    # A module initialiser runs before any other code of its assembly.
    starters = (each for each in methods if find_attribute(each.attributes, _MODULE_INITIALISER))
    on_loading = frozenset(risk for each in starters for risk in risks_of(each))
    resolved = cache(lambda file: scan.analysis.path_of(file).resolve())
    for member in _members(program):
        owner = member.owner.definition
        is_own = owner.assembly == program.compilation.assembly
        is_listed = is_own and member.source is not None and member.source.file in listed
        behaviour = solution.behaviour(member.key) if isinstance(member, Method) else None
        effects: list[EffectOrKind] = [*behaviour.effects, *behaviour.kinds] if behaviour else []
        risks = _as_built(on_loading | risks_of(member), hazards.get(member.id), behaviour)
        sources = frozenset(map(resolved, _files(member)))
        yield member.id, Entry(owner.full_name, is_listed, frozenset(effects), risks, sources)


def _as_built(
    risks: frozenset[Risk], hazard: Hazard | None, behaviour: Behaviour | None
) -> frozenset[Risk]:
    """The IL adds its own risks. If it has none, it has shown all that the scan could not see.

    It has also shown that whatever is disposed of holds no file, which confinement bears out.
    """
    built = frozenset(_RISKS[flag] for flag in hazard or () if flag in _RISKS)
    if built or hazard is None:
        return risks | built
    if Risk.IO not in risks:
        return frozenset()
    return frozenset((Risk.UNPROVEN if behaviour and may_only_dispose(behaviour) else Risk.IO,))


def _files(member: Method | Field) -> list[str]:
    """A member that the compiler supplies may have no source of its own."""
    members = (member, *member.owner.definition.all_members)
    return [*islice((each.source.file for each in members if each.source is not None), 1)]


def _joined(one: Entry, other: Entry) -> Entry:
    is_listed = one.is_listed or other.is_listed
    effects, risks = one.effects | other.effects, one.risks | other.risks
    return Entry(one.owner, is_listed, effects, risks, one.sources | other.sources)


def _members(program: Program) -> list[Method | Field]:
    methods = _methods(program)
    return [*methods, *_static_fields(methods)]


def _methods(program: Program) -> list[Method]:
    """The solved methods of a project, and of the projects that it refers to."""
    compilations = (program.compilation, *program.compilation.references)
    methods = (method for each in compilations for method in each.methods)
    return [each for each in methods if each.key in program.solution.units]


def _static_fields(methods: list[Method]) -> Iterator[Field]:
    for owner in dict.fromkeys(each.owner.definition for each in methods):
        yield from (e for e in owner.all_members if isinstance(e, Field) and e.is_static)
