"""Evaluates one procedure: runs its instructions until its heap stops growing."""

from collections import defaultdict
from collections.abc import Callable, Mapping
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


def evaluate(frame: Frame) -> None:
    """Fills in the frame's facts, and its summary at full precision."""
    calls = Application(frame, _answer, react)
    evaluation = _Evaluation(frame, calls)
    evaluation.run()
    if frame.procedure.defers and frame.is_never_pure:
        # Deferring has gained nothing, and callers will use the procedure itself.
        frame.summary, frame.facts = Summary(is_never_pure=True), Facts()
        return
    # An untracked value can leave a call with no receiver. Skipping the call would be unsound.
    if calls.met_no_receiver and not calls.is_provisional and frame.procedure.role is not Role.STUB:
        calls.distrusts_emptiness = True
        evaluation.run()
    calls.settle_rivals()
    frame.finish()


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


class _Evaluation:
    def __init__(self, frame: Frame, calls: Application) -> None:
        self._frame = frame
        self._calls = calls
        self._heap = frame.heap
        self._agenda = frame.agenda
        procedure = frame.procedure
        # The extra last variable is `NOTHING`, which is -1, and it stays empty.
        self._values = [EMPTY] * (procedure.variable_count + 1)
        for index in range(len(procedure.formals)):
            self._values[index] = {frame.universe.parameter(index): None}
        self._readers: defaultdict[ir.Variable, list[int]] = defaultdict(list)

    def run(self) -> None:
        frame = self._frame
        instructions, defers = frame.procedure.instructions, frame.procedure.defers
        for number in frame.agenda:
            instruction = instructions[number]
            _RULES[type(instruction)](self, instruction)
            if defers and frame.is_never_pure:
                return

    def _read(self, variable: ir.Variable) -> Nodes:
        self._readers[variable].append(self._agenda.running)
        return self._values[variable]

    def _define(self, variable: ir.Variable, nodes: Nodes) -> None:
        known = self._values[variable]
        if not nodes or variable == ir.NOTHING or (known and nodes.keys() <= known.keys()):
            return
        self._frame.budget.spend(len(known) // BULK + len(nodes))  # Each takes up memory.
        self._values[variable] = known | nodes if known else nodes
        if variable in self._readers:
            self._agenda.repeat(self._readers.pop(variable))

    def _allocate(self, variable: ir.Variable, shape: Shape) -> Nodes:
        made = self._frame.make(HERE, shape)
        self._define(variable, made)
        return made

    def copy(self, copy: ir.Copy) -> None:
        joined: Nodes = {}
        for source in copy.sources:
            joined.update(nodes := self._read(source))
            self._frame.budget.spend(len(nodes) // BULK)
        self._define(copy.target, joined)

    def new(self, new: ir.New) -> None:
        self._allocate(new.target, Shape(Kind.OBJECT, new.type))

    def closure(self, closure: ir.Closure) -> None:
        self._allocate(closure.target, Shape(Kind.CLOSURE, closure.procedure))

    def address(self, address: ir.Address) -> None:
        made = self._allocate(address.target, Shape(Kind.ADDRESS, address.field, address.mode))
        self._heap.link(made, BASE, self._read(address.base))
        self._note_read(address.base, address.field)

    def type_token(self, type_token: ir.TypeToken) -> None:
        self._define(type_token.target, {self._frame.universe.token(type_token.type): None})

    def static(self, static: ir.Static) -> None:
        self._define(static.target, {self._frame.universe.static(static.field): None})
        if static.is_read:
            self._frame.facts.statics_read.setdefault(static.field, self._agenda.running)

    def foreign(self, foreign: ir.Foreign) -> None:
        node = self._frame.universe.foreign(Blocker(foreign.cause, foreign.subject))
        self._define(foreign.target, {node: None})

    def load(self, load: ir.Load) -> None:
        if load.target != ir.NOTHING:
            self._define(load.target, self._heap.load(self._read(load.base), load.field))
        self._note_read(load.base, load.field)

    def _note_read(self, base: ir.Variable, field: str) -> None:
        if Outside in map(type, self._read(base)):
            self._frame.facts.fields_read[field] = None

    def store(self, store: ir.Store) -> None:
        frame, bases, values = self._frame, self._read(store.base), self._read(store.source)
        self._heap.link(bases, store.field, values)
        if Outside in map(type, values):
            frame.facts.fields_shared[store.field] = None
        if store.write is ir.Write.NONE:
            return
        change = frame.change_for(store.write, store.cache)
        action = Action.DISPOSES if store.write is ir.Write.DISPOSE else Action.WRITES
        written = frame.old_objects(bases)
        certainty = frame.certainty_of_writing(bases if written else EMPTY)
        for node, addressed in written:
            field = addressed or store.field
            trace = frame.trace(action, store.subject or field, certainty)
            frame.write(node, field, change, trace)

    def call(self, call: ir.Call) -> None:
        frame, calls = self._frame, self._calls
        arguments = [*map(self._read, call.arguments)]
        site = Site(call.muted, call.on_this, call.cache, call.rival)
        if call.dispatch is ir.Dispatch.DIRECT:
            callee = frame.linker.procedure(call.callee)
            self._define(call.target, calls.call(callee, call.generics, arguments, site))
        elif call.dispatch is ir.Dispatch.VIRTUAL:
            virtual = Virtual(
                call.callee, call.receiver_type, call.generics, call.qualifier, call.is_static
            )
            self._define(call.target, call_virtual(calls, virtual, arguments, site))
        else:
            call_by_type(calls, call.callee, call.generics, arguments, site)

    def invoke(self, call: ir.Invoke) -> None:
        arguments = [*map(self._read, call.arguments)]
        site = Site(call.muted)
        self._define(call.target, invoke(self._calls, self._read(call.delegate), arguments, site))

    def return_(self, return_: ir.Return) -> None:
        self._frame.summary.returns.update(nodes := self._read(return_.source))
        self._frame.budget.spend(len(nodes) // BULK)

    def perform(self, perform: ir.Perform) -> None:
        trace = self._frame.trace(Action.PERFORMS, perform.kind or perform.effect)
        self._frame.perform(perform.kind or perform.effect, trace)

    def assume(self, assume: ir.Assume) -> None:
        self._frame.facts.assumptions[assume.assumption] = None

    def opaque(self, opaque: ir.Opaque) -> None:
        frame, blocker = self._frame, Blocker(opaque.cause, opaque.subject)
        trace = frame.trace(Action.IS_BLOCKED)
        frame.facts.blockers.setdefault(blocker, Sighting(trace, opaque.use))
        for operand in (opaque.receiver, *opaque.operands):
            frame.expose(self._read(operand), blocker)
        self._define(opaque.target, {frame.universe.foreign(blocker): None})


_RULES: Final[Mapping[type[ir.Instruction], Callable[[_Evaluation, Any], None]]] = {
    ir.Address: _Evaluation.address,
    ir.Assume: _Evaluation.assume,
    ir.Call: _Evaluation.call,
    ir.Closure: _Evaluation.closure,
    ir.Copy: _Evaluation.copy,
    ir.Foreign: _Evaluation.foreign,
    ir.Invoke: _Evaluation.invoke,
    ir.Load: _Evaluation.load,
    ir.New: _Evaluation.new,
    ir.Opaque: _Evaluation.opaque,
    ir.Perform: _Evaluation.perform,
    ir.Return: _Evaluation.return_,
    ir.Static: _Evaluation.static,
    ir.Store: _Evaluation.store,
    ir.TypeToken: _Evaluation.type_token,
}
