"""Keeps quoted text from being obeyed by what reads a build's log.

Each such reader takes certain lines of any tool's output for commands. Spelling out one character
of the line makes it plain text again, and each format has a spelling that its own readers undo.
"""

import re
from collections.abc import Callable, Iterable
from typing import Final, TypeAlias

from purity._uses.reports.text import Line, Span

Spelling: TypeAlias = Callable[[str], str]

# Each match ends with the character to spell out.
_MARKER: Final = re.compile(
    # `##[` for GitHub and Azure, `##vso[` and `##teamcity[`: all count anywhere in a line.
    r"#(?=#\w*\[)"
    # GitHub's `::error::`, though not `global::System`.
    r"|^\s*:(?=:)|(?<![\w:]):(?=:[a-z-]+(?: |::))"
    # Clang's diagnostics, which MSBuild reads, and the problem matcher of GitHub's setup-dotnet.
    r"|:\d*:\d*: (?:error|warning):|\d\):\s+(?:error|warning)\s+[a-z]+\d+:",
    re.IGNORECASE,
)
# MSBuild's canonical form.
_DIAGNOSTIC: Final = re.compile(
    r"\s*+(?:(?:\d+>)?[a-z]?:)?(?:[^:]*+:)?(?:[^:]* )?(?:error|warning)(?: \s*[^: ]*)?\s*:",
    re.IGNORECASE,
)
_LENGTH_MSBUILD_READS: Final = 400


def in_text(character: str) -> str:
    return f"\\x{ord(character):02x}"


def in_json(character: str) -> str:
    """JSON's own punctuation follows a quote and precedes a space, so it is in no command."""
    return f"\\u{ord(character):04x}"


def in_markup(character: str) -> str:
    return f"&#{ord(character)};"


def defused(text: str, spelling: Spelling = in_text) -> str:
    """The text, with no line left that is a command."""
    return "\n".join(_defused([row], spelling)[0] for row in text.split("\n"))


def defused_line(spans: Line) -> Line:
    texts = _defused([span.text for span in spans], in_text)
    return tuple(Span(text, span.tone) for text, span in zip(texts, spans, strict=True))


def _defused(parts: list[str], spelling: Spelling) -> list[str]:
    """One line, in parts. To spell out a colon can complete a command further on."""
    while offsets := _triggers("".join(parts)):
        start, respelled = 0, []
        for part in parts:
            inside = (at - start for at in offsets if start <= at < start + len(part))
            respelled.append(_spelled(part, inside, spelling))
            start += len(part)
        parts = respelled
    return parts


def _triggers(row: str) -> list[int]:
    lowered = row.lower()
    # Nearly every line fails this test, which costs far less than the patterns.
    if not any(sign in lowered for sign in ("##", "::", "error", "warning")):
        return []
    if offsets := [marker.end() - 1 for marker in _MARKER.finditer(row)]:
        return offsets
    diagnostic = _DIAGNOSTIC.match(row[:_LENGTH_MSBUILD_READS])
    return [diagnostic.end() - 1] if diagnostic else []


def _spelled(text: str, offsets: Iterable[int], spelling: Spelling) -> str:
    characters = list(text)
    for at in offsets:
        characters[at] = spelling(characters[at])
    return "".join(characters)
