"""The Razor compiler judges the names of the classes, and what is C# and what is text."""

import base64
import re
import subprocess
from pathlib import Path

import pytest

from purity._csharp.generators.attributes.spelling import spelled
from purity._csharp.generators.sources import parse_source
from purity._csharp.syntax import declarations, tree
from purity._csharp.syntax.parser import parse
from purity._project.workspace.loader import load_workspace
from purity._project.workspace.text import read_source

SITE = Path(__file__).parent / "cases" / "site"
MARK = re.compile(r"M\d+")


def razor_output(dotnet, sources, root_namespace, scratch):
    """Compiles the sources, and gives the generated text of each Razor file by its path."""

    def newest(pattern):
        found = dotnet.parent.glob(pattern)
        return max(found, key=lambda path: [*map(int, re.findall(r"\d+", str(path)))])

    generators = newest("sdk/*/Sdks/Microsoft.NET.Sdk.Razor/source-generators")
    settings = ["is_global = true", "build_property.RazorLangVersion = Latest"]
    settings.append(f"build_property.RootNamespace = {root_namespace}")
    arguments = ["-nologo", "-target:library", "-warn:0", "-out:site.dll", "-generatedfilesout:."]
    arguments += ["-analyzerconfig:site.editorconfig"]
    arguments += [f'-analyzer:"{dll}"' for dll in generators.glob("*.dll")]
    for pack in ("NETCore", "AspNetCore"):
        references = newest(f"packs/Microsoft.{pack}.App.Ref/*/ref/net*").glob("*.dll")
        arguments += [f'-reference:"{dll}"' for dll in references]
    for source in sources:
        arguments.append(f'{"-additionalfile:" if source.recipe else ""}"{source.path}"')
        if source.recipe:
            name = base64.b64encode(source.recipe.name.encode()).decode()
            settings.append(f"[{source.path.as_posix()}]")
            settings.append(f"build_metadata.AdditionalFiles.TargetPath = {name}")
    (scratch / "site.editorconfig").write_text("\n".join(settings), encoding="utf-8")
    (scratch / "site.rsp").write_text("\n".join(arguments), encoding="utf-8")
    command = [dotnet, newest("sdk/*/Roslyn/bincore/csc.dll"), "@site.rsp"]
    done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
    texts = [read_source(file) for file in scratch.rglob("*.g.cs")]
    return done, {Path(re.search(r'checksum "(.*?)"', text)[1]): text for text in texts}


def nodes_of(node):
    """With those in bodies."""
    for inner in tree.walk(node):
        yield inner
        for body in (getattr(inner, name, None) for name in ("body", "initializer")):
            if isinstance(body, bytes):
                yield from nodes_of(tree.decode(body))


def main_class(unit):
    namespace = unit.members[0]
    (class_,) = namespace.members
    return ".".join(namespace.name), class_


def heading(unit):
    namespace, class_ = main_class(unit)
    parameters = [(one.name, one.constraint_keywords) for one in class_.type_parameters]
    return namespace, class_.name, parameters, [spelled(base) for base in class_.bases]


def marks(unit):
    names = (node for node in nodes_of(main_class(unit)[1]) if isinstance(node, tree.Name))
    return {name.identifier: name.line for name in names if MARK.fullmatch(name.identifier)}


def properties(unit):
    members = main_class(unit)[1].members
    found = (one for one in members if isinstance(one, declarations.PropertyDeclaration))
    return {(one.name, spelled(one.type)) for one in found if one.name != "Model"}


def own_unit(source):
    companions = [read_source(Path(path)) for path in source.recipe.companions]
    return parse_source(read_source(source.path), frozenset(), source.recipe, companions)


@pytest.fixture(scope="module")
def units(dotnet, tmp_path_factory):
    """Ours and the compiler's, for each Razor file but those of imports."""
    (project,) = load_workspace(SITE).projects
    done, texts = razor_output(dotnet, project.sources, "My.Site", tmp_path_factory.mktemp("razor"))
    assert done.returncode == 0, done.stdout
    razor = (source for source in project.sources if source.recipe and "Imports" not in source.name)
    return {one.name: (own_unit(one), parse(texts[one.path], frozenset())) for one in razor}


@pytest.mark.parametrize("aspect", [heading, properties, lambda unit: set(marks(unit))])
def test_classes_agree(units, aspect):
    assert len(units) == 6
    assert {name: aspect(own) for name, (own, _) in units.items()} == {
        name: aspect(real) for name, (_, real) in units.items()
    }


def test_code_keeps_its_line(units):
    found = marks(units["Pages/Syntax.razor"][0])
    lines = read_source(SITE / "Pages/Syntax.razor").split("\n")
    assert len(found) > 40
    assert all(re.search(rf"{mark}\b", lines[line - 1]) for mark, line in found.items())
