"""Follows lazy sequences through a function's variables, and finds how often each is enumerated."""

from collections.abc import Iterable
from typing import Final, NamedTuple, TypeAlias

from purity._csharp.binding import bound, shapes
from purity._csharp.binding.bodies import bind_body
from purity._csharp.binding.walk import children, walk
from purity._csharp.library.layout import LAZY_SEQUENCES, is_named
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, RefKind
from purity._csharp.symbols.types import Type

Sequence: TypeAlias = bound.Node | bound.Local
"""The call that makes it, or the parameter that is given it."""

_Held: TypeAlias = frozenset[Sequence]
_NONE: Final[_Held] = frozenset()
_DEEPEST: Final = 2
"""How many calls deep to look for what becomes of an argument."""


class _Path(NamedTuple):
    """What is known on the ways to one point of the code."""

    held: dict[bound.Local, _Held]
    passes: dict[Sequence, bound.Node]
    """Where each sequence was first enumerated."""
    on_some_ways: set[Sequence]
    """Those that were enumerated only under a condition."""

    def copy(self) -> "_Path":
        return _Path(dict(self.held), dict(self.passes), set(self.on_some_ways))

    def into_arm(self) -> "_Path":
        """The arm's condition may rule out that of an earlier pass."""
        sure = {query: at for query, at in self.passes.items() if query not in self.on_some_ways}
        return _Path(dict(self.held), sure, set())


class Passes:
    def __init__(self, function: bound.Function, depth: int = 0) -> None:
        self.repeated: Final[dict[Sequence, tuple[bound.Node, bound.Node]]] = {}
        """The first two places on one way through the code that enumerate each."""
        self.enumerated: Final[set[Sequence]] = set()
        self.returned: Final[set[Sequence]] = set()
        self._named: dict[Sequence, None] = {}
        self._given_away: set[Sequence] = set()
        self._depth, self._is_next_round = depth, False
        held: dict[bound.Local, _Held] = {one: frozenset([one]) for one in function.parameters}
        self._path: _Path | None = _Path(held, {}, set())
        """`None` after a `return` or a `throw`."""
        self._value(function.body)

    @property
    def unused(self) -> list[Sequence]:
        """Those that are put in a variable, and neither enumerated nor handed on."""
        used = self.enumerated | self.returned | self._given_away
        return [sequence for sequence in self._named if sequence not in used]

    def _value(self, node: bound.Node | None) -> _Held:
        """Runs through some code, and gives the sequences that its value enumerates in its turn."""
        if node is None or (path := self._path) is None:
            return _NONE
        match node:
            case bound.Variable():
                return path.held.get(node.local, _NONE)
            case bound.Assign(place=bound.Variable(local=local)):
                return self._assign(local, self._held_as(local.type, self._value(node.value)))
            case bound.Convert():
                return self._held_as(node.type, self._value(node.operand))
            case bound.Sequence():
                for step in node.steps:
                    self._value(step)
                return self._value(node.value)
            case bound.Branch():
                self._value(node.condition)
                return _NONE if self._is_next_round else self._either(node.arms)
            case bound.Coalesce():
                return self._value(node.left) | self._value(node.right)
            case bound.Try():
                self._either((node.body, *node.handlers))
            case bound.Loop():
                self._loop(node)
            case bound.Enumerate():
                self._enumerate(self._value(node.collection), node.collection)
            case bound.Call() | bound.New():
                return self._call(node)
            case bound.Lambda():
                used = (one.local for one in walk(node.function) if type(one) is bound.Variable)
                self._given_away.update(*(path.held.get(local, _NONE) for local in used))
            case bound.Return(is_yield=False):
                self.returned.update(self._value(node.value))
                self._path = None
            case bound.Throw():
                self._give_away(children(node))
                self._path = None
            case bound.Ambiguous():
                self._give_away(node.candidates[:1])
            case bound.AddressOf(place=bound.Variable(local=local)):
                self._given_away.update(path.held.pop(local, _NONE))
            case _:
                self._give_away(children(node))
        return _NONE

    def _give_away(self, nodes: Iterable[bound.Node]) -> None:
        for node in nodes:
            self._given_away.update(self._value(node))

    def _held_as(self, type_: Type | None, value: _Held) -> _Held:
        """In `query as IList<T> ?? query.ToList()`, the list is never the query itself."""
        if type_ is None or is_sequence(type_):
            return value
        self._given_away.update(value)
        return _NONE

    def _assign(self, local: bound.Local, value: _Held) -> _Held:
        if self._path:
            self._path.held[local] = value
            self._named.update(dict.fromkeys(value if local.name else ()))
        return value

    def _either(self, arms: tuple[bound.Node, ...]) -> _Held:
        if (before := self._path) is None:
            return _NONE
        value, ends = _NONE, [before] if len(arms) < 2 else []
        for arm in arms:
            self._path = before.into_arm()
            value |= self._value(arm)
            ends += [self._path] if self._path else []
        # A `switch` may have no arm for some values, so the code after it can always be reached.
        self._path = joined = (ends[0] if ends else before).copy()
        for end in ends[1:]:
            joined.passes.update(end.passes | joined.passes)
            joined.held.update({k: joined.held.get(k, _NONE) | v for k, v in end.held.items()})
        joined.passes.update(before.passes)
        joined.on_some_ways.update(
            query
            for query in joined.passes
            if any(query not in end.passes or query in end.on_some_ways for end in ends)
        )
        return value

    def _loop(self, loop: bound.Loop) -> None:
        """A `break` leaves no node, so only what is under no condition counts in a second round."""
        parts = loop.parts
        # A condition that asks a query again and again is waiting for it to change.
        if parts and (_takes_element(parts[0]) or shapes.keyword(parts[0].type) == "bool"):
            self._value(parts[0])
            parts = parts[1:]
        before, was_next_round = self._path and self._path.copy(), self._is_next_round
        for self._is_next_round in (True,) if was_next_round else (False, True):
            for part in parts:
                self._value(part)
        self._is_next_round, self._path = was_next_round, self._path or before

    def _call(self, call: bound.Call | bound.New) -> _Held:
        method = call.method if isinstance(call, bound.Call) else call.constructor
        receiver = call.receiver if isinstance(call, bound.Call) else None
        if (own := self._value(receiver)) and receiver:
            self._given_away.update(own)
            if method and method.name == "GetEnumerator":
                self._enumerate(own, receiver)
        result: set[Sequence] = set()
        for position, argument in enumerate(call.arguments):
            if not (given := self._value(argument)):
                continue
            use = _use_of(method.definition, position, self._depth) if method else _Use()
            if use.is_enumerated:
                self._enumerate(given, argument)
            (result if use.is_in_result else self._given_away).update(given)
        if is_sequence(call.type) and self._path:
            self._path.passes.pop(call, None)  # Each round of a loop makes a new one.
            result.add(call)
        return frozenset(result)

    def _enumerate(self, sequences: _Held, place: bound.Node) -> None:
        self.enumerated.update(sequences)
        for sequence in sequences if self._path else ():
            assert self._path
            if first := self._path.passes.get(sequence):
                self.repeated.setdefault(sequence, (first, place))
            self._path.passes.setdefault(sequence, place)


