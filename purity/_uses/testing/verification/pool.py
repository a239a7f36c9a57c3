"""The objects made so far, each with the sequence that makes it, and new calls built on them."""

from collections import defaultdict
from random import Random
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._uses.testing.operations import Form, Operation, Parameter, Shape, Type
from purity._uses.testing.sequences import (
    Argument,
    Collection,
    Compound,
    Constant,
    Function,
    Input,
    Null,
    Step,
    Steps,
    Variable,
)
from purity._uses.testing.verification.catalogue import Catalogue
from purity._uses.testing.verification.constants import draw_constant
from purity._uses.testing.verification.running import Value

_LONGEST: Final = 6
"""Steps in a sequence whose result is kept."""
_MOST_OF_A_KIND: Final = 40
_NULL_SHARE: Final = 0.03
_TWIN_SHARE: Final = 0.15
"""The share of second objects that are made as the first was: chance rarely makes them equal."""
_ALIAS_SHARE: Final = 0.2
"""The share of second objects that are the first one itself."""
_BLANK_TEXTS: Final = frozenset(("0", "-0", "", "NaN", "Infinity", "-Infinity"))
_VOID: Final = "System::Void"


class Made(NamedTuple):
    """A variable, as it is at the end of a sequence."""

    steps: Steps
    variable: int

    @property
    def cost(self) -> int:
        """Short ways to ordinary objects read best."""
        return sum(1 + sum(map(_is_blank, step.inputs)) for step in self.steps)


class _NoValueError(Exception):
    """The pool has nothing yet for some parameter."""


class Pool:
    def __init__(self, catalogue: Catalogue, random: Random) -> None:
        self.catalogue, self.random = catalogue, random
        self.receivers: dict[tuple[str | None, str | None], list[Made]] = defaultdict(list)
        """By the variable's type and the object's."""
        self.arguments: dict[str, list[Made]] = defaultdict(list)
        """By each type that they convert to."""
        self.texts: dict[str, list[str]] = defaultdict(list)
        """The strings that each type's members have returned, which others of them may parse."""
        self._shortest: dict[tuple[str, str | None, int], int] = {}

    def add(self, made: Made, value: Value, *, is_passable: bool) -> None:
        """Keeps an object unless it has as short a way to one in the same state."""
        name = made.steps[made.variable].type
        assert name is not None
        state = (name, value.exact, value.digest)
        if len(made.steps) >= self._shortest.get(state, _LONGEST + 1):
            return
        self._shortest[state] = len(made.steps)
        self._keep(self.receivers[name, value.exact], made)
        for each in (name, *self.catalogue.types[name].supertypes) if is_passable else ():
            self._keep(self.arguments[each], made)

    def extend(self, operation: Operation, *, names_collections: bool = False) -> Steps | None:
        """A new sequence that ends in the operation, or `None` if it lacks an argument."""
        draft = _Draft(self, operation)
        try:
            inputs: list[Input] = []
            if operation.receiver:
                inputs.append(draft.reuse(self.receivers[operation.receiver, operation.exact]))
            for parameter in operation.parameters:
                given = draft.argument(parameter)
                if names_collections and isinstance(given, Collection):
                    draft.steps += (Step(None, (given,)),)
                    given = Variable(len(draft.steps) - 1)
                inputs.append(given)
        except _NoValueError:
            return None
        return (*draft.steps, Step(operation, tuple(inputs)))

    def _keep(self, kept: list[Made], made: Made) -> None:
        """When full, it drops the costlier of two, so that sequences stay short and still vary."""
        if len(kept) < _MOST_OF_A_KIND:
            kept.append(made)
            return
        places = self.random.sample(range(len(kept)), 2)
        place = max(places, key=lambda each: kept[each].cost)
        if made.cost <= kept[place].cost + 1:
            kept[place] = made


