"""Parses and decides `Condition` attributes."""

import operator
import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import product
from urllib.parse import unquote

from msgspec import Struct

from purity._project.workspace.frameworks import parse_version
from purity._project.workspace.msbuild.expansion import Scope
from purity._project.workspace.msbuild.expressions import closing
from purity._project.workspace.msbuild.unknowns import UNKNOWN, extremes


class _Operation(Struct, frozen=True):
    operator: str
    operands: "tuple[_Operation | str, ...]"
    """A string is a value, not yet expanded."""


_TOKEN = re.compile(r"[=!<>]=|[!<>()]|[\w.+-]+")
_TOKEN_START = re.compile(r"\S")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_BOOLEANS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_NUMBER = re.compile(r"\d+(\.\d+)*")


def decide(condition: str, scope: Scope, expand: Callable[[str, Scope], str]) -> bool:
    """What cannot be evaluated is put to the scope's machine, as a question."""
    guess = scope.machine.guess

    def value(node: _Operation | str) -> str:
        return unquote(expand(node, scope)) if isinstance(node, str) else str(holds(node))

    def holds(node: _Operation | str) -> bool:
        match node:
            case _Operation("or", operands):
                return any(map(holds, operands))
            case _Operation("and", operands):
                return all(map(holds, operands))
            case _Operation("!", (operand,)):
                return not holds(operand)
            case _Operation("exists", (path,)):
                return scope.exists(value(path))
            case _Operation("hastrailingslash", (path,)):
                text = value(path)
                return guess(f"{text} ends in /") if UNKNOWN in text else text.endswith(("/", "\\"))
            case _Operation("==" | "!=" as sign, (left, right)):
                return _are_equal(value(left), value(right), guess) == (sign == "==")
            case _Operation(sign, (left, right)):
                return _are_ordered(sign, value(left), value(right), guess)
            case str() if UNKNOWN in (text := value(node)):
                return _are_equal(text, "true", guess)
            case str():
                # MSBuild rejects an empty value, but it is usually a flag that a package sets.
                return _BOOLEANS[value(node).lower() or "false"]
        raise ValueError(node)

    try:
        return not condition.strip() or holds(_parse(condition))
    except (ValueError, LookupError, RecursionError):
        return guess(f"{expand(condition, scope)} in {scope.folder}")


def _are_equal(left: str, right: str, guess: Callable[[str], bool]) -> bool:
    if left == right or UNKNOWN not in left + right:
        return _comparable(left) == _comparable(right)
    for partial, other in ((left, right), (right, left)):
        start = partial.partition(UNKNOWN)[0].lower()
        text = _comparable(other)
        if UNKNOWN not in other and isinstance(text, str) and not text.startswith(start):
            return False
    return guess(" == ".join(sorted((left.lower(), right.lower()))))


def _are_ordered(sign: str, left: str, right: str, guess: Callable[[str], bool]) -> bool:
    with suppress(ValueError):  # They are no numbers, or their extremes disagree.
        pairs = product(extremes(left), extremes(right))
        (verdict,) = {_ORDERINGS[sign](_number(first), _number(second)) for first, second in pairs}
        return bool(verdict)
    return guess(f"{left} {sign} {right}")


def _comparable(text: str) -> object:
    if _NUMBER.fullmatch(text) and text.count(".") <= 1:
        return float(text)
    return _BOOLEANS.get(text.lower(), text.lower())


def _number(text: str) -> tuple[int, ...]:
    if not _NUMBER.fullmatch(text):
        raise ValueError(text)
    return parse_version(text)


@lru_cache(1 << 14)
def _parse(condition: str) -> _Operation | str:
    tokens = _tokenize(condition)
    tree = _junction(tokens, "or")
    if tokens:
        raise ValueError(condition)
    return tree


def _tokenize(text: str) -> deque[str]:
    tokens: deque[str] = deque()
    end = 0
    while first := _TOKEN_START.search(text, end):
        start = first.start()
        if text.startswith(("'", "$(", "@(", "%("), start):
            last = closing(text, start if first[0] == "'" else start + 1)
            end = start if last is None else last + 1
        else:
            end = found.end() if (found := _TOKEN.match(text, start)) else start
        if end == start:
            raise ValueError(text)
        tokens.append(text[start:end])
    return tokens


def _accept(tokens: deque[str], *wanted: str) -> str | None:
    return tokens.popleft() if tokens and tokens[0].lower() in wanted else None


def _junction(tokens: deque[str], word: str) -> _Operation | str:
    operands: list[_Operation | str] = []
    while not operands or _accept(tokens, word):
        operands.append(_junction(tokens, "and") if word == "or" else _comparison(tokens))
    return operands[0] if len(operands) == 1 else _Operation(word, tuple(operands))


def _comparison(tokens: deque[str]) -> _Operation | str:
    left = _factor(tokens)
    sign = _accept(tokens, "==", "!=", *_ORDERINGS)
    return _Operation(sign, (left, _factor(tokens))) if sign else left


def _factor(tokens: deque[str]) -> _Operation | str:
    token = tokens.popleft()
    if token == "(":
        inner = _junction(tokens, "or")
        if not _accept(tokens, ")"):
            raise ValueError(token)
        return inner
    if token.lower() in ("!", "exists", "hastrailingslash"):
        return _Operation(token.lower(), (_factor(tokens),))
    return token[1:-1] if token.startswith("'") else token
