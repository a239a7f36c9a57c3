"""What ASP.NET Core's route builders are, and what the calls on them mean."""

from collections.abc import Sequence
from typing import Final

from purity._base.routes import ANY_VERB, UNKNOWN
from purity._csharp.binding import bound
from purity._csharp.endpoints.facts import Term
from purity._csharp.endpoints.terms import UNKNOWN_GROUP
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import MissingType, NamedType, Type, TypeParameter

MAPPED_VERBS: Final = {
    **{f"Map{verb}": verb.upper() for verb in ("Get", "Post", "Put", "Delete", "Patch")},
    **dict.fromkeys(("Map", "MapFallback"), ANY_VERB),
    "MapMethods": UNKNOWN,
}
FALLBACK_PATTERN: Final = "{*path:nonfile}"
DEFAULT_PATTERN: Final = "{controller=Home}/{action=Index}/{id?}"
DEFAULT_CONVENTIONS: Final = ("MapDefaultControllerRoute", "UseMvcWithDefaultRoute")
CONVENTIONS: Final = ("MapControllerRoute", "MapAreaControllerRoute", "MapRoute", "MapAreaRoute")
ENABLING_CONTROLLERS: Final = frozenset(
    (
        *("AddControllers", "AddControllersWithViews", "AddMvc", "AddMvcCore"),
        *("MapControllers", "UseMvc", *CONVENTIONS, *DEFAULT_CONVENTIONS),
    )
)
CONFIGURING: Final = ("Map", "MapWhen", "UseWhen", "UseEndpoints", "UseMvc")
"""The methods that give a builder to their last argument, if that has one of the names below."""
CONFIGURATIONS: Final = ("configuration", "configure", "configureRoutes")

_GROUP: Final = "RouteGroupBuilder"
_BUILDERS: Final = frozenset(
    (
        _GROUP,
        "IEndpointRouteBuilder",
        "IVersionedEndpointRouteBuilder",
        "WebApplication",
        "IApplicationBuilder",
    )
)


def is_builder(type_: Type | None) -> bool:
    bounds = type_.bounds if isinstance(type_, TypeParameter) else (type_,)
    return any(_simple_name(bound_type) in _BUILDERS for bound_type in bounds)


def takes_builder(method: Method) -> bool:
    return any(is_builder(parameter.type) for parameter in method.parameters)


def is_pipeline(parameters: Sequence[Type | None]) -> bool:
    """Whether a delegate with these parameters could configure a branch."""
    return [*map(_simple_name, parameters)] == ["IApplicationBuilder"]


def unseen(type_: Type | None) -> Term:
    """A value of unknown origin. A builder that need not be a group is taken as the application."""
    return UNKNOWN_GROUP if _simple_name(type_) == _GROUP else UNKNOWN


def _simple_name(type_: Type | None) -> str:
    if isinstance(type_, NamedType):
        return type_.definition.name
    return type_.name.rpartition(".")[2] if isinstance(type_, MissingType) else ""


def roles_in(name: str, operands: Sequence[bound.Node], *, is_on_builder: bool) -> tuple[str, ...]:
    """The framework's names for the arguments of an unbound call, if they look like its own."""
    if not operands:
        return ()
    first, last, string = operands[0], operands[-1], core.keyword_type("string")
    starts_with_text = first.type is string or (first.type is None and not _is_function(first))
    match name, len(operands):
        case "MapGroup", 1:
            return ("prefix",)
        case "MapFallback", 1:
            return ("handler",)
        case "MapMethods", 3:
            return "pattern", "httpMethods", "handler"
        case "Map", 2 if not is_on_builder:  # Many libraries have a `Map`.
            is_path = isinstance(first, bound.Constant) and str(first.value).startswith("/")
            return ("pattern", "handler") if is_path and _is_function(last) else ()
        case _, 2 if name in MAPPED_VERBS and starts_with_text:
            return "pattern", "handler"
        case "MapControllerRoute", _:
            return "name", "pattern", "defaults"
        case "MapAreaControllerRoute", _:
            return "name", "areaName", "pattern", "defaults"
    return ()


def _is_function(node: bound.Node) -> bool:
    return isinstance(node, bound.Lambda | bound.MethodReference)
