"""Finds the storage that a member tests for a value, and the storage that it gives one.

Storage that is tested and then set is initialised lazily. That is far less than `cache_flow`
proves, so it never makes a write harmless.
"""

from collections.abc import Container, Iterator, Sequence
from operator import attrgetter
from typing import Final

from purity._csharp.binding import bound
from purity._csharp.binding.walk import children, walk
from purity._csharp.lowering.cache_sites import INSERTIONS, PRESENCE_TESTS, is_get_or_add, spelling
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.members import RefKind

_LOGIC: Final = ("is", "!", "&&", "||")
_STEPS: Final = ("+", "-", "++", "--")
_EMPTINESS: Final = ("Any", "Count", "Equals", "IsCreated", "IsEmpty", "IsValid", "Length")
"""The members by which source asks whether storage has its value yet."""
_EQUALITIES: Final = ("Equals", "ReferenceEquals", "op_Equality", "op_Inequality")
_TESTS: Final = frozenset((bound.Branch, bound.Coalesce))
_ASKING: Final = frozenset((bound.Operation, bound.Call, bound.PropertyAccess, bound.Unresolved))
_WRITERS: Final = frozenset((bound.Assign, bound.AddressOf, bound.Call))


class Guards:
    def __init__(self, nodes: Sequence[bound.Node]) -> None:
        """The nodes are those of one member, the last first."""
        assignments = [node for node in nodes if type(node) is bound.Assign]
        counters = {_storage(node.place) for node in assignments if _counts(node)}
        written = [_written_place(node) for node in nodes if type(node) in _WRITERS]
        tables = {_given_table(_filled_table(node)) for node in nodes if type(node) in _WRITERS}
        self.filled = ({_storage(place) for place in written if place} | tables) - counters - {""}
        """The storage that is set, and never counted up or down."""
        self._assignments = assignments
        self._spellings: dict[str, set[object]] = {}
        self._tests = [node for node in nodes if type(node) in _TESTS]
        self._first_values = {
            node.place.local: node.value
            for node in assignments
            if type(node.place) is bound.Variable and node.place.local.ref_kind is RefKind.VALUE
        }

    def first_tests(self) -> dict[str, int]:
        """The storage that is tested, with the line of its first test."""
        lines: dict[str, int] = {}
        for test in sorted(self._tests, key=attrgetter("line")):
            for storage in self.tested_by(test, is_source=True):
                lines.setdefault(storage, test.line)
        return lines

    def tested_by(self, node: bound.Node, *, is_source: bool = False) -> Iterator[str]:
        """Ask in the order of the code: a variable is traced to its storage only once.

        More counts as a test in source, where it only words an explanation and decides no verdict.
        """
        if type(node) is bound.Coalesce:
            yield from self._tested(node.left, is_source)
        elif type(node) is bound.Branch and not self._chooses_answer(node):
            yield from self._tested(node.condition, is_source)

    def _chooses_answer(self, branch: bound.Branch) -> bool:
        """A flag that decides the result, as in `if (isSpent) return 0;`, is state."""
        flag = branch.condition
        while type(flag) is bound.Operation and flag.operator == "!":
            flag = flag.operands[0]
        if _storage(flag) not in self.filled:
            return False
        answers = (node.value for node in _within(branch) if type(node) is bound.Return)
        return any(answer and _storage(answer) not in self.filled for answer in answers)

    def _tested(self, condition: bound.Node, is_source: bool) -> Iterator[str]:
        """The storage that a condition compares with a constant, looks in, or takes as a flag."""
        pending = [condition]
        for part in pending:
            if type(part) is bound.Constant:
                continue
            if is_source and (asked := self._asked_loosely(part)):
                pending += asked
                continue
            match part:
                case bound.Operation(operator=operator, operands=operands):
                    is_equality = operator in ("==", "!=") and any(map(_is_constant, operands))
                    pending += operands if is_equality or operator in _LOGIC else ()
                case bound.Call(method=method, arguments=arguments) if method.is_static:
                    # An overloaded `==`, `string.IsNullOrEmpty` or `Volatile.Read`.
                    asked = [argument for argument in arguments if not _is_constant(argument)]
                    pending += asked if len(asked) == 1 else ()
                case (
                    bound.Call(receiver=bound.Node() as inner, method=member)
                    | bound.PropertyAccess(receiver=bound.Node() as inner, property=member)
                ) if member.name in PRESENCE_TESTS:
                    pending.append(inner)
                    yield from filter(None, [_given_table(inner)])
                case (
                    bound.Convert(operand=inner)
                    | bound.AddressOf(place=inner)
                    | bound.Sequence(value=bound.Node() as inner)
                ):
                    pending.append(inner)
                case bound.Variable(local=local) if local in self._first_values:
                    pending.append(self._first_values.pop(local))
                case _ if storage := _storage(part):
                    yield storage

    def _asked_loosely(self, test: bound.Node) -> list[bound.Node]:
        """What is tested for being empty, negative, destroyed or out of date."""
        if type(test) not in _ASKING:
            return []
        operands = children(test)
        variable = [operand for operand in operands if not _is_constant(operand)]
        match test:
            case bound.Operation(operator="<" | "<=" | ">" | ">="):
                limits = [one.value for one in operands if type(one) is bound.Constant]
                return variable if limits in ([0], [1]) else []
            case bound.Operation(operator="==" | "!=") if len(variable) == 2:
                return self._remembered_keys(*variable)
            case bound.Call(method=member) | bound.PropertyAccess(property=member):
                if member.name in _EQUALITIES and len(variable) == 2:
                    return self._remembered_keys(*variable)
                return variable if member.name in _EMPTINESS and len(variable) == 1 else []
            case bound.Unresolved() if len(variable) == 1:
                # A missing type's operators, as `if (!component)` needs in Unity.
                name = test.subject.rpartition(".")[2]
                return variable if name.startswith("op_") or name in _EMPTINESS else []
        return []

    def _remembered_keys(self, one: bound.Node, other: bound.Node) -> list[bound.Node]:
        """Either side, if it is given the other, as in `if (seen != frame) seen = frame;`."""
        return [
            kept
            for kept, key in ((one, other), (other, one))
            if (storage := _storage(kept)) and storage in self._values
            if spelling(key) in self._spellings_given(storage)
        ]

    @lazy
    def _values(self) -> dict[str, list[bound.Node]]:
        """What is assigned to each storage."""
        values: dict[str, list[bound.Node]] = {}
        for assignment in self._assignments:
            values.setdefault(_storage(assignment.place), []).append(assignment.value)
        return values

    def _spellings_given(self, storage: str) -> set[object]:
        if storage not in self._spellings:
            self._spellings[storage] = {*map(spelling, self._values[storage])}
        return self._spellings[storage]


