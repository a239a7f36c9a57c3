"""Writes the procedure that stands for all the targets of a dispatched call.

Call sites share a stub, and so share the work of joining its targets' summaries.
"""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Final

from msgspec import msgpack
from msgspec.structs import replace

from purity._cache.keys import digest_of
from purity._effects.hierarchy import Resolution, Target
from purity._ir import instructions as ir
from purity._ir.builder import Builder
from purity._ir.instructions import NOTHING, Protocol
from purity._ir.program import Formal, Procedure, Role
from purity._vocabulary import Assumption

_ENUMERATOR: Final = ir.TypeRef("|System.Collections.IEnumerator")
_ENUMERATOR_MEMBERS: Final = (
    "|M:System.Collections.IEnumerator.MoveNext",
    "|M:System.Collections.IEnumerator.get_Current",
    "|M:System.Collections.Generic.IEnumerator`1.get_Current",
    "|M:System.IDisposable.Dispose",
)


def needs_stub(resolution: Resolution, callees: Sequence[Procedure]) -> bool:
    """A stub that would only pass its arguments on is not worth making."""
    is_plain = len(callees) == 1 and resolution == Resolution((Target(callees[0].key),))
    return not is_plain or _takes_address(callees[0])


def stub_for(resolution: Resolution, callees: Sequence[Procedure]) -> Procedure:
    """It is named after its code, so that its key means the same in every solution."""
    arity = max([1, *(len(each.formals) for each in callees)])
    builder = Builder(arity)
    result = builder.variable()
    for target, callee in zip(resolution.targets, callees, strict=True):
        arguments = list(range(len(callee.formals)))
        if resolution.protocol is Protocol.COPY:
            arguments = [builder.new(callee.owner), 0]
            builder.copy(result, arguments[0])
        elif _takes_address(callee):
            arguments[0] = builder.address(0, ir.Addressing.VALUE)
        muted, generics = target.muted, target.generics
        builder.emit(
            ir.Call(result, callee.key, tuple(arguments), 0, muted, generics=generics, on_this=True)
        )
    for cause, subject in resolution.blockers:
        builder.emit(ir.Opaque(result, cause, subject, 0, receiver=0))
    if resolution.assumes_closed_world:
        builder.emit(ir.Assume(Assumption.CLOSED_WORLD))
    if resolution.protocol is Protocol.ENUMERATE:
        _emit_enumeration(builder, result)
    else:
        builder.give_back(result)
    formals = tuple(Formal(str(index)) for index in range(arity))
    columns = map(set, zip_longest(*(callee.parameter_types for callee in callees), fillvalue=""))
    types = tuple(column.pop() if len(column) == 1 else "" for column in columns)
    signature = Procedure("", Role.STUB, formals, arity, (), "", parameter_types=types)
    stub = builder.finish(signature)
    key = f"stub {digest_of(msgpack.encode(stub)).hex()}"
    return replace(stub, key=key, member=key)


def _takes_address(callee: Procedure) -> bool:
    return any(formal.is_receiver and formal.is_address for formal in callee.formals)


def _emit_enumeration(builder: Builder, enumerator: ir.Variable) -> None:
    """Runs an enumerator to its end. What it yields becomes the collection's `CONTENT`."""
    for member in _ENUMERATOR_MEMBERS:
        element = builder.variable() if member.endswith("Current") else NOTHING
        virtual = ir.Dispatch.VIRTUAL
        builder.emit(
            ir.Call(element, member, (enumerator,), 0, dispatch=virtual, receiver_type=_ENUMERATOR)
        )
        builder.link(0, ir.CONTENT, element)
