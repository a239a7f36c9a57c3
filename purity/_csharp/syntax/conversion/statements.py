"""Converts statements."""

from collections.abc import Callable

from tree_sitter import Node

from purity._base.spans import PackedSpan, through
from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion import operands, operators, patterns, signatures, types
from purity._csharp.syntax.conversion.source import Source, find, find_all, last, part
from purity._csharp.syntax.grammar import by_kind


def convert(source: Source, node: Node) -> tree.Statement:
    if converter := _CONVERTERS.get(node.kind_id):
        return converter(source, node)
    return tree.Unsupported(source.span(node), node.type)


def block(source: Source, node: Node) -> tree.Block:
    statements = [convert(source, statement) for statement in node.named_children]
    return tree.Block(source.span(node), tuple(statements))


def body(source: Source, node: Node) -> tree.Block | tree.Expression:
    """A block, an expression after `=>`, or an initialiser."""
    match node.type:
        case "block":
            return block(source, node)
        case "arrow_expression_clause":
            return operators.expression(source, node.child(1))
    return operators.expression(source, node)


def initial_value(declarator: Node) -> Node | None:
    children = declarator.children
    return children[-1] if len(children) > 2 and children[-2].type == "=" else None


def _heading(source: Source, node: Node) -> PackedSpan:
    """A statement up to its body, or its semicolon."""
    return through(source.span(node.child(0)), source.span(node.child(node.child_count - 2)))


def _expression_statement(source: Source, node: Node) -> tree.ExpressionStatement:
    return tree.ExpressionStatement(source.span(node), operators.expression(source, node.child(0)))


def _local_declaration(source: Source, node: Node) -> tree.LocalDeclaration:
    *keywords, variables, _ = node.children
    return _variables(source, variables, tuple([source.spelling(each) for each in keywords]))


def _variables(source: Source, node: Node, keywords: tuple[str, ...] = ()) -> tree.LocalDeclaration:
    declared, *declarators = node.named_children
    variables = [
        tree.Declarator(
            source.span(each),
            source.name(each.child(0)),
            source.optional_expression(initial_value(each)),
        )
        for each in declarators
    ]
    return tree.LocalDeclaration(
        source.span(node), types.convert(source, declared), tuple(variables), keywords
    )


def _local_function(source: Source, node: Node) -> tree.LocalFunction:
    parts = signatures.Parts(node)
    name = part(node, "name")
    code = node.child_by_field_name("body")
    return tree.LocalFunction(
        source.span(name),
        source.name(name),
        signatures.type_parameters(source, parts),
        signatures.parameters(source, part(node, "parameters")),
        types.convert(source, part(node, "type")),
        body(source, code) if code else None,
        signatures.modifiers(source, parts),
        signatures.attributes(source, parts.all("attribute_list")),
    )


def _if(source: Source, node: Node) -> tree.If:
    _, _, condition, _, then, *otherwise = node.children
    return tree.If(
        source.span(node),
        operators.expression(source, condition),
        convert(source, then),
        convert(source, otherwise[-1]) if otherwise else None,
    )


def _switch(source: Source, node: Node) -> tree.Switch:
    sections = []
    labels = []
    # The grammar makes a section of every label.
    for section in part(node, "body").named_children:
        children = section.children
        pattern, guard = None, None
        if children[0].type == "case":
            pattern, guard = patterns.guarded(source, children[1], children[2])
        labels.append(tree.CaseLabel(source.span(section), pattern, guard))
        colon = next(index for index, child in enumerate(children) if child.type == ":")
        if statements := [convert(source, statement) for statement in children[colon + 1 :]]:
            sections.append(tree.SwitchSection(labels[0].span, tuple(labels), tuple(statements)))
            labels = []
    if labels:
        sections.append(tree.SwitchSection(labels[0].span, tuple(labels), ()))
    subject = operators.expression(source, part(node, "value"))
    return tree.Switch(source.span(node), subject, tuple(sections))


def _while(source: Source, node: Node) -> tree.While:
    condition = operators.expression(source, node.child(2))
    return tree.While(source.span(node), condition, convert(source, last(node)))


def _do(source: Source, node: Node) -> tree.Do:
    condition = operators.expression(source, part(node, "condition"))
    return tree.Do(source.span(node), convert(source, node.child(1)), condition)


