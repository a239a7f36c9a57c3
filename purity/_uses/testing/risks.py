"""What running a member might do outside its process, whether or not its verdict says so."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum
from typing import Final

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.effects.solution import Solution
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, id_of, name_of, owner_of
from purity._base.vocabulary import Assumption, Cause, Effect, Kind
from purity._uses.testing.callers import callers_in, spread


class Risk(StrEnum):
    """Why a member is not run unless the user permits it."""

    IO = "io"
    UNSEEN = "unseen"
    UNPROVEN = "unproven"
    """Its IL is not proven free of I/O. Confinement answers that, and so does either permit."""


_HARMLESS: Final = frozenset((Cause.OPEN_DELEGATE, Cause.POINTER))
"""A delegate's risks bar the code that makes it, and a write to memory is no I/O."""
_SHOWN_BY_IL: Final = frozenset((Cause.UNIMPLEMENTED, Cause.UNSUPPORTED, Cause.DYNAMIC))
"""These lead only to members that the code names, so they may run confined."""
_READERS: Final = (
    "System.Reflection.FieldInfo.GetValue",
    "System.Reflection.PropertyInfo.GetValue",
)
"""These lead only to getters, and may too. Comparing objects member by member needs them."""
_LIBRARIES: Final = frozenset((Cause.UNRESOLVED, Cause.UNCATALOGUED))
_CALLBACKS: Final = (
    *(ir.Protocol.FORMAT, ir.Protocol.EQUATE, ir.Protocol.COMPARE),
    *(ir.Protocol.ENUMERATE, ir.Protocol.CONSULT),
)
"""What any holder of an object may call, while the analysis assumes that it is harmless."""


def charged_risks(solution: Solution, key: str, *, trusts_libraries: bool = False) -> set[Risk]:
    """The risks in the effects and the blockers that the analysis charges to a procedure."""
    behaviour = solution.behaviour(key)
    excused = _HARMLESS | _LIBRARIES if trusts_libraries else _HARMLESS
    risks = {Risk.IO} if Effect.IO in behaviour.effects else set()
    return risks | {
        Risk.UNPROVEN if cause in _SHOWN_BY_IL or subject in _READERS else Risk.UNSEEN
        for cause, subject in ((blocker.cause, blocker.subject) for blocker in behaviour.blockers)
        if cause not in excused
    }


def may_only_dispose(behaviour: Behaviour) -> bool:
    """Whether the only input or output charged to it, if any, may be disposing of an object."""
    kinds = {kind for kind in behaviour.kinds if kind.effect is Effect.IO}
    return kinds <= {Kind.OTHER} and Assumption.DECLARATION not in behaviour.assumptions


def latent_risks(solution: Solution, trusted: Collection[str]) -> Mapping[Risk, set[str]]:
    """For each risk, the keys of the procedures and the types that have it though not charged.

    No verdict charges a type initialiser to whoever sets it off, a delegate to whoever makes it,
    or a finaliser or a callback to whoever makes the object. `trusted` has the IDs of the members
    that may call a missing library.
    """
    scanned = [each.procedure for each in solution.units.values() if each.procedure.file]
    callers, users = callers_in(solution), _users(solution)
    sources: dict[Risk, list[str]] = defaultdict(list)
    for procedure in scanned:
        if procedure.role is Role.TYPE_INITIALIZER or _is_named(procedure, "Finalize"):
            key = procedure.key
            users[key].append(procedure.owner)
            for risk in charged_risks(solution, key, trusts_libraries=id_of(key) in trusted):
                sources[risk].append(key)
    # Too many a `ToString` is unseen to bar its type for that. The explorer never passes one on.
    sources[Risk.IO] += _makers_of_io_callbacks(solution, scanned)
    latent = {risk: spread(sources[risk], callers, users) for risk in (Risk.IO, Risk.UNSEEN)}
    for risk in latent:
        leavers = _leavers_of_delegates(solution, scanned, callers, risk)
        latent[risk] |= leavers
        # To bar all that set off a type initialiser for a delegate in some table would bar most
        # of a program. So the other half is barred: whatever might invoke that delegate.
        if any(each.role is Role.TYPE_INITIALIZER and each.key in leavers for each in scanned):
            latent[Risk.UNSEEN] |= {e.key for e in scanned if _invokes_unknown(solution, e.key)}
    # An abridged summary may have lost a call, which the IL still has.
    abridged = (key for key, unit in solution.units.items() if unit.is_abridged)
    latent[Risk.UNPROVEN] = spread(abridged, callers)
    return latent


def _users(solution: Solution) -> defaultdict[str, list[str]]:
    """The procedures that may set off each type's initialiser, or that make each delegate."""
    users = defaultdict(list)
    for key, unit in solution.units.items():
        statics = (*unit.facts.statics_read, *unit.facts.statics_written)
        types = (unit.procedure.owner, *map(owner_of, statics))
        for used in (*types, *_delegates_made_by(unit.procedure, solution)):
            users[used].append(key)
    return users


def _leavers_of_delegates(
    solution: Solution, scanned: list[Procedure], callers: Mapping[str, list[str]], risk: Risk
) -> set[str]:
    """The procedures that make a delegate with the risk, and leave it for other code to invoke."""
    makers: dict[str, list[str]] = defaultdict(list)
    for procedure in scanned:
        for delegate in _delegates_made_by(procedure, solution):
            makers[delegate].append(procedure.key)
    leavers = (
        maker
        for delegate, keys in makers.items()
        if risk in charged_risks(solution, delegate)
        for maker in keys
        if risk not in charged_risks(solution, maker)
    )
    return spread(leavers, callers, makers)


def _invokes_unknown(solution: Solution, key: str) -> bool:
    """An argument that is itself a delegate is the runner's, but a `Lazy` may hold any."""
    behaviour = solution.behaviour(key)
    procedure = behaviour.procedure
    parameters = zip(procedure.formals, procedure.parameter_types, strict=False)
    invoked = (type_ for formal, type_ in parameters if formal.name in behaviour.conditions)
    return (
        Effect.RAISES_EVENT in behaviour.effects
        or any(each.cause is Cause.OPEN_DELEGATE for each in behaviour.blockers)
        or any(id_of(each).startswith("System.Lazy`") for each in invoked)
    )


def _delegates_made_by(procedure: Procedure, solution: Solution) -> Iterator[str]:
    for instruction in procedure.instructions:
        if isinstance(instruction, ir.Closure) and instruction.procedure in solution.units:
            yield instruction.procedure


def _makers_of_io_callbacks(solution: Solution, scanned: list[Procedure]) -> Iterator[str]:
    """The constructors of the objects that do I/O when they are formatted, compared or read."""
    steppers = {each.owner: each.key for each in scanned if _is_named(each, "MoveNext")}
    for constructor in (each for each in scanned if each.role is Role.CONSTRUCTOR):
        outline = solution.linker.hierarchy.outline(constructor.owner)
        known = outline.implementations if outline else {}
        keys = [key for each in _CALLBACKS for key in known.get(each.value, ())]
        keys += filter(None, [steppers.get(constructor.owner)])
        own = (key for key in keys if key in solution.units and key in solution.linker.scanned)
        if any(Risk.IO in charged_risks(solution, key) for key in own):
            yield constructor.key


def _is_named(procedure: Procedure, name: str) -> bool:
    """Whether it is such a method without parameters, or an explicit implementation of one."""
    key = procedure.key
    return name_of(key).endswith((f".{name}", f"#{name}")) and "(" not in id_of(key)
