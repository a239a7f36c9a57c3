"""Finds the method that a user means by an ID, a partial name or `file:line`."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import compress

from purity._analysis.verdicts.records import Judgement
from purity._base.errors import InputError
from purity._csharp.symbols import operators
from purity._uses.reports.names import full_name, member_name
from purity._uses.reports.parameter_lists import distance, result_distance
from purity._uses.reports.text import printable

_CANDIDATES_SHOWN = 20
_NEAR_MISSES = 5
# As editors, the compiler and stack traces write it: `A.cs:3:7`, `A.cs(3,7)` and `A.cs:line 3`.
_PLACE = re.compile(
    r"(?P<file>.+?)(?::(?:line )?|(?i:(?<=\.cs))\()(?P<line>[0-9]{1,9})(?:[:,][0-9]+)*[):]*"
)
_OPERATOR = re.compile(r"(?:\b(?P<conversion>implicit|explicit) )?\boperator\b *(?P<token>[^(]*)")
_INDEXER = re.compile(r"(?<![^.])this(?=\s*(?:[\[(]|$))")
_RESULT = re.compile(r"\)(?:~| to )(?P<type>.+)")
_ACCESSOR = re.compile(r"\.(?:get|set|add|remove)_(?=[^.]+$)")
_TYPE_ARGUMENTS = re.compile(r"<[^()]*?>(?=\.|$)|`+\d+")


def find_method(query: str, judgements: Sequence[Judgement]) -> list[Judgement]:
    """Return the one method meant: a judgement for each project that compiles it.

    Raises `InputError`, listing the candidates or the near misses, unless exactly one matches.
    """
    query = query.strip()
    if place := _PLACE.fullmatch(query):
        found = _at_place(place["file"], int(place["line"]), judgements)
    else:
        found = _named(query, judgements)
    if len({(each.id, each.file) for each in found}) > 1:
        raise _listing(f"'{query}' matches {len(found):,} methods; give an ID or file:line", found)
    return found


def _named(query: str, judgements: Sequence[Judgement]) -> list[Judgement]:
    if exact := [judgement for judgement in judgements if judgement.id == query]:
        return exact
    written, parameters = _split(query.removeprefix("M:"))
    names = [_TYPE_ARGUMENTS.sub("", name) for name in _compiled_names(written)]
    name = names[0]

    def ends_with_name(member_id: str, fold: Callable[[str], str]) -> bool:
        ends = tuple(fold(f".{name}") for name in names)
        return any(fold(f".{spelling}").endswith(ends) for spelling in _spellings(member_id))

    readings: tuple[Callable[[str], bool], ...] = (
        lambda id: ends_with_name(id, str),
        lambda id: ends_with_name(id, str.casefold),
        lambda id: name.casefold() in full_name(id).casefold(),
    )
    for matches in readings:
        named = [judgement for judgement in judgements if matches(judgement.id)]
        if result := _converted_type(written, parameters):
            named = _closest(named, partial(result_distance, result))
        if found := _closest(named, partial(_list_distance, parameters)) if parameters else named:
            return found
    if near := _near_misses(name, judgements):
        raise _listing(f"no method matches '{query}'", near, "; the nearest")
    raise _listing(f"no method matches '{query}'; only members with a body have verdicts", ())


def _split(query: str) -> tuple[str, str]:
    """The name, and the parameters from their opening bracket on."""
    if indexer := _INDEXER.search(query):
        indices = query[indexer.end() :].strip()
        return f"{query[: indexer.start()]}Item", "" if indices == "[]" else indices
    name, bracket, rest = query.partition("(")
    return name.strip(), bracket + rest


def _converted_type(name: str, parameters: str) -> str:
    """In `explicit operator int(Sum)`, `op_Explicit(Sum)~int` or `op_Explicit(Sum) to int`."""
    if (operator := _OPERATOR.search(name)) and operator["conversion"]:
        return operator["token"].removeprefix("checked ")
    result = _RESULT.search(parameters)
    return result["type"] if result else ""


def _list_distance(parameters: str, member_id: str) -> int | None:
    if parameters.startswith("[") and ".set_" in member_id:
        parameters = parameters.removesuffix("]")  # A setter takes the value as well.
    return distance(parameters, member_id)


def _closest(
    judgements: Sequence[Judgement], measure: Callable[[str], int | None]
) -> list[Judgement]:
    distances = [measure(judgement.id) for judgement in judgements]
    least = min((found for found in distances if found is not None), default=-1)
    return [*compress(judgements, (found == least for found in distances))]


def _compiled_names(written: str) -> list[str]:
    """What the compiler may call `Money.operator -`. Other names are their own."""
    if found := _OPERATOR.search(written):
        owner, token = written[: found.start()], found["token"].strip()
        if found["conversion"]:
            names = [f"op_{found['conversion'].title()}"]
        else:
            tables = (operators.BINARY, operators.UNARY, operators.IN_PLACE)
            symbol = token.removeprefix("checked").strip()
            names = [table[symbol] for table in tables if symbol in table]
        if token.startswith("checked "):
            names = [*map(operators.checked, names)]
        return [owner + name for name in names] or [written]
    return [written]


def _spellings(member_id: str) -> set[str]:
    """Besides its own name, an accessor has its property's and a constructor its type's."""
    name = full_name(member_id)
    owner, _, member = name.rpartition(".")
    if member in ("#ctor", "Finalize"):
        tilde = "~" if member == "Finalize" else ""
        return {name, f"{owner}.{tilde}{owner.rpartition('.')[2]}"}
    # An explicit implementation is called `Namespace#Interface#Member`.
    plain = _ACCESSOR.sub(".", f"{owner}.{member.rpartition('#')[2]}")
    return {name, plain, f"{owner}.{member_name(member)}"}


def _near_misses(name: str, judgements: Sequence[Judgement]) -> list[Judgement]:
    depth = name.count(".") + 1
    by_tail: dict[str, list[Judgement]] = {}
    for judgement in judgements:
        for spelling in sorted(_spellings(judgement.id)):
            tail = ".".join(spelling.split(".")[-depth:]).casefold()
            by_tail.setdefault(tail, []).append(judgement)
    tails = get_close_matches(name.casefold(), by_tail, n=_NEAR_MISSES, cutoff=0.7)
    return list(dict.fromkeys(each for tail in tails for each in by_tail[tail]))[:_NEAR_MISSES]


def _at_place(file: str, line: int, judgements: Sequence[Judgement]) -> list[Judgement]:
    in_file = _in_file(file, judgements)
    if not in_file:
        raise InputError(f"no methods were found in a file called '{file}'")
    named_here = {each.file for each in in_file if each.line == line}
    found = [
        each
        for each in in_file
        if (each.line == line if each.file in named_here else _distance(each, line) == 0)
    ]
    if not found:
        nearest = sorted(in_file, key=lambda each: _distance(each, line))[:_NEAR_MISSES]
        raise _listing(f"no method at {file}:{line}", nearest, "; the nearest")
    return found


def _in_file(file: str, judgements: Sequence[Judgement]) -> list[Judgement]:
    """The path may be longer than the report's, as an absolute one is, or shorter."""
    wanted = "/" + file.replace("\\", "/").removeprefix("./").casefold()
    paths = {each.file: f"/{each.file.casefold()}" for each in judgements}
    longest = max(filter(wanted.endswith, paths.values()), key=len, default=None)
    return [each for each in judgements if paths[each.file] == longest] or [
        each for each in judgements if paths[each.file].endswith(wanted)
    ]


def _distance(judgement: Judgement, line: int) -> int:
    return max(judgement.first_line - line, line - judgement.last_line, 0)


def _listing(complaint: str, methods: Sequence[Judgement], lead_in: str = "") -> InputError:
    if not methods:
        return InputError(printable(complaint))
    lines = [f"{complaint}{lead_in}:"]
    lines += (f"  {each.id}  {each.file}:{each.line}" for each in methods[:_CANDIDATES_SHOWN])
    if len(methods) > _CANDIDATES_SHOWN:
        lines.append(f"  and {len(methods) - _CANDIDATES_SHOWN:,} more")
    return InputError("\n".join(map(printable, lines)))
