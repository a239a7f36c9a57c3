"""Finds the procedure that each call runs: scanned code, a library's, a stub or a stand-in."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from typing import Final, Protocol

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import TypeRef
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
from purity._analysis.linking.contents import Contents
from purity._analysis.linking.declarations import Declarations, declared, with_declared_calls
from purity._analysis.linking.delegates import DelegateFields
from purity._analysis.linking.flow import Program
from purity._analysis.linking.hierarchy import Hierarchy, Request, Resolution, Target
from purity._analysis.linking.implementers import Implementers
from purity._analysis.linking.keepers import keeper_stubs
from purity._analysis.linking.mediators import NEXT, Mediators
from purity._analysis.linking.outs import SHARING, sharing_outs, with_shared_outs
from purity._analysis.linking.proxies import LOADER, Proxies
from purity._analysis.linking.sequences import StoredSequences
from purity._analysis.linking.stubs import needs_stub, stub_for, tokens_stub
from purity._analysis.linking.unseen_uses import Doubts
from purity._analysis.linking.uses import Uses
from purity._base.vocabulary import Blocker, Cause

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


class Linker:
    def __init__(
        self,
        procedures: Iterable[Procedure],
        types: Iterable[TypeOutline],
        libraries: Libraries,
        declarations: Declarations,
        unread: Collection[str] = (),
    ) -> None:
        self.scanned = {each.key: each for each in procedures}
        outlines = {each.key: each for each in types}
        self.fields = {each.key: each for outline in outlines.values() for each in outline.fields}
        self.delegate_fields = {
            key: each for key, each in self.fields.items() if each.holds_delegate
        }
        of_lambdas: dict[str, TypeOutline] = {}
        self.hierarchy = Hierarchy(
            outlines,
            lambda key: of_lambdas.get(key) or libraries.outline(key),
            libraries.subtypes,
            unread,
        )
        uses = Uses(self.scanned, self.fields)
        self.program = Program(uses, self.fields, self.hierarchy, libraries.procedure)
        self.has_mutator = libraries.has_mutator
        self.may_change = libraries.may_change
        self.declarations = declarations
        self.doubts = Doubts(self.scanned.values())
        self._libraries = libraries
        self._implementers = Implementers(outlines.values(), self.scanned)
        self.configuration = Configuration(uses)
        registered = self.configuration.registered
        self._mediators = Mediators(outlines.values(), self.scanned, self.hierarchy, registered)
        self._proxies = Proxies(self.program, outlines.values(), self.configuration)
        self.unseen_code: Final = (
            *sorted(self._proxies.navigations),
            *(f"{contract} {name}" for contract, names in registered.items() for name in names),
        )
        """Names what libraries add to the dispatched calls of this program."""
        self._delegates = DelegateFields(
            uses, self.delegate_fields, libraries.procedure, self.doubts
        )
        self._linked: dict[str, Procedure] = {}
        self._deferring: dict[str, Procedure] = {}
        self._dispatched: dict[Request, Procedure | None] = {}
        self._stubs: dict[Resolution, Procedure] = {}
        self.held: dict[str, tuple[str, ...] | None] = {}
        """The answers that `held_by` has given, as keys."""
        contents = Contents(self.program)
        of_lambdas.update(contents.outlines)
        sequences = StoredSequences(self.program)
        of_lambdas.update(sequences.outlines)
        for field, shown in sequences.shown.items():
            contents.shown.setdefault(field, {}).update(dict.fromkeys(shown))
        self._served = {
            callee
            for outline in outlines.values()
            for callee in outline.implementations
            if callee.startswith(ir.SERVING)
        }
        self.has_kept_comparers = contents.has_kept_comparers
        self._tokens = {
            holder: tokens_stub(holder, shown) for holder, shown in contents.shown.items()
        }
        self._keepers = keeper_stubs(self.program, self._served)
        on_reads = (*self._tokens.values(), *self._keepers.values())
        self.admit((*on_reads, *sequences.stubs.values(), NEXT, LOADER))
        self.token_stubs: Final = tuple(sorted(stub.key for stub in on_reads))
        """The keys of the stubs that the reads of fields call."""

    def extended(self, procedures: Iterable[Procedure]) -> "Linker":
        """Another linker, for a program that has some further procedures."""
        other = copy(self)
        other.scanned = self.scanned | {each.key: each for each in procedures}
        other._linked, other._deferring = {**self._linked}, {**self._deferring}
        other._dispatched, other._stubs = {**self._dispatched}, {**self._stubs}
        other.held = {**self.held}
        return other

    def admit(self, stubs: Iterable[Procedure]) -> None:
        """Makes the stubs of an earlier solution known by their keys."""
        self._linked.update((each.key, each) for each in stubs)

    def procedure(self, key: str) -> Procedure:
        linked = self._linked.get(key)
        if linked is None and key.startswith(DEFERRING):
            return self.deferring(self.procedure(key.removeprefix(DEFERRING)))
        if linked is None and key.startswith(SHARING):
            linked = self._linked[key] = sharing_outs(self.procedure(key.removeprefix(SHARING)))
        if linked is None:
            linked = self._with_tokens(with_shared_outs(self._without_idle_offers(self._find(key))))
            if declarations := self.declarations.for_code(linked):
                effects = declarations.of_member(key) if linked.member == key else None
                if effects is None:
                    linked = with_declared_calls(linked, declarations)
                else:
                    linked = declared(linked, effects)
            self._linked[key] = linked
        return linked

    def _find(self, key: str) -> Procedure:
        if key.startswith(SKETCH):
            return self._implementers.joined(self._libraries.procedure(key))
        owner = self.hierarchy.outline(owner_of(key)) if FIELDWISE in key else None
        fieldwise = (procedure for procedure in owner.fieldwise) if owner else ()
        supplied = next((procedure for procedure in fieldwise if procedure.key == key), None)
        return supplied or self.scanned.get(key) or self._libraries.procedure(key)

    def _without_idle_offers(self, procedure: Procedure) -> Procedure:
        """Leaves out a library's calls of overrides and hooks that the program does not have."""
        if procedure.role is not Role.LIBRARY:
            return procedure
        kept = (
            step
            for step in self.configuration.applied_to(procedure)
            if type(step) is not ir.Call
            or not step.callee.startswith(ir.SERVING)
            or step.callee in self._served
        )
        return replace(procedure, instructions=tuple(kept))

    def _with_tokens(self, procedure: Procedure) -> Procedure:
        """Adds to each read of a field what scanned code shows to be there, as tokens or calls."""
        calls = []
        for instruction in procedure.instructions if self._tokens or self._keepers else ():
            if type(instruction) is ir.Load or type(instruction) is ir.Static:
                holder = instruction.field
            elif type(instruction) is ir.TypeToken:
                holder = instruction.type.name
            else:
                continue
            if stub := self._tokens.get(holder):
                calls.append(ir.Call(instruction.target, stub.key, (), procedure.span))
            is_read = type(instruction) is not ir.Static or instruction.is_read
            if is_read and (stub := self._keepers.get(holder)):
                calls.append(ir.Call(ir.NOTHING, stub.key, (instruction.target,), procedure.span))
        return (
            replace(procedure, instructions=(*procedure.instructions, *calls))
            if calls
            else procedure
        )

    def deferring(self, procedure: Procedure) -> Procedure:
        deferring = self._deferring.get(procedure.key)
        if deferring is None:
            deferring = replace(procedure, key=DEFERRING + procedure.key, defers=True)
            self._deferring[procedure.key] = self._linked[deferring.key] = deferring
        return deferring

    def dispatch(
        self, callee: str, receiver: TypeRef, is_exact: bool, caller: Procedure
    ) -> Procedure | None:
        """What stands for all the targets of a dispatched call. `None` if it has none."""
        request = Request(callee, receiver, is_exact, caller.is_test)
        try:
            return self._dispatched[request]
        except KeyError:
            found = self._dispatched[request] = self._resolve(request)
            return found

    def _resolve(self, request: Request) -> Procedure | None:
        """Finds or makes the procedure for a dispatched call.

        Only the receiver's outermost type arguments count, so most requests share one answer.
        """
        name, arguments = request.receiver.name, request.receiver.arguments
        outer = tuple([TypeRef("" if each.is_parameter else each.name) for each in arguments])
        twin = replace(request, receiver=TypeRef(name, outer))
        if twin not in self._dispatched and twin.callee.startswith(ROUTE):
            stub = self._mediators.stub(twin)
            self._dispatched[twin] = self._linked.setdefault(stub.key, stub)
        if twin not in self._dispatched:
            resolution = self.hierarchy.resolve(twin)
            if self._awaits_implementation(twin, resolution):
                blocker = Blocker(Cause.UNIMPLEMENTED, name_of(twin.callee))
                resolution = resolution._replace(blockers=(*resolution.blockers, blocker))
            if not twin.is_exact and self._is_proxied(resolution):
                loader = Target(LOADER.key, is_doubtful=self._proxies.may_be_off)
                resolution = resolution._replace(targets=(*resolution.targets, loader))
            self._dispatched[twin] = self._joining(resolution)
        return self._dispatched[twin]

    def _is_proxied(self, resolution: Resolution) -> bool:
        return any(target.key in self._proxies.navigations for target in resolution.targets)

    def _awaits_implementation(self, request: Request, resolution: Resolution) -> bool:
        """A public interface that has only placeholders gets its real code from its users."""
        is_public = self.hierarchy.is_public_interface
        if not (resolution.targets and resolution.assumes_closed_world) or resolution.protocol:
            return False
        return (
            is_public(request.receiver.name)
            and is_public(owner_of(request.callee))
            and all(self.procedure(target.key).is_placeholder for target in resolution.targets)
        )

    def held_by(self, field: str) -> Sequence[Procedure] | None:
        """What stands for the delegates in a field, or `None` if they are not all known."""
        if field not in self.held:
            keys = self._delegates.held_by(field)
            stub = self._joining(
                Resolution(tuple(map(Target, keys or ())), assumes_closed_world=True)
            )
            self.held[field] = (stub.key,) if stub else keys
        held = self.held[field]
        return None if held is None else [*map(self.procedure, held)]

    def _joining(self, resolution: Resolution) -> Procedure | None:
        if not (resolution.targets or resolution.blockers):
            return None
        if resolution not in self._stubs:
            callees = [self.procedure(target.key) for target in resolution.targets]
            if not needs_stub(resolution, callees):
                return callees[0]
            stub = stub_for(resolution, callees)
            self._stubs[resolution] = self._linked[stub.key] = stub
        return self._stubs[resolution]
