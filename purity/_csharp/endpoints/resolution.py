"""Puts the facts of every file together, into a route for each endpoint."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Final, NamedTuple, TypeAlias

from purity._analysis.ir.program import TypeOutline
from purity._base.routes import HANDLER_QUERY, UNKNOWN
from purity._csharp.endpoints import facts, templates
from purity._csharp.endpoints.conventions import ConventionalRoute, templates_for
from purity._csharp.endpoints.facts import Call, Facts, Handler, Mapper, PageHandler, Site, Term

_MOST_VALUES: Final = 256
_LONGEST_TEXT: Final = 2000
_MOST_CALLS: Final = 1000
"""Of one mapper, with different arguments. Later ones are read as if the caller were unseen."""


class Route(NamedTuple):
    verb: str
    templates: tuple[str, ...]
    """The one that is listed, then any others that lead to the same endpoint."""
    handler: Handler


class _Prefix(NamedTuple):
    """The value of a group."""

    template: str


_Values: TypeAlias = tuple[str | Handler | _Prefix, ...]
"""All that a term may be."""


def resolve(
    projects: Mapping[str, Sequence[Facts]],
    hosts: Mapping[str, Iterable[str]],
    types: Iterable[TypeOutline],
) -> list[Route]:
    """`hosts` names, for each project, itself and those that reference it."""
    mappers = {
        name: [mapper for file in files for mapper in file.mappers]
        for name, files in projects.items()
    }
    mapped = _Mapped([mapper for own in mappers.values() for mapper in own], types)
    routes = list(mapped.routes)
    for name, files in projects.items():
        uses_controllers = any(mapper.uses_controllers for mapper in mappers[name])
        conventional = [
            route
            for host in hosts[name]
            for mapper in mappers.get(host, ())
            for route in mapped.conventions.get(mapper.key, ())
        ]
        for action in (action for file in files for action in file.actions):
            if uses_controllers or not action.is_by_name:
                own = [(action.template,)] if action.template else None
                found = own or templates_for(action.values, conventional)
                routes += (Route(action.verb, forms, action.handler) for forms in found)
    handlers = [one for files in projects.values() for file in files for one in file.page_handlers]
    paged = {one.handler.key for one in handlers if one.templates}
    routes += (
        _page_route(one) for one in handlers if one.templates or one.handler.key not in paged
    )
    return routes


def _page_route(page: PageHandler) -> Route:
    """A handler is named by the parameter `handler`, in the path or else in the query."""
    forms = page.templates or (templates.joined(UNKNOWN),)
    named = (
        templates.joined(templates.with_values(form, {"handler": page.name}))
        if "handler" in templates.parameters_of(form)
        else form + (page.name and HANDLER_QUERY + page.name)
        for form in forms
    )
    return Route(page.verb, tuple(named), page.handler)


class _Mapped:
    """Runs the mappers, from those that no other calls, with the arguments that each is given."""

    def __init__(self, mappers: Sequence[Mapper], types: Iterable[TypeOutline]) -> None:
        self.routes: dict[Route, None] = {}
        self.conventions: dict[str, list[ConventionalRoute]] = {}
        """By the key of the mapper that has them."""
        self._callees = _callees(mappers, types) if mappers else {}
        self._results: dict[str, dict[tuple[_Values, ...], _Values]] = {}
        self._running: set[str] = set()
        calls = ((mapper, call) for mapper in mappers for call in mapper.calls)
        called = {
            callee.key
            for caller, call in calls
            for callee in self._targets(call)
            if callee is not caller
        }
        for mapper in sorted(mappers, key=lambda mapper: mapper.key in called):
            if mapper.key not in self._results:
                self._run(mapper, ())

    def _targets(self, call: Call) -> list[Mapper]:
        callees = self._callees.get(call.callee, ())
        return [one for one in callees if len(one.unseen_arguments) >= len(call.arguments)]

    def _run(self, mapper: Mapper, given: tuple[_Values, ...]) -> _Values:
        results = self._results.setdefault(mapper.key, {})
        if mapper.key in self._running:
            return (_Prefix(UNKNOWN),)
        if len(results) > _MOST_CALLS:
            given = ()
        missing = mapper.unseen_arguments[len(given) :]
        arguments = (*given, *(self._values(term, ()) for term in missing))
        if arguments not in results:
            self._running.add(mapper.key)
            self._note(mapper, arguments)
            result = mapper.result
            results[arguments] = () if result is None else self._values(result, arguments)
            self._running.remove(mapper.key)
        return results[arguments]

    def _note(self, mapper: Mapper, arguments: tuple[_Values, ...]) -> None:
        for call in mapper.calls:
            self._values(call, arguments)
        for mapping in mapper.mappings:
            verbs = _texts(self._values(mapping.verbs, arguments))
            paths = _prefixes(self._values(mapping.group, arguments))
            handlers = _handlers(self._values(mapping.handler, arguments), mapping.site)
            for verb, path, handler in product(verbs, paths, handlers):
                self.routes[Route(verb.upper(), (path,), handler)] = None
        for convention in mapper.conventions:
            defaults = {
                name: next(_texts(self._values(term, arguments)))
                for name, term in convention.defaults.items()
            }
            paths = _prefixes(self._values(convention.group, arguments))
            routes = (ConventionalRoute(path, defaults) for path in paths)
            self.conventions.setdefault(mapper.key, []).extend(routes)

    def _values(self, term: Term, arguments: tuple[_Values, ...]) -> _Values:
        match term:
            case facts.Parameter(index):
                return arguments[index]
            case facts.Choice(options):
                found = (value for one in options for value in self._values(one, arguments))
                return _distinct(found, UNKNOWN)
            case facts.Concatenation(parts):
                texts = (_texts(self._values(part, arguments)) for part in parts)
                whole = map("".join, product(*texts))
                kept = (text if len(text) <= _LONGEST_TEXT else UNKNOWN for text in whole)
                return _distinct(kept, UNKNOWN)
            case facts.Group(parent, prefix):
                parents = _prefixes(self._values(parent, arguments))
                pairs = product(parents, _texts(self._values(prefix, arguments)))
                groups = (_Prefix(templates.joined(*pair)) for pair in pairs)
                return _distinct(groups, _Prefix(templates.joined(UNKNOWN)))
            case Call():
                given = tuple(self._values(argument, arguments) for argument in term.arguments)
                results = [value for one in self._targets(term) for value in self._run(one, given)]
                # What is not seen is taken to be fluent, and so returns the group that it is given.
                passed = (value for values in given[:1] for value in values)
                fluent = [value for value in passed if isinstance(value, _Prefix)]
                return _distinct(results or fluent or (UNKNOWN,), UNKNOWN)
        return (term,)


def _callees(mappers: Sequence[Mapper], types: Iterable[TypeOutline]) -> dict[str, list[Mapper]]:
    """The mappers that a call may run, by its key or its name."""
    keyed = {mapper.key: mapper for mapper in mappers}
    found = {key: {key: mapper} for key, mapper in keyed.items()}
    for mapper in mappers:
        found.setdefault(mapper.extension_name, {})[mapper.key] = mapper
    for outline in types:
        for slot, targets in outline.implementations.items():
            for key in keyed.keys() & targets:
                found.setdefault(slot, {})[key] = keyed[key]
    return {callee: [own[key] for key in sorted(own)] for callee, own in found.items()}


def _distinct(values: Iterable[str | Handler | _Prefix], others: str | _Prefix) -> _Values:
    """`others` stands for those beyond the limit."""
    first = list(islice(values, _MOST_VALUES + 1))
    return tuple(dict.fromkeys((*first[:_MOST_VALUES], *(others for _ in first[_MOST_VALUES:]))))


def _texts(values: _Values) -> Iterator[str]:
    return (value if isinstance(value, str) else UNKNOWN for value in values)


def _prefixes(values: _Values) -> Iterator[str]:
    return (value.template if isinstance(value, _Prefix) else "" for value in values)


def _handlers(values: _Values, site: Site) -> Iterator[Handler]:
    return (value if isinstance(value, Handler) else Handler("", None, site) for value in values)
