"""Keeps what can be read of a member that has an error: its signature, or at least its name."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from purity._base.spans import PackedSpan
from purity._csharp.syntax.declarations import (
    Accessor,
    ExtensionBlock,
    FieldDeclaration,
    Member,
    MethodDeclaration,
    PropertyDeclaration,
    TypeDeclaration,
)
from purity._csharp.syntax.recovery.fragments import Fragments
from purity._csharp.syntax.recovery.outline import Segment
from purity._csharp.syntax.tree import Expression, Failure, Parameter, Unsupported

_ACCESSOR = re.compile(
    rb"(?<![.@\w])(?:(?:private|protected|internal|readonly)\s+){0,3}"
    rb"(?:get|set|init|add|remove)(?=\s*(?:[;{]|=>))"
)
_METHOD_NAME = re.compile(rb"(\boperator\b[^(]*|(?<![@\w])@?\w++)\s*+(?:<[\w\s,]*+>\s*+)?\(")
_NAME_AFTER_TYPE = re.compile(
    rb"operator\s*[-+*/%^&|<>=!~]+|(?<=[\w>\]?*] )@?\w++(?![ ]*+[,>]|.operator)"
)
_TYPE_PARAMETERS = re.compile(rb"\s*<[\w\s,]*>")
_LIST_MARK = re.compile(rb"[,<>()\[\]]")
_BASE_LIST = re.compile(rb"\bwhere\b|(:.*?)(?:\bwhere\b|\Z)", re.DOTALL)
_INITIALIZER = re.compile(rb"\}\s*=(?![=>])")
_UNREADABLE = "unreadable type"


def salvage(file: Fragments, segment: Segment, failure: Failure) -> Member | None:
    member = _signature(file, segment) or _method_by_name(file, segment)
    if member is None:
        return None
    failure = file.about(failure, segment.body, segment.end)
    member = replace(member, extent=file.extent(segment, member.extent.name_offset))
    if isinstance(member, PropertyDeclaration) and file.outline.code.startswith(b"{", segment.body):
        return _with_accessors(file, segment, member, failure)
    return failed(member, failure)


def salvage_header(file: Fragments, segment: Segment, name: re.Match[bytes]) -> Member | None:
    """A type or an extension block, with only its name, its type parameters and its bases."""
    ending = "(_){}" if name[0] == b"extension" else "{}"
    generic = _TYPE_PARAMETERS.match(file.outline.code, name.end())
    header = file.member(segment.start, (generic or name).end(), after=ending)
    header = header or file.member(segment.signature, name.end(), after=ending)
    if isinstance(header, ExtensionBlock):
        return replace(header, receiver=_unreadable_parameter(header.span))
    if isinstance(header, TypeDeclaration):
        return replace(header, bases=tuple(_bases(file, name.end(), segment.body)))
    return header


def _bases(file: Fragments, start: int, end: int) -> Iterator[Expression]:
    """A type that lost its bases would override nothing, and so hide its effects from callers."""
    listed = _BASE_LIST.search(file.outline.code, start, end)
    for item in _items(file, *listed.span(1)) if listed and listed[1] else ():
        read = file.member(*item, before="class _:", after="{}")
        if isinstance(read, TypeDeclaration):
            yield from read.bases


def failed(member: Member, failure: Failure) -> Member:
    """The member with all of its code marked as failed."""
    match member:
        case MethodDeclaration():
            return replace(member, body=failure)
        case PropertyDeclaration():
            accessors = [replace(accessor, body=failure) for accessor in member.accessors]
            return replace(member, accessors=tuple(accessors))
        case FieldDeclaration():
            return replace(member, initializer=failure)
    return member


def _signature(file: Fragments, segment: Segment) -> Member | None:
    has_code = file.outline.code.startswith((b"{", b"=>"), segment.body)
    for ending in ("=>0;", "{add{}}") if has_code else (";",):
        if member := file.member(segment.start, segment.body, after=ending):
            return member
    return None


def _method_by_name(file: Fragments, segment: Segment) -> MethodDeclaration | None:
    """Reads a method whose signature has the error, giving up one part of it after another."""
    code = file.outline.code
    if name := _METHOD_NAME.search(code, segment.signature, segment.body):
        opening = name.end() - 1
    elif b")" in code[segment.signature : segment.end] and (
        name := _NAME_AFTER_TYPE.search(code, segment.signature + 1, segment.body)
    ):
        opening = name.end()
    else:
        return None
    method = file.member(segment.start, opening, after="();")
    if not isinstance(method, MethodDeclaration):
        method = file.member(name.start(), opening, before="void ", after="();")
        if not isinstance(method, MethodDeclaration):
            return None
        modifiers = code[segment.start : segment.signature].rpartition(b"]")[2]
        returns = Unsupported(method.span, _UNREADABLE)
        method = replace(method, returns=returns, modifiers=tuple(modifiers.decode().split()))
    if not code.startswith(b"(", opening):
        return replace(method, parameters=(_unreadable_parameter(method.span),))
    closing = file.outline.closing(opening, segment.body) or segment.body
    return replace(method, parameters=_parameters(file, opening, closing))


def _items(file: Fragments, opening: int, closing: int) -> list[tuple[int, int]]:
    """The ranges between the commas of a list, which starts after the mark at `opening`."""
    separators, depth = [opening], 0
    for mark in _LIST_MARK.finditer(file.outline.code, opening + 1, closing):
        depth += (mark[0] in b"<([") - (mark[0] in b">)]")
        if mark[0] == b"," and depth <= 0:
            separators.append(mark.start())
    return [(before + 1, after) for before, after in pairwise([*separators, closing])]


def _parameters(file: Fragments, opening: int, closing: int) -> tuple[Parameter, ...]:
    parameters: list[Parameter] = []
    for start, end in _items(file, opening, closing):
        match file.member(start, end, before="void _(", after=");"):
            case MethodDeclaration(parameters=read):
                parameters += read
            case _:
                parameters.append(_unreadable_parameter(file.span(start - 1)))
    return tuple(parameters)


def _unreadable_parameter(span: PackedSpan) -> Parameter:
    return Parameter(span, "", Unsupported(span, _UNREADABLE))


def _with_accessors(
    file: Fragments, segment: Segment, member: PropertyDeclaration, failure: Failure
) -> PropertyDeclaration:
    """Reads each accessor separately, so that an error in one spares the other."""
    code = file.outline.code
    start, end = file.outline.inside(segment)
    closing = file.outline.closing(segment.body, segment.end)
    if closing and _INITIALIZER.match(code, closing):
        end, member = closing, replace(member, initializer=failure)
    keywords = list(_ACCESSOR.finditer(code, start, end))
    ends = [*(keyword.start() for keyword in keywords[1:]), end]
    accessors: list[Accessor] = []
    for keyword, accessor_end in zip(keywords, ends, strict=False):
        read = file.member(keyword.start(), accessor_end, "int _{", "}")
        if read is None and (bare := file.member(*keyword.span(), "int _{", ";}")):
            read = failed(bare, failure)
        if isinstance(read, PropertyDeclaration):
            accessors += read.accessors
    if not accessors:
        accessors = [replace(each, body=failure) for each in member.accessors if each.name == "get"]
    return replace(member, accessors=tuple(accessors))
