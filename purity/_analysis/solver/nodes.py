"""The abstract objects of a procedure's heap.

Nodes are interned and compared by identity. A set of them is a `dict`, whose order, unlike that of
a `set`, is the same in every run.
"""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Final, TypeAlias

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.solver import limits
from purity._base.vocabulary import Blocker, Cause


class Origin(IntEnum):
    PARAMETER = auto()
    RESULT = auto()
    """Whatever a pending call returns: that of a parameter's delegates, or of a virtual member."""
    STATIC = auto()
    FOREIGN = auto()


class Root(Struct, frozen=True, array_like=True, cache_hash=True, gc=False):
    origin: Origin
    number: int = 0
    """Which parameter."""
    field: str = ""
    """Which static field or virtual member. Empty once several fields have been merged."""
    blocker: Blocker | None = None
    """Why a foreign object is unknown."""


FORGOTTEN: Final = Root(Origin.FOREIGN)
"""Stands for new objects that are no longer followed, since no caller can be pure anyway."""
SOME_FOREIGN: Final = Blocker(Cause.UNRESOLVED, "a change to an object that unseen code made")
"""The blocker of foreign objects that have been merged."""


@dataclass(slots=True, eq=False)
class Outside:
    """Objects that existed before the call, named by how they are reached."""

    root: Root
    path: tuple[str, ...]
    is_deep: bool
    """Whether it stands for everything strictly beyond the path."""
    last: str
    """The delegate field that was loaded at the very end, which outlives any cutting short."""
    is_callers: bool
    """Whether a caller can say what it is."""
    is_result: bool
    children: dict[str, Outside] = field(default_factory=dict, repr=False)
    alone: Nodes = field(init=False, repr=False)
    """The set that has only this node."""
    top: Outside = field(init=False, repr=False)
    """The node of its root."""
    pathless: Outside = field(init=False, repr=False)
    """The node that stands for it once its path, or which unseen code made it, is forgotten."""


class Kind(IntEnum):
    OBJECT = auto()
    CLOSURE = auto()
    ADDRESS = auto()


class Shape(Struct, frozen=True, array_like=True, cache_hash=True, gc=False):
    kind: Kind
    name: str
    """The object's type, the closure's procedure, or the addressed field."""
    mode: ir.Addressing | None = None


LIBRARY_SHAPE: Final = Shape(Kind.OBJECT, ir.LIBRARY_OBJECT)
ANY_SHAPE: Final = Shape(Kind.OBJECT, ir.ANY_OBJECT)
HERE: Final = -1
"""The `inner` site of an object that the procedure allocates itself."""
RESULTS: Final = -2
"""The `inner` site of the object whose fields hold what a callee's pending calls return."""
MERGED: Final = -3
"""The site of objects that widening has merged."""


def without_type(shape: Shape) -> Shape:
    """An object's shape with its type forgotten, but for whether a library declares that."""
    if shape.kind is not Kind.OBJECT:
        return shape
    return LIBRARY_SHAPE if shape == LIBRARY_SHAPE or shape.name.startswith("|") else ANY_SHAPE


@dataclass(slots=True, eq=False)
class Fresh:
    """The objects of one shape that an instruction allocates, or has its callee allocate."""

    site: int
    inner: int
    """The callee's own site."""
    shape: Shape


@dataclass(slots=True, eq=False)
class Token:
    """No object: it says that the values beside it were once known to have this type."""

    type: ir.TypeRef


ANY_TYPE: Final = ir.TypeRef("*")
"""The type of the token that stands for more types than a summary has room for."""

Node: TypeAlias = Outside | Fresh | Token
Nodes: TypeAlias = dict[Node, None]

EMPTY: Final[Nodes] = {}
"""Shared, like every set that is handed on, so never changed in place."""


def pathless(node: Node) -> Node:
    return node.pathless if type(node) is Outside else node


def is_slot(field: str) -> bool:
    """Whether it is where a library's collection keeps its contents."""
    return field.startswith((ir.CONTENT, "#"))


class Universe:
    """Interns the nodes of a solution, and of the later ones that take over its summaries."""

    def __init__(self) -> None:
        self._delegate_fields: set[str] = set()
        self._other_fields: set[str] = set()
        self._outside: dict[tuple[Root, tuple[str, ...], bool, str], Outside] = {}
        self._fresh: dict[tuple[int, int, Shape], Fresh] = {}
        self._tokens: dict[ir.TypeRef, Token] = {}
        self.renamings: dict[object, Callable[[Node], Node]] = {}
        self._parameters: list[Nodes] = []
        self.forgotten: Final = self.outside(FORGOTTEN)

    def admit(self, fields: Set[str], delegate_fields: Set[str]) -> bool:
        """Takes in a program's fields, unless it knows one to hold another kind of thing."""
        others = fields - delegate_fields
        if self._delegate_fields & others or self._other_fields & delegate_fields:
            return False
        self._delegate_fields |= delegate_fields
        self._other_fields |= others
        return True

    def outside(
        self, root: Root, path: tuple[str, ...] = (), is_deep: bool = False, last: str = ""
    ) -> Outside:
        key = (root, path, is_deep, last)
        node = self._outside.get(key)
        if node is None:
            is_result = root.origin is Origin.RESULT
            is_callers = is_result or root.origin is Origin.PARAMETER
            node = self._outside[key] = Outside(*key, is_callers, is_result)
            node.alone, node.top = {node: None}, self.outside(root)
            node.pathless = self.outside(root, (), True, last) if path else node
            if root.blocker and not last:
                node.pathless = self.foreign(SOME_FOREIGN)
        return node

    def parameters(self, count: int) -> list[Nodes]:
        """What the variables of a procedure's first parameters hold."""
        while len(self._parameters) < count:
            self._parameters.append(
                self.outside(Root(Origin.PARAMETER, len(self._parameters))).alone
            )
        return self._parameters[:count]

    def static(self, key: str) -> Outside:
        last = key if key in self._delegate_fields else ""
        return self.outside(Root(Origin.STATIC, field=key), last=last)

    def foreign(self, blocker: Blocker) -> Outside:
        return self.outside(Root(Origin.FOREIGN, blocker=blocker))

    def child(self, node: Outside, name: str) -> Outside:
        """What loading a field of an outside object gives."""
        child = node.children.get(name)
        if child is None:
            child = node.children[name] = self._find_child(node, name)
        return child

    def _find_child(self, node: Outside, name: str) -> Outside:
        last = name if name in self._delegate_fields else ""
        if not node.is_callers:
            # The delegates in a static table are known by the field that holds the table.
            return self.outside(node.root, last=node.last if is_slot(name) else last)
        if last:
            return self.outside(node.root, node.path, node.is_deep or bool(node.last), last)
        is_recursive = name in node.path and name != ir.CONTENT
        is_cut = node.is_deep or node.last or len(node.path) == limits.LONGEST_PATH or is_recursive
        if is_cut or name == ir.REACHABLE:
            return self.outside(node.root, node.path, is_deep=True)
        return self.outside(node.root, (*node.path, name))

    def shortened(self, node: Outside, length: int) -> Outside:
        if len(node.path) <= length:
            return node
        return self.outside(node.root, node.path[:length], True, node.last)

    def fresh(self, site: int, inner: int, shape: Shape) -> Fresh:
        key = (site, inner, shape)
        node = self._fresh.get(key)
        if node is None:
            node = self._fresh[key] = Fresh(*key)
        return node

    def token(self, type_: ir.TypeRef) -> Token:
        node = self._tokens.get(type_)
        if node is None:
            node = self._tokens[type_] = Token(type_)
        return node
