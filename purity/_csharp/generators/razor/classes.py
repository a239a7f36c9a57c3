"""Puts a Razor file's code into a class, which is named and derived as its directives say."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath, PurePosixPath
from typing import Final

from msgspec.structs import replace

from purity._base.recipes import IMPORT_FILES, RazorRecipe
from purity._csharp.generators.drafts import Piece, parse_pieces
from purity._csharp.generators.razor.dialects import COMPONENT, COMPONENTS, MVC, VIEW
from purity._csharp.generators.razor.document import Directive, Document
from purity._csharp.generators.razor.reading import read
from purity._csharp.syntax.declarations import CompilationUnit, Problem

_VIEW_NAMESPACE: Final = "AspNetCoreGeneratedDocument"
_METADATA: Final = "global::Microsoft.AspNetCore.Razor.Hosting.RazorCompiledItemMetadata"
_VIEW_SERVICES: Final = {
    "Html": f"global::{MVC}.Rendering.IHtmlHelper<TModel>",
    "Json": f"global::{MVC}.Rendering.IJsonHelper",
    "Component": f"global::{MVC}.IViewComponentHelper",
    "Url": f"global::{MVC}.IUrlHelper",
    "ModelExpressionProvider": f"global::{MVC}.ViewFeatures.IModelExpressionProvider",
}
_INJECTION: Final = re.compile(r"(.+?)\s+(@?\w+)\s*(?://.*)?")
_TYPE_PARAMETER: Final = re.compile(r"(\w*)(.*)")
_MAY_BE_DECLARED: Final = re.compile(r"\b\w++(?=\s*+(?:<[\w\s,]*+>\s*+)?[({=])")


def parse_razor(
    text: str, recipe: RazorRecipe, imports: Sequence[str], symbols: frozenset[str]
) -> CompilationUnit:
    """`imports` has the text of each of the recipe's companions."""
    path = PurePosixPath(recipe.name)
    dialect = COMPONENT if path.suffix.lower() == ".razor" else VIEW
    document = read(text, dialect)
    imported = {
        depth: read(other, dialect).directives
        for depth, other in zip(recipe.depths, imports, strict=True)
    }
    if path.name.lower() in IMPORT_FILES.values():
        imported = {}
    # What is imported has no line in this file.
    inherited = (one._replace(line=1) for found in imported.values() for one in found)
    directives = [*(one for one in inherited if one.name != "page"), *document.directives]
    namespace = _namespace(document, recipe, imported)
    usings = {f"global::{name}": 1 for name in dialect.usings}
    usings |= {using.value: using.line for using in _named(directives, "using")}
    make_class = _component if dialect.is_component else _view
    pieces = [
        Piece(f"namespace {namespace} {{" if namespace else "", 1),
        *(piece for name, line in usings.items() for piece in _between("using", name, ";", line)),
        *(Piece(attribute.value, attribute.line) for attribute in _named(directives, "attribute")),
        *make_class(document, path, directives),
        Piece("}" if namespace else "", document.lines.at(len(text))),
    ]
    return _with_flaws(parse_pieces(pieces, text, symbols), document)


def class_names(file: PurePath) -> tuple[str, ...]:
    """The names that a file's class may have. A view's depends on where its project is."""
    parts = file.with_suffix("").parts
    return tuple(_identifier("/".join(parts[first:]))[1:] for first in range(len(parts)))


def names_in(text: str) -> tuple[str, ...]:
    """The names that members may have in this text, which could not be read."""
    return tuple(sorted(set(_MAY_BE_DECLARED.findall(text))))


def _with_flaws(unit: CompilationUnit, document: Document) -> CompilationUnit:
    """After a flaw, code may have been taken for markup."""
    if not document.flaws:
        return unit
    problems = (
        Problem(document.lines.at(offset), f"syntax error: {message}")
        for offset, message in document.flaws
    )
    return replace(
        unit,
        problems=tuple(sorted({*unit.problems, *problems})),
        unread=(*unit.unread, *names_in(document.text[min(document.flaws).offset :])),
    )


def _namespace(
    document: Document, recipe: RazorRecipe, imported: Mapping[int, Sequence[Directive]]
) -> str:
    if own := _named(document.directives, "namespace"):
        return own[-1].value
    folders = PurePosixPath(recipe.name).parts[:-1]
    for depth, directives in reversed(list(imported.items())):
        if stated := _named(directives, "namespace"):
            return ".".join((stated[-1].value, *map(_identifier, folders[depth:])))
    if not document.dialect.is_component:
        return _VIEW_NAMESPACE
    names = ".".join((recipe.root_namespace, *folders)).split(".")
    return ".".join(map(_identifier, filter(None, names)))