class _Draft:
    """The steps that make one call's inputs."""

    def __init__(self, pool: Pool, operation: Operation) -> None:
        self._pool, self._random, self._types = pool, pool.random, pool.catalogue.types
        self._texts = pool.texts[operation.owner]
        # The compiler warns of `x == x`.
        self._alias_share = 0 if operation.form is Form.OPERATOR else _ALIAS_SHARE
        self._size = pool.random.choice((0, 1, 2, 2, 3, 3, 3, 4, 4))
        """The size of every collection, since so many members want theirs to match."""
        self._reused: dict[Made, Variable] = {}
        self.steps: Steps = ()

    def reuse(self, candidates: list[Made]) -> Variable:
        if not candidates:
            raise _NoValueError
        made = min(self._random.choices(candidates, k=2), key=lambda each: each.cost)
        earlier = [each for each in self._reused if each in candidates]
        if earlier and self._random.random() < _TWIN_SHARE:
            made = earlier[0]
        if made not in self._reused or self._random.random() >= self._alias_share:
            self._reused[made] = Variable(len(self.steps) + made.variable)
            self.steps += _shifted(made.steps, len(self.steps))
        return self._reused[made]

    def argument(self, parameter: Parameter) -> Input:
        type_ = self._types[parameter.type]
        if parameter.is_out or (not type_.is_value_type and self._random.random() < _NULL_SHARE):
            return Null()
        try:
            return self._draw(type_, parameter.name)
        except _NoValueError:
            if parameter.is_optional and not type_.is_value_type:
                return Null()
            raise

    def _draw(self, type_: Type, name: str = "") -> Input:
        random = self._random
        parts = [self._types[each] for each in type_.parts]
        match type_.shape:
            case Shape.PRIMITIVE if type_.name == "System::String" and self._texts:
                known = Constant(type_, random.choice(self._texts))
                return random.choice((known, draw_constant(type_, random)))
            case Shape.PRIMITIVE | Shape.ENUM:
                return draw_constant(type_, random, name)
            case Shape.NULLABLE:
                return Null() if random.random() < 0.25 else self._draw(parts[0], name)
            case Shape.COLLECTION if type_.rank <= 2:
                is_flat = parts[0].shape not in (Shape.OBJECT, Shape.COLLECTION)
                size = self._size if is_flat else min(self._size, 2)
                count = min(size, 3) ** 2 if type_.rank == 2 else size
                return Collection(parts[1], tuple(self._draw(parts[0]) for _ in range(count)))
            case Shape.DELEGATE:
                return self._function(type_, parts[0])
        return self.reuse(self._pool.arguments[type_.name])

    def _function(self, type_: Type, result: Type) -> Function:
        if result.name == _VOID:
            return Function(type_)
        echoes = [index for index, each in enumerate(type_.parts[1:]) if each == result.name]
        if echoes and self._random.random() < 0.75:
            return Function(type_, (Argument(self._random.choice(echoes)),))
        if result.shape is Shape.DELEGATE:
            raise _NoValueError
        # A collection written inside the lambda would be a new one at each call.
        given = self._draw(result)
        if isinstance(given, Collection):
            self.steps += (Step(None, (given,)),)
            given = Variable(len(self.steps) - 1)
        return Function(type_, (given,))


def _is_blank(given: Input) -> bool:
    """Whether it is null, zero, no number, or a collection of at most one item."""
    return (
        isinstance(given, Null)
        or (isinstance(given, Collection) and len(given.items) < 2)
        or (isinstance(given, Constant) and given.text in _BLANK_TEXTS)
    )


def _shifted(steps: Steps, offset: int) -> Steps:
    """The same steps, to follow `offset` others."""

    def shift(given: Input) -> Input:
        if isinstance(given, Variable):
            return Variable(given.index + offset)
        if isinstance(given, Compound):
            return replace(given, items=tuple(map(shift, given.items)))
        return given

    return tuple(Step(step.operation, tuple(map(shift, step.inputs))) for step in steps)
