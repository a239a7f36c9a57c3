"""Finds where a member that has an error ends, when others follow it on the same line.

Layout cannot part those, so each likely start of a member is put to the grammar.
"""

import re
from itertools import islice

from purity._csharp.syntax.recovery.fragments import Fragments
from purity._csharp.syntax.recovery.outline import Segment

_MOST_GUESSES = 8
_NOT_OPERATOR = rb"(?!(?:new|is|as|not|and|or|switch|with|await|return|throw|where)\b)"
_HEADING = re.compile(
    rb"(?<![\w@.])(?:(?:static|async|unsafe|readonly|partial|ref) +){0,4}"
    rb"%s[\w@.]++(?:<[\w ,.<>?\[\]]*>)?[\[\],?*]*+ +%s@?\w++(?:<[\w ,]*+>)? *+(?:[({]|=>)"
    % (_NOT_OPERATOR, _NOT_OPERATOR)
)


def before_next_member(file: Fragments, segment: Segment, laid_out: Segment) -> Segment:
    """`laid_out`, less the members that it took in. `span` is what the brackets say."""
    end = _swallowed(file, segment, min(segment.end, laid_out.end)) or _following(
        file, segment, laid_out.end
    )
    return (
        Segment(segment.start, segment.signature, min(segment.body, end), end) if end else laid_out
    )


def _swallowed(file: Fragments, segment: Segment, limit: int) -> int | None:
    """The start of a member that the brackets took in, for want of a `;` before it."""
    code = file.outline.code
    for heading in islice(_HEADING.finditer(code, segment.signature + 1, limit), _MOST_GUESSES):
        start = heading.start()
        if code.count(b"{", segment.start, start) != code.count(b"}", segment.start, start):
            continue
        # Otherwise what precedes it may be a misspelt modifier of its own.
        is_separate = start > segment.body or file.member(segment.start, start, after=";")
        found = file.outline.by_brackets(start, limit)
        has_code = code.startswith((b"{", b"=>"), found.body)
        if is_separate and has_code and _is_declaration(file, found):
            return start
    return None


def _following(file: Fragments, segment: Segment, limit: int) -> int | None:
    """The start of the next declaration on the line where the brackets end the member."""
    outline, position = file.outline, segment.end
    for _ in range(_MOST_GUESSES):
        start = outline.skip_space(position)
        if start >= limit or file.line(start) != file.line(position - 1):
            break
        found = outline.by_brackets(start, limit)
        is_among_parameters = _is_open(outline.code[segment.start : start])
        if not is_among_parameters and _is_declaration(file, found):
            return start
        position = found.end
    return None


def _is_open(text: bytes) -> bool:
    return text.count(b"(") > text.count(b")") and b"{" not in text and b"=>" not in text


def _is_declaration(file: Fragments, segment: Segment) -> bool:
    """Only its heading is read, since its code may have an error too."""
    endings = (";", "=>0;", "{add{}}")
    return bool(
        file.outline.container_name(segment)
        or any(file.member(segment.start, segment.body, after=ending) for ending in endings)
    )
