"""Binds the body of one method, whether it is written or supplied by the compiler.

A crash is not caught here: the caller confines it to the member concerned.
"""

from __future__ import annotations

from typing import Final

from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Function, Local, Node
from purity._csharp.binding.collection_literals import build_collection
from purity._csharp.binding.constructors import borrowed_spans, prologue
from purity._csharp.binding.context import Binders, Body, Context, Names
from purity._csharp.binding.expressions import EXPRESSIONS
from purity._csharp.binding.functions import bind_code, declare_parameters, decoded, frame_of
from purity._csharp.binding.handlers import fill_handler
from purity._csharp.binding.operands import block, known
from purity._csharp.binding.statements import STATEMENTS
from purity._csharp.binding.synthesised import SYNTHESISED, Site
from purity._csharp.symbols.members import Method, MethodKind, Source
from purity._csharp.symbols.scopes import scope_of
from purity._csharp.syntax import tree
from purity._csharp.syntax.limits import LimitError

_BINDERS: Final = Binders(EXPRESSIONS | STATEMENTS, build_collection, fill_handler)
_CONSTRUCTORS: Final = (MethodKind.CONSTRUCTOR, MethodKind.STATIC_CONSTRUCTOR)


def bind_body(method: Method) -> Function | None:
    """The code of a method's definition, or `None` if it has none."""
    source = method.source
    if source is None:
        return None
    this = None if method.is_static else method.owner
    context = Context.outermost(
        Body(method, _BINDERS), frame_of(method), scope_of(source), this, Names()
    )
    parameters = declare_parameters(context, method.parameters)
    try:
        body = _bind(context, source, parameters)
    except LimitError as error:
        body = bound.Unresolved(source.span, None, Cause.LIMIT, str(error), names=_names_in(source))
    if body is None:
        return None
    returns, is_iterator = known(method.return_type), context.frame.is_iterator
    function = Function(parameters, body, returns, method.returns_ref, method.is_async, is_iterator)
    if method.kind in _CONSTRUCTORS:
        function.borrowed = tuple(dict(borrowed_spans(method)).items())
    return function


def _bind(context: Context, source: Source, parameters: tuple[Local, ...]) -> Node | None:
    method, span = context.body.method, source.span
    if synthesise := SYNTHESISED.get(method.synthesis):
        variables = tuple(bound.Variable(span, each.type, each) for each in parameters)
        return synthesise(Site(context, span, variables))
    is_constructor = method.kind in _CONSTRUCTORS
    if source.body is None:
        is_supplied = is_constructor and method.synthesis is not None
        return block(span, prologue(context, span, parameters)) if is_supplied else None
    code = decoded(source.body)
    if isinstance(code, Node):
        return code
    steps = prologue(context, span, parameters) if is_constructor else []
    body = bind_code(context, code)
    return block(span, [*steps, body]) if steps else body


def _names_in(source: Source) -> tuple[str, ...]:
    nodes = tree.walk(tree.decode(source.body)) if isinstance(source.body, bytes) else ()
    named = (each for each in nodes if isinstance(each, tree.Name | tree.MemberInitializer))
    names = (each.identifier if isinstance(each, tree.Name) else each.name for each in named)
    return tuple(dict.fromkeys(names))
