"""What one file says about endpoints, as plain data that the cache can keep.

A route may be put together from several files, so the parts that come from elsewhere are terms,
which `resolution` works out once it has every file's facts.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from purity._base.spans import PackedSpan


class Site(Struct, frozen=True, array_like=True, order=True):
    file: str
    span: PackedSpan


class _Term(Struct, frozen=True, array_like=True, tag=True):
    pass


class Handler(_Term, frozen=True):
    """The code that answers a request."""

    key: str
    """That of its procedure. Empty if the delegate could not be followed."""
    member: str | None
    """Its ID, unless it is a lambda or a local function."""
    site: Site
    """Where the file that has the fact names it. Another file's lines may have moved since."""


class Concatenation(_Term, frozen=True):
    parts: tuple[Term, ...]


class Choice(_Term, frozen=True):
    """Any of several values, or a collection of them."""

    options: tuple[Term, ...]


class Group(_Term, frozen=True):
    """What `MapGroup` returns. A parent that is no group is the application itself."""

    parent: Term
    prefix: Term


class Parameter(_Term, frozen=True):
    index: int


class Call(_Term, frozen=True):
    """Hands a route builder to scanned code, or gets one from it."""

    callee: str
    """A key or, if the call could not be bound, the name of what may be an extension method."""
    arguments: tuple[Term, ...]


Term: TypeAlias = str | Handler | Concatenation | Choice | Group | Parameter | Call


class Mapping(Struct, frozen=True, array_like=True):
    """A call of `MapGet` or its like."""

    verbs: Term
    group: Group
    """The builder, with the pattern for its prefix."""
    handler: Term
    site: Site


class Convention(Struct, frozen=True, array_like=True):
    """A call of `MapControllerRoute` or its like."""

    group: Group
    defaults: dict[str, Term]


class Mapper(Struct, array_like=True):
    """A method that takes part in mapping routes."""

    key: str
    extension_name: str
    """Empty unless it is an extension method."""
    unseen_arguments: tuple[Term, ...]
    """What its parameters hold if no caller is seen."""
    mappings: list[Mapping] = []
    conventions: list[Convention] = []
    calls: list[Call] = []
    result: Term | None = None
    uses_controllers: bool = False


class Action(Struct, frozen=True, array_like=True):
    """One route of a controller's action."""

    verb: str
    template: str | None
    """`None` if it is routed by convention."""
    values: dict[str, str]
    """Its `controller`, its `action` and any `area`."""
    handler: Handler
    is_by_name: bool
    """Whether nothing but its class's name makes that a controller."""


class PageHandler(Struct, frozen=True, array_like=True):
    verb: str
    templates: tuple[str, ...]
    """The first is the one that links use. A model that is seen without its page has none."""
    name: str
    handler: Handler


class Facts(Struct, array_like=True):
    mappers: list[Mapper] = []
    actions: list[Action] = []
    page_handlers: list[PageHandler] = []
