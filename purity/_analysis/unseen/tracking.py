"""Follows values through one procedure, to find which of them each unseen member gets."""

from collections.abc import Callable, Container, Iterator
from typing import Final, NamedTuple

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.units import Unit
from purity._analysis.unseen.origins import (
    DELEGATE,
    NO_ORIGINS,
    STATIC,
    Graph,
    Made,
    Origin,
    Origins,
    Route,
    Values,
    nearest,
)
from purity._analysis.unseen.records import Form, Member, Nearness
from purity._base.vocabulary import Assumption, Effect

MOST_MEMBERS: Final = 64
"""How many unseen members one procedure keeps."""
_MOST_INSTRUCTIONS: Final = 3000
_MOST_ARGUMENTS: Final = 17
_ANY_STATIC: Final[Values] = frozenset([Origin(STATIC)])
_FROM_UNSEEN: Final[Values] = frozenset([Origin(STATIC, "", False, Nearness.RESULT, Route.UNSEEN)])
_GIVEN_BACK: Final[Values] = frozenset([Origin(STATIC, "", False, Nearness.NONE, Route.UNSEEN)])
"""What a new object of an unseen type gives. It is near nothing, yet it may be old."""


class Handed(NamedTuple):
    """What one unseen member gets."""

    receiver: Origins
    arguments: Origins
    depth: int


class Dependence(Struct):
    """A procedure's summary, as far as unseen code is concerned."""

    returns: Origins = NO_ORIGINS
    traced_writes: Origins = NO_ORIGINS
    """The solver has these. They are news only where the object came from unseen code."""
    links: bool = False
    """Whether it may store one argument into another."""
    members: dict[Member, Handed] = {}
    writes: Origins = NO_ORIGINS
    fills: Origins = NO_ORIGINS
    callbacks: Origins = NO_ORIGINS
    """The delegates that unseen code gets, other than those made on the way."""
    delegated: frozenset[Effect] = frozenset()
    dispatches: bool = False
    is_crowded: bool = False


class Program(NamedTuple):
    """What tracking asks about other procedures, by their keys."""

    procedure: Callable[[str], Procedure]
    dependence: Callable[[str], Dependence]
    effects: Callable[[str], frozenset[Effect]]
    """Those of a lambda, less what it does to its captures."""
    delegate_fields: Container[str]


def track(unit: Unit, program: Program, found: Dependence) -> None:
    """Adds to what has been found of a procedure."""
    if len(unit.procedure.instructions) > _MOST_INSTRUCTIONS:
        found.is_crowded = True
        return
    flow = _Flow(unit, program)
    _Collector(flow, program, found).collect()


