"""Writes the instructions of one procedure, leaving out those that cannot matter."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._analysis.ir.program import Mention, Procedure
from purity._base.spans import NOWHERE
from purity._base.vocabulary import DEFAULT_KINDS, Cause, EffectOrKind, Kind, effect_of


class Builder:
    def __init__(self, parameter_count: int) -> None:
        self.variable_count = parameter_count
        self.instructions: list[ir.Instruction] = []
        self.emit: Final = self.instructions.append
        self.span = NOWHERE
        """The span of the instructions that are written next."""
        self.muted = ir.NO_EFFECTS
        self.mentions: Final[dict[Mention, None]] = {}
        self._performed: set[EffectOrKind] = set()

    def finish(self, signature: Procedure) -> Procedure:
        """Gives a procedure these instructions for its body."""
        return replace(
            signature,
            variable_count=self.variable_count,
            instructions=tuple(self.instructions),
            mentions=tuple(self.mentions),
        )

    def variable(self) -> Variable:
        self.variable_count += 1
        return self.variable_count - 1

    def copy(self, target: Variable, *sources: Variable) -> None:
        if kept := tuple([each for each in sources if each != NOTHING and each != target]):
            self.emit(ir.Copy(target, kept))

    def union(self, *sources: Variable) -> Variable:
        if len(sources) == 1:
            return sources[0]
        kept = dict.fromkeys(sources)
        kept.pop(NOTHING, None)
        if len(kept) <= 1:
            return next(iter(kept), NOTHING)
        self.emit(ir.Copy(target := self.variable(), tuple(kept)))
        return target

    def new(self, type_key: str = ir.LIBRARY_OBJECT, holding: Variable = NOTHING) -> Variable:
        self.emit(ir.New(target := self.variable(), type_key))
        self.link(target, ir.CONTENT, holding)
        return target

    def type_token(self, type_: ir.TypeRef) -> Variable:
        if type_ == ir.UNKNOWN_TYPE:
            return NOTHING
        self.emit(ir.TypeToken(target := self.variable(), type_))
        return target

    def static(self, field: str, *, is_read: bool = True) -> Variable:
        self.emit(ir.Static(target := self.variable(), field, self.span, is_read))
        return target

    def foreign(self, cause: Cause, subject: str) -> Variable:
        self.emit(ir.Foreign(target := self.variable(), cause, subject))
        return target

    def load(self, base: Variable, field: str = ir.CONTENT) -> Variable:
        if base == NOTHING:
            return NOTHING
        self.emit(ir.Load(target := self.variable(), base, field))
        return target

    def store(
        self,
        base: Variable,
        field: str = ir.CONTENT,
        source: Variable = NOTHING,
        write: ir.Write = ir.Write.MUTATE,
        *,
        subject: str = "",
        cache: str = "",
    ) -> None:
        if base != NOTHING:
            self.emit(ir.Store(base, field, source, self.span, write, subject, cache))

    def link(self, base: Variable, field: str, source: Variable) -> None:
        if source != NOTHING:
            self.store(base, field, source, ir.Write.NONE)

    def address(self, base: Variable, mode: ir.Addressing, field: str = "") -> Variable:
        if base == NOTHING:
            return NOTHING
        self.emit(ir.Address(target := self.variable(), base, mode, field))
        return target

    def invoke(self, target: Variable, delegate: Variable, *arguments: Variable) -> None:
        self.emit(ir.Invoke(target, delegate, arguments, self.span, self.muted))

    def call_by_type(self, callee: str, *arguments: Variable) -> None:
        if arguments[0] != NOTHING:
            by_type = ir.Dispatch.BY_TYPE
            self.emit(ir.Call(NOTHING, callee, arguments, self.span, self.muted, by_type))

    def give_back(self, source: Variable) -> None:
        if source != NOTHING:
            self.emit(ir.Return(source))

    def perform(self, word: EffectOrKind) -> None:
        """Emits an effect, the first time only: one trace of it is enough."""
        word, effect = DEFAULT_KINDS.get(word, word), effect_of(word)
        if effect not in self.muted and word not in self._performed:
            self._performed.add(word)
            self.emit(ir.Perform(effect, self.span, word if isinstance(word, Kind) else None))

    @contextmanager
    def muting(self, *effects: str) -> Iterator[None]:
        outer = self.muted
        self.muted = outer.union(effects) if effects else outer
        try:
            yield
        finally:
            self.muted = outer
