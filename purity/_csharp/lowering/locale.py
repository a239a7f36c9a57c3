"""Charges a library call for the culture or the time zone that its arguments may make it read.

An entry holds for every call of a member, but a null provider, a comparison, a pattern that ignores
case and a format that shows the zone are values. Only a value that is seen can rule the effect out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final, TypeAlias
from weakref import WeakKeyDictionary

from purity._base.vocabulary import Effect, Kind
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import is_named_in
from purity._csharp.library.entries import Entry
from purity._csharp.library.models import CULTURES
from purity._csharp.lowering.context import Context
from purity._csharp.lowering.mentions import elements_of, unconverted
from purity._csharp.lowering.storage import StoragePlan
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.types import NamedType, Type
from purity._csharp.syntax import tree

_IGNORE_CASE: Final = 0x1
_CULTURE_INVARIANT: Final = 0x200
_CURRENT_CULTURE_COMPARISONS: Final = (0, 1)
_INLINE_IGNORE_CASE: Final = re.compile(r"\(\?[a-z+-]*i", re.IGNORECASE)
_ZONED_FORMAT: Final = re.compile(r"^[oOU]$|[zK]")
_SPECIFIER: Final = re.compile(r"\{\d[^:}]*:([^}]*)\}")
_MOST_ASSIGNMENTS: Final = 16
"""A local that has more may hold anything. Otherwise each use of it would go through them all."""

_Assignments: TypeAlias = dict[bound.Local, list[bound.Node | None]]
_assignments: Final[WeakKeyDictionary[StoragePlan, _Assignments]] = WeakKeyDictionary()


def charge(context: Context, method: Method, entry: Entry, written: Sequence[bound.Node]) -> None:
    for position, (parameter, argument) in enumerate(zip(method.parameters, written, strict=False)):
        if (entry.cultural or entry.formats) and layout.is_named(parameter.type, *CULTURES):
            reads_culture = not all(
                _is_provider(context, value) for value in _values(context, argument)
            )
        elif layout.is_named(parameter.type, "System.StringComparison"):
            reads_culture = any(
                constant is None or constant in _CURRENT_CULTURE_COMPARISONS
                for constant in _constants(context, argument)
            )
        else:
            is_pattern = is_named_in(entry.matches, method, position)
            reads_culture = is_pattern and _may_fold_case(context, method, argument, written)
        if reads_culture:
            context.builder.perform(Effect.READS_CULTURE)
        if parameter.name == "format" and _may_show_zone(context, method, entry, argument, written):
            context.builder.perform(Kind.ENVIRONMENT)


def shows_zone(type_: Type | None, specifier: str) -> bool:
    """Whether a value's text in that format depends on the local time zone."""
    return _is_date(type_) and _ZONED_FORMAT.search(specifier) is not None


def _is_date(type_: Type | None) -> bool:
    """A `DateTimeOffset` has its own offset."""
    underlying = type_.nullable_underlying if isinstance(type_, NamedType) else None
    return layout.is_named(underlying or type_, "System.DateTime")


def _may_show_zone(
    context: Context,
    method: Method,
    entry: Entry,
    format_: bound.Node,
    written: Sequence[bound.Node],
) -> bool:
    is_composite = bool(entry.formats)
    if is_composite:
        types = [value.type for argument in written for value in elements_of(argument)]
    else:
        types = [method.owner] if entry.cultural else []
    date = next(filter(_is_date, types), None)
    return date is not None and any(
        not isinstance(text, str)
        or any(
            shows_zone(date, specifier)
            for specifier in (_SPECIFIER.findall(text) if is_composite else (text,))
        )
        for text in _constants(context, format_)
    )


