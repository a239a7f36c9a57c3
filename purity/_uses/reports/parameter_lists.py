"""Matches a parameter list as a user writes it against the one in an ID.

Both are read by one grammar, which covers C#, IDs, stack traces and purity's own reports.
"""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from purity._csharp.symbols.core import KEYWORD_TYPES

_TOKEN: Final = re.compile(r"`+\d+|(?:(?<![\w}\]*])@)?\w+|\S")
_IGNORED: Final = re.compile(r"\bglobal::|(?<=\w)`+\d+|\b0:")
_BY_REFERENCE: Final = frozenset({"ref", "out", "in"})
_MODIFIERS: Final = _BY_REFERENCE | {"this", "params", "scoped", "readonly"}
_CLOSERS: Final = {"<": ">", "{": "}", "(": ")", "[": "]"}
_KEYWORDS: Final = {**KEYWORD_TYPES, "dynamic": "System.Object", "void": "System.Void"}
_VALUE_KEYWORDS: Final = frozenset(KEYWORD_TYPES.values()) - {"System.Object", "System.String"}
_NULLABLE: Final = ("system", "nullable")
_TUPLE: Final = ("system", "valuetuple")
_TUPLE_REST: Final = 7


class _Type(NamedTuple):
    path: tuple[str, ...]
    """In lower case. An array, a pointer and a reference are `[,]`, `*` and `&` of an argument."""
    arguments: tuple["_Type", ...] = ()


_FUNCTION_POINTER: Final = _Type(("",))
"""An ID spells one as nothing."""


def distance(written: str, member_id: str) -> int | None:
    """How many liberties it takes to read `written` as the member's list, if it can be.

    `written` starts at its opening bracket. Without the closing one, it is the start of a list.
    """
    _, has_list, rest = member_id.partition("(")
    wanted, is_whole = _Reader(written[1:]).parameters()
    found = _Reader(rest).list_until(")") if has_list else []
    if not is_whole:
        found = found[: len(wanted)]
    if len(wanted) != len(found):
        return None
    return _total([*map(_parameter_distance, wanted, found)])


def result_distance(written: str, member_id: str) -> int | None:
    """How far a written type is from the one to which an operator converts."""
    result = member_id.partition(")~")[2]
    return _distance(_Reader(written).type(), _Reader(result).type()) if result else 0


def _total(distances: Sequence[int | None]) -> int | None:
    return None if None in distances else sum(filter(None, distances))


def _parameter_distance(written: _Type, declared: _Type) -> int | None:
    if declared.path == ("&",) and written.path != ("&",):
        return _total([1, _distance(written, declared.arguments[0])])
    return _distance(written, declared)


def _distance(written: _Type, declared: _Type) -> int | None:
    if _is_nullable(written) and not _is_nullable(declared):
        # An ID drops the `?` of a reference type.
        is_value = any(declared.path == _path_of(name) for name in _VALUE_KEYWORDS)
        return None if is_value else _total([1, _distance(written.arguments[0], declared)])
    if declared.path[0].startswith("`"):
        return _variable_distance(written, declared.path[0])
    shared = min(len(written.path), len(declared.path))
    # An ID has as much of a missing type's name as the source does, which may be less.
    is_qualified_alike = shared == len(written.path) or shared == 1
    if not is_qualified_alike or written.path[-shared:] != declared.path[-shared:]:
        return None
    # A nested type's arguments begin with those of the types around it, which may be left out.
    skipped = len(declared.arguments) - len(written.arguments)
    if skipped < 0 or (skipped and written.arguments and shared == len(declared.path)):
        return None
    if skipped and written.arguments and written.path in (_TUPLE, _TUPLE[-1:]):
        return None
    inner = map(_distance, written.arguments, declared.arguments[skipped:])
    return _total([bool(skipped), len(written.path) > shared, *inner])


