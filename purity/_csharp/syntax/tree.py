"""The syntax of C# code: types, expressions, patterns and statements.

`declarations` holds what surrounds the code. Both describe the language, not a grammar: no
parentheses, no null-forgiving `!`, and identifiers without `@` or Unicode escapes. Types are
expressions, because only binding can tell what `A.B` is.

A node's span is what a user is shown for it: the identifier of a name, a call from its name to its
closing bracket, the operator of a binary operation, and the whole of an assignment or an increment.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from purity._base.spans import PackedSpan, line_of
from purity._base.vocabulary import Cause


class Node(Struct, frozen=True, array_like=True, tag=True, tag_field="node", gc=False):
    span: PackedSpan

    @property
    def line(self) -> int:
        return line_of(self.span)


class Unsupported(Node, frozen=True):
    """An expression, pattern or statement that has no node here."""

    kind: str


# Names and types


class Name(Node, frozen=True):
    """`x`, `List<int>`, `a.b`, `System.Action<T>`: as a type or as a value.

    `var`, `dynamic`, `nint`, `nameof`, `value`, `field` and `_` are ordinary names here, since a
    declaration in scope may hide them. `p->x` is `(*p).x`. The span is the identifier's.
    """

    identifier: str
    qualifier: Expression | None = None
    type_arguments: tuple[Expression, ...] = ()


class Alias(Node, frozen=True):
    """The `global` of `global::System`, or another alias before `::`. Always a qualifier."""

    identifier: str


class PredefinedType(Node, frozen=True):
    """`int`, `string`, `object`, `void` and the other reserved words that name a type."""

    keyword: str


class ArrayType(Node, frozen=True):
    """`int[][,]` has rank 1, and its element is `int[,]`."""

    element: Expression
    rank: int = 1


class NullableType(Node, frozen=True):
    element: Expression


class PointerType(Node, frozen=True):
    element: Expression


class FunctionPointerType(Node, frozen=True):
    parameters: tuple[Parameter, ...]
    returns: Expression


class TupleType(Node, frozen=True):
    elements: tuple[Expression, ...]
    names: tuple[str | None, ...]


class RefType(Node, frozen=True):
    """`ref T` as the type of a local, a field or a return value."""

    element: Expression
    is_readonly: bool = False


class OmittedType(Node, frozen=True):
    """A missing type argument, as in `typeof(Dictionary<,>)`."""


# Parts shared by several constructs


class Argument(Node, frozen=True):
    """An argument, an element of a tuple, or a member of an anonymous object."""

    value: Expression
    name: str | None = None
    modifier: str | None = None
    """`ref`, `out` or `in`."""


class Attribute(Node, frozen=True):
    name: Name
    arguments: tuple[Argument, ...] = ()
    """Both `name: x` and `Name = x` are named arguments."""
    target: str | None = None
    """`return`, `assembly`, `field` and so on."""


class Parameter(Node, frozen=True):
    name: str
    """Empty in a function pointer type, and for an extension block's unnamed receiver."""
    type: Expression | None = None
    """`None` for an implicitly typed lambda parameter, and for `__arglist`."""
    modifiers: tuple[str, ...] = ()
    """Any of `this`, `params`, `ref`, `out`, `in`, `readonly` and `scoped`."""
    default: Expression | None = None
    attributes: tuple[Attribute, ...] = ()


class TypeParameter(Node, frozen=True):
    """A type parameter, together with its `where` clause."""

    name: str
    variance: str | None = None
    """`in` or `out`."""
    constraint_types: tuple[Expression, ...] = ()
    constraint_keywords: tuple[str, ...] = ()
    """Any of `class`, `struct`, `unmanaged`, `notnull`, `default`, `new`, `allows ref struct`."""


# Expressions


class Literal(Node, frozen=True):
    kind: str
    """int, uint, long, ulong, float, double, decimal, char, string, utf8, bool or null."""
    value: bool | int | float | str | None
    """A `char` is its code. In a string, an unpaired surrogate becomes U+FFFD."""


class Interpolation(Node, frozen=True):
    value: Expression
    alignment: Expression | None = None
    format: str | None = None


