"""Styled text for people to read. Style is kept beside the text, so no name is read as markup."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from purity._base.vocabulary import Verdict

# Control codes, line separators, direction overrides, and the stand-ins for a file name's
# undecodable bytes.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Tone(StrEnum):
    """How a span looks on a terminal, as one of Rich's styles."""

    PLAIN = ""
    STRONG = "bold"
    FAINT = "dim"
    GOOD = "green"
    FAIR = "cyan"
    DOUBTFUL = "yellow"
    BAD = "red"


class Span(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


Line = tuple[Span, ...]

BLANK: Line = ()

VERDICT_TONES = {
    Verdict.PURE: Tone.GOOD,
    Verdict.CONDITIONAL: Tone.FAIR,
    Verdict.IMPURE: Tone.BAD,
    Verdict.UNKNOWN: Tone.DOUBTFUL,
}


def line(*parts: str | Span) -> Line:
    spans = (part if isinstance(part, Span) else Span(part) for part in parts)
    return tuple(Span(printable(text), tone) for text, tone in spans)


def strong(text: str) -> Span:
    return Span(text, Tone.STRONG)


def faint(text: str) -> Span:
    return Span(text, Tone.FAINT)


def plain(lines: list[Line]) -> str:
    return "".join("".join(span.text for span in spans) + "\n" for spans in lines)


def wrapped(spans: Line, width: int) -> list[Line]:
    """Breaks a line at spaces, under a hanging indent. A word wider than `width` stays whole."""
    text = "".join(span.text for span in spans)
    if len(text) <= width:
        return [spans]
    indent = len(text) - len(text.lstrip(" "))
    hanging = " " * (indent + 2 if indent else 0)
    lines: list[Line] = []
    start = end = 0
    margin = ""
    for word in re.finditer("[^ ]+", text):
        if end > start and len(margin) + word.end() - start > width:
            lines.append((Span(margin), *_between(spans, start, end)))
            start, margin = word.start(), hanging
        end = word.end()
    return [*lines, (Span(margin), *_between(spans, start, end))]


def _between(spans: Line, start: int, end: int) -> Iterator[Span]:
    offset = 0
    for text, tone in spans:
        if part := text[max(start - offset, 0) : max(end - offset, 0)]:
            yield Span(part, tone)
        offset += len(text)


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, width: int) -> str:
    """Cut the middle out, since both ends of a name or a path tell something."""
    if len(text) <= width:
        return text
    head = (width - 3) // 3
    return f"{text[:head]}...{text[len(text) - (width - 3 - head) :]}"