def _written_place(node: bound.Node) -> bound.Node | None:
    """The place or the table to which a node may give a value. `null` is no value."""
    if type(node) is bound.Call:
        return node.receiver if node.method.name in INSERTIONS else None
    if type(node) is bound.Assign:
        value = node.value.operand if type(node.value) is bound.Convert else node.value
        return None if type(value) is bound.Constant and value.value is None else node.place
    return node.place if type(node) is bound.AddressOf else None


def _filled_table(node: bound.Node) -> bound.Node | None:
    place = _written_place(node)
    if type(node) is bound.Call:
        return place
    return place.receiver if type(place) is bound.PropertyAccess and place.arguments else None


def _given_table(table: bound.Node | None) -> str:
    """The name of a table that is in a variable, as that of a helper like `GetOrAdd` is."""
    return table.local.name if type(table) is bound.Variable else ""


def chosen_by_caller(nodes: Sequence[bound.Node], parameters: Container[bound.Local]) -> set[str]:
    """The storage that is given an argument, or that is a field of one."""

    def is_argument(node: bound.Node | None) -> bool:
        node = node.operand if type(node) is bound.Convert else node
        return type(node) is bound.Variable and node.local in parameters

    chosen = set()
    for node in nodes:
        if type(node) in (bound.Assign, bound.Call) and (place := _written_place(node)):
            is_field = isinstance(place, bound.FieldAccess | bound.PropertyAccess)
            owner = children(place)[:1] if is_field else []
            if any(map(is_argument, (children(node)[-1], *owner))):
                chosen.add(_storage(place))
            if is_argument(table := _filled_table(node)):
                chosen.add(_given_table(table))
    return chosen


def guards_itself(call: bound.Node) -> bool:
    """Whether it is a library's call that stores only where nothing is stored yet."""
    if type(call) is not bound.Call or call.method.owner.definition.is_source:
        return False
    if call.method.name != "CompareExchange":
        is_weak_table = call.method.owner.definition.name == "ConditionalWeakTable"
        return is_get_or_add(call.method) or (is_weak_table and call.method.name == "GetValue")
    match [part.operand if type(part) is bound.Convert else part for part in call.arguments]:
        case [_, new, bound.Constant(value=old)]:
            return old is None or (type(new) is bound.Constant and new.value == old)
    return False


def _within(code: bound.Node) -> Iterator[bound.Node]:
    return walk(bound.Function((), code, None))


def _is_constant(node: bound.Node) -> bool:
    if type(node) is bound.Convert:
        return _is_constant(node.operand)
    if type(node) is bound.Operation:
        return node.operator == "-" and len(node.operands) == 1 and _is_constant(node.operands[0])
    if type(node) is bound.FieldAccess:
        return node.receiver is None and (node.field.is_const or node.field.is_readonly)
    return type(node) is bound.Constant


def _counts(assignment: bound.Assign) -> bool:
    value = assignment.value
    if type(value) is not bound.Operation or value.operator not in _STEPS:
        return False
    storage = _storage(assignment.place)
    return bool(storage) and storage in map(_storage, _within(value))


def _storage(place: bound.Node | None) -> str:
    """The key of a field, property or table, or the name of a `ref` variable. Otherwise empty."""
    if type(place) is bound.Variable:
        return place.local.name if place.local.ref_kind is RefKind.REF else ""
    if type(place) is bound.FieldAccess:
        return place.field.key
    if type(place) is bound.PropertyAccess:
        return _storage(place.receiver) if place.property.is_indexer else place.property.key
    return _storage(place.container) if type(place) is bound.Element else ""