def _variable_distance(written: _Type, variable: str) -> int | None:
    """An ID numbers type parameters, so any simple name may be meant for one."""
    shown = ("m" if variable.startswith("``") else "t") + variable.lstrip("`").lstrip("0")
    if written.path in ((variable,), (shown,)):
        return 0 if written.path == (variable,) else 1
    is_simple = len(written.path) == 1 and written.path[0].isidentifier()
    return 2 if is_simple and not written.arguments else None


def _is_nullable(type_: _Type) -> bool:
    return type_.path in (_NULLABLE, _NULLABLE[-1:]) and len(type_.arguments) == 1


def _path_of(name: str) -> tuple[str, ...]:
    return tuple(name.casefold().split("."))


def _tuple_of(elements: Sequence[_Type]) -> _Type:
    if len(elements) > _TUPLE_REST:
        elements = (*elements[:_TUPLE_REST], _tuple_of(elements[_TUPLE_REST:]))
    return _Type(_TUPLE, tuple(elements))


class _Reader:
    """It never fails: what is no type is read as a name that matches none."""

    def __init__(self, text: str) -> None:
        self._tokens = _TOKEN.findall(_IGNORED.sub("", text))[::-1]

    def parameters(self) -> tuple[list[_Type], bool]:
        """The types, and whether the list was closed."""
        types = []
        while self._next() not in ("", ")", "]"):
            types.append(self._parameter())
            if not self._take(","):
                break
        return types, bool(self._tokens)

    def type(self) -> _Type:
        found = _tuple_of(self.list_until(")")) if self._take("(") else self._named()
        while True:
            if self._take("?"):
                found = _Type(_NULLABLE, (found,))
            elif self._take("*"):
                found = _Type(("*",), (found,))
            elif self._next() == "[":
                found = self._array_of(found)
            else:
                return found

    def _parameter(self) -> _Type:
        while self._next() == "[":
            self._skip_one()  # An attribute.
        is_reference = False
        while self._next() in _MODIFIERS:
            is_reference |= self._tokens.pop() in _BY_REFERENCE
        found = self.type()
        is_reference |= self._next() in ("&", "@")
        while self._next() not in ("", ",", *_CLOSERS.values()):
            self._skip_one()  # Its name and its default.
        return _Type(("&",), (found,)) if is_reference else found

    def list_until(self, closer: str) -> list[_Type]:
        types = [self._parameter()]
        while self._take(","):
            types.append(self._parameter())
        self._take(closer)
        return types

    def _named(self) -> _Type:
        if self._take("delegate"):
            while self._next() not in ("", "<"):
                self._tokens.pop()
            if self._take("<"):
                self.list_until(">")
            return _FUNCTION_POINTER
        path: list[str] = []
        arguments: list[_Type] = []
        while self._next() not in ("", ",", *_CLOSERS.values()):
            word = self._tokens.pop()
            path += _path_of(_KEYWORDS.get(word, word) if not path else word)
            if self._next() in ("<", "{"):
                arguments += self.list_until(_CLOSERS[self._tokens.pop()])
            if not (self._take(".") or self._take("+")):
                break
        names = tuple(name.removeprefix("@") for name in path)
        return _Type(names, tuple(arguments)) if names else _FUNCTION_POINTER

    def _array_of(self, element: _Type) -> _Type:
        """C# and IDs list the ranks of a jagged array in opposite orders, so theirs is ignored."""
        ranks = []
        while self._take("["):
            rank = "["
            while self._take(","):
                rank += ","
            self._take("]")
            ranks.append(f"{rank}]")
        for rank in sorted(ranks):
            element = _Type((rank,), (element,))
        return element

    def _skip_one(self) -> None:
        """A token, or a pair of round or square brackets with their contents."""
        depth = 0
        while self._tokens:
            token = self._tokens.pop()
            depth += (token in ("(", "[")) - (token in (")", "]"))
            if depth <= 0:
                return

    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, token: str) -> bool:
        is_next = self._next() == token
        if is_next:
            self._tokens.pop()
        return is_next
