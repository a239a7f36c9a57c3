"""Finds the endpoint that a user means by a route, or by a request that the route would match."""

import re
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from typing import Final
from urllib.parse import parse_qsl, unquote

from purity._base.errors import InputError
from purity._base.routes import ANY_VERB, HANDLER_QUERY, PARAMETER, UNKNOWN, VERBS
from purity._scan.judging.endpoints import Address
from purity._uses.reports.endpoints import handler_name
from purity._uses.reports.text import printable

_SHOWN: Final = 20
_NEAR_MISSES: Final = 5
_QUERY: Final = re.compile(
    r"(?:(?P<verb>[A-Za-z-]+|\{\?\}) +)?(?:https?://[^/ ]*)?(?P<path>.*?)"
    r"(?: +(?P<file>\S.*):(?P<line>[0-9]{1,9}))?"
)
_FILE: Final = re.compile(r"\.(?:cs|razor|cshtml)[:(]", re.IGNORECASE)
_INTEGER: Final = r"[-+]?\d+"
_CONSTRAINTS: Final = {
    **dict.fromkeys(("int", "long", "min", "max", "range"), _INTEGER),
    **dict.fromkeys(("decimal", "double", "float"), r"[-+]?[\d,.]+(?:e[-+]?\d+)?"),
    "bool": "true|false",
    "alpha": "[a-z]+",
    "guid": r"[{(]?[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}[})]?",
}


def is_route(query: str) -> bool:
    """Whether it cannot be meant for a method."""
    first, _, rest = query.strip().partition(" ")
    if rest and (first.upper() in (*VERBS, ANY_VERB) or rest.lstrip().startswith("/")):
        return not _FILE.search(first) and "(" not in first and "operator" not in first
    return first.startswith("/") and not _FILE.search(first) and not _FILE.search(rest)


def find_endpoint(query: str, addresses: Sequence[Address]) -> Address:
    """Raises `InputError`, listing the candidates or the near misses, unless just one matches."""
    query = query.strip()
    asked = _QUERY.fullmatch(" ".join(query.split()))
    assert asked
    verb, path = (asked["verb"] or "").upper(), "/" + asked["path"].removeprefix("~").strip("/")
    placed = [address for address in addresses if not asked["file"] or _is_at(address, asked)]
    found = _matching(verb, path, placed)
    if len(found) == 1:
        return found[0]
    if found:
        example = f"{found[0].route} {found[0].file.rpartition('/')[2]}:{found[0].line}"
        raise _listing(f"'{query}' matches {len(found):,} endpoints; ask as in '{example}'", found)
    if near := _matching("", path, addresses) or _near_misses(f"{verb} {path}", addresses):
        raise _listing(f"no endpoint matches '{query}'; the nearest", near)
    advice = "'purity scan --endpoints' lists them" if addresses else "the scanned code has none"
    raise InputError(printable(f"no endpoint matches '{query}'; {advice}"))


def _is_at(address: Address, asked: re.Match[str]) -> bool:
    file = "/" + asked["file"].replace("\\", "/").casefold()
    return address.line == int(asked["line"]) and f"/{address.file}".casefold().endswith(file)


def _matching(verb: str, path: str, addresses: Sequence[Address]) -> list[Address]:
    """Those that fit best. A route that names the verb comes before one that takes any."""
    ranks: dict[Address, tuple[tuple[int, ...], bool]] = {}
    for address in addresses:
        for route in (address.route, *address.aliases):
            own_verb, _, template = route.partition(" ")
            if verb and own_verb not in (verb, ANY_VERB, UNKNOWN):
                continue
            if (distance := _distance(path, template)) is not None:
                rank = distance, bool(verb) and own_verb != verb
                ranks[address] = min(rank, ranks.get(address, rank))
    best = min(ranks.values(), default=None)
    return [address for address, rank in ranks.items() if rank == best]


def _distance(path: str, template: str) -> tuple[int, ...] | None:
    spellings: tuple[Callable[[str], str], ...] = (
        str,
        str.casefold,
        lambda text: PARAMETER.sub(r"{\g<name>}", text).casefold(),
        lambda text: PARAMETER.sub("{}", text).casefold(),
    )
    for number, spelling in enumerate(spellings):
        if spelling(path) == spelling(template):
            return (number,)
    if PARAMETER.search(path):
        return None
    template, _, handler = template.partition(HANDLER_QUERY)
    path, _, query = path.partition("?")
    if handler and handler.casefold() != dict(parse_qsl(query.casefold())).get("handler"):
        return None
    if not re.fullmatch(_expression(template), unquote(path).rstrip("/"), re.IGNORECASE):
        return None
    return (
        len(spellings),
        UNKNOWN in template,
        *map(_precedence, _segments(template)),
        -bool(handler),
    )


def _segments(template: str) -> list[str]:
    """A slash within a parameter's constraint does not end a segment."""
    plain = PARAMETER.sub(lambda found: found[0].replace("/", ""), template)
    return [segment for segment in plain.split("/") if segment]


def _precedence(segment: str) -> int:
    """As in ASP.NET Core: text, then a constrained parameter, a plain one, and a catch-all."""
    if parameter := PARAMETER.fullmatch(segment):
        return (4 if parameter["stars"] else 2) + (not parameter["constraints"])
    return 6 if UNKNOWN in segment else 2 if PARAMETER.search(segment) else 1


def _expression(template: str) -> str:
    return "".join(map(_segment_expression, _segments(template)))


def _segment_expression(segment: str) -> str:
    whole = PARAMETER.fullmatch(segment)
    if segment == UNKNOWN or (whole and whole["stars"]):
        return "(?:/.*)?"
    parts: list[str] = []
    end = 0
    for parameter in PARAMETER.finditer(segment):
        names = re.findall(r":(\w+)", parameter["constraints"].lower())
        value = next(filter(None, map(_CONSTRAINTS.get, names)), "[^/]+")
        parts += re.escape(segment[end : parameter.start()]), f"(?:{value})"
        end = parameter.end()
    expression = "".join((*parts, re.escape(segment[end:]))).replace(re.escape(UNKNOWN), ".*")
    is_optional = whole and (whole["optional"] or whole["default"] is not None)
    return f"(?:/{expression})" + ("?" if is_optional else "")


def _near_misses(route: str, addresses: Sequence[Address]) -> list[Address]:
    routes = {address.route.casefold() for address in addresses}
    near = get_close_matches(route.casefold(), sorted(routes), n=_NEAR_MISSES)
    return [address for one in near for address in addresses if address.route.casefold() == one]


def _listing(complaint: str, addresses: Sequence[Address]) -> InputError:
    rows: Iterable[str] = (
        f"  {address.route}  {address.file}:{address.line}  {handler_name(address.member)}"
        for address in addresses[:_SHOWN]
    )
    rest = [f"  and {len(addresses) - _SHOWN:,} more"] if addresses[_SHOWN:] else []
    return InputError("\n".join(map(printable, (f"{complaint}:", *rows, *rest))))
