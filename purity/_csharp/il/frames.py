"""The state of raising one body: its stack, its variables and the steps made so far.

The steps come out as one flat list in which order does not matter, as the solver ignores order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from purity._base.spans import NOWHERE
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Node
from purity._csharp.il import values
from purity._csharp.il.bodies import Body, UnreadableError
from purity._csharp.il.machines import Machine
from purity._csharp.il.tokens import Tokens
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method, RefKind
from purity._csharp.symbols.types import PointerType, Type


@dataclass(slots=True)
class Frame:
    method: Method
    body: Body
    tokens: Tokens
    arguments: list[bound.Local | Node]
    """The receiver, which is a node, comes first."""
    locals: list[bound.Local]
    machine: Machine
    steps: list[Node] = field(default_factory=list)
    stack: list[Node] = field(default_factory=list)
    latest: dict[bound.Local, Node] = field(default_factory=dict)
    """What was stored in each variable since control last joined."""
    addressed: set[bound.Local] = field(default_factory=set)
    """The variables that may change without a store."""
    constraint: Type | None = None
    """The type of the next call's receiver."""
    catches_all: bool = False

    def push(self, node: Node) -> None:
        self.stack.append(node)

    def pop(self) -> Node:
        return self.take(1)[0]

    def take(self, count: int) -> list[Node]:
        start = len(self.stack) - count
        if start < 0:
            raise UnreadableError("invalid code")
        taken = self.stack[start:]
        del self.stack[start:]
        return taken

    def emit(self, step: Node) -> None:
        self.steps.append(bound.Try(NOWHERE, None, step, (), True) if self.catches_all else step)

    def discard(self, nodes: Iterable[Node]) -> None:
        """Reading a static field, or `this`, counts even if nothing comes of it."""
        for node in nodes:
            read = node.place if isinstance(node, bound.AddressOf) else node
            if not isinstance(read, bound.Constant | bound.Variable):
                self.emit(read)

    def test(self, condition: Node) -> None:
        """A branch on it. It has no arms, since their steps follow in the flat list."""
        read = condition.place if isinstance(condition, bound.AddressOf) else condition
        self.emit(bound.Branch(NOWHERE, None, read, ()))

    def keep(self, node: Node, *, by_ref: bool = False) -> Node:
        """Evaluates a call or an allocation once, and gives what stands for its result."""
        local = bound.Local("", node.type, RefKind.REF if by_ref else RefKind.VALUE)
        self.store(local, values.address_of(node) if by_ref else node)
        return values.value_of(local)

    def store(self, local: bound.Local, value: Node) -> None:
        write = values.assignment if local.ref_kind is RefKind.VALUE else values.rebinding
        self.emit(write(values.variable(local), value))

    def unseen(
        self, cause: Cause, subject: str, operands: Sequence[Node] = (), type_: Type | None = None
    ) -> Node:
        type_ = type_ or core.keyword_type("object")
        return self.keep(bound.Unresolved(NOWHERE, type_, cause, subject, None, (*operands,), True))

    def join(self, arrivals: Sequence[Node]) -> Node:
        """One node for the values that reach a slot of the stack along different paths."""
        distinct = list(dict.fromkeys(arrivals))
        given = [each for each in distinct if not values.is_blank(each)]
        if len(given) <= 1 and not any(isinstance(each, bound.Constant) for each in given):
            return (given or distinct)[0]
        addresses = (each for each in given if isinstance(each, bound.AddressOf))
        if first := next(addresses, None):
            local = bound.Local("", first.place.type, RefKind.REF)
        else:
            local = bound.Local("", _common_type([each.type for each in given if each.type]))
        for each in given:
            self.store(local, each)
        return values.value_of(local)


def _common_type(types: Sequence[Type]) -> Type:
    if pointer := next((each for each in types if isinstance(each, PointerType)), None):
        return pointer
    # Structs of different types meet only if they are numbers.
    if len(set(types)) == 1 or all(each.is_value_type for each in types):
        return types[0]
    return core.keyword_type("object")