def _for(source: Source, node: Node) -> tree.For:
    initializers = [
        _variables(source, each)
        if each.type == "variable_declaration"
        else tree.ExpressionStatement(source.span(each), operators.expression(source, each))
        for each in node.children_by_field_name("initializer")[::2]
    ]
    steps = node.children_by_field_name("update")[::2]
    return tree.For(
        source.span(node),
        tuple(initializers),
        source.optional_expression(node.child_by_field_name("condition")),
        tuple([operators.expression(source, step) for step in steps]),
        convert(source, last(node)),
    )


def _for_each(source: Source, node: Node) -> tree.ForEach:
    left = part(node, "left")
    if left.type in ("identifier", "discard"):
        target = operands.designation(source, types.convert(source, part(node, "type")), left)
    else:
        target = operands.deconstruction_target(operators.expression(source, left))
    return tree.ForEach(
        _heading(source, node),
        target,
        operators.expression(source, part(node, "right")),
        convert(source, last(node)),
        is_await=node.child(0).type == "await",
    )


def _jump(source: Source, node: Node) -> tree.Jump:
    return tree.Jump(source.span(node), node.child(0).type)


def _labeled(source: Source, node: Node) -> tree.Labeled:
    label, _, statement = node.children
    return tree.Labeled(source.span(node), source.name(label), convert(source, statement))


def _operand(source: Source, node: Node) -> tree.Expression | None:
    """The expression of `return x;` or `throw x;`."""
    return operators.expression(source, node.child(1)) if node.child_count > 2 else None


def _return(source: Source, node: Node) -> tree.Return:
    return tree.Return(source.span(node), _operand(source, node))


def _throw(source: Source, node: Node) -> tree.ExpressionStatement:
    span = _heading(source, node)
    return tree.ExpressionStatement(span, tree.Throw(span, _operand(source, node)))


def _yield(source: Source, node: Node) -> tree.Statement:
    if node.child(1).type == "break":
        return tree.Jump(source.span(node), "yield break")
    value = operators.expression(source, node.child(2))
    return tree.Return(source.span(node), value, is_yield=True)


def _try(source: Source, node: Node) -> tree.Try:
    finalizer = find(node, "finally_clause")
    return tree.Try(
        source.span(node),
        block(source, node.child(1)),
        tuple([_catch(source, clause) for clause in find_all(node, "catch_clause")]),
        block(source, last(finalizer)) if finalizer else None,
    )


def _catch(source: Source, node: Node) -> tree.Catch:
    caught = find(node, "catch_declaration")
    variable = caught.child_by_field_name("name") if caught else None
    condition = find(node, "catch_filter_clause")
    return tree.Catch(
        source.span(node),
        types.convert(source, caught.child(1)) if caught else None,
        source.name(variable) if variable else None,
        operators.expression(source, condition.child(2)) if condition else None,
        block(source, last(node)),
    )


def _using(source: Source, node: Node) -> tree.Using:
    first, *_, resource, _, statement = node.children
    return tree.Using(
        _heading(source, node),
        _variables(source, resource)
        if resource.type == "variable_declaration"
        else operators.expression(source, resource),
        convert(source, statement),
        is_await=first.type == "await",
    )


def _lock(source: Source, node: Node) -> tree.Lock:
    gate = operators.expression(source, node.child(2))
    return tree.Lock(_heading(source, node), gate, convert(source, last(node)))


def _fixed(source: Source, node: Node) -> tree.Fixed:
    pinned = _variables(source, node.child(2))
    return tree.Fixed(source.span(node), pinned, convert(source, last(node)))


def _keyword_block(source: Source, node: Node) -> tree.Block:
    keyword, inner = node.children
    return tree.Block(source.span(node), block(source, inner).statements, keyword.type)


_CONVERTERS: dict[int, Callable[[Source, Node], tree.Statement]] = by_kind(
    {
        "block": block,
        "empty_statement": block,
        "checked_statement": _keyword_block,
        "unsafe_statement": _keyword_block,
        "expression_statement": _expression_statement,
        "local_declaration_statement": _local_declaration,
        "local_function_statement": _local_function,
        "if_statement": _if,
        "switch_statement": _switch,
        "while_statement": _while,
        "do_statement": _do,
        "for_statement": _for,
        "foreach_statement": _for_each,
        "break_statement": _jump,
        "continue_statement": _jump,
        "goto_statement": _jump,
        "labeled_statement": _labeled,
        "return_statement": _return,
        "throw_statement": _throw,
        "yield_statement": _yield,
        "try_statement": _try,
        "using_statement": _using,
        "lock_statement": _lock,
        "fixed_statement": _fixed,
    }
)
