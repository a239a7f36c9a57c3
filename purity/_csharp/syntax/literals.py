"""Decodes the spelling of literals and identifiers."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from purity._base.spans import NOWHERE, PackedSpan
from purity._csharp.syntax.tree import Literal

_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{1,4})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))")
_SIMPLE_ESCAPES = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))
_LINE_END = re.compile("(\r\n|[\r\n\x85\u2028\u2029])")
_WORD = re.compile(r"(?<!\w)(?!\d)(?:\w++|\\[uU])++")
_LAST_CODE_POINT = 0x10FFFF
_HOLE = "\uffff"  # It is no character, so no text has it.

_INTEGER_LIMITS = {"int": 2**31, "uint": 2**32, "long": 2**63, "ulong": 2**64}
_INTEGER_KINDS = {
    "": ("int", "uint", "long", "ulong"),
    "u": ("uint", "ulong"),
    "l": ("long", "ulong"),
}
_LONGEST_INTEGER = 64  # Digits of the largest `ulong`, in binary.
_REAL_KINDS = {"f": "float", "d": "double", "m": "decimal"}


class LiteralError(Exception):
    """A literal is well formed, yet has no value."""


def identifier(spelling: str) -> str:
    """The name by which the compiler compares an identifier."""
    name = _unescape(spelling.removeprefix("@"))
    if name.isascii():
        return name
    return "".join(letter for letter in name if unicodedata.category(letter) != "Cf")


def words(code: str) -> tuple[str, ...]:
    """All that may be identifiers in code that cannot be parsed, each once."""
    return tuple(map(identifier, dict.fromkeys(_WORD.findall(code))))


def integer(span: PackedSpan, spelling: str) -> Literal:
    return Literal(span, *_integer(spelling))


@lru_cache(1 << 12)
def _integer(spelling: str) -> tuple[str, int]:
    spelling = spelling.replace("_", "").lower()
    digits = spelling.rstrip("ul")
    base = {"0x": 16, "0b": 2}.get(digits[:2], 10)
    significant = (digits if base == 10 else digits[2:]).lstrip("0")
    if len(significant) <= _LONGEST_INTEGER:
        value = int(significant or "0", base)
        for kind in _INTEGER_KINDS.get(spelling[len(digits) :], ("ulong",)):
            if value < _INTEGER_LIMITS[kind]:
                return kind, value
    raise LiteralError("an integer is too large")


def real(span: PackedSpan, spelling: str) -> Literal:
    spelling = spelling.replace("_", "").lower()
    return Literal(span, _REAL_KINDS.get(spelling[-1], "double"), float(spelling.rstrip("fdm")))


def character(span: PackedSpan, spelling: str) -> Literal:
    return Literal(span, "char", ord(_unescape(spelling[1:-1])[0]))


def string(span: PackedSpan, spelling: str) -> Literal:
    """A regular, verbatim or raw string."""
    kind = "string"
    if spelling[-1] == "8":
        kind, spelling = "utf8", spelling[:-2]
    if spelling[0] == "@":
        value = spelling[2:-1].replace('""', '"')
    elif spelling.startswith('"""'):
        value = _dedent(spelling.strip('"'))
    else:
        value = _unescape(spelling[1:-1])
    if not value.isascii():
        value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Literal(span, kind, value)


def around_holes(spellings: Sequence[str]) -> tuple[str, ...]:
    """The texts of an interpolated string. The first and the last spelling have its quotes."""
    prefix, quote, rest = _HOLE.join(spellings).partition('"')
    spelling = prefix.replace("$", "") + quote + rest
    if spelling.startswith('"""'):
        others = prefix.count("$") - 1  # A hole is given with only one of its pairs of braces.
        spelling = spelling.replace("{" * others + _HOLE + "}" * others, _HOLE)
    else:
        spelling = spelling.replace("{{", "{").replace("}}", "}")
    texts = str(string(NOWHERE, spelling).value).split(_HOLE, len(spellings) - 1)
    # A raw string that is indented wrongly may lose a hole with its margin.
    return *texts, *[""] * (len(spellings) - len(texts))


def _dedent(content: str) -> str:
    """Drops a multi-line raw string's first and last line, and the last line's indentation."""
    parts = _LINE_END.split(content)
    if len(parts) == 1:
        return content
    indent = len(parts[-1])
    inner = parts[2:-2]
    inner[::2] = [line[indent:] for line in inner[::2]]
    return "".join(inner)


def _unescape(text: str) -> str:
    return _ESCAPE.sub(_escaped_character, text) if "\\" in text else text


def _escaped_character(escape: re.Match[str]) -> str:
    if simple := escape[4]:
        return _SIMPLE_ESCAPES.get(simple, simple)
    code = int(escape[1] or escape[2] or escape[3], 16)
    return chr(code) if code <= _LAST_CODE_POINT else "\ufffd"
