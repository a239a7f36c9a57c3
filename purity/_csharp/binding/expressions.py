"""Which function binds each kind of expression, and those that are too small for a module."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from msgspec.structs import replace

from purity._csharp.binding import (
    assignments,
    bound,
    branches,
    collection_literals,
    creation,
    indexing,
    lambdas,
    names,
    operators,
    patterns,
    protocols,
    queries,
    shapes,
    strings,
    tuples,
)
from purity._csharp.binding.bound import Node
from purity._csharp.binding.coercion import cast
from purity._csharp.binding.context import Context
from purity._csharp.binding.groups import MethodGroup
from purity._csharp.binding.operands import (
    Default,
    Null,
    Pending,
    Thrown,
    known,
    settle,
    type_of,
    unresolved,
)
from purity._csharp.symbols import core
from purity._csharp.symbols.types import PointerType
from purity._csharp.syntax import tree


def _literal(context: Context, syntax: tree.Literal) -> Node:
    if syntax.kind == "null":
        return Null(syntax.span, None)
    if syntax.kind == "utf8":
        span_type = core.well_known(shapes.READ_ONLY_SPAN, core.keyword_type("byte"))
        return bound.Constant(syntax.span, span_type, syntax.value)
    return bound.Constant(syntax.span, core.keyword_type(syntax.kind), syntax.value)


def _this(context: Context, syntax: tree.This) -> Node:
    return names.this(context, syntax.span) or unresolved(syntax.span, "this")


def _base(context: Context, syntax: tree.Base) -> Node:
    if context.this is None:
        return unresolved(syntax.span, "base")
    return bound.This(
        syntax.span, shapes.missing_base_class(context.this) or context.this.base_type
    )


def _placeholder(context: Context, syntax: tree.Placeholder) -> Node:
    return context.placeholder or unresolved(syntax.span, "?.")


def _unary(context: Context, syntax: tree.Unary) -> Node:
    span, operator, operand = syntax.span, syntax.operator, context.bind(syntax.operand)
    match operator:
        case "++" | "--":
            return assignments.modify(context, span, operator, settle(operand), None)
        case "^":
            return indexing.from_end(span, operand)
        case "&" if type(operand) is MethodGroup:
            return operand
        case "&":
            return bound.AddressOf(span, PointerType(type_of(operand)), settle(operand))
        case "*" if type(operand.type) is PointerType:
            return bound.Element(span, known(operand.type.element), settle(operand))
        case "*":
            return unresolved(span, "*", operand)
    return operators.unary(context, span, operator, operand)


def _binary(context: Context, syntax: tree.Binary) -> Node:
    span, operator = syntax.span, syntax.operator
    left, right = context.bind(syntax.left), context.bind(syntax.right)
    if operator in ("&&", "||"):
        return operators.logical(context, span, operator, left, right)
    if operator == "??":
        return branches.coalesce(span, left, right)
    return operators.binary(context, span, operator, left, right)


def _cast(context: Context, syntax: tree.Cast) -> Node:
    target = context.scope.resolve_type(syntax.type)
    return cast(context.bind(syntax.operand), target, context.is_checked)


def _as(context: Context, syntax: tree.As) -> Node:
    target = known(context.scope.resolve_type(syntax.type))
    return bound.Convert(syntax.span, target, context.value(syntax.operand))


def _await(context: Context, syntax: tree.Await) -> Node:
    return protocols.await_value(context, context.value(syntax.operand))


def _throw(context: Context, syntax: tree.Throw) -> Node:
    exception = context.bind(syntax.exception) if syntax.exception else None
    if exception and exception.type is None and isinstance(exception, Pending):
        exception = exception.complete(core.well_known("System.Exception"))
    return Thrown(
        syntax.span, None, bound.Throw(syntax.span, None, exception and settle(exception))
    )


def _ref(context: Context, syntax: tree.Ref) -> Node:
    place = context.value(syntax.operand)
    return bound.AddressOf(syntax.span, place.type, place)


def _checked(context: Context, syntax: tree.Checked) -> Node:
    return replace(context, is_checked=syntax.keyword == "checked").bind(syntax.operand)


def _default(context: Context, syntax: tree.Default) -> Node:
    if syntax.type is None:
        return Default(syntax.span, None)
    return bound.Constant(syntax.span, known(context.scope.resolve_type(syntax.type)))


def _type_of(context: Context, syntax: tree.TypeOf) -> Node:
    named = context.scope.resolve_type(syntax.type)
    return bound.Constant(syntax.span, core.well_known("System.Type"), named=named)


def _size_of(context: Context, syntax: tree.SizeOf) -> Node:
    word = shapes.keyword(context.scope.resolve_type(syntax.type))
    return bound.Constant(syntax.span, core.keyword_type("int"), _SIZES.get(word))


_SIZES: Final = {
    word: size
    for size, words in {
        1: "bool byte sbyte",
        2: "char short ushort",
        4: "int uint float",
        8: "long ulong double",
        16: "decimal",
    }.items()
    for word in words.split()
}

EXPRESSIONS: Final[dict[type[tree.Node], Callable[[Context, Any], Node]]] = {
    tree.As: _as,
    tree.Assignment: assignments.bind_assignment,
    tree.Await: _await,
    tree.Base: _base,
    tree.Binary: _binary,
    tree.Cast: _cast,
    tree.Checked: _checked,
    tree.Collection: collection_literals.bind_collection,
    tree.Conditional: branches.bind_conditional,
    tree.ConditionalAccess: branches.bind_conditional_access,
    tree.DeclarationExpression: assignments.bind_declaration,
    tree.Default: _default,
    tree.ElementAccess: indexing.bind_element_access,
    tree.Initializer: creation.bind_initializer,
    tree.InterpolatedString: strings.bind_interpolation,
    tree.Invocation: names.bind_invocation,
    tree.Is: patterns.bind_is,
    tree.Lambda: lambdas.bind_lambda,
    tree.Literal: _literal,
    tree.Name: names.bind_name,
    tree.New: creation.bind_new,
    tree.NewAnonymous: tuples.bind_anonymous,
    tree.NewArray: creation.bind_new_array,
    tree.Placeholder: _placeholder,
    tree.Query: queries.bind_query,
    tree.Range: indexing.bind_range,
    tree.Ref: _ref,
    tree.SizeOf: _size_of,
    tree.SwitchExpression: branches.bind_switch_expression,
    tree.This: _this,
    tree.Throw: _throw,
    tree.Tuple: tuples.bind_tuple,
    tree.TypeOf: _type_of,
    tree.Unary: _unary,
    tree.With: creation.bind_with,
    queries.TypedSource: queries.bind_typed_source,
}
