"""Lowers one member. The table here is the one place that says which rule takes which node."""

from collections.abc import Mapping
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.ir.builder import Builder
from purity._analysis.ir.program import Procedure, Role
from purity._analysis.ir.unseen import unseen
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import signature_of
from purity._csharp.lowering import calls, functions, places, values
from purity._csharp.lowering.cache_sites import only_looked_up
from purity._csharp.lowering.caches import find_fills, preparations
from purity._csharp.lowering.context import Context, MemberContext, Rule
from purity._csharp.lowering.outlines import is_exposed, is_imported, types_within
from purity._csharp.lowering.placeholders import is_placeholder
from purity._csharp.lowering.storage import StoragePlan
from purity._csharp.symbols.members import Method, MethodKind, RefKind
from purity._csharp.symbols.types import Accessibility, array_of

_RULES: Final[Mapping[type[bound.Node], Rule]] = {
    bound.AddressOf: places.address,
    bound.Ambiguous: calls.read_result,
    bound.Assign: values.assign,
    bound.Await: values.await_,
    bound.Branch: values.branch,
    bound.Call: calls.call,
    bound.CaughtException: values.caught_exception,
    bound.Clone: values.clone,
    bound.Coalesce: values.coalesce,
    bound.Constant: values.constant,
    bound.Convert: values.convert,
    bound.Element: places.read_element,
    bound.Enumerate: values.enumerate_,
    bound.FieldAccess: places.read_field,
    bound.Format: values.format_,
    bound.Invoke: calls.read_result,
    bound.Label: values.nothing,
    bound.Lambda: functions.lambda_,
    bound.Lock: values.lock,
    bound.Loop: values.loop,
    bound.MethodReference: functions.method_reference,
    bound.New: calls.new,
    bound.NewAggregate: values.new_aggregate,
    bound.NewArray: values.new_array,
    bound.Operation: values.operation,
    bound.PropertyAccess: calls.read_property,
    bound.Return: values.return_,
    bound.Sequence: values.sequence,
    bound.This: places.read_this,
    bound.Throw: values.throw,
    bound.Try: values.try_,
    bound.Unresolved: values.unresolved,
}

_ROLES: Final = {
    MethodKind.CONSTRUCTOR: Role.CONSTRUCTOR,
    MethodKind.STATIC_CONSTRUCTOR: Role.TYPE_INITIALIZER,
}


class Lowered(NamedTuple):
    procedures: list[Procedure]
    """The member's own, then those of its lambdas."""
    lambda_keys: Mapping[bound.Function | bound.Node, str]
    """The key of the procedure of each lambda, local function and method group."""
    handler_keys: Mapping[bound.Function | bound.Node, str]
    """Those of the procedures that stand for some of them as endpoints."""
    unresolved: set[str]
    """The first name in each subject that binding could not resolve."""
    serialised: set[str]
    """As in `MemberContext`."""


def lower_member(
    method: Method,
    function: bound.Function,
    *,
    is_test: bool,
    is_action: bool = False,
    may_map_routes: bool = False,
) -> Lowered:
    signature = source_signature(method, is_test=is_test)
    by_address = not method.is_static and signature.formals[0].is_address
    this = bound.Local("this", method.owner, RefKind.REF if by_address else RefKind.VALUE)
    plan = StoragePlan(function, this)
    fills = find_fills(method, function, plan)
    member = MemberContext(
        method,
        signature,
        plan,
        _RULES,
        calls.unread_result,
        fills.proven,
        fills.doubted,
        may_map_routes,
    )
    signature = replace(
        signature,
        prepared_by=preparations(method, function, plan),
        is_lazy=function.is_iterator,
        tests=fills.tests,
        sets=fills.sets,
        sets_for_caller=fills.sets_for_caller,
        is_placeholder=is_placeholder(function),
    )
    if not signature.is_exposed:
        signature = replace(signature, looks_up=only_looked_up(plan.scopes[function].nodes))
    builder = Builder(len(signature.formals))
    builder.span = signature.span
    parameters = function.parameters if method.is_static else (this, *function.parameters)
    numbered = [(local, index) for index, local in enumerate(parameters)]
    functions.emit_body(Context(member, function, builder, is_handler=is_action), numbered)
    procedure = builder.finish(signature)
    if signature.role is Role.CONSTRUCTOR and is_imported(method.owner.definition):
        procedure = unseen(procedure, Cause.EXTERN)
    if function.borrowed:
        code = (step for part in (procedure, *member.lambdas) for step in part.instructions)
        used = {getattr(step, "span", None) for step in code}
        borrowed = tuple((span, file) for span, file in function.borrowed if span in used)
        procedure = replace(procedure, borrowed=borrowed)
    procedures = [procedure, *member.lambdas]
    unresolved = {
        node.subject.partition(".")[0]
        for scope in plan.scopes.values()
        for node in scope.nodes
        if type(node) is bound.Unresolved
    }
    return Lowered(
        procedures, member.lambda_keys, member.handler_keys, unresolved, member.serialised
    )


def source_signature(method: Method, *, is_test: bool) -> Procedure:
    role = Role.INIT_ACCESSOR if method.is_init else _ROLES.get(method.kind, Role.METHOD)
    exposed = is_exposed(method) or _may_be_dispatched_to(method)
    signature = signature_of(method, role)
    types = (
        *(() if method.is_static else (method.owner,)),
        *(parameter.type for parameter in method.parameters),
    )
    keys = (
        "" if formal.is_address else layout.type_ref(type_).name
        for formal, type_ in zip(signature.formals, types, strict=True)
    )
    result = method.return_type
    if result and method.returns_ref and not method.returns_readonly_ref:
        result = array_of(result)  # Either lets the caller assign a cell.
    return replace(
        signature,
        is_exposed=exposed,
        is_test=is_test,
        parameter_types=tuple(keys),
        result_types=types_within(result),
        types_filled=tuple(
            key
            for parameter in method.parameters
            for key in types_within(parameter.type)[parameter.ref_kind is RefKind.VALUE :]
        ),
    )


def _may_be_dispatched_to(method: Method) -> bool:
    if method.is_virtual or method.is_override or method.explicit_interface:
        return True
    owner = method.owner.definition
    may_implement = owner.has_missing_ancestor or any(each.is_interface for each in owner.ancestors)
    is_public = method.accessibility is Accessibility.PUBLIC
    return may_implement and is_public and method.kind is not MethodKind.CONSTRUCTOR
