"""Feedback-directed random generation: only sequences that ran, and made something new, grow.

It goes in rounds, in each of which every member that can be reached gets one new sequence.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from random import Random
from typing import Final, NamedTuple

from purity._base.vocabulary import Effect
from purity._scan.running.options import Progress
from purity._uses.testing.operations import Operation, Shape, full_name
from purity._uses.testing.plan import Plan
from purity._uses.testing.risks import Risk
from purity._uses.testing.runner import Runner
from purity._uses.testing.sequences import Steps, calls_any
from purity._uses.testing.verification.catalogue import Catalogue
from purity._uses.testing.verification.pool import Made, Pool
from purity._uses.testing.verification.running import Outcome, run

_MOST_LOSSES: Final = 2
"""A member that has ended the process this often is left alone."""
_WRITES: Final = frozenset((Effect.WRITES_THIS, Effect.WRITES_ARGUMENT))
_IMPLICIT: Final = frozenset(("ToString", "Equals", "GetHashCode", "CompareTo", "GetEnumerator"))
"""What a callee may call on an argument without the analysis charging it."""


class Trial(NamedTuple):
    """A sequence whose last step was reached. That step may have thrown."""

    steps: Steps
    outcome: Outcome

    @property
    def operation(self) -> Operation:
        operation = self.steps[-1].operation
        assert operation is not None
        return operation

    def changed(self, plan: Plan) -> list[int]:
        """The last step's variables that it changed, unless it can only have filled a cache."""
        entry = plan.entries.get(self.operation.id)
        if entry is None or (_WRITES.isdisjoint(entry.effects) and Risk.UNSEEN not in entry.risks):
            return []
        return [each for each in dict.fromkeys(self.steps[-1].uses) if each in self.outcome.changed]


class Explorer:
    def __init__(
        self,
        runner: Runner,
        plan: Plan,
        seed: int,
        *,
        is_target: Callable[[str], bool],
    ) -> None:
        """`is_target` takes an ID. Other members are called only to make arguments."""
        self.catalogue = Catalogue(runner, {key: each.owner for key, each in plan.entries.items()})
        self._runner, self._plan, self._random = runner, plan, Random(seed)
        self._is_target = is_target
        self._pool = Pool(self.catalogue, self._random)
        self._tried: set[Steps] = set()
        self._kinds: set[tuple[str, str]] = set()
        self._operations: dict[str, list[Operation]] = defaultdict(list)
        """The operations that may be called, by ID. Instance members join as objects appear."""
        self._losses: Counter[str] = Counter()
        """How often each member ended the process, or ran out of time."""
        self.blocked: dict[str, str] = {}
        """What each member tried that confinement refused. It is not called again."""
        self.is_cut_short = False
        self._offer(self.catalogue.statics)

    def explore(
        self, rounds: int, seconds: float, progress: Progress | None = None
    ) -> Iterator[Trial]:
        """The same seed gives the same trials, unless the time runs out first."""
        deadline = time.monotonic() + seconds
        for number in range(rounds):
            agenda = self._agenda()
            for done, operation in enumerate(agenda):
                if time.monotonic() > deadline:
                    self.is_cut_short = True
                    return
                if progress:
                    progress("Running", number * len(agenda) + done, rounds * len(agenda))
                trial = self._attempt(operation)
                if trial and self._is_target(operation.id):
                    yield trial

    def _agenda(self) -> list[Operation]:
        targets = [each for member, each in self._operations.items() if self._is_target(member)]
        others = [each for member, each in self._operations.items() if not self._is_target(member)]
        chosen = [self._random.choice(each) for each in (*targets, *self._suppliers(others))]
        self._random.shuffle(chosen)
        return [*self.catalogue.makers, *chosen]

    def _suppliers(self, others: list[list[Operation]]) -> list[list[Operation]]:
        """The operations that make what the targets need, directly or not."""
        types = self.catalogue.types
        owners = {
            each.owner for member, each in self._plan.entries.items() if self._is_target(member)
        }
        makers: dict[str, list[list[Operation]]] = defaultdict(list)
        for variants in others:
            if result := variants[0].result:
                for name in (result, *types[result].supertypes):
                    makers[name].append(variants)
        needed = [name for name in types if full_name(name) in owners]
        needed += [each for name in needed for each in types[name].supertypes if each in types]
        for member, variants in self._operations.items():
            needed += _inputs(variants[0]) if self._is_target(member) else ()
        chosen: dict[str, list[Operation]] = {}
        seen = {"System::Object", "System::ValueType"}
        for name in needed:
            if name not in seen and not types[name].is_literal:
                seen.add(name)
                needed += types[name].parts
                for variants in makers[name]:
                    chosen[variants[0].id] = variants
                    needed += _inputs(variants[0])
        return list(chosen.values())

    def _attempt(self, operation: Operation) -> Trial | None:
        entry = self._plan.entries.get(operation.id)
        writes = entry is not None and Effect.WRITES_ARGUMENT in entry.effects
        steps = self._pool.extend(operation, names_collections=writes)
        if steps is None or steps in self._tried or self._losses[operation.id] >= _MOST_LOSSES:
            return None
        if calls_any(steps, self.blocked):
            return None
        self._tried.add(steps)
        outcome = run(self._runner, steps)
        if outcome is None:
            if self._runner.attempt:
                self.blocked[operation.id] = self._runner.attempt
            else:
                self._losses[operation.id] += 1
            return None
        if len(outcome.values) < len(steps) - 1:
            return None
        trial = Trial(steps, outcome)
        if outcome.thrown is None:
            self._learn(trial)
        return trial

    def _learn(self, trial: Trial) -> None:
        """Pools the result, and whatever the call changed."""
        steps, outcome = trial
        for index in (len(steps) - 1, *trial.changed(self._plan)):
            name, value = steps[index].type, outcome.values[index]
            if name is None or value.exact is None:
                continue
            type_ = self.catalogue.types[name]
            if name == "System::String" and value.text and len(value.text) < 40:
                self._remember(trial.operation, value.text)
            if type_.shape in (Shape.OBJECT, Shape.DELEGATE) and value.text is None:
                members = self.catalogue.members(name, value.exact)
                if (name, value.exact) not in self._kinds:
                    self._kinds.add((name, value.exact))
                    self._offer(members)
                implicit = (each.id for each in members if each.name in _IMPLICIT)
                is_passable = all(map(self._plan.may_call, implicit))
                self._pool.add(Made(steps, index), value, is_passable=is_passable)

    def _remember(self, operation: Operation, text: str) -> None:
        texts = self._pool.texts[operation.receiver or operation.owner]
        # Braces mark a dump of an object, such as a record's `ToString`, which nothing parses.
        # With I/O permitted, a path or an address that the code knows must not become an argument.
        if text not in texts and "{" not in text and self._plan.permitted <= {Risk.UNPROVEN}:
            texts.append(text)

    def _offer(self, operations: list[Operation]) -> None:
        for operation in operations:
            if self._plan.may_call(operation.id):
                self._operations[operation.id].append(operation)


def _inputs(operation: Operation) -> list[str]:
    return [*filter(None, [operation.receiver]), *(each.type for each in operation.parameters)]
