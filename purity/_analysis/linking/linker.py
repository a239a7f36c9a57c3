"""Finds the procedure that each call runs: scanned code, a library's, a stub or a stand-in."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Final, Protocol, Self

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import (
    FIELDWISE,
    SKETCH,
    Procedure,
    Role,
    TypeOutline,
    name_of,
    owner_of,
)
from purity._analysis.ir.routes import ROUTE
from purity._analysis.linking.configuration import Configuration
from purity._analysis.linking.declarations import Declarations, declared, with_declared_calls
from purity._analysis.linking.delegates import DelegateFields
from purity._analysis.linking.edits import Edits, heading_of
from purity._analysis.linking.hierarchy import Hierarchy, Request, Resolution, Target
from purity._analysis.linking.implementers import Implementers
from purity._analysis.linking.ledger import Ledger
from purity._analysis.linking.mediators import Mediators
from purity._analysis.linking.outs import SHARING, sharing_outs, with_shared_outs
from purity._analysis.linking.overview import overview_of
from purity._analysis.linking.program import Program
from purity._analysis.linking.proxies import LOADER
from purity._analysis.linking.stubs import STUB, needs_stub, stub_for
from purity._analysis.linking.uses import Uses
from purity._base.vocabulary import Blocker, Cause, Declaration

DEFERRING: Final = "deferring "
"""Begins the key of the version of a procedure that defers."""


class Libraries(Protocol):
    """Everything that the scanned code refers to and does not contain."""

    def procedure(self, key: str) -> Procedure: ...

    def outline(self, key: str) -> TypeOutline | None: ...

    def subtypes(self, key: str) -> Sequence[TypeOutline]: ...

    def may_change(self, field: str) -> bool: ...

    def has_mutator(self, type_: str) -> bool: ...


def base_key(key: str) -> str:
    """The key of the procedure of which this one is a deferring or a sharing version."""
    while key.startswith((DEFERRING, SHARING)):
        key = key.removeprefix(DEFERRING).removeprefix(SHARING)
    return key


def versions_of(key: str) -> tuple[str, ...]:
    """The keys that have this one for their `base_key`."""
    return key, DEFERRING + key, SHARING + key, DEFERRING + SHARING + key


class Linker:
    def __init__(
        self,
        procedures: Iterable[Procedure],
        types: Iterable[TypeOutline],
        libraries: Libraries,
        declarations: Declarations,
        unread: Collection[str] = (),
    ) -> None:
        """`unread` names the members that syntax errors may have hidden."""
        self.types: Final = [*types]
        self.libraries: Final = libraries
        self.declarations: Final = declarations
        self.unread: Final = unread
        self._outlines = outlines = {outline.key: outline for outline in self.types}
        self.fields = {field.key: field for type_ in outlines.values() for field in type_.fields}
        self.delegate_fields = {
            key: field for key, field in self.fields.items() if field.holds_delegate
        }
        stand_ins: dict[str, TypeOutline] = {}
        self.hierarchy = Hierarchy(
            outlines,
            lambda key: stand_ins.get(key) or libraries.outline(key),
            libraries.subtypes,
            unread,
        )
        self._read_through(Ledger({procedure.key: procedure for procedure in procedures}))
        self.overview: Final = overview_of(self._program, outlines.values(), self._configuration)
        stand_ins.update(self.overview.outlines)
        self._mediators = Mediators(outlines.values(), self._program, self.overview.registered)
        self._holders = self.overview.tokens.keys() | self.overview.keepers.keys()
        self._linked: dict[str, Procedure] = {**self.overview.stubs}
        self._matched: dict[str, list[Declaration]] = {}
        self._dispatched: dict[Request, str | None] = {}
        self._stubs: dict[Resolution, str] = {}
        self._held: dict[str, tuple[str, ...] | None] = {}
        self._weighed: set[str] = set()
        """The procedures of which a dispatch has asked whether they are placeholders."""

    def _read_through(self, ledger: Ledger[Procedure]) -> None:
        """All that it concludes from the scanned code, at once or later, is noted in the ledger."""
        self.scanned, self._ledger = ledger.items, ledger
        self._program = self.program(ledger)
        self._configuration = Configuration(self._program.uses)
        self._delegates = DelegateFields(self._program)
        self._implementers = Implementers(self._outlines.values(), self.scanned)

    def program(self, ledger: Ledger[Procedure]) -> Program:
        return Program(Uses(ledger), self.fields, self.hierarchy, self.libraries.procedure)

    def still_holds(self, scanned: Mapping[str, Procedure], edits: Edits) -> bool:
        """Whether it would conclude the same of a program with its types, and these procedures."""
        stubbed = (target.key for resolution in self._stubs for target in resolution.targets)
        headings = {key for key in edits.headings if self._can_tell_apart(scanned[key])}
        if headings and not (
            all(scanned[key].role is Role.LAMBDA for key in headings)
            and headings.isdisjoint(stubbed)
        ):
            return False
        return not self._ledger.is_affected_by(edits.bodies, scanned)

    def _can_tell_apart(self, edited: Procedure) -> bool:
        """Giving an empty method its first statement changes a heading, but seldom a dispatch."""
        known = self.scanned[edited.key]
        if edited.key not in self._weighed:
            known = replace(known, is_placeholder=edited.is_placeholder)
        return heading_of(known) != heading_of(edited)

    def revised(self, scanned: Mapping[str, Procedure], replaced: Iterable[str]) -> Self:
        """A linker with this one's conclusions, for a program in which some procedures differ."""
        other = copy(self)
        other._read_through(self._ledger.over(scanned))
        other._mediators = Mediators(self.types, other._program, self.overview.registered)
        other._linked, other._matched = {**self._linked}, {**self._matched}
        other._dispatched, other._stubs = {**self._dispatched}, {**self._stubs}
        other._held, other._weighed = {**self._held}, {*self._weighed}
        for key in replaced:
            other._matched.pop(key, None)
            for version in versions_of(key):
                other._linked.pop(version, None)
        return other

    def extended(self, procedures: Mapping[str, Procedure]) -> Self:
        """A linker for some further procedures, on which none of its conclusions may rest."""
        other = self.revised(self.scanned, procedures)
        other.scanned = {**self.scanned, **procedures}
        other._delegates, other._configuration = self._delegates, self._configuration
        return other

    def declarations_used_by(self, keys: Collection[str]) -> Iterator[Declaration]:
        return (used for key, found in self._matched.items() if key in keys for used in found)

    def find(self, key: str) -> Procedure | None:
        """For a key of another program. A stub is known only once some call has led to it."""
        is_lost = (
            STUB in key and base_key(key).startswith(STUB) and base_key(key) not in self._linked
        )
        return None if is_lost else self.procedure(key)

    def procedure(self, key: str) -> Procedure:
        linked = self._linked.get(key)
        if linked is None:
            linked = self._linked[key] = self._link(key)
        return linked

    def _link(self, key: str) -> Procedure:
        if key.startswith(DEFERRING):
            return replace(self.procedure(key.removeprefix(DEFERRING)), key=key, defers=True)
        if key.startswith(SHARING):
            return sharing_outs(self.procedure(key.removeprefix(SHARING)))
        linked = self._with_tokens(with_shared_outs(self._without_idle_offers(self._find(key))))
        declarations = self.declarations.for_code(linked)
        if not (declarations and (used := [*declarations.used_by(linked)])):
            return linked
        self._matched[key] = used
        effects = declarations.of_member(key) if linked.member == key else None
        if effects is None:
            return with_declared_calls(linked, declarations)
        return declared(linked, effects)

    def _find(self, key: str) -> Procedure:
        if key.startswith(SKETCH):
            return self._implementers.joined(self.libraries.procedure(key))
        supplied = self._fieldwise(key) if FIELDWISE in key else None
        return supplied or self.scanned.get(key) or self.libraries.procedure(key)

    def _fieldwise(self, key: str) -> Procedure | None:
        owner = self.hierarchy.outline(owner_of(key))
        return next((one for one in owner.fieldwise if one.key == key), None) if owner else None

    def _without_idle_offers(self, procedure: Procedure) -> Procedure:
        """Leaves out a library's calls of overrides and hooks that the program does not have."""
        if procedure.role is not Role.LIBRARY:
            return procedure
        kept = (
            step
            for step in self._configuration.applied_to(procedure)
            if type(step) is not ir.Call
            or not step.callee.startswith(ir.SERVING)
            or step.callee in self.overview.served
        )
        return replace(procedure, instructions=tuple(kept))

    def _with_tokens(self, procedure: Procedure) -> Procedure:
        """Adds to each read of a field what scanned code shows to be there, as tokens or calls."""
        within = self.overview.keepers_within.get(procedure.key, ())
        calls = [ir.Call(ir.NOTHING, stub, (held,), procedure.span) for held, stub in within]
        for instruction in procedure.instructions if self._holders else ():
            if type(instruction) is ir.Load or type(instruction) is ir.Static:
                holder = instruction.field
            elif type(instruction) is ir.TypeToken:
                holder = instruction.type.name
            else:
                continue
            if holder not in self._holders:
                continue
            if stub := self.overview.tokens.get(holder):
                calls.append(ir.Call(instruction.target, stub, (), procedure.span))
            is_read = type(instruction) is not ir.Static or instruction.is_read
            if is_read and (stub := self.overview.keepers.get(holder)):
                calls.append(ir.Call(ir.NOTHING, stub, (instruction.target,), procedure.span))
        return (
            replace(procedure, instructions=(*procedure.instructions, *calls))
            if calls
            else procedure
        )

    def deferring(self, procedure: Procedure) -> Procedure:
        return self.procedure(DEFERRING + procedure.key)

    def dispatch(self, request: Request) -> Procedure | None:
        """What stands for all the targets of a dispatched call. `None` if it has none."""
        try:
            key = self._dispatched[request]
        except KeyError:
            shared = request.outermost()
            if shared not in self._dispatched:
                self._dispatched[shared] = self._resolve(shared)
            key = self._dispatched[request] = self._dispatched[shared]
        return self.procedure(key) if key else None

    def _resolve(self, request: Request) -> str | None:
        if request.callee.startswith(ROUTE):
            stub = self._mediators.stub(request)
            return self._linked.setdefault(stub.key, stub).key
        resolution = self.hierarchy.resolve(request)
        if self._awaits_implementation(request, resolution):
            blocker = Blocker(Cause.UNIMPLEMENTED, name_of(request.callee))
            resolution = resolution._replace(blockers=(*resolution.blockers, blocker))
        resolution = self._with_declaration(request.callee, resolution)
        if not request.is_exact and self._is_proxied(resolution):
            loader = Target(LOADER.key, is_doubtful=self.overview.may_proxies_be_off)
            resolution = resolution._replace(targets=(*resolution.targets, loader))
        return self._joining(resolution)

    def _with_declaration(self, callee: str, resolution: Resolution) -> Resolution:
        """A member that nothing implements does what it is declared to."""
        awaited = Blocker(Cause.UNIMPLEMENTED, name_of(callee)) if resolution.blockers else None
        if awaited not in resolution.blockers or callee not in self.scanned:
            return resolution
        if self.declarations.for_code(self.scanned[callee]).of_member(callee) is None:
            return resolution
        return resolution._replace(
            targets=(*resolution.targets, Target(callee)),
            blockers=tuple(blocker for blocker in resolution.blockers if blocker != awaited),
        )

    def _is_proxied(self, resolution: Resolution) -> bool:
        return any(target.key in self.overview.navigations for target in resolution.targets)

    def _awaits_implementation(self, request: Request, resolution: Resolution) -> bool:
        """A public interface that has only placeholders gets its real code from its users."""
        is_public = self.hierarchy.is_public_interface
        if not (resolution.targets and resolution.assumes_closed_world) or resolution.protocol:
            return False
        return (
            is_public(request.receiver.name)
            and is_public(owner_of(request.callee))
            and all(self._is_placeholder(target.key) for target in resolution.targets)
        )

    def _is_placeholder(self, key: str) -> bool:
        self._weighed.add(key)
        return self.procedure(key).is_placeholder

    def held_by(self, field: str) -> Sequence[Procedure] | None:
        """What stands for the delegates in a field, or `None` if they are not all known."""
        if field not in self._held:
            keys = self._delegates.held_by(field)
            stub = self._joining(
                Resolution(tuple(map(Target, keys or ())), assumes_closed_world=True)
            )
            self._held[field] = (stub,) if stub else keys
        held = self._held[field]
        return None if held is None else [*map(self.procedure, held)]

    def _joining(self, resolution: Resolution) -> str | None:
        if not (resolution.targets or resolution.blockers):
            return None
        if resolution not in self._stubs:
            callees = [self.procedure(target.key) for target in resolution.targets]
            if not needs_stub(resolution, callees):
                return callees[0].key
            stub = stub_for(resolution, callees)
            self._stubs[resolution], self._linked[stub.key] = stub.key, stub
        return self._stubs[resolution]
