"""PUR005: a call that changes a copy of a struct, which is then thrown away."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from purity._analysis.solver.nodes import Origin, Root
from purity._analysis.solver.summary import Change
from purity._analysis.verdicts.evidence import explain
from purity._base.vocabulary import Effect
from purity._csharp.binding import bound, shapes
from purity._csharp.binding.walk import walk
from purity._csharp.lowering.places import is_reference
from purity._csharp.symbols.members import INDEXER, Field, Method, MethodKind, RefKind
from purity._uses.checks.bodies import Body, Build
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection
from purity._uses.reports.names import short_name


def _find(inspection: Inspection) -> Iterator[Fault]:
    assigns_itself = cache(_assigns_itself)
    for body in inspection.bodies:
        mutators = {each.key for each in body.callees if assigns_itself(body.build, each)}
        for call in walk(body.function) if mutators else ():
            if not (type(call) is bound.Call and call.is_written and call.method.key in mutators):
                continue
            if call.receiver and (copy := _copy(call.receiver, call, body)):
                what, advice = copy
                behaviour = body.build.behaviour(call.method.key)
                assert behaviour is not None
                chain = dict(explain([behaviour]).effects)[Effect.WRITES_THIS]
                message = f"{short_name(call.method.id)} changes only a copy of {what}"
                yield inspection.fault_at(body, call, message, advice, chain)


def _assigns_itself(build: Build, method: Method) -> bool:
    """Whether it changes the struct's own fields. A copy shares whatever those refer to."""
    if not method.owner.is_value_type or method.is_static or method.preserves_this:
        return False
    unit = build.program.solution.units.get(method.key)
    if method.kind is not MethodKind.ORDINARY or not (unit and unit.summary):
        return False
    return any(
        change is Change.MUTATE
        and node.root == Root(Origin.PARAMETER, 0)
        and not (node.path or node.is_deep or node.last)
        for node, change in unit.summary.writes
    )


def _copy(place: bound.Node, call: bound.Call, body: Body) -> tuple[str, str] | None:
    """What the compiler copies to make the call, and what to do about that."""
    store_back = "change a local variable, then store it back"
    match place:
        case bound.Sequence(steps=[bound.Assign(rebinds=True, value=bound.Branch() as choice)]):
            return next(filter(None, (_copy(arm, call, body) for arm in choice.arms)), None)
        case bound.Sequence(value=bound.Node() as value):
            return _copy(value, call, body)
        case bound.FieldAccess(field=field) if not field.is_ref:
            if field.is_readonly and not _may_assign(body.method, field):
                return f"the readonly field {field.name}", "remove 'readonly'"
            if place.receiver and field.owner.is_value_type:
                return _copy(place.receiver, call, body)
        case bound.This() if body.method.preserves_this:
            return "'this' in a readonly member", "remove 'readonly'"
        case bound.Variable(local=local) if local.ref_kind is RefKind.IN:
            return f"the read-only reference {local.name}", "pass or hold it by 'ref'"
        case bound.Variable(local=local) if local in _unread_elements(body.function):
            return f"the element in {local.name}", "loop by index, and store the element back"
        case bound.AddressOf(place=inner):
            return _copy(inner, call, body)
        case _ if name := _readonly_source(place):
            what = "the element" if name == INDEXER else f"what {name} refers to"
            return f"{what}, which is 'ref readonly'", "return it by 'ref', or change the original"
        case bound.PropertyAccess(property=property_) if not is_reference(place):
            what = "the element" if property_.is_indexer else f"the property {property_.name}"
            return (what, store_back) if _is_for_the_change(call, body) else None
        case bound.Call() if not is_reference(place) and _is_for_the_change(call, body):
            return f"what {short_name(place.method.id)} returns", store_back
        case bound.Convert(operand=operand) if operand.type and _is_for_the_change(call, body):
            kind = "boxed" if operand.type.is_reference_type else "unwrapped"
            return f"the {kind} value", store_back
    return None


def _readonly_source(place: bound.Node) -> str | None:
    """The name of what gives the place, if that returns a `ref readonly`."""
    match place:
        case bound.Call(method=method) if method.returns_readonly_ref:
            return method.name
        case bound.PropertyAccess(property=property_) if property_.getter:
            return property_.name if property_.getter.returns_readonly_ref else None
        case bound.Invoke(callee=bound.Lambda(function=function)):
            return "a local function's result" if function.returns_readonly_ref else None
        case bound.Invoke(callee=callee) if signature := shapes.function_signature(callee.type):
            return "a delegate's result" if signature.returns_readonly_ref else None
    return None


def _may_assign(method: Method, field: Field) -> bool:
    kind = MethodKind.STATIC_CONSTRUCTOR if field.is_static else MethodKind.CONSTRUCTOR
    initialises = method.kind is kind or (method.is_init and not field.is_static)
    return initialises and method.owner.definition is field.owner.definition


def _is_for_the_change(call: bound.Call, body: Body) -> bool:
    """A temporary is fair to use up for a result, or for some other effect."""
    method, unit = call.method, body.build.program.solution.units[call.method.key]
    has_result = method.return_type or any(p.ref_kind is RefKind.OUT for p in method.parameters)
    behaviour = body.build.behaviour(method.key)
    assert behaviour is not None
    assert unit.summary is not None
    reaches_further = any(
        node.path or node.is_deep or node.root.number for node, _ in unit.summary.writes
    )
    others = {Effect.WRITES_STATIC, Effect.IO, Effect.RAISES_EVENT} & behaviour.effects.keys()
    return not (has_result or reaches_further or others or behaviour.blockers)


def _unread_elements(function: bound.Function) -> set[bound.Local]:
    """The `foreach` variables that are named only once, and so never read after that call."""
    nodes = list(walk(function))
    uses = Counter(each.local for each in nodes if type(each) is bound.Variable)
    found = set()
    for node in nodes:
        match node:
            case bound.Assign(place=bound.Variable(local=local), value=bound.Enumerate()):
                if uses[local] == 2:
                    found.add(local)
    return found


RULE = Rule(
    code="PUR005",
    name="mutated-copy",
    summary="A call changes a hidden copy of a struct",
    help="The compiler copies a struct that comes from a readonly field, an 'in' parameter, a "
    "property, an indexer, a box or a foreach loop. A method that changes the struct changes only "
    "that copy. Call it on a variable or a writable field, or make the type a class.",
    find=_find,
)
