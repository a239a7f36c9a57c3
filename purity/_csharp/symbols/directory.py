"""Says which file declares what, so that a compilation decodes only the files that it needs."""

from collections.abc import Callable, Iterable, Mapping
from typing import Final

from msgspec import Struct

from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.namespaces import Homes, homes_of, qualify
from purity._csharp.symbols.source_members import extension_names
from purity._csharp.symbols.types import name_with_arity
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    NamespaceDeclaration,
    TypeDeclaration,
    UsingDirective,
)
from purity._csharp.syntax.words import outer_words


class Contents(Struct, array_like=True, gc=False):
    """What must be known of a file before it is decoded."""

    types: list[str] = []
    """Full names, those of nested types included."""
    outermost: list[str] = []
    """The words for the types that are not nested."""
    namespaces: list[str] = []
    """With those around them."""
    imports: list[str] = []
    """The last name in each of its using directives."""
    extensions: list[str] = []
    """The names of its extension members."""
    global_usings: list[UsingDirective] = []
    friends: list[str] = []
    """The assemblies that its `InternalsVisibleTo` attributes name."""


def contents_of(unit: CompilationUnit) -> Contents:
    contents = Contents(global_usings=[using for using in unit.usings if using.is_global])
    contents.friends += (
        node.value.partition(",")[0].strip()
        for attribute in unit.attributes
        if attribute.name.identifier.removesuffix("Attribute") == "InternalsVisibleTo"
        for node in tree.walk(attribute)  # The name is often joined to a key with `+`.
        if isinstance(node, tree.Literal) and isinstance(node.value, str)
    )
    contents.imports += _last_names(unit.usings)
    if unit.statements:
        contents.types.append("Program")
        contents.outermost += outer_words("", "Program")
    _list_namespace(unit.members, "", contents)
    contents.extensions = [*dict.fromkeys(contents.extensions)]
    return contents


def _list_namespace(
    members: Iterable[NamespaceDeclaration | TypeDeclaration], namespace: str, contents: Contents
) -> None:
    for member in members:
        if isinstance(member, TypeDeclaration):
            contents.outermost += outer_words(namespace, member.name)
            _list_type(member, namespace, contents)
            continue
        contents.imports += _last_names(member.usings)
        inner = namespace
        for name in member.name:
            contents.namespaces.append(inner := qualify(inner, name))
        _list_namespace(member.members, inner, contents)


def _last_names(usings: Iterable[UsingDirective]) -> list[str]:
    return [using.target.identifier for using in usings if isinstance(using.target, tree.Name)]


def _list_type(syntax: TypeDeclaration, home: str, contents: Contents) -> None:
    full_name = qualify(home, name_with_arity(syntax.name, len(syntax.type_parameters)))
    contents.types.append(full_name)
    contents.extensions += extension_names(syntax.members)
    for member in syntax.members:
        if isinstance(member, TypeDeclaration):
            _list_type(member, full_name, contents)


class Directory:
    """One compilation's files, in order. Each table gives files in that order."""

    def __init__(self, contents: Mapping[str, Contents]) -> None:
        self.contents: Final = contents
        files = contents.values()
        self.namespaces: Final = frozenset(name for file in files for name in file.namespaces)
        self.global_usings: Final = [using for file in files for using in file.global_usings]
        self.friends: Final = frozenset(name for file in files for name in file.friends)

    @lazy
    def positions(self) -> dict[str, int]:
        return {file: position for position, file in enumerate(self.contents)}

    @lazy
    def declaring(self) -> dict[str, list[str]]:
        """By a type's full name."""
        return self.files_by(lambda contents: contents.types)

    @lazy
    def spread(self) -> dict[str, list[str]]:
        """The same for the names that several files declare, as they do a partial type's."""
        return {name: files for name, files in self.declaring.items() if files[0] != files[-1]}

    @lazy
    def sharing(self) -> dict[str, tuple[str, ...]]:
        """For a file that declares any of those: all the files that declare one that it does."""
        shared: dict[str, set[str]] = {}
        for files in self.spread.values():
            for file in files:
                shared.setdefault(file, set()).update(files)
        return {file: (*self.in_order(files),) for file, files in shared.items()}

    @lazy
    def extending(self) -> dict[str, list[str]]:
        """By an extension member's name."""
        return self.files_by(lambda contents: contents.extensions)

    @lazy
    def homes(self) -> Homes:
        return homes_of((*self.namespaces, *self.declaring))

    def in_order(self, files: Iterable[str]) -> list[str]:
        return sorted(files, key=self.positions.__getitem__)

    def files_by(self, names_in: Callable[[Contents], Iterable[str]]) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for file, contents in self.contents.items():
            for name in names_in(contents):
                files.setdefault(name, []).append(file)
        return files
