"""What a generator is given beside its file's text. A project states it for the front end."""

from typing import Final, TypeAlias

from msgspec import Struct

IMPORT_FILES: Final = {".razor": "_imports.razor", ".cshtml": "_viewimports.cshtml"}
RAZOR_SUFFIXES: Final = tuple(IMPORT_FILES)


class _Recipe(Struct, frozen=True, tag=True):
    companions: tuple[str, ...]
    """The absolute paths of the other sources whose text the generator reads."""


class RazorRecipe(_Recipe, frozen=True):
    """Its companions are the files of imports, the outermost first."""

    depths: tuple[int, ...]
    """How many folders below the project each of those lies."""
    name: str
    """The file's path within the project, with `/`."""
    root_namespace: str


class XamlRecipe(_Recipe, frozen=True):
    """Its companions are the code-behind files."""

    presentation: str
    """WPF, UWP and WinUI share an XML namespace. This is the C# one that it stands for."""


class ProtoRecipe(_Recipe, frozen=True):
    """Its companions are the files that it imports."""

    has_messages: bool = False
    has_clients: bool = False
    has_servers: bool = False
    access: str = "public"


Recipe: TypeAlias = RazorRecipe | XamlRecipe | ProtoRecipe
Recipes: TypeAlias = tuple[tuple[str, Recipe], ...]
"""Pairs of a file's absolute path and its recipe."""


def is_razor(file: str) -> bool:
    return file.lower().endswith(RAZOR_SUFFIXES)
