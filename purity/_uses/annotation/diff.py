"""Shows a revision as a unified diff, which `git apply` and `patch -p1` accept.

A diff must quote source exactly, and yet it may be printed in a build's log. So it quotes no line
that a log or a terminal would obey.
"""

import os
import re
import zlib
from base64 import b85encode
from difflib import unified_diff
from hashlib import sha1
from string import ascii_lowercase, ascii_uppercase
from typing import Final

from purity._uses.annotation.edits import Revision
from purity._uses.reports.logs import defused
from purity._uses.reports.text import Line, Span, Tone, line, printable

# Those tools know no other line end, so a carriage return stays part of its line.
_LINE: Final = re.compile(r"[^\n]*\n|[^\n]+")
_NEEDS_ESCAPE: Final = re.compile(r'[\x00-\x1f"\\:\x7f-\x9f\ud800-\udfff]|#(?=#)')
_CONTROL: Final = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")
_TONES: Final = (("--- ", Tone.STRONG), ("+++ ", Tone.STRONG), ("@", Tone.FAIR), ("+", Tone.GOOD))
# In a binary patch, each line starts with the letter whose place here is its number of bytes.
_LENGTHS: Final = ascii_uppercase + ascii_lowercase


def as_diff(path: str, revision: Revision) -> str:
    """With less context than usual if need be. `git apply` wants at least a line of it."""
    for context in (3, 2, 1):
        diff = _unified(path, revision, context)
        # A log's reader does end a line at a carriage return.
        rows = diff.replace("\r", "\n")
        if not _CONTROL.search(rows) and defused(rows) == rows:
            return diff
    preview = "".join(f"# {printable(row)}\n" for row in _shown_rows(diff))
    return defused(preview) + _binary_patch(path, revision)


def in_colour(diff: str) -> list[Line]:
    def tone(row: str) -> Tone:
        return next((tone for start, tone in _TONES if row.startswith(start)), Tone.PLAIN)

    return [line(Span(row, tone(row))) for row in _shown_rows(diff)]


def _shown_rows(diff: str) -> list[str]:
    return [row.rstrip().replace("\ufeff", "").expandtabs(4) for row in _LINE.findall(diff)]


def _unified(path: str, revision: Revision, context: int) -> str:
    before, after = _LINE.findall(revision.before), _LINE.findall(revision.after)
    # As Git writes a name, a tab ends one with spaces.
    old, new = (_quoted(f"{side}/{path}") + ("\t" if " " in path else "") for side in "ab")
    return "".join(
        row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n"
        for row in unified_diff(before, after, old, new, n=context)
    )


def _binary_patch(path: str, revision: Revision) -> str:
    """Git's form for a whole new content. Its base 85 has neither `[` nor `:`."""
    packed, width = zlib.compress(revision.data), len(_LENGTHS)
    chunks = (packed[start : start + width] for start in range(0, len(packed), width))
    rows = (_LENGTHS[len(chunk) - 1] + b85encode(chunk, pad=True).decode() for chunk in chunks)
    return (
        f"diff --git {_quoted(f'a/{path}')} {_quoted(f'b/{path}')}\n"
        f"index {_blob_id(revision.original)}..{_blob_id(revision.data)}\n"
        f"GIT binary patch\nliteral {len(revision.data)}\n" + "\n".join(rows) + "\n\n"
    )


def _blob_id(data: bytes) -> str:
    return sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).hexdigest()


def _quoted(path: str) -> str:
    """An odd name is a C string."""
    escaped = _NEEDS_ESCAPE.sub(
        lambda found: "".join(f"\\{byte:03o}" for byte in os.fsencode(found[0])), path
    )
    return path if escaped == path else f'"{escaped}"'
