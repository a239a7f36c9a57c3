"""Which function binds each kind of statement, and the statements that direct control."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final

from purity._csharp.binding import bound, patterns, protocols, shapes, variables
from purity._csharp.binding.assignments import assign
from purity._csharp.binding.bound import Node
from purity._csharp.binding.coercion import cast, convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.functions import result_type
from purity._csharp.binding.operands import Pending, block, known, spill, store, temporary
from purity._csharp.binding.operators import condition
from purity._csharp.symbols import core
from purity._csharp.symbols.members import RefKind
from purity._csharp.symbols.types import MissingType, NamedType, Type
from purity._csharp.syntax import tree


def _block(context: Context, syntax: tree.Block) -> Node:
    inner = context.nested()
    if syntax.keyword in ("checked", "unchecked"):
        inner.is_checked = syntax.keyword == "checked"
    variables.hoist_local_functions(inner, syntax.statements)
    return block(syntax.span, _statements(inner, syntax.statements))


def _statements(context: Context, statements: Sequence[tree.Statement]) -> list[Node]:
    steps: list[Node] = []
    for index, each in enumerate(statements):
        while type(each) is tree.Labeled:
            steps.append(bound.Label(each.span, None))
            each = each.statement
        if type(each) is tree.LocalDeclaration and "using" in each.modifiers:
            acquired = variables.declare_variables(context, each)
            rest = block(each.span, _statements(context, statements[index + 1 :]))
            resources = [step.place for step in acquired]
            return [
                *steps,
                *acquired,
                _disposing(context, rest, resources, "await" in each.modifiers),
            ]
        steps.append(context.bind(each))
    return steps


def _embedded(context: Context, syntax: tree.Statement) -> Node:
    if type(syntax) is tree.Block:
        return _block(context, syntax)
    return context.nested().bind(syntax)


def _labeled(context: Context, syntax: tree.Labeled) -> Node:
    return block(syntax.span, _statements(context, (syntax,)))


def _expression(context: Context, syntax: tree.ExpressionStatement) -> Node:
    return context.value(syntax.expression)


def _if(context: Context, syntax: tree.If) -> Node:
    decider = condition(context, syntax.condition)
    then = _embedded(context, syntax.then)
    arms = (then, _embedded(context, syntax.otherwise)) if syntax.otherwise else (then,)
    return bound.Branch(syntax.span, None, decider, arms)


def _switch(context: Context, syntax: tree.Switch) -> Node:
    steps: list[Node] = []
    subject = spill(context.value(syntax.subject), steps)
    shared = context.nested()
    for section in syntax.sections:
        variables.hoist_local_functions(shared, section.statements)
    gotos = context.frame.gotos
    arms = tuple(_section(shared, each, subject) for each in syntax.sections)
    if context.frame.gotos > gotos:
        # `goto case` and `goto default` may enter any section from any other.
        arms = tuple(block(arm.span, (bound.Label(arm.span, None), arm)) for arm in arms)
    branch: Node = bound.Branch(syntax.span, None, subject, arms)
    return block(syntax.span, [*steps, branch]) if steps else branch


def _section(shared: Context, syntax: tree.SwitchSection, subject: Node) -> Node:
    """What its labels declare is its own, but its statements declare for the whole switch."""
    inner = shared.nested() if any(map(_may_declare, syntax.labels)) else shared
    tests = [
        node
        for label in syntax.labels
        for node in patterns.guarded(inner, label.pattern, label.guard, subject)
    ]
    if inner is shared:
        return block(syntax.span, tests + _statements(shared, syntax.statements))
    own = inner.names.own.copy()
    steps = _statements(inner, syntax.statements)
    for name, declared in inner.names.own.items():
        if own.get(name) is not declared:
            shared.names.own[name] = declared
    return block(syntax.span, tests + steps)


def _may_declare(label: tree.CaseLabel) -> bool:
    is_plain = label.pattern is None or type(label.pattern) is tree.ConstantPattern
    return label.guard is not None or not is_plain


def _while(context: Context, syntax: tree.While) -> Node:
    inner = context.nested()
    parts = (condition(inner, syntax.condition), _embedded(inner, syntax.body))
    return bound.Loop(syntax.span, None, parts)


def _do(context: Context, syntax: tree.Do) -> Node:
    parts = (_embedded(context, syntax.body), condition(context.nested(), syntax.condition))
    return bound.Loop(syntax.span, None, parts)


def _for(context: Context, syntax: tree.For) -> Node:
    inner = context.nested()
    setup = [inner.bind(each) for each in syntax.initializers]
    parts = [condition(inner, syntax.condition)] if syntax.condition else []
    parts += (_embedded(inner, syntax.body), *map(inner.value, syntax.steps))
    return block(syntax.span, [*setup, bound.Loop(syntax.span, None, tuple(parts))])


def _foreach(context: Context, syntax: tree.ForEach) -> Node:
    inner, target = context.nested(), syntax.target
    ref_kind = RefKind.VALUE
    if isinstance(target, tree.DeclarationExpression):
        ref_kind = variables.ref_kind_of(target.type)
    is_ref = ref_kind is not RefKind.VALUE
    enumeration = protocols.enumerate_over(
        inner, inner.value(syntax.collection), is_await=syntax.is_await, by_reference=is_ref
    )
    current, place = enumeration.current, inner.bind(target)
    if is_ref:
        variable = convert(place, place.type or current.type)
        assert isinstance(variable, bound.Variable)
        variable.local.ref_kind = ref_kind
        address = bound.AddressOf(current.span, current.type, current)
        step: Node = bound.Assign(syntax.span, variable.type, variable, address, True)
    elif isinstance(place, Pending) or place.type is None:
        step = assign(inner, place, current)
    else:
        step = store(place, cast(current, place.type))
    return enumeration.loop(syntax.span, step, _embedded(inner, syntax.body))


def _jump(context: Context, syntax: tree.Jump) -> Node:
    if syntax.keyword == "yield break":
        context.frame.is_iterator = True
        return bound.Return(syntax.span, None, None)
    if syntax.keyword == "goto":
        context.frame.gotos += 1
    return block(syntax.span, ())


def _return(context: Context, syntax: tree.Return) -> Node:
    frame = context.frame
    frame.is_iterator |= syntax.is_yield
    if syntax.value is None:
        return bound.Return(syntax.span, None, None)
    if frame.open_returns is not None:
        frame.open_returns.append(bound.Return(syntax.span, None, context.bind(syntax.value)))
        return frame.open_returns[-1]
    wanted = (
        _yielded(frame.returns) if syntax.is_yield else result_type(frame.returns, frame.is_async)
    )
    return bound.Return(syntax.span, None, context.converted(syntax.value, wanted), syntax.is_yield)


def _yielded(iterator: Type | None) -> Type:
    if isinstance(iterator, NamedType | MissingType) and iterator.arguments:
        return iterator.arguments[0]
    return core.keyword_type("object")


def _try(context: Context, syntax: tree.Try) -> Node:
    body = _block(context, syntax.body)
    handlers, catches_all = [], False
    for each in syntax.catches:
        type_ = context.scope.resolve_type(each.type) if each.type else None
        is_general = type_ is None or shapes.full_name(type_) == "System.Exception"
        catches_all |= is_general and each.filter is None
        handlers.append(_catch(context.nested(), each, known(type_)))
    if syntax.finalizer:
        handlers.append(_block(context, syntax.finalizer))
    return bound.Try(syntax.span, None, body, tuple(handlers), catches_all)


def _catch(context: Context, syntax: tree.Catch, type_: Type | None) -> Node:
    steps = []
    if syntax.variable:
        variable = bound.Variable(syntax.span, type_, context.declare(syntax.variable, type_))
        steps.append(store(variable, bound.CaughtException(syntax.span, type_)))
    if syntax.filter:
        steps.append(condition(context, syntax.filter))
    return block(syntax.span, [*steps, _block(context, syntax.body)])


def _using(context: Context, syntax: tree.Using) -> Node:
    inner = context.nested()
    if isinstance(syntax.resource, tree.LocalDeclaration):
        acquired = variables.declare_variables(inner, syntax.resource)
    else:
        value = inner.value(syntax.resource)
        acquired = [bound.Assign(value.span, value.type, temporary(value.span, value.type), value)]
    resources = [each.place for each in acquired]
    guarded = _disposing(inner, _embedded(inner, syntax.body), resources, syntax.is_await)
    return block(syntax.span, [*acquired, guarded])


def _disposing(context: Context, body: Node, resources: Iterable[Node], is_await: bool) -> Node:
    disposals = (protocols.dispose(context, each, is_await) for each in resources)
    return bound.Try(body.span, None, body, tuple(filter(None, disposals)), False)


def _lock(context: Context, syntax: tree.Lock) -> Node:
    return bound.Lock(
        syntax.span, None, context.value(syntax.gate), _embedded(context, syntax.body)
    )


def _fixed(context: Context, syntax: tree.Fixed) -> Node:
    inner = context.nested()
    steps = variables.pin(inner, syntax.declaration)
    return block(syntax.span, [*steps, _embedded(inner, syntax.body)])


STATEMENTS: Final[dict[type[tree.Node], Callable[[Context, Any], Node]]] = {
    tree.Block: _block,
    tree.Do: _do,
    tree.ExpressionStatement: _expression,
    tree.Fixed: _fixed,
    tree.For: _for,
    tree.ForEach: _foreach,
    tree.If: _if,
    tree.Jump: _jump,
    tree.Labeled: _labeled,
    tree.LocalDeclaration: variables.bind_local_declaration,
    tree.LocalFunction: variables.bind_local_function,
    tree.Lock: _lock,
    tree.Return: _return,
    tree.Switch: _switch,
    tree.Try: _try,
    tree.Using: _using,
    tree.While: _while,
}
