"""Declarations inside a body: variables, constants, pinned pointers and local functions."""

from __future__ import annotations

from collections.abc import Iterable

from purity._base.vocabulary import Cause
from purity._csharp.binding import bound, calls, origins, shapes
from purity._csharp.binding.assignments import declared_type
from purity._csharp.binding.bound import Node
from purity._csharp.binding.coercion import convert
from purity._csharp.binding.context import Context, LocalFunction
from purity._csharp.binding.creation import StackAllocation
from purity._csharp.binding.functions import bind_code, declare_parameters, delegate_type, frame_of
from purity._csharp.binding.operands import block, integer_value, known, settle, store, type_of
from purity._csharp.symbols import signatures
from purity._csharp.symbols.members import Method, RefKind
from purity._csharp.symbols.types import ArrayType, PointerType, Type
from purity._csharp.syntax import tree


def bind_local_declaration(context: Context, syntax: tree.LocalDeclaration) -> Node:
    steps = declare_variables(context, syntax)
    return steps[0] if len(steps) == 1 else block(syntax.span, steps)


def declare_variables(context: Context, syntax: tree.LocalDeclaration) -> list[bound.Assign]:
    """Declares them, and gives the assignments of those that have an initialiser."""
    type_ = declared_type(context, syntax.type)
    is_ref, ref_kind = type(syntax.type) is tree.RefType, ref_kind_of(syntax.type)
    steps = []
    for each in syntax.declarators:
        local = context.declare(each.name, type_, ref_kind)
        if each.value is None:
            continue
        value = context.bind(each.value)
        if type_ is None:
            value = _inferred(value)
            local.type, local.origin = value.type, origins.origin_of(value)
        elif not is_ref:
            value = convert(value, type_)
        if "const" in syntax.modifiers:
            constant = value.value if type(value) is bound.Constant else integer_value(value)
            context.names.own[each.name] = bound.Constant(each.span, local.type, constant)
        else:
            variable = bound.Variable(each.span, local.type, local)
            steps.append(bound.Assign(each.span, local.type, variable, settle(value), is_ref))
    return steps


def ref_kind_of(syntax: tree.Expression) -> RefKind:
    """How a variable that is declared with this type refers to its value."""
    if type(syntax) is not tree.RefType:
        return RefKind.VALUE
    return RefKind.IN if syntax.is_readonly else RefKind.REF


def _inferred(value: Node) -> Node:
    if type(value) is StackAllocation:
        return value.complete(PointerType(shapes.span_element(value.type)))
    return settle(value)


def pin(context: Context, syntax: tree.LocalDeclaration) -> list[Node]:
    """Declares the pointers of a `fixed` statement."""
    pointer = context.scope.resolve_type(syntax.type)
    steps = []
    for each in syntax.declarators:
        local = context.declare(each.name, pointer)
        if each.value:
            address = _address(context, context.value(each.value), pointer)
            steps.append(store(bound.Variable(each.span, local.type, local), address))
    return steps


def _address(context: Context, value: Node, pointer: Type) -> Node:
    type_ = type_of(value)
    is_text = shapes.keyword(type_) == "string"
    if is_text or isinstance(type_, ArrayType | PointerType) or shapes.span_element(type_):
        return bound.Convert(value.span, known(pointer), value)
    first = calls.call_member(context, value, "GetPinnableReference")
    return bound.AddressOf(value.span, known(pointer), first)


def hoist_local_functions(context: Context, statements: Iterable[tree.Statement]) -> None:
    """Declares a block's local functions, which are in scope before their declarations."""
    for each in statements:
        while type(each) is tree.Labeled:
            each = each.statement
        if type(each) is tree.LocalFunction:
            context.names.own[each.name] = _declare_function(context, each)


def _declare_function(context: Context, syntax: tree.LocalFunction) -> LocalFunction:
    scope = context.scope.with_type_parameters(syntax.type_parameters)
    signature = Method(
        name=syntax.name,
        owner=context.body.method.owner,
        is_static=True,
        is_async="async" in syntax.modifiers,
        parameters=signatures.read_parameters(scope, syntax.parameters),
        return_type=scope.resolve_return_type(syntax.returns),
        returns_ref=isinstance(syntax.returns, tree.RefType),
        type_parameters=scope.type_parameters,
    )
    # This stands until the body is bound, and for good if there is none.
    body = bound.Unresolved(syntax.span, None, Cause.EXTERN, syntax.name, is_call=True)
    returns = known(signature.return_type)
    function = bound.Function((), body, returns, signature.returns_ref, signature.is_async)
    function.returns_readonly_ref = (
        type(syntax.returns) is tree.RefType and syntax.returns.is_readonly
    )
    if attributes := signatures.read_attributes(scope, syntax.attributes):
        function.heading = bound.Heading(syntax.name, syntax.span, attributes)
    return LocalFunction(signature, function, scope)


def bind_local_function(context: Context, syntax: tree.LocalFunction) -> Node:
    declared = context.names.get(syntax.name)
    if not isinstance(declared, LocalFunction):
        declared = _declare_function(context, syntax)
    signature, function, scope = declared
    inner = context.nested(frame_of(signature), scope)
    function.parameters = declare_parameters(inner, signature.parameters)
    if syntax.body:
        function.body = bind_code(inner, syntax.body)
        function.is_iterator = inner.frame.is_iterator
    type_ = delegate_type(signature.parameters, signature.return_type)
    return bound.Lambda(syntax.span, type_, function, False, True)
