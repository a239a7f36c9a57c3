"""Finds what is amiss in a contract itself, since a misspelt name would let it pass unseen."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial

from purity._csharp.symbols.library import Library
from purity._csharp.symbols.members import Field
from purity._csharp.symbols.types import TypeDefinition
from purity._project.settings.model import Contract
from purity._scan.analysis import Analysis
from purity._uses.contracts.auditing import Audit
from purity._uses.contracts.bans import BannedCall
from purity._uses.contracts.elsewhere import Elsewhere
from purity._uses.contracts.patterns import Pattern, names_of
from purity._uses.reports.names import full_name


class Proofreader:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._elsewhere = cache(partial(Elsewhere, analysis.workspace))

    def error_in(self, audit: Audit) -> str | None:
        """That it selects nothing, unless the scan has left out code which it may select."""
        contract = audit.contract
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
        offences = (breach.offence for breach in audit.breaches)
        called = {call.pattern.text for call in offences if isinstance(call, BannedCall)}
        for key, texts in {
            "forbid-calls": contract.forbid_calls,
            "through": contract.through,
        }.items():
            for text in texts:
                is_idle = text not in called and self._is_misspelt(Pattern(text))
                if is_idle and not elsewhere.may_match(key, text):
                    yield f"{opening}: '{text}' under {key} names no known type or member"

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

    def _is_misspelt(self, pattern: Pattern) -> bool:
        """A name may well be that of a package which is not referenced, or not restored."""
        owner = pattern.name.rpartition(".")[0]
        if "*" in owner or pattern.name.startswith("*"):
            return False
        start = pattern.name.partition("*")[0].removesuffix(".")
        if any(pattern.fits((name,)) for name, _ in self._types_with(start)):
            return False
        owners = [
            definition
            for name, definition in (self._types_with(owner) if owner else self._scanned_types)
            if not owner or f".{name}".endswith(f".{owner}")
        ]
        if owners:
            return not any(_may_have(definition, pattern) for definition in owners)
        root = pattern.name.partition(".")[0]
        is_own = any(name.startswith(f"{root}.") for name, _ in self._scanned_types)
        return is_own or (root == "System" and "*" not in pattern.name)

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


def _may_have(definition: TypeDefinition, pattern: Pattern) -> bool:
    """A pack lists only some of a type's members. A constant leaves no trace of its use."""
    members = (
        one for one in definition.all_members if not (isinstance(one, Field) and one.is_const)
    )
    return definition.is_partial or any(pattern.fits(names_of(member.key)) for member in members)
