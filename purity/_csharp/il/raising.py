"""Raises a compiled method to the bound tree, in one pass over its instructions.

Lowering then treats it as it treats source, so the two cannot disagree on how a struct is passed
or a call dispatched.
"""

from purity._base.spans import NOWHERE
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Node
from purity._csharp.il import storage, values
from purity._csharp.il.assemblies import Assembly
from purity._csharp.il.bodies import Body, Handling, Region, UnreadableError, read_body
from purity._csharp.il.frames import Frame
from purity._csharp.il.machines import Machine
from purity._csharp.il.operations import RULES
from purity._csharp.il.tokens import Tokens, describe
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import NamedType


def raise_method(assembly: Assembly, method: Method) -> bound.Function | None:
    """`None` if it has no code, or only a stub. Raises `UnreadableError`."""
    body = body_of(assembly, method)
    if body is None or _is_stub(body, Tokens(assembly, method)):
        return None
    parameters = tuple(
        bound.Local(each.name, each.type, each.ref_kind) for each in method.parameters
    )
    this: Node = bound.This(NOWHERE, assembly.public_face(method.owner))
    receiver = values.address_of(this) if method.owner.is_value_type else this
    arguments: list[bound.Local | Node] = [*([] if method.is_static else [receiver]), *parameters]
    machine = Machine(method)
    # A label tells lowering that the steps may run in any order.
    steps = [bound.Label(NOWHERE, None), *_raise(assembly, method, body, arguments, machine)]
    for part in machine.parts():
        if (code := body_of(assembly, part)) is None:
            raise UnreadableError("a state machine without code")
        if machine.builder and code.regions:
            # The outermost handler hands an exception to whoever awaits, so it does escape.
            code = code._replace(regions=_without_last_catch(code))
        steps += _raise(assembly, part, code, [values.null()], machine)
    builder = machine.builder
    if builder and (not isinstance(builder, NamedType) or builder.definition.is_source):
        raise UnreadableError("an `async` method with a builder of its own")
    return bound.Function(
        parameters,
        bound.Sequence(NOWHERE, None, tuple(steps)),
        method.return_type,
        method.returns_ref,
        is_async=builder is not None,
        is_iterator=machine.type is not None and builder is None,
    )


def body_of(assembly: Assembly, method: Method) -> Body | None:
    offset = assembly.code.bodies.get(method.row)
    return read_body(assembly.data, offset) if offset else None


def _without_last_catch(body: Body) -> tuple[Region, ...]:
    *inner, last = body.regions
    return (*inner, last._replace(protects=range(0)))


def _is_stub(body: Body, tokens: Tokens) -> bool:
    """Whether it only stands in for code that is supplied at run time, or for each platform."""
    code = [each for each in body.instructions if each.name != "nop"]
    if len(code) < 2 or code[-1].name != "throw" or any(each.targets for each in code):
        return not code
    thrown = code[-2]
    if thrown.name == "newobj":
        return describe(tokens.method(thrown.operand)).startswith("System.PlatformNotSupported")
    return thrown.name == "ldnull"


def _raise(
    assembly: Assembly,
    method: Method,
    body: Body,
    arguments: list[bound.Local | Node],
    machine: Machine,
) -> list[Node]:
    tokens = Tokens(assembly, method)
    frame = Frame(method, body, tokens, arguments, tokens.locals(body.locals), machine)
    for local in frame.locals:
        machine.claims(local.type)
    addressed = (each for each in body.instructions if each.name in ("ldarga", "ldloca"))
    variables = (storage.variable_of(frame, each) for each in addressed)
    frame.addressed = {each for each in variables if isinstance(each, bound.Local)}
    _run(frame)
    return frame.steps


def _run(frame: Frame) -> None:
    """The standard guarantees that one forward pass finds the stack at every instruction."""
    body = frame.body
    caught: Node = bound.CaughtException(NOWHERE, core.well_known("System.Exception"))
    arrivals = {entry: [[caught]] for region in body.regions for entry in region.entries}
    labels = {target for each in body.instructions for target in each.targets}
    guarded = _guarded(frame)
    is_reached = True
    for instruction in body.instructions:
        offset = instruction.offset
        frame.catches_all = any(offset in each for each in guarded)
        if offset in labels or not is_reached:
            _join(frame, [*arrivals.pop(offset, ()), *([frame.stack] if is_reached else [])])
        if (rule := RULES.get(instruction.name)) is None:
            raise UnreadableError(f"the instruction {instruction.name}")
        rule(frame, instruction)
        for target in instruction.targets:
            if target > offset:
                arrivals.setdefault(target, []).append(list(frame.stack))
            elif frame.stack:
                raise UnreadableError("a loop inside an expression")
        is_reached = instruction.falls_through


def _join(frame: Frame, stacks: list[list[Node]]) -> None:
    if len(set(map(len, stacks))) > 1:
        raise UnreadableError("invalid code")
    frame.stack = [frame.join(slot) for slot in zip(*stacks, strict=True)]
    frame.latest.clear()


def _guarded(frame: Frame) -> list[range]:
    """The code from which no exception escapes."""
    everything = (core.keyword_type("object"), core.well_known("System.Exception"))
    return [
        region.protects
        for region in frame.body.regions
        if region.handling is Handling.CATCH and frame.tokens.type(region.caught) in everything
    ]
