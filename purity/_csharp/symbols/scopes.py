"""What a name means as a namespace or a type at some place in source, and which extensions apply.

Scopes chain outwards: a method's type parameters, the types around it, then each namespace with
its using directives. Locals and members are left to the binder.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import Final, Protocol, Self, TypeAlias

from purity._base.language import Language
from purity._csharp.symbols import type_syntax
from purity._csharp.symbols.advice import Adviser
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.cycles import Cycles
from purity._csharp.symbols.extern_aliases import root_of
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.library import Library
from purity._csharp.symbols.member_sets import member_set
from purity._csharp.symbols.members import Method, Property, Source
from purity._csharp.symbols.namespaces import MergedNamespaces, Namespace, qualify
from purity._csharp.symbols.type_syntax import Meaning, Resolver
from purity._csharp.symbols.types import (
    Accessibility,
    MissingType,
    NamedType,
    TypeDefinition,
    TypeParameter,
    name_with_arity,
)
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import UsingDirective

_Extensions: TypeAlias = tuple[Method | Property, ...]
ExtensionGroups: TypeAlias = tuple[_Extensions, ...]


class Environment(Protocol):
    """What scopes and types ask of the compilation that holds them."""

    @property
    def assembly(self) -> str: ...

    @property
    def references(self) -> Sequence[Self]: ...

    @property
    def namespaces(self) -> MergedNamespaces: ...

    @property
    def cycles(self) -> Cycles: ...

    @property
    def types_resolving_bases(self) -> set[TypeDefinition]: ...

    @property
    def source_types(self) -> Sequence[TypeDefinition]: ...

    @property
    def language(self) -> Language: ...

    @property
    def adviser(self) -> Adviser | None: ...

    @property
    def libraries(self) -> Sequence[Library]: ...

    def sees_internals(self, assembly: str) -> bool: ...

    def find_type(self, full_name: str) -> TypeDefinition | None: ...


class ScopedSource(Source, frozen=True, kw_only=True):
    scope: Scope


def scope_of(source: Source) -> Scope:
    """In which a member's signature and body are read: it holds the method's type parameters."""
    assert isinstance(source, ScopedSource)
    return source.scope


class Scope(Resolver):
    """The questions that can be asked anywhere. Each subclass adds one kind of declaration."""

    def __init__(self, compilation: Environment, parent: Scope | None) -> None:
        self.compilation: Final = compilation
        self.parent: Final = parent
        self.containing_type: TypeDefinition | None = parent.containing_type if parent else None

    @lazy
    def namespace_scope(self) -> NamespaceScope:
        """The nearest scope that is outside every type."""
        if isinstance(self, NamespaceScope):
            return self
        assert self.parent
        return self.parent.namespace_scope

    def lookup(self, name: str, arity: int = 0) -> Meaning | None:
        """What a simple name means. A generic type has yet to be given `with_arguments`."""
        return self._find(name, arity) or self.namespace_scope.find_internal(name, arity)

    @abstractmethod
    def _find(self, name: str, arity: int) -> Meaning | None: ...

    def lookup_in(self, container: Meaning, name: str, arity: int = 0) -> Meaning | None:
        """What `container.name` means. Inherited nested types count."""
        if isinstance(container, NamedType):
            return self._nested_type(container, name, arity)
        if not isinstance(container, Namespace):
            return None
        found = self.namespace_scope.namespace_member(container.name, name, arity)
        return found.type if isinstance(found, TypeDefinition) else found

    def lookup_alias(self, alias: str) -> Meaning:
        """What the left side of `alias::name` means. An unknown alias is the global namespace."""
        found = (each.alias(alias) for each in self.namespace_scope.all_imports)
        root = Namespace(root_of(alias) if root_of(alias) in self.compilation.namespaces else "")
        return root if alias == "global" else next(filter(None, found), root)

    def with_type_parameters(self, syntax: Iterable[tree.TypeParameter]) -> TypeParameterScope:
        """Declares a method's or a local function's, numbered after any that are in scope."""
        declared: dict[str, TypeParameter] = {}
        scope = TypeParameterScope(self, declared)
        for ordinal, each in enumerate(syntax, self._method_parameter_count):
            declared[each.name] = type_syntax.declare_type_parameter(
                each, ordinal, [(each, scope)], of_method=True
            )
        return scope

    @property
    def _method_parameter_count(self) -> int:
        return 0

    @property
    def static_imports(self) -> tuple[tuple[NamedType | MissingType, ...], ...]:
        """The types named by `using static`, scope by scope, nearest first."""
        return self.namespace_scope.static_import_groups

    @lazy
    def missing_namespaces(self) -> tuple[str, ...]:
        """The imported namespaces that nothing declares: the likely homes of a missing name."""
        found = (name for each in self.namespace_scope.all_imports for name in each.missing)
        return tuple(dict.fromkeys(found))

    @lazy
    def pack_namespaces(self) -> tuple[str, ...]:
        """The imported namespaces of libraries that have a pack, which need not list them whole."""
        adviser = self.compilation.adviser
        imported = (name for each in self.namespace_scope.all_imports for name in each.namespaces)
        return tuple(filter(adviser.covers, dict.fromkeys(imported))) if adviser else ()

    def extension_members(self, name: str) -> ExtensionGroups:
        """The accessible extension members of that name, scope by scope, nearest first."""
        groups = self.namespace_scope.extension_groups(name)
        around = self.containing_type.enclosing_types if self.containing_type else ()
        accessible = (
            _accessible(group, _private_owners(group).intersection(around)) for group in groups
        )
        return tuple(filter(None, accessible))

    def is_within(self, definition: TypeDefinition) -> bool:
        """Whether this is inside that type's declaration, and so can use its private members."""
        return bool(self.containing_type and definition in self.containing_type.enclosing_types)

    def _nested_type(self, container: NamedType, name: str, arity: int) -> NamedType | None:
        if not self.compilation.namespaces.may_be_nested(name_with_arity(name, arity)):
            return None
        pending, seen = [container], {container.definition}
        for each in pending:
            nested = each.definition.nested_type(name, arity)
            # A base list is outside its type, yet it may name that type's private types.
            if nested and (
                nested.accessibility is not Accessibility.PRIVATE
                or each is container
                or self.is_within(each.definition)
            ):
                own_parameters = nested.type_parameters[len(each.arguments) :]
                return nested.construct(each.arguments + own_parameters)
            bases = each.definition.declared_bases
            for base in bases.interfaces if each.definition.is_interface else (bases.base_type,):
                if base and base.definition not in seen:
                    seen.add(base.definition)
                    pending.append(base.substitute(each.substitution))
        return None


