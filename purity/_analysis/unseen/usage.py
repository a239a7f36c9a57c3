"""Notes how a program uses each unseen member, and what derives from each missing type."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import FieldOutline, Procedure, TypeOutline, id_of
from purity._analysis.linking.linker import Linker
from purity._analysis.unseen.records import Heirs, Member, Sign, Usage
from purity._base.vocabulary import Effect

_TOKEN: Final = "CancellationToken"
_FOLLOWERS: Final = {
    "GetAwaiter": Sign.AWAITED,
    "ConfigureAwait": Sign.AWAITED,
    "Dispose": Sign.DISPOSED,
    "DisposeAsync": Sign.DISPOSED,
    "GetEnumerator": Sign.ENUMERATED,
    "GetAsyncEnumerator": Sign.ENUMERATED,
}
"""What calling each of these on a result says of the member that gave it."""


def usages_in(
    linker: Linker, effects_of_lambda: Callable[[str], frozenset[Effect]]
) -> dict[Member, Usage]:
    usages: dict[Member, Usage] = {}
    for procedure in linker.scanned.values():
        if not (opaques := [step for step in procedure.instructions if type(step) is ir.Opaque]):
            continue
        body, user = _Body(procedure), id_of(procedure.member)
        for opaque in opaques:
            usage = usages.setdefault(Member.of(opaque), Usage(opaque.homes))
            for sign in dict.fromkeys(body.signs(opaque)):
                usage.signs[sign] = usage.signs.get(sign, 0) + 1
            if usage.users[-1:] != [user]:
                usage.users.append(user)
            types = (body.type_of(operand, linker.fields) for operand in opaque.operands)
            usage.given.update(map(id_of, filter(linker.hierarchy.is_scanned, types)))
            for maker in map(body.makers.get, opaque.delegates):
                if type(maker) is ir.Closure:
                    usage.delegated |= effects_of_lambda(maker.procedure)
    return usages


def heirs_in(outlines: Iterable[TypeOutline]) -> dict[str, Heirs]:
    found: dict[str, Heirs] = {}
    for outline in outlines:
        if outline.missing_base and not outline.is_test:
            heirs = found.setdefault(outline.missing_base.rpartition(".")[2], Heirs())
            heirs.types.append(id_of(outline.key))
            heirs.overrides += map(id_of, outline.stray_overrides)
    return found


class _Body:
    """Links each variable to the instruction that first defines it, through any copies."""

    def __init__(self, procedure: Procedure) -> None:
        self._procedure = procedure
        self.makers: dict[ir.Variable, ir.Instruction] = {}
        self._sources: dict[ir.Variable, ir.Variable] = {}
        self._fates: dict[ir.Variable, list[Sign]] = {}
        for step in procedure.instructions:
            if type(step) is ir.Copy and step.sources:
                self._sources.setdefault(step.target, self._source(step.sources[0]))
            elif (target := getattr(step, "target", ir.NOTHING)) != ir.NOTHING:
                self.makers.setdefault(target, step)
        for step in procedure.instructions:
            if type(step) is ir.Opaque:
                sign = _FOLLOWERS.get(step.subject.rpartition(".")[2], Sign.CHAINED)
                self._befall(step.receiver, sign)
                if sign is Sign.AWAITED and step.use is ir.Use.DISCARDED_CALL:
                    self._befall(step.receiver, Sign.DROPPED)
            elif type(step) is ir.Return:
                self._befall(step.source, Sign.RETURNED)
            elif type(step) is ir.Store:
                self._befall(step.source, Sign.STORED)

    def signs(self, opaque: ir.Opaque) -> Iterator[Sign]:
        yield Sign.USED
        if opaque.receiver != ir.NOTHING:
            yield Sign.ON_OBJECT
        if opaque.use is ir.Use.DISCARDED_CALL:
            yield Sign.DROPPED
        if opaque.delegates:
            yield Sign.GIVEN_DELEGATE
        yield from self._fates.get(opaque.target, ())
        for operand in map(self._source, opaque.operands):
            yield self._sign_of(operand)

    def type_of(self, variable: ir.Variable, fields: Mapping[str, FieldOutline]) -> str:
        """The key of its type, if a declaration shows that."""
        source, procedure = self._source(variable), self._procedure
        match self.makers.get(source):
            case ir.New(type=type_):
                return type_
            case ir.Load(field=field) | ir.Static(field=field) if field in fields:
                return fields[field].type
        return "".join(procedure.parameter_types[source : source + 1])

    def _sign_of(self, operand: ir.Variable) -> Sign:
        procedure, maker = self._procedure, self.makers.get(operand)
        if 0 <= operand < len(procedure.formals):
            if procedure.formals[operand].is_receiver:
                return Sign.GIVEN_THIS
            if procedure.formals[operand].is_address:
                return Sign.GIVEN_REFERENCE
            if "".join(procedure.parameter_types[operand : operand + 1]).endswith(_TOKEN):
                return Sign.GIVEN_TOKEN
        if type(maker) is ir.Opaque and maker.subject.endswith(_TOKEN):
            return Sign.GIVEN_TOKEN
        return Sign.GIVEN_REFERENCE if type(maker) is ir.Address else Sign.GIVEN_OBJECT

    def _source(self, variable: ir.Variable) -> ir.Variable:
        return self._sources.get(variable, variable)

    def _befall(self, variable: ir.Variable, sign: Sign) -> None:
        if variable != ir.NOTHING:
            self._fates.setdefault(self._source(variable), []).append(sign)
