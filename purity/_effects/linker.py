"""Finds the procedure that each call runs: scanned code, a library's, a stub or a stand-in."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from msgspec.structs import replace

from purity._effects.declarations import Declarations, declared, with_declared_calls
from purity._effects.delegates import DelegateFields
from purity._effects.doubts import Doubts
from purity._effects.hierarchy import Hierarchy, Request, Resolution, Target
from purity._effects.stubs import needs_stub, stub_for
from purity._ir.program import Procedure, Role, TypeOutline, id_of
from purity._ir.unseen import unseen
from purity._vocabulary import Cause


class Libraries(Protocol):
    """Everything that the scanned code refers to and does not contain."""

    def procedure(self, key: str) -> Procedure: ...

    def outline(self, key: str) -> TypeOutline | None: ...

    def subtypes(self, key: str) -> Sequence[TypeOutline]: ...

    def may_change(self, field: str) -> bool: ...


class Linker:
    def __init__(
        self,
        procedures: Iterable[Procedure],
        types: Iterable[TypeOutline],
        libraries: Libraries,
        declarations: Declarations,
        hides: Callable[[str], bool] | None = None,
    ) -> None:
        """`hides` is given types' full names: the effects of those it accepts are unknown."""
        self.scanned = {each.key: each for each in procedures}
        outlines = {each.key: each for each in types}
        self.fields = {each.key: each for outline in outlines.values() for each in outline.fields}
        self.delegate_fields = {
            key: each for key, each in self.fields.items() if each.holds_delegate
        }
        self.hierarchy = Hierarchy(outlines, libraries.outline, libraries.subtypes)
        self.may_change = libraries.may_change
        self.declarations = declarations
        self.doubts = Doubts(self.scanned.values())
        self._libraries = libraries
        self._hides = hides
        self._delegates = DelegateFields(
            self.scanned, self.delegate_fields, libraries.procedure, self.doubts
        )
        self._linked: dict[str, Procedure] = {}
        self._dispatched: dict[Request, Procedure | None] = {}
        self._stubs: dict[Resolution, Procedure] = {}

    def procedure(self, key: str) -> Procedure:
        linked = self._linked.get(key)
        if linked is None:
            linked = self.scanned.get(key) or self._libraries.procedure(key)
            if self.declarations:
                effects = self.declarations.of_member(key) if linked.member == key else None
                if effects is None:
                    linked = with_declared_calls(linked, self.declarations)
                else:
                    linked = declared(linked, effects)
            self._linked[key] = linked
        return linked

    def callee(self, key: str, caller: Procedure) -> Procedure:
        return self._as_seen_from(self.procedure(key), caller)

    def _as_seen_from(self, callee: Procedure, caller: Procedure) -> Procedure:
        is_foreign = callee.owner not in ("", caller.owner) and callee.member == callee.key
        if self._hides and is_foreign and self._hides(id_of(callee.owner)):
            stand_in = _hidden(callee)
            return self._linked.setdefault(stand_in.key, stand_in)
        return callee

    def deferring(self, procedure: Procedure) -> Procedure:
        key = f"deferring {procedure.key}"
        if key not in self._linked:
            self._linked[key] = replace(procedure, key=key, defers=True)
        return self._linked[key]

    def dispatch(self, request: Request, caller: Procedure) -> Procedure | None:
        """What stands for all the targets of a dispatched call. `None` if it has none."""
        if request not in self._dispatched:
            self._dispatched[request] = self._joining(self.hierarchy.resolve(request))
        found = self._dispatched[request]
        return found and self._as_seen_from(found, caller)

    def held_by(self, field: str) -> Sequence[Procedure] | None:
        """What stands for the delegates in a field, or `None` if they are not all known."""
        held = self._delegates.held_by(field)
        if held is None:
            return None
        stub = self._joining(Resolution(tuple(map(Target, held)), assumes_closed_world=True))
        return (stub,) if stub else ()

    def _joining(self, resolution: Resolution) -> Procedure | None:
        if not (resolution.targets or resolution.blockers):
            return None
        if resolution not in self._stubs:
            callees = [self.procedure(target.key) for target in resolution.targets]
            if not needs_stub(resolution, callees):
                return callees[0]
            stub = stub_for(f"stub {len(self._stubs)}", resolution, callees)
            self._stubs[resolution] = self._linked[stub.key] = stub
        return self._stubs[resolution]


def _hidden(procedure: Procedure) -> Procedure:
    """The member as it would be seen if only its signature were known."""
    signature = replace(procedure, role=Role.LIBRARY, instructions=())
    return replace(unseen(signature, Cause.UNCATALOGUED), key=f"hidden {procedure.key}")
