"""Reads from an evaluated project the Razor, XAML and `.proto` files that become C#."""

from collections.abc import Sequence
from typing import Final

from purity._base.recipes import ProtoRecipe, Recipes, is_razor
from purity._project.workspace.generator_inputs import (
    has_protoc_output,
    proto_imports,
    razor_recipes,
    xaml_recipes,
)
from purity._project.workspace.msbuild.items import Item, evaluate_items
from purity._project.workspace.msbuild.properties import Evaluation
from purity._project.workspace.msbuild.unknowns import UNKNOWN
from purity._project.workspace.paths import is_within, join, name_of, relative_name

_RAZOR_ITEMS: Final = ("content", "razorcomponent", "razorgenerate")
_WEB_PROJECT_TYPE: Final = "349c5851-65df-11da-9384-00065b846f21"


def recipes_of(evaluation: Evaluation, compiled: Sequence[str]) -> Recipes:
    """`compiled` has the project's C# files, those of a past build included."""
    xaml = xaml_recipes(compiled, _presentation(evaluation), evaluation.scope.disk)
    return (*_razor(evaluation), *xaml, *_protos(evaluation, compiled))


def _razor(evaluation: Evaluation) -> Recipes:
    is_old_site = _WEB_PROJECT_TYPE in evaluation.get("ProjectTypeGuids").lower()
    if not (evaluation.is_set("UsingMicrosoftNETSdkRazor") or is_old_site):
        return ()
    scope, names = evaluation.scope, {}
    for items in evaluate_items(evaluation, _RAZOR_ITEMS).values():
        for item in items:
            if is_razor(item.path) and (file := scope.disk.find(item.path)):
                names[file] = _name_within(scope.folder, file, item)
    return razor_recipes(names, evaluation.get("RootNamespace").replace(UNKNOWN, ""))


def _name_within(folder: str, file: str, item: Item) -> str:
    link = item.metadata.get("link", "").replace("\\", "/")
    if is_razor(link) and "%(" not in link and UNKNOWN not in link:
        return link
    return relative_name(file, folder) if is_within(file, folder) else name_of(file)


def _presentation(evaluation: Evaluation) -> str:
    if evaluation.is_set("UseWinUI") or "uno.sdk" in evaluation.get("ProjectSdks"):
        return "Microsoft.UI.Xaml"
    if evaluation.is_set("UseUwp") or evaluation.get("TargetPlatformIdentifier").upper() == "UAP":
        return "Windows.UI.Xaml"
    return "System.Windows"


def _protos(evaluation: Evaluation, compiled: Sequence[str]) -> Recipes:
    scope = evaluation.scope
    recipes: dict[str, ProtoRecipe] = {}
    for item in evaluate_items(evaluation, ("protobuf",))["protobuf"]:
        settings = {name: value.lower() for name, value in item.metadata.items()}
        file = scope.disk.find(item.path)
        if not file or "false" in (settings.get("protocompile"), settings.get("compileoutputs")):
            continue
        written = (item.metadata.get(name, "") for name in ("protoroot", "additionalimportdirs"))
        roots = [join(scope.folder, root.strip()) for root in ";".join(written).split(";")]
        imports = proto_imports(file, [*roots, scope.folder], scope.disk)
        services = settings.get("grpcservices") or "both"
        if has_protoc_output(file, "Grpc", compiled):
            services = "none"
        recipes = dict.fromkeys(imports, ProtoRecipe(())) | recipes
        recipes[file] = ProtoRecipe(
            imports,
            has_messages=not has_protoc_output(file, "", compiled),
            has_clients=services in ("both", "client"),
            has_servers=services in ("both", "server"),
            access="internal" if settings.get("access") == "internal" else "public",
        )
    return tuple(recipes.items())
