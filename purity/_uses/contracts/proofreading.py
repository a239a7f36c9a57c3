"""Finds what is amiss in a contract itself, since a misspelt name would let it pass unseen."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, cached_property, partial
from typing import Final

from purity._csharp.symbols.library import Library
from purity._csharp.symbols.members import Field, Member
from purity._csharp.symbols.types import TypeDefinition
from purity._project.settings.model import Contract
from purity._scan.analysis import Analysis
from purity._uses.contracts.auditing import Audit
from purity._uses.contracts.bans import BannedCall
from purity._uses.contracts.elsewhere import Elsewhere
from purity._uses.contracts.patterns import Pattern, names_in, names_of
from purity._uses.reports.names import full_name

_NEAR: Final = 0.85
"""How alike two names must be for one to pass for a misspelling of the other."""


class Proofreader:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._elsewhere = cache(partial(Elsewhere, analysis.workspace))
        self._is_misspelt = cache(self._names_nothing)

    def error_in(self, audit: Audit) -> str | None:
        """That it forbids a call which cannot be made, or selects nothing.

        The scan may have left out the code that it speaks of.
        """
        contract = audit.contract
        for text in self._unmatched(audit, "forbid-calls", contract.forbid_calls):
            if mistake := self._mistake_in(Pattern(text)):
                return f"the contract '{contract.name}': '{text}' under forbid-calls {mistake}"
        if audit.members or self._elsewhere(contract.file).may_hold(contract):
            return None
        if audit.idle:
            key, pattern = audit.idle[0]
            reason = f"'{pattern}' under {key} matches nothing{self._hint(contract, key)}"
        elif contract.preset and not contract.selectors:
            reason = "nothing is marked as a workflow; name yours under members"
        else:
            reason = "each member that it matches is in a test project, or is left out"
        return f"the contract '{contract.name}' selects nothing: {reason}"

    def warnings_about(self, audit: Audit) -> Iterator[str]:
        contract = audit.contract
        opening, elsewhere = f"the contract '{contract.name}'", self._elsewhere(contract.file)
        if not audit.members:
            yield f"{opening} selects nothing in this part of the code"
            return
        for key, text in audit.idle:
            if not elsewhere.may_match(key, text):
                yield f"{opening}: '{text}' under {key} matches nothing"
        for key, texts in {
            "forbid-calls": contract.forbid_calls,
            "through": contract.through,
        }.items():
            for text in self._unmatched(audit, key, texts):
                yield f"{opening}: '{text}' under {key} names no known type or member"

    def _unmatched(self, audit: Audit, key: str, texts: Sequence[str]) -> Iterator[str]:
        offences = (breach.offence for breach in audit.breaches)
        called = {call.pattern.text for call in offences if isinstance(call, BannedCall)}
        for text in texts:
            is_idle = text not in called and self._is_misspelt(text)
            if is_idle and not self._elsewhere(audit.contract.file).may_match(key, text):
                yield text

    def _hint(self, contract: Contract, key: str) -> str:
        if key != next(iter(contract.selectors)):
            return " that the other selectors do"
        if key == "projects":
            projects = self._analysis.workspace.projects
            names = sorted(project.name for project in projects if project.listed_sources)
            return f"; the projects are {', '.join(names)}"
        if key == "members":
            return "; a name starts with its namespace, and test projects are left out"
        return ""

    def _names_nothing(self, text: str) -> bool:
        """A name may well be that of a package which is not referenced, or not restored."""
        pattern = Pattern(text)
        owner = pattern.name.rpartition(".")[0]
        if "*" in owner or pattern.name.startswith("*"):
            return False
        start = pattern.name.partition("*")[0].removesuffix(".")
        if any(pattern.fits((name,)) for name, _ in self._types_with(start)):
            return False
        if owners := self._types_named(owner) if owner else [t for _, t in self._scanned_types]:
            is_partial = bool(owner) and any(map(_is_partly_known, owners))
            return not (is_partial or _members_named(owners, pattern))
        root = pattern.name.partition(".")[0]
        is_own = any(name.startswith(f"{root}.") for name, _ in self._scanned_types)
        if is_own or (root == "System" and "*" not in pattern.name):
            return True
        return bool(self._mistake_in(pattern)) or self._is_near_a_type(pattern)

    def _mistake_in(self, pattern: Pattern) -> str | None:
        """Why a name that matches nothing never will. One's own member may have been deleted."""
        owner = pattern.name.rpartition(".")[0]
        owners = self._types_named(owner)
        if overloads := _members_named(owners, Pattern(pattern.name)):
            example = names_of(overloads[0].key)[-1]
            return f"matches no overload; leave out the parameters, or write as in {example}"
        if owners and not any(definition.is_source for definition in owners):
            name = full_name(owners[0].full_name)
            return f"is no method, property or variable of {name}; write a package's name in full"
        outer = () if owners else self._types_named(owner.rpartition(".")[0])
        if _members_named(outer, Pattern(owner)):
            return f"goes through the member {owner}; name the type that declares {pattern.last}"
        return None

    def _is_near_a_type(self, pattern: Pattern) -> bool:
        """Whether a slip of the keyboard is all that keeps it from a known type's member."""
        owner = pattern.name.rpartition(".")[0].rpartition(".")[2]
        near = get_close_matches(owner.lower(), self._simple_names, cutoff=_NEAR)
        return any(
            member.name.lower() == pattern.last.lower()
            for name in near
            for definition in self._types_named(self._simple_names[name])
            for member in definition.all_members
        )

    def _types_named(self, text: str) -> list[TypeDefinition]:
        known = self._types_with(text) if text else ()
        return [definition for name, definition in known if f".{name}".endswith(f".{text}")]

    def _types_with(self, text: str) -> Iterator[tuple[str, TypeDefinition]]:
        """The known types whose full names contain some text."""
        yield from (known for known in self._scanned_types if text in known[0])
        for library in self._libraries:
            for name in library.type_names:
                is_near = text in (full_name(name) if "`" in name else name)
                if is_near and (definition := library.defined_type(name)):
                    yield full_name(name), definition

    @cached_property
    def _scanned_types(self) -> Sequence[tuple[str, TypeDefinition]]:
        own = (program.compilation for program in self._analysis.programs)
        compilations = {one: None for first in own for one in (first, *first.references)}
        return [
            (full_name(definition.full_name), definition)
            for compilation in compilations
            for definition in compilation.source_types
        ]

    @cached_property
    def _libraries(self) -> Sequence[Library]:
        programs = self._analysis.programs
        return [*{library: None for one in programs for library in one.compilation.libraries}]

    @cached_property
    def _simple_names(self) -> Mapping[str, str]:
        """Those of the known types, by their lower case."""
        names = [name for name, _ in self._scanned_types]
        names += (name for library in self._libraries for name in library.type_names)
        simple = (name.rpartition(".")[2].partition("`")[0] for name in names)
        return {name.lower(): name for name in simple}


def _is_partly_known(definition: TypeDefinition) -> bool:
    """A pack lists only some of a type's members."""
    lineage = (definition, *definition.ancestors)
    return bool(definition.missing_ancestors) or any(known.is_partial for known in lineage)


def _members_named(owners: Iterable[TypeDefinition], pattern: Pattern) -> list[Member]:
    """A constant is left out, as it leaves no trace of its use."""
    return [
        member
        for definition in owners
        for declarer in (definition, *definition.ancestors)
        for member in declarer.all_members
        if not (isinstance(member, Field) and member.is_const)
        if pattern.fits(names_in(definition.key, member.key))
    ]
