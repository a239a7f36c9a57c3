"""Where a piece of code stands: the names it can see, and the function that it is part of.

The context also routes syntax to the module that binds it, so those modules need not import one
another.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, NamedTuple, TypeAlias

from msgspec import Struct, field

from purity._base.language import Version
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.coercion import convert
from purity._csharp.binding.operands import Pending, known
from purity._csharp.symbols.members import Method, RefKind
from purity._csharp.symbols.scopes import Scope
from purity._csharp.symbols.types import NamedType, Type
from purity._csharp.syntax import tree


class Binders(NamedTuple):
    """The ways back into modules that themselves depend on calls."""

    syntax: Mapping[type[tree.Node], Callable[[Context, Any], Node]]
    collection: Callable[[Context, int, Type, Sequence[Node]], Node]
    """Builds a collection from its converted elements, as `params` does."""
    handler: Callable[
        [Context, tree.InterpolatedString, Sequence[Node], NamedType, Sequence[Node]], Node
    ]
    """Fills a scanned handler from an interpolated string."""


class LocalFunction(NamedTuple):
    signature: Method
    function: bound.Function
    scope: Scope
    """Holds its type parameters."""


Declared: TypeAlias = Local | LocalFunction | Node
"""A `Node` is what a local constant or a range variable stands for."""

_MOST_NAMES_COPIED: Final = 64


class Names(Struct):
    """The locals in scope. A block copies a few and shares many, so that neither costs much."""

    own: dict[str, Declared] = {}
    outer: Names | None = None

    def nested(self) -> Names:
        if len(self.own) > _MOST_NAMES_COPIED:
            return Names({}, self)
        return Names(self.own.copy(), self.outer)

    def get(self, name: str) -> Declared | None:
        names = self
        while (found := names.own.get(name)) is None and names.outer is not None:
            names = names.outer
        return found


class Body(Struct):
    """What all the code of one member shares."""

    method: Method
    binders: Binders
    is_initializer: bool = False
    """Whether the code belongs to a field, so that its calls are not the method's written ones."""
    lambdas_bound: int = 0
    lambdas_met: dict[int, tree.Lambda] = {}
    """By identity, which holding each one keeps unique."""
    nodes_rebound: int = 0


class Frame(Struct):
    """What is known, and found out, about the member, lambda or local function being bound."""

    returns: Type | None = None
    """The declared return type."""
    is_async: bool = False
    is_iterator: bool = False
    gotos: int = 0
    """How many have been bound so far."""
    open_returns: list[bound.Return] | None = None
    """A lambda's returns, whose values are converted only once its target is chosen."""
    flaws: int = 0
    """Errors that no missing type explains. They rule out the overload that led to them."""


class Context(Struct):
    body: Body
    frame: Frame
    scope: Scope
    this: NamedType | None
    """The type of `this`, if there is one."""
    names: Names = field(default_factory=Names)
    is_checked: bool = False
    placeholder: Node | None = None
    """The receiver of the conditional access being bound."""

    @classmethod
    def outermost(
        cls, body: Body, frame: Frame, scope: Scope, this: NamedType | None, names: Names
    ) -> Context:
        return cls(body, frame, scope, this, names, scope.compilation.language.is_checked)

    @property
    def version(self) -> Version:
        return self.scope.compilation.language.version

    def nested(self, frame: Frame | None = None, scope: Scope | None = None) -> Context:
        """A context whose declarations stay inside it."""
        return Context(
            self.body,
            frame or self.frame,
            scope or self.scope,
            self.this,
            self.names.nested(),
            self.is_checked,
            self.placeholder,
        )

    def declare(self, name: str, type_: Type | None, ref_kind: RefKind = RefKind.VALUE) -> Local:
        self.names.own[name] = local = Local(name, known(type_), ref_kind)
        return local

    def bind(self, syntax: tree.Node) -> Node:
        """Binds a statement or an expression. The latter may be left pending."""
        binder = self.body.binders.syntax.get(type(syntax))
        if binder is None:
            kind = syntax.kind if isinstance(syntax, tree.Unsupported) else type(syntax).__name__
            return bound.Unresolved(syntax.span, None, Cause.UNSUPPORTED, kind)
        return binder(self, syntax)

    def value(self, syntax: tree.Node) -> Node:
        """Binds an expression that has no target type."""
        node = self.bind(syntax)
        return node.settle() if isinstance(node, Pending) else node

    def converted(self, syntax: tree.Node, target: Type | None) -> Node:
        return convert(self.bind(syntax), target)
