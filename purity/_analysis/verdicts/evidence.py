"""Puts the solver's traces into words."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, id_of, is_key, name_of, owner_of
from purity._analysis.solver.facts import HEADING, Action, Trace
from purity._analysis.verdicts.deferral import Deferral
from purity._analysis.verdicts.records import BlindSpot, Explanation, Step
from purity._base.spans import unpack
from purity._base.vocabulary import Assumption, Blocker, Effect, EffectOrKind, Kind

_DEEDS: Final[dict[str, str]] = {
    Effect.USES_THIS: "uses its own object",
    Effect.WRITES_STATIC: "changes global state",
    Effect.READS_STATIC: "reads global state",
    Effect.LOGS: "writes to a log",
    Effect.READS_CULTURE: "reads the current culture",
    Effect.THROWS: "throws",
    Effect.RAISES_EVENT: "raises an event",
    Effect.FILLS_CACHE: "fills a cache",
    Kind.DATABASE: "uses a database",
    Kind.NETWORK: "uses the network",
    Kind.FILE: "uses the file system",
    Kind.CONSOLE: "uses the console",
    Kind.PROCESS: "starts, inspects or ends a process",
    Kind.UI: "uses the user interface",
    Kind.WAIT: "waits",
    Kind.OTHER: "does input or output",
    Kind.CLOCK: "reads the clock",
    Kind.RANDOM: "draws a random value",
    Kind.ENVIRONMENT: "reads the environment",
    Kind.THREAD: "depends on the thread, or on how threads are scheduled",
    Kind.HASH: "depends on a hash that differs in each process",
}


def explain(behaviours: Sequence[Behaviour]) -> Explanation:
    """Explains one member, from its behaviour under each target framework."""
    effects: dict[EffectOrKind, tuple[Step, ...]] = {}
    blockers: dict[Blocker, tuple[Step, ...]] = {}
    for behaviour in behaviours:
        traces: list[tuple[EffectOrKind, Trace]] = [*behaviour.effects.items()]
        traces += behaviour.kinds.items()
        for effect, trace in traces:
            if effect not in effects or trace.certainty < effects[effect][0].certainty:
                effects[effect] = tuple(_steps(behaviour, trace))
        for blocker, blocked in behaviour.blockers.items():
            if blocker not in blockers:
                blockers[blocker] = tuple(_steps(behaviour, blocked.trace, blocker))
    return Explanation(
        tuple((effect, effects[effect]) for effect in Effect if effect in effects),
        tuple(blockers.items()),
        tuple(each for each in Assumption if any(each in one.assumptions for one in behaviours)),
        tuple((kind, effects[kind]) for kind in Kind if kind in effects),
        tuple(dict.fromkeys(name for one in behaviours for name in one.written_arguments)),
    )


def chain_of(
    behaviour: Behaviour, trace: Trace, blocker: Blocker | None = None
) -> tuple[Step, ...]:
    """The words for any trace that starts in the member."""
    return tuple(_steps(behaviour, trace, blocker))


def blind_spots(behaviour: Behaviour) -> Iterator[BlindSpot]:
    for (cause, subject), blocked in behaviour.blockers.items():
        sighting = blocked.sighting
        is_own = blocked.trace.next is None and sighting.trace.procedure == behaviour.procedure.key
        yield BlindSpot(
            cause,
            subject,
            blocked.depth,
            is_call=sighting.use in (ir.Use.CALL, ir.Use.DISCARDED_CALL),
            is_assignment=sighting.use is ir.Use.ASSIGNMENT,
            result_discarded=sighting.use is ir.Use.DISCARDED_CALL,
            exposes=behaviour.state_of(sighting.exposes if is_own else behaviour.exposed),
        )


def _steps(behaviour: Behaviour, first: Trace, blocker: Blocker | None = None) -> Iterator[Step]:
    chain = [first]
    while chain[-1].next:
        chain.append(chain[-1].next)
    places = [(behaviour.procedure_keyed(link.procedure), link) for link in chain]
    shown = [(procedure, link) for procedure, link in places if procedure.role is not Role.STUB]
    if not shown:
        return  # A stub that has nothing to call, explained by itself.
    actions = [f"calls {_name(procedure)}" for procedure, _ in shown[1:]]
    actions.append(deed_of(chain[-1], places[-1][0], blocker))
    deferral = Deferral(behaviour.procedure_keyed)
    if not blocker and deferral.awaits_own_result(first):
        actions[0] += ", only when its result is enumerated"
    tested: set[str] = set()
    for (procedure, link), action in zip(shown, actions, strict=True):
        place = procedure if link.at == HEADING else procedure.instructions[link.at]
        packed = getattr(place, "span", procedure.span)
        span = unpack(packed)
        member = behaviour.procedure_keyed(procedure.member)
        tested.update(storage for storage, tested_at in member.tests if tested_at <= span.line)
        tested.difference_update(behaviour.procedure.sets_for_caller)
        # A callee that is run for want of a value may leave it to its own callees to set that.
        setters = [member, *(_callees(member, behaviour) if tested and link is not first else ())]
        guards_itself = type(place) is ir.Call and place.guards_itself
        yield Step(
            id_of(procedure.member),
            dict(member.borrowed).get(packed, procedure.file),
            span,
            action,
            link.certainty,
            procedure.pack,
            is_lazy=guards_itself or any(tested.intersection(one.sets) for one in setters),
            is_locking=procedure.is_locking and (len(shown) > 2 or _pairs_locking(behaviour)),
            is_deferred=link is first and deferral.awaits_call_result(link),
        )


def _callees(procedure: Procedure, behaviour: Behaviour) -> Iterator[Procedure]:
    """The members of its own type that it calls."""
    keys = (step.callee for step in procedure.instructions if type(step) is ir.Call)
    own = (key for key in keys if is_key(key) and owner_of(key) == owner_of(procedure.key))
    return map(behaviour.procedure_keyed, own)


def _pairs_locking(behaviour: Behaviour) -> bool:
    """A member that takes a lock itself must release it too, and the other way round."""
    calls = (step for step in behaviour.procedure.instructions if type(step) is ir.Call)
    library = {call.callee for call in calls if call.callee.startswith("|")}
    return sum(behaviour.procedure_keyed(key).is_locking for key in library) > 1


def _name(procedure: Procedure) -> str:
    name = _short(procedure.member)
    return f"a lambda in {name}" if procedure.role is Role.LAMBDA else name


def _short(key: str) -> str:
    """`Cart.Total`, or for a backing field the property's name."""
    name = ".".join(re.sub(r"`+\d+", "", name_of(key)).split(".")[-2:])
    name = re.sub(r"\.\w\S*#(?=\w)", ".", name)  # An explicit implementation's interface.
    return re.sub(r"[<{](\w+)[>}]\w*", r"\1", name)


def deed_of(trace: Trace, procedure: Procedure, blocker: Blocker | None = None) -> str:
    """The words for a trace's last step."""
    subject = trace.subject
    is_member = is_key(subject)
    match trace.action:
        case Action.WRITES if is_member:
            return f"writes {_short(subject)}"
        case Action.WRITES if procedure.role is Role.LIBRARY:
            return "changes an object that it is given"
        case Action.WRITES:
            return "writes an element" if subject == ir.CONTENT else f"writes {subject}"
        case Action.DISPOSES:
            return "disposes an object that it is given"
        case Action.READS:
            return f"reads {_short(subject)}, which can change"
        case Action.INVOKES if subject == ir.Protocol.QUERY.value:
            return "runs a query"
        case Action.INVOKES if is_member:
            return f"invokes {_short(subject)}"
        case Action.INVOKES if not subject:
            return "invokes a delegate"
        case Action.PERFORMS:
            return _DEEDS[subject]
    return f"depends on {blocker.subject}" if blocker else "cannot be seen"