class InterpolatedString(Node, frozen=True):
    holes: tuple[Interpolation, ...]
    texts: tuple[str, ...]
    """What comes before each hole, and after the last."""


class This(Node, frozen=True):
    pass


class Base(Node, frozen=True):
    pass


class Invocation(Node, frozen=True):
    callee: Expression
    arguments: tuple[Argument, ...] = ()


class ElementAccess(Node, frozen=True):
    receiver: Expression
    arguments: tuple[Argument, ...]


class ConditionalAccess(Node, frozen=True):
    """`a?.b.c()`: `access` is the whole rest of the chain, over a `Placeholder` for `a`.

    In `a?.b = c`, the assignment is part of `access`.
    """

    receiver: Expression
    access: Expression


class Placeholder(Node, frozen=True):
    """The receiver of the nearest `ConditionalAccess` whose `access` holds this node."""


class Unary(Node, frozen=True):
    operator: str
    """One of `+ - ! ~ ++ -- ^ & *`."""
    operand: Expression
    is_postfix: bool = False


class Binary(Node, frozen=True):
    operator: str
    """As written, `&&`, `||` and `??` included."""
    left: Expression
    right: Expression


class Assignment(Node, frozen=True):
    """A deconstruction has a `Tuple` as its target; `x = ref y` has a `Ref` as its value."""

    operator: str
    """`=`, `+=`, `??=` and so on."""
    target: Expression
    value: Expression


class Conditional(Node, frozen=True):
    condition: Expression
    when_true: Expression
    when_false: Expression


class Range(Node, frozen=True):
    start: Expression | None
    end: Expression | None


class Cast(Node, frozen=True):
    type: Expression
    operand: Expression


class As(Node, frozen=True):
    operand: Expression
    type: Expression


class Is(Node, frozen=True):
    operand: Expression
    pattern: Pattern


class Await(Node, frozen=True):
    operand: Expression


class Throw(Node, frozen=True):
    """A throw expression. The statement is an `ExpressionStatement` of one."""

    exception: Expression | None
    """`None` rethrows."""


class Ref(Node, frozen=True):
    """`ref x` anywhere but in an argument."""

    operand: Expression


class Checked(Node, frozen=True):
    """`checked(x)` or `unchecked(x)`."""

    keyword: str
    operand: Expression


class Default(Node, frozen=True):
    type: Expression | None = None


class TypeOf(Node, frozen=True):
    type: Expression


class SizeOf(Node, frozen=True):
    type: Expression


class Tuple(Node, frozen=True):
    elements: tuple[Argument, ...]


class DeclarationExpression(Node, frozen=True):
    """The `T x` of `out T x` or of a deconstruction. `var (x, y)` is a `Tuple` of these."""

    type: Expression
    name: str
    """`_` discards."""


class Initializer(Node, frozen=True):
    """`{ a, b }`, for an array, a collection or an object. Elements may be initialisers too."""

    elements: tuple[Expression, ...]


class MemberInitializer(Node, frozen=True):
    """`Name = value` in an object initialiser or a `with`. The value may be an `Initializer`."""

    name: str
    value: Expression


class IndexInitializer(Node, frozen=True):
    """`[key] = value` in an object initialiser. The value may be an `Initializer`."""

    arguments: tuple[Argument, ...]
    value: Expression


class New(Node, frozen=True):
    type: Expression | None
    """`None` for a target-typed `new()`."""
    arguments: tuple[Argument, ...] = ()
    initializer: Initializer | None = None


class NewArray(Node, frozen=True):
    """`new T[n]`, `new[] { a }`, and both forms of `stackalloc`."""

    element_type: Expression | None
    rank: int = 1
    sizes: tuple[Expression, ...] = ()
    initializer: Initializer | None = None
    is_stackalloc: bool = False


class NewAnonymous(Node, frozen=True):
    members: tuple[Argument, ...]
    """A name that is to be inferred from the value is `None`."""


class Collection(Node, frozen=True):
    """`[a, ..b]`."""

    elements: tuple[Expression, ...]


class Spread(Node, frozen=True):
    operand: Expression


class With(Node, frozen=True):
    operand: Expression
    members: tuple[MemberInitializer, ...]


