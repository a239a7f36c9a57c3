"""PUR002: the result of a pure call, a new object or a lazy sequence is dropped."""

from collections.abc import Iterator
from functools import cache
from typing import Final

from msgspec.structs import replace

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.solver.facts import Certainty
from purity._analysis.verdicts.evidence import explain
from purity._base.vocabulary import Assumption, Effect
from purity._csharp.binding import bound, shapes
from purity._csharp.binding.walk import children
from purity._csharp.library.layout import is_named
from purity._csharp.symbols.members import Method, MethodKind
from purity._csharp.symbols.types import Accessibility, NamedType
from purity._uses.checks.bodies import Body, Build
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection
from purity._uses.checks.passes import is_sequence
from purity._uses.checks.probes import SIDE_EFFECTS, Probe, probe_of_call, run_probes
from purity._uses.checks.statements import (
    ADD,
    Invocation,
    Statement,
    call_statements,
    is_exception,
    written_alone,
)
from purity._uses.checks.variables import shared_variables
from purity._uses.checks.wording import deed
from purity._uses.claims.attributes import own_claim
from purity._uses.claims.calls import waits
from purity._uses.claims.results import needs_its_result
from purity._uses.reports.names import short_name

_OWN_CACHE: Final = 2
"""The length of a chain from a probe to a write in the method that it calls."""
_HIDDEN: Final = (MethodKind.STATIC_CONSTRUCTOR, MethodKind.FINALIZER)
_ENUMERATORS: Final = ("System.Collections.IEnumerator", "System.Collections.Generic.IEnumerator`1")
"""An iterator may return one of these, as Unity's coroutines do."""


def _find(inspection: Inspection) -> Iterator[Fault]:
    is_suspect = cache(_is_suspect)
    sites: list[tuple[Statement, Probe]] = []
    for body in inspection.bodies:
        suspects = {one.key: one.name for one in body.callees if is_suspect(body.build, one)}
        if not suspects or _is_benchmark(body.method):
            continue
        written = written_alone(body)
        names = {ADD, *(name for _, name in written)}
        if not names.isdisjoint(suspects.values()):
            sites += (
                (statement, _probe(body, statement.call))
                for statement in call_statements(body.function, written)
                if _key_of(statement.call) in suspects
            )
    behaviours = run_probes([probe for _, probe in sites])
    for (statement, probe), behaviour in zip(sites, behaviours, strict=True):
        call, body = statement.call, probe.body
        if isinstance(call, bound.New):
            yield from _dropped_object(inspection, body, call, behaviour, statement.is_tried)
        elif not _is_pure(behaviour):
            yield from _dropped_query(inspection, body, call, behaviour)
        elif not _has_a_purpose(call, behaviour, body, statement.is_tried):
            yield _dropped_value(inspection, body, call, behaviour)


def _probe(body: Body, call: Invocation) -> Probe:
    return probe_of_call(body, call, shared_variables(body.function, [call]))


def _dropped_value(
    inspection: Inspection, body: Body, call: bound.Call, behaviour: Behaviour
) -> Fault:
    name, doubt = short_name(call.method.id), _doubt(call, behaviour, inspection)
    message = f"the result of {name} is dropped, so the call {doubt or 'does nothing'}"
    advice = "use the result, or write '_ =' before the call"
    if not call.is_written:
        message = f"the initialiser drops the result of {name}, so the element is not added"
        advice = "assign a collection that has the elements, as with '= [a, b]'"
    return replace(inspection.fault_at(body, call, message, advice), is_doubtful=bool(doubt))


def _dropped_query(
    inspection: Inspection, body: Body, call: bound.Call, behaviour: Behaviour
) -> Iterator[Fault]:
    """Its effects are in a sequence that nothing will enumerate."""
    explanation = explain([behaviour])
    chains = [chain for effect, chain in explanation.effects if effect in SIDE_EFFECTS]
    starts = [chain[0] for chain in (*chains, *(chain for _, chain in explanation.blockers))]
    is_all_deferred = all(start.is_deferred for start in starts)
    # One override may be an iterator, and another do its work at once.
    is_sure = all(start.certainty is Certainty.CERTAIN for start in starts) or not call.is_virtual
    if starts and is_all_deferred and is_sure and not body.build.program.project.is_test:
        chain = min(chains, key=len, default=())
        name, lost = short_name(call.method.id), f": {deed(chain)}" if chain else ""
        message = f"the result of {name} is dropped, so its code never runs{lost}"
        advice = "enumerate the result, or write a foreach loop"
        yield inspection.fault_at(body, call, message, advice, chain)


def _dropped_object(
    inspection: Inspection, body: Body, new: bound.New, behaviour: Behaviour, is_tried: bool
) -> Iterator[Fault]:
    assert isinstance(new.type, NamedType)
    definition, is_test = new.type.definition, body.build.program.project.is_test
    may_throw = Effect.THROWS in behaviour.effects or not definition.is_source
    if is_exception(new.type):
        if not (is_test and Effect.THROWS in behaviour.effects):
            message = f"a new {definition.name} is dropped, and never thrown"
            yield inspection.fault_at(body, new, message, "write 'throw' before it")
    elif _is_pure(behaviour) and not (is_tried or is_test or _has_hidden_code(new.type)):
        outcome = "can only throw" if may_throw else "does nothing"
        message = f"a new {definition.name} is dropped, so making it {outcome}"
        fault = inspection.fault_at(body, new, message, "use it, or write '_ =' before it")
        yield replace(fault, is_doubtful=may_throw)


