"""Finds the fields whose library objects were handed an object with scanned overrides.

The member that hands it over is charged with them. But the library may keep the object, as an
`XmlDocument` does its resolver, and so they may run for any member that uses the field. A field
of a type parameter or a scanned type seldom holds such an object, so there they run only where what
was read is used as a library's object: as a receiver, or for a parameter of a library's own type.
"""

import re
from collections.abc import Container, Iterator, Mapping
from functools import cache
from typing import Final, NamedTuple

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.program import Formal, Procedure, Role, is_key
from purity._analysis.linking.flow import Flow, InField, InVariable, Place, labelled, labels_in
from purity._analysis.linking.program import Program
from purity._analysis.linking.stubs import KEPT_PARTS, named
from purity._analysis.linking.uses import Value

_BRACKETED: Final = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]")
"""The innermost type arguments, or an array's ranks, in a member's key."""


class Keepers(NamedTuple):
    """Each is a stub that is given a library's object, and runs what that may keep."""

    of_fields: dict[str, Procedure]
    of_variables: dict[Value, Procedure]


def keeper_stubs(program: Program, flow: Flow, served: Container[str]) -> Keepers:
    holders: dict[tuple[str, str], list[Place]] = {}
    offers = cache(lambda key: [*_offers(program.heading(key), served)] if key[0] == "|" else [])
    for key in program.uses.callees(offers) if served else ():
        for caller, call in program.uses.calls(key):
            for callee, position in offers(key) if not caller.is_test else ():
                argument = Value(caller.key, call.arguments[position])
                for type_ in _classes(program, argument, callee.removeprefix(ir.SERVING)):
                    holders.setdefault((callee, type_), []).extend(_holders(program, caller, call))
    reaching = flow.spread(labelled(holders.values()), {})
    stub_of = cache(lambda bits: _stub(labels_in(bits, holders)))
    keepers, vague = Keepers({}, {}), dict[Place, int]()
    for place, bits in reaching.items():
        if type(place) is InField and not place.is_inside:
            type_ = program.fields[place.field].type
            if type_.startswith("!") or program.hierarchy.is_scanned(type_):
                vague[place] = bits
            else:
                keepers.of_fields[place.field] = stub_of(bits)
    used = _used_by_library(flow.spread(vague, {}), flow, program)
    keepers.of_variables.update((value, stub_of(bits)) for value, bits in used.items())
    return keepers


def _used_by_library(
    reaching: Mapping[Place, int], flow: Flow, program: Program
) -> dict[Value, int]:
    """A use of a parameter is charged to the callers that pass such an object, and to no others."""

    def is_parameters(place: Place) -> bool:
        return type(place) is InVariable and place.entry is not None and place in reaching

    variables = (place for place in reaching if type(place) is InVariable)
    uses: list[Place] = [place for place in variables if _is_used_by_library(place, program)]
    used: dict[Value, int] = {}
    for place in (*uses, *flow.before(flow.leading_to(uses, is_parameters))):
        if type(place) is InVariable and place.entry is None and place in reaching:
            value = Value(place.procedure, place.variable)
            used[value] = used.get(value, 0) | reaching[place]
    return used


def _is_used_by_library(place: InVariable, program: Program) -> bool:
    uses = program.uses
    if place.is_inside or not uses.has(place.procedure):
        return False
    return any(
        type(call) is ir.Call
        and not (call.dispatch is ir.Dispatch.BY_TYPE or uses.has(call.callee))
        and is_key(call.callee)
        and place.variable in _typed_arguments(call)
        for call in uses.mentioning(uses.heading(place.procedure), place.variable)
    )


def _typed_arguments(call: ir.Call) -> Iterator[ir.Variable]:
    """The receiver, and the arguments whose parameters are neither generic nor `object`."""
    if not call.is_static:
        yield from call.arguments[:1]
    types = call.callee.partition("(")[2].partition(")")[0]
    while _BRACKETED.search(types):
        types = _BRACKETED.sub("`", types)
    for type_, argument in zip(types.split(",")[::-1], call.arguments[::-1], strict=False):
        if type_ and "`" not in type_ and type_.rstrip("@") != "System.Object":
            yield argument


def _offers(model: Procedure, served: Container[str]) -> Iterator[tuple[str, int]]:
    """The calls of overrides that a library's member makes on its arguments, with the positions."""
    elements = {step.target: step.base for step in model.instructions if type(step) is ir.Load}
    for step in model.instructions:
        if type(step) is ir.Call and step.callee in served:
            position = elements.get(step.arguments[0], step.arguments[0])
            if position < len(model.formals) and not model.formals[position].is_receiver:
                yield step.callee, position


def _classes(program: Program, argument: Value, declared: str) -> set[str]:
    """What an argument may be. One that is known only by an interface is usually just copied."""
    if argument.variable == ir.NOTHING:
        return set()
    hierarchy, makers = program.hierarchy, program.uses.definitions(argument)
    made = {maker.type for maker in makers if type(maker) is ir.New}
    is_known = bool(makers) and all(type(maker) is ir.New and maker.type for maker in makers)
    scanned = set(filter(hierarchy.is_scanned, made))
    return scanned if is_known or hierarchy.is_interface(declared) else {declared}


def _holders(program: Program, caller: Procedure, call: ir.Call) -> Iterator[Place]:
    """The result or, if the member has none of its own, the receiver."""
    yield InVariable(caller.key, call.target)
    if call.is_static or not (call.target == ir.NOTHING or ".#ctor" in call.callee):
        return
    receiver = Value(caller.key, call.arguments[0])
    for maker in program.uses.definitions(receiver) if receiver.variable != ir.NOTHING else ():
        if isinstance(maker, ir.Load | ir.Static) and maker.field in program.fields:
            yield InField(maker.field)
        elif isinstance(maker, ir.New | ir.Call):
            yield InVariable(caller.key, maker.target)


def _stub(offers: list[tuple[str, str]]) -> Procedure:
    builder = Builder(1)
    parts, virtual = (builder.load(0, KEPT_PARTS),), ir.Dispatch.VIRTUAL
    for callee, type_ in sorted(offers):
        declared = ir.TypeRef(type_)
        builder.emit(
            ir.Call(ir.NOTHING, callee, parts, 0, dispatch=virtual, receiver_type=declared)
        )
    return named(builder.finish(Procedure("", Role.STUB, (Formal("0"),), 1, (), "")))