class Lambda(Node, frozen=True):
    """A lambda or an anonymous method."""

    parameters: tuple[Parameter, ...] | None
    """`None` for `delegate { }`, which fits any parameter list."""
    body: Block | Expression
    modifiers: tuple[str, ...] = ()
    """Any of `async` and `static`."""
    returns: Expression | None = None
    attributes: tuple[Attribute, ...] = ()


class SwitchArm(Node, frozen=True):
    pattern: Pattern
    guard: Expression | None
    value: Expression


class SwitchExpression(Node, frozen=True):
    subject: Expression
    arms: tuple[SwitchArm, ...]


# Queries


class FromClause(Node, frozen=True):
    type: Expression | None
    name: str
    source: Expression


class LetClause(Node, frozen=True):
    name: str
    value: Expression


class WhereClause(Node, frozen=True):
    condition: Expression


class JoinClause(Node, frozen=True):
    type: Expression | None
    name: str
    source: Expression
    outer_key: Expression
    inner_key: Expression
    into: str | None = None


class Ordering(Node, frozen=True):
    key: Expression
    is_descending: bool = False


class OrderByClause(Node, frozen=True):
    orderings: tuple[Ordering, ...]


class SelectClause(Node, frozen=True):
    value: Expression


class GroupClause(Node, frozen=True):
    value: Expression
    key: Expression


class Query(Node, frozen=True):
    """Starts with `from` and ends with `select` or `group`. `q into x` is `from x in (q)`."""

    clauses: tuple[Clause, ...]


# Patterns


class DiscardPattern(Node, frozen=True):
    pass


class ConstantPattern(Node, frozen=True):
    """A constant; or a type, if `value` is a `Name` that binds to one (`x is A.B`)."""

    value: Expression


class TypePattern(Node, frozen=True):
    """`T x`, `var x`, or a type that cannot be a constant (`int`, `T[]`, `List<T>`)."""

    type: Expression | None
    """`None` for `var`."""
    variable: str | None = None
    """`None` if absent or discarded."""


class RelationalPattern(Node, frozen=True):
    operator: str
    value: Expression


class NotPattern(Node, frozen=True):
    operand: Pattern


class BinaryPattern(Node, frozen=True):
    operator: str
    """`and` or `or`."""
    left: Pattern
    right: Pattern


class Subpattern(Node, frozen=True):
    """`A.B: pattern` has the path `("A", "B")`. A positional one may have an empty path."""

    path: tuple[str, ...]
    pattern: Pattern


class RecursivePattern(Node, frozen=True):
    """`T(a, b) { P: c } x`. `var (x, y)` is `(var x, var y)`."""

    type: Expression | None
    positional: tuple[Subpattern, ...] | None
    properties: tuple[Subpattern, ...] = ()
    variable: str | None = None


class ListPattern(Node, frozen=True):
    elements: tuple[Pattern, ...]
    variable: str | None = None


class SlicePattern(Node, frozen=True):
    pattern: Pattern | None = None


# Statements


class Block(Node, frozen=True):
    """Also the empty statement, and `checked`, `unchecked` and `unsafe` blocks."""

    statements: tuple[Statement, ...]
    keyword: str | None = None


class ExpressionStatement(Node, frozen=True):
    expression: Expression


class Declarator(Node, frozen=True):
    name: str
    value: Expression | None = None


class LocalDeclaration(Node, frozen=True):
    type: Expression
    declarators: tuple[Declarator, ...]
    modifiers: tuple[str, ...] = ()
    """Any of `const`, `using` and `await`."""


class LocalFunction(Node, frozen=True):
    name: str
    type_parameters: tuple[TypeParameter, ...]
    parameters: tuple[Parameter, ...]
    returns: Expression
    body: Block | Expression | None
    modifiers: tuple[str, ...] = ()
    attributes: tuple[Attribute, ...] = ()


class If(Node, frozen=True):
    condition: Expression
    then: Statement
    otherwise: Statement | None = None


class CaseLabel(Node, frozen=True):
    pattern: Pattern | None
    """`None` for `default:`."""
    guard: Expression | None = None


