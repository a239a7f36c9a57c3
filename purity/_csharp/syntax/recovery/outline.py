"""Finds where declarations start and end in a skeleton, without the grammar.

Brackets decide where they can. Where they do not match, indentation does, and so do the modifiers
that cannot occur inside a body.
"""

import re
from bisect import bisect_right

from msgspec import Struct

_MEMBER_ONLY = rb"public|private|protected|internal|override|virtual|abstract|sealed"
_MODIFIER = re.compile(
    rb"(?:%s|static|readonly|partial|unsafe|new|file|ref|async|extern|required|const|volatile)\b\s*"
    % _MEMBER_ONLY
)
_NEXT_MEMBER = re.compile(
    rb"(?<![@\w])(?:%s)\b(?!(?:\s+(?:%s|readonly))?\s+(?:get|set|init)\s*[;{=])"
    % (_MEMBER_ONLY, _MEMBER_ONLY)
)
_CONTAINER = re.compile(
    rb"(?:namespace|class|struct|interface|enum|record(?:\s+(?:class|struct))?)\s+@?[\w.]+"
    rb"|extension(?=\s*[<(])"
)
_GLOBAL_ATTRIBUTE = re.compile(rb"\[\s*(?:assembly|module)\s*:")
_MARK = re.compile(rb"\boperator\b[^(;{}]*|\bfor\s*\(|=>|[={};()]")
_CONTINUATION = re.compile(rb"\s*(?:=|(?:else|catch|finally)\b)")
_LINE = re.compile(rb"\n( *+)(\w+|\S)")
_WITHIN_EXPRESSION = (b")", b",", b".", b'"', b"{")
"""What may follow the `}` of an initialiser or of an interpolation, but not that of a body."""
_OPENING = re.compile(rb"[{;]")
_SPACE = re.compile(rb"\s*")
_BRACKETS = {
    ord("("): re.compile(rb"[()]"),
    ord("["): re.compile(rb"[\[\]]"),
    ord("{"): re.compile(rb"[{}]"),
}


class Segment(Struct, frozen=True):
    """The offsets of one declaration."""

    start: int
    signature: int
    """After its attributes and modifiers."""
    body: int
    """At its first `{`, `=>`, `=` or `;`."""
    end: int