class _Use(NamedTuple):
    """What a method does with a sequence that it is given."""

    is_enumerated: bool = False
    is_in_result: bool = False


def _takes_element(part: bound.Node) -> bool:
    """Whether it is the heading of a `foreach`, whose one pass serves all the rounds."""
    is_inner = type(part) is bound.Loop
    return type(part) is bound.Enumerate or (
        not is_inner and any(map(_takes_element, children(part)))
    )


def is_sequence(type_: Type | None) -> bool:
    """Whether a value of the type may do its work each time that it is enumerated."""
    return is_named(type_, *LAZY_SEQUENCES)


@remembered
def _use_of(method: Method, position: int, depth: int) -> _Use:
    if position >= len(method.parameters) or not is_sequence(method.parameters[position].type):
        return _Use()
    if not method.source:
        is_lazy = is_sequence(method.return_type)
        # `TryGetNonEnumeratedCount` asks only what is known without a pass.
        is_asked = any(parameter.ref_kind is RefKind.OUT for parameter in method.parameters)
        return _Use(is_enumerated=not (is_lazy or is_asked), is_in_result=is_lazy)
    function = bind_body(method) if depth < _DEEPEST else None
    if function is None:
        return _Use()
    passes, parameter = Passes(function, depth + 1), function.parameters[position]
    if function.is_iterator:
        return _Use(is_in_result=parameter in passes.enumerated)
    return _Use(parameter in passes.enumerated, parameter in passes.returned)
