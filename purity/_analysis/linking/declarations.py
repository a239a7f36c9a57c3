"""Puts a project's declarations in place of what the analysis would have found."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._analysis.ir.program import Procedure, id_of, name_of
from purity._analysis.ir.unseen import emit_results, unseen_call
from purity._base.vocabulary import Assumption, Cause, Declaration, Effect, EffectOrKind

_MOST_ARGUMENTS: Final = 16
"""The most arguments that a delegate is called with: as many as a `Func` takes."""


class Declarations:
    """Looks members up among a project's declarations, of which the last that matches wins."""

    def __init__(
        self,
        declarations: Sequence[Declaration],
        own: Callable[[Procedure], tuple[Declaration, ...]] | None = None,
    ) -> None:
        """`own` gives those of the place where a procedure is written, if places differ."""
        self._declarations, self._own = tuple(declarations), own
        self._combined: dict[tuple[Declaration, ...], Declarations] = {}
        self._compiled = [
            (re.compile(".*".join(map(re.escape, line.pattern.split("*")))), line)
            for line in reversed(declarations)
        ]

    def __bool__(self) -> bool:
        return bool(self._compiled)

    def for_code(self, procedure: Procedure) -> "Declarations":
        """What a project declares holds for its own code, whichever project calls that."""
        if not (own := self._own(procedure) if self._own else ()):
            return self
        if own not in self._combined:
            self._combined[own] = Declarations((*self._declarations, *own))
        return self._combined[own]

    def of_member(self, key: str) -> frozenset[EffectOrKind] | None:
        return self.of_name(name_of(key), id_of(key)) if self._compiled else None

    def of_unseen(self, call: ir.Opaque) -> list[frozenset[EffectOrKind] | None]:
        """The effects under each full name that it may have, unless its written name has some."""
        effects = self.of_name(call.subject)
        if effects is not None or not call.homes:
            return [effects]
        return [self.of_name(f"{home}.{call.subject}") for home in call.homes]

    def of_name(self, *names: str) -> frozenset[EffectOrKind] | None:
        matching = self._matching(*names)
        return matching[0].effects if matching else None

    def used_by(self, procedure: Procedure) -> Iterator[Declaration]:
        """Those that match a procedure, before it is linked, or its unseen operations."""
        key = procedure.key
        if own := self._matching(name_of(key), id_of(key)) if procedure.member == key else ():
            yield from own
            return
        for step in procedure.instructions:
            if type(step) is ir.Opaque and not step.cause.bars_prediction:
                yield from (written := self._matching(step.subject))
                for home in () if written else step.homes:
                    yield from self._matching(f"{home}.{step.subject}")

    def _matching(self, *names: str) -> list[Declaration]:
        spellings = {*names, *(re.sub(r"`+\d+", "", name) for name in names[:1])}
        return [found for regex, found in self._compiled if any(map(regex.fullmatch, spellings))]


def declared(procedure: Procedure, effects: frozenset[EffectOrKind]) -> Procedure:
    builder = Builder(len(procedure.formals))
    builder.span = procedure.span
    call = unseen_call(procedure, builder.variable(), Cause.UNCATALOGUED)
    _emit_declared(builder, call, effects)
    emit_results(builder, procedure, call.target)
    return builder.finish(procedure)


def with_declared_calls(procedure: Procedure, declarations: Declarations) -> Procedure:
    """The procedure, with each unseen operation that the project has declared spelt out."""
    builder = Builder(procedure.variable_count)
    for step in procedure.instructions:
        if not isinstance(step, ir.Opaque) or step.cause.bars_prediction:
            builder.emit(step)
            continue
        readings = declarations.of_unseen(step)
        if known := [effects for effects in readings if effects is not None]:
            builder.span = step.span
            _emit_declared(builder, step, frozenset[EffectOrKind]().union(*known))
        if None in readings:
            builder.emit(step)
    return builder.finish(procedure)


def _emit_declared(builder: Builder, call: ir.Opaque, effects: frozenset[EffectOrKind]) -> None:
    """A declaration says nothing of data flow, so any operand may go anywhere."""
    builder.emit(ir.Assume(Assumption.DECLARATION))
    given = builder.union(call.receiver, *call.operands)
    everything = builder.union(given, builder.load(given, ir.REACHABLE))
    unknown = builder.foreign(Cause.UNRESOLVED, f"a change to the result of {call.subject}")
    builder.copy(call.target, unknown)
    written: list[Variable] = []
    for effect in sorted(effects):
        if effect is Effect.WRITES_THIS:
            written.append(call.receiver)
        elif effect is Effect.WRITES_ARGUMENT:
            written += call.operands
        else:
            builder.perform(effect)
    for variable in written:
        builder.store(variable, source=builder.union(*call.operands), subject=call.subject)
    for delegate in call.delegates:
        builder.invoke(NOTHING, delegate, *[builder.union(everything, unknown)] * _MOST_ARGUMENTS)
