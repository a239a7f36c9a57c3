"""Checks one `purity.toml` and turns it into settings. Each complaint names the line at fault."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from purity._base.errors import InputError
from purity._base.vocabulary import EFFECTS_AND_KINDS, Definition, EffectOrKind
from purity._project.settings.model import CheckSettings, Settings, Severity
from purity._project.workspace.text import read_source

FORMAT = 1

_Value = TypeVar("_Value")


class _BadValueError(Exception):
    """A value is wrong. `below` leads from its top-level key down to the key at fault."""

    def __init__(self, message: str, *below: str) -> None:
        super().__init__(message)
        self.below = below


def read_settings(path: Path, rule_codes: Collection[str] = ()) -> Settings:
    """Only `check` knows its rules. Without `rule_codes`, `[check]` may name any."""
    readers = _READERS | {"check": partial(_check, rule_codes=rule_codes)}
    text = re.sub(r"\r\n?", "\n", read_source(path))
    try:
        table = tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from error
    except RecursionError as error:
        raise InputError(f"{path}: not valid TOML: nested too deeply") from error
    chosen: dict[str, Any] = {}
    # The version goes first: in a newer file, it explains any key that we do not know.
    for key in sorted(table, key=lambda key: key != "format"):
        try:
            chosen[key] = readers[_one_of(_READERS, "setting", key)](table[key])
        except _BadValueError as error:
            line = _line_of((key, *error.below), text)
            place = path if line is None else f"{path}:{line}"
            subject = f"{key}: " if key in _READERS else ""
            raise InputError(f"{place}: {subject}{error}") from None
    chosen.pop("format", None)
    for key in chosen.keys() & {"reference", "packs"}:
        chosen[key] = tuple(path.parent / written.replace("\\", "/") for written in chosen[key])
    return Settings(**chosen)


def _format(value: object) -> None:
    if type(value) is not int or value < 1:
        raise _BadValueError(f"expected the number {FORMAT}")
    if value > FORMAT:
        raise _BadValueError(f"{value} is newer than this purity reads ({FORMAT}); upgrade purity")


def _boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise _BadValueError("expected true or false, without quotes")
    return value


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise _BadValueError("expected a string in quotes")
    return value


def _strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise _BadValueError('expected a list of strings, such as ["a", "b"] or []')
    return tuple(value)


def _definition(value: object) -> Definition:
    return Definition(_one_of(list(Definition), "definition", _string(value)))


def _effects(value: object) -> tuple[EffectOrKind, ...]:
    names = (_one_of(EFFECTS_AND_KINDS, "effect", name) for name in _strings(value))
    return tuple(EFFECTS_AND_KINDS[name] for name in names)


def _declarations(value: object) -> tuple[tuple[str, frozenset[EffectOrKind]], ...]:
    if not isinstance(value, dict):
        raise _BadValueError('expected a table: [declare], then lines such as "Acme.Tax.*" = []')
    declared = []
    for pattern, effects in value.items():
        if isinstance(effects, dict):
            raise _BadValueError('put a name with dots in quotes: "Acme.Tax.Rate" = []', pattern)
        # Whatever follows a table's header belongs to it, which is easily forgotten.
        if pattern in _READERS:
            raise _BadValueError(f"move '{pattern}' above the [declare] line", pattern)
        try:
            declared.append((pattern, frozenset(_effects(effects))))
        except _BadValueError as error:
            raise _BadValueError(str(error), pattern) from None
    return tuple(declared)


def _table(
    value: object, kind: str, readers: Mapping[str, Callable[[object], _Value]]
) -> dict[str, _Value]:
    """Reads a table whose keys are known, and each of which names a `kind` of thing."""
    if not isinstance(value, dict):
        raise _BadValueError(f"expected a table of {kind}s")
    read = {}
    for key, each in value.items():
        try:
            if key in _READERS and key not in readers:
                raise _BadValueError(f"move '{key}' above the first line in [brackets]")
            read[key] = readers[_one_of(readers, kind, key)](each)
        except _BadValueError as error:
            subject = f"{key}: " if key in readers else ""
            raise _BadValueError(f"{subject}{error}", key, *error.below) from None
    return read


def _severity(value: object) -> Severity:
    return Severity(_one_of(list(Severity), "severity", _string(value)))


def _by_rule(
    codes: Collection[str], read: Callable[[object], _Value], value: object
) -> tuple[tuple[str, _Value], ...]:
    if not codes and isinstance(value, dict):
        codes = value.keys() - _READERS.keys()
    return tuple(_table(value, "rule", dict.fromkeys(codes, read)).items())


def _check(value: object, rule_codes: Collection[str] = ()) -> CheckSettings:
    readers: dict[str, Callable[[object], Any]] = {
        "pure-attributes": _strings,
        "rules": partial(_by_rule, rule_codes, _severity),
        "ignore": partial(_by_rule, rule_codes, _strings),
    }
    chosen = _table(value, "setting", readers)
    return CheckSettings(**{key.replace("-", "_"): each for key, each in chosen.items()})


_READERS: dict[str, Callable[[object], Any]] = {
    "format": _format,
    "definition": _definition,
    "allow": _effects,
    "define": _strings,
    "exclude": _strings,
    "framework": _string,
    "reference": _strings,
    "packs": _strings,
    "declare": _declarations,
    "check": _check,
    "root": _boolean,
}


def _one_of(choices: Collection[str], kind: str, word: str) -> str:
    if word in choices:
        return word
    spellings = {each.lower(): each for each in choices}
    nearest = get_close_matches(word.lower(), spellings, n=1)
    advice = (
        f"did you mean '{spellings[nearest[0]]}'?"
        if nearest
        else f"choose from {', '.join(choices)}"
    )
    raise _BadValueError(f"no {kind} '{word}'; {advice}")


def _line_of(keys: tuple[str, ...], text: str) -> int | None:
    """Find where a key is written.

    `tomllib` keeps no positions, and the key's text may also stand in a comment or a value. So
    each occurrence is marked in turn, until the parser finds the mark in the key's place.
    """
    *parents, key = keys
    mark = "-marked"
    for occurrence in re.finditer(re.escape(key), text):
        end = occurrence.end()
        try:
            table = tomllib.loads(text[:end] + mark + text[end:])
        except tomllib.TOMLDecodeError:
            continue
        for parent in parents:
            table = table.get(parent, {})
        if key + mark in table:
            return text.count("\n", 0, end) + 1
    return None
