"""Notes how a program uses each unseen member, and what derives from each missing type."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final, NamedTuple, TypeAlias

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, TypeOutline, id_of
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


class Use(NamedTuple):
    """One use of an unseen member, as far as its procedure alone shows it."""

    member: Member
    homes: tuple[str, ...]
    signs: tuple[Sign, ...]
    operands: tuple[tuple[str, str], ...]
    """The field that each is read from, and the key of its type. Either may be empty."""
    lambdas: tuple[str, ...]


UsesByKey: TypeAlias = dict[str, tuple[Procedure, Sequence[Use]]]


def usages_in(
    linker: Linker, effects_of_lambda: Callable[[str], frozenset[Effect]], known: UsesByKey
) -> dict[Member, Usage]:
    """`known` has what was found in another program, and is left with what is found here."""
    usages: dict[Member, Usage] = {}
    fields = linker.fields
    for key in known.keys() - linker.scanned.keys():
        del known[key]
    for key, procedure in linker.scanned.items():
        if (found := known.get(key)) is None or found[0] is not procedure:
            found = known[key] = procedure, _uses_in(procedure)
        if not found[1]:
            continue
        user = id_of(procedure.member)
        for use in found[1]:
            usage = usages.get(use.member) or usages.setdefault(use.member, Usage(use.homes))
            for sign in use.signs:
                usage.signs[sign] = usage.signs.get(sign, 0) + 1
            if usage.users[-1:] != [user]:
                usage.users.append(user)
            for field, declared in use.operands:
                type_ = fields[field].type if field in fields else declared
                if linker.hierarchy.is_scanned(type_):
                    usage.given.add(id_of(type_))
            for lambda_ in use.lambdas:
                usage.delegated |= effects_of_lambda(lambda_)
    return usages


def _uses_in(procedure: Procedure) -> Sequence[Use]:
    opaques = [step for step in procedure.instructions if type(step) is ir.Opaque]
    return [*map(_Body(procedure).use_of, opaques)] if opaques else ()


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
        self._makers: dict[ir.Variable, ir.Instruction] = {}
        self._sources: dict[ir.Variable, ir.Variable] = {}
        self._fates: dict[ir.Variable, list[Sign]] = {}
        for step in procedure.instructions:
            if type(step) is ir.Copy and step.sources:
                self._sources.setdefault(step.target, self._source(step.sources[0]))
            elif (target := getattr(step, "target", ir.NOTHING)) != ir.NOTHING:
                self._makers.setdefault(target, step)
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

    def use_of(self, opaque: ir.Opaque) -> Use:
        operands = tuple(map(self._origin_of, opaque.operands))
        makers = map(self._makers.get, opaque.delegates)
        lambdas = tuple(maker.procedure for maker in makers if type(maker) is ir.Closure)
        signs = tuple(dict.fromkeys(self._signs(opaque)))
        return Use(Member.of(opaque), opaque.homes, signs, operands, lambdas)

    def _origin_of(self, operand: ir.Variable) -> tuple[str, str]:
        source = self._source(operand)
        declared = "".join(self._procedure.parameter_types[source : source + 1])
        match self._makers.get(source):
            case ir.New(type=type_):
                return "", type_
            case ir.Load(field=field) | ir.Static(field=field):
                return field, declared
        return "", declared

    def _signs(self, opaque: ir.Opaque) -> Iterator[Sign]:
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

    def _sign_of(self, operand: ir.Variable) -> Sign:
        procedure, maker = self._procedure, self._makers.get(operand)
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
