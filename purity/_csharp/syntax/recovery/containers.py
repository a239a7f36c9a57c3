"""Walks a broken file's namespaces and types, and reads each declaration in them separately."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from purity._base.vocabulary import Cause
from purity._csharp.syntax import limits, tree
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    ExtensionBlock,
    Member,
    MethodDeclaration,
    NamespaceDeclaration,
    PropertyDeclaration,
    TopLevelStatements,
    TypeDeclaration,
)
from purity._csharp.syntax.limits import OversizeError
from purity._csharp.syntax.recovery.boundaries import before_next_member
from purity._csharp.syntax.recovery.fragments import Fragments
from purity._csharp.syntax.recovery.outline import Outline, Segment
from purity._csharp.syntax.recovery.salvage import failed, salvage, salvage_header
from purity._csharp.syntax.tree import Failure

_ENUM_MEMBER = re.compile(rb"[^,\s][^,]*")
_DECLARATION_START = re.compile(rb"[^\s;}]")
_NO_STATEMENT = re.compile(rb"[^\w@(]|(?:global\s+)?using\b|extern\b")


def recover(text: str, code: bytes, excuse: Failure | None = None) -> CompilationUnit:
    """Reads what can be read of `text`, whose skeleton is `code`.

    With an `excuse`, every member is salvaged as if it had that for its error.
    """
    file = Fragments(text, code, excuse)
    most = limits.MOST_UNREAD_DECLARATIONS
    if excuse and next(islice(_declarations(file.outline, 0, len(code)), most, None), None):
        raise OversizeError(f"{excuse.message}, and has more than {most:,} declarations")
    unit = _namespace_contents(file, 0, len(code), 0)
    if not file.problems and not file.outline.is_balanced:
        file.report(file.syntax_error(len(code.rstrip()), "the braces do not match"))
    return replace(unit, problems=tuple(file.problems), unread=tuple(file.unread))


def _declarations(outline: Outline, start: int, end: int) -> Iterator[Segment]:
    """Roughly and quickly. It enters a type without seeking its end, so `}` is passed over."""
    while following := _DECLARATION_START.search(outline.code, start, end):
        start = following.start()
        heading = outline.heading(start, end)
        yield (segment := heading or outline.by_brackets(start, end))
        start = max(segment.end, start + 1)


def _next_segment(file: Fragments, position: int, limit: int, nesting: int) -> Segment | None:
    outline = file.outline
    start = outline.skip_space(position)
    while outline.code.startswith(b";", start):
        start = outline.skip_space(start + 1)
    if start >= limit:
        return None
    is_too_deep = nesting > limits.DEEPEST_BROKEN_CONTAINER
    if is_too_deep or len(file.problems) >= limits.MOST_PROBLEMS:
        excess = "nesting" if is_too_deep else "errors"
        file.report(
            Failure(file.span(start), Cause.LIMIT, f"not read from here: excessive {excess}")
        )
        file.pass_over(start, limit)
        return None
    segment = outline.by_brackets(start, limit)
    has_members = outline.container_name(segment) and outline.code.startswith(b"{", segment.body)
    return outline.by_layout(segment, limit) if has_members and not outline.is_balanced else segment


def _namespace_contents(
    file: Fragments, position: int, limit: int, nesting: int
) -> CompilationUnit:
    parts: list[CompilationUnit] = []
    while segment := _next_segment(file, position, limit, nesting):
        name = file.outline.container_name(segment)
        if name and name[0].startswith(b"namespace"):
            following = file.outline.skip_space(name.end())
            if not file.outline.code.startswith((b"{", b";"), following):
                file.report(file.syntax_error(segment.start, "expected { or ; after the namespace"))
            if not file.outline.code.startswith(b"{", following):
                segment = Segment(segment.start, segment.signature, name.end(), limit)
            parts.append(CompilationUnit(members=(_namespace(file, segment, name, nesting),)))
        elif name:
            declared = _container(file, segment, name, nesting)
            if isinstance(declared, TypeDeclaration):
                parts.append(CompilationUnit(members=(declared,)))
        else:
            segment, part = _loose_part(file, segment, limit, may_be_statement=nesting == 0)
            parts.append(part)
        position = segment.end
    return CompilationUnit(
        tuple(using for part in parts for using in part.usings),
        tuple(member for part in parts for member in part.members),
        tuple(attribute for part in parts for attribute in part.attributes),
        _joined([part.statements for part in parts if part.statements]),
        tuple(alias for part in parts for alias in part.extern_aliases),
    )


def _namespace(
    file: Fragments, segment: Segment, name: re.Match[bytes], nesting: int
) -> NamespaceDeclaration:
    has_braces = file.outline.code.startswith(b"{", segment.body)
    start, end = file.outline.inside(segment) if has_braces else (segment.body, segment.end)
    contents = _namespace_contents(file, start, end, nesting + 1)
    match file.unit(segment.start, segment.body, after="{}"):
        case CompilationUnit(members=[NamespaceDeclaration(name=path)]):
            pass
        case _:
            file.report(file.syntax_error(segment.start, "malformed namespace name"))
            path = tuple(filter(None, name[0].split()[1].decode().split(".")))
    return NamespaceDeclaration(file.span(segment.start), path, contents.usings, contents.members)


def _loose_part(
    file: Fragments, segment: Segment, limit: int, may_be_statement: bool
) -> tuple[Segment, CompilationUnit]:
    """Reads a directive, a delegate, a global attribute or a top-level statement."""
    part = file.unit(segment.start, segment.end)
    if isinstance(part, CompilationUnit):
        if may_be_statement or not part.statements:
            return segment, part
        part = file.syntax_error(segment.start, "code outside any type")
    file.report(part)
    if not file.outline.code.startswith(b"}", segment.start):
        segment = file.outline.by_layout(segment, limit)
    file.pass_over(segment.start, segment.end)
    is_statement = segment.start == segment.signature and not _NO_STATEMENT.match(
        file.outline.code, segment.start
    )
    if not (may_be_statement and is_statement):
        return segment, CompilationUnit()
    statements = TopLevelStatements(
        file.span(segment.start),
        file.extent(segment, segment.start),
        file.about(part, segment.start, segment.end),
    )
    return segment, CompilationUnit(statements=statements)


def _joined(parts: list[TopLevelStatements]) -> TopLevelStatements | None:
    if not parts:
        return None
    first = parts[0]
    extent = replace(first.extent, span=first.extent.span.through(parts[-1].extent.span))
    statements: list[tree.Statement] = []
    for part in parts:
        if isinstance(part.body, Failure):
            return TopLevelStatements(first.span, extent, part.body)
        block = tree.decode(part.body)
        assert isinstance(block, tree.Block)
        statements += block.statements
    body = tree.encode(tree.Block(first.span, tuple(statements)))
    return TopLevelStatements(first.span, extent, body)


def _container(
    file: Fragments, segment: Segment, name: re.Match[bytes], nesting: int
) -> Member | None:
    """Reads a type or an extension block."""
    header = file.member(segment.start, segment.body, after="{}")
    if header is None:
        file.report(file.syntax_error(segment.signature, "malformed type declaration"))
        header = salvage_header(file, segment, name)
    if not isinstance(header, TypeDeclaration | ExtensionBlock):
        return None
    members: tuple[Member, ...] = ()
    if file.outline.code.startswith(b"{", segment.body):
        start, end = file.outline.inside(segment)
        is_enum = name[0].startswith(b"enum")
        members = tuple(
            _enum_members(file, start, end) if is_enum else _members(file, start, end, nesting + 1)
        )
    return replace(header, members=members, extent=file.extent(segment, header.extent.name_offset))


def _enum_members(file: Fragments, start: int, end: int) -> Iterator[Member]:
    whole = file.members(start, end, holder="enum")
    if not isinstance(whole, Failure):
        yield from whole
        return
    file.report(whole)
    for entry in _ENUM_MEMBER.finditer(file.outline.code, start, end):
        members = file.members(*entry.span(), holder="enum")
        if not isinstance(members, Failure):
            yield from members


def _members(file: Fragments, position: int, limit: int, nesting: int) -> list[Member]:
    outline = file.outline
    members: list[Member] = []
    while segment := _next_segment(file, position, limit, nesting):
        if name := outline.container_name(segment):
            if nested := _container(file, segment, name, nesting):
                members.append(nested)
        elif outline.code.startswith(b"}", segment.start):
            _blame_last_body(file, members, file.syntax_error(segment.start, "unexpected }"))
        else:
            segment, read = _member(file, segment, limit)
            members += read
        position = segment.end
    return members


def _member(file: Fragments, segment: Segment, limit: int) -> tuple[Segment, tuple[Member, ...]]:
    if file.excuse and not file.outline.code.startswith(b";", segment.body):
        excuse = replace(file.excuse, span=file.span(segment.start))
        if member := salvage(file, segment, excuse):
            return segment, (member,)
    ends_early = file.outline.ends_early(segment, limit)
    if ends_early:
        read: tuple[Member, ...] | Failure = file.syntax_error(segment.end - 1, "unexpected }")
    else:
        read = file.members(segment.start, segment.end)
    if not isinstance(read, Failure):
        return segment, read
    laid_out = segment
    if read.cause is not Cause.LIMIT or not file.outline.is_balanced:
        # An unfinished member must not take the next ones with it.
        laid_out = file.outline.by_layout(segment, limit)
        if not ends_early:
            laid_out = before_next_member(file, segment, laid_out)
    if laid_out.end < segment.end:
        shorter = file.members(laid_out.start, laid_out.end)
        read = shorter if isinstance(shorter, Failure) else read
    file.report(read)
    member = salvage(file, laid_out, read)
    if member is None:
        # It may be the heading of a nested type, whose members will pass for the outer type's.
        is_open = b"{" in file.outline.code[laid_out.start : laid_out.end]
        file.pass_over(laid_out.start, limit if is_open else laid_out.end)
    return laid_out, (member,) if member else ()


def _blame_last_body(file: Fragments, members: list[Member], failure: Failure) -> None:
    """The member before a surplus `}` may have lost its end, and with it some of its effects."""
    file.report(failure)
    for index in reversed(range(len(members))):
        if isinstance(members[index], MethodDeclaration | PropertyDeclaration):
            members[index] = failed(members[index], failure)
            return
