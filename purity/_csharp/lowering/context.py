"""What the rules of lowering share while they work on one function."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from msgspec import Struct

from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Load, Rival, Variable
from purity._analysis.ir.program import Procedure
from purity._base.vocabulary import Effect
from purity._csharp.binding import bound
from purity._csharp.lowering.storage import StoragePlan
from purity._csharp.lowering.variables import Variables
from purity._csharp.symbols.members import Method, MethodKind

Rule: TypeAlias = Callable[["Context", Any], Variable]


class MemberContext(Struct):
    """What the functions of one member have in common."""

    method: Method
    signature: Procedure
    plan: StoragePlan
    rules: Mapping[type[bound.Node], Rule]
    unread_result: Rule
    """Lowers a call to what it returns: for one that returns by reference, to the address."""
    fills: Mapping[bound.Node, str]
    """The assignments and calls that look like the filling of a cache, with its field."""
    stand_ins: Mapping[bound.Node, bound.Unresolved]
    """What is lowered in place of those that may be, in compiled code."""
    may_map_routes: bool = False
    lambda_keys: dict[bound.Function | bound.Node, str] = {}
    handler_keys: dict[bound.Function | bound.Node, str] = {}
    """For the lambdas that return a query, the version that also runs it, as an endpoint does."""
    lambdas: list[Procedure] = []
    untyped_queries: set[bound.Local] = set()
    """The locals that hold what an unknown operator made of a query."""
    serialised: set[str] = set()
    """The simple names of the types whose members were searched, however they are named."""

    @property
    def is_initialising(self) -> bool:
        kinds = (MethodKind.CONSTRUCTOR, MethodKind.STATIC_CONSTRUCTOR)
        return self.method.kind in kinds or self.method.is_init


class Context:
    def __init__(
        self,
        member: MemberContext,
        function: bound.Function,
        builder: Builder,
        *,
        is_handler: bool = False,
    ) -> None:
        self.is_handler = is_handler
        """Whether the function's result is a web response."""
        self.member = member
        self.function = function
        self.builder = builder
        self.variables = Variables(builder, member.plan, function)
        self.results: list[Variable] = []
        """Everything that the function returns or yields."""
        self.rival: Rival | None = None
        """Set while one of several ambiguous calls is lowered."""
        self._loads: dict[tuple[Variable, str], Variable] = {}
        self._reads: set[tuple[Variable, str]] = set()
        self._values: dict[bound.Node, Variable] = {}

    def value(self, node: bound.Node) -> Variable:
        """Lowers a node, and leaves the builder at the span that it was at."""
        if type(node) is bound.Variable:  # By far the commonest.
            return self.variables.read(node.local)
        if node in self._values:
            return self._values[node]
        builder, lowered = self.builder, self.member.stand_ins.get(node, node)
        span, rival = builder.span, self.rival
        builder.span, self.rival = node.span, None
        value = self.member.rules[type(lowered)](self, lowered)
        builder.span, self.rival = span, rival
        # Ambiguous calls share their arguments, and chains of them would grow exponentially.
        if type(node) is bound.Call or type(node) is bound.Ambiguous:
            self._values[node] = value
        return value

    def load(self, base: Variable, field: str) -> Variable:
        """Order does not matter, so one instruction serves every read of a field of a variable."""
        loaded = self._loads.get((base, field))
        if loaded is None:
            loaded = self._loads[base, field] = self.builder.load(base, field)
        return loaded

    def note_read(self, base: Variable, field: str) -> None:
        """No reference comes of it, but whether a cache is sound depends on who reads what."""
        if (base, field) not in self._reads:
            self._reads.add((base, field))
            self.builder.emit(Load(NOTHING, base, field))

    def use_this(self) -> None:
        if self.member.method.kind is not MethodKind.CONSTRUCTOR:
            self.builder.perform(Effect.USES_THIS)