class _Flow:
    """The values of each variable."""

    def __init__(self, unit: Unit, program: Program) -> None:
        self.procedure = procedure = unit.procedure
        self.graph = Graph()
        self._program = program
        # The extra last variable is `NOTHING`, which is -1, and it stays empty.
        self.values: list[Values] = [NO_ORIGINS] * (procedure.variable_count + 1)
        for number, formal in enumerate(procedure.formals):
            if not formal.is_out:
                self.values[number] = frozenset([Origin(number)])
        self._targets: dict[str | int, dict[str, bool]] = {}
        self._note_targets(unit)
        self._size, before = 0, -1
        while before < self._size + self.graph.size:
            before = self._size + self.graph.size
            for at, instruction in enumerate(procedure.instructions):
                self._run(at, instruction)

    def _note_targets(self, unit: Unit) -> None:
        """An edge names only the first instruction that makes it, so like calls share theirs."""
        instructions = self.procedure.instructions
        named = {step.callee for step in instructions if type(step) is ir.Call}
        for edge, at in unit.facts.calls.items():
            key, step = edge.callee, instructions[at] if at >= 0 else None
            is_lambda = self._program.procedure(key).role is Role.LAMBDA
            for name in {key, base_key(key)} & named:
                self._targets.setdefault(name, {})[key] = True
            if type(step) is not ir.Call:
                self._targets.setdefault(at, {})[key] = type(step) is ir.Invoke
            elif is_lambda:
                self._targets.setdefault(at, {})[key] = False
            else:
                is_direct = step.dispatch is not ir.Dispatch.DIRECT
                self._targets.setdefault(step.callee, {}).setdefault(key, is_direct)

    def calls(self, at: int, call: ir.Call | ir.Invoke) -> Iterator[tuple[str, list[Values]]]:
        """Each procedure that an instruction runs, with its arguments."""
        arguments = [self.values[variable] for variable in call.arguments]
        targets = self._targets.get(at, {})
        if isinstance(call, ir.Invoke):
            arguments.insert(0, self.values[call.delegate])
            targets = targets | {made.procedure: True for made in closures_in(arguments[0])}
        else:
            targets = targets | self._targets.get(call.callee, {})
        for key, is_direct in targets.items():
            yield key, arguments if is_direct else self._called_back(key, arguments)

    def _called_back(self, key: str, arguments: list[Values]) -> list[Values]:
        """A callback may be given anything that its caller was."""
        given = frozenset[Origin | Made]().union(*arguments)
        own = frozenset(made for made in closures_in(given) if made.procedure == key)
        data = given.difference(closures_in(given))
        data |= self.graph.inside(data)
        return [own or data, *[data] * _MOST_ARGUMENTS]

    def receiver_of(self, opaque: ir.Opaque) -> Values:
        """A bare name may be an inherited member or a static one: either way it is old state."""
        is_bare = opaque.receiver == ir.NOTHING and Member.of(opaque).form is not Form.CONSTRUCTION
        return _ANY_STATIC if is_bare else self.values[opaque.receiver]

    def operands_of(self, opaque: ir.Opaque) -> Values:
        if self.procedure.role is Role.STUB:  # It does not know how many its member takes.
            return frozenset(map(Origin, range(1, _MOST_ARGUMENTS)))
        return frozenset[Origin | Made]().union(*map(self.values.__getitem__, opaque.operands))

    def _define(self, variable: ir.Variable, values: Values) -> None:
        if variable != ir.NOTHING and not values <= (known := self.values[variable]):
            self.values[variable] = known | values
            self._size += 1

    def _run(self, at: int, step: ir.Instruction) -> None:
        values, graph = self.values, self.graph
        match step:
            case ir.Copy():
                for source in step.sources:
                    self._define(step.target, values[source])
            case ir.Load():
                self._define(step.target, graph.load(values[step.base], step.field))
                self._note_delegate(step.target, step.field)
            case ir.Opaque():
                self._define(step.target, self._unseen_result(step))
            case ir.Call() | ir.Invoke():
                self._call(at, step)
            case ir.Store():
                graph.store(values[step.base], step.field, values[step.source])
            case ir.New():
                self._define(step.target, frozenset([Made(step.target)]))
            case ir.Closure():
                self._define(step.target, frozenset([Made(step.target, step.procedure)]))
            case ir.Address():
                self._define(step.target, values[step.base])
            case ir.Static():
                self._define(step.target, _ANY_STATIC)
                self._note_delegate(step.target, step.field)
            case ir.Foreign():
                self._define(step.target, _FROM_UNSEEN)

    def _note_delegate(self, variable: ir.Variable, field: str) -> None:
        if field in self._program.delegate_fields:
            self._define(variable, frozenset([Origin(DELEGATE, field)]))

    def _call(self, at: int, call: ir.Call | ir.Invoke) -> None:
        graph = self.graph
        for key, arguments in self.calls(at, call):
            callee = self._program.dependence(key)
            if call.target != ir.NOTHING:
                self._define(call.target, graph.translated(callee.returns, arguments))
            for other in arguments[1:] if callee.links else ():
                graph.store(arguments[0], ir.ANY_FIELD, graph.at_most(other, Nearness.MAY_BE))

    def _unseen_result(self, opaque: ir.Opaque) -> Values:
        graph, form = self.graph, Member.of(opaque).form
        receiver, operands = self.values[opaque.receiver], self.operands_of(opaque)
        if form is Form.CONSTRUCTION:
            return _state(graph.at_most(operands, Nearness.HOLDS))
        if opaque.receiver == ir.NOTHING and (form is Form.READ or not nearest(_state(operands))):
            return _FROM_UNSEEN
        if form is Form.READ:
            return _GIVEN_BACK | _unseen(graph.at_most(graph.inside(receiver), Nearness.PART))
        # A fluent call returns its receiver, and holds on to its arguments.
        passed = Nearness.RESULT if opaque.receiver == ir.NOTHING else Nearness.HOLDS
        kept = graph.at_most(receiver, Nearness.RESULT) | graph.at_most(operands, passed)
        return _GIVEN_BACK | _unseen(kept)


def _state(values: Values) -> Origins:
    return frozenset([v for v in values if isinstance(v, Origin) and v.root != DELEGATE])


def _unseen(values: Values) -> Origins:
    return frozenset([origin._replace(route=Route.UNSEEN) for origin in _state(values)])


def closures_in(values: Values) -> list[Made]:
    return sorted(value for value in values if isinstance(value, Made) and value.procedure)


