"""Finds the operands that the compiler leaves out, or has skipped, though they seem to run."""

from collections.abc import Iterator
from typing import NamedTuple

from purity._csharp.binding import bound, shapes
from purity._csharp.binding.bodies import bind_body
from purity._csharp.binding.candidates import HANDLER
from purity._csharp.binding.walk import children, walk
from purity._csharp.lowering.calls import is_erased
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import CONSTRUCTOR, Method, RefKind
from purity._csharp.symbols.types import NamedType, Type, TypeDefinition
from purity._uses.checks.bodies import Body
from purity._uses.checks.variables import nodes_in
from purity._uses.claims.branches import conditional_symbols
from purity._uses.reports.names import short_name


class Skipped(NamedTuple):
    call: bound.Call
    operands: tuple[bound.Node, ...]
    what: str
    when: str
    """The ending of `it vanishes ...`."""


def may_skip(body: Body) -> bool:
    """Rules out most bodies before they are bound. An erased call is not among the callees."""
    return _erases_calls(body.method.owner.definition) or any(
        conditional_symbols(callee) or any(_is_handler(given.type) for given in callee.parameters)
        for callee in body.callees
    )


def skipped_in(function: bound.Function) -> Iterator[Skipped]:
    for call in walk(function):
        if type(call) is not bound.Call:
            continue
        name, operands = short_name(call.method.id), tuple(children(call))
        if symbols := conditional_symbols(call.method):
            yield Skipped(
                call, operands, f"an argument of {name}", f"without {' or '.join(symbols)}"
            )
        elif is_erased(call.method):
            yield Skipped(call, operands, f"an argument of {name}", "while that has no body")
        else:
            for text in (argument for argument in call.arguments if _is_handler(argument.type)):
                if holes := _skipped_holes(text):
                    handler = shapes.describe(text.type).rpartition(".")[2]
                    when = f"whenever {handler} skips the text"
                    yield Skipped(call, holes, f"a hole in the string for {name}", when)


@remembered
def _erases_calls(definition: TypeDefinition) -> bool:
    """Such a method is private, so only its own type and those inside that can call it."""
    members = (member for outer in definition.enclosing_types for member in outer.all_members)
    return any(isinstance(member, Method) and is_erased(member) for member in members)


def _is_handler(type_: Type | None) -> bool:
    return shapes.has_attribute(type_, HANDLER)


def _skipped_holes(text: bound.Node) -> tuple[bound.Node, ...]:
    """A handler's constructor can refuse all the text, and each `Append` the rest of it."""
    assert isinstance(text.type, NamedType)
    filling = next((one for one in nodes_in(text) if _fills_handler(one)), None)
    if isinstance(filling, bound.Operation):  # A library's handler, whose calls are not bound.
        members = (*text.type.members(CONSTRUCTOR), *text.type.members("AppendFormatted"))
        methods = (member for member in members if isinstance(member, Method))
        return filling.operands if any(map(_may_refuse, methods)) else ()
    holes: list[bound.Node] = []
    is_refused = False
    for step in children(filling) if filling else ():
        match step:
            case bound.Assign(value=bound.New(constructor=Method() as constructor)):
                is_refused = _may_refuse(constructor)
            case bound.Call():
                holes += step.arguments[:1] if is_refused else ()
                is_refused = is_refused or _may_refuse(step.method)
    return tuple(holes)


def _fills_handler(node: bound.Node) -> bool:
    if type(node) is bound.Sequence:
        return type(node.value) is bound.Variable and _is_handler(node.type)
    return type(node) is bound.Operation and _is_handler(node.type)


def _may_refuse(method: Method) -> bool:
    """Whether its `out bool`, or its result, can be other than `true`."""
    is_constructor = method.name == CONSTRUCTOR
    has_flag = any(parameter.ref_kind is RefKind.OUT for parameter in method.parameters[-1:])
    if not (has_flag if is_constructor else shapes.keyword(method.return_type) == "bool"):
        return False
    if (function := bind_body(method.definition)) is None:
        return True
    answers = []
    for node in walk(function):
        match node:
            case bound.Return(value=bound.Node() as answer) if not is_constructor:
                answers.append(answer)
            case bound.Assign(place=bound.Variable(local=local)) if is_constructor:
                answers += [node.value] if local is function.parameters[-1] else []
    return not answers or not all(type(one) is bound.Constant and one.value for one in answers)
