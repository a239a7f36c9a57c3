"""Asks the runner whether the last call of a sequence changes anything."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Final

from msgspec import Struct

from purity._scan.observations.records import Change, Witness
from purity._uses.testing.operations import Type
from purity._uses.testing.plan import Plan
from purity._uses.testing.rendering import Script
from purity._uses.testing.runner import Runner
from purity._uses.testing.sequences import Steps
from purity._uses.testing.spelling import Speller
from purity._uses.testing.verification.running import encoded

_SECONDS_A_CALL: Final = 2
"""A call that changes something is made many times over."""
_SECONDS_TO_INITIALISE: Final = 20


class Silence(StrEnum):
    """Why a sequence gave no witness."""

    NO_CHANGE = auto()
    ONLY_CACHES = auto()
    NOT_CALLED = auto()
    """An earlier step threw."""
    LOST = auto()


class _Mutation(Struct, frozen=True):
    changes: tuple[Change, ...]
    proof: str
    calls: int
    """The change comes with the first call, or else with the second."""
    completion: str | None = None
    """A statement about `RESULT` that brings out the effects of an iterator or a task."""


class _Examination(Struct, frozen=True):
    silence: Silence = Silence.NO_CHANGE
    mutation: _Mutation | None = None


class Examiner:
    def __init__(self, runner: Runner, plan: Plan, types: Mapping[str, Type]) -> None:
        self._runner, self._types = runner, types
        self._permissions = _permissions(plan)
        self._is_watching = False
        self.watches_all_statics = True
        """False once running every type initialiser has proved fatal, or tried input or output."""

    @property
    def attempt(self) -> str | None:
        """What confinement refused during the last examination."""
        return self._runner.attempt

    def examine(self, steps: Steps) -> Witness | Silence:
        if not self._is_watching:
            self._watch()
        request = {"steps": encoded(steps)}
        examination = self._runner.ask("verify", request, _Examination, _SECONDS_A_CALL)
        self._is_watching = examination is not None
        if examination is None:
            return Silence.LOST
        if examination.mutation:
            return _witness(examination.mutation, steps, self._types)
        return examination.silence

    def _watch(self) -> None:
        """Starts a new process, since what ran earlier may have left no static to change."""
        self._runner.stop()
        request = {"permissions": self._permissions, "covers_all": True}
        if self.watches_all_statics:
            answer = self._runner.ask("watch", request, bool, _SECONDS_TO_INITIALISE)
            self.watches_all_statics = answer is not None
        if not self.watches_all_statics:
            self._runner.demand("watch", request | {"covers_all": False}, bool)


def _witness(mutation: _Mutation, steps: Steps, types: Mapping[str, Type]) -> Witness:
    last = len(steps) - 1
    script = Script(steps, types, Speller(), kept=[last] if mutation.completion else ())
    code = [script.statement(index) for index in range(last)]
    code += [f"{script.action(steps[last])};"] * (mutation.calls - 1)
    code.append(script.statement(last))
    if mutation.completion:
        code.append(mutation.completion.replace("RESULT", script.names[last]))
    return Witness(mutation.changes, mutation.proof, tuple(code))


def _permissions(plan: Plan) -> dict[str, object]:
    """As the runner's `Permissions`. A static field has the risks of its type's initialiser."""
    types = {entry.owner: True for entry in plan.entries.values()}
    for member, entry in plan.entries.items():
        if member.startswith("F:") and not plan.may_call(member):
            types[entry.owner] = False
    methods = list(filter(plan.may_call, plan.entries))
    return {"methods": methods, "types": types, "tolerated": plan.tolerated.value}