class TypeParameterScope(Scope):
    """Inside a generic method, an extension block, or the base list of a generic type."""

    def __init__(self, parent: Scope, declared: Mapping[str, TypeParameter]) -> None:
        super().__init__(parent.compilation, parent)
        self._outer = parent
        self._declared = declared

    @property
    def type_parameters(self) -> tuple[TypeParameter, ...]:
        return tuple(self._declared.values())

    @property
    def _method_parameter_count(self) -> int:
        return len(self._declared) + self._outer._method_parameter_count

    def _find(self, name: str, arity: int) -> Meaning | None:
        return (None if arity else self._declared.get(name)) or self._outer._find(name, arity)


class TypeScope(Scope):
    """Inside one declaration of a type. The parts of a partial type differ in their usings."""

    def __init__(
        self, parent: Scope, definition: TypeDefinition, declared: Mapping[str, TypeParameter]
    ) -> None:
        super().__init__(parent.compilation, parent)
        self.containing_type = self._definition = definition
        self._declared = declared
        self._outer = parent
        self._found: dict[tuple[str, int], Meaning | None] = {}

    def _find(self, name: str, arity: int) -> Meaning | None:
        if (name, arity) in self._found:
            return self._found[name, arity]
        found = (
            (None if arity else self._declared.get(name))
            or self._nested_type(self._definition.type, name, arity)
            or self._outer._find(name, arity)
        )
        if not self.compilation.types_resolving_bases:
            self._found[name, arity] = found
        return found