def _has_hidden_code(type_: NamedType) -> bool:
    """An object may be made only to have a static constructor or a finaliser run."""
    return any(
        isinstance(member, Method) and member.kind in _HIDDEN and member.synthesis is None
        for base in shapes.lineage(type_)
        if base.definition.is_source
        for member in base.definition.all_members
    )


def _key_of(call: Invocation) -> str | None:
    method = call.method if isinstance(call, bound.Call) else call.constructor
    return method.key if method else None


def _is_suspect(build: Build, method: Method) -> bool:
    """Rules out most callees before any body is bound."""
    if method.kind is MethodKind.CONSTRUCTOR:
        return True
    if method.kind is not MethodKind.ORDINARY or method.return_type is None:
        return False
    if is_sequence(method.return_type) or is_named(method.return_type, *_ENUMERATORS):
        return True
    behaviour = build.behaviour(method.key)
    return behaviour is None or method.is_abstract or _is_harmless(behaviour)


def _is_harmless(behaviour: Behaviour) -> bool:
    return not (behaviour.blockers or any(each in behaviour.effects for each in SIDE_EFFECTS))


def _is_pure(behaviour: Behaviour) -> bool:
    return _is_harmless(behaviour) and not behaviour.conditions


def _has_a_purpose(call: bound.Call, behaviour: Behaviour, body: Body, is_tried: bool) -> bool:
    """Whether the call is made to see if it throws, to wait, or to have some work done early."""
    effects = behaviour.effects
    throws = Effect.THROWS in effects
    if not needs_its_result(call.method, throws=throws):
        return True
    if not call.is_written:
        return not _seems_to_work_in_place(call)
    if waits(body.build.program.solution, call.method.key):
        return True
    if (filling := effects.get(Effect.FILLS_CACHE)) and filling.length <= _OWN_CACHE:
        return True
    is_exercised = is_tried or body.build.program.project.is_test
    if _seems_to_work_in_place(call):
        return is_exercised and throws
    is_forced = Assumption.ENUMERATION in behaviour.assumptions and not _is_deferred(call)
    return is_exercised or is_forced or Effect.NONDETERMINISTIC in effects


def _doubt(call: bound.Call, behaviour: Behaviour, inspection: Inspection) -> str | None:
    """What the call may do all the same."""
    if _may_validate(call, behaviour):
        return "can only throw"
    # A project often declares `bool Save()` with a null object, and leaves the real one to another.
    is_internal = call.method.owner.definition.accessibility is not Accessibility.PUBLIC
    if Assumption.CLOSED_WORLD in behaviour.assumptions and not (call.is_virtual and is_internal):
        callee = call.method.definition
        attributes = inspection.settings.pure_attributes(
            callee.source.file if callee.source else ""
        )
        is_claimed = own_claim(callee, attributes)
        if not (is_claimed or _seems_to_work_in_place(call) or _is_deferred(call)):
            return "does nothing, unless it reaches an override that was not scanned"
    return None


def _may_validate(call: bound.Call, behaviour: Behaviour) -> bool:
    """A library's members may throw without the analysis saying so, as `Parse` does."""
    may_throw = Effect.THROWS in behaviour.effects or not call.method.owner.definition.is_source
    is_like_its_operand = any(_is_like(each, call) for each in children(call)[:1])
    return may_throw and not (is_like_its_operand or _is_deferred(call))


def _seems_to_work_in_place(call: bound.Call) -> bool:
    subject = call.arguments[0] if call.method.is_extension else call.receiver
    return subject is not None and _is_like(subject, call)


def _is_like(operand: bound.Node, call: bound.Call) -> bool:
    """Whether the call gives a new value of the operand's kind, as `Trim` does."""
    given, made = operand.type, call.type
    if call.method.name == "ToString":
        return False
    if not (isinstance(given, NamedType) and isinstance(made, NamedType)):
        return given == made
    # `object` and interfaces have no base, and say too little of what a value is.
    is_base = made.base_type is not None and made.definition in given.definition.ancestors
    return is_base or given.definition is made.definition


def _is_deferred(call: bound.Call) -> bool:
    return isinstance(call.type, NamedType) and call.type.definition.name.endswith("Enumerable")


def _is_benchmark(method: Method) -> bool:
    return any(each.name.endswith("BenchmarkAttribute") for each in method.attributes)


RULE = Rule(
    code="PUR002",
    name="dropped-result",
    summary="The result of a pure call is dropped",
    help="A pure method changes nothing, so a call whose result is dropped does nothing. Often its "
    "author took it for a change in place, as with Add on an immutable list, or Trim on a string. "
    "An exception that is not thrown, and a query that is not enumerated, do nothing either. "
    "Use the result, delete the call, or write '_ =' before it.",
    find=_find,
)
