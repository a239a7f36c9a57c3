"""Which classes are controllers, which methods are actions, and what their attributes route."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Final, NamedTuple

from purity._base.routes import ANY_VERB, UNKNOWN, VERBS
from purity._csharp.endpoints import reflection, templates
from purity._csharp.endpoints.facts import Action, Handler, Site
from purity._csharp.endpoints.reflection import MVC, Attribute, named
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, MethodKind
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import Accessibility, TypeKind

_SUFFIX: Final = "controller"
_VERB_ATTRIBUTES: Final = {f"Http{verb.title()}": verb for verb in VERBS}
_ROUTING: Final = ("Route", "AcceptVerbs", "HttpMethod", *_VERB_ATTRIBUTES)


class _Selector(NamedTuple):
    verbs: tuple[str, ...]
    """Empty if any will do."""
    template: str | None


def actions_of(definition: SourceType) -> Iterator[Action]:
    if not _may_be_controller(definition):
        return
    attributes = reflection.class_attributes(definition)
    has_suffix = definition.name.lower().endswith(_SUFFIX)
    is_marked = _is_marked(definition)
    if not (has_suffix or is_marked) or named(attributes, "NonController"):
        return
    prefixes = [selector.template for selector in _selectors(attributes)]
    name = definition.name[: -len(_SUFFIX)] if has_suffix else definition.name
    site = Site(definition.parts[0].file, definition.parts[0].syntax.span)
    for method in reflection.public_methods(definition):
        own = reflection.method_attributes(method)
        if not _is_action(method, own):
            continue
        values = {"controller": name, "action": _action_name(method, own)}
        if area := _argument("Area", [*own, *attributes]):
            values["area"] = area
        routing = named([*own, *attributes], *_ROUTING)
        is_by_name = not is_marked and all(attribute.is_missing for attribute in routing)
        handler = Handler(method.key, method.id, site)
        for prefix, (verbs, suffix) in product(prefixes, _selectors(own)):
            template = _combined(prefix, suffix)
            template = template and templates.with_tokens(template, values)
            for verb in verbs or (ANY_VERB,):
                yield Action(verb, template, values, handler, is_by_name)


def may_be_action(method: Method) -> bool:
    """Whether it is an action of its own class, or would be one of a subclass."""
    definition = method.owner.definition
    is_offered = method.accessibility is Accessibility.PUBLIC and not method.is_static
    if not (
        is_offered and method.kind is MethodKind.ORDINARY and isinstance(definition, SourceType)
    ):
        return False
    if not (_is_marked(definition) or definition.name.lower().endswith(_SUFFIX)):
        return False
    attributes = reflection.method_attributes(method)
    is_routed = _is_marked(definition) or bool(named(attributes, *_ROUTING))
    return is_routed and not method.type_parameters and _is_action(method, attributes)


@remembered
def _is_marked(definition: SourceType) -> bool:
    return reflection.derives_from(definition, f"{MVC}.ControllerBase") or any(
        marker.name == "ApiController" or not marker.is_missing
        for marker in named(reflection.class_attributes(definition), "Controller", "ApiController")
    )


def _may_be_controller(definition: SourceType) -> bool:
    return (
        definition.kind is TypeKind.CLASS
        and definition.accessibility is Accessibility.PUBLIC
        and not (definition.containing_type or definition.is_abstract or definition.arity)
    )


def _is_action(method: Method, attributes: Sequence[Sequence[Attribute]]) -> bool:
    if named(attributes, "NonAction"):
        return False
    if method.name == "Dispose" and not method.parameters:
        supertypes = method.owner.supertypes
        return all(base.definition.full_name != "System.IDisposable" for base in supertypes)
    # What overrides a missing class's method is more likely a hook, unless it has a route.
    is_stray = method.is_override and method.overridden is None
    return not is_stray or bool(named(attributes, *_ROUTING))


def _action_name(method: Method, attributes: Sequence[Sequence[Attribute]]) -> str:
    return _argument("ActionName", attributes) or method.name.removesuffix("Async")


def _argument(name: str, levels: Sequence[Sequence[Attribute]]) -> str | None:
    found = (attribute.texts(None, "name", "areaName") for attribute in named(levels, name))
    return next((texts[0] for texts in found if texts), None)


def _combined(prefix: str | None, suffix: str | None) -> str | None:
    if suffix is None:
        return None if prefix is None else templates.joined(prefix)
    return templates.joined("" if templates.is_absolute(suffix) else prefix or "", suffix)


def _selectors(levels: Sequence[Sequence[Attribute]]) -> list[_Selector]:
    """The nearest declaration that has any routing attribute hides those that it inherits."""
    nearest = next(filter(None, (named([level], *_ROUTING) for level in levels)), [])
    written = [(_selector(attribute), _defines_route(attribute)) for attribute in nearest]
    routes = [selector for selector, defines_route in written if defines_route]
    # The verbs of attributes like a bare `[HttpGet]` go to each `[Route]`, or else stand alone.
    bare = tuple(verb for (verbs, _), defines in written if not defines for verb in verbs)
    selectors = [_Selector(verbs or bare, template) for verbs, template in routes]
    if not routes or (bare and all(route.verbs for route in routes)):
        selectors.append(_Selector(bare, None))
    return selectors


def _selector(attribute: Attribute) -> _Selector:
    if attribute.name == "AcceptVerbs":
        verbs = tuple(verb.upper() for verb in attribute.texts(None, "method", "methods"))
        return _Selector(verbs, next(iter(attribute.texts("Route")), None))
    template = next(iter(attribute.texts(None, "template")), None)
    if attribute.name == "Route":
        return _Selector((), template)
    return _Selector((_VERB_ATTRIBUTES.get(attribute.name, UNKNOWN),), template)


def _defines_route(attribute: Attribute) -> bool:
    return _selector(attribute).template is not None or bool(attribute.texts("Name", "Order"))
