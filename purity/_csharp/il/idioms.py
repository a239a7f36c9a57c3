"""Recognises the calls that the compiler makes of a construct of C#, and restores the construct.

The catalogue describes these members as users call them. As the compiler calls them they would
seem impure, as `lock` would, or lose track of objects, as `await` would.
"""

from collections.abc import Callable
from typing import Final, TypeAlias

from purity._base.spans import NOWHERE
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Node
from purity._csharp.il import storage, values
from purity._csharp.il.bodies import Handling, UnreadableError
from purity._csharp.il.frames import Frame
from purity._csharp.il.tokens import MethodUse, describe
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import ArrayType, NamedType, TypeKind, TypeParameter

_Idiom: TypeAlias = Callable[[Frame, Method, list[Node]], Node | None]
"""Gives the call's result, or `None` if it is an ordinary call after all."""

_SERVICES: Final = "System.Runtime.CompilerServices"
_MACHINERY: Final = ("MethodBuilder", "ManualResetValueTaskSourceCore")


def create(frame: Frame, use: MethodUse, operands: list[Node]) -> Node | None:
    owner = use.owner
    if isinstance(owner, ArrayType):
        return frame.keep(bound.NewArray(NOWHERE, owner, (), tuple(operands)))
    if not isinstance(owner, NamedType):
        return None
    if frame.machine.claims(owner):
        return values.null()
    if owner.nullable_underlying and operands:
        return values.convert(operands[0], owner)
    if owner.definition.kind is TypeKind.DELEGATE and len(operands) == 2:
        return _delegate(frame, owner, *operands)
    return None


def _delegate(frame: Frame, type_: NamedType, target: Node, function: Node) -> Node:
    if not isinstance(function, bound.MethodReference):
        return frame.unseen(Cause.POINTER, "a delegate made from an address", [target], type_)
    method, receiver = function.method, None
    if not values.is_blank(target):
        if method.is_static and not method.parameters:
            raise UnreadableError("invalid code")
        expected = method.parameters[0].type if method.is_static else method.owner
        is_known = (
            function.is_virtual
            and isinstance(target.type, NamedType)
            and (method.owner.definition in target.type.definition.ancestors)
        )
        receiver = target if is_known else values.convert(target, expected)
    return frame.keep(bound.MethodReference(NOWHERE, type_, method, receiver, function.is_virtual))


def call(frame: Frame, use: MethodUse, operands: list[Node]) -> Node | None:
    method = use.method
    if isinstance(use.owner, ArrayType):
        return _array_member(frame, use.name, operands)
    if frame.machine.type and frame.machine.claims(use.owner):
        return values.null()
    if method is None:
        return None
    owner = method.owner.definition
    if owner.name == storage.COMPILER_DATA and method.name.startswith("Throw"):
        return values.null()
    if owner.is_source:
        return None
    if frame.machine.type and (result := _asynchrony(frame, method, operands)):
        return result
    idiom = _IDIOMS.get(describe(use))
    return idiom(frame, method, operands) if idiom else None


def _array_member(frame: Frame, name: str, operands: list[Node]) -> Node:
    value = operands.pop() if name == "Set" else None
    place = storage.element(frame, operands[0], operands[1:])
    if value:
        frame.emit(values.assignment(place, value))
    return values.address_of(place) if name == "Address" else place


def _asynchrony(frame: Frame, method: Method, operands: list[Node]) -> Node | None:
    """An awaiter of the library's stands for what is awaited."""
    owner = method.owner.definition.name
    if owner.endswith(_MACHINERY):
        if method.name == "SetResult" and owner.endswith("Builder") and method.parameters:
            result = values.argument_for(method.parameters[0], operands[1])
            frame.emit(bound.Return(NOWHERE, None, result))
        elif method.name.startswith("Await"):
            _suspend(frame, method)
        return values.null()
    if not frame.machine.builder or method.is_static:
        return None
    receiver = values.place_at(operands[0]) if method.owner.is_value_type else operands[0]
    if method.name == "GetAwaiter":
        return values.convert(receiver, method.return_type)
    if owner.endswith("Awaiter") and method.name == "GetResult":
        return frame.keep(bound.Await(NOWHERE, method.return_type, receiver))
    return values.number() if owner.endswith("Awaiter") else None


def _suspend(frame: Frame, method: Method) -> None:
    awaiter = method.type_arguments[0]
    if not isinstance(awaiter, NamedType) or awaiter.definition.is_source:
        frame.unseen(Cause.UNSUPPORTED, f"awaiting a {awaiter}")


def _ignored(_frame: Frame, _method: Method, _operands: list[Node]) -> Node:
    return values.null()


def _constant_span(frame: Frame, method: Method, _operands: list[Node]) -> Node:
    return frame.keep(bound.NewArray(NOWHERE, method.return_type, ()))


def _pinned_string(_frame: Frame, _method: Method, _operands: list[Node]) -> Node:
    """A string is not tracked, so its characters lie at an address of unknown origin."""
    return values.address_of(values.place_at(values.number(), core.keyword_type("char")))


def _type_of(frame: Frame, _method: Method, _operands: list[Node]) -> Node:
    return frame.keep(bound.Constant(NOWHERE, core.well_known("System.Type")))


def _new_instance(frame: Frame, method: Method, _operands: list[Node]) -> Node | None:
    match method.type_arguments:
        case (TypeParameter(has_constructor_constraint=True) as parameter,):
            return frame.keep(bound.New(NOWHERE, parameter, None))
    return None


def _lock(frame: Frame, _method: Method, operands: list[Node]) -> Node | None:
    """A `lock` statement, unlike a bare `Enter` or `Exit`, has both and a `finally`."""
    body = frame.body
    called = {
        describe(frame.tokens.method(each.operand))
        for each in body.instructions
        if each.name == "call"
    }
    is_balanced = {"System.Threading.Monitor.Enter", "System.Threading.Monitor.Exit"} <= called
    if not (is_balanced and any(each.handling is Handling.FINALLY for each in body.regions)):
        return None
    frame.emit(bound.Lock(NOWHERE, None, operands[0], values.null()))
    return values.null()


_IDIOMS: Final[dict[str, _Idiom]] = {
    "System.Activator.CreateInstance": _new_instance,
    "System.Object.#ctor": _ignored,
    "System.String.GetPinnableReference": _pinned_string,
    "System.Threading.Monitor.Enter": _lock,
    "System.Threading.Monitor.Exit": _lock,
    "System.Type.GetTypeFromHandle": _type_of,
    f"{_SERVICES}.RuntimeHelpers.CreateSpan": _constant_span,
    f"{_SERVICES}.RuntimeHelpers.InitializeArray": _ignored,
}
