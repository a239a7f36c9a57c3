"""Finds the files from which a build generates C#, and says what else each generator is given."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from purity._base.errors import InputError
from purity._base.recipes import (
    IMPORT_FILES,
    RazorRecipe,
    Recipes,
    XamlRecipe,
    is_razor,
)
from purity._project.workspace.disk import Disk
from purity._project.workspace.paths import (
    ancestors,
    is_within,
    join,
    name_of,
    parent,
    relative_name,
)
from purity._project.workspace.text import read_source

_PROTO_IMPORT: Final = r"""(?m)^\s*import\s+(?:\w+\s+)?["']([^"'\0]+)["']"""


def razor_recipes(names: dict[str, str], root_namespace: str) -> Recipes:
    """`names` has each file's path within the project."""
    files = {name.lower(): file for file, name in names.items()}

    def recipe(file: str, name: str) -> RazorRecipe:
        folders = name.lower().split("/")[:-1]
        wanted = IMPORT_FILES[file[file.rindex(".") :].lower()]
        places = ("/".join((*folders[:depth], wanted)) for depth in range(len(folders) + 1))
        found = {depth: files[place] for depth, place in enumerate(places) if place in files}
        return RazorRecipe(tuple(found.values()), tuple(found), name, root_namespace)

    return tuple((file, recipe(file, name)) for file, name in sorted(names.items()))


def loose_recipes(files: Sequence[str]) -> Recipes:
    """For files that no project describes. The folder that they share stands for the project's."""
    if not (razor := list(filter(is_razor, files))):
        return ()
    above = ancestors(parent(razor[0]))
    top = next(folder for folder in above if all(is_within(file, folder) for file in files))
    return razor_recipes({file: relative_name(file, top) for file in razor}, "")


def xaml_recipes(compiled: Sequence[str], presentation: str, disk: Disk) -> Recipes:
    """For the XAML files that lie beside compiled code, unless their own code is left out."""
    own, recipes = set(compiled), []
    for folder in sorted(set(map(parent, compiled))):
        listing = disk.listing(folder)
        for name in listing.ending(".xaml", ".axaml"):
            stem = name[: name.rindex(".") + 1]
            behind = [join(folder, code) for code in listing.ending(".cs") if code.startswith(stem)]
            if not behind or not own.isdisjoint(behind):
                recipe = XamlRecipe(tuple(filter(own.__contains__, behind)), presentation)
                recipes.append((join(folder, name), recipe))
    return tuple(recipes)


def proto_imports(file: str, roots: Sequence[str], disk: Disk) -> tuple[str, ...]:
    """All that it imports, directly or not, and that is on the disk."""
    found = [file]
    for importer in found:
        found += (path for path in _imported(importer, roots, disk) if path not in found)
    return tuple(found[1:])


def _imported(file: str, roots: Sequence[str], disk: Disk) -> Iterator[str]:
    with suppress(InputError):  # The scan reports it, when it reads the file as a source.
        for name in re.findall(_PROTO_IMPORT, read_source(Path(file))):
            places = (disk.find(join(root, name)) for root in (*roots, parent(file)))
            if path := next(filter(None, places), None):
                yield path


def has_protoc_output(file: str, suffix: str, compiled: Sequence[str]) -> bool:
    """Whether what `protoc` made of it is among these files. `suffix` is `Grpc` for services."""
    name = name_of(file)
    wanted = re.sub(r"[\W_]", "", name.rpartition(".")[0] + suffix).lower()
    for output in compiled:
        if name_of(output).lower().replace("_", "") in (f"{wanted}.cs", f"{wanted}.g.cs"):
            with suppress(InputError):
                if re.search(rf"//\s+source: (?:.*/)?{re.escape(name)}", read_source(Path(output))):
                    return True
    return False
