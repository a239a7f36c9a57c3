"""The syntax of C# declarations: files, namespaces, types and members.

Bodies and initialisers are held encoded (see `tree.Body`), so that the declarations of a whole
repository stay small. Nothing implicit is added: partial parts are not merged, and a record has
only the members that are written.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from purity._base.spans import Span
from purity._csharp.syntax.tree import (
    Attribute,
    Body,
    Expression,
    Node,
    Parameter,
    TypeParameter,
)


class Extent(Struct, frozen=True, array_like=True, gc=False):
    """Where a declaration lies, its attributes included."""

    span: Span
    offset: int
    """Where the declaration starts, in characters from the start of the text."""
    name_offset: int
    is_generated: bool = False
    """If a build would generate the declaration, the place is that of what asks for it."""

    @property
    def first_line(self) -> int:
        return self.span.line

    @property
    def last_line(self) -> int:
        return self.span.end_line


class Declaration(Node, frozen=True):
    """`span` is that of the name, or of `this`, `operator`, `extension` or an accessor keyword."""

    name: str
    extent: Extent
    modifiers: tuple[str, ...]
    """As written, `partial`, `file`, `const`, `fixed` and the `ref` of a struct included."""
    attributes: tuple[Attribute, ...]


class MethodDeclaration(Declaration, frozen=True):
    """A method, a constructor, a destructor, an operator or a conversion.

    An operator's name is its token (`+`, `+=`, `true`), and a conversion's is `implicit` or
    `explicit`. Either has `checked` among its modifiers if it is declared so.
    """

    kind: str
    """`method`, `constructor`, `destructor`, `operator` or `conversion`."""
    returns: Expression | None
    """`None` for constructors and destructors."""
    type_parameters: tuple[TypeParameter, ...]
    parameters: tuple[Parameter, ...]
    body: Body | None
    explicit_interface: Expression | None = None
    initializer: Body | None = None
    """A constructor's `: base(...)` or `: this(...)`, as an `Invocation` of `Base` or `This`."""


class Accessor(Declaration, frozen=True):
    """Named `get`, `set`, `init`, `add` or `remove`."""

    body: Body | None
    uses_field: bool = False
    """Whether the body has the simple name `field`, which may mean the backing field."""


class PropertyDeclaration(Declaration, frozen=True):
    """A property, an indexer (named `this`), or an event with accessors.

    An expression body becomes a `get` accessor with the property's own position.
    """

    kind: str
    """`property`, `indexer` or `event`."""
    type: Expression
    parameters: tuple[Parameter, ...]
    accessors: tuple[Accessor, ...]
    explicit_interface: Expression | None = None
    initializer: Body | None = None


class FieldDeclaration(Declaration, frozen=True):
    """One variable of a field, constant or field-like event declaration."""

    type: Expression
    initializer: Body | None = None
    is_event: bool = False


class EnumMember(Declaration, frozen=True):
    initializer: Body | None = None


class ExtensionBlock(Declaration, frozen=True):
    """`extension<T>(Receiver r) { ... }`. Its name is empty."""

    type_parameters: tuple[TypeParameter, ...]
    receiver: Parameter
    members: tuple[Member, ...]


class TypeDeclaration(Declaration, frozen=True):
    kind: str
    """`class`, `struct`, `interface`, `enum` or `delegate`."""
    type_parameters: tuple[TypeParameter, ...] = ()
    bases: tuple[Expression, ...] = ()
    members: tuple[Member, ...] = ()
    is_record: bool = False
    parameters: tuple[Parameter, ...] | None = None
    """The parameters of a primary constructor or of a delegate."""
    base_call: Body | None = None
    """A primary constructor's arguments to its base, as an `Invocation` of `Base`."""
    returns: Expression | None = None
    """A delegate's return type."""


class UsingDirective(Node, frozen=True):
    target: Expression
    alias: str | None = None
    is_static: bool = False
    is_global: bool = False


class NamespaceDeclaration(Node, frozen=True):
    """With braces or file-scoped."""

    name: tuple[str, ...]
    usings: tuple[UsingDirective, ...]
    members: tuple[NamespaceDeclaration | TypeDeclaration, ...]


class TopLevelStatements(Node, frozen=True):
    """All the statements outside any type, as one `Block`."""

    extent: Extent
    body: Body


class Problem(Struct, frozen=True, array_like=True, gc=False, order=True):
    """Something in the file that could not be read. Every failed body has one."""

    line: int
    message: str


class CompilationUnit(Struct, frozen=True, array_like=True, gc=False):
    usings: tuple[UsingDirective, ...] = ()
    members: tuple[NamespaceDeclaration | TypeDeclaration, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    """The attributes of the assembly and the module."""
    statements: TopLevelStatements | None = None
    extern_aliases: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    unread: tuple[str, ...] = ()
    """The names of what may be members, in text from which no declaration could be salvaged."""


Member: TypeAlias = (
    MethodDeclaration
    | PropertyDeclaration
    | FieldDeclaration
    | EnumMember
    | ExtensionBlock
    | TypeDeclaration
)
