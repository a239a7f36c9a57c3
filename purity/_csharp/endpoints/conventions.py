"""Gives an action that has no route of its own those of `MapControllerRoute` and its like."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Final, NamedTuple

from purity._base.routes import PARAMETER, UNKNOWN
from purity._csharp.endpoints import templates

_KEYS: Final = ("area", "controller", "action")


class ConventionalRoute(NamedTuple):
    template: str
    defaults: Mapping[str, str]


def templates_for(
    values: Mapping[str, str], routes: Iterable[ConventionalRoute]
) -> list[tuple[str, ...]]:
    """For each route that reaches the action, its template and then the shorter forms of that."""
    found = [tuple(_forms(values, route)) for route in routes if _reaches(values, route)]
    return found or [(templates.joined(*(values.get(key, "") for key in _KEYS)),)]


def _reaches(values: Mapping[str, str], route: ConventionalRoute) -> bool:
    parameters = templates.parameters_of(route.template)
    return all(
        key in values or parameters[key] == ""
        if key in parameters
        else route.defaults.get(key, "").lower() in (values.get(key, "").lower(), UNKNOWN)
        or (UNKNOWN in route.template and key not in route.defaults)
        for key in _KEYS
    )


def _forms(values: Mapping[str, str], route: ConventionalRoute) -> Iterator[str]:
    """A request may leave out the last segments, where their defaults name this action."""
    segments = route.template.split("/")
    defaults = {**templates.parameters_of(route.template)}
    defaults |= route.defaults
    yield templates.with_values(route.template, values)
    while segments and (last := PARAMETER.fullmatch(segments.pop())):
        name = last["name"].lower()
        default = defaults[name]
        if default is None or (name in values and default.lower() != values[name].lower()):
            return
        yield templates.joined(templates.with_values("/".join(segments), values))
