"""Reads from an evaluated project the names of the packages and frameworks that it uses."""

from collections.abc import Iterator
from contextlib import suppress

from purity._base.errors import InputError
from purity._project.workspace.model import Dependencies
from purity._project.workspace.msbuild.document import read_document
from purity._project.workspace.msbuild.items import evaluate_items
from purity._project.workspace.msbuild.properties import Evaluation
from purity._project.workspace.msbuild.unknowns import UNKNOWN
from purity._project.workspace.paths import join

_IMPLIED_BY_PROPERTIES = {
    "UseWPF": "Microsoft.WindowsDesktop.App.WPF",
    "UseWindowsForms": "Microsoft.WindowsDesktop.App.WindowsForms",
    "UseMaui": "Microsoft.Maui.Controls",
    "UseMauiCore": "Microsoft.Maui.Core",
    "UseMauiEssentials": "Microsoft.Maui.Essentials",
}
_IMPLIED_BY_SDKS = {
    "microsoft.net.sdk.web": "Microsoft.AspNetCore.App",
    "microsoft.net.sdk.razor": "Microsoft.AspNetCore.Components",
    "microsoft.net.sdk.blazorwebassembly": "Microsoft.AspNetCore.Components.WebAssembly",
    "microsoft.net.sdk.worker": "Microsoft.Extensions.Hosting",
}


def dependencies_of(evaluation: Evaluation) -> Dependencies:
    items = evaluate_items(evaluation, ("packagereference", "frameworkreference", "reference"))
    packages, frameworks = set(_configured(evaluation)), set[str]()
    for item in items["packagereference"]:
        # Analysers and build tools are marked so, and bring no code to call.
        is_tool = item.metadata.get("privateassets", "").lower() == "all"
        (frameworks if is_tool else packages).add(item.value.strip())
    for item in (*items["frameworkreference"], *items["reference"]):
        frameworks.add(item.value.partition(",")[0].strip())
    frameworks.update(v for name, v in _IMPLIED_BY_PROPERTIES.items() if evaluation.is_set(name))
    for sdk in evaluation.get("ProjectSdks").replace(";", " ").split():
        name = sdk.partition("/")[0]
        if name != "microsoft.net.sdk":
            frameworks.add(_IMPLIED_BY_SDKS.get(name, name))
    return Dependencies(_known(packages), _known(frameworks), not evaluation.lacks_import)


def _configured(evaluation: Evaluation) -> Iterator[str]:
    """The packages in `packages.config`. A damaged one names none, as NuGet would restore none."""
    scope = evaluation.scope
    if path := scope.disk.find(join(scope.folder, "packages.config")):
        with suppress(InputError):
            for package in read_document(path, "packages"):
                if package.get("developmentDependency") != "true":
                    yield package.get("id", "")


def _known(names: set[str]) -> tuple[str, ...]:
    return tuple(sorted(name for name in names if name and UNKNOWN not in name))
