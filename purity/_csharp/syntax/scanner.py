"""Reduces a file to its skeleton: the only text that the grammar sees.

The skeleton is ASCII, with one byte for each character of the file, so an offset means the same
in both, and names and literals are read from the file itself. Comments, directives, inactive
code and the text of strings are blank in it, every line ends in LF, and raw strings have become
verbatim ones. Whatever bracket is left is therefore code.
"""

import re
import unicodedata
from functools import cache

from purity._csharp.syntax.declarations import Problem
from purity._csharp.syntax.preprocessor import ConditionError, DirectiveError, Preprocessor

_INVALID = b"`"
"""Stands for anything that is no C# token, so that the grammar rejects the member around it."""

_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")
_IDENTIFIER_CATEGORIES = frozenset(
    {"Lu", "Ll", "Lt", "Lm", "Lo", "Nl", "Nd", "Mn", "Mc", "Pc", "Cf"}
)
BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

_LANDMARK = re.compile(rb"""[/"'$@#\\]""")
_LANDMARK_IN_HOLE = re.compile(rb"""[/"'$@\\(){}\[\]:;]""")
_LINE_COMMENTS = re.compile(rb"(?://[^\n]*+\s*+)++")
_DIRECTIVE_LINE = re.compile(rb"\n *#")
_CHARACTER = re.compile(rb"'(?:[^'\\\n]|\\.|\\[xuU][0-9a-fA-F]{1,8})'")
_UNICODE_ESCAPE = re.compile(rb"\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})")
_STRING_START = re.compile(rb'(?:@\$?|\$@)"|\$*+(?:"{3,}|")')
_PLAIN_STRINGS = re.compile(rb"""(?:"[^"\\\n]*+"(?!")[^/"'$@#\\]*+){2,1024}+""")
_DOLLARS = re.compile(rb"\$+|@")
_REGULAR_TEXT = re.compile(rb'(?:[^"\\\n]++|\\.)*+')
_VERBATIM_TEXT = re.compile(rb'(?:[^"]++|"")*+')
_INTERPOLATED_TEXT = re.compile(rb'(?:[^"\\\n{]++|\\.|\{\{)*+')
_INTERPOLATED_VERBATIM_TEXT = re.compile(rb'(?:[^"{]++|""|\{\{)*+')
_FORMAT = re.compile(rb":[^}\n]*+")


def skeleton(text: str, symbols: frozenset[str]) -> tuple[bytes, list[Problem]]:
    """The skeleton of `text` when `symbols` are defined, and what is wrong with its directives."""
    scanner = _Scanner(text, symbols)
    scanner.scan_file()
    return bytes(scanner.code), scanner.problems


@cache
def _stand_in(character: str) -> str:
    if " " <= character <= "~":
        return character
    if character in "\n\r\x85\u2028\u2029":
        return "\n"
    category = unicodedata.category(character)
    if category == "Zs" or character in "\t\v\f\x1a\ufeff":
        return " "
    return "X" if category in _IDENTIFIER_CATEGORIES else _INVALID.decode()


_ASCII_STAND_INS = "".join(_stand_in(chr(byte)) for byte in range(128)).encode().ljust(256)


@cache
def _raw_text(quotes: int, dollars: int) -> re.Pattern[bytes]:
    """Matches up to the closing quotes, or up to the last `dollars` braces of a run."""
    if not dollars:
        return re.compile(rb'(?:[^"]++|"{1,%d}+(?!"))*+' % (quotes - 1))
    text_brace = rb"\{(?!\{{%d}(?!\{))" % (dollars - 1)
    return re.compile(rb'(?:[^"{]++|"{1,%d}+(?!")|%s)*+' % (quotes - 1, text_brace))


