"""What the scanned code, tests apart, tells its libraries to do in every later call."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import methodcaller

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, id_of, name_of
from purity._analysis.ir.routes import REGISTERED
from purity._analysis.linking.uses import Uses
from purity._base.wildcards import matches


class Configuration:
    def __init__(self, uses: Uses) -> None:
        self._uses = uses
        self._answers: dict[str, bool] = {}

    def calls(self, member: str) -> bool:
        """`member` is the end of a full name, as in `Type.Member`, and may have wildcards."""
        if member not in self._answers:
            pattern, uses = f"*.{member}", self._uses
            hint = max(member.rpartition(".")[2].split("*"), key=len)
            callees = uses.callees(lambda key: hint in key and matches(pattern, name_of(key)))
            callers = (caller for callee in callees for caller, _ in uses.calls(callee))
            self._answers[member] = not all(caller.is_test for caller in callers)
        return self._answers[member]

    @cached_property
    def registered(self) -> Mapping[str, Sequence[str]]:
        """The names of the unseen classes that are registered, by an interface's simple name."""
        found: dict[str, list[str]] = {}
        for contract, name in sorted(set(self._registrations())):
            found.setdefault(contract, []).append(name)
        return found

    def _registrations(self) -> Iterator[tuple[str, str]]:
        uses = self._uses
        for token in uses.naming.select(methodcaller("startswith", REGISTERED)):
            for key, step in uses.naming[token]:
                if type(step) is ir.TypeToken and not uses.heading(key).is_test:
                    name = id_of(step.type.arguments[0].name).lstrip("?")
                    yield token.removeprefix(REGISTERED), name

    def applied_to(self, model: Procedure) -> Sequence[ir.Instruction]:
        """A library member's instructions, less the unseen code that nothing switches on."""
        return [
            step
            for step in model.instructions
            if type(step) is not ir.Opaque or not step.switch or self.calls(step.switch)
        ]
