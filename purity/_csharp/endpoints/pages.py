"""The handlers of Razor Pages, with the routes that `@page` and the folder give them."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Final

from purity._base.routes import UNKNOWN, VERBS
from purity._csharp.endpoints import reflection, templates
from purity._csharp.endpoints.facts import Handler, PageHandler, Site
from purity._csharp.symbols.members import Property
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import NamedType, TypeDefinition

_HANDLER: Final = rf"On({'|'.join(map(str.title, VERBS))})(?![^A-Z])(.*?)(?:Async)?"
_FOLDERS: Final = r"(?i)(?:.*?/)??(?:areas/(?P<area>[^/]+)/)?pages/(?P<page>.+)"


def handlers_of(definition: SourceType) -> Iterator[PageHandler]:
    """Those of a page, wherever they are declared, or those of a model by itself."""
    routes = _routes(definition) if definition.parts[0].file.lower().endswith(".cshtml") else ()
    if routes:
        owner = _model_of(definition) or definition
    elif not definition.is_abstract and _has_page_model_base(definition):
        owner = definition
    else:
        return
    site = Site(definition.parts[0].file, definition.parts[0].syntax.span)
    for method in reflection.public_methods(owner):
        name = re.fullmatch(_HANDLER, method.name)
        if name and not reflection.named(reflection.method_attributes(method), "NonHandler"):
            yield PageHandler(
                name[1].upper(), routes, name[2], Handler(method.key, method.id, site)
            )


def _has_page_model_base(definition: TypeDefinition) -> bool:
    return reflection.derives_from(definition, f"{reflection.MVC}.RazorPages.PageModel")


def _model_of(page: SourceType) -> TypeDefinition | None:
    """A model that is no `PageModel` is only data, and the page then has the handlers."""
    match page.members("Model"):
        case [Property(type=NamedType(definition=model))] if (
            _has_page_model_base(model)
            or model.has_missing_ancestor
            or reflection.named(reflection.class_attributes(model), "PageModel")
        ):
            return model
    return None


def _routes(view: SourceType) -> tuple[str, ...]:
    """None, unless the view is a page."""
    items = reflection.named(reflection.class_attributes(view), "RazorCompiledItemMetadata")
    metadata = {texts[0]: texts[-1] for item in items if (texts := item.texts(None))}
    if (template := metadata.get("RouteTemplate")) is None:
        return ()
    if templates.is_absolute(template):
        return (templates.joined(template),)
    file = PurePosixPath(metadata["Identifier"]).with_suffix("")
    found = re.fullmatch(_FOLDERS, str(file))
    folders = (found["area"] or "", found["page"]) if found else (UNKNOWN, file.name)
    path = PurePosixPath(templates.joined(*folders))
    paths = (path.parent, path) if path.name.lower() == "index" else (path,)
    return tuple(templates.joined(str(prefix), template) for prefix in paths)
