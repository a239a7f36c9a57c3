"""Remembers how overloads were resolved, since most calls are much like an earlier one.

The outcome depends on the methods, on each argument's type and traits, and on what each lambda
returns for the parameter types that it is tried with. Which types those are depends on what
earlier trials returned. So an entry is a tree: each node names a trial to make, and has a branch
for each answer met so far. The leaves are the outcomes.

Types are keyed by identity, since equal ones may differ in the names of tuple elements.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Final, NamedTuple, TypeAlias

from purity._csharp.binding.bound import Constant, FieldAccess, Node
from purity._csharp.binding.candidates import Candidate, Request
from purity._csharp.binding.coercion import INTEGER_RANGES
from purity._csharp.binding.lambdas import Trial, UnboundLambda
from purity._csharp.binding.operands import Pending, PendingFunction, integer_value
from purity._csharp.symbols.caching import CACHE_SIZE, when_forgetting
from purity._csharp.symbols.members import Method, Parameter
from purity._csharp.symbols.types import Type

Resolver: TypeAlias = Callable[[tuple[Method, ...], Request], list[Candidate]]
_Branches: TypeAlias = "dict[Hashable, _Question | list[Candidate]]"

_THRESHOLDS: Final = sorted(
    {1}.union(*((each.start, each.stop) for each in INTEGER_RANGES.values()))
)
"""Integer constants that lie between the same two of these convert alike."""


class _Question(NamedTuple):
    position: int
    """The lambda's position among the arguments."""
    parameters: Sequence[Parameter]
    branches: _Branches


class _Memory:
    def __init__(self) -> None:
        self.roots: _Branches = {}
        self.size = 0
        self._types: dict[int, Type | None] = {}
        """Keeps those in the keys alive, so that no other type gets the identity of one."""

    def key(self, methods: tuple[Method, ...], request: Request) -> Hashable | None:
        key: list[Hashable] = [methods, request.has_receiver, id(request.use), request.version]
        for argument in request.arguments:
            if (description := self._describe(argument.value)) is None:
                return None
            key += (description, argument.name, id(argument.ref_kind))
        if request.type_arguments:
            key.append(self._identify(request.type_arguments))
        return tuple(key)

    def answer(self, trial: Trial) -> Hashable | None:
        if any(isinstance(each, PendingFunction) for each in trial.values):
            return None
        values = tuple(map(self._describe, trial.values))
        return None if None in values else (values, trial.frame.flaws)

    def _describe(self, value: Node) -> Hashable | None:
        identity = id(value.type)
        self._types[identity] = value.type
        if type(value) is Constant or type(value) is FieldAccess:
            number = integer_value(value)
            return identity if number is None else (identity, bisect(_THRESHOLDS, number))
        if not isinstance(value, Pending):
            return identity
        if (traits := value.traits()) is None:
            return None
        declared = value.declared_types if type(value) is UnboundLambda else None
        return type(value), identity, traits, declared and self._identify(declared)

    def _identify(self, types: Sequence[Type]) -> Hashable:
        identities = tuple(map(id, types))
        self._types.update(zip(identities, types, strict=True))
        return identities


_memory = _Memory()


@when_forgetting
def _start_afresh() -> None:
    """The old one is not emptied, since the calls around a lambda may still be adding to it."""
    global _memory
    _memory = _Memory()


def recall(methods: tuple[Method, ...], request: Request, resolve: Resolver) -> list[Candidate]:
    """What `resolve` gives. Callers share the result, and must not change it."""
    if _memory.size >= CACHE_SIZE:
        _start_afresh()
    memory = _memory
    key = memory.key(methods, request)
    known = memory.roots.get(key)
    while isinstance(known, _Question):
        function = request.arguments[known.position].value
        assert isinstance(function, UnboundLambda)
        known = known.branches.get(memory.answer(function.trial(known.parameters)))
    if known is not None:
        return known
    memory.size += 1
    found, trials = _observed(methods, request, resolve)
    branches = memory.roots
    for question, trial in trials:
        if key is None:
            break
        node = branches.setdefault(key, question)
        assert isinstance(node, _Question)
        branches, key = node.branches, memory.answer(trial)
    if key is not None:
        branches[key] = found
    return found


def _observed(
    methods: tuple[Method, ...], request: Request, resolve: Resolver
) -> tuple[list[Candidate], Iterable[tuple[_Question, Trial]]]:
    """The outcome, and the trials on which it rests, in the order in which they were needed."""
    values = [each.value for each in request.arguments]
    lambdas = {each: index for index, each in enumerate(values) if type(each) is UnboundLambda}
    log: list[tuple[UnboundLambda, Sequence[Parameter]]] = []
    for each in lambdas:
        each.log = log
    found = resolve(methods, request)
    for each in lambdas:
        each.log = None
    questions: dict[Trial, _Question] = {}
    for function, parameters in log:
        if (trial := function.trial(parameters)) not in questions:
            questions[trial] = _Question(lambdas[function], parameters, {})
    return found, zip(questions.values(), questions, strict=True)