class _Collector:
    """Reads a procedure's dependence off its settled flow."""

    def __init__(self, flow: _Flow, program: Program, found: Dependence) -> None:
        self._flow, self._graph, self._program, self._found = flow, flow.graph, program, found
        self._handed_over: set[Made] = set()
        self._returned_lambdas = {
            value
            for value in frozenset[Origin | Made]().union(*flow.values)
            if isinstance(value, Origin) and value.root == DELEGATE
            if value.field not in program.delegate_fields
        }

    def collect(self) -> None:
        flow, found, values = self._flow, self._found, self._flow.values
        for at, step in enumerate(flow.procedure.instructions):
            match step:
                case ir.Opaque():
                    self._hand(Member.of(step), flow.receiver_of(step), flow.operands_of(step), 0)
                    found.callbacks = found.callbacks.union(
                        *(_state(values[delegate]) for delegate in step.delegates)
                    )
                case ir.Call() | ir.Invoke():
                    for key, arguments in flow.calls(at, step):
                        self._include(key, arguments)
                    if isinstance(step, ir.Call) and step.cache and step.arguments:
                        found.fills |= self._graph.origins(values[step.arguments[0]])
                case ir.Store() if step.cache:
                    found.fills |= self._graph.origins(values[step.base])
                case ir.Store() if step.write in (ir.Write.MUTATE, ir.Write.DISPOSE):
                    self._write_untraced(values[step.base])
                case ir.Return():
                    found.returns |= self._graph.origins(values[step.source])
                case ir.Assume(assumption=Assumption.CLOSED_WORLD):
                    found.dispatches = True

    def _write(self, targets: Values) -> None:
        """What unseen code gave may be the old object itself, however it was come by."""
        self._found.writes |= {
            origin._replace(nearness=max(origin.nearness, Nearness.MAY_BE))
            if origin.route is Route.UNSEEN
            else origin
            for origin in _state(targets)
        }

    def _write_untraced(self, targets: Values) -> None:
        """Notes a write that the solver has, for those of its targets that the solver has not."""
        self._write(frozenset([one for one in _state(targets) if one.route is Route.UNSEEN]))

    def _include(self, key: str, arguments: list[Values]) -> None:
        graph, found, callee = self._graph, self._found, self._program.dependence(key)
        self._write_untraced(graph.translated(callee.traced_writes, arguments))
        self._write(graph.translated(callee.writes, arguments))
        found.callbacks |= _state(graph.translated(callee.callbacks, arguments))
        found.fills |= graph.origins(graph.translated(callee.fills, arguments))
        found.delegated |= callee.delegated
        found.dispatches |= callee.dispatches
        found.is_crowded |= callee.is_crowded
        is_member = self._program.procedure(key).role not in (Role.LIBRARY, Role.STUB, Role.LAMBDA)
        for member, (receiver, given, depth) in tuple(callee.members.items()):
            self._hand(
                member,
                graph.translated(receiver, arguments),
                graph.translated(given, arguments),
                depth + is_member,
            )

    def _hand(self, member: Member, receiver: Values, arguments: Values, depth: int) -> None:
        graph, found = self._graph, self._found
        known = found.members.get(member)
        if known is None and depth and len(found.members) >= MOST_MEMBERS:
            found.is_crowded = True
            return
        known = known or Handed(NO_ORIGINS, NO_ORIGINS, depth)
        found.members[member] = Handed(
            known.receiver | graph.origins(receiver),
            known.arguments | graph.origins(arguments),
            min(known.depth, depth),
        )
        given = receiver | arguments
        made = frozenset([value for value in given if isinstance(value, Made)])
        for closure in closures_in(made | graph.inside(made)) if made else ():
            if closure not in self._handed_over:
                self._handed_over.add(closure)
                self._run_delegate(closure, given)
        for returned in self._returned_lambdas & given:
            # Its captures are known only as part of what is handed over with it.
            written = self._program.dependence(returned.field).traced_writes
            self._write(graph.translated(written, [_state(given)]))

    def _run_delegate(self, closure: Made, given: Values) -> None:
        """Unseen code may run a delegate on anything that it was given, or that it has."""
        data = self._graph.at_most(given.difference(closures_in(given)), Nearness.RESULT)
        arguments = [frozenset([closure]), *[_unseen(data) or _FROM_UNSEEN] * _MOST_ARGUMENTS]
        self._include(closure.procedure, arguments)
        self._found.delegated |= self._program.effects(closure.procedure)
        written = self._program.dependence(closure.procedure).traced_writes
        self._write(self._graph.translated(written, arguments))