def _component(
    document: Document, path: PurePosixPath, directives: Sequence[Directive]
) -> Iterator[Piece]:
    for route in _named(directives, "page"):
        yield from _between(f"[global::{COMPONENTS}.Route(", route.value, ")]", route.line)
    found = (_TYPE_PARAMETER.match(one.value) for one in _named(directives, "typeparam"))
    clauses = {clause[1]: clause[2] for clause in found if clause}
    parameters = f"<{', '.join(clauses)}>" if clauses else ""
    yield Piece(f"public partial class {_identifier(path.stem)}{parameters}", 1)
    yield from _bases(directives, f"global::{COMPONENTS}.ComponentBase", "TModel")
    yield from (Piece(constraints, 1) for constraints in clauses.values())
    builder = f"global::{COMPONENTS}.Rendering.RenderTreeBuilder __builder"
    heading = f"protected override void BuildRenderTree({builder})"
    yield from _body(document, _injections(directives), heading)


def _view(
    document: Document, path: PurePosixPath, directives: Sequence[Directive]
) -> Iterator[Piece]:
    name = _identifier(str(path.with_suffix("")))
    is_page = bool(_named(directives, "page"))
    models = [directive.value for directive in _named(directives, "model")]
    model = models[-1] if models else name if is_page else "dynamic"
    services = {service: (type_, 1) for service, type_ in _VIEW_SERVICES.items()}
    if is_page:
        services["ViewData"] = f"global::{MVC}.ViewFeatures.ViewDataDictionary<TModel>", 1
    if is_page or not _named(directives, "inherits"):
        services["Model"] = "TModel", 1
    services |= _injections(directives)
    typed = {key: (_with_model(type_, model), line) for key, (type_, line) in services.items()}
    base = "RazorPages.Page" if is_page else "Razor.RazorPage<TModel>"
    for page in _named(directives, "page")[:1]:
        route = page.value if page.value.startswith('"') else '""'
        yield from _between(f'[{_METADATA}("RouteTemplate",', route, ")]", page.line)
        yield Piece(f'[{_METADATA}("Identifier", {json.dumps(f"/{path}")})]', page.line)
    yield Piece(f"internal sealed class {name}", 1)
    yield from _bases(directives, f"global::{MVC}.{base}", model)
    heading = "public override async global::System.Threading.Tasks.Task ExecuteAsync()"
    yield from _body(document, typed, heading)


def _bases(directives: Sequence[Directive], default: str, model: str) -> Iterator[Piece]:
    *_, base = Directive("inherits", default, 1), *_named(directives, "inherits")
    yield Piece(f": {_with_model(base.value, model)}", base.line)
    yield from (Piece(f", {one.value}", one.line) for one in _named(directives, "implements"))


def _injections(directives: Sequence[Directive]) -> dict[str, tuple[str, int]]:
    """The type and the line of each. The nearest file's stands."""
    found = ((_INJECTION.fullmatch(one.value), one.line) for one in _named(directives, "inject"))
    return {parts[2]: (parts[1], line) for parts, line in found if parts}


def _body(
    document: Document, services: Mapping[str, tuple[str, int]], heading: str
) -> Iterator[Piece]:
    access = "private" if document.dialect.is_component else "public"
    yield Piece("{", 1)
    for name, (type_, line) in services.items():
        yield Piece(f"[global::{COMPONENTS}.Inject] {access} {type_} {name} {{ get; set; }}", line)
    yield from document.members
    yield Piece(f"{heading} {{ {document.dialect.literal}", 1)
    yield from document.statements
    yield Piece("} }", document.lines.at(len(document.text)))


def _between(opening: str, value: str, closing: str, line: int) -> tuple[Piece, Piece]:
    """The value may end in a comment."""
    return Piece(f"{opening} {value}", line), Piece(closing, line)


def _named(directives: Sequence[Directive], name: str) -> list[Directive]:
    return [directive for directive in directives if directive.name == name]


def _with_model(type_: str, model: str) -> str:
    return re.sub(r"\bTModel\b", lambda _: model, type_)


def _identifier(name: str) -> str:
    """With an `@`, since a file or a folder may be named like a keyword."""
    return "@" + re.sub(r"^(?=\d)|\W", "_", name)
