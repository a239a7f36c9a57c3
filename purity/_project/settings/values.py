"""Checks the values of a TOML file, and finds the line of one that is wrong."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from purity._base.vocabulary import EFFECTS_AND_KINDS, EffectOrKind

_Value = TypeVar("_Value")


class BadValueError(Exception):
    """A value is wrong. `below` leads from its top-level key down to the key at fault."""

    def __init__(self, message: str, *below: str | int) -> None:
        super().__init__(message)
        self.below = below


def read_boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise BadValueError("expected true or false, without quotes")
    return value


def read_string(value: object) -> str:
    if not isinstance(value, str):
        raise BadValueError("expected a string in quotes")
    return value


def read_strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise BadValueError('expected a list of strings, such as ["a", "b"] or []')
    return tuple(value)


def read_effects(value: object) -> tuple[EffectOrKind, ...]:
    names = (one_of(EFFECTS_AND_KINDS, "effect", name) for name in read_strings(value))
    return tuple(EFFECTS_AND_KINDS[name] for name in names)


def read_table(
    value: object,
    kind: str,
    readers: Mapping[str, Callable[[object], _Value]],
    top_keys: Collection[str],
) -> dict[str, _Value]:
    """Reads a table whose keys are known, and each of which names a `kind` of thing.

    `top_keys` are those that belong before any table.
    """
    if not isinstance(value, dict):
        raise BadValueError(f"expected a table of {kind}s")
    read = {}
    for key, written in value.items():
        try:
            if key in top_keys and key not in readers:
                raise BadValueError(f"move '{key}' above the first line in [brackets]")
            read[key] = readers[one_of(readers, kind, key)](written)
        except BadValueError as error:
            subject = f"{key}: " if key in readers else ""
            raise BadValueError(f"{subject}{error}", key, *error.below) from None
    return read


def one_of(choices: Collection[str], kind: str, word: str) -> str:
    if word in choices:
        return word
    spellings = {each.lower(): each for each in choices}
    nearest = get_close_matches(word.lower(), spellings, n=1)
    advice = (
        f"did you mean '{spellings[nearest[0]]}'?"
        if nearest
        else f"choose from {', '.join(choices)}"
    )
    raise BadValueError(f"no {kind} '{word}'; {advice}")


def line_of(keys: tuple[str | int, ...], text: str) -> int | None:
    """Find where a key is written.

    `tomllib` keeps no positions, and the key's text may also stand in a comment or a value. So
    each occurrence is marked in turn, until the parser finds the mark in the key's place.
    """
    *parents, key = keys
    if isinstance(key, int):
        return line_of(tuple(parents), text)
    mark = "-marked"
    for occurrence in re.finditer(re.escape(key), text):
        end = occurrence.end()
        try:
            table: Any = tomllib.loads(text[:end] + mark + text[end:])
            for parent in parents:
                table = table[parent]
        except (tomllib.TOMLDecodeError, LookupError):
            continue
        if key + mark in table:
            return text.count("\n", 0, end) + 1
    return None
