"""Evaluates one procedure: runs its instructions until its heap stops growing."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.solver.application import Application, Site
from purity._analysis.solver.budget import BULK
from purity._analysis.solver.dispatch import call_by_type, call_virtual
from purity._analysis.solver.facts import Action, Facts, Sighting
from purity._analysis.solver.frame import Frame
from purity._analysis.solver.heap import BASE
from purity._analysis.solver.invocation import invoke
from purity._analysis.solver.nodes import EMPTY, HERE, Kind, Nodes, Outside, Shape
from purity._analysis.solver.reactions import react
from purity._analysis.solver.replay import Replay
from purity._analysis.solver.summary import ByType, Invocation, Pending, Question, Summary, Virtual
from purity._base.vocabulary import Blocker

_DIRECT, _VIRTUAL, _LINK = ir.Dispatch.DIRECT, ir.Dispatch.VIRTUAL, ir.Write.NONE


def _answer(
    calls: Application, question: Question, pending: Pending, replay: Replay, site: Site
) -> None:
    """Resolves a call that a callee left pending, or passes it on."""
    arguments = [*map(replay.nodes, pending.arguments)]
    match question:
        case ByType():
            call_by_type(calls, question.callee, ir.NO_GENERICS, arguments, site)
        case Invocation():
            result = invoke(calls, replay[question.delegate], arguments, site)
            replay.add_results(question.results, result)
        case Virtual():
            call = calls.frame.restated(question, replay.generics)
            replay.add_results(question.results, call_virtual(calls, call, arguments, site))


class Evaluation:
    def __init__(self, frame: Frame) -> None:
        self.frame: Final = frame
        self._calls = Application(frame, _answer, react)
        self._heap = frame.heap
        self._agenda = frame.agenda
        procedure = frame.procedure
        self._values = frame.universe.parameters(len(procedure.formals))
        # The extra last variable is `NOTHING`, which is -1, and it stays empty.
        self._values += [EMPTY] * (procedure.variable_count + 1 - len(self._values))
        self._read_variables: set[ir.Variable] = set()
        self._readers: dict[ir.Variable, list[int]] | None = None
        """Only made if a variable grows once it has been read, which few do."""
        self._has_begun = False

    def run(self, changed_calls: Collection[int]) -> None:
        """Runs all the instructions or, if it has done so, those whose callees have changed."""
        frame, agenda = self.frame, self._agenda
        instructions, defers = frame.procedure.instructions, frame.procedure.defers
        if self._has_begun:
            self._calls.effort = 0
            agenda.repeat(changed_calls)
        else:
            self._has_begun = True
            for agenda.running, instruction in enumerate(instructions):
                if defers and frame.is_never_pure:
                    return
                _RULES[type(instruction)](self, instruction)
        for number in agenda.later_passes():
            if defers and frame.is_never_pure:
                return
            _RULES[type(instructions[number])](self, instructions[number])

    @property
    def lacks_receivers(self) -> bool:
        calls = self._calls
        is_stub = self.frame.procedure.role is Role.STUB
        return bool(calls.without_receivers) and not (is_stub or calls.distrusts_emptiness)

    def distrust_emptiness(self) -> None:
        """An untracked value can leave a call with no receiver. Skipping it would be unsound."""
        if self._calls.without_receivers and self.lacks_receivers:
            self._calls.distrusts_emptiness = True
            self.run(self._calls.without_receivers)

    def finish(self) -> None:
        """Completes the frame's facts, and its summary at full precision."""
        frame = self.frame
        if frame.procedure.defers and frame.is_never_pure:
            # Deferring has gained nothing, and callers will use the procedure itself.
            frame.summary, frame.facts = Summary(is_never_pure=True), Facts()
        else:
            self._calls.settle_rivals()
            frame.finish()

    def _read(self, variable: ir.Variable) -> Nodes:
        self._read_variables.add(variable)
        return self._values[variable]

    def _read_all(self, variables: tuple[ir.Variable, ...]) -> list[Nodes]:
        self._read_variables.update(variables)
        return [*map(self._values.__getitem__, variables)]

    def _define(self, variable: ir.Variable, nodes: Nodes) -> None:
        if not nodes or variable < 0:
            return
        known = self._values[variable]
        if known or len(nodes) > 1:
            if nodes.keys() <= known.keys():
                return
            if self._heap.is_rough:
                nodes = self._heap.roughened(nodes, len(known | nodes))
                if nodes.keys() <= known.keys():
                    return
            self.frame.budget.spend(len(known) // BULK + len(nodes))  # Each takes up memory.
        self._values[variable] = known | nodes if known else nodes
        if variable in self._read_variables:
            self._read_variables.remove(variable)
            self._agenda.repeat(self._readers_of(variable))

    def _readers_of(self, variable: ir.Variable) -> list[int]:
        if self._readers is None:
            self._readers = {}
            for number, instruction in enumerate(self.frame.procedure.instructions):
                for read in ir.inputs_of(instruction):
                    self._readers.setdefault(read, []).append(number)
        return self._readers[variable]

    def _allocate(self, variable: ir.Variable, shape: Shape) -> Nodes:
        made = self.frame.make(HERE, shape)
        self._define(variable, made)
        return made

    def copy(self, copy: ir.Copy) -> None:
        joined, *others = self._read_all(copy.sources) or (EMPTY,)
        if others:
            joined = {**joined}
            for nodes in others:
                joined |= nodes
            self.frame.budget.spend(sum(map(len, others)) // BULK)
        self._define(copy.target, joined)

    def new(self, new: ir.New) -> None:
        self._allocate(new.target, Shape(Kind.OBJECT, new.type))

    def closure(self, closure: ir.Closure) -> None:
        self._allocate(closure.target, Shape(Kind.CLOSURE, closure.procedure))

    def address(self, address: ir.Address) -> None:
        made = self._allocate(address.target, Shape(Kind.ADDRESS, address.field, address.mode))
        self._heap.link(made, BASE, bases := self._read(address.base))
        self._note_read(bases, address.field)

    def type_token(self, type_token: ir.TypeToken) -> None:
        self._define(type_token.target, {self.frame.universe.token(type_token.type): None})

    def static(self, static: ir.Static) -> None:
        self._define(static.target, self.frame.universe.static(static.field).alone)
        if static.is_read:
            self.frame.facts.statics_read.setdefault(static.field, self._agenda.running)

    def foreign(self, foreign: ir.Foreign) -> None:
        node = self.frame.universe.foreign(Blocker(foreign.cause, foreign.subject))
        self._define(foreign.target, {node: None})

    def load(self, load: ir.Load) -> None:
        frame, bases = self.frame, self._read(load.base)
        if load.target >= 0:
            found = self._heap.load(bases, load.field) if bases else EMPTY
            if not found and self._heap.is_rough and load.field in frame.linker.delegate_fields:
                # The link may have been forgotten, but all that the field can hold is known.
                found = frame.universe.child(frame.universe.forgotten, load.field).alone
            self._define(load.target, found)
        self._note_read(bases, load.field)

    def _note_read(self, bases: Nodes, field: str) -> None:
        if Outside in map(type, bases):
            self.frame.facts.fields_read[field] = None

    def store(self, store: ir.Store) -> None:
        frame, bases, values = self.frame, self._read(store.base), self._read(store.source)
        self._heap.link(bases, store.field, values)
        if Outside in map(type, values):
            frame.facts.fields_shared[store.field] = None
        if store.write is _LINK or not (written := frame.old_objects(bases)):
            return
        change = frame.change_for(store.write, store.cache)
        action = Action.DISPOSES if store.write is ir.Write.DISPOSE else Action.WRITES
        certainty = frame.certainty_of_writing(bases)
        for node, addressed in written:
            field = addressed or store.field
            trace = frame.trace(action, store.subject or field, certainty)
            frame.write(node, field, change, trace)

    def call(self, call: ir.Call) -> None:
        frame, calls = self.frame, self._calls
        arguments = self._read_all(call.arguments)
        site = Site(call.muted, call.on_this, call.cache, call.rival)
        if call.dispatch is _DIRECT:
            callee = frame.linker.procedure(call.callee)
            self._define(call.target, calls.call(callee, call.generics, arguments, site))
        elif call.dispatch is _VIRTUAL:
            virtual = Virtual(
                call.callee, call.receiver_type, call.generics, call.qualifier, call.is_static
            )
            self._define(call.target, call_virtual(calls, virtual, arguments, site))
        else:
            call_by_type(calls, call.callee, call.generics, arguments, site)

    def invoke(self, call: ir.Invoke) -> None:
        arguments = self._read_all(call.arguments)
        site = Site(call.muted)
        self._define(call.target, invoke(self._calls, self._read(call.delegate), arguments, site))

    def return_(self, return_: ir.Return) -> None:
        self.frame.summary.returns.update(nodes := self._read(return_.source))
        self.frame.budget.spend(len(nodes) // BULK)

    def perform(self, perform: ir.Perform) -> None:
        trace = self.frame.trace(Action.PERFORMS, perform.kind or perform.effect)
        self.frame.perform(perform.kind or perform.effect, trace)

    def assume(self, assume: ir.Assume) -> None:
        self.frame.facts.assumptions[assume.assumption] = None

    def opaque(self, opaque: ir.Opaque) -> None:
        frame, blocker = self.frame, Blocker(opaque.cause, opaque.subject)
        trace = frame.trace(Action.IS_BLOCKED)
        frame.facts.blockers.setdefault(blocker, Sighting(trace, opaque.use))
        for operand in (opaque.receiver, *opaque.operands):
            frame.expose(self._read(operand), blocker)
        self._define(opaque.target, {frame.universe.foreign(blocker): None})


_RULES: Final[Mapping[type[ir.Instruction], Callable[[Evaluation, Any], None]]] = {
    ir.Address: Evaluation.address,
    ir.Assume: Evaluation.assume,
    ir.Call: Evaluation.call,
    ir.Closure: Evaluation.closure,
    ir.Copy: Evaluation.copy,
    ir.Foreign: Evaluation.foreign,
    ir.Invoke: Evaluation.invoke,
    ir.Load: Evaluation.load,
    ir.New: Evaluation.new,
    ir.Opaque: Evaluation.opaque,
    ir.Perform: Evaluation.perform,
    ir.Return: Evaluation.return_,
    ir.Static: Evaluation.static,
    ir.Store: Evaluation.store,
    ir.TypeToken: Evaluation.type_token,
}
