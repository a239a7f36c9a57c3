"""Finds the chains that a constant argument switches off, as `Find(key, create: false)` does.

The solver ignores conditions, so a callee's effect is charged to every caller.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import Final, NamedTuple

from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import id_of
from purity._analysis.verdicts.records import Step
from purity._base.spans import unpack
from purity._csharp.binding import bound, shapes
from purity._csharp.binding.walk import children, walk
from purity._csharp.symbols.ids import written_name
from purity._csharp.symbols.members import RefKind
from purity._uses.checks.probes import SIDE_EFFECTS

_UNKNOWN: Final = object()
"""The value of what is no constant. `None` is that of `null`."""


class Code(NamedTuple):
    """A scanned member."""

    function: bound.Function
    solution: Solution


def is_switched_off(chain: Sequence[Step], code_of: Callable[[Step], Code | None]) -> bool:
    """A chain is only one of an effect's causes, so nothing else on the way may have any."""
    given: Sequence[object] = ()
    for step, following in zip_longest(chain, chain[1:]):
        if (code := code_of(step)) is None:
            return False
        here = [node for node in walk(code.function) if unpack(node.span) == step.span]
        run = _Run(code.function, given)
        is_off = bool(here) and run.reached.isdisjoint(here)
        # A lambda's steps have the member around it, whose constants still hold.
        if not is_off and (following is None or following.member == step.member):
            continue
        callees = set() if is_off else {_key(node) for node in here if _leads_to(node, following)}
        onward = [node for node in run.reached if _key(node) in callees - {None}]
        if any(_acts(node, code.solution) for node in run.reached.difference(onward)):
            return False
        if is_off:
            return True
        given = run.common_arguments(onward)
    return False


def _key(node: bound.Node) -> str | None:
    """That of the method which the node itself calls."""
    method = getattr(node, "method", None) or getattr(node, "constructor", None)
    if type(node) is bound.PropertyAccess:
        method = node.property.getter
    return method.key if method else None


def _leads_to(node: bound.Node, step: Step) -> bool:
    """By name, since the step may be in an override."""
    key = _key(node)
    return key is not None and written_name(id_of(key)) == written_name(step.member)


def _acts(node: bound.Node, solution: Solution) -> bool:
    if type(node) is bound.Assign:
        return type(node.place) is not bound.Variable or node.place.local.ref_kind is RefKind.REF
    key = _key(node)
    effects = solution.behaviour(key).effects if key and key in solution.units else ()
    return any(effect in effects for effect in SIDE_EFFECTS)


class _Run:
    """The code that can run when some parameters are constants."""

    def __init__(self, function: bound.Function, given: Sequence[object]) -> None:
        places = (n.place for n in walk(function) if isinstance(n, bound.Assign | bound.AddressOf))
        assigned = {place.local for place in places if type(place) is bound.Variable}
        pairs = zip(function.parameters, given, strict=False)
        self._values: Mapping[bound.Local, object] = {
            parameter: value for parameter, value in pairs if parameter not in assigned
        }
        self.reached: Final[set[bound.Node]] = set()
        self._entered = {function}
        self._completes(function.body)

    def common_arguments(self, calls: Sequence[bound.Node]) -> Sequence[object]:
        """The constants that all the calls pass."""
        rows = (list(map(self._value, getattr(call, "arguments", ()))) for call in calls)
        columns = map(set, zip(*rows, strict=False))
        return [column.pop() if len(column) == 1 else _UNKNOWN for column in columns]

    def _completes(self, node: bound.Node) -> bool:
        """Visits what is reached, and says whether the code after it is."""
        self.reached.add(node)
        match node:
            case bound.Branch() if type(choice := self._value(node.condition)) is bool:
                self._completes(node.condition)
                arms = node.arms[:1] if choice else node.arms[1:]
                return any([self._completes(arm) for arm in arms] or [True])
            case bound.Operation(operator="&&" | "||", operands=[left, right]):
                self._completes(left)
                if self._value(left) is not (node.operator == "||"):
                    self._completes(right)
                return True
            case bound.Sequence():
                is_reached = True
                for part in children(node):
                    if is_reached or type(part) is bound.Label:
                        is_reached = self._completes(part)
                return is_reached
            case bound.Lambda(function=function) if function not in self._entered:
                self._entered.add(function)
                self._completes(function.body)
        for child in children(node):
            self._completes(child)
        is_exit = type(node) is bound.Throw or (type(node) is bound.Return and not node.is_yield)
        return not is_exit

    def _value(self, node: bound.Node) -> object:
        match node:
            case bound.Variable():
                return self._values.get(node.local, _UNKNOWN)
            case bound.Constant(value=None, named=None):
                is_null = node.type is None or node.type.is_reference_type
                return None if is_null and not _is_text(node) else _UNKNOWN
            case bound.Constant(value=bool() | int()):
                return node.value
            case bound.FieldAccess(field=field) if field.is_const and field.value is not None:
                return field.value
            case bound.Convert():
                value = self._value(node.operand)
                return value if value is None or type(value) is bool else _UNKNOWN
            case bound.Operation():
                return _result(node.operator, list(map(self._value, node.operands)))
        return _UNKNOWN


def _is_text(constant: bound.Constant) -> bool:
    """A string's value is not always kept, so it cannot be told from `null`."""
    return shapes.keyword(constant.type) == "string"


def _result(operator: str, operands: Sequence[object]) -> object:
    is_known = _UNKNOWN not in operands
    match operator, operands:
        case "!", [bool(truth)]:
            return not truth
        case "==" | "!=", [left, right] if is_known:
            return (left == right) == (operator == "==")
        case "&&" | "||", _:
            deciding = operator == "||"
            if any(operand is deciding for operand in operands):
                return deciding
            return not deciding if is_known else _UNKNOWN
    return _UNKNOWN
