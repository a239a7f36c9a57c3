"""The calls that fill an interpolated string handler which is declared in scanned code."""

from __future__ import annotations

from collections.abc import Sequence

from purity._csharp.binding import bound, calls, lookup
from purity._csharp.binding.arguments import positional
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.context import Context
from purity._csharp.binding.operands import (
    Argument,
    Undeclared,
    integer,
    sequence,
    store,
    temporary,
)
from purity._csharp.symbols import core
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.types import NamedType
from purity._csharp.syntax import tree


def fill_handler(
    context: Context,
    text: tree.InterpolatedString,
    holes: Sequence[Node],
    handler: NamedType,
    extra: Sequence[Node],
) -> Node:
    """`extra` are the call's other operands that the handler's constructor asks for."""
    span, string = text.span, core.keyword_type("string")
    arguments = positional(integer(span), integer(span), *extra)
    constructors = lookup.constructors(context.scope, handler)
    if all(len(each.parameters) != len(arguments) for each in constructors):
        is_enabled = Undeclared(span, None, Local("", None))
        arguments.append(Argument(is_enabled, None, RefKind.OUT))
    target = temporary(span, handler)
    steps = [store(target, calls.construct(context, span, handler, arguments))]
    if lookup.methods(context.scope, handler, "AppendLiteral"):
        steps.append(
            calls.call_member(context, target, "AppendLiteral", bound.Constant(span, string))
        )
    for hole, value in zip(text.holes, holes, strict=True):
        arguments = positional(value)
        if hole.alignment:
            arguments.append(Argument(integer(span), "alignment"))
        if hole.format is not None:
            arguments.append(Argument(bound.Constant(span, string, hole.format), "format"))
        steps.append(
            calls.call(calls.instance_group(context, target, "AppendFormatted"), arguments)
        )
    return sequence(steps, target)