class SwitchSection(Node, frozen=True):
    labels: tuple[CaseLabel, ...]
    statements: tuple[Statement, ...]


class Switch(Node, frozen=True):
    subject: Expression
    sections: tuple[SwitchSection, ...]


class While(Node, frozen=True):
    condition: Expression
    body: Statement


class Do(Node, frozen=True):
    body: Statement
    condition: Expression


class For(Node, frozen=True):
    initializers: tuple[LocalDeclaration | ExpressionStatement, ...]
    condition: Expression | None
    steps: tuple[Expression, ...]
    body: Statement


class ForEach(Node, frozen=True):
    target: Expression
    """A `DeclarationExpression`, or a `Tuple` to deconstruct into."""
    collection: Expression
    body: Statement
    is_await: bool = False


class Jump(Node, frozen=True):
    keyword: str
    """`break`, `continue`, `goto` (in any form) or `yield break`."""


class Labeled(Node, frozen=True):
    label: str
    statement: Statement


class Return(Node, frozen=True):
    value: Expression | None = None
    is_yield: bool = False


class Catch(Node, frozen=True):
    type: Expression | None
    variable: str | None
    filter: Expression | None
    body: Block


class Try(Node, frozen=True):
    body: Block
    catches: tuple[Catch, ...]
    finalizer: Block | None = None


class Using(Node, frozen=True):
    resource: LocalDeclaration | Expression
    body: Statement
    is_await: bool = False


class Lock(Node, frozen=True):
    gate: Expression
    body: Statement


class Fixed(Node, frozen=True):
    declaration: LocalDeclaration
    body: Statement


# fmt: off
Expression: TypeAlias = (
    Name | Alias | PredefinedType | ArrayType | NullableType | PointerType | FunctionPointerType
    | TupleType | RefType | OmittedType | Literal | InterpolatedString | This | Base | Invocation
    | ElementAccess | ConditionalAccess | Placeholder | Unary | Binary | Assignment | Conditional
    | Range | Cast | As | Is | Await | Throw | Ref | Checked | Default | TypeOf | SizeOf | Tuple
    | DeclarationExpression | Initializer | MemberInitializer | IndexInitializer | New | NewArray
    | NewAnonymous | Collection | Spread | With | Lambda | SwitchExpression | Query | Unsupported
)
Clause: TypeAlias = (
    FromClause | LetClause | WhereClause | JoinClause | OrderByClause | SelectClause | GroupClause
)
Pattern: TypeAlias = (
    DiscardPattern | ConstantPattern | TypePattern | RelationalPattern | NotPattern
    | BinaryPattern | RecursivePattern | ListPattern | SlicePattern | Unsupported
)
Statement: TypeAlias = (
    Block | ExpressionStatement | LocalDeclaration | LocalFunction | If | Switch | While | Do | For
    | ForEach | Jump | Labeled | Return | Try | Using | Lock | Fixed | Unsupported
)
# fmt: on


# Bodies


class Failure(Struct, frozen=True, array_like=True, tag=True, tag_field="node", gc=False):
    """Stands for a body that could not be read."""

    span: PackedSpan
    cause: Cause
    message: str
    names: tuple[str, ...] = ()
    """The words in it: it may assign or call any member that has one for its name."""

    @property
    def line(self) -> int:
        return line_of(self.span)


Body: TypeAlias = bytes | Failure
"""A block, an expression body or an initialiser, kept small until `decode` is called."""

_ENCODER = msgpack.Encoder()


def encode(code: Block | Expression) -> bytes:
    return _ENCODER.encode(code)


def decode(body: bytes) -> Block | Expression:
    return _decoder().decode(body)


@cache
def _decoder() -> msgpack.Decoder[Block | Expression]:
    return msgpack.Decoder(Block | Expression)


# Traversal


def children(node: Node) -> list[Node]:
    """The nodes directly inside `node`, types included. Encoded bodies are not entered."""
    found: list[Node] = []
    for value in astuple(node):
        if isinstance(value, Node):
            found.append(value)
        elif type(value) is tuple and value and isinstance(value[0], Node):
            found.extend(value)
    return found


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything below it, parents first, at any depth."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending.extend(reversed(children(current)))
