"""Checks one `purity.toml` and turns it into settings. Each complaint names the line at fault."""

import re
import tomllib
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from purity._base.errors import InputError
from purity._base.vocabulary import Definition, EffectOrKind
from purity._project.settings.contracts import read_contracts
from purity._project.settings.model import CheckSettings, Contract, Settings, Severity
from purity._project.settings.values import (
    BadValueError,
    line_of,
    one_of,
    read_boolean,
    read_effects,
    read_string,
    read_strings,
    read_table,
)
from purity._project.workspace.text import read_source

FORMAT = 1

_Value = TypeVar("_Value")


def read_settings(path: Path, rule_codes: Collection[str] = ()) -> Settings:
    """Only `check` knows its rules. Without `rule_codes`, `[check]` may name any."""
    readers = _READERS | {"check": partial(_check, rule_codes=rule_codes, file=str(path))}
    text = _text_of(path)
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
            chosen[key] = readers[one_of(_READERS, "setting", key)](table[key])
        except BadValueError as error:
            line = line_of((key, *error.below), text)
            place = path if line is None else f"{path}:{line}"
            subject = f"{key}: " if key in _READERS else ""
            raise InputError(f"{place}: {subject}{error}") from None
    chosen.pop("format", None)
    for key in chosen.keys() & {"reference", "packs"}:
        chosen[key] = tuple(path.parent / written.replace("\\", "/") for written in chosen[key])
    return Settings(**chosen)


def place_of(contract: Contract) -> str:
    """Its file and the line of its first key. Finding that is dear, so it is not kept."""
    text = _text_of(Path(contract.file))
    keys = ("name", "preset", *contract.selectors, "forbid", "forbid-calls")
    lines = (line_of(("check", "contracts", contract.position, key), text) for key in keys)
    line = min(filter(None, lines), default=None)
    return f"{contract.file}:{line}" if line else contract.file


def _text_of(path: Path) -> str:
    return re.sub(r"\r\n?", "\n", read_source(path))


def _format(value: object) -> None:
    if type(value) is not int or value < 1:
        raise BadValueError(f"expected the number {FORMAT}")
    if value > FORMAT:
        raise BadValueError(f"{value} is newer than this purity reads ({FORMAT}); upgrade purity")


def _definition(value: object) -> Definition:
    return Definition(one_of(list(Definition), "definition", read_string(value)))


def _declarations(value: object) -> tuple[tuple[str, frozenset[EffectOrKind]], ...]:
    if not isinstance(value, dict):
        raise BadValueError('expected a table: [declare], then lines such as "Acme.Tax.*" = []')
    declared = []
    for pattern, effects in value.items():
        if isinstance(effects, dict):
            raise BadValueError('put a name with dots in quotes: "Acme.Tax.Rate" = []', pattern)
        # Whatever follows a table's header belongs to it, which is easily forgotten.
        if pattern in _READERS:
            raise BadValueError(f"move '{pattern}' above the [declare] line", pattern)
        try:
            declared.append((pattern, frozenset(read_effects(effects))))
        except BadValueError as error:
            raise BadValueError(str(error), pattern) from None
    return tuple(declared)


def _severity(value: object) -> Severity:
    return Severity(one_of(list(Severity), "severity", read_string(value)))


def _by_rule(
    codes: Collection[str], read: Callable[[object], _Value], value: object
) -> tuple[tuple[str, _Value], ...]:
    if not codes and isinstance(value, dict):
        codes = value.keys() - _READERS.keys()
    return tuple(read_table(value, "rule", dict.fromkeys(codes, read), _READERS).items())


def _check(value: object, rule_codes: Collection[str] = (), file: str = "") -> CheckSettings:
    readers: dict[str, Callable[[object], Any]] = {
        "pure-attributes": read_strings,
        "rules": partial(_by_rule, rule_codes, _severity),
        "ignore": partial(_by_rule, rule_codes, read_strings),
        "contracts": partial(read_contracts, file=file, top_keys=_READERS),
    }
    chosen = read_table(value, "setting", readers, _READERS)
    return CheckSettings(**{key.replace("-", "_"): each for key, each in chosen.items()})


_READERS: dict[str, Callable[[object], Any]] = {
    "format": _format,
    "definition": _definition,
    "allow": read_effects,
    "define": read_strings,
    "exclude": read_strings,
    "framework": read_string,
    "reference": read_strings,
    "packs": read_strings,
    "declare": _declarations,
    "check": _check,
    "root": read_boolean,
}