class NamespaceScope(Scope):
    """Inside one declaration of a namespace, or at the top of a file."""

    def __init__(
        self,
        compilation: Environment,
        outer: NamespaceScope | None,
        name: str,
        imports: tuple[Imports, ...] = (),
        file_types: Mapping[str, TypeDefinition] | None = None,
    ) -> None:
        """`file_types` are the `file` types of the file, by full name."""
        super().__init__(compilation, outer)
        self.name: Final = name
        self.file_types: Final[Mapping[str, TypeDefinition]] = (
            outer.file_types if outer else {} if file_types is None else file_types
        )
        self._outer = outer
        self._imports = imports
        self._found: dict[tuple[str, int], Meaning | None] = {}
        self._internal: dict[tuple[str, int], Meaning | None] = {}
        self._extensions: dict[str, ExtensionGroups] = {}

    def enter(self, name: str, usings: Iterable[UsingDirective] = ()) -> NamespaceScope:
        """The scope of a namespace declared directly in this one."""
        full_name = qualify(self.name, name)
        bare = NamespaceScope(self.compilation, self, full_name)
        if not usings:
            return bare
        return NamespaceScope(self.compilation, self, full_name, (Imports(bare, usings),))

    @lazy
    def _chain(self) -> tuple[NamespaceScope, ...]:
        return (self, *(self._outer._chain if self._outer else ()))

    @lazy
    def all_imports(self) -> tuple[Imports, ...]:
        return tuple(each for scope in self._chain for each in scope._imports)

    @lazy
    def static_import_groups(self) -> tuple[tuple[NamedType | MissingType, ...], ...]:
        groups = (
            tuple(dict.fromkeys(found for each in scope._imports for found in each.static_types))
            for scope in self._chain
        )
        return tuple(filter(None, groups))

    def _find(self, name: str, arity: int) -> Meaning | None:
        if (name, arity) not in self._found:
            found = self._find_here(name, arity, internals=False)
            if found is None and self._outer:
                found = self._outer._find(name, arity)
            self._found[name, arity] = found
        return self._found[name, arity]

    def find_internal(self, name: str, arity: int) -> Meaning | None:
        """The last resort: a referenced project's internal type."""
        if self.compilation.references and (name, arity) not in self._internal:
            found = (scope._find_here(name, arity, internals=True) for scope in self._chain)
            self._internal[name, arity] = next(filter(None, found), None)
        return self._internal.get((name, arity))

    def namespace_member(
        self, namespace: str, name: str, arity: int
    ) -> Namespace | TypeDefinition | None:
        full_name = qualify(namespace, name_with_arity(name, arity))
        found = self.file_types.get(full_name) or self.compilation.find_type(full_name)
        if full_name in self.compilation.namespaces and not (found and found.is_source):
            return Namespace(full_name)
        return found

    def _find_here(self, name: str, arity: int, *, internals: bool) -> Meaning | None:
        namespaces = self.compilation.namespaces
        homes = namespaces.homes(name_with_arity(name, arity))
        declared = self.namespace_member(self.name, name, arity) if self.name in homes else None
        if isinstance(declared, Namespace):
            return declared
        if declared and (internals or not namespaces.is_foreign_internal(declared)):
            return declared.type
        for imports in self._imports:
            if not arity and (aliased := imports.alias(name)):
                return aliased
        found: NamedType | None = None
        for each in self._imported_types(name, arity, homes) if homes and self._imports else ():
            if internals or not namespaces.is_foreign_internal(each.definition):
                # Code that compiles has one candidate, unless its framework is older than ours.
                if each.definition.is_source:
                    return each
                is_from_pack = each.definition.assembly and not (
                    found and found.definition.assembly
                )
                found = each if is_from_pack else found or each
        return found

    def _imported_types(self, name: str, arity: int, homes: frozenset[str]) -> Iterator[NamedType]:
        for imports in self._imports:
            for namespace in filter(homes.__contains__, imports.namespaces):
                full_name = f"{namespace}.{name_with_arity(name, arity)}"
                found = self.file_types.get(full_name) or self.compilation.find_type(full_name)
                if found:
                    yield found.type
            for each in imports.static_types:
                if isinstance(each, NamedType) and (nested := self._nested_type(each, name, arity)):
                    yield nested

    def extension_groups(self, name: str) -> ExtensionGroups:
        """Extension members by scope. Any that need an unseen `InternalsVisibleTo` come last."""
        if name not in self._extensions:
            groups = [scope._extensions_here(name) for scope in self._chain]
            seen, unseen = zip(*groups, strict=True)
            self._extensions[name] = tuple(filter(None, (*seen, *unseen)))
        return self._extensions[name]

    def _extensions_here(self, name: str) -> tuple[_Extensions, _Extensions]:
        merged = self.compilation.namespaces
        namespaces, containers = self._extension_sources
        declaring = tuple(filter(merged.extension_members(name).get, namespaces))
        if not (declaring or containers):
            return (), ()
        return _extensions_in(merged, name, declaring, tuple(containers))

    @lazy
    def _extension_sources(self) -> tuple[list[str], list[TypeDefinition]]:
        """The namespaces, and the types apart from theirs, whose extensions apply here."""
        namespaces = [self.name]
        containers: list[TypeDefinition] = []
        for imports in self._imports:
            namespaces += imports.namespaces
            containers += [t.definition for t in imports.static_types if isinstance(t, NamedType)]
        containers += [each for each in self.file_types.values() if each.namespace in namespaces]
        return namespaces, containers


