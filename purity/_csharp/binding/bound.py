"""The bound tree: a member's body with every name resolved and every hidden call written out.

The binder reduces all of C# to these few nodes, so later stages need not know the language's
sugar. The tree keeps what matters to effects (which value goes where, and what runs under which
condition) and drops what does not, such as arithmetic. Statements are nodes too, of type `None`.
"""

from __future__ import annotations

from msgspec import Struct

from purity._base.spans import PackedSpan, line_of
from purity._base.vocabulary import Cause
from purity._csharp.symbols.advice import Advice
from purity._csharp.symbols.members import Field, Method, Property, RefKind
from purity._csharp.symbols.types import Attribute, Type


class Local(Struct, eq=False):
    """A parameter, a declared variable or a temporary. Each is compared by identity."""

    name: str
    """Empty for a temporary."""
    type: Type | None
    ref_kind: RefKind = RefKind.VALUE
    origin: str = ""
    """If its type is unknown, the missing member that it has its value from. See `origins`."""


class Heading(Struct, frozen=True):
    """How a lambda or a local function with attributes is declared."""

    name: str
    """Empty for a lambda."""
    span: PackedSpan
    attributes: tuple[Attribute, ...]


class Function(Struct, eq=False):
    """The code of a member, a lambda or a local function."""

    parameters: tuple[Local, ...]
    body: Node
    """An expression body is wrapped in `Return`, unless the function returns nothing."""
    returns: Type | None
    returns_ref: bool = False
    is_async: bool = False
    is_iterator: bool = False
    heading: Heading | None = None
    borrowed: tuple[tuple[PackedSpan, str], ...] = ()
    """Its spans that lie in other parts of its type, with their files: those of initialisers."""
    returns_readonly_ref: bool = False
    """Given for a local function. A member's is on its symbol."""


class Node(Struct, eq=False):
    span: PackedSpan
    type: Type | None
    """`None` for statements, `void` calls, `null` and values whose type could not be found."""

    @property
    def line(self) -> int:
        return line_of(self.span)


# Values


class Constant(Node):
    """A value that refers to nothing: a literal, `default`, `nameof`, `typeof`, `sizeof`."""

    value: bool | int | float | str | None = None
    named: Type | None = None
    """The operand of `typeof`."""


class This(Node):
    """`this` or `base`, written or implied."""


class Operation(Node):
    """A built-in operator or test.

    The result holds no reference, with exceptions that the type reveals: pointer arithmetic and
    combining delegates yield their operands, and a `FormattableString` holds them.
    """

    operator: str
    """As written (`+`, `==`, `!`, `&&`, `is`); pattern tests use the operator they amount to."""
    operands: tuple[Node, ...]
    texts: tuple[str, ...] = ()
    """Of an interpolated string, what comes before each operand and after the last."""


class Convert(Node):
    """A built-in conversion to `type`: reference, boxing, unboxing, nullable, pointer, span.

    Identity and implicit numeric conversions may be left out. A user-defined one is a `Call`.
    """

    operand: Node


class Format(Node):
    """The text of one value in an interpolation or a concatenation: its `ToString` runs."""

    operand: Node
    """With its own type, not converted to `object`."""
    invariant: bool = False
    """Whether a format provider is supplied, so that the current culture is not read."""
    specifier: str = ""
    """What follows the colon in an interpolation."""
    is_kept: bool = False
    """Whether it yields the operand itself, for a `FormattableString` to keep."""


class NewArray(Node):
    """Fresh storage for elements: an array, `stackalloc`, `params`, or a collection expression
    whose target is an array, a span or an interface."""

    elements: tuple[Node, ...]
    sizes: tuple[Node, ...] = ()


class NewAggregate(Node):
    """A tuple or an anonymous object: a fresh value with these fields and no constructor."""

    fields: tuple[tuple[Field, Node], ...]


class Lambda(Node):
    """A delegate made from a lambda, an anonymous method or a local function.

    Naming a local function gives a `Lambda` of its one shared `Function`, so the tree has a cycle
    where that function recurses. Calling one is an `Invoke` of that `Lambda`.
    """

    function: Function
    is_expression_tree: bool = False
    is_local_function: bool = False


class MethodReference(Node):
    """A delegate or function pointer made from a method group."""

    method: Method
    receiver: Node | None
    """For an extension method, its first argument."""
    is_virtual: bool = False


# Places: these can be read, assigned and passed by reference.


class Variable(Node):
    local: Local


class FieldAccess(Node):
    """Also constants, enum members, tuple elements, `field`, captured primary constructor
    parameters, and the storage of a field-like event or of an automatic property."""

    receiver: Node | None
    field: Field


