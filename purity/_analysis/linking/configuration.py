"""What the scanned code, tests apart, tells its libraries to do in every later call."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, id_of, name_of
from purity._analysis.ir.routes import REGISTERED
from purity._analysis.linking.uses import Uses
from purity._base.wildcards import matches


class Configuration:
    def __init__(self, uses: Uses) -> None:
        self._uses = uses
        self.answers: dict[str, bool] = {}
        """Those that `calls` has given."""

    def calls(self, member: str) -> bool:
        """`member` is the end of a full name, as in `Type.Member`, and may have wildcards."""
        if member not in self.answers:
            pattern = f"*.{member}"
            self.answers[member] = any(matches(pattern, name) for name in self._called)
        return self.answers[member]

    @cached_property
    def _called(self) -> set[str]:
        return {
            name_of(callee)
            for callee, calls in self._uses.index.calls.items()
            if not all(caller.is_test for caller, _ in calls)
        }

    @cached_property
    def registered(self) -> Mapping[str, Sequence[str]]:
        """The names of the unseen classes that are registered, by an interface's simple name."""
        found: dict[str, list[str]] = {}
        for contract, name in sorted(set(self._registrations())):
            found.setdefault(contract, []).append(name)
        return found

    def _registrations(self) -> Iterator[tuple[str, str]]:
        for procedure in self._uses.procedures.values():
            for step in () if procedure.is_test else procedure.instructions:
                if type(step) is ir.TypeToken and step.type.name.startswith(REGISTERED):
                    name = id_of(step.type.arguments[0].name).lstrip("?")
                    yield step.type.name.removeprefix(REGISTERED), name

    def applied_to(self, model: Procedure) -> Sequence[ir.Instruction]:
        """A library member's instructions, less the unseen code that nothing switches on."""
        return [
            step
            for step in model.instructions
            if type(step) is not ir.Opaque or not step.switch or self.calls(step.switch)
        ]