@remembered
def _extensions_in(
    merged: MergedNamespaces,
    name: str,
    namespaces: tuple[str, ...],
    containers: tuple[TypeDefinition, ...],
) -> tuple[_Extensions, _Extensions]:
    """The extensions known to be visible, and other assemblies' internal ones.

    Files that see the same ones share the result.
    """
    declared = merged.extension_members(name)
    found = dict.fromkeys(member for namespace in namespaces for member in declared[namespace])
    for container in containers:
        found |= dict.fromkeys(container.extension_members(name))
    is_internal = merged.is_foreign_internal
    return member_set(filterfalse(is_internal, found)), member_set(filter(is_internal, found))


@remembered
def _private_owners(group: _Extensions) -> frozenset[TypeDefinition]:
    private = (member for member in group if member.accessibility is Accessibility.PRIVATE)
    return frozenset(member.owner.definition for member in private)


@remembered
def _accessible(group: _Extensions, around: frozenset[TypeDefinition]) -> _Extensions:
    return member_set(
        member
        for member in group
        if member.accessibility is not Accessibility.PRIVATE or member.owner.definition in around
    )


class Imports:
    """The using directives at one place, resolved on demand in a scope that lacks them."""

    def __init__(self, scope: Scope, usings: Iterable[UsingDirective]) -> None:
        self._scope = scope
        self._usings = tuple(usings)
        self._aliases = {using.alias: using.target for using in self._usings if using.alias}

    def alias(self, name: str) -> Meaning | None:
        target = self._aliases.get(name)
        return self._scope.resolve(target) if target else None

    @lazy
    def _plain_targets(self) -> tuple[Meaning, ...]:
        plain = (using for using in self._usings if not (using.alias or using.is_static))
        return tuple(dict.fromkeys(self._scope.resolve(using.target) for using in plain))

    @lazy
    def namespaces(self) -> tuple[str, ...]:
        return tuple(each.name for each in self._plain_targets if isinstance(each, Namespace))

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(each.name for each in self._plain_targets if isinstance(each, MissingType))

    @lazy
    def static_types(self) -> tuple[NamedType | MissingType, ...]:
        found = (self._scope.resolve(using.target) for using in self._usings if using.is_static)
        return tuple(each for each in found if isinstance(each, NamedType | MissingType))
