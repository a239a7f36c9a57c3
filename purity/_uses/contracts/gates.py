"""`through`: the members behind which a contract allows anything."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Final

from purity._analysis.effects.call_graph import CallGraph, Deed, Link, steps_of
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, id_of, is_key, owner_of
from purity._analysis.ir.routes import ROUTE
from purity._analysis.linking.linker import base_key
from purity._analysis.solver.facts import HEADING
from purity._base.vocabulary import Blocker
from purity._uses.contracts.patterns import Pattern, fits_unseen, names_in, names_of
from purity._uses.reports.names import full_name


def names_called(call: ir.Call) -> tuple[str, ...]:
    """The callee's own names, and those that it has in the type that it is called on."""
    if not is_key(call.callee):
        return ()
    receiver = call.receiver_type.name
    return names_of(call.callee) + (names_in(receiver, call.callee) if is_key(receiver) else ())


class Gates:
    """Stops a walk at them, and wherever it comes back into the contract's own code.

    Naming an interface does not excuse a direct call of its implementation: that goes round it.
    """

    def __init__(
        self, graph: CallGraph, through: Iterable[str], is_inside: Callable[[str], bool]
    ) -> None:
        self._graph, self._is_inside = graph, is_inside
        self.patterns: Final = [Pattern(text) for text in through]
        self._fit: Final = cache(self._any_fits)

    def _any_fits(self, names: Sequence[str]) -> bool:
        return any(pattern.fits(names) for pattern in self.patterns)

    def stop(self, caller: str, link: Link) -> bool:
        if self._is_inside(link.callee) or self.allow(caller, link):
            return True
        # A member of the contract's own answers for every target of a call that is written in it.
        deferrers = list(self._graph.deferrers(caller, link)) if link.is_callback else ()
        return bool(deferrers) and all(map(self._is_inside, deferrers))

    def allow(self, caller: str, link: Link) -> bool:
        if not self.patterns or self._is_own_lambda(caller, link):
            return False
        procedure = self._graph.procedure
        if self.is_gate(procedure(link.callee)) or self.is_called(procedure(caller), link.at):
            return True
        # A callee has left its call of an interface for this caller to resolve.
        targets = self._graph.targets(link.callee) if link.is_callback else ()
        return bool(targets) and all(map(self._implements_one, targets))

    def _is_own_lambda(self, caller: str, link: Link) -> bool:
        """Whether the caller makes what is run, which a gate only calls back."""
        made = (base_key(own.callee) for own in self._graph.lambdas(caller))
        return (
            base_key(link.callee) in made and not self._graph.procedure(link.callee).is_expression
        )

    def hide(self, deed: Deed) -> bool:
        if not self.patterns:
            return False
        if isinstance(deed.subject, Blocker) and self._fit((full_name(deed.subject.subject),)):
            return True
        places = ((self._graph.procedure(step.procedure), step.at) for step in steps_of(deed.trace))
        return any(self.is_gate(code) or self.is_called(code, at) for code, at in places)

    def is_gate(self, procedure: Procedure) -> bool:
        return procedure.role is not Role.STUB and self._fit(names_of(procedure.member))

    def _implements_one(self, key: str) -> bool:
        return any(self._fit(names_of(slot)) for slot in self._graph.slots(key) if is_key(slot))

    def lies_behind(self, procedure: Procedure) -> bool:
        """Whether it is one of them, or implements one that a pattern spells out.

        `MediatR.*` is not meant to excuse every class that implements an interface of MediatR's.
        """
        slots = filter(is_key, self._graph.slots(procedure.key) if self.patterns else ())
        names = [
            name for slot in slots for name in (*names_of(slot), full_name(id_of(owner_of(slot))))
        ]
        return self.is_gate(procedure) or any(pattern.spells(names) for pattern in self.patterns)

    def is_called(self, procedure: Procedure, at: int) -> bool:
        """Whether the instruction calls one of them."""
        step = None if at == HEADING or not self.patterns else procedure.instructions[at]
        if type(step) is ir.Opaque:
            return any(fits_unseen(pattern, step) for pattern in self.patterns)
        if type(step) is not ir.Call:
            return False
        if step.callee.startswith(ROUTE):
            step = _sender_of(procedure, at) or step
        return self._fit(names_called(step))


def _sender_of(procedure: Procedure, at: int) -> ir.Call | None:
    """The call of the mediator, which a route to a message's handlers follows."""
    earlier = reversed(procedure.instructions[:at])
    return next((step for step in earlier if type(step) is ir.Call and is_key(step.callee)), None)
