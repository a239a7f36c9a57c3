"""What a constructor does before its body: initialisers, captures, and the chained constructor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from purity._base.spans import NOWHERE, PackedSpan
from purity._csharp.binding import bound, calls, lookup, shapes
from purity._csharp.binding.arguments import as_operands, bind_arguments
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.by_name import Sought, advised
from purity._csharp.binding.context import Body, Context, Frame, Names
from purity._csharp.binding.functions import decoded
from purity._csharp.binding.groups import MethodGroup
from purity._csharp.binding.operands import Argument, known, store, unresolved
from purity._csharp.symbols.members import CONSTRUCTOR, Field, Method, Synthesis
from purity._csharp.symbols.scopes import scope_of
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import NamedType
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import MethodDeclaration, TypeDeclaration


def prologue(context: Context, span: PackedSpan, parameters: Sequence[Local]) -> list[Node]:
    method = context.body.method
    definition = method.owner.definition
    assert isinstance(definition, SourceType)
    if method.is_static:
        return list(_initializers(context, definition))
    encoded = _chained_call(method)
    chained = None if encoded is None else decoded(encoded)
    if isinstance(chained, Node):
        return [chained]
    written = chained if isinstance(chained, tree.Invocation) else None
    this = bound.This(written.span if written else span, method.owner)
    if written and isinstance(written.callee, tree.This):
        arguments = bind_arguments(context, written.arguments)
        is_default = definition.is_value_type and not arguments
        has_target = any(
            not each.parameters for each in lookup.constructors(context.scope, method.owner)
        )
        if has_target or not is_default:
            return [_chain(context, this, method.owner, arguments)]
    steps: list[Node] = []
    if method.synthesis is Synthesis.PRIMARY_CONSTRUCTOR:
        for each in parameters:
            if captured := definition.captured_parameter(each.name):
                steps.append(store(field_of(this, captured), bound.Variable(span, each.type, each)))
    if not _is_copy_constructor(method):
        steps += _initializers(context, definition)
    if not definition.is_value_type:
        steps += call_base(
            context, this, bind_arguments(context, written.arguments if written else ())
        )
    return steps


def _chained_call(method: Method) -> tree.Body | None:
    syntax = method.source.syntax if method.source else None
    if isinstance(syntax, TypeDeclaration) and method.synthesis is Synthesis.PRIMARY_CONSTRUCTOR:
        return syntax.base_call
    return syntax.initializer if isinstance(syntax, MethodDeclaration) else None


def _is_copy_constructor(method: Method) -> bool:
    owner = method.owner
    is_record_class = owner.definition.is_record and not owner.is_value_type
    return is_record_class and [each.type for each in method.parameters] == [owner]


def call_base(context: Context, this: Node, arguments: Sequence[Argument]) -> list[Node]:
    """The call of the base class's constructor. That of `object` does nothing, and is left out."""
    owner = context.body.method.owner
    base = owner.base_type
    is_root = base is None or shapes.keyword(base) == "object"
    missing = shapes.missing_base_class(owner)
    if is_root and arguments:
        missing = missing or next(iter(owner.definition.bases.missing), None)
    if missing or (is_root and arguments):
        subject = f"{shapes.describe(missing or base)}.#ctor"
        node = unresolved(this.span, subject, this, as_operands(arguments), is_call=True)
        return [advised(context, node, Sought(missing, CONSTRUCTOR, (), arguments))]
    return [] if base is None or is_root else [_chain(context, this, base, arguments)]


def _chain(context: Context, this: Node, type_: NamedType, arguments: Sequence[Argument]) -> Node:
    constructors = lookup.constructors(context.scope, type_)
    group = MethodGroup(this.span, None, context, "#ctor", constructors, this, type_)
    return calls.call(group, arguments)


def _initializers(context: Context, definition: SourceType) -> Iterator[Node]:
    method = context.body.method
    body = Body(method, context.body.binders, is_initializer=True)
    is_primary = method.synthesis is Synthesis.PRIMARY_CONSTRUCTOR
    for field in definition.fields:
        source = field.source
        if source is None or field.is_static != method.is_static:
            continue
        this = None if field.is_static else bound.This(source.span, method.owner)
        if field.has_initializer and source.body is not None:
            names = context.names.nested() if is_primary else Names()
            code = decoded(source.body)
            if not isinstance(code, Node):
                inner = Context.outermost(body, Frame(), scope_of(source), None, names)
                code = inner.converted(code, field.type)
            yield store(field_of(this, field, source.span), code)
        elif is_primary and (parameter := _positional_parameter(context, field)):
            yield store(
                field_of(this, field), bound.Variable(source.span, parameter.type, parameter)
            )


def borrowed_spans(method: Method) -> Iterator[tuple[PackedSpan, str]]:
    """The spans, each with its file, of the initialisers that it runs from other files."""
    definition = method.owner.definition
    assert isinstance(definition, SourceType)
    if method.source is None or len(definition.parts) == 1:
        return
    for field in definition.fields:
        source = field.source
        if source and source.file != method.source.file and field.is_static == method.is_static:
            nodes = tree.walk(tree.decode(source.body)) if isinstance(source.body, bytes) else ()
            yield source.span, source.file
            yield from ((node.span, source.file) for node in nodes)


def _positional_parameter(context: Context, field: Field) -> Local | None:
    """The parameter of a record's primary constructor that initialises this field."""
    member = field.associated
    if member is None or member.synthesis is not Synthesis.RECORD_PROPERTY:
        return None
    declared = context.names.get(member.name)
    return declared if isinstance(declared, Local) else None


def field_of(receiver: Node | None, field: Field, span: PackedSpan = NOWHERE) -> Node:
    return bound.FieldAccess(
        receiver.span if receiver else span, known(field.type), receiver, field
    )
