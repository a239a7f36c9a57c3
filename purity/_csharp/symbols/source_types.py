"""A type declared in source, merged over its parts. Its members are built by other modules."""

from __future__ import annotations

from itertools import chain
from typing import Final

from purity._csharp.symbols import core, signatures, type_syntax
from purity._csharp.symbols.generated_members import without_superseded
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.members import INDEXER, Event, Field, Member, Method, Property
from purity._csharp.symbols.partial_members import join_partial_members
from purity._csharp.symbols.parts import Part, WrittenType
from purity._csharp.symbols.scopes import Environment, Scope, TypeParameterScope, TypeScope
from purity._csharp.symbols.source_members import Declared, declared_members, extension_names
from purity._csharp.symbols.synthesis import synthesised_members
from purity._csharp.symbols.types import (
    Attribute,
    Bases,
    MissingType,
    NamedType,
    Type,
    TypeDefinition,
    TypeKind,
)
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import TypeDeclaration

_IMPLICIT_BASES: Final = {
    TypeKind.CLASS: "System.Object",
    TypeKind.STRUCT: "System.ValueType",
    TypeKind.ENUM: "System.Enum",
    TypeKind.DELEGATE: "System.MulticastDelegate",
}
_ACCESSOR_PREFIXES: Final = ("get_", "set_", "add_", "remove_")