class _Scanner:
    """Each method handles the token at an offset, and returns the offset after it."""

    def __init__(self, text: str, symbols: frozenset[str]) -> None:
        plain = text.replace("\r\n", " \n")
        if not plain.isascii():
            plain = _BEYOND_ASCII.sub(lambda found: _stand_in(found[0]), plain)
        self.code = bytearray(plain, "ascii").translate(_ASCII_STAND_INS)
        self.problems: list[Problem] = []
        self._text = text
        self._preprocessor = Preprocessor(symbols)
        self._last_reported = (0, 1)

    def scan_file(self) -> None:
        position = 0
        while landmark := _LANDMARK.search(self.code, position):
            start = landmark.start()
            strings = _PLAIN_STRINGS.match(self.code, start)
            position = self._plain_strings(start, strings[0]) if strings else self._token(start)
        if self._preprocessor.is_inside_conditional:
            self._report(len(self.code), "#if has no #endif")

    def _token(self, start: int) -> int:
        match chr(self.code[start]):
            case "/":
                return self._comment(start)
            case "#":
                return self._directives(start)
            case "'":
                return self._character(start)
            case "\\":
                if _UNICODE_ESCAPE.match(self.code, start):
                    self._write(start, b"X")
                return start + 1
        if opener := _STRING_START.match(self.code, start):
            return self._string(start, opener[0])
        return self._skip(_DOLLARS, start)

    def _plain_strings(self, start: int, run: bytes) -> int:
        """The quick way through a table: strings without escapes, and the code between them."""
        parts = run.split(b'"')
        parts[1::2] = [b" " * len(text) for text in parts[1::2]]
        self._write(start, b'"'.join(parts))
        return start + len(run)

    def _comment(self, start: int) -> int:
        if comments := _LINE_COMMENTS.match(self.code, start):
            return self._blank(start, comments.end())
        if not self.code.startswith(b"/*", start):
            return start + 1
        end = self.code.find(b"*/", start + 2)
        if end < 0:
            self._report(start, "the comment is never closed")
            return self._blank(start, len(self.code))
        return self._blank(start, end + 2)

    def _directives(self, start: int) -> int:
        """Handles a directive, and everything after it until code is active again."""
        if self.code[self.code.rfind(b"\n", 0, start) + 1 : start].strip():
            return self._invalid(start)
        position, is_unsure = start, False
        while True:
            end = self._line_end(position)
            try:
                self._preprocessor.follow(self._text[position:end])
            except DirectiveError as error:
                self._report(position, str(error))
                is_unsure |= isinstance(error, ConditionError)
            if self._preprocessor.is_active:
                break
            if not (following := _DIRECTIVE_LINE.search(self.code, end)):
                end = len(self.code)
                break
            position = following.end() - 1
        self._blank(start, end)
        if is_unsure:
            self._invalid(start)  # It fails the member around it.
        return end

    def _character(self, start: int) -> int:
        literal = _CHARACTER.match(self.code, start)
        if not literal:
            self._write(start, _INVALID)
            return start + 1
        match literal.end() - start:
            case 3:
                self._write(start, b"'x'")
            case 4:
                self._write(start, rb"'\n'")
        return literal.end()

    def _string(self, start: int, opener: bytes) -> int:
        quotes, dollars = opener.count(b'"'), opener.count(b"$")
        is_verbatim = b"@" in opener
        if quotes > 1:
            text = _raw_text(quotes, dollars)
        elif dollars:
            text = _INTERPOLATED_VERBATIM_TEXT if is_verbatim else _INTERPOLATED_TEXT
        else:
            text = _VERBATIM_TEXT if is_verbatim else _REGULAR_TEXT

        position = start + len(opener)
        end = self._skip(text, position)
        while dollars and self.code.startswith(b"{", end):
            after_hole = self._hole(end + dollars)
            if not self.code.startswith(b"}" * dollars, after_hole):
                return self._invalid(start)
            self._blank(position, end + dollars - 1)
            position = after_hole + 1
            end = self._skip(text, after_hole + dollars)
        if not self.code.startswith(b'"' * quotes, end):
            return self._invalid(start)

        end = self._blank(position, end + quotes)
        self._write(end - 1, b'"')
        if quotes > 1 or is_verbatim:
            self._write(start, (b'$@"' if dollars else b'@"').ljust(len(opener)))
        return end

    def _hole(self, position: int) -> int:
        """Scans the inside of an interpolation, and returns where its closing brace should be."""
        depth = 0
        while landmark := _LANDMARK_IN_HOLE.search(self.code, position):
            start, position = landmark.span()
            mark = landmark[0]
            if mark in b"([{":
                depth += 1
            elif mark not in b")]}:;":
                position = self._token(start)
            elif depth:
                depth -= mark in b")]}"
            elif mark == b":":
                end = self._skip(_FORMAT, start)
                self._write(position, b"x" * (end - position))
                return end
            else:
                return start
        return len(self.code)

    def _invalid(self, start: int) -> int:
        """Gives up on the rest of the line only, so that later members are still found."""
        end = self._blank(start, self._line_end(start))
        self._write(start, _INVALID)
        return end

    def _skip(self, pattern: re.Pattern[bytes], start: int) -> int:
        found = pattern.match(self.code, start)
        return found.end() if found else start

    def _line_end(self, position: int) -> int:
        end = self.code.find(b"\n", position)
        return len(self.code) if end < 0 else end

    def _blank(self, start: int, end: int) -> int:
        self.code[start:end] = self.code[start:end].translate(BLANKS)
        return end

    def _write(self, start: int, replacement: bytes) -> None:
        self.code[start : start + len(replacement)] = replacement

    def _report(self, position: int, message: str) -> None:
        counted_to, line = self._last_reported
        line += self.code.count(b"\n", counted_to, position)
        self._last_reported = (position, line)
        self.problems.append(Problem(line, message))