class PropertyAccess(Node):
    """A property or an indexer. Reading it calls the getter, assigning it the setter."""

    receiver: Node | None
    property: Property
    arguments: tuple[Node, ...] = ()
    is_virtual: bool = False
    qualifier: Type | None = None
    """As in `Call`."""


class Element(Node):
    """A cell of an array or of an inline array, or the target of a pointer (`*p`, `p[i]`)."""

    container: Node
    indices: tuple[Node, ...] = ()


class AddressOf(Node):
    """`&x`, `ref x`, or an argument passed as `ref` or `out`."""

    place: Node
    is_out: bool = False


# Calls


class Call(Node):
    """A call of a method, an operator, an accessor of an event, or a chained constructor."""

    method: Method
    """With its type arguments, and its containing type's, substituted."""
    receiver: Node | None
    """`None` for static methods. An extension's receiver is its first argument."""
    arguments: tuple[Node, ...]
    """One for each parameter, in their order: converted, `params` packed, defaults filled in."""
    is_virtual: bool = False
    """Whether the call is dispatched: the method can be overridden and this is no `base` call."""
    qualifier: Type | None = None
    """The type parameter `T` through which a static abstract member is reached."""
    is_written: bool = False
    """Whether the source spells the call as an invocation."""


class New(Node):
    """A fresh object of `type`. Its initialiser, if any, follows in a `Sequence`."""

    constructor: Method | None
    """`None` for `new T()` and for a struct's default constructor."""
    arguments: tuple[Node, ...] = ()
    is_written: bool = False


class Clone(Node):
    """A shallow copy, as `with` makes before it assigns. A written copy constructor is a `New`."""

    operand: Node


class Invoke(Node):
    """A call of a delegate, a local function or a function pointer."""

    callee: Node
    arguments: tuple[Node, ...]


class Enumerate(Node):
    """Any one element of a collection, as `foreach`, a spread or a list pattern reads it.

    Arrays, strings, spans, the enumerable interfaces and library collections are enumerated this
    way. For a scanned type with a `GetEnumerator` of its own the binder writes out the calls.
    """

    collection: Node


class Await(Node):
    """The result of one of the library's awaitables. For any other, the calls are written out."""

    operand: Node


class Ambiguous(Node):
    """Exactly one of these calls is meant, but the binder cannot tell which."""

    candidates: tuple[Node, ...]


class Unresolved(Node):
    """Code whose meaning is unknown. It may be assigned to, and it may do anything."""

    cause: Cause
    subject: str
    """What could not be seen, as precisely as is known: `Serilog.ILogger.Information`."""
    receiver: Node | None = None
    operands: tuple[Node, ...] = ()
    """Whatever could still be bound inside it, so that traced effects are not lost."""
    is_call: bool = False
    names: tuple[str, ...] = ()
    """If it stands for a body that was not read, the words in that body."""
    advice: Advice | None = None
    """What a pack says of calling or reading it."""
    on_assignment: Advice | None = None


# Assignment and control


class Assign(Node):
    """Stores a value in a place, and yields it. Declarations with initialisers are these too.

    `x += y` and `x++` are `Assign(x, <operator>(x, y))`, and `x ??= y` is
    `Coalesce(x, Assign(x, y))`. To bind or rebind a `ref` variable, `value` is an `AddressOf` and
    `rebinds` is set.
    """

    place: Node
    value: Node
    rebinds: bool = False


class Sequence(Node):
    """Runs the steps in order, then yields `value`. A block is a sequence without one.

    Control enters only at the first step or at a `Label`, so each section of a `switch` is a
    sequence of its own.
    """

    steps: tuple[Node, ...]
    value: Node | None = None


class Branch(Node):
    """Evaluates the condition, then at most one arm, and yields that arm's value.

    `if`, `?:`, `?.` and both kinds of `switch`. For `if` and `?:` the first arm runs when the
    condition holds. A switch arm is a `Sequence` that starts with its tests.
    """

    condition: Node
    arms: tuple[Node, ...]


class Coalesce(Node):
    """`left ?? right`."""

    left: Node
    right: Node


class Loop(Node):
    """Runs its parts any number of times. Each is a separate node: `continue` skips between."""

    parts: tuple[Node, ...]


class Label(Node):
    """A target of `goto`. The jumps themselves, `break` and `continue` leave no node."""


class Return(Node):
    """`return` or `yield return`. A `ref` return's value is an `AddressOf`."""

    value: Node | None
    is_yield: bool = False


class Throw(Node):
    exception: Node | None
    """`None` rethrows."""


class Try(Node):
    body: Node
    handlers: tuple[Node, ...]
    """Each `catch` with its filter, and the `finally`."""
    catches_all: bool
    """Whether there is an unfiltered `catch` or `catch (Exception)`."""


class CaughtException(Node):
    """The value of a `catch` clause's variable."""


class Lock(Node):
    gate: Node
    body: Node