class SourceType(WrittenType):
    is_source = True

    def __init__(
        self,
        compilation: Environment,
        namespace: str,
        outer: SourceType | None,
        syntax: TypeDeclaration,
    ) -> None:
        """It is complete once `add_part` has had every declaration, this first one included."""
        self._clauses: list[list[tuple[tree.TypeParameter, Scope]]] = [
            [] for _ in syntax.type_parameters
        ]
        first_ordinal = len(outer.type_parameters) if outer else 0
        own = tuple(
            type_syntax.declare_type_parameter(
                each, first_ordinal + i, self._clauses[i], of_method=False
            )
            for i, each in enumerate(syntax.type_parameters)
        )
        super().__init__(
            assembly=compilation.assembly,
            namespace=namespace,
            containing_type=outer,
            name=syntax.name,
            own_type_parameters=own,
            kind=TypeKind[syntax.kind.upper()],
            accessibility=signatures.default_accessibility(outer),
        )
        self.compilation: Final = compilation
        self.own_type_parameters: Final = {parameter.name: parameter for parameter in own}
        self.parts = []
        self.is_file_local: bool = bool(outer and outer.is_file_local)
        self.is_sealed = self.kind not in (TypeKind.CLASS, TypeKind.INTERFACE)
        self.is_abstract = self.is_interface
        self._nested: dict[tuple[str, int], SourceType] = {}
        self._declared_bases: Bases | None = None
        self._written: dict[str, list[Member]] = {}
        self._numbered: dict[str, list[Member]] = {}

    def accepts_part(self, syntax: TypeDeclaration) -> bool:
        first = self.parts[0].syntax
        return first.kind == syntax.kind and "partial" in (*first.modifiers, *syntax.modifiers)

    def add_part(self, file: str, syntax: TypeDeclaration, outer: Scope) -> Part:
        header = TypeParameterScope(outer, self.own_type_parameters) if self.arity else outer
        part = Part(file, syntax, TypeScope(outer, self, self.own_type_parameters), header)
        self.parts.append(part)
        own = self.type_parameters[len(self.type_parameters) - self.arity :]
        for parameter, clauses, each in zip(
            own, self._clauses, syntax.type_parameters, strict=True
        ):
            clauses.append((each, header))
            type_syntax.constrain(parameter, each)
        modifiers = syntax.modifiers
        self.accessibility = signatures.accessibility(modifiers, self.accessibility)
        self.is_static |= "static" in modifiers
        self.is_sealed |= "sealed" in modifiers or self.is_static
        self.is_abstract |= "abstract" in modifiers
        self.is_readonly |= "readonly" in modifiers
        self.is_ref |= "ref" in modifiers
        self.is_record |= syntax.is_record
        return part

    def confine_to(self, file: str) -> None:
        """Makes it a `file` type."""
        self.is_file_local = True
        self.key_prefix = f"{self.assembly}:{file}|"

    def declare_nested(self, syntax: TypeDeclaration) -> SourceType:
        key = (syntax.name, len(syntax.type_parameters))
        if key not in self._nested:
            self._nested[key] = SourceType(self.compilation, self.namespace, self, syntax)
        return self._nested[key]

    def nested_type(self, name: str, arity: int = 0) -> TypeDefinition | None:
        return self._nested.get((name, arity))

    @property
    def nested_types(self) -> tuple[TypeDefinition, ...]:
        return tuple(self._nested.values())

    @lazy
    def attributes(self) -> tuple[Attribute, ...]:
        return tuple(
            attribute
            for part in self.parts
            for attribute in signatures.read_attributes(
                part.scope, [one for one in part.syntax.attributes if one.target != "method"]
            )
        )

    @lazy
    def enum_underlying_type(self) -> Type | None:
        if self.kind is not TypeKind.ENUM:
            return None
        return next(iter(self._base_list()), core.keyword_type("int"))

    # Inheritance

    @property
    def declared_bases(self) -> Bases:
        resolving = self.compilation.types_resolving_bases
        if self._declared_bases is None and self not in resolving:
            resolving.add(self)
            try:
                is_enum = self.kind is TypeKind.ENUM
                self._declared_bases = self._classify([] if is_enum else self._base_list())
            finally:
                resolving.discard(self)
        return self._declared_bases or Bases()

    def _base_list(self) -> list[Type]:
        return [
            part.header_scope.resolve_type(each)
            for part in self.parts
            for each in part.syntax.bases
        ]

    def _classify(self, listed: list[Type]) -> Bases:
        named = [each for each in dict.fromkeys(listed) if isinstance(each, NamedType)]
        classes = [each for each in named if not each.definition.is_interface]
        if classes and self.kind is TypeKind.CLASS:
            base_type: NamedType | None = classes[0]
        else:
            base_type = None if self.is_interface else core.well_known(_IMPLICIT_BASES[self.kind])
        interfaces = [each for each in named if each.definition.is_interface]
        if self.is_record:
            interfaces.append(core.well_known("System.IEquatable`1", self.type))
        return Bases(
            base_type,
            tuple(dict.fromkeys(interfaces)),
            tuple(each for each in dict.fromkeys(listed) if isinstance(each, MissingType)),
        )

    @lazy
    def bases(self) -> Bases:
        """A base that leads back to this type counts as missing."""
        declared, leads_back = self.declared_bases, self.compilation.cycles.leads_back
        listed = [each for each in (declared.base_type, *declared.interfaces) if each]
        checked = [
            MissingType(each.definition.full_name) if leads_back(each.definition, self) else each
            for each in listed
        ]
        return declared if checked == listed else self._classify([*checked, *declared.missing])

    # Members. They are built name by name, since code elsewhere uses few of a type's members.

    @lazy
    def _declared(self) -> list[Declared]:
        return declared_members(self)

    @lazy
    def _declared_by_name(self) -> dict[str, list[Declared]]:
        named: dict[str, list[Declared]] = {}
        for each in self._declared:
            named.setdefault(each.name, []).append(each)
        return named

    @lazy
    def _synthesised(self) -> dict[str, list[Member]]:
        named: dict[str, list[Member]] = {}
        for member in synthesised_members(self):
            named.setdefault(member.name, []).append(member)
        return named

    def written(self, name: str) -> list[Member]:
        found = self._written.get(name)
        if found is None:
            found = [each.member for each in self._declared_by_name.get(name, ())]
            found = join_partial_members(without_superseded(found)) if found[1:] else found
            self._written[name] = found
        return found

    def _named(self, name: str) -> list[Member]:
        """Without accessors and backing fields, but with explicit implementations."""
        found = self._numbered.get(name)
        if found is None:
            if name not in self._declared_by_name and name not in self._synthesised:
                return []
            found = self._numbered[name] = [*self.written(name), *self._synthesised.get(name, ())]
            if name.startswith(_ACCESSOR_PREFIXES):
                _number([*self._named(INDEXER), *self._named(name.partition("_")[2]), *found])
            elif len(found) > 1:
                _number(found)
        return found

    @lazy
    def all_members(self) -> tuple[Member, ...]:
        names = (*self._declared_by_name, *self._synthesised)
        kept = {member for name in names for member in self._named(name)}
        written = [each.member for each in self._declared if each.member in kept]
        return _with_parts([*written, *chain.from_iterable(self._synthesised.values())])

    def members_in(self, file: str) -> list[Member]:
        """Those of `all_members` that are declared in a file, found without building the rest."""
        names = dict.fromkeys(declared.name for declared in declared_members(self, file))
        found = _with_parts([member for name in names for member in self._named(name)])
        return [member for member in found if member.source and member.source.file == file]

    def members(self, name: str) -> tuple[Member, ...]:
        found = self._named(name)
        return tuple([each for each in found if each.is_nameable]) if found else ()

    @lazy
    def extension_names(self) -> frozenset[str]:
        return frozenset(
            name for part in self.parts for name in extension_names(part.syntax.members)
        )

    def extension_members(self, name: str) -> tuple[Method | Property, ...]:
        found = [each for each in self._named(name) if each.extended_type]
        return tuple([each for each in found if isinstance(each, (Method, Property))])

    @lazy
    def fields(self) -> tuple[Field, ...]:
        """All its storage, in order: constants, backing fields and captured parameters too."""
        return tuple(member for member in self.all_members if isinstance(member, Field))

    def captured_parameter(self, name: str) -> Field | None:
        """The field for a primary constructor's parameter. Any member of that name hides it."""
        found = self._named(f"<{name}>P")
        return found[0] if found and isinstance(found[0], Field) else None


def _number(members: list[Member]) -> None:
    """Tells apart those that share an ID, as a method named `get_X` may with an accessor."""
    seen: dict[str, int] = {}
    for member in _with_parts(members):
        member.namesakes_before = seen.get(member.id, 0)
        seen[member.id] = member.namesakes_before + 1


def _with_parts(members: list[Member]) -> tuple[Member, ...]:
    found: list[Member] = []
    for member in members:
        found.append(member)
        if isinstance(member, (Property, Event)):
            found += filter(None, (member.backing_field, *member.accessors))
    return tuple(found)
