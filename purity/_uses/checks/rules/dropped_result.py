"""PUR002: the result of a pure call is dropped."""

from collections.abc import Iterator
from functools import cache
from typing import Final

from msgspec.structs import replace

from purity._analysis.effects.solution import Behaviour
from purity._base.vocabulary import Assumption, Effect
from purity._csharp.binding import bound
from purity._csharp.binding.walk import children
from purity._csharp.symbols.members import Method, MethodKind, RefKind
from purity._csharp.symbols.types import Accessibility, NamedType
from purity._uses.checks.bodies import Body, Build
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection
from purity._uses.checks.probes import SIDE_EFFECTS, Probe, probe_of, run_probes
from purity._uses.checks.statements import Statement, call_statements, written_alone
from purity._uses.checks.variables import shared_variables
from purity._uses.claims.attributes import own_claim
from purity._uses.claims.calls import waits
from purity._uses.claims.results import needs_its_result
from purity._uses.reports.names import short_name

_OWN_CACHE: Final = 2
"""The length of a chain from a probe to a write in the method that it calls."""


def _find(inspection: Inspection) -> Iterator[Fault]:
    may_be_pure = cache(_may_be_pure)
    sites: list[tuple[Statement, Probe]] = []
    for body in inspection.bodies:
        suspects = {each.key: each.name for each in body.callees if may_be_pure(body.build, each)}
        if not suspects or _is_benchmark(body.method):
            continue
        written = written_alone(body.encoded)
        if any(name in suspects.values() for _, name in written):
            sites += (
                (each, _probe(body, each.call))
                for each in call_statements(body.function, written)
                if each.call.method.key in suspects
            )
    behaviours = run_probes([each for _, each in sites])
    for (statement, probe), behaviour in zip(sites, behaviours, strict=True):
        if _is_pure(behaviour) and not _has_a_purpose(statement, behaviour, probe.body):
            call = statement.call
            doubt = _doubt(call, behaviour, inspection)
            name, outcome = short_name(call.method.id), doubt or "does nothing"
            message = f"the result of {name} is dropped, so the call {outcome}"
            advice = "use the result, or write '_ =' before the call"
            fault = inspection.fault_at(probe.body, call, message, advice)
            yield replace(fault, is_doubtful=doubt is not None)


def _may_be_pure(build: Build, method: Method) -> bool:
    """Rules out most callees before any body is bound."""
    if method.kind is not MethodKind.ORDINARY or method.return_type is None:
        return False
    behaviour = build.behaviour(method.key)
    return behaviour is None or method.is_abstract or _is_harmless(behaviour)


def _is_harmless(behaviour: Behaviour) -> bool:
    return not (behaviour.blockers or any(each in behaviour.effects for each in SIDE_EFFECTS))


def _is_pure(behaviour: Behaviour) -> bool:
    return _is_harmless(behaviour) and not behaviour.conditions


def _probe(body: Body, call: bound.Call) -> Probe:
    """The call alone: what its operands do in being worked out is not wasted."""
    shared = shared_variables(body.function, [call])

    def operand(node: bound.Node) -> bound.Node:
        if isinstance(node, bound.Lambda | bound.Constant):
            return node
        if isinstance(node, bound.MethodReference):
            return replace(node, receiver=node.receiver and operand(node.receiver))
        if isinstance(node, bound.Convert):
            return replace(node, operand=operand(node.operand))
        shared[local := bound.Local("", node.type)] = RefKind.REF
        return bound.Variable(node.span, node.type, local)

    receiver = call.receiver and operand(call.receiver)
    alone = replace(call, receiver=receiver, arguments=tuple(map(operand, call.arguments)))
    return probe_of(body, alone, shared)


def _has_a_purpose(statement: Statement, behaviour: Behaviour, body: Body) -> bool:
    """Whether the call is made to see if it throws, to wait, or to have some work done early."""
    call, effects = statement.call, behaviour.effects
    throws = Effect.THROWS in effects
    if not needs_its_result(call.method, throws=throws):
        return True
    if waits(body.build.program.solution, call.method.key):
        return True
    if (filling := effects.get(Effect.FILLS_CACHE)) and filling.length <= _OWN_CACHE:
        return True
    is_exercised = statement.is_tried or body.build.program.project.is_test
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
    "Use the result, delete the call, or write '_ =' before it.",
    find=_find,
)
