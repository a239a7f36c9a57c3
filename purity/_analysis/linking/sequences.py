"""Finds the lazy sequences that scanned code stores in fields.

A lazy sequence is charged where it is created, yet it runs again whenever a member enumerates the
field. So the search goes backwards from each store, to the iterators, the lambdas and the library's
members that the sequence is made of, and each gets a stub that runs it once more.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Final, NamedTuple

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.program import (
    FIELDWISE,
    Formal,
    Procedure,
    Role,
    TypeOutline,
    is_key,
    name_of,
    owner_of,
)
from purity._analysis.ir.queries import DATABASE
from purity._analysis.linking.contents import Content
from purity._analysis.linking.hierarchy import Request
from purity._analysis.linking.program import Program
from purity._analysis.linking.stubs import KEPT_PARTS, named
from purity._analysis.linking.uses import Value
from purity._base.graphs import reachable
from purity._base.vocabulary import Cause

_INITIALISERS: Final = (Role.CONSTRUCTOR, Role.TYPE_INITIALIZER)
_HIDING: Final = ("Enumerable", "Enumerable`1", "ParallelQuery`1", "|System.Object")
"""The endings of the types behind which a lazy sequence may lie."""


class _Part(IntEnum):
    SEQUENCE = auto()
    DELEGATE = auto()
    """One that a sequence invokes."""
    CONTAINER = auto()
    """A collection of sequences."""


class _Lead(NamedTuple):
    value: Value | str
    """A variable, or the key of a field."""
    part: _Part


class _Parameter(NamedTuple):
    position: int
    part: _Part


class StoredSequences:
    def __init__(self, program: Program) -> None:
        self.shown: dict[str, list[Content]] = {}
        """By the key of a field."""
        self.stubs: dict[str, Procedure] = {}
        self.outlines: dict[str, TypeOutline] = {}
        """For each stub, a type that runs it when it is enumerated."""
        for key, field in program.fields.items():
            for part, types in (
                (_Part.SEQUENCE, field.types[:1]),
                (_Part.CONTAINER, field.types[1:]),
            ):
                if any(type_.endswith(_HIDING) for type_ in types):
                    search = _Search(program, key, part)
                    tokens = [*search.classes, *map(self._type_for, search.stubs.values())]
                    for name in tokens:
                        content = Content(ir.TypeRef(name), part is _Part.CONTAINER)
                        self.shown.setdefault(key, []).append(content)

    def _type_for(self, stub: Procedure) -> str:
        self.stubs[stub.key] = stub
        implementations: dict[str, tuple[str, ...]] = {ir.Protocol.ENUMERATE.value: (stub.key,)}
        self.outlines[stub.key] = TypeOutline(
            stub.key, (), implementations, is_source=True, is_sealed=True, is_abstract=False
        )
        return stub.key


class _Search:
    """What the sequences in one field are made of."""

    def __init__(self, program: Program, field: str, part: _Part) -> None:
        self._program, self._uses, self._field = program, program.uses, field
        self.stubs: dict[str, Procedure] = {}
        self.classes: dict[str, None] = {}
        """The scanned collections that they enumerate, and the origin of a database's query."""
        self._entered: dict[str, list[tuple[Procedure, ir.Call]]] = {}
        """The calls whose results were followed, by callee."""
        self._parameters: dict[str, list[_Parameter]] = {}
        """The parameters that were reached, by procedure."""
        reachable([_Lead(field, part)], self._follow)

    def _in_field(self, field: str, part: _Part) -> Iterator[_Lead]:
        uses, owner = self._uses, self._program.hierarchy.scanned(owner_of(field))
        reads = uses.reads(field) if part is _Part.CONTAINER else ()
        for value in (*uses.stores(field), *reads):
            if (owner and owner.is_test) or not self._uses.heading(value.procedure).is_test:
                yield _Lead(value, part)

    def _follow(self, lead: _Lead) -> Iterator[_Lead]:
        if isinstance(lead.value, str):
            yield from self._in_field(lead.value, lead.part)
            return
        procedure, variable = self._uses.heading(lead.value.procedure), lead.value.variable
        if 0 <= variable < len(procedure.formals):
            yield from self._passed(procedure, _Parameter(variable, lead.part))
        for step in self._uses.mentioning(procedure, variable):
            if getattr(step, "target", None) == variable:
                yield from self._made_by(procedure, step, lead.part)
            elif lead.part is _Part.CONTAINER:
                for deposit in _deposits(step, variable):
                    yield _Lead(Value(procedure.key, deposit), _Part.SEQUENCE)

    def _passed(self, procedure: Procedure, parameter: _Parameter) -> Iterator[_Lead]:
        """Other callers than initialisers answer for the sequences that they create."""
        self._parameters.setdefault(procedure.key, []).append(parameter)
        calls = self._entered.get(procedure.key)
        if calls is None:
            calls = self._uses.calls(procedure.key)
            if parameter.part is not _Part.DELEGATE:
                calls = [(caller, call) for caller, call in calls if caller.role in _INITIALISERS]
            elif procedure.is_exposed:
                self._give_up()
        for caller, call in calls:
            if procedure.is_test or not caller.is_test:
                yield from _argument(caller, call, parameter)

    def _made_by(self, procedure: Procedure, step: ir.Instruction, part: _Part) -> Iterator[_Lead]:
        fields = self._program.fields
        match step:
            case ir.Copy():
                yield from (_Lead(Value(procedure.key, source), part) for source in step.sources)
            case ir.Load() | ir.Static() if step.field in fields:
                if part is _Part.DELEGATE and fields[step.field].is_open:
                    self._give_up()
                yield _Lead(step.field, part)
            case ir.Closure() if part is _Part.DELEGATE:
                self._run_again(self._program.procedure(step.procedure))
            case ir.TypeToken():
                outline = self._program.hierarchy.scanned(step.type.name)
                is_collection = outline and outline.implementations.get(ir.Protocol.ENUMERATE.value)
                if part is _Part.SEQUENCE and (is_collection or step.type == DATABASE):
                    self.classes[step.type.name] = None
            case _ if part is _Part.DELEGATE:
                self._give_up()
            case ir.Load() if step.field == ir.CONTENT:
                yield _Lead(Value(procedure.key, step.base), _Part.CONTAINER)
            case ir.Call() if is_key(step.callee):
                for callee in self._callees(procedure, step):
                    yield from self._returned(procedure, step, callee, part)
            case ir.Invoke():
                for made in self._uses.definitions(Value(procedure.key, step.delegate)):
                    if type(made) is ir.Closure:
                        arguments = (step.delegate, *step.arguments)
                        call = ir.Call(step.target, made.procedure, arguments, step.span)
                        callee = self._program.procedure(made.procedure)
                        yield from self._returned(procedure, call, callee, part)

    def _callees(self, caller: Procedure, call: ir.Call) -> list[Procedure]:
        keys = [call.callee]
        if call.dispatch is ir.Dispatch.VIRTUAL:
            request = Request(call.callee, call.receiver_type, False, caller.is_test)
            keys = [target.key for target in self._program.hierarchy.resolve(request).targets]
        return [self._program.heading(key) for key in keys if FIELDWISE not in key]

    def _returned(
        self, caller: Procedure, call: ir.Call, callee: Procedure, part: _Part
    ) -> Iterator[_Lead]:
        is_scanned = self._uses.has(callee.key)
        if callee.is_lazy and part is _Part.SEQUENCE:
            if is_scanned or any(type(step) is ir.Perform for step in callee.instructions):
                self._run_again(callee)
            for formal, argument in zip(callee.formals, call.arguments, strict=False):
                parts = (_Part.DELEGATE,) if formal.is_delegate else (part, _Part.CONTAINER)
                yield from (_Lead(Value(caller.key, argument), given) for given in parts)
        elif is_scanned:
            self._entered.setdefault(callee.key, []).append((caller, call))
            for parameter in self._parameters.get(callee.key, ()):
                yield from _argument(caller, call, parameter)
            code = self._program.procedure(callee.key).instructions
            returns = (step for step in code if type(step) is ir.Return)
            yield from (_Lead(Value(callee.key, step.source), part) for step in returns)
        elif not any(type(step) is ir.New for step in callee.instructions):
            # A library's member that makes nothing returns an element, as an indexer does.
            yield from (
                _Lead(Value(caller.key, given), _Part.CONTAINER) for given in call.arguments[:1]
            )

    def _run_again(self, code: Procedure) -> None:
        """What it captured or was given is now a part of the sequence. Delegates run apart."""
        builder = Builder(1)
        parts = builder.load(0, KEPT_PARTS)
        arguments = (ir.NOTHING if formal.is_delegate else parts for formal in code.formals)
        builder.emit(ir.Call(ir.NOTHING, code.key, tuple(arguments), 0))
        self._add(builder)

    def _give_up(self) -> None:
        builder = Builder(1)
        subject = f"a delegate in the query {name_of(self._field)}"
        builder.emit(ir.Opaque(ir.NOTHING, Cause.OPEN_DELEGATE, subject, 0))
        self._add(builder)

    def _add(self, builder: Builder) -> None:
        stub = named(builder.finish(Procedure("", Role.STUB, (Formal("0"),), 1, (), "")))
        self.stubs[stub.key] = stub


def _argument(caller: Procedure, call: ir.Call, parameter: _Parameter) -> Iterator[_Lead]:
    position = parameter.position
    for argument in call.arguments[position : position + 1]:
        yield _Lead(Value(caller.key, argument), parameter.part)


def _deposits(step: ir.Instruction, container: ir.Variable) -> tuple[ir.Variable, ...]:
    """What an instruction may put into a collection."""
    if type(step) is ir.Store and step.base == container:
        return (step.source,)
    if type(step) is ir.Call and is_key(step.callee) and not step.is_static:
        return step.arguments[1:] if step.arguments[:1] == (container,) else ()
    return ()
