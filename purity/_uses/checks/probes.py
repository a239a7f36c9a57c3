"""Asks the solver what one expression does, by making a method of it.

The expression's variables become that method's parameters. So delegates, overrides and fresh
objects are judged just as they are in any verdict.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, groupby
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.ir.program import Procedure
from purity._base.vocabulary import Effect
from purity._csharp.binding import bound
from purity._csharp.lowering.members import lower_member
from purity._csharp.symbols.members import MethodKind, Parameter, RefKind
from purity._csharp.symbols.types import MissingType
from purity._uses.checks.bodies import Body
from purity._uses.checks.variables import lambda_parameters, nodes_in

CHANGES: Final = (Effect.WRITES_THIS, Effect.WRITES_ARGUMENT, Effect.WRITES_STATIC)
SIDE_EFFECTS: Final = (*CHANGES, Effect.RAISES_EVENT, Effect.IO, Effect.LOGS)


class Probe(NamedTuple):
    body: Body
    code: bound.Node
    inputs: Mapping[bound.Local, RefKind]
    """The variables that hold old objects. To assign one that is `REF` is to write an argument."""


def probe_of(body: Body, code: bound.Node, shared: Mapping[bound.Local, RefKind]) -> Probe:
    """Its inputs are those of the shared variables that the code uses."""
    nodes = list(nodes_in(code))
    own = set(lambda_parameters(nodes))
    used = (each.local for each in nodes if type(each) is bound.Variable)
    inputs = {each: shared[each] for each in used if each in shared and each not in own}
    return Probe(body, code, inputs)


def probe_of_call(
    body: Body, call: bound.Call | bound.New, variables: Mapping[bound.Local, RefKind]
) -> Probe:
    """The call alone, without what its operands do in being worked out."""
    shared = dict(variables)

    def operand(node: bound.Node) -> bound.Node:
        if isinstance(node, bound.Lambda | bound.Constant):
            return node
        if isinstance(node, bound.MethodReference):
            return replace(node, receiver=node.receiver and operand(node.receiver))
        if isinstance(node, bound.Convert):
            return replace(node, operand=operand(node.operand))
        shared[local := bound.Local("", node.type)] = RefKind.REF
        return bound.Variable(node.span, node.type, local)

    alone = replace(call, arguments=tuple(map(operand, call.arguments)))
    if isinstance(alone, bound.Call) and alone.receiver:
        alone.receiver = operand(alone.receiver)
    return probe_of(body, alone, shared)


def run_probes(probes: Sequence[Probe]) -> Iterator[Behaviour]:
    """What each does, in order."""
    for solution, group in groupby(probes, lambda each: each.body.build.program.solution):
        lowered = [_lower(probe, number) for number, probe in enumerate(group)]
        keys = [procedures[0].key for procedures in lowered]
        solved = solution.extended(chain.from_iterable(lowered), keys)
        yield from map(solved.behaviour, keys)


def _lower(probe: Probe, number: int) -> list[Procedure]:
    host = probe.body.method
    parameters = tuple(
        Parameter(local.name, local.type or MissingType(""), kind)
        for local, kind in probe.inputs.items()
    )
    method = replace(host, kind=MethodKind.ORDINARY, parameters=parameters, return_type=None)
    method.key = f"{host.key}~probe{number}"
    with _passed_as(probe.inputs.items()):
        function = bound.Function(tuple(probe.inputs), probe.code, None)
        procedures, *_ = lower_member(
            method, function, is_test=probe.body.build.program.project.is_test
        )
    return [replace(each, member=host.key) for each in procedures]


@contextmanager
def _passed_as(inputs: Iterable[tuple[bound.Local, RefKind]]) -> Iterator[None]:
    """Other rules read the same tree, so each variable gets its own kind back."""
    declared = []
    for local, kind in inputs:
        declared.append((local, local.ref_kind))
        local.ref_kind = kind
    try:
        yield
    finally:
        for local, kind in declared:
            local.ref_kind = kind
