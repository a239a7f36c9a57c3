"""Recognises a write that only initialises something on first use.

The analysis counts such a write as a change unless it can prove a cache, as a verdict must. But it
is an idiom and no mistake, so the rules that hunt for mistakes pass over it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Final, TypeAlias

from purity._analysis.verdicts.records import Step
from purity._csharp.binding import bound
from purity._csharp.binding.walk import walk
from purity._csharp.symbols.members import RefKind
from purity._uses.checks.variables import nodes_in
from purity._uses.reports.names import short_name

CodeOf: TypeAlias = Callable[[str], bound.Function | None]
"""Gives the code of the member with an ID, if it is scanned."""

_FILLS_A_GAP: Final = re.compile(r"\.(?:GetOr[A-Z]\w*|EnsureInitialized)$")
_LOOK_UPS: Final = ("TryGetValue", "ContainsKey")
_INSERTIONS: Final = ("Add", "TryAdd", "TryUpdate")
_TESTS: Final = ("==", "!=", "is", "!", "&&", "||")


def is_lazy(chain: Sequence[Step], code_of: CodeOf) -> bool:
    """Whether the chain passes a test of whether something is set, and then sets that."""
    tested: set[object] = set()
    for step in chain:
        if not step.file and _FILLS_A_GAP.search(short_name(step.member)):
            return True
        function = code_of(step.member) if step.file else None
        nodes = list(walk(function)) if function else []
        if any(each.line == step.line and _swaps_nothing_out(each) for each in nodes):
            return True
        copies = dict(_copies(nodes))
        stored = set(filter(None, map(_set_by, nodes))) - set(map(_counted_by, nodes))
        for node in nodes:
            test = _test_in(node) if node.line <= step.line else None
            if test and not _works_only_once(node, stored):
                tested.update(_tested(test, copies))
        if not tested.isdisjoint(stored):
            return True
    return False


def _swaps_nothing_out(node: bound.Node) -> bool:
    """A `CompareExchange` that only replaces `null`, or that replaces a constant with itself."""
    if type(node) is not bound.Call or node.method.name != "CompareExchange":
        return False
    operands = (each.operand if type(each) is bound.Convert else each for each in node.arguments)
    match list(operands):
        case [_, new, bound.Constant(value=old)]:
            return old is None or (type(new) is bound.Constant and new.value == old)
    return False


def _copies(nodes: Sequence[bound.Node]) -> Iterator[tuple[bound.Local, bound.Node]]:
    """What each variable is given first, as in `var known = field;`."""
    for node in reversed(nodes):
        if type(node) is bound.Assign and type(node.place) is bound.Variable:
            yield node.place.local, node.value


def _test_in(node: bound.Node) -> bound.Node | None:
    if type(node) is bound.Coalesce:
        return node.left
    return node.condition if type(node) is bound.Branch else None


def _works_only_once(node: bound.Node, stored: set[object]) -> bool:
    """Whether a flag chooses the answer, as in `if (isSpent) return 0;`, and so is real state."""
    if type(node) is not bound.Branch:
        return False
    flag = node.condition
    while type(flag) is bound.Operation and flag.operator == "!":
        flag = flag.operands[0]
    if _storage(flag) not in stored:
        return False
    answers = (each.value for each in nodes_in(node) if type(each) is bound.Return)
    return any(each and _storage(each) not in stored for each in answers)


def _tested(test: bound.Node, copies: dict[bound.Local, bound.Node]) -> Iterator[object]:
    """The storage that a condition compares with `null` or a constant, or takes as a flag."""
    match test:
        case bound.Operation(operator=operator, operands=operands) if operator in _TESTS:
            if operator not in ("==", "!=") or any(map(_is_constant, operands)):
                for operand in operands:
                    yield from _tested(operand, copies)
        case bound.Call(method=method, arguments=arguments) if method.is_static:
            # An overloaded `==`, `string.IsNullOrEmpty` or `Volatile.Read`.
            if len(asked := [each for each in arguments if not _is_constant(each)]) == 1:
                yield from _tested(asked[0], copies)
        case bound.Call(receiver=bound.Node() as table) if test.method.name in _LOOK_UPS:
            yield from _tested(table, copies)
        case bound.PropertyAccess(receiver=bound.Node() as inner) if (
            test.property.name == "HasValue"
        ):
            yield from _tested(inner, copies)
        case (
            bound.Convert(operand=inner)
            | bound.AddressOf(place=inner)
            | bound.Sequence(value=bound.Node() as inner)
        ):
            yield from _tested(inner, copies)
        case bound.Variable(local=local) if local in copies and local.ref_kind is RefKind.VALUE:
            yield from _tested(copies[local], {k: v for k, v in copies.items() if k is not local})
        case _ if storage := _storage(test):
            yield storage


def _is_constant(node: bound.Node) -> bool:
    match node:
        case bound.Convert(operand=inner) | bound.Operation(operator="-", operands=[inner]):
            return _is_constant(inner)
        case bound.FieldAccess(receiver=None, field=field):
            return field.is_const or field.is_readonly
    return type(node) is bound.Constant


def _counted_by(node: bound.Node) -> object:
    """What goes up or down is no cache, however it got its first value."""
    match node:
        case bound.Assign(value=bound.Operation(operator="+" | "-" | "++" | "--") as step):
            storage = _storage(node.place)
            return storage if storage in map(_storage, nodes_in(step)) else None
    return None


def _set_by(node: bound.Node) -> object:
    match node:
        case bound.Assign(
            value=bound.Constant(value=None) | bound.Convert(operand=bound.Constant(value=None))
        ):
            return None
        case bound.Assign(place=place) | bound.AddressOf(place=place):
            return _storage(place)
        case bound.Call(receiver=bound.Node() as table) if node.method.name in _INSERTIONS:
            return _storage(table)
    return None


def _storage(place: bound.Node | None) -> object:
    """What tells one field, property or table from another. `None` for a mere value."""
    match place:
        case bound.FieldAccess():
            return place.field.key
        case bound.PropertyAccess():
            return _storage(place.receiver) if place.property.is_indexer else place.property.key
        case bound.Element():
            return _storage(place.container)
        case bound.Variable(local=local) if local.ref_kind is RefKind.REF:
            return local
    return None
