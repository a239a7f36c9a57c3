"""Writes the procedure that stands for all the targets of a dispatched call.

Call sites share a stub, and so share the work of joining its targets' summaries.
"""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Final

from msgspec import msgpack
from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Protocol
from purity._analysis.ir.program import Formal, Procedure, Role, name_of
from purity._analysis.linking.contents import Content
from purity._analysis.linking.hierarchy import Resolution, Target
from purity._base.cache.keys import digest_of
from purity._base.vocabulary import Assumption

_ENUMERATOR_MEMBERS: Final = {
    ir.TypeRef("|System.Collections.IEnumerator"): (
        "|M:System.Collections.IEnumerator.MoveNext",
        "|M:System.Collections.IEnumerator.get_Current",
        "|M:System.Collections.Generic.IEnumerator`1.get_Current",
        "|M:System.IDisposable.Dispose",
    ),
    ir.TypeRef("|System.Collections.Generic.IAsyncEnumerator`1"): (
        "|M:System.Collections.Generic.IAsyncEnumerator`1.MoveNextAsync",
        "|M:System.Collections.Generic.IAsyncEnumerator`1.get_Current",
        "|M:System.IAsyncDisposable.DisposeAsync",
    ),
}
_SYNCHRONOUS, _ASYNCHRONOUS = _ENUMERATOR_MEMBERS
STUB: Final = "stub "
"""Begins the key of a stub."""
KEPT_PARTS: Final = "#parts"
"""The field that stands for all that a stored object was made with."""
_DOUBTFUL: Final = 2
"""A doubtful target is the first of this many rivals. The other does nothing."""


def needs_stub(resolution: Resolution, callees: Sequence[Procedure]) -> bool:
    """A stub that would only pass its arguments on is not worth making."""
    is_plain = len(callees) == 1 and resolution == Resolution((Target(callees[0].key),))
    return not is_plain or _takes_address(callees[0])


def stub_for(resolution: Resolution, callees: Sequence[Procedure]) -> Procedure:
    arity = max([1, *(len(callee.formals) for callee in callees)])
    builder = Builder(arity)
    result = builder.variable()
    for target, callee in zip(resolution.targets, callees, strict=True):
        arguments = list(range(len(callee.formals)))
        if resolution.protocol is Protocol.COPY:
            arguments = [builder.new(callee.owner), 0]
            builder.copy(result, arguments[0])
        if resolution.protocol is Protocol.FORMAT:
            arguments[1:] = [NOTHING] * (len(arguments) - 1)  # The library's own buffer.
        if resolution.protocol is Protocol.SERVE:
            types = callee.parameter_types[1:]
            arguments[1:] = [1 if _may_be_given(type_) else NOTHING for type_ in types]
        if _takes_address(callee):
            arguments[0] = builder.address(0, ir.Addressing.VALUE)
        rival = ir.Rival(builder.variable(), 0, _DOUBTFUL) if target.is_doubtful else None
        is_shortcut = resolution.protocol is Protocol.ENUMERATE and not _gets_enumerator(callee)
        returned = NOTHING if is_shortcut else result
        call = ir.Call(returned, callee.key, tuple(arguments), 0, target.muted, on_this=True)
        builder.emit(replace(call, generics=target.generics, rival=rival))
    for cause, subject in resolution.blockers:
        builder.emit(ir.Opaque(result, cause, subject, 0, receiver=0))
    if resolution.assumes_closed_world:
        builder.emit(ir.Assume(Assumption.CLOSED_WORLD))
    if resolution.protocol is Protocol.ENUMERATE:
        kinds = ("GetAsyncEnumerator" in callee.key for callee in filter(_gets_enumerator, callees))
        for is_async in dict.fromkeys(kinds):
            _emit_enumeration(builder, result, _ASYNCHRONOUS if is_async else _SYNCHRONOUS)
    else:
        builder.give_back(result)
    formals = tuple(Formal(str(index)) for index in range(arity))
    columns = map(set, zip_longest(*(callee.parameter_types for callee in callees), fillvalue=""))
    types = tuple(column.pop() if len(column) == 1 else "" for column in columns)
    signature = Procedure("", Role.STUB, formals, arity, (), "", parameter_types=types)
    return named(builder.finish(signature))


def tokens_stub(holder: str, contents: Iterable[Content]) -> Procedure:
    """A procedure that returns the tokens of what a field holds."""
    builder = Builder(0)
    for token, is_inside in sorted(contents, key=repr):
        result = builder.type_token(token)
        if is_inside:
            container = builder.new()
            builder.link(container, ir.ANY_FIELD, builder.union(result, container))
            result = container
        builder.give_back(result)
    return named(builder.finish(Procedure(holder, Role.STUB, (), 0, (), "")))


def named(stub: Procedure) -> Procedure:
    """A stub is named after its code, so that its key means the same in every solution."""
    key = f"{STUB}{digest_of(msgpack.encode(stub)).hex()}"
    return replace(stub, key=key, member=key)


def _may_be_given(type_: str) -> bool:
    """Whether the library may pass on a caller's value, and not a buffer of its own."""
    return type_ == "|System.Object" or (bool(type_) and not type_.startswith("|"))


def _gets_enumerator(callee: Procedure) -> bool:
    return name_of(callee.key).endswith("Enumerator")


def _takes_address(callee: Procedure) -> bool:
    return any(formal.is_receiver and formal.is_address for formal in callee.formals)


def _emit_enumeration(builder: Builder, enumerator: ir.Variable, type_: ir.TypeRef) -> None:
    """Runs an enumerator to its end. What it yields becomes the collection's `CONTENT`."""
    for member in _ENUMERATOR_MEMBERS[type_]:
        element = builder.variable() if member.endswith("Current") else NOTHING
        virtual = ir.Dispatch.VIRTUAL
        builder.emit(
            ir.Call(element, member, (enumerator,), 0, dispatch=virtual, receiver_type=type_)
        )
        builder.link(0, ir.CONTENT, element)
