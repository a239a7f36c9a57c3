"""Raises calls and object creation. What stands for a construct of C# is left to `idioms`."""

from purity._base.spans import NOWHERE
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Node
from purity._csharp.il import idioms, values
from purity._csharp.il.bodies import Instruction, UnreadableError
from purity._csharp.il.frames import Frame
from purity._csharp.il.tokens import MethodUse, describe
from purity._csharp.library import layout
from purity._csharp.symbols.hierarchy import virtual_table
from purity._csharp.symbols.members import CONSTRUCTOR, Method, MethodKind
from purity._csharp.symbols.types import FunctionPointerType, NamedType, Type, TypeParameter

_FUNCTION_POINTER = FunctionPointerType((), (), None)


def call(frame: Frame, instruction: Instruction) -> None:
    use = frame.tokens.method(instruction.operand)
    constraint, frame.constraint = frame.constraint, None
    operands = frame.take(len(use.signature.parameters) + use.signature.has_this)
    result = idioms.call(frame, use, operands)
    if result is None:
        result = _call(frame, use, operands, instruction.name == "callvirt", constraint)
    if use.signature.returns.type:
        frame.push(result)


def _call(
    frame: Frame, use: MethodUse, operands: list[Node], is_virtual: bool, constraint: Type | None
) -> Node:
    method = use.method
    if method is None:
        return _missing(frame, use, operands)
    if method.kind is MethodKind.CONSTRUCTOR and method.owner.is_value_type:
        made = _create(frame, use, operands[1:])
        frame.emit(values.assignment(values.place_at(operands[0], use.owner), made))
        return made
    if constraint:
        method = _implementation(method, constraint)
    receiver = None if method.is_static else _receiver(method, operands.pop(0), constraint)
    arguments = _arguments(method, operands)
    node: Node
    if receiver and method.kind is MethodKind.DELEGATE_INVOKE:
        node = bound.Invoke(NOWHERE, method.return_type, receiver, arguments)
    else:
        is_virtual &= method.is_overridable
        qualifier = constraint if method.is_static else None
        node = bound.Call(
            NOWHERE, method.return_type, method, receiver, arguments, is_virtual, qualifier
        )
    if method.return_type:
        return frame.keep(node, by_ref=method.returns_ref)
    frame.emit(node)
    return node


def _arguments(method: Method, operands: list[Node]) -> tuple[Node, ...]:
    return tuple(map(values.argument_for, method.parameters, operands))


def _missing(frame: Frame, use: MethodUse, operands: list[Node]) -> Node:
    result = frame.unseen(Cause.UNRESOLVED, describe(use), operands)
    return values.address_of(values.place_at(result)) if use.signature.returns.by_ref else result


def _implementation(method: Method, receiver: Type) -> Method:
    """A struct's own method runs on the struct itself, where an interface's would get a box."""
    if isinstance(receiver, NamedType) and (receiver.is_value_type or method.is_static):
        match virtual_table(receiver.definition).get(method.definition):
            case (own,) if own.owner.definition is receiver.definition:
                found = own.as_member_of(receiver)
                return found.construct(method.type_arguments) if method.type_arguments else found
    return method


def _receiver(method: Method, node: Node, constraint: Type | None) -> Node:
    owner = method.owner
    if constraint or owner.is_value_type:
        is_symbolic = isinstance(node, bound.AddressOf)
        return values.place_at(node, None if is_symbolic else constraint or owner)
    # The type that the receiver has on the stack narrows the overrides, if it is any narrower.
    type_ = node.type
    is_narrower = isinstance(type_, TypeParameter) or (
        isinstance(type_, NamedType)
        and (owner.definition in type_.definition.ancestors or layout.is_object(owner))
    )
    return node if is_narrower else values.convert(node, owner)


def new(frame: Frame, instruction: Instruction) -> None:
    use = frame.tokens.method(instruction.operand)
    frame.push(_create(frame, use, frame.take(len(use.signature.parameters))))


def _create(frame: Frame, use: MethodUse, operands: list[Node]) -> Node:
    if use.name != CONSTRUCTOR or not use.signature.has_this:
        raise UnreadableError("invalid code")
    if made := idioms.create(frame, use, operands):
        return made
    if use.method is None:
        return frame.unseen(Cause.UNRESOLVED, describe(use), operands, use.owner)
    return frame.keep(bound.New(NOWHERE, use.owner, use.method, _arguments(use.method, operands)))


def function(frame: Frame, instruction: Instruction) -> None:
    """The address of a method. A delegate's constructor supplies the receiver."""
    use, is_virtual = frame.tokens.method(instruction.operand), instruction.name == "ldvirtftn"
    constraint, frame.constraint = frame.constraint, None
    frame.take(is_virtual)
    if use.method is None:
        frame.push(frame.unseen(Cause.UNRESOLVED, describe(use)))
        return
    method = _implementation(use.method, constraint) if constraint else use.method
    is_virtual &= method.is_overridable
    frame.push(bound.MethodReference(NOWHERE, _FUNCTION_POINTER, method, None, is_virtual))


def call_indirect(frame: Frame, instruction: Instruction) -> None:
    signature = frame.tokens.signature(instruction.operand)
    if signature.has_this or any(
        each.by_ref for each in (signature.returns, *signature.parameters)
    ):
        raise UnreadableError("a function pointer that takes or returns a reference")
    callee = values.convert(frame.pop(), _FUNCTION_POINTER)
    arguments = tuple(frame.take(len(signature.parameters)))
    returns = frame.tokens.type_in(signature.returns)
    result = frame.keep(bound.Invoke(NOWHERE, returns, callee, arguments))
    if returns:
        frame.push(result)


def constrain(frame: Frame, instruction: Instruction) -> None:
    frame.constraint = frame.tokens.type(instruction.operand)