def _may_fold_case(
    context: Context, method: Method, pattern: bound.Node, written: Sequence[bound.Node]
) -> bool:
    """Whether a regular expression may ignore case by the rules of the current culture."""
    given = (
        argument
        for parameter, argument in zip(method.parameters, written, strict=False)
        if layout.is_named(parameter.type, "System.Text.RegularExpressions.RegexOptions")
    )
    choices = [flags for argument in given for flags in _constants(context, argument)] or [0]
    is_inline = any(
        not isinstance(text, str) or _INLINE_IGNORE_CASE.search(text)
        for text in _constants(context, pattern)
    )
    return any(
        not isinstance(flags, int)
        or (not flags & _CULTURE_INVARIANT and (is_inline or flags & _IGNORE_CASE))
        for flags in choices
    )


def _is_provider(context: Context, value: bound.Node | None) -> bool:
    """Whether it is certainly not null, which to the library means the current culture."""
    match value:
        case bound.New() | bound.This():
            return True
        case bound.Call(method=member) | bound.PropertyAccess(property=member):
            return member.is_static and not member.owner.definition.is_source
        case bound.FieldAccess(field=field) if field.is_static and field.is_readonly:
            # Lowering a member may not depend on the code of another type.
            is_own = field.owner.definition is context.member.method.owner.definition
            return is_own and _names_a_culture(field)
    return False


def _names_a_culture(field: Field) -> bool:
    """Whether its initialiser is `new`, or a member of `CultureInfo`."""
    body = field.source.body if field.source else None
    code = tree.decode(body) if isinstance(body, bytes) else None
    match code.callee if type(code) is tree.Invocation else code:
        case tree.New() | tree.Name(qualifier=tree.Name(identifier="CultureInfo")):
            return True
    return False


def _constants(context: Context, node: bound.Node) -> Iterator[bool | int | float | str | None]:
    """Each value that an expression may have, and `None` for any that is not a constant."""
    for value in _values(context, node):
        match value:
            case bound.Constant():
                yield value.value
            case bound.FieldAccess(field=field) if field.is_const:
                yield field.value
            case bound.Operation(operator="|" | "+", operands=(left, right)):
                yield _combined(value.operator, _only(context, left), _only(context, right))
            case _:
                yield None


def _only(context: Context, node: bound.Node) -> object:
    # A variable may be made from itself, as in `options |= more`.
    found = [] if type(unconverted(node)) is bound.Variable else [*_constants(context, node)]
    return found[0] if len(found) == 1 else None


def _combined(operator: str, left: object, right: object) -> int | str | None:
    if operator == "|" and isinstance(left, int) and isinstance(right, int):
        return left | right
    return left + right if isinstance(left, str) and isinstance(right, str) else None


def _values(
    context: Context, node: bound.Node, follows_locals: bool = True
) -> Iterator[bound.Node | None]:
    """The expressions that can give this one its value. `None` is one that cannot be seen."""
    match node := unconverted(node):
        case bound.Branch(arms=(_, _, *_) as arms):
            for arm in arms:
                yield from _values(context, arm, follows_locals)
        case bound.Coalesce(right=right) if layout.is_named(node.type, *CULTURES):
            yield from _values(context, right, follows_locals)
        case bound.Variable(local=local) if follows_locals:
            for assigned in _assigned(context, local):
                yield from _values(context, assigned, False) if assigned else (None,)
        case _:
            yield node


def _assigned(context: Context, local: bound.Local) -> Sequence[bound.Node | None]:
    plan = context.member.plan
    if plan not in _assignments:
        _assignments[plan] = _index_assignments(plan)
    values = _assignments[plan].get(local, ())
    return values if 0 < len(values) <= _MOST_ASSIGNMENTS else (None,)


def _index_assignments(plan: StoragePlan) -> _Assignments:
    found: _Assignments = defaultdict(list)
    for function, scope in plan.scopes.items():
        for parameter in function.parameters:
            found[parameter].append(None)
        for node in scope.nodes:
            match node:
                case bound.Assign(place=bound.Variable(local=local)):
                    found[local].append(node.value)
                case bound.AddressOf(place=bound.Variable(local=local)):
                    found[local].append(None)
    return found
