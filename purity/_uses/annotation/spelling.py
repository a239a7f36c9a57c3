"""Decides how a file can name the attribute, without changing what any other name means."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import Final

from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.namespaces import Namespace
from purity._csharp.symbols.scopes import Scope
from purity._csharp.symbols.types import NamedType
from purity._uses.annotation.layout import Layout

CONTRACTS: Final = "System.Diagnostics.Contracts"

_JETBRAINS: Final = "JetBrains.Annotations"
_ATTRIBUTE: Final = "PureAttribute"
_LIKE_A_CONTRACTS_TYPE: Final = re.compile(r"\b(?:Contract|Pure)\w*")
_USING_THAT_MAY_HAVE_PURE: Final = re.compile(
    r"\busing\s+(?:[\w.:]*(?:Annotations|Contracts)\s*;|Pure(?:Attribute)?\s*=)"
)


class Spelling(Enum):
    VISIBLE = auto()
    """`[Pure]` means the framework's attribute already, or JetBrains'."""
    IMPORTED = auto()
    """It will, with a `using`."""
    QUALIFIED = auto()
    GLOBAL = auto()
    """Even `System` means something else there."""


def spelling_for(layout: Layout, places: Sequence[tuple[int, Scope]]) -> Spelling:
    """The one that is right at each of the offsets, in the scope that each build gives it."""
    spellings = {_spelling_in(scope) for _, scope in places}
    if spellings == {Spelling.VISIBLE} or (
        spellings == {Spelling.IMPORTED} and not _would_clash(layout)
    ):
        usings = _USING_THAT_MAY_HAVE_PURE.finditer(layout.code)
        if all(layout.covers(each.start(), offset) for each in usings for offset, _ in places):
            return spellings.pop()
    is_hidden = any(_hides_system(scope) for _, scope in places)
    return Spelling.GLOBAL if is_hidden else Spelling.QUALIFIED


def _spelling_in(scope: Scope) -> Spelling:
    namespaces = scope.compilation.namespaces
    # A look-up gives one meaning even if there are two, and knows nothing of a missing library.
    homes = {each for each in scope.missing_namespaces if each.endswith("Annotations")}
    homes.update(
        each
        for imports in scope.namespace_scope.all_imports
        for each in imports.namespaces
        if namespaces.find_type(f"{each}.{_ATTRIBUTE}")
    )
    found = scope.lookup(_ATTRIBUTE)
    if isinstance(found, NamedType) and _is_usable(found, scope):
        homes.add(found.definition.namespace)
    elif found:
        return Spelling.QUALIFIED
    if scope.lookup("Pure") or homes not in (set(), {CONTRACTS}, {_JETBRAINS}):
        return Spelling.QUALIFIED
    if homes:
        return Spelling.VISIBLE
    return Spelling.QUALIFIED if _hides_system(scope) else Spelling.IMPORTED


def _is_usable(found: NamedType, scope: Scope) -> bool:
    is_foreign = scope.compilation.namespaces.is_foreign_internal(found.definition)
    return found.definition.name == _ATTRIBUTE and not is_foreign


def _hides_system(scope: Scope) -> bool:
    return scope.lookup("System") != Namespace("System")


def _would_clash(layout: Layout) -> bool:
    """Whether the `using` might make a name ambiguous, such as a `Contract` of the user's own."""
    return any(
        base_library().find_type(f"{CONTRACTS}.{name}{suffix}")
        for name in set(_LIKE_A_CONTRACTS_TYPE.findall(layout.code))
        for suffix in ("", "Attribute")
    )
