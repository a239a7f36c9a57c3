"""Converts and encodes one body at a time, so that whatever goes wrong fails that body alone."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from tree_sitter import Node

from purity._base.spans import PackedSpan, through
from purity._base.vocabulary import Cause
from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion import operands, statements
from purity._csharp.syntax.conversion.source import MisreadError, Source
from purity._csharp.syntax.declarations import Problem
from purity._csharp.syntax.limits import LimitError
from purity._csharp.syntax.literals import LiteralError, words


def convert(source: Source, node: Node | None) -> tree.Body | None:
    if node is None:
        return None
    return _encode(source, node, lambda: statements.body(source, node))


def chained_call(source: Source, callee: tree.Expression, argument_list: Node) -> tree.Body:
    """A constructor's call of `base` or `this`."""

    def call() -> tree.Invocation:
        span = through(callee.span, source.span(argument_list))
        return tree.Invocation(span, callee, operands.arguments(source, argument_list))

    return _encode(source, argument_list, call)


def top_level(source: Source, nodes: Sequence[Node]) -> tree.Body:
    def block() -> tree.Block:
        converted = [statements.convert(source, node) for node in nodes]
        return tree.Block(source.span(nodes[0]), tuple(converted))

    return _encode(source, nodes[0], block)


def failure(span: PackedSpan, error: Exception) -> tree.Failure:
    """What an exception during conversion means to the user."""
    match error:
        case MemoryError():
            raise error  # It is no property of the code, so it must not reach the cache.
        case LimitError():
            return tree.Failure(span, Cause.LIMIT, str(error))
        case RecursionError():
            return tree.Failure(span, Cause.LIMIT, "the code is nested too deeply")
        case LiteralError() | MisreadError():
            return tree.Failure(span, Cause.SYNTAX_ERROR, f"syntax error: {error}")
    return tree.Failure(span, Cause.INTERNAL_ERROR, f"internal error while parsing: {error!r}")


def _encode(
    source: Source, node: Node, build: Callable[[], tree.Block | tree.Expression]
) -> tree.Body:
    try:
        return tree.encode(build())
    except Exception as error:
        failed = replace(failure(source.span(node), error), names=words(source.spelling(node)))
        source.problems.append(Problem(failed.line, failed.message))
        return failed
