"""Matches a contract's patterns against the names of members and types."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Mention, id_of
from purity._csharp.symbols.core import KEYWORD_TYPES
from purity._uses.reports.names import full_name
from purity._uses.reports.parameter_lists import distance

NAMELESS: Final = "?."
"""Stands, in the name of an unbound member, for a type that is not known."""

_ID_KIND: Final = re.compile(r"^(?:[EFMNPT]:|global::)")
_TYPE_PARAMETERS: Final = re.compile(r"`+\d+|<[^<>]*>")
_FLAG: Final = re.compile(r"\((?:\w+: *)?(true|false)\)$", re.IGNORECASE)
_RECEIVER: Final = re.compile(r"^(?:.*\))?\.")
_ANY_PARAMETERS: Final = re.compile(r"\( *(?:\*|\.{2,3})? *\)$")
_CREATION: Final = re.compile(r"^new +(.*)")
_LAST_ACCESSOR: Final = re.compile(r"(\w+)\.(get|set|add|remove)$")
_ACCESSOR: Final = re.compile(r"(?<=\.)(?:get|set|add|remove)_(?=[^.]*$)")
_EXPLICIT: Final = re.compile(r"(?<=\.)\w[^.]*#(?=[^.]*$)")
_BACKING_FIELD: Final = re.compile(r"[<{](\w+)[>}]k__BackingField$")
_ACCESSORS: Final = {ir.Use.READ: "get_", ir.Use.ASSIGNMENT: "set_"}


def wildcard(pattern: str) -> str:
    """The regular expression for a pattern in which `*` is any text."""
    return ".*".join(map(re.escape, re.split(r"\*+", pattern)))


@lru_cache(maxsize=1 << 12)
def is_project(text: str, name: str) -> bool:
    return bool(re.fullmatch(wildcard(text.removesuffix(".csproj")), name, re.IGNORECASE))


class Pattern:
    """Names a member, or a type or a namespace with all that is in it."""

    def __init__(self, text: str, *, may_be_short: bool = True) -> None:
        """A short pattern leaves out the start of a member's or a type's name."""
        self.text: Final = text
        flag = _FLAG.search(text)
        self.flag: Final = flag[1].lower() == "true" if flag else None
        """If it has one, it passes over a call whose last argument is written as the opposite."""
        call = _ANY_PARAMETERS.sub("", _RECEIVER.sub("", _FLAG.sub("", _ID_KIND.sub("", text))))
        name, opening, parameters = call.partition("(")
        self.name: Final = _compiled_name(name.strip())
        self.last: Final = self.name.rpartition(".")[2]
        self.parameters: Final = "()" if parameters == "void)" else opening + parameters
        """With their brackets, or empty if it is for every overload."""
        body = (r"(?:.*\.)?" if may_be_short else "") + wildcard(self.name)
        self._whole, self._part = re.compile(body), re.compile(rf"{body}\..*")

    def fits(self, names: Iterable[str]) -> bool:
        return any(
            self._whole.fullmatch(name) or self._part.fullmatch(name)
            for name in self._usable(names)
        )

    def spells(self, names: Iterable[str]) -> bool:
        """Whether it is written for that very member or type, and not for a family."""
        return "*" not in self.last and self.covers(names)

    def encloses(self, name: str) -> bool:
        """Whether it is the full name of a type or a namespace that a member is in."""
        return name.startswith(f"{self.name.removesuffix('.*')}.")

    def covers(self, names: Iterable[str]) -> bool:
        """Whether it matches one of the names whole, and not just what they are in."""
        return any(map(self._whole.fullmatch, self._usable(names)))

    def _usable(self, names: Iterable[str]) -> Iterator[str]:
        """The names, without their parameters, of which it takes those."""
        for signature in names:
            name, opening, _ = signature.partition("(")
            if self._takes(signature) if opening else not self.parameters:
                yield name

    def _takes(self, signature: str) -> bool:
        name, opening, parameters = signature.partition("(")
        if not (self.parameters and self._whole.fullmatch(name)):
            return False
        if re.fullmatch(wildcard(self.parameters.replace(" ", "")), opening + parameters):
            return True
        return parameters != ")" and distance(self.parameters, signature) is not None


def _compiled_name(written: str) -> str:
    """`new List<T>` is `List.#ctor`, and `string.Length.get` is `System.String.get_Length`."""
    name = _CREATION.sub(r"\1.#ctor", written).replace("..ctor", ".#ctor").replace("+", ".")
    while _TYPE_PARAMETERS.search(name):
        name = _TYPE_PARAMETERS.sub("", name)
    first, dot, rest = _LAST_ACCESSOR.sub(r"\2_\1", name).removesuffix(".").partition(".")
    return KEYWORD_TYPES.get(first, first) + dot + rest


@lru_cache(maxsize=1 << 16)
def names_of(key: str) -> tuple[str, ...]:
    """A member's full name first, then those of its property and with its parameters."""
    member_id = id_of(key)
    name = full_name(member_id)
    parameters = member_id.partition("(")[2].partition(")")[0]
    plain = _EXPLICIT.sub("", name)
    return (*dict.fromkeys((name, plain, _ACCESSOR.sub("", plain))), f"{name}({parameters})")


def names_in(type_key: str, key: str) -> tuple[str, ...]:
    """The names that a member has as one of another type's."""
    owner = full_name(id_of(type_key).lstrip("?"))
    start = len(names_of(key)[0].rpartition(".")[0])
    return tuple(owner + name[start:] for name in names_of(key))


def key_of_mentioned(mention: Mention) -> str:
    """A use of an automatic property's field is a call of its accessor."""
    accessor = r"set_\1" if mention.is_assignment else r"get_\1"
    key, is_property = _BACKING_FIELD.subn(accessor, mention.key)
    return key.replace("|F:", "|M:") if is_property else key


def names_of_unseen(unseen: ir.Opaque, home: str = "") -> tuple[str, ...]:
    """The names of an unbound member, as written or as in one of its possible namespaces."""
    name = f"{home}.{full_name(unseen.subject)}" if home else full_name(unseen.subject)
    owner, dot, member = name.rpartition(".")
    return name, _ACCESSOR.sub("", name), f"{owner}{dot}{_ACCESSORS.get(unseen.use, '')}{member}"


def fits_unseen(pattern: Pattern, unseen: ir.Opaque) -> bool | None:
    """Whether a pattern names an unbound member. `None` if that depends on what is missing."""
    written = names_of_unseen(unseen)
    if pattern.fits(written):
        return True
    root = written[0].partition(".")[0]
    homes = [home for home in unseen.homes if pattern.fits(names_of_unseen(unseen, home))]
    if homes:
        return len(homes) == len(unseen.homes) or root in pattern.name.split(".") or None
    if NAMELESS not in written[0]:
        return any("." in name and pattern.name.endswith(f".{name}") for name in written)
    return None if any(name.endswith(f".{pattern.last}") for name in written) else False