class Outline:
    """Answers questions about one skeleton. Each `limit` is the end of the enclosing body."""

    def __init__(self, code: bytes) -> None:
        self.code = code
        self._surplus_closers = code.count(b"}") - code.count(b"{")
        self.is_balanced = self._surplus_closers == 0
        self._member_marks = [
            *(found.start() for found in _NEXT_MEMBER.finditer(code)),
            len(code) + 1,
        ]

    def skip_space(self, position: int) -> int:
        space = _SPACE.match(self.code, position)
        return space.end() if space else position

    def closing(self, opening: int, limit: int) -> int | None:
        """The offset of the bracket that matches the one at `opening`."""
        depth = 0
        for bracket in _BRACKETS[self.code[opening]].finditer(self.code, opening, limit):
            depth += 1 if bracket[0] in b"([{" else -1
            if depth == 0:
                return bracket.start()
        return None

    def container_name(self, segment: Segment) -> re.Match[bytes] | None:
        """The keyword and the name, if the span is a namespace, a type or an extension block."""
        return _CONTAINER.match(self.code, segment.signature, segment.end)

    def by_brackets(self, start: int, limit: int) -> Segment:
        """The declaration at `start`, supposing that its brackets match."""
        if _GLOBAL_ATTRIBUTE.match(self.code, start) and (end := self.closing(start, limit)):
            return Segment(start, start, end + 1, end + 1)
        signature = self._signature(start, limit)
        is_container = _CONTAINER.match(self.code, signature) is not None
        if not is_container:
            limit = min(limit, self._next_member(signature))
        body, end = self._body_and_end(signature, limit)
        return Segment(start, signature, body, end)

    def heading(self, start: int, limit: int) -> Segment | None:
        """A namespace or a type at `start`, up to and with its opening brace."""
        signature = self._signature(start, limit)
        mark = _CONTAINER.match(self.code, signature) and _OPENING.search(self.code, signature)
        return Segment(start, signature, mark.start(), mark.end()) if mark else None

    def by_layout(self, segment: Segment, limit: int) -> Segment:
        """The same declaration, ended by the next line that is not indented under it."""
        indent = self._indent(segment.start)
        is_container = self.container_name(segment) is not None
        if (is_container or indent == 0) and self._is_flat(segment, indent):
            return segment
        if is_container and self._closes_on_its_line(segment):
            return segment
        end = limit
        for line in _LINE.finditer(
            self.code, segment.body if is_container else segment.signature, limit
        ):
            starts_declaration = line[2][:1].isalpha() or line[2][:1] in b"[~_@("
            if len(line[1]) > indent or not starts_declaration or line[2] == b"where":
                continue
            if not is_container or self._leaves_container(line.end(1), indent, limit):
                end = line.start()
                break
        if not is_container:
            end = min(end, self._next_member(segment.signature))
        return Segment(segment.start, segment.signature, min(segment.body, end), end)

    def ends_early(self, segment: Segment, limit: int) -> bool:
        """Whether a surplus `}` seems to have cut the declaration short."""
        following = self.skip_space(segment.end)
        if self._surplus_closers <= 0 or following >= limit:
            return False
        if b"\n" in self.code[segment.end : following]:
            return self._indent(following) > self._indent(segment.start)
        line_end = self.code.find(b"\n", following, limit)
        rest = self.code[following : limit if line_end < 0 else line_end]
        return rest.count(b"}") > rest.count(b"{")

    def inside(self, segment: Segment) -> tuple[int, int]:
        """The range between a declaration's braces, of which the closing one may be missing."""
        text = self.code[segment.body : segment.end].rstrip(b"; \n")
        final = segment.body + len(text) - 1
        is_closed = text.endswith(b"}") and (
            text.count(b"{") <= text.count(b"}")
            or self._indent(final) <= self._indent(segment.start)
        )
        return segment.body + 1, final if is_closed else segment.end

    def _signature(self, position: int, limit: int) -> int:
        while position < limit:
            if modifier := _MODIFIER.match(self.code, position, limit):
                position = modifier.end()
            elif self.code.startswith(b"[", position) and (end := self.closing(position, limit)):
                position = self.skip_space(end + 1)
            else:
                return position
        return limit

    def _body_and_end(self, position: int, limit: int) -> tuple[int, int]:
        body = limit
        parentheses = 0
        has_value = False
        while found := _MARK.search(self.code, position, limit):
            mark, position = found[0], found.end()
            if mark.startswith(b"for"):
                position = (self.closing(position - 1, limit) or position - 1) + 1
            elif mark in (b"(", b")"):
                parentheses += 1 if mark == b"(" else -1
            elif mark == b"=>" or (mark == b"=" and parentheses <= 0):
                body, has_value = min(body, found.start()), True
            elif mark in (b"{", b"}", b";"):
                body = min(body, found.start())
                if mark == b"{":
                    position = (self.closing(found.start(), limit) or limit - 1) + 1
                    if has_value or self.code.startswith(
                        _WITHIN_EXPRESSION, self.skip_space(position)
                    ):
                        continue
                if not _CONTINUATION.match(self.code, position, limit):
                    return body, position
        return body, limit

    def _leaves_container(self, position: int, indent: int, limit: int) -> bool:
        """Tells what follows a type or a namespace from a member that is badly indented."""
        if _CONTAINER.match(self.code, self._signature(position, limit)):
            return True
        brace = self.code.rfind(b"}", 0, position)
        return (
            brace >= 0 and self.skip_space(brace + 1) == position and self._indent(brace) <= indent
        )

    def _next_member(self, position: int) -> int:
        return self._member_marks[bisect_right(self._member_marks, position)]

    def _indent(self, position: int) -> int:
        line_start = self.code.rfind(b"\n", 0, position) + 1
        return self.skip_space(line_start) - line_start

    def _closes_on_its_line(self, segment: Segment) -> bool:
        """Such a type may share its line, and so its indentation, with the one around it."""
        if not self.code.startswith(b"{", segment.body):
            return False
        line_end = self.code.find(b"\n", segment.body, segment.end)
        return line_end < 0 and self.closing(segment.body, segment.end) is not None

    def _is_flat(self, segment: Segment, indent: int) -> bool:
        """Whether the declaration's contents are not indented, so that layout says nothing."""
        if not self.code.startswith(b"{", segment.body):
            return False
        first = self.skip_space(segment.body + 1)
        return (
            b"\n" in self.code[segment.body : first]
            and not self.code.startswith(b"}", first)
            and self._indent(first) <= indent
        )
