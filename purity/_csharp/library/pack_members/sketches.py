"""Models a member without a signature, from its clauses and the shape of one call.

The procedure's key holds both, so any process can make the procedure again from the key.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Protocol, Variable
from purity._analysis.ir.program import SKETCH, Formal, Procedure, Role, name_of
from purity._base.vocabulary import Assumption, Cause, Effect
from purity._csharp.library.entries import Entry, parse_clauses
from purity._csharp.symbols.advice import Advice

_MOST_ARGUMENTS: Final = 16
"""As many as a `Func` takes."""
_VOUCHED: Final = "vouched"


class Operand(StrEnum):
    RECEIVER = "this"
    VALUE = "value"
    DELEGATE = "delegate"
    SEQUENCE = "sequence"


def sketch_key(advice: Advice, operands: Sequence[Operand]) -> str:
    trust = _VOUCHED if advice.is_vouched else ""
    clauses = ", ".join(advice.clauses) or "pure"
    return f"{SKETCH}{advice.pack};{trust};{clauses}|M:{advice.member}({','.join(operands)})"


def sketch(key: str) -> Procedure:
    pack, trust, clauses = key.rpartition("|")[0].removeprefix(SKETCH).rsplit(";", 2)
    operands = [Operand(word) for word in key.rpartition("(")[2][:-1].split(",") if word]
    formals = tuple(
        Formal(
            str(position),
            is_receiver=operand is Operand.RECEIVER,
            is_delegate=operand is Operand.DELEGATE,
        )
        for position, operand in enumerate(operands)
    )
    builder = Builder(len(formals))
    model = _Sketch(builder, name_of(key), parse_clauses(clauses, pack), operands)
    model.emit_effects()
    if trust:
        model.emit_defaults()
    result = model.result(is_vouched=bool(trust))
    model.attach(result)
    builder.give_back(result)
    return builder.finish(Procedure(key, Role.LIBRARY, formals, 0, (), key, pack=pack))


class _Sketch:
    def __init__(
        self, builder: Builder, name: str, entry: Entry, operands: Sequence[Operand]
    ) -> None:
        self._builder, self._name, self._entry, self._operands = builder, name, entry, operands
        self._receiver = 0 if Operand.RECEIVER in operands else NOTHING
        self._arguments = range(self._receiver + 1, len(operands))
        self._member = name.rpartition(".")[2]

    def _named(self, names: Sequence[str]) -> list[Variable]:
        found = [self._receiver] if "this" in names and self._receiver != NOTHING else []
        return found + [
            variable
            for position, variable in enumerate(self._arguments)
            if "arguments" in names or f"${position}" in names
        ]

    def emit_effects(self) -> None:
        builder, entry = self._builder, self._entry
        builder.emit(ir.Assume(Assumption.PACK))
        for effect in entry.performed:
            builder.perform(effect)
        for variable in self._named((*entry.writes, *entry.adopts)):
            builder.store(variable)
        if "this" in entry.writes and self._receiver == NOTHING and self._member[:4] == "set_":
            builder.perform(Effect.WRITES_STATIC)
        for variable in self._named(entry.disposes):
            builder.store(variable, write=ir.Write.DISPOSE)
        kept = self._named(entry.keeps)
        is_setter = self._member.startswith("set_")
        for variable, operand in enumerate(self._operands):
            is_run = operand is Operand.DELEGATE and not (is_setter or variable in kept)
            if is_run or variable in self._named(entry.runs):
                given = builder.foreign(Cause.UNRESOLVED, f"what {self._name} passes")
                builder.invoke(NOTHING, variable, *[given] * _MOST_ARGUMENTS)

    def emit_defaults(self) -> None:
        """What a vouched member does without the clauses saying so, as one with a signature."""
        builder, entry = self._builder, self._entry
        if entry.cultural:
            builder.perform(Effect.READS_CULTURE)
        for variable in self._arguments:
            is_kept = variable in self._named(entry.keeps)
            if self._operands[variable] is Operand.SEQUENCE and not is_kept:
                builder.call_by_type(Protocol.ENUMERATE.value, variable)
        protocols = (
            (Protocol.FORMAT, entry.formats),
            (Protocol.EQUATE, entry.equates),
            (Protocol.HASH, entry.hashes),
            (Protocol.COMPARE, entry.compares),
        )
        for protocol, names in protocols:
            for variable in self._named(names):
                builder.call_by_type(protocol.value, variable, variable)
        holders = self._named(("this",) if self._member == "#ctor" else entry.writes)
        for holder in holders:
            others = (variable for variable in self._arguments if variable != holder)
            builder.link(holder, ir.CONTENT, builder.union(*others))

    def attach(self, result: Variable) -> None:
        """Ties the result, or a receiver that is set up, to the operands that it goes on using."""
        entry, is_set_up = self._entry, self._member.startswith(("#ctor", "set_"))
        holder = self._builder.union(result, self._receiver if is_set_up else NOTHING)
        ties = ((entry.holds, ir.CONTENT), (entry.wraps, links.WRAPPED), (entry.owns, links.OWNED))
        for names, field in ties:
            for variable in self._named(names):
                self._builder.link(holder, field, variable)

    def result(self, *, is_vouched: bool) -> Variable:
        builder, returns, receiver = self._builder, self._entry.returns, self._receiver
        is_getter, is_fresh = self._member.startswith("get_"), "fresh" in returns
        if named := self._named(returns):
            is_part = is_getter and receiver in named
            return builder.union(
                *named, builder.load(receiver, ir.REACHABLE) if is_part else NOTHING
            )
        if "static" in returns or (is_getter and receiver == NOTHING and not is_fresh):
            is_shared = is_vouched or "static" in returns
            return builder.static(f"|M:{self._name}") if is_shared else NOTHING
        if not is_vouched:
            return receiver if is_getter and not is_fresh else NOTHING
        # Nothing says where the arguments go, so the result may hold any of them.
        made, parts = builder.new(), builder.union(receiver, builder.load(receiver, ir.REACHABLE))
        builder.link(made, ir.CONTENT, builder.union(made, parts, *self._arguments))
        if is_fresh or self._member == "#ctor":
            return made
        return builder.union(made, parts, *self._arguments)
