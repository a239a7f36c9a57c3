"""The program as the whole-program passes see it: its code before linking, and its types."""

from collections.abc import Callable, Mapping
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import FieldOutline, Formal, Procedure, Role, is_key
from purity._analysis.linking.hierarchy import Hierarchy, Request
from purity._analysis.linking.uses import Uses

_JUNCTION: Final = "junction "


class Program:
    def __init__(
        self,
        uses: Uses,
        fields: Mapping[str, FieldOutline],
        hierarchy: Hierarchy,
        library_procedure: Callable[[str], Procedure],
    ) -> None:
        self.uses: Final = uses
        self.fields: Final = fields
        self.hierarchy: Final = hierarchy
        self._library_procedure = library_procedure
        self._scanned = uses.ledger.items
        self._callees: dict[Request, str | None] = {}
        self._junctions: dict[str, Procedure] = {}
        self._by_targets: dict[tuple[str, ...], str] = {}

    def procedure(self, key: str) -> Procedure:
        return self.uses.ledger[key] if key in self._scanned else self.heading(key)

    def heading(self, key: str) -> Procedure:
        """A procedure, for a reader who looks at its instructions only through `uses`."""
        return self._scanned.get(key) or self._junctions.get(key) or self._library_procedure(key)

    def callee_of(self, caller: Procedure, call: ir.Call) -> str | None:
        """What a call runs, by its receiver's static type. A call by type has no answer.

        For several overrides it is a junction that calls each, which all such calls share.
        """
        if call.dispatch is ir.Dispatch.DIRECT:
            return call.callee
        if call.dispatch is ir.Dispatch.BY_TYPE or not is_key(call.callee):
            return None
        request = Request(call.callee, call.receiver_type, False, caller.is_test)
        if request not in self._callees:
            keys = tuple(target.key for target in self.hierarchy.resolve(request).targets)
            is_plain = len(keys) <= 1
            self._callees[request] = (
                next(iter(keys), None) if is_plain else self._junction(keys, len(call.arguments))
            )
        return self._callees[request]

    def _junction(self, targets: tuple[str, ...], arity: int) -> str:
        if targets not in self._by_targets:
            key = self._by_targets[targets] = f"{_JUNCTION}{len(self._by_targets)}"
            calls = (ir.Call(arity, target, tuple(range(arity)), 0) for target in targets)
            formals = tuple(Formal(str(number)) for number in range(arity))
            code: tuple[ir.Instruction, ...] = (*calls, ir.Return(arity))
            self._junctions[key] = Procedure(key, Role.STUB, formals, arity + 1, code, key)
        return self._by_targets[targets]
