"""Builds terms. One that outgrows any real route becomes unknown, so that work stays bounded."""

from collections.abc import Iterable
from typing import Final

from purity._base.routes import UNKNOWN
from purity._csharp.endpoints.facts import Call, Choice, Concatenation, Group, Term

UNKNOWN_GROUP: Final = Group("", UNKNOWN)

_LARGEST: Final = 2000


def concatenation(parts: Iterable[Term]) -> Term:
    return bounded(Concatenation(tuple(parts)))


def choice(options: Iterable[Term]) -> Term:
    flat = (option.options if isinstance(option, Choice) else (option,) for option in options)
    distinct = tuple(dict.fromkeys(term for terms in flat for term in terms))
    return bounded(Choice(distinct)) if distinct[1:] else next(iter(distinct), UNKNOWN)


def bounded(term: Term, otherwise: Term = UNKNOWN) -> Term:
    return term if _size(term) <= _LARGEST else otherwise


def _size(term: Term) -> int:
    match term:
        case Concatenation(parts) | Choice(parts) | Call(_, parts):
            return 1 + sum(map(_size, parts))
        case Group(parent, prefix):
            return 1 + _size(parent) + _size(prefix)
    return 1
