"""Checks the `[[check.contracts]]` of one file. A contract that could never fail is refused."""

import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, Final

from msgspec.structs import replace

from purity._project.settings.model import Contract, Preset
from purity._project.settings.values import (
    BadValueError,
    one_of,
    read_boolean,
    read_effects,
    read_string,
    read_strings,
    read_table,
)

_ROUTE: Final = re.compile(r"(?:\*|[A-Za-z]+\*?) [/*].*|\*|/.*")


def read_contracts(
    value: object, file: str, top_keys: Collection[str]
) -> tuple[tuple[str, Contract], ...]:
    if not (isinstance(value, list) and all(isinstance(table, dict) for table in value)):
        raise BadValueError(
            "start each contract with [[check.contracts]], in two pairs of brackets"
        )
    contracts: dict[str, Contract] = {}
    for position, table in enumerate(value):
        try:
            contract = _contract(table, top_keys)
            if not contract.name:
                contract = replace(contract, name=_name_for(contract, contracts))
            if contract.name in contracts:
                raise BadValueError(f"another contract has the name '{contract.name}'")
        except BadValueError as error:
            below = error.below or [*table][:1]
            raise BadValueError(str(error), position, *below) from None
        contracts[contract.name] = replace(contract, file=file, position=position)
    return tuple(contracts.items())


def _contract(table: dict[str, object], top_keys: Collection[str]) -> Contract:
    if "exclude" in table:
        raise BadValueError(
            "write 'except' to leave members out, or move 'exclude' above the first line in "
            "[brackets] to leave files out",
            "exclude",
        )
    if "allow" in table:
        raise BadValueError(
            "a contract allows all that it does not forbid; to allow an effect in pure methods, "
            "move 'allow' above the first line in [brackets]",
            "allow",
        )
    chosen = read_table(table, "setting", _READERS, top_keys)
    fields = {_FIELDS.get(key, key.replace("-", "_")): value for key, value in chosen.items()}
    contract = Contract(**{"name": "", **fields})
    if not (contract.forbid or contract.forbid_calls or contract.preset):
        raise BadValueError("the contract forbids nothing; give it forbid, forbid-calls or preset")
    return contract


def _name_for(contract: Contract, taken: Collection[str]) -> str:
    """From its first selector and the first thing that it forbids."""
    selected = [patterns[0] for patterns in contract.selectors.values()]
    terms = contract.preset or f"no {(*contract.forbid, *contract.forbid_calls)[0]}"
    name = ": ".join((*selected[:1], terms))
    return f"{name} ({len(taken) + 1})" if name in taken else name


def _name(value: object) -> str:
    if not (name := read_string(value).strip()):
        raise BadValueError("expected some text")
    return name


def _patterns(value: object) -> tuple[str, ...]:
    patterns = tuple(pattern.strip() for pattern in read_strings(value))
    if "" in patterns:
        raise BadValueError("a pattern is empty")
    return patterns


def _selector(value: object, example: str) -> tuple[str, ...]:
    if not (patterns := _patterns(value)):
        raise BadValueError(f'an empty list selects nothing; write a pattern, as in ["{example}"]')
    return patterns


def _endpoints(value: object) -> tuple[str, ...]:
    patterns = _selector(value, "GET *")
    for pattern in patterns:
        if not _ROUTE.fullmatch(pattern):
            raise BadValueError(f"""'{pattern}' is no route; write "GET *" or "* /orders/*\"""")
    return patterns


def _through(value: object) -> tuple[str, ...]:
    patterns = _patterns(value)
    for pattern in patterns:
        if not pattern.strip("*."):
            raise BadValueError(f"'{pattern}' would allow every call")
    return patterns


def _preset(value: object) -> Preset:
    return Preset(one_of(list(Preset), "preset", read_string(value)))


_FIELDS: Final = {"except": "except_"}
_READERS: Final[dict[str, Callable[[object], Any]]] = {
    "name": _name,
    "members": partial(_selector, example="Shop.Domain.*"),
    "projects": partial(_selector, example="Shop.Domain"),
    "implements": partial(_selector, example="IRequestHandler"),
    "attributes": partial(_selector, example="Workflow"),
    "endpoints": _endpoints,
    "except": _patterns,
    "forbid": read_effects,
    "forbid-calls": _patterns,
    "through": _through,
    "require-proof": read_boolean,
    "preset": _preset,
}
