"""Evaluates `#if` and its relatives. `scanner` finds the directives and blanks what they hide."""

import re
from collections.abc import Set
from typing import Final

from msgspec import Struct

from purity._csharp.syntax import limits

_LINE_ENDS = "\r\n\x85\u2028\u2029"
_SPACE = re.compile(rf"[^\S{_LINE_ENDS}]|\ufeff")
CONDITIONAL: Final = re.compile(
    rf"#(?:{_SPACE.pattern})*(if|elif|else|endif|define|undef)\b([^/{_LINE_ENDS}]*)"
)
"""A directive of conditional compilation, or text that looks like one: its name, and the rest."""
_DIRECTIVE = re.compile(r"#[\s\ufeff]*(\w*)([^/]*)")
_SYMBOL = re.compile(r"[^\s\ufeff\x1a!=&|()]+")
_TOKEN = re.compile(rf"{_SYMBOL.pattern}|[!=]=|&&|\|\||[!=&|()]")

_TRUTH = {"true": True, "false": False}
_PRECEDENCE = {"||": 1, "&&": 2, "==": 3, "!=": 3}
_TIGHTEST = 4
_WITHOUT_EFFECT = frozenset(
    # The empty name is that of `#!` and `#:`, which start file-based programs.
    {"region", "endregion", "pragma", "nullable", "line", "warning", "error", "r", "load", ""}
)


class DirectiveError(Exception):
    """A directive is malformed or out of place."""


class ConditionError(DirectiveError):
    """A condition has no value, so the code that it leaves out may have mattered."""


def branch_directives(text: str) -> list[re.Match[str]]:
    """Each `#if`, `#elif`, `#else` and `#endif` that starts a line."""
    found = []
    for directive in CONDITIONAL.finditer(text):
        start = directive.start()
        while start and _SPACE.match(text, start - 1):
            start -= 1
        if directive[1] not in ("define", "undef") and (not start or text[start - 1] in _LINE_ENDS):
            found.append(directive)
    return found


def symbols_in(condition: str) -> frozenset[str]:
    return frozenset(_SYMBOL.findall(condition) - _TRUTH.keys())


def holds(condition: str, symbols: Set[str]) -> bool:
    """Raises `ConditionError` if it has no value."""
    tokens = ["", *reversed(_TOKEN.findall(condition))]
    if tokens.count("(") + tokens.count("!") > limits.MOST_CONDITION_GROUPS:
        raise ConditionError("the preprocessor condition is too complex")
    value = _evaluate(tokens, 1, symbols)
    if tokens != [""]:
        raise ConditionError("malformed preprocessor condition")
    return value


class _Conditional(Struct):
    """An `#if` whose `#endif` is still to come."""

    is_active: bool
    is_decided: bool
    """Whether no later branch can be active."""


class Preprocessor:
    """Follows a file's directives in order, and knows whether the code after them is compiled."""

    def __init__(self, symbols: frozenset[str]) -> None:
        self._symbols = set(symbols)
        self._open: list[_Conditional] = []

    @property
    def is_active(self) -> bool:
        return not self._open or self._open[-1].is_active

    @property
    def is_inside_conditional(self) -> bool:
        return bool(self._open)

    def follow(self, line: str) -> None:
        """Applies one directive, from its `#`. A malformed condition counts as false."""
        directive = _DIRECTIVE.match(line)
        assert directive
        name, rest = directive.groups()
        match name:
            case "if":
                self._open.append(_Conditional(is_active=False, is_decided=not self.is_active))
                self._enter_branch(rest)
            case "elif" | "else" | "endif" if not self._open:
                raise DirectiveError(f"#{name} has no #if")
            case "elif":
                self._enter_branch(rest)
            case "else":
                self._enter_branch("true")
            case "endif":
                self._open.pop()
            case _ if not self.is_active or name in _WITHOUT_EFFECT:
                pass
            case "define":
                self._symbols.update(_SYMBOL.findall(rest))
            case "undef":
                self._symbols.difference_update(_SYMBOL.findall(rest))
            case _:
                raise DirectiveError("unknown preprocessor directive")

    def _enter_branch(self, condition: str) -> None:
        conditional = self._open[-1]
        conditional.is_active = False
        if not conditional.is_decided:
            conditional.is_active = conditional.is_decided = holds(condition, self._symbols)


def _evaluate(tokens: list[str], floor: int, symbols: Set[str]) -> bool:
    """Takes an expression off the end of `tokens`, which are reversed."""
    token = tokens.pop()
    if token == "!":
        value = not _evaluate(tokens, _TIGHTEST, symbols)
    elif token == "(":
        value = _evaluate(tokens, 1, symbols)
        if tokens.pop() != ")":
            raise ConditionError("malformed preprocessor condition")
    elif _SYMBOL.match(token):
        value = _TRUTH.get(token, token in symbols)
    else:
        raise ConditionError("malformed preprocessor condition")
    while _PRECEDENCE.get(tokens[-1], 0) >= floor:
        operator = tokens.pop()
        right = _evaluate(tokens, _PRECEDENCE[operator] + 1, symbols)
        match operator:
            case "||":
                value |= right
            case "&&":
                value &= right
            case _:
                value = (value == right) == (operator == "==")
    return value
